import { isFloating, isOutlined } from './looks.js';
import { CONTROLS, isTextEntry } from './roles.js';
import { hasWords, linesOf } from './text.js';
import { childrenOf, contains, drawnInside, isLaidOut, isVisible, lineage } from './tree.js';

/** The box that a script draws around a dropdown's control. */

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

function wordsIn(node: Node, isLeftOut: (element: Element) => boolean): string[] {
  if (!(node instanceof Element)) return [node.nodeType === Node.TEXT_NODE ? (node.textContent ?? '') : ''];
  const isSlot = node instanceof HTMLSlotElement;
  if (!isSlot && (isLeftOut(node) || !node.checkVisibility({ visibilityProperty: true }))) return [];
  if (node.matches('style, select, svg') || (node.childElementCount === 0 && !isSlot && !isLaidOut(node))) return [];
  const edge = getComputedStyle(node).display === 'inline' || isSlot ? '' : '\n';
  return [edge, ...childrenOf(node).flatMap((child) => wordsIn(child, isLeftOut)), edge];
}

export function linesIn(box: Element, isLeftOut: (element: Element) => boolean): string[] {
  const text = wordsIn(box, (element) => element !== box && isLeftOut(element)).join('');
  return text.split('\n').flatMap((line) => linesOf(new Text(line)).filter(hasWords));
}

export function textBoxIn(face: Element): HTMLInputElement | HTMLTextAreaElement | undefined {
  return [face, ...drawnInside(face)]
    .filter(isTextEntry)
    .find((box) => !box.matches('[aria-hidden=true]') && box.checkVisibility() && !isInHangingList(box, face));
}
