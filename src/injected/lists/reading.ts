import { clip, quote } from '../../base/text.js';
import { EMPTY, LOADING } from '../../decide/list-words.js';
import { nextFrame } from '../changes.js';
import { isFloating } from '../looks.js';
import { pin } from '../pinned-row.js';
import { headingAbove } from '../sections.js';
import { pageLines } from '../snapshot.js';
import { ownText } from '../text.js';
import { isVisible, lineage } from '../tree.js';
import { type ListQuery, listingsOf, type Shape, shapeOf } from './find-list.js';
import type { Cells, Heading, Listing, Row } from './listing.js';
import { scrollerOf, tryWheel } from './scroller.js';
import { withAllColumns } from './sideways.js';
import { type Anchor, fingerprintOf, inDrawnOrder, isBlank, sweep } from './sweep.js';

/** Reading a list a batch at a time, from where the last batch ended. */

/** What has been read of the rows that the page shows: how many, the first and the last. A sweep goes by the last alone. */
export interface Mark extends Anchor {
  count: number;
  first: string;
  isSweep?: boolean;
}

export interface Batch {
  headings: Heading[];
  rows: Cells[];
  /** The rows follow those of the mark. Otherwise they have taken their place. */
  isContinued: boolean;
  mark: Mark;
  isLoading: boolean;
  isAdrift?: boolean;
  hasRoomLeft?: boolean;
  /** Rows that are drawn, and say nothing. */
  blankRows: number;
  lacksColumns: boolean;
  isTable: boolean;
  shape?: Shape;
  language: string;
}

export interface ListReading {
  batch?: Batch;
  /** Where several lists fit. */
  twins: string[];
  saysEmpty: boolean;
}

/** In pixels: further than any page scrolls. */
const FURTHEST = 1e9;
const SPINNERS = '[aria-busy=true], [role=progressbar]:not([aria-valuenow]), [class*=spinner i], [class*=skeleton i]';

/** The list that was read last, which paging and scrolling go by, and the rows that were new in it. */
export let current: Listing | undefined;
export let lastBatch: Row[] = [];

export function pinRow(index: number): boolean {
  const row = lastBatch[index]?.element;
  if (row && current)
    pin(
      row,
      current.rows.map(({ element }) => element),
    );
  return row !== undefined;
}

function lastElementsOf(box: Element): Element[] {
  const walker = document.createTreeWalker(box, NodeFilter.SHOW_ELEMENT);
  while (walker.lastChild());
  const elements = [walker.currentNode];
  while (elements.length < 300 && walker.previousNode()) elements.push(walker.currentNode);
  return elements.filter((node) => node instanceof Element);
}

function isLoadingAround({ box }: Listing): boolean {
  const near =
    lineage(box)
      .slice(0, 4)
      .findLast((outer) => !outer.matches('html')) ?? box;
  const tail = lastElementsOf(near);
  return (
    [...near.querySelectorAll(SPINNERS), ...tail.filter((part) => LOADING.test(ownText(part)))].some(isVisible) ||
    box.matches(SPINNERS)
  );
}

type Rows = Pick<Batch, 'rows' | 'mark' | 'isContinued' | 'blankRows' | 'isAdrift' | 'hasRoomLeft'>;

function swept(listing: Listing, mark: Mark): Rows {
  const { fresh, last, depth, ...rest } = sweep(listing, mark);
  lastBatch = fresh;
  return {
    ...rest,
    rows: fresh.map((row) => row.read()),
    mark: { ...mark, last, depth },
    isContinued: true,
    blankRows: 0,
  };
}

/** An empty row between others is a gap that is drawn. One with something in it stands for a record. */
function countBlanks(blank: readonly Row[], all: readonly Row[]): number {
  const isPlaceholder = ({ element, cells = [element] }: Row): boolean =>
    cells.some((cell) => cell?.querySelector(':not(br)'));
  return blank.length * 2 > all.length ? blank.length : blank.filter(isPlaceholder).length;
}

