import { clip, fold } from '../base/text.js';
import type { Tone } from '../decide/evidence.js';
import type { Field } from './field.js';
import { identityOf } from './field-state.js';
import { bestName } from './names.js';
import { perLook } from './per-call-cache.js';
import { CONTROLS, NAVIGATION, PRESSABLE } from './roles.js';
import { hasWords, linesOf, ownText } from './text.js';
import { closest, contains, descendants, innermost, isVisible, lineage, referredTo } from './tree.js';

export interface Notice {
  text: string;
  tone: Tone;
  field?: { identity: string; label: string };
  /** It is marked as a message, and is not merely coloured like one, as a badge or an amount is. */
  isBanner?: boolean;
  /** The markup says that the field's value is wrong, which red letters alone do not. */
  isMarkedInvalid?: boolean;
  /** It has said something else since the write began, so it is news although it may read as before. */
  isSaidAgain?: boolean;
}

const ERROR_CLASS = /error|invalid|danger|negative|critical|fail/i;
const SUCCESS_CLASS = /success|positive|confirmation/i;
const NOTICE_CLASS = /alert|toast|snack|flash|notice|notification|message|banner|warning|callout/i;
const LIVE = '[role=alert], [role=status], [role=alertdialog], [aria-live=polite], [aria-live=assertive], output';

/** What the browser itself refused. It shows these in bubbles that are not in the document. */
const refusedByBrowser = new Set<Element>();
addEventListener('invalid', (event) => refusedByBrowser.add(event.composedPath()[0] as Element), true);

/** The messages that were there before a write, with their words then, until those change. */
const unchanged = new Map<Element, string | null>();
const rewritten = new Set<Element>();
const rewriting = new MutationObserver(() => {
  for (const [element, words] of unchanged) if (element.textContent !== words) rewritten.add(element);
});

export function forgetRefusals(): void {
  refusedByBrowser.clear();
  rewriting.disconnect();
  unchanged.clear();
  rewritten.clear();
}

function watchWordsOf(element: Element): void {
  const region = closest(element, LIVE) ?? element;
  unchanged.set(region, region.textContent);
  rewriting.observe(region, { subtree: true, childList: true, characterData: true });
}

function markings(element: Element): string {
  return ['class', 'id', 'data-type', 'data-variant', 'variant']
    .map((name) => element.getAttribute(name) ?? '')
    .join(' ');
}

function colourTone(element: Element): Tone | undefined {
  const [red = 0, green = 0, blue = 0] =
    getComputedStyle(element)
      .color.match(/[\d.]+/g)
      ?.map(Number) ?? [];
  if (red > 130 && red > green * 2.2 && red > blue * 1.6) return 'error';
  return green > 90 && green > red * 1.5 && green > blue * 1.2 ? 'success' : undefined;
}

const holdsField = perLook((element: Element): boolean => [...element.querySelectorAll(CONTROLS)].some(isVisible));

const boxesAround = perLook((element: Element): Element[] => {
  // A wrapper that is marked "error" around a field holds its label and its help too; they are not messages.
  return lineage(element)
    .slice(0, 4)
    .filter((box) => box !== document.body && !holdsField(box));
});

function isAnnounced(element: Element): boolean {
  return boxesAround(element).some((box) => box.matches(LIVE) || NOTICE_CLASS.test(markings(box)));
}

function isBanner(element: Element): boolean {
  const marks = boxesAround(element).map(markings).join(' ');
  const standsAlone = !closest(element, 'td, [role=cell]') && !getComputedStyle(element).display.startsWith('inline');
  return isAnnounced(element) || (standsAlone && (ERROR_CLASS.test(marks) || SUCCESS_CLASS.test(marks)));
}

function toneOf(element: Element): Tone {
  const marks = boxesAround(element).map(markings).join(' ');
  if (ERROR_CLASS.test(marks)) return 'error';
  if (SUCCESS_CLASS.test(marks)) return 'success';
  if (/warn|caution/i.test(marks)) return 'warning';
  const colour = colourTone(element);
  if (isAnnounced(element)) return colour ?? 'neutral';
  return colour === 'error' ? 'error' : 'plain';
}

function notesOf(control: Element): Element[] {
  return [...referredTo(control, 'aria-errormessage'), ...referredTo(control, 'aria-describedby')];
}

