import { LOADING } from '../../decide/list-words.js';
import type { Cells, Listing, Row } from './listing.js';
import { scrollerOf } from './scroller.js';

/** A list that draws only the rows in view is read from the last row that was read, which must be seen again. */

/** That row, and how far down it ends. */
export interface Anchor {
  last: string;
  depth: number;
}

export interface Swept extends Anchor {
  fresh: Row[];
  /** The anchor is not drawn. */
  isAdrift: boolean;
  /** There is room below the last row that is not drawn yet. */
  hasRoomLeft: boolean;
}

interface Placed {
  row: Row;
  top: number;
  bottom: number;
  left: number;
}

export function fingerprintOf(row: Row | undefined): string {
  return JSON.stringify(row?.read().map((cell) => [cell?.text, cell?.link]) ?? null);
}

export function isBlank(cells: Cells): boolean {
  const text = cells.map((cell) => (cell?.isControl && cell.text === 'false' ? '' : (cell?.text ?? ''))).join('');
  return LOADING.test(text) || /^[.…\s]*$/.test(text);
}

export function inDrawnOrder(rows: readonly Row[], origin = 0): Placed[] {
  return rows
    .map((row) => {
      const { top, bottom, left } = row.element.getBoundingClientRect();
      return { row, top: top - origin, bottom: bottom - origin, left };
    })
    .filter(({ top, bottom }) => bottom > top)
    .sort((first, second) => Math.round(first.top - second.top) || first.left - second.left);
}

/** Rows of uneven height shift as they are measured, so the anchor goes by what it says. Among twins, and where it has changed, it goes by its place. */
function anchorAmong(placed: readonly Placed[], { last, depth }: Anchor, reach: number, isStanding: boolean): number {
  const distanceOf = ({ bottom }: Placed): number => Math.abs(bottom - depth);
  const same = placed.filter(({ row }) => fingerprintOf(row) === last);
  const [nearest] = same.toReversed().sort((first, second) => distanceOf(first) - distanceOf(second));
  const isExact = (one: Placed): boolean => distanceOf(one) < 2;
  if (nearest && (isExact(nearest) || isStanding || (same.length === 1 && distanceOf(nearest) < reach)))
    return placed.indexOf(nearest);
  return isStanding ? -1 : placed.findLastIndex(isExact);
}

export function sweep(listing: Listing, anchor: Anchor): Swept {
  const { origin, end, view, isStanding } = scrollerOf(listing);
  const placed = inDrawnOrder(listing.rows, origin);
  const at = anchorAmong(placed, anchor, view * 2, isStanding);
  let reached = placed[at];
  if (!reached) return { ...anchor, fresh: [], isAdrift: true, hasRoomLeft: true };
  const fresh: Row[] = [];
  for (const next of placed.slice(at + 1)) {
    const isApart = next.top - reached.bottom > Math.max((next.bottom - next.top) * 0.9, 20);
    if (isApart || isBlank(next.row.read())) break;
    fresh.push(next.row);
    reached = next;
  }
  const hasRoomLeft = reached !== placed.at(-1) || end - reached.bottom > (reached.bottom - reached.top) * 2.5 + 40;
  return { last: fingerprintOf(reached.row), depth: reached.bottom, fresh, isAdrift: false, hasRoomLeft };
}
