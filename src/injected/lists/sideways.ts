import { WAITS } from '../../base/time-limits.js';
import { nextFrame } from '../changes.js';
import { lineage } from '../tree.js';
import type { Cell } from './cell.js';
import { withOwnKeys } from './columns.js';
import type { Heading, Listing, Row } from './listing.js';
import { fingerprintOf, inDrawnOrder } from './sweep.js';

/** A grid that draws only the columns in view is scrolled sideways, and its rows are put together. */

/** In pixels. */
const SLACK = 40;

let lately: { view: string; listing: Listing } | undefined;

function drawnCells({ rows: [row] }: Listing): Element[] {
  return row?.cells?.filter((cell) => cell !== undefined) ?? [];
}

function extentOf(cells: readonly Element[]): { left: number; right: number } {
  const boxes = cells.map((cell) => cell.getBoundingClientRect());
  return { left: Math.min(...boxes.map(({ left }) => left)), right: Math.max(...boxes.map(({ right }) => right)) };
}

function sideScrollerOf(listing: Listing): Element | undefined {
  const cells = drawnCells(listing);
  const scrolls = (box: Element): boolean =>
    box.scrollWidth > box.clientWidth + SLACK &&
    getComputedStyle(box).overflowX !== 'visible' &&
    !box.matches('html, body');
  const scroller = cells
    .flatMap(
      (cell) =>
        lineage(cell.parentElement ?? cell)
          .slice(0, 7)
          .find(scrolls) ?? [],
    )
    .at(0);
  const { left, right } = extentOf(cells.filter((cell) => scroller?.contains(cell)));
  return scroller && right - left < scroller.scrollWidth - SLACK ? scroller : undefined;
}

/** The grid once its cells fill the view, and stand under their headings. */
async function drawnAt(listing: Listing, scroller: Element, left: number): Promise<Listing | undefined> {
  scroller.scrollTo({ left, behavior: 'instant' });
  const until = performance.now() + WAITS.optionsDrawing;
  for (;;) {
    await nextFrame();
    const now = listing.table?.again();
    const view = scroller.getBoundingClientRect().left;
    const drawn = now && extentOf(drawnCells(now).filter((cell) => scroller.contains(cell)));
    const fills = drawn && drawn.left < view + SLACK && drawn.right > view + scroller.clientWidth - SLACK;
    const isHeaded = now?.rows[0]?.cells?.every((cell, column) => !cell || now.table?.header[column]);
    if ((fills && isHeaded) || performance.now() > until) return now;
  }
}

function idOfRow({ element }: Row, index: number): string {
  return element.ariaRowIndex ?? String(index);
}

async function gathered(listing: Listing, scroller: Element): Promise<Listing> {
  const headings = new Map<string, Heading>();
  const rows = new Map<string, Map<string, Cell>>();
  const start = scroller.scrollLeft;
  const stride = (getComputedStyle(scroller).direction === 'rtl' ? -0.8 : 0.8) * scroller.clientWidth;
  for (
    let left = 0;
    Math.abs(left - stride) < scroller.scrollWidth - scroller.clientWidth || left === 0;
    left += stride
  ) {
    const now = await drawnAt(listing, scroller, left);
    const columns = (now?.headings ?? []).map((heading, at) => {
      const title = now?.table?.header[at];
      return title && { heading, id: title.ariaColIndex ?? heading.key };
    });
    for (const column of columns) if (column) headings.set(column.id, column.heading);
    for (const [index, { row }] of inDrawnOrder(now?.rows ?? []).entries()) {
      const cells = rows.get(idOfRow(row, index)) ?? new Map<string, Cell>();
      rows.set(idOfRow(row, index), cells);
      for (const [at, cell] of row.read().entries()) if (cell && columns[at]) cells.set(columns[at].id, cell);
    }
  }
  const back = (await drawnAt(listing, scroller, start)) ?? listing;
  const ids = [...headings.keys()];
  const whole = inDrawnOrder(back.rows).map(({ row }, index): Row => {
    const cells = ids.map((id) => rows.get(idOfRow(row, index))?.get(id));
    return { element: row.element, read: () => cells };
  });
  const lacksColumns = whole.some((row) => row.read().includes(undefined));
  return { ...listing, headings: withOwnKeys([...headings.values()]), rows: whole, lacksColumns };
}

/** A grid counts the columns that are switched off too, so its count alone says nothing. */
function hidesColumns(listing: Listing): boolean {
  const cells = drawnCells(listing);
  if (cells.length === 0 || Number(listing.box.ariaColCount) <= cells.length) return false;
  const { left, right } = extentOf(cells);
  const isStrip = (part: Element): boolean =>
    part.scrollWidth > Math.max(part.clientWidth, right - left) + SLACK && part.textContent === '';
  return [...listing.box.querySelectorAll('div')].some(isStrip);
}

export async function withAllColumns(listing: Listing): Promise<Listing> {
  const scroller = sideScrollerOf(listing);
  if (!scroller) return hidesColumns(listing) ? { ...listing, lacksColumns: true } : listing;
  const view = listing.rows.map(fingerprintOf).join();
  const isKnown = lately?.view === view && lately.listing.rows.every(({ element }) => element.isConnected);
  if (!lately || !isKnown) lately = { view, listing: await gathered(listing, scroller) };
  return lately.listing;
}