function following(listing: Listing, mark: Mark | undefined): Rows {
  const [top] = listing.rows;
  const isPlaced =
    top &&
    lineage(top.element)
      .slice(0, 3)
      .some((box) => isFloating(box) && !box.contains(listing.box));
  const all = isPlaced ? inDrawnOrder(listing.rows).map(({ row }) => row) : listing.rows;
  // Blank rows at the end may yet be filled in.
  const rows = all.slice(0, all.findLastIndex((row) => !isBlank(row.read())) + 1);
  const first = fingerprintOf(rows[0]);
  const isContinued = mark !== undefined && mark.first === first && mark.last === fingerprintOf(rows[mark.count - 1]);
  const fresh = rows.slice(isContinued ? mark.count : 0).map((row) => ({ row, cells: row.read() }));
  const worded = fresh.filter(({ cells }) => !isBlank(cells));
  const blank = worded.length < fresh.length ? fresh.filter(({ cells }) => isBlank(cells)).map(({ row }) => row) : [];
  lastBatch = worded.map(({ row }) => row);
  const { origin, end, view } = scrollerOf(listing);
  const depth = (rows.at(-1)?.element.getBoundingClientRect().bottom ?? 0) - origin;
  return {
    rows: worded.map(({ cells }) => cells),
    isContinued,
    mark: { count: rows.length, first, last: fingerprintOf(rows.at(-1)), depth },
    hasRoomLeft: rows.length > 0 && end - depth > Math.max(view, innerHeight),
    blankRows: countBlanks([...blank, ...all.slice(rows.length)], all),
  };
}

function batchOf(listing: Listing, mark: Mark | undefined): Batch {
  return {
    ...(mark?.isSweep ? swept(listing, mark) : following(listing, mark)),
    headings: listing.headings,
    isLoading: isLoadingAround(listing),
    lacksColumns: listing.lacksColumns ?? false,
    isTable: listing.table !== undefined,
    shape: listing.isByExample ? shapeOf(listing) : undefined,
    language: document.documentElement.lang,
  };
}

/** Laying out a long table takes a while, and it is asked for again and again while more rows are awaited. */
let laidOut: { query: string; listings: Listing[] } | undefined;
const changes = new MutationObserver(() => {
  laidOut = undefined;
  changes.disconnect();
});

function listingsNow(query: ListQuery): Listing[] {
  if (laidOut?.query === JSON.stringify(query)) return laidOut.listings;
  const listings = listingsOf(query);
  // Changes inside a shadow root go unseen.
  const isWatched =
    listings.length === 1 && listings.every(({ box, rows }) => rows.length > 200 && box.getRootNode() === document);
  laidOut = isWatched ? { query: JSON.stringify(query), listings } : undefined;
  if (isWatched) changes.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  return listings;
}

export async function readList(query: ListQuery, mark?: Mark): Promise<ListReading> {
  const listings = listingsNow(query);
  const [only, twin] = listings;
  current = only && !twin ? await withAllColumns(only) : undefined;
  const isEmpty = (only?.rows.length ?? 0) <= 1;
  const saysEmpty = isEmpty && pageLines().some((line) => line.length < 120 && EMPTY.test(line));
  const [lone] = only?.rows.length === 1 && !only.table ? only.rows : [];
  // A list says in an item of its own that it has none.
  if (
    current &&
    lone &&
    EMPTY.test(lone.element.textContent?.trim() ?? '') &&
    /found|yet|results?|match|empty/i.test(lone.element.textContent ?? '')
  )
    current.rows = [];
  const twins = twin
    ? listings.map(
        ({ box, headings }) =>
          `${quote(clip(headings.map(({ key }) => key).join(' · '), 100))} under ${quote(headingAbove(box) ?? '')}`,
      )
    : [];
  return { batch: current && batchOf(current, mark), twins, saysEmpty };
}

/** Scrolls so that `depth` is near the top of the view, or `views` further. False if it did not move. */
export async function scrollListTo(depth: number, views = 0): Promise<boolean> {
  const scroller = current && scrollerOf(current);
  const hasMoved = scroller?.moveTo(depth - Math.min(scroller.view / 4, 100) + views * scroller.view) ?? false;
  if (hasMoved) await nextFrame();
  return hasMoved;
}

export async function scrollListToEnd(): Promise<boolean> {
  const listing = current;
  if (!listing) return false;
  if (await tryWheel(listing)) return true;
  const { top, view, origin, moveTo } = scrollerOf(listing);
  // What loads more watches the end of the list, which a tall footer would carry out of view.
  const end = (listing.rows.at(-1)?.element ?? listing.box).getBoundingClientRect().bottom - origin;
  if (moveTo(end - view / 2)) for (let frames = 0; frames < 3; frames += 1) await nextFrame();
  if (moveTo(FURTHEST)) await nextFrame();
  return !listing.box.isConnected || Math.abs(scrollerOf(listing).top - top) >= 1;
}

/** Whether rows may have been left out above those that are drawn. */
export function isListScrolled(): boolean {
  const [first] = inDrawnOrder(current?.rows.slice(0, 100) ?? []);
  const scroller = current && scrollerOf(current);
  if (!current || !scroller || !first || scroller.top === 0) return false;
  const start = Math.max(scroller.origin, current.box.getBoundingClientRect().top - scroller.top);
  return scroller.isStanding || first.top - start > first.bottom - first.top;
}
