import { isFloating } from './dropdown-box.js';
import { poolOf } from './find.js';
import { openDialog } from './layers.js';
import { tooltips } from './names.js';
import { newlyDrawn } from './popups.js';
import type { Query } from './query.js';
import { heldBy, hold, type Ref } from './references.js';
import { PRESSABLE } from './roles.js';
import { rowsWith } from './tables.js';
import { textOf } from './text.js';
import { contains, descendants, isLaidOut, lineage, referredTo } from './tree.js';

/** An icon that says what it is only while the pointer rests on it. */

const MOST_ICONS = 25;
/** In pixels. An icon font's glyph is a word in the markup, so an icon is known by its size. */
const WIDEST = 64;

function isIcon(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  const isGlyph = textOf(element) === '' || /^[a-z_]+$/.test(textOf(element));
  return width <= WIDEST && height <= WIDEST && isGlyph && !element.hasAttribute('title') && isLaidOut(element);
}

/** Those that a query could mean. */
export function iconsFor(query: Query): Ref[] {
  const dialog = openDialog();
  const all = poolOf(query).filter((element) => !dialog || contains(dialog, element));
  const rows = query.row === undefined ? undefined : rowsWith(query.row, all, query.column);
  const pool = rows?.flatMap(({ row }) => descendants(row)) ?? all;
  const icons = pool.filter((element) => element.matches(PRESSABLE) && isIcon(element));
  return icons.slice(0, MOST_ICONS).map((element) => hold({ element }));
}

/** Gives an icon the words that have appeared since the pointer came to it. */
export function readTooltip(ref: Ref): string {
  const { element } = heldBy(ref);
  const fresh = newlyDrawn().filter((part) => lineage(part).some(isFloating) && !contains(element, part));
  const words = [...referredTo(element, 'aria-describedby'), ...fresh].map(textOf).find(Boolean) ?? '';
  if (words) tooltips.set(element, words);
  return words;
}
