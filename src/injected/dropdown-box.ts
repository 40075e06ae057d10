import { namesChip } from '../decide/chips.js';
import { hasBackground } from './names.js';
import { CONTROLS, isTextEntry } from './roles.js';
import { hasWords, linesOf, ownText, textOf } from './text.js';
import { childrenOf, contains, drawnInside, isLaidOut, isVisible, lineage } from './tree.js';

/** The box that a script draws around a dropdown's control, and the choices that it shows there. */

export interface Chip {
  label: string;
  element: Element;
  remover?: Element;
}

const REMOVES = /remove|delete|close|clear|dismiss|deselect|entfernen|supprimer|eliminar/i;
const CROSS = /^[×✕✖⨯✗x]$/i;
const CHIP_CLASS = /chip|tag|token|pill|badge/i;
const UNCHOSEN = '[class*=placeholder i], [id*=placeholder i], .default, [data-placeholder]:not(input)';
const ASIDES = '[aria-hidden=true], [aria-live], [role=menu], label[for], legend';
const CARET = /\s*[▾▼▿▽⌄˅⏷▴▲⌃]$/;

export function classesOf(element: Element): string {
  return element.getAttribute('class') ?? '';
}

export function isFloating(element: Element): boolean {
  return /absolute|fixed/.test(getComputedStyle(element).position);
}

export function isOutlined(element: Element): boolean {
  const { borderBottomWidth, borderBottomColor, boxShadow } = getComputedStyle(element);
  const hasBorder = Number.parseFloat(borderBottomWidth) > 0 && !/, 0\)$/.test(borderBottomColor);
  return (hasBorder || boxShadow !== 'none') && isVisible(element);
}

/** The control and those of its ancestors that hold nothing but it. */
export function wrappersOf(control: Element): Element[] {
  const isForeign = (element: Element): boolean =>
    element.matches(`label, legend, ${CONTROLS}`) &&
    !contains(control, element) &&
    !contains(element, control) &&
    !element.matches('[aria-hidden=true]') &&
    isVisible(element);
  const line = lineage(control).slice(0, 6);
  const end = line.findIndex((box) => box.matches('form, body, td, fieldset') || drawnInside(box).some(isForeign));
  return end < 0 ? line : line.slice(0, Math.max(end, 1));
}

export function shellOf(control: Element): Element {
  if (!isTextEntry(control)) return control;
  // A box that only takes the focus lies unseen in the one that is drawn.
  const wrappers = isLaidOut(control) ? wrappersOf(control) : lineage(control).slice(0, 4);
  const invitesClicks = (box: Element): boolean => /pointer|text/.test(getComputedStyle(box).cursor) && isVisible(box);
  return wrappers.find(isOutlined) ?? wrappers.findLast(invitesClicks) ?? control;
}

/** A list that hangs from the box, open or not, is no part of what the box shows. */
export function isInHangingList(element: Element, box: Element): boolean {
  const line = lineage(element);
  const { top, bottom } = box.getBoundingClientRect();
  const hangsOut = (part: Element): boolean => {
    const own = part.getBoundingClientRect();
    return isFloating(part) && (own.bottom > bottom + 8 || own.top < top - 8);
  };
  return line.slice(0, line.indexOf(box)).some(hangsOut);
}

export function isRemover(element: Element): boolean {
  const names = ['aria-label', 'title', 'class', 'data-testid'].map((name) => element.getAttribute(name)).join(' ');
  const isIconOfChip =
    element.matches('svg, i') &&
    !element.nextElementSibling &&
    CHIP_CLASS.test(classesOf(element.parentElement ?? element));
  return (
    REMOVES.test(names.replace(/closable|clearable|removable/gi, '')) || CROSS.test(ownText(element)) || isIconOfChip
  );
}

function wordsIn(node: Node, isLeftOut: (element: Element) => boolean): string[] {
  if (!(node instanceof Element)) return [node.nodeType === Node.TEXT_NODE ? (node.textContent ?? '') : ''];
  const isSlot = node instanceof HTMLSlotElement;
  if (!isSlot && (isLeftOut(node) || !node.checkVisibility({ visibilityProperty: true }))) return [];
  if (node.matches('style, select, svg') || (node.childElementCount === 0 && !isSlot && !isLaidOut(node))) return [];
  const edge = getComputedStyle(node).display === 'inline' || isSlot ? '' : '\n';
  return [edge, ...childrenOf(node).flatMap((child) => wordsIn(child, isLeftOut)), edge];
}

function linesIn(box: Element, isLeftOut: (element: Element) => boolean): string[] {
  const text = wordsIn(box, (element) => element !== box && isLeftOut(element)).join('');
  return text.split('\n').flatMap((line) => linesOf(new Text(line)).filter(hasWords));
}

/** The chosen values that have a button each to take them away. */
function chipsIn(box: Element): Chip[] {
  const inside = drawnInside(box);
  const removers = inside.filter(
    (element) => isRemover(element) && isLaidOut(element) && !isInHangingList(element, box),
  );
  const chips = new Map<Element, Chip>();
  for (const remover of removers) {
    if (hasWords(textOf(remover)) && !REMOVES.test(textOf(remover)) && !CROSS.test(textOf(remover))) continue;
    const wordsOf = (element: Element): string[] =>
      linesIn(element, (part) => contains(part, remover) && textOf(part) === textOf(remover));
    const line = lineage(remover);
    const element = line.slice(1, line.indexOf(box)).find((ancestor) => wordsOf(ancestor).length > 0);
    if (
      element &&
      !chips.has(element) &&
      !drawnInside(element).some((part) => part.matches('input:not([type=hidden])'))
    )
      chips.set(element, { label: wordsOf(element).join(' '), element, remover });
  }
  return [...chips.values()];
}

