import { hasBackground, isOutlined } from './looks.js';
import { perLook } from './per-call-cache.js';
import { CONTROLS, PRESSABLE, TICKABLE } from './roles.js';
import { hasWords, textOf } from './text.js';
import { childrenOf, contains, isVisible, lineage, parentOf, selectAll } from './tree.js';

/** Which words belong to a box by where they are drawn, whatever order the markup has. */

type Side = 'inside' | 'beside' | 'above';

const MOST_LEVELS = 6;
const MOST_ELEMENTS = 1500;
/** In pixels: how far off a name may stand, and by how much it may miss a box's edge. */
const REACH: Record<Side, number> = { inside: 0, beside: 300, above: 40 };
const SLACK = 8;
const INDENT = 40;

/** A styled tick box hides its input, and is there all the same. */
export function isInUse(control: Element): boolean {
  const parent = control.matches(TICKABLE) ? parentOf(control) : undefined;
  return isVisible(control) || (parent !== undefined && !parent.matches('form, body') && isVisible(parent));
}

const controlsIn = perLook((element: Element): Element[] =>
  (element.matches(CONTROLS) ? [element] : selectAll(CONTROLS, element)).filter(isInUse),
);

export function holdsControl(node: Node): boolean {
  return node instanceof Element && controlsIn(node).length > 0;
}

/** Where a node's words are, which can be a small part of its box. Mirrored on a page that reads from the right. */
const drawnAt = perLook((node: Node): DOMRect => {
  const range = document.createRange();
  range.selectNodeContents(node);
  return inReadingOrder(range.getBoundingClientRect());
});

function inReadingOrder(box: DOMRect): DOMRect {
  return document.dir === 'rtl' ? new DOMRect(-box.right, box.top, box.width, box.height) : box;
}

const boxOf = perLook((element: Element): DOMRect => inReadingOrder(element.getBoundingClientRect()));

function areLevel(first: DOMRect, second: DOMRect): boolean {
  return first.top < second.bottom - 2 && first.bottom > second.top + 2;
}

function sideOf(words: DOMRect, box: DOMRect): Side | undefined {
  const startsOver = words.left > box.left - INDENT && words.left < box.right && words.right > box.left;
  if (!areLevel(words, box)) return startsOver && words.bottom < box.top + SLACK ? 'above' : undefined;
  if (words.right < box.left + SLACK) return 'beside';
  return words.left < box.left + box.width / 3 && words.left > box.left - SLACK ? 'inside' : undefined;
}

export function isLevelWith(words: Node, element: Element): boolean {
  return areLevel(drawnAt(words), boxOf(element));
}

export function standsAsName(words: Node, element: Element): boolean {
  return sideOf(drawnAt(words), boxOf(element)) !== undefined;
}

/** A name can be a button that opens the field's own menu. It is drawn as words alone. */
function isFlatButton(node: Node): boolean {
  if (!(node instanceof HTMLButtonElement) || node.matches(CONTROLS) || !hasWords(textOf(node))) return false;
  return !isOutlined(node) && !hasBackground(node) && isVisible(node);
}

/** The stretches of text that could each be a name. */
const wordsIn = perLook((node: Node): Node[] => {
  if (!(node instanceof Element)) return node instanceof Text && hasWords(node.data) ? [node] : [];
  if (isFlatButton(node)) return [node];
  if (node.matches(`${CONTROLS}, ${PRESSABLE}, h1, h2, svg`)) return [];
  if (node instanceof HTMLLabelElement && node.control && isInUse(node.control)) return [];
  const isInline = (child: Node): boolean =>
    !(child instanceof Element) || getComputedStyle(child).display === 'inline';
  const isOneStretch = childrenOf(node).every(isInline) && !holdsControl(node) && !node.querySelector(PRESSABLE);
  if (isOneStretch && !(node instanceof HTMLSlotElement))
    return hasWords(textOf(node)) && isVisible(node) ? [node] : [];
  return childrenOf(node).flatMap(wordsIn);
});

function gapTo(words: DOMRect, box: DOMRect, side: Side): number {
  return { inside: 0, beside: box.left - words.right, above: box.top - words.bottom }[side];
}

/**
 * The words that lie on a box, stand before it on its line, or stand over it: the nearest of those in the smallest
 * part of the page that has any. `rivals` are the other things that words could name, and nothing is seen past one.
 */
export function nameInSight(element: Element, own: readonly Element[], rivals?: readonly Element[]): Node | undefined {
  const box = boxOf(element);
  for (const part of lineage(element).slice(1, MOST_LEVELS + 1)) {
    if (part.getElementsByTagName('*').length > MOST_ELEMENTS) return undefined;
    const others = (rivals ?? controlsIn(part)).filter(
      (other) => !isFlatButton(other) && !own.some((one) => contains(one, other)),
    );
    const isWithin = (words: Node, outer: Element): boolean => outer.contains(words) && words !== outer;
    const free = wordsIn(part).filter(
      (words) => ![...own, ...others].some((one) => one === words || isWithin(words, one)),
    );
    for (const side of ['inside', 'beside', 'above'] as const) {
      const gapOf = (other: DOMRect): number => gapTo(other, box, side);
      const [nearest] = free
        .filter((words) => sideOf(drawnAt(words), box) === side && gapOf(drawnAt(words)) <= REACH[side])
        .sort((first, second) => gapOf(drawnAt(first)) - gapOf(drawnAt(second)));
      if (!nearest) continue;
      const words = drawnAt(nearest);
      const isBetween = (other: DOMRect): boolean =>
        side === 'beside'
          ? areLevel(other, box) && other.right > words.left && other.left < box.left
          : other.bottom > words.top &&
            other.bottom < box.top + SLACK &&
            other.left < box.right &&
            other.right > box.left;
      if (side === 'inside' || !others.map(boxOf).some(isBetween)) return nearest;
    }
    if (part.matches('form, dialog, [role=dialog], body')) return undefined;
  }
  return undefined;
}
