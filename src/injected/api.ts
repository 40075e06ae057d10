import * as calendar from './calendar.js';
import { hasButtonAmong, puzzleBeside, wall } from './captcha.js';
import { nextChange } from './changes.js';
import { effectOfClick, effectOfKey, isForm, isSearchBox, senderOf } from './click-effect.js';
import * as downloadLink from './download-link.js';
import * as editing from './editing.js';
import * as fieldButtons from './field-buttons.js';
import { type FieldState, stateOf } from './field-state.js';
import { find } from './find.js';
import { linesOfForm } from './form-lines.js';
import { linkAddresses, linksBesides } from './links.js';
import { namesOfLists, sampleOfList } from './lists/naming.js';
import { errorOnShow, isPagerOff, surroundingsOfList } from './lists/pager.js';
import { isListScrolled, pinRow, readList, scrollListTo, scrollListToEnd } from './lists/reading.js';
import { listOfRow, rowsInBatch } from './lists/row-search.js';
import { wayBackInList } from './lists/way-back.js';
import * as maskSecrets from './mask-secrets.js';
import * as native from './native.js';
import { nearMisses } from './near-misses.js';
import { noteOpening } from './open-record.js';
import * as options from './options.js';
import { allValues, otherValues } from './other-values.js';
import { overlayOn, overlayOnFrames } from './overlays.js';
import { overview } from './overview.js';
import { personMarks } from './person-marks.js';
import { answersAt, isButton, isPlaceOn, partOfPlace, sliderOfPlace } from './place-parts.js';
import { frameAt, holdThingAt, revealThing, scrollAt, thingAt, things } from './pointed-element.js';
import { aim, centreOf, isUnderPointer } from './pointer.js';
import * as popups from './popups.js';
import { documentId, fieldAt, heldBy, holdsElement, isOfThisDocument, type Ref } from './references.js';
import { appearance, rest } from './rest.js';
import { restoredDrafts } from './restored-drafts.js';
import { seenHtml, seenHtmlAt } from './seen-html.js';
import { selection } from './selection.js';
import { selectorOf } from './selector.js';
import { signInForm } from './sign-in-form.js';
import { boxTexts, mainHeading, pageLines, snapshot } from './snapshot.js';
import { holdFace, shownAt } from './stand-ins.js';
import * as suggestNames from './suggest-names.js';
import { recordWith } from './tables.js';
import { iconsFor, noteBubbles, readTooltip } from './tooltips.js';
import { keepClosedRoot, takePossibleHosts } from './tree.js';
import { endTyping, holdForms, wasKeyLost } from './typing-guards.js';
import * as webMcp from './web-mcp.js';

/** All that the engine can ask of a page. It lives in an isolated world, out of reach of the page's scripts. */
export const api = {
  whereabouts: (): { url: string; name: string; documentId: string; language: string } => ({
    language: document.documentElement.lang,
    url: location.href,
    name: document.title || mainHeading(),
    documentId,
  }),
  fieldState: (ref: Ref): FieldState => stateOf(fieldAt(ref)),
  control: (ref: Ref): Element => heldBy(ref).field?.control ?? heldBy(ref).element,
  shownAt,
  holdFace,
  answersAt,
  isButton,
  isPlaceOn,
  partOfPlace,
  sliderOfPlace,
  takePossibleHosts,
  keepClosedRoot,
  boxTexts,
  allValues,
  otherValues,
  seenHtml,
  seenHtmlAt,
  selection,
  iconsFor,
  noteBubbles,
  readTooltip,
  find,
  nearMisses,
  readList,
  pinRow,
  scrollListTo,
  scrollListToEnd,
  isListScrolled,
  surroundingsOfList,
  wayBackInList,
  isPagerOff,
  errorOnShow,
  listOfRow,
  rowsInBatch,
  namesOfLists,
  linesOfForm,
  overview,
  frameAt,
  thingAt,
  holdThingAt,
  things,
  revealThing,
  scrollAt,
  sampleOfList,
  recordWith,
  snapshot,
  pageLines,
  linkAddresses,
  linksBesides,
  signInForm,
  personMarks,
  restoredDrafts,
  wall,
  puzzleBeside,
  hasButtonAmong,
  aim,
  centreOf,
  isUnderPointer,
  endTyping,
  holdForms,
  wasKeyLost,
  noteOpening,
  overlayOn,
  overlayOnFrames,
  nextChange,
  rest,
  appearance,
  selectorOf,
  senderOf,
  effectOfClick,
  effectOfKey,
  isForm,
  isSearchBox,
  holdsElement,
  isOfThisDocument,
  ...calendar,
  ...downloadLink,
  ...editing,
  ...maskSecrets,
  ...native,
  ...fieldButtons,
  ...options,
  ...popups,
  ...suggestNames,
  ...webMcp,
};

export type PageApi = typeof api;