/** How the chips in a box are built, where that has been seen from a text that became one. */
const chipKinds = new WeakMap<Element, string>();

function kindOf(element: Element): string {
  return `${element.localName} ${element.classList[0]} ${lineage(element).length}`;
}

/** Looks for a text by an empty box. If it stands there, it is a chip, and so is all that is built like it. */
export function learnChipsFrom(box: Element, text: string): void {
  const shell = wrappersOf(box).at(-1) ?? box;
  const hangs = (part: Element): boolean => isFloating(part) && !contains(part, box);
  const saysIt = (part: Element): boolean =>
    !contains(part, box) && !lineage(part).some(hangs) && isVisible(part) && namesChip(textOf(part), text);
  const saying = drawnInside(shell).filter(saysIt);
  const chip = saying.findLast((part) => part.matches('li')) ?? saying.findLast(hasBackground) ?? saying[0];
  if (chip && !chip.matches('label') && chipsIn(shell).length === 0) chipKinds.set(shell, kindOf(chip));
}

function learntChipsOf(face: Element): Chip[] {
  const shell = lineage(face).find((box) => chipKinds.has(box));
  if (!shell) return [];
  const isIcon = (part: Element): boolean => textOf(part) === '' && isVisible(part);
  return drawnInside(shell)
    .filter((part) => kindOf(part) === chipKinds.get(shell) && hasWords(textOf(part)) && !isInHangingList(part, shell))
    .map((element) => ({ label: textOf(element), element, remover: drawnInside(element).findLast(isIcon) }));
}

export function chipsOf(face: Element): Chip[] {
  const learnt = learntChipsOf(face);
  if (learnt.length > 0) return learnt;
  const inFace = chipsIn(face);
  if (inFace.length > 0) return inFace;
  const wrappers = wrappersOf(face);
  // The other rows of a grid are built as the field's own row is.
  const isRow = ({ element }: Chip): boolean =>
    wrappers.some(
      (wrapper) =>
        wrapper !== face &&
        wrapper.childElementCount === element.childElementCount &&
        wrapper.localName === element.localName &&
        wrapper.classList[0] === element.classList[0] &&
        wrapper.getBoundingClientRect().width === element.getBoundingClientRect().width,
    );
  return chipsIn(wrappers.at(-1) ?? face).filter((chip) => !isRow(chip));
}

export function textBoxIn(face: Element): HTMLInputElement | HTMLTextAreaElement | undefined {
  return [face, ...drawnInside(face)]
    .filter(isTextEntry)
    .find((box) => !box.matches('[aria-hidden=true]') && box.checkVisibility() && !isInHangingList(box, face));
}

export function linesOfFace(face: Element): string[] {
  const isLeftOut = (element: Element): boolean =>
    element.matches(ASIDES) ||
    isInHangingList(element, face) ||
    (element.matches(UNCHOSEN) && isFaint(element)) ||
    (element.matches('[role=listbox]') && element.querySelectorAll('[role=option]').length > 1);
  const lines = linesIn(face, (element) => isLeftOut(element) || element.matches('button'));
  // The choice may be written on a button inside the box.
  return (lines.length > 0 || textBoxIn(face) ? lines : linesIn(face, isLeftOut)).map((line) =>
    line.replace(CARET, ''),
  );
}

/** A menu that is a plain heading, as in a sidebar, keeps its name on its face and lists the choices below it. */
export function listUnderTitle(face: Element): Element | undefined {
  const list = face.nextElementSibling;
  if (!list || !isVisible(list) || isFloating(list) || list.matches(`${CONTROLS}, [role=listbox], [role=menu], label`))
    return undefined;
  const siblings = [...(face.parentNode?.childNodes ?? [])];
  const isNamedBefore = siblings.slice(0, siblings.indexOf(face)).some((node) => hasWords(textOf(node)));
  const isBoxed = [face, ...face.children].some((part) => !isFloating(part) && isOutlined(part));
  return isNamedBefore || isBoxed || face.matches('input, [aria-label], [aria-labelledby]') ? undefined : list;
}

/** What a scripted dropdown shows as chosen. Some empty their search box, and write the choice next to it. */
export function shownChoices(face: Element, list: Element | undefined, names: readonly string[]): string | string[] {
  const chips = list ? chipsIn(list) : chipsOf(face);
  if (chips.length > 0) return chips.map(({ label }) => label);
  const typed = list ? '' : textBoxIn(face)?.value;
  if (typed) return typed;
  const lines = linesOfFace(list ?? face).filter((line) => !names.includes(line));
  return lines.length > 1 ? lines : (lines[0] ?? '');
}

/** Some kits keep the choice in the element of the placeholder, and only darken it. */
function isFaint(element: Element): boolean {
  const [red = 0, green = 0, blue = 0, alpha = 1] = (getComputedStyle(element).color.match(/[\d.]+/g) ?? []).map(
    Number,
  );
  return 255 - (255 - (red + green + blue) / 3) * alpha > 112;
}
