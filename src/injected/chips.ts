import { namesChip } from '../decide/chips.js';
import { isInHangingList, linesIn, wrappersOf } from './dropdown-box.js';
import { classesOf, hasBackground, isFloating } from './looks.js';
import { hasWords, ownText, textOf } from './text.js';
import { contains, drawnInside, isLaidOut, isVisible, lineage } from './tree.js';

/** The chosen values that stand in or by a box, each as a thing of its own. */

export interface Chip {
  label: string;
  element: Element;
  remover?: Element;
}

const REMOVES = /remove|delete|close|clear|dismiss|deselect|entfernen|supprimer|eliminar/i;
const CROSS = /^[×✕✖⨯✗x]$/i;
const CHIP_CLASS = /chip|tag|token|pill|badge/i;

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

/** The chosen values that have a button each to take them away. */
export function chipsIn(box: Element): Chip[] {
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
