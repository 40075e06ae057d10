import { drawnGridAround } from '../drawn-rows.js';
import { CELLS, partnerOf, TABLE_ROWS, TABLES } from '../tables.js';
import { textOf } from '../text.js';
import { descendants, isBefore, lineage, selectAll } from '../tree.js';
import { mainItemsAmong } from './cards.js';
import { listingOfLines } from './columns.js';
import type { Line, Listing } from './listing.js';
import { asRecords } from './stacked-rows.js';

/** Real tables and ARIA grids, laid out as a person sees them: a spanning cell stands in every place that it covers. */

/** In pixels: the most that lies between a header and its first row. */
const ROW_GAP = 10;

function numberOf(element: Element, attribute: string): number {
  return Number(element.getAttribute(attribute)) || 0;
}

function rowElementsOf(table: Element): Element[] {
  const rows =
    table instanceof HTMLTableElement
      ? [...table.rows]
      : selectAll(TABLE_ROWS, table).filter((row) => (row.parentElement?.closest(TABLES) ?? table) === table);
  return rows.filter(
    (row) => !row.closest('tfoot') && (row.checkVisibility() || getComputedStyle(row).display === 'contents'),
  );
}

function cellElementsOf(row: Element): Element[] {
  const cells =
    row instanceof HTMLTableRowElement
      ? [...row.cells]
      : selectAll(CELLS, row).filter((cell) => (cell.parentElement?.closest(`${TABLE_ROWS}, ${CELLS}`) ?? row) === row);
  return cells.filter((cell) => cell.checkVisibility());
}

function linesOfTable(table: Element): Line[] {
  const lines: Line[] = [];
  // A grid with pinned columns draws each row in several pieces, and in any order.
  const numbered = new Map<number, Line>();
  const reaching: { cell: Element; rows: number }[] = [];
  for (const element of rowElementsOf(table)) {
    const number = numberOf(element, 'aria-rowindex');
    const line = numbered.get(number) ?? { element, cells: [] };
    if (line.element === element) lines.push(line);
    if (number > 0) numbered.set(number, line);
    reaching.forEach((span, column) => {
      if (span.rows > 0 && span.cell.parentElement?.parentElement === element.parentElement)
        line.cells[column] = span.cell;
      span.rows -= 1;
    });
    let column = 0;
    for (const cell of cellElementsOf(element)) {
      while (line.cells[column]) column += 1;
      column = (numberOf(cell, 'aria-colindex') || column + 1) - 1;
      const isReal = cell instanceof HTMLTableCellElement;
      const width = isReal ? cell.colSpan : numberOf(cell, 'aria-colspan') || 1;
      const height = isReal ? cell.rowSpan || Number.POSITIVE_INFINITY : numberOf(cell, 'aria-rowspan');
      for (const end = column + width; column < end; column += 1) {
        line.cells[column] = cell;
        if (height > 1) reaching[column] = { cell, rows: height - 1 };
      }
    }
  }
  const isAllNumbered = numbered.size === lines.length;
  return isAllNumbered ? [...numbered].sort(([first], [second]) => first - second).map(([, line]) => line) : lines;
}

function isHeader({ element, cells }: Line): boolean {
  if (element.parentElement?.localName === 'thead') return true;
  const isHeading = (cell: Element | undefined): boolean =>
    cell === undefined ||
    cell.matches('th:not([scope=row]), [role=columnheader]') ||
    (cell.textContent ?? '').trim() === '';
  return (
    cells.some((cell) => cell?.matches('th, [role=columnheader]')) &&
    cells.every(isHeading) &&
    !element.querySelector('td input:not([type=checkbox])')
  );
}

/** One cell across the whole table is a group's title or a message, and not a record. */
function isBanner({ cells }: Line, width: number): boolean {
  // The details of an opened row are often set in by one empty cell.
  const isSetIn =
    width > 2 && cells[1] !== undefined && cells[1] === cells[width - 1] && cells[0]?.textContent?.trim() === '';
  if (isSetIn) return true;
  return (
    width > 1 &&
    new Set(cells.filter(Boolean)).size <= 1 &&
    (cells.length > 1 || cells[0]?.localName === 'td' || cells.length === 0)
  );
}