function fieldConcerned(element: Element, fields: readonly Field[]): Field | undefined {
  const describes = ({ control }: Field): boolean => notesOf(control).some((note) => contains(note, element));
  const declared = fields.find((field) => describes(field) || field.members.some(describes));
  if (declared) return declared;
  const line = lineage(element).slice(0, 5);
  for (const [depth, box] of line.entries()) {
    const inside = fields.filter((field) => contains(box, field.face));
    if (inside.length === 0) continue;
    if (inside.length === 1 && !box.matches('form, body, main')) return inside[0];
    // In a flat form a message follows its field, or else stands just before it.
    const branch = line[depth - 1];
    const neighbours = [branch?.previousElementSibling, branch?.nextElementSibling].flatMap((sibling) => {
      const held = inside.filter((field) => sibling && contains(sibling, field.face));
      return held.length === 1 ? held : [];
    });
    if (branch?.previousElementSibling === null && !branch.matches('ul')) return undefined;
    return neighbours.find(isInvalid) ?? (branch?.matches('ul') ? neighbours.at(-1) : neighbours[0]);
  }
  return undefined;
}

function isInvalid({ control, face, members }: Field): boolean {
  return [control, face, ...members.map((member) => member.control)].some((part) =>
    part.matches('[aria-invalid=true]'),
  );
}

function about(field: Field): Notice['field'] {
  return { identity: identityOf(field), label: bestName(field.names) };
}

/** The whole message, of which an element may be only the emphasised word or the link. */
function messageAround(element: Element): Element {
  const isPartOfLine = (box: Element): boolean =>
    getComputedStyle(box).display === 'inline' &&
    box.parentElement !== null &&
    hasWords(ownText(box.parentElement)) &&
    !holdsField(box.parentElement);
  return lineage(element).find((box) => !isPartOfLine(box)) ?? element;
}

/** Data in a table's cell is not a message, unless the cell has a field or says that it is one. */
function isTableData(element: Element): boolean {
  const cell = element.closest('td, th');
  const isWide = (cell?.parentElement?.childElementCount ?? 0) > 3;
  return isWide && !cell?.querySelector(CONTROLS) && !element.matches(LIVE) && !ERROR_CLASS.test(markings(element));
}

function writtenNotices(fields: readonly Field[], isBeforeWrite: boolean): Notice[] {
  const worded = descendants(document.body ?? document).filter(
    (element) =>
      hasWords(ownText(element)) &&
      !isTableData(element) &&
      !closest(element, `${PRESSABLE}, ${CONTROLS}, ${NAVIGATION}, option, thead, [role=columnheader]`),
  );
  const holders = new Set(fields.flatMap(({ face }) => lineage(face).filter((box) => !box.matches('html, body'))));
  const isByAField = (element: Element): boolean =>
    lineage(element)
      .slice(0, 4)
      .some((box) => holders.has(box));
  const described = new Set(fields.filter(isInvalid).flatMap(({ control }) => notesOf(control)));
  return innermost([...new Set(worded.map(messageAround))]).flatMap((element): Notice[] => {
    const tone = toneOf(element);
    const isInForm = isByAField(element) || lineage(element).some((box) => described.has(box));
    if ((tone === 'plain' && !isInForm) || !isVisible(element)) return [];
    const text = clip(holdsField(element) ? ownText(element) : linesOf(element).join(' '), 500);
    const field = fieldConcerned(element, fields);
    const isItsLabel = field && [field, ...field.members].some(({ names }) => fold(bestName(names)) === fold(text));
    if (isItsLabel || (tone === 'plain' && !field)) return [];
    const isFieldError =
      field !== undefined && tone !== 'success' && (isInvalid(field) || element.matches('[role=alert]'));
    const marks = [...boxesAround(element), ...(field ? [field.control] : [])].map(markings).join(' ');
    const isMarkedInvalid = field && (isInvalid(field) || /error|invalid/i.test(marks));
    if (isBeforeWrite && (tone === 'neutral' || tone === 'success')) watchWordsOf(element);
    return [
      {
        text,
        tone: isFieldError ? 'error' : tone,
        field: field && about(field),
        isBanner: isBanner(element),
        isMarkedInvalid,
        isSaidAgain: rewritten.has(closest(element, LIVE) ?? element) || undefined,
      },
    ];
  });
}

/** Every message on the page, each tied to its field where it has one. */
export function noticesOn(fields: readonly Field[], isBeforeWrite = false): Notice[] {
  const notices = writtenNotices(fields, isBeforeWrite);
  for (const field of fields) {
    const controls = [field.control, ...field.members.map((member) => member.control)];
    const refused = controls.find((control) => refusedByBrowser.has(control)) as HTMLInputElement | undefined;
    const hasMessage = notices.some(
      (notice) => notice.tone === 'error' && notice.field?.identity === identityOf(field),
    );
    if (refused?.validationMessage)
      notices.push({ text: refused.validationMessage, tone: 'error', field: about(field), isMarkedInvalid: true });
    else if (isInvalid(field) && !hasMessage)
      notices.push({ text: 'Marked as invalid.', tone: 'error', field: about(field), isMarkedInvalid: true });
  }
  return notices;
}
