import { poolOf } from './find.js';
import { openDialog } from './layers.js';
import { isFloating } from './looks.js';
import { tooltips } from './names.js';
import type { Query } from './query.js';
import { heldBy, hold, type Ref } from './references.js';
import { PRESSABLE, TICKABLE } from './roles.js';
import { rowsWith } from './tables.js';
import { textOf } from './text.js';
import { contains, descendants, isLaidOut, isVisible, referredTo } from './tree.js';

/** An icon that says what it is only while the pointer rests on it. */

const MOST_ICONS = 25;
/** In pixels. An icon font's glyph is a word in the markup, so an icon is known by its size. */
const WIDEST = 64;

function isIcon(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  const isGlyph = textOf(element) === '' || /^[a-z_]+$/.test(textOf(element));
  return width <= WIDEST && height <= WIDEST && isGlyph && !element.hasAttribute('title') && isLaidOut(element);
}

/** Those that a query could mean, from the one that stands nearest to where the taught one did. */
export function iconsFor(query: Query): Ref[] {
  const dialog = openDialog();
  const all = poolOf(query).filter((element) => !dialog || contains(dialog, element));
  const rows = query.row === undefined ? undefined : rowsWith(query.row, all, query.column);
  const pool = rows?.flatMap(({ row }) => descendants(row)) ?? all;
  const icons = pool.filter((element) => element.matches(PRESSABLE) && !element.matches(TICKABLE) && isIcon(element));
  const [x = 0, y = 0] = query.learnt?.box ?? [];
  const distanceOf = (icon: Element): number => {
    const box = icon.getBoundingClientRect();
    return Math.hypot(box.x + scrollX - x, box.y + scrollY - y);
  };
  if (query.learnt) icons.sort((first, second) => distanceOf(first) - distanceOf(second));
  return icons.slice(0, MOST_ICONS).map((element) => hold({ element }));
}

/** One bubble often serves all icons, so it is known by what it says. */
let saidBefore = new Map<Element, string>();

function bubbles(): Map<Element, string> {
  const isBubble = (element: Element): boolean =>
    element.checkVisibility({ visibilityProperty: true }) && isFloating(element) && !element.querySelector(PRESSABLE);
  const isShowing = (element: Element): boolean => isVisible(element) || element.getAnimations().length > 0;
  return new Map(
    descendants()
      .filter(isBubble)
      .filter(isShowing)
      .map((element) => [element, textOf(element)]),
  );
}

export function noteBubbles(): void {
  saidBefore = bubbles();
}

/** Gives an icon the words that have appeared since the pointer came to it. */
export function readTooltip(ref: Ref): string {
  const { element } = heldBy(ref);
  const fresh = [...bubbles()].filter(([bubble, text]) => saidBefore.get(bubble) !== text).map(([, text]) => text);
  const words = [...referredTo(element, 'aria-describedby').map(textOf), ...fresh].find(Boolean) ?? '';
  if (words) tooltips.set(element, words);
  return words;
}
