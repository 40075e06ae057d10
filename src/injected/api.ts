import { calendarButtonOf, calendarOf } from './calendar.js';
import { hasButtonAmong, puzzleBeside, wall } from './captcha.js';
import { nextChange, stillness } from './changes.js';
import { effectOfClick, effectOfKey, isForm, isSearchBox, senderOf } from './click-effect.js';
import { divertBlobs, endDiverting, followAddress } from './download-link.js';
import {
  beginTyping,
  blur,
  finishTyping,
  focus,
  holdsFocus,
  leaveFocus,
  memberOf,
  moverOfPair,
  optionOfPair,
  partOfDate,
  refocus,
  typeCode,
  typeSecret,
} from './editing.js';
import { type FieldState, stateOf } from './field-state.js';
import { find } from './find.js';
import { linesOfForm } from './form-lines.js';
import { sampleOfList } from './lists/naming.js';
import { isPagerOff, pagerOfList } from './lists/pager.js';
import { namesOfLists, pinRow, readList, scrollList } from './lists/reading.js';
import { cover, shownTexts, uncover } from './mask-secrets.js';
import { assign, nudge, selectOptions } from './native.js';
import { nearMisses } from './near-misses.js';
import { overlayOn, overlayOnFrames } from './overlays.js';
import { overview } from './overview.js';
import { frameAt, holdThingAt, revealThing, scrollAt, thingAt, things } from './pointed-element.js';
import { aim, centreOf, isUnderPointer } from './pointer.js';
import {
  canScrollOptions,
  chipRemover,
  confirmerOfPopup,
  doOptionsFillView,
  isConfirmerComing,
  isExpanded,
  isOpening,
  listedOptions,
  noteWhatIsShown,
  openerOf,
  scrollOptions,
  searchBoxOf,
} from './popups.js';
import { documentId, fieldAt, heldBy, holdsElement, isOfThisDocument, type Ref } from './references.js';
import { selectorOf } from './selector.js';
import { signInForm } from './sign-in-form.js';
import { mainHeading, pageLines, snapshot } from './snapshot.js';
import { isSameThing, namingsOf } from './suggest-names.js';
import { recordWith } from './tables.js';
import { endTyping, holdForms } from './typing-guards.js';
import { isToolFormReady, webMcpLack } from './web-mcp.js';

/** All that the engine can ask of a page. It lives in an isolated world, out of reach of the page's scripts. */
export const api = {
  whereabouts: (): { url: string; name: string; documentId: string } => ({
    url: location.href,
    name: document.title || mainHeading(),
    documentId,
  }),
  fieldState: (ref: Ref): FieldState => stateOf(fieldAt(ref)),
  control: (ref: Ref): Element => heldBy(ref).field?.control ?? heldBy(ref).element,
  find,
  nearMisses,
  readList,
  pinRow,
  scrollList,
  pagerOfList,
  isPagerOff,
  namesOfLists,
  linesOfForm,
  overview,
  frameAt,
  thingAt,
  holdThingAt,
  things,
  revealThing,
  scrollAt,
  namingsOf,
  isSameThing,
  sampleOfList,
  recordWith,
  snapshot,
  pageLines,
  signInForm,
  wall,
  puzzleBeside,
  hasButtonAmong,
  aim,
  centreOf,
  isUnderPointer,
  focus,
  holdsFocus,
  leaveFocus,
  blur,
  refocus,
  isOpening,
  beginTyping,
  endTyping,
  finishTyping,
  holdForms,
  typeSecret,
  typeCode,
  assign,
  selectOptions,
  memberOf,
  optionOfPair,
  listedOptions,
  searchBoxOf,
  noteWhatIsShown,
  openerOf,
  isConfirmerComing,
  isExpanded,
  canScrollOptions,
  scrollOptions,
  doOptionsFillView,
  chipRemover,
  confirmerOfPopup,
  calendarOf,
  calendarButtonOf,
  partOfDate,
  moverOfPair,
  nudge,
  overlayOn,
  overlayOnFrames,
  nextChange,
  stillness,
  shownTexts,
  cover,
  uncover,
  selectorOf,
  followAddress,
  divertBlobs,
  endDiverting,
  senderOf,
  effectOfClick,
  effectOfKey,
  isForm,
  isSearchBox,
  holdsElement,
  isOfThisDocument,
  webMcpLack,
  isToolFormReady,
};

export type PageApi = typeof api;
