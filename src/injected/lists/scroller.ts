import { nextFrame } from '../changes.js';
import { lineage } from '../tree.js';
import type { Listing } from './listing.js';

/** What moves a list: a box around it, a scrollbar in a strip beside it, or the wheel alone. All lengths are in pixels. */

export interface Scroller {
  top: number;
  view: number;
  /** How far down the list's own room reaches. */
  end: number;
  /** Where the top of all that scrolls would be on the screen. */
  origin: number;
  /** The rows keep their places, and get other texts. */
  isStanding: boolean;
  /** False if that changes nothing. */
  moveTo(top: number): boolean;
}

const MOST_LEVELS = 5;
const MOST_ROWS_IN_VIEW = 60;

/** How far the wheel has turned each list that only it moves. */
const wheeled = new WeakMap<Element, number>();

/** What stood around the first row when the list was read. That row may have been taken out since. */
const holders = new WeakMap<Listing, Element[]>();

function scrolls(box: Element): boolean {
  if (box.scrollHeight <= box.clientHeight + 4 || box.matches('html, body')) return false;
  const { overflowY } = getComputedStyle(box);
  // A list that draws its own scrollbar hides the browser's.
  return /auto|scroll/.test(overflowY) || (overflowY === 'hidden' && box.scrollHeight > box.clientHeight * 1.5);
}

function stripBeside(box: Element): Element | undefined {
  const { top, bottom } = box.getBoundingClientRect();
  const isStrip = (other: Element): boolean => {
    const own = other.getBoundingClientRect();
    return own.top < bottom && own.bottom > top && other.textContent?.trim() === '' && scrolls(other);
  };
  const siblings = [...(box.parentElement?.children ?? [])].filter((other) => other !== box).slice(0, 20);
  return siblings.flatMap((other) => [other, ...[...other.children].slice(0, 3)]).find(isStrip);
}

function moving(box: Element): Pick<Scroller, 'top' | 'view' | 'moveTo'> {
  const moveTo = (top: number): boolean => {
    const before = box.scrollTop;
    box.scrollTo({ top, behavior: 'instant' });
    return Math.abs(box.scrollTop - before) >= 1;
  };
  return { top: box.scrollTop, view: box.clientHeight, moveTo };
}

function turnWheel({ rows: [row], box }: Listing, deltaY: number): void {
  const wheel = new WheelEvent('wheel', { deltaY, bubbles: true, cancelable: true, composed: true });
  (row?.element ?? box).dispatchEvent(wheel);
}

function byWheel(listing: Listing, top: number, firstTop: number): Scroller {
  const { box } = listing;
  const moveTo = (to: number): boolean => {
    wheeled.set(box, Math.max(to, 0));
    // The wheel tells no place, so the top is reached by turning too far.
    turnWheel(listing, to > 0 ? to - top : -top * 2 - 1000);
    return Math.abs(to - top) >= 1;
  };
  return { top, view: box.clientHeight, end: 0, origin: firstTop - top, isStanding: true, moveTo };
}

function around({ box }: Listing, outer: Element): Scroller {
  const isPage = outer === document.scrollingElement;
  const origin = (isPage ? 0 : outer.getBoundingClientRect().top) - outer.scrollTop;
  const length = box.textContent?.length ?? 0;
  const holdsOnlyIt = (part: Element): boolean =>
    box.contains(part) || part.textContent?.trim().length === box.textContent?.trim().length;
  const isTight = !isPage && (holdsOnlyIt(outer) || (outer.textContent?.length ?? 0) < length + 20);
  const end = isTight ? outer.scrollHeight : box.getBoundingClientRect().bottom - origin;
  return { ...moving(outer), end, origin, isStanding: false };
}

export function scrollerOf(listing: Listing): Scroller {
  const { box, rows } = listing;
  const first = rows[0]?.element ?? box;
  const firstTop = first.getBoundingClientRect().top;
  const turned = wheeled.get(box);
  if (turned !== undefined) return byWheel(listing, turned, firstTop);
  if (first.isConnected) holders.set(listing, lineage(first).slice(1));
  for (const [level, outer] of (holders.get(listing) ?? []).entries()) {
    if (scrolls(outer)) return around(listing, outer);
    const strip = level < MOST_LEVELS ? stripBeside(outer) : undefined;
    if (strip)
      return { ...moving(strip), end: strip.scrollHeight, origin: firstTop - strip.scrollTop, isStanding: true };
  }
  return around(listing, document.scrollingElement ?? document.documentElement);
}

/** Whether a turn of the wheel has put other rows in the place of these, with nothing scrolling. */
export async function tryWheel(listing: Listing): Promise<boolean> {
  const { box, rows } = listing;
  const before = scrollerOf(listing);
  const isScrollable = before.isStanding || before.end > before.view * 2;
  if (rows.length > MOST_ROWS_IN_VIEW || rows.length < 3 || isScrollable) return false;
  const [text, distance] = [box.textContent, box.clientHeight / 2];
  turnWheel(listing, distance);
  for (let frames = 0; frames < 2; frames += 1) await nextFrame();
  const hasTurned = box.textContent !== text && scrollerOf(listing).top === before.top;
  const isReplaced = hasTurned && !box.textContent?.startsWith(text ?? '');
  if (isReplaced) wheeled.set(box, distance);
  return isReplaced;
}
