import { chipsOf } from './chips.js';
import { hiddenBehind } from './controls.js';
import { wrappersOf } from './dropdown-box.js';
import { isFloating } from './looks.js';
import { declaredLabels, plainNamesOf } from './names.js';
import { CONTROLS, EDITORS, PRESSABLE, TICKABLE } from './roles.js';
import { holdsControl, isInUse, isLevelWith, nameInSight, standsAsName } from './sight.js';
import { hasWords, linesOf, textOf } from './text.js';
import { childrenOf, contains, drawnInside, isVisible, lineage, selectAll } from './tree.js';

/** The words that name a field by where they stand, when the markup names it with none. */

const TOOLBARS = '[role=toolbar], [role=menubar], [class*=toolbar i]:not(:has([contenteditable], input))';
const LONGEST_NAME = 80;

interface Found {
  words: string[];
  /** How many boxes out from the field they stand. */
  depth: number;
  node?: Node;
}

const NOTHING: Found = { words: [], depth: Number.POSITIVE_INFINITY };

function liesOn(node: Element, field: Element): boolean {
  const [words, box] = [node.getBoundingClientRect(), field.getBoundingClientRect()];
  const isAtStart = words.left >= box.left - 4 && words.left < box.left + box.width / 3;
  return (
    getComputedStyle(node).position === 'absolute' && isAtStart && words.bottom > box.top - 12 && words.top < box.bottom
  );
}

/** Words that follow an unlabelled tick box on its line, or that float on a box, are its name and no other field's. */
function namesFieldBefore(node: Node): boolean {
  const before = node instanceof Element ? node.previousElementSibling : node.previousSibling;
  if (!(before instanceof Element) || !before.matches(CONTROLS)) return false;
  if (node instanceof Element && liesOn(node, before)) return true;
  return before.matches(TICKABLE) && declaredLabels(before).length === 0 && isLevelWith(node, before);
}

export function namesIn(node: Node | undefined): string[] {
  const [first] = node ? linesOf(node).filter(hasWords) : [];
  return node && first ? [first, ...plainNamesOf(node)].filter((text) => text.length <= LONGEST_NAME) : [];
}

function search(element: Element, own: readonly Element[], side: 'before' | 'after'): Found {
  const line = lineage(element).slice(0, 8);
  for (const [depth, parent] of line.slice(1).entries()) {
    const siblings = childrenOf(parent);
    if (side === 'before') siblings.reverse();
    for (const node of siblings.slice(siblings.indexOf(line[depth] as Node) + 1)) {
      // An editor's toolbar stands between it and its name.
      if (node instanceof Element && node.matches(TOOLBARS)) continue;
      if (holdsControl(node) || (node instanceof HTMLLabelElement && node.control)) return NOTHING;
      if (node instanceof Element && node.matches(PRESSABLE)) continue;
      const lines = linesOf(node).filter(hasWords);
      if (lines.length === 0) continue;
      if (lines.length > 2 || (side === 'before' && namesFieldBefore(node))) return NOTHING;
      return { words: namesIn(node), depth, node };
    }
    // Further out, words could belong to the other field as well.
    const isForeign = (control: Element): boolean =>
      !own.some((part) => contains(part, control)) && isInUse(control) && !control.closest(TOOLBARS);
    if (selectAll(CONTROLS, parent).some(isForeign)) return NOTHING;
  }
  return NOTHING;
}

/** The words just before an element, up to the field before it; or a name that floats on it. */
export function wordsBefore(element: Element, own: readonly Element[]): string[] {
  const next = element.nextElementSibling;
  const floating = next && liesOn(next, element) ? linesOf(next).filter((text) => /\p{L}{2}/u.test(text)) : [];
  return [...search(element, own, 'before').words, ...floating.slice(0, 1)];
}

/** A name that floats inside a drawn box lets clicks through to it, or is a label. */
function nameFloatingIn(box: Element): Element | undefined {
  const isName = (part: Element): boolean =>
    isFloating(part) &&
    (part.matches('label') || getComputedStyle(part).pointerEvents === 'none') &&
    /\p{L}{2}/u.test(textOf(part)) &&
    !part.matches('[class*=placeholder i], [aria-hidden=true]') &&
    isVisible(part);
  return drawnInside(box).find(isName);
}

/** The markup proposes the words before a box, and they count unless other words are drawn where its name would be. */
export function wordsByBox(face: Element, own: readonly Element[]): string[] {
  const [chip] = face.matches('input') ? chipsOf(face) : [];
  // Chips stand between a box and its name.
  const well = chip && wrappersOf(face).find((wrapper) => contains(wrapper, chip.element));
  // So does an editor's toolbar.
  const frame = face.matches(`iframe, ${EDITORS}`) ? hiddenBehind(face, true)[0]?.nextElementSibling : undefined;
  const box = well ?? frame ?? face;
  const { node } = search(box, own, 'before');
  const seen = node && standsAsName(node, box) ? undefined : nameInSight(box, [box, ...own]);
  const outside = seen && !namesFieldBefore(seen) ? namesIn(seen) : wordsBefore(box, own);
  return [...namesIn(nameFloatingIn(box)), ...outside];
}

/** A tick box is named by the words after it on its line, unless those before it stand nearer. */
export function wordsByTickBox(element: Element, own: readonly Element[]): string[] {
  const [before, after] = [search(element, own, 'before'), search(element, own, 'after')];
  return after.node && after.depth <= before.depth && isLevelWith(after.node, element) ? after.words : before.words;
}

/** A tick box that has a part of the form to itself can stand under a question, and say only "Yes" or "Enabled". */
export function questionOver(element: Element, own: readonly Element[]): string[] {
  const { words, node } = search(element, own, 'before');
  const others = node?.parentElement ? selectAll(CONTROLS, node.parentElement) : [];
  return others.every((other) => own.includes(other) || !isInUse(other)) ? words : [];
}

/** In a grid that is not marked as one, the heading straight above, in the nearest row that has no fields. */
export function wordsAbove(element: Element): string | undefined {
  const line = lineage(element).slice(0, 5);
  const depth = line.findIndex((box, index) => index > 0 && [...box.children].filter(holdsControl).length > 1);
  const [row, cell] = [line[depth], line[depth - 1]];
  if (!row || !cell) return undefined;
  let above = row.previousElementSibling;
  while (above && holdsControl(above)) above = above.previousElementSibling;
  above ??= row.parentElement?.previousElementSibling ?? null;
  while (above?.childElementCount === 1) above = above.firstElementChild;
  if (
    !above ||
    holdsControl(above) ||
    Math.abs(above.childElementCount - row.childElementCount) > 1 ||
    above.childElementCount < 2
  )
    return undefined;
  const { left, right } = cell.getBoundingClientRect();
  const isOver = (heading: Element): boolean => {
    const box = heading.getBoundingClientRect();
    return Math.min(box.right, right) - Math.max(box.left, left) > Math.min(box.width, right - left) * 0.6;
  };
  const [heading, other] = [...above.children].filter(isOver).map(textOf);
  return other === undefined && heading && hasWords(heading) && heading.length <= LONGEST_NAME ? heading : undefined;
}