function splitOf(table: Element): { header: Line[]; body: Line[] } {
  const lines = linesOfTable(table);
  const width = lines.slice(0, 5).reduce((most, { cells }) => Math.max(most, cells.length), 0);
  const end = lines.findIndex(
    (line, index) =>
      !isHeader(line) || (index > 0 && line.element.parentElement?.localName !== 'thead' && isBanner(line, width)),
  );
  if (end < 0) return { header: lines, body: [] };
  // A header that stays in view can come after the rows that scroll under it.
  const last = lines.at(-1);
  if (end === 0 && last?.cells[0]?.matches('[role=columnheader]') && isHeader(last))
    return { header: [last], body: lines.slice(0, -1) };
  return { header: lines.slice(0, end), body: lines.slice(end) };
}

/** The body of a table that is all header: a second table, or boxes. Boxes that fit no columns are rows with no cells. */
function bodyApartFrom(table: Element, header: readonly Line[]): { box: Element; body: Line[] } | undefined {
  const partner = partnerOf(table, 'body');
  const other = partner && splitOf(partner);
  const { bottom } = table.getBoundingClientRect();
  const isCovered = ({ element }: Line): boolean =>
    element.clientHeight < 4 || element.getBoundingClientRect().top < bottom - ROW_GAP;
  if (partner && other?.header.every(isCovered)) return { box: partner, body: other.body };
  const startsAtIt = (row: Element | undefined): boolean =>
    row !== undefined && row.getBoundingClientRect().top < bottom + ROW_GAP;
  const heading = header.at(-1)?.cells[0];
  const drawn = heading && drawnGridAround(heading);
  if (drawn?.header?.cells[0] === heading && startsAtIt(drawn?.lines[0]?.element))
    return drawn && { box: drawn.box, body: drawn.lines };
  const box = lineage(table)
    .slice(1, 4)
    .find((outer) => textOf(outer) !== textOf(table));
  const items = box ? mainItemsAmong(descendants(box).filter((part) => isBefore(table, part))) : [];
  const [first, second] = items.map((item) => item.getBoundingClientRect());
  const areRows = first && second && second.top >= first.bottom - 1 && startsAtIt(items[0]);
  return box && areRows ? { box, body: items.map((element) => ({ element, cells: [undefined] })) } : undefined;
}

/** Bold letters mark headings, but also a record that is new. That is built as the next one is, with its link. */
function standsOut(first: Line, second: Line | undefined): boolean {
  const isBold = (cell: Element | undefined): boolean =>
    !cell || textOf(cell) === '' || Number(getComputedStyle(cell.querySelector('b, strong') ?? cell).fontWeight) >= 600;
  const linksOf = (line: Line | undefined): string =>
    String(line?.cells.map((cell) => Boolean(cell?.querySelector('a[href]'))));
  const isRecord = linksOf(first).includes('true') && linksOf(first) === linksOf(second);
  return first.cells.every(isBold) && !second?.cells.every(isBold) && !isRecord;
}

/** `mayBeHeading` tells whether a text is known to be a heading, for tables that mark none. */
export function tableListing(table: Element, mayBeHeading: (text: string) => boolean): Listing {
  let box = table;
  let { header, body } = splitOf(table);
  const partner = header.length === 0 ? partnerOf(table, 'header') : undefined;
  const above = partner && splitOf(partner);
  if (above?.body.length === 0) header = above.header;
  else if (header.length > 0 && body.length === 0) ({ box, body } = bodyApartFrom(table, header) ?? { box, body });
  const [first, second] = body;
  const isKnown = first?.cells.some((cell) => cell && mayBeHeading(textOf(cell)));
  if (header.length === 0 && first && (isKnown || (!table.querySelector('thead th') && standsOut(first, second))))
    [header, body] = [[first], body.slice(1)];
  const width = [...header, ...body.slice(0, 20)].reduce((most, { cells }) => Math.max(most, cells.length), 0);
  const records = body.filter(
    (line) => !isBanner(line, width) && !(line.cells[0]?.localName !== 'td' && line.cells.length > 1 && isHeader(line)),
  );
  const titles = header.filter((line) => header.length === 1 || !isBanner(line, width));
  const whole = asRecords(titles, records);
  const listing = listingOfLines(box, whole.header, whole.body, () => tableListing(table, mayBeHeading));
  const most = numberOf(box, 'aria-rowcount');
  const isPlain =
    most > 0 && whole.body === records && body.every((line) => records.includes(line) || !line.element.ariaRowIndex);
  return { ...listing, declared: isPlain ? { least: most - header.length, most } : undefined };
}
