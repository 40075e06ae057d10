import { clip, quote } from '../../base/text.js';
import { nextFrame } from '../changes.js';
import { pin } from '../pinned-row.js';
import { headingAbove } from '../sections.js';
import { pageLines } from '../snapshot.js';
import { TABLES } from '../tables.js';
import { ownText } from '../text.js';
import { contains, descendants, isVisible, lineage } from '../tree.js';
import type { Cell } from './cell.js';
import { type ListQuery, listingsOf, type Shape, shapeOf } from './find-list.js';
import type { Heading, Listing, Row } from './listing.js';

/** Reading a list a batch at a time, from where the last batch ended. */

export type Cells = (Cell | undefined)[];

/** What has been read of the rows that the page shows: how many, the first and the last; or in a virtual list, down to where. */
export type Mark = { count: number; first: string; last: string } | { depth: number };

export interface Batch {
  headings: Heading[];
  rows: Cells[];
  /** The rows follow those of the mark. Otherwise they have taken their place. */
  isContinued: boolean;
  mark: Mark;
  isLoading: boolean;
  /** A virtual list has room below its last row that is not drawn yet. */
  hasRoomLeft?: boolean;
  /** How far down its first row starts, where that is surely the first; otherwise 0. */
  top: number;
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

/** "No description" and "No access" are not among these: a page that lacks the list for another reason must not pass. */
const EMPTY = new RegExp(
  [
    '^(showing |found )?0 \\p{L}+s( found)?[.!]?$',
    '\\b(0|no|zero) (matching )?(results?|records?|rows|items|entries|matches)\\b|\\bno data\\b',
    '^(there (are|were) |you have )no (\\p{L}+ ){0,2}\\p{L}+s\\b|^no (\\p{L}+ ){0,2}\\p{L}+s (were |have been )?(found|yet|match|logged|available|to (show|display))',
    '^nothing (found|here yet|to (show|display))|did not match any|(list|folder|inbox|cart) is empty',
    '^keine \\p{L}+ (gefunden|vorhanden)|^keine (ergebnisse|einträge|treffer|daten)|^aucun(e)? (résultat|élément|donnée)',
    '^no (hay|se encontraron) |^nenhum (resultado|registro)|^nessun risultato|^geen resultaten',
  ].join('|'),
  'iu',
);
const LOADING = /^(loading|please wait|fetching|searching|lädt|wird geladen|chargement|cargando)\b[^\d]{0,20}$/i;
const SPINNERS = '[aria-busy=true], [role=progressbar]:not([aria-valuenow]), [class*=spinner i], [class*=skeleton i]';

/** The list that was read last, which paging and scrolling go by. */
export let current: Listing | undefined;

let lastBatch: Row[] = [];

export function pinRow(index: number): boolean {
  const row = lastBatch[index]?.element;
  if (row && current)
    pin(
      row,
      current.rows.map(({ element }) => element),
    );
  return row !== undefined;
}

function fingerprintOf(row: Row | undefined): string {
  return JSON.stringify(row?.read() ?? null);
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

function scrollerOf({ rows: [row], box }: Listing): Element {
  const scrolls = (outer: Element): boolean =>
    outer.scrollHeight > outer.clientHeight + 4 &&
    /auto|scroll/.test(getComputedStyle(outer).overflowY) &&
    !outer.matches('html, body');
  return (
    lineage(row?.element ?? box)
      .slice(1)
      .find(scrolls) ??
    document.scrollingElement ??
    document.documentElement
  );
}

function topOfContent(scroller: Element): number {
  return (scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top) - scroller.scrollTop;
}

function topOf(listing: Listing): number {
  const scroller = scrollerOf(listing);
  const tops = listing.rows.slice(0, 100).map(({ element }) => element.getBoundingClientRect().top);
  return scroller.scrollTop === 0 && tops.length > 0 ? Math.max(0, Math.min(...tops) - topOfContent(scroller)) : 0;
}

/** The rows that join on below `depth` without a gap, by where they are drawn. Their elements are used again and again. */
function sweep(listing: Listing, depth: number): Pick<Batch, 'rows' | 'mark' | 'hasRoomLeft'> {
  const scroller = scrollerOf(listing);
  const origin = topOfContent(scroller);
  const placed = listing.rows
    .map((row) => ({ row, box: row.element.getBoundingClientRect() }))
    .filter(({ box }) => box.height > 0 && box.top - origin + box.height / 2 > depth)
    .sort((first, second) => Math.round(first.box.top - second.box.top) || first.box.left - second.box.left);
  const rows: Cells[] = [];
  lastBatch = placed.map(({ row }) => row);
  let reached = depth;
  // Just after a scroll to the top, the rows from further down are still drawn.
  const isAtStart = ({ top, height }: DOMRect): boolean =>
    scroller.scrollTop === 0 && top - Math.max(origin, listing.box.getBoundingClientRect().top) < height * 3;
  for (const { row, box } of placed) {
    const cells = row.read();
    const text = cells
      .map((cell) => cell?.text ?? '')
      .join(' ')
      .trim();
    const isApart = reached > 0 ? box.top - origin - reached > Math.max(box.height * 0.9, 20) : !isAtStart(box);
    if (isApart || LOADING.test(text) || /^[.…\s]*$/.test(text)) break;
    rows.push(cells);
    reached = Math.max(reached, box.bottom - origin);
  }
  const bottom =
    scroller === document.scrollingElement
      ? listing.box.getBoundingClientRect().bottom - origin
      : scroller.scrollHeight;
  const lastHeight = listing.rows.at(-1)?.element.getBoundingClientRect().height ?? 0;
  return {
    rows,
    mark: { depth: reached },
    hasRoomLeft: placed.length > rows.length || bottom - reached > lastHeight * 2.5 + 40,
  };
}

function batchOf(listing: Listing, mark: Mark | undefined): Batch {
  const { rows, headings } = listing;
  const common = {
    headings,
    isLoading: isLoadingAround(listing),
    top: topOf(listing),
    isTable: listing.isTable ?? false,
    shape: shapeOf(listing),
    language: document.documentElement.lang,
  };
  if (mark && 'depth' in mark) return { ...common, ...sweep(listing, mark.depth), isContinued: true };
  const first = fingerprintOf(rows[0]);
  const isContinued = mark !== undefined && mark.first === first && mark.last === fingerprintOf(rows[mark.count - 1]);
  lastBatch = rows.slice(isContinued ? mark.count : 0);
  const fresh = lastBatch.map((row) => row.read());
  return { ...common, rows: fresh, isContinued, mark: { count: rows.length, first, last: fingerprintOf(rows.at(-1)) } };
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

export function readList(query: ListQuery, mark?: Mark): ListReading {
  const listings = listingsNow(query);
  const [only, twin] = listings;
  current = twin ? undefined : only;
  const isEmpty = (only?.rows.length ?? 0) <= 1;
  const saysEmpty = isEmpty && pageLines().some((line) => line.length < 120 && EMPTY.test(line));
  const [lone] = only?.rows.length === 1 && !only.isTable ? only.rows : [];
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

/** Scrolls so that `depth` is near the top of the view, or with none, to the end of the list. False if it did not move. */
export async function scrollList(depth?: number): Promise<boolean> {
  if (!current) return false;
  const scroller = scrollerOf(current);
  const before = scroller.scrollTop;
  if (depth === undefined && scroller.scrollHeight > scroller.clientHeight) {
    // What loads more watches the end of the list, which a tall footer would carry out of view.
    const end = (current.rows.at(-1)?.element ?? current.box).getBoundingClientRect().bottom - topOfContent(scroller);
    scroller.scrollTo({ top: end - scroller.clientHeight / 2, behavior: 'instant' });
    for (let frames = 0; frames < 3; frames += 1) await nextFrame();
  }
  const top = depth === undefined ? scroller.scrollHeight : depth - Math.min(scroller.clientHeight / 4, 100);
  scroller.scrollTo({ top, behavior: 'instant' });
  const hasMoved = Math.abs(scroller.scrollTop - before) >= 1;
  if (hasMoved) await nextFrame();
  return hasMoved;
}

/** The names of the lists that there are, for when the wanted one is not. */
export function namesOfLists(): string[] {
  const pool = descendants();
  const tables = pool.filter((element) => element.matches(TABLES) && isVisible(element));
  const columns = tables.flatMap((table) => [...table.querySelectorAll('th, [role=columnheader]')].slice(0, 20));
  const headings = pool.filter(
    (element) =>
      element.matches('h1, h2, h3, caption') &&
      !tables.some((table) => contains(table, element) && !element.matches('caption')),
  );
  return [...columns, ...headings.slice(0, 20)]
    .filter(isVisible)
    .map((element) => clip((element.textContent ?? '').trim(), 60))
    .filter(Boolean);
}
