import { fold, squeeze } from '../base/text.js';
import { drawnCellsOf, drawnGridAround } from './drawn-rows.js';
import { perLook } from './per-call-cache.js';
import { itemsAround } from './repeats.js';
import { NAVIGATION } from './roles.js';
import { elementsSaying, linesOf, textOf } from './text.js';
import { closest, contains, descendants, isBefore, isVisible, lineage, parentOf, selectAll } from './tree.js';

export const TABLES = 'table:not([role=presentation], [role=none]), [role=table], [role=grid], [role=treegrid]';
export const TABLE_ROWS = 'tr, [role=row]';
const LIST_ROWS = 'li, [role=listitem], article, [role=article]';
export const RECORDS = `${TABLE_ROWS}, ${LIST_ROWS}`;
export const CELLS = 'td, th, [role=cell], [role=gridcell], [role=rowheader], [role=columnheader]';

/** In pixels: the most that lies between a table of headings and the table of their rows. */
const PARTNER_GAP = 40;

export function cellsOf(row: Element): Element[] {
  return selectAll(CELLS, row).filter((cell) => closest(cell, TABLE_ROWS) === row);
}

export function rowsOf(table: Element): Element[] {
  return selectAll(TABLE_ROWS, table).filter((row) => closest(row, TABLES) === table && isVisible(row));
}

export function isHeaderRow(row: Element): boolean {
  if (closest(row, 'thead, tbody, table')?.localName === 'thead') return true;
  const cells = cellsOf(row).filter((cell) => textOf(cell));
  return cells.length > 1 && cells.every((cell) => cell.matches('th:not([scope=row]), [role=columnheader]'));
}

/** A row's cells by column: one that spans several stands in each. */
function byColumn(row: Element): Element[] {
  return cellsOf(row).flatMap((cell) =>
    Array<Element>(cell instanceof HTMLTableCellElement ? cell.colSpan : 1).fill(cell),
  );
}

/** Some tables keep their header in a table of its own, so that the body can scroll under it. */
export function partnerOf(table: Element, side: 'header' | 'body'): Element | undefined {
  const isPair = (header: Element, body: Element): boolean => {
    const [upper, lower] = [header.getBoundingClientRect(), body.getBoundingClientRect()];
    const isUnder = lower.top < upper.bottom + PARTNER_GAP && lower.left < upper.right && lower.right > upper.left;
    return isUnder && isBefore(header, body) && !header.contains(body);
  };
  for (const box of lineage(table).slice(1, 8)) {
    const tables = [...box.querySelectorAll(TABLES)];
    const other =
      side === 'header' ? tables.findLast((one) => isPair(one, table)) : tables.find((one) => isPair(table, one));
    if (other) return other;
  }
  return undefined;
}

function headerRowsOf(table: Element): Element[] {
  const isReal = table instanceof HTMLTableElement;
  const rows = isReal ? [...table.rows].slice(0, 6).filter(isVisible) : rowsOf(table);
  const own = [rows.slice(0, 3), isReal ? [] : rows.slice(-1)].map((some) => some.filter(isHeaderRow));
  return own.find((found) => found.length > 0) ?? headerRowsOver(table);
}

function headerRowsOver(table: Element): Element[] {
  const partner = partnerOf(table, 'header');
  const rows = partner ? rowsOf(partner) : [];
  return rows.every(isHeaderRow) ? rows : [];
}

function lowestCellsOf(header: readonly Element[]): Element[] {
  const bottom = header.at(-1)?.getBoundingClientRect().bottom ?? 0;
  return header
    .flatMap(byColumn)
    .filter((cell) => cell.getBoundingClientRect().bottom > bottom - 4)
    .sort((first, second) => first.getBoundingClientRect().left - second.getBoundingClientRect().left);
}

export function headingsOf(table: Element): string[] {
  const rows = headerRowsOf(table);
  const isSpanned = rows.some((row) => row.querySelector('[rowspan]:not([rowspan="1"])'));
  return isSpanned ? lowestCellsOf(rows).map(textOf) : rows.slice(-1).flatMap(byColumn).map(textOf);
}

/** A cell that reaches down from a row above shifts the count, so there the columns are told by where they are drawn. */
function headingsOverCell(cell: Element, table: Element): string[] {
  const { left, right } = cell.getBoundingClientRect();
  const isOver = (heading: Element): boolean => {
    const box = heading.getBoundingClientRect();
    return Math.abs(box.left - left) < 2 && Math.abs(box.right - right) < 2;
  };
  return headerRowsOf(table).flatMap(cellsOf).filter(isOver).map(textOf);
}

function drawnCellsUnder(heading: string, row: Element): Element[] {
  const cells = drawnCellsOf(row);
  const headings = (cells[0] && drawnGridAround(cells[0])?.header?.cells) ?? [];
  return cells.filter((_cell, column) => headings[column] && fold(textOf(headings[column])) === fold(heading));
}

export function cellsUnder(heading: string, row: Element): Element[] {
  if (!row.matches(TABLE_ROWS)) return drawnCellsUnder(heading, row);
  const table = closest(row, TABLES);
  const headings = table ? headingsOf(table) : [];
  const cells = byColumn(row);
  if (table && cells.length !== headings.length)
    return cellsOf(row).filter((cell) => headingsOverCell(cell, table).some((other) => fold(other) === fold(heading)));
  return [...new Set(cells.filter((_cell, column) => fold(headings[column] ?? '') === fold(heading)))];
}

const knownHeadingsOf = perLook(headingsOf);

/** The heading of the column that an element stands in. */
export function headingOver(element: Element): string | undefined {
  const cell = closest(element, CELLS);
  const row = cell && closest(cell, TABLE_ROWS);
  const table = row && closest(row, TABLES);
  if (!table || isHeaderRow(row)) return undefined;
  const headings = knownHeadingsOf(table);
  const cells = byColumn(row);
  return cells.length === headings.length
    ? headings[cells.indexOf(cell)] || undefined
    : headingsOverCell(cell, table).at(-1) || undefined;
}

/** A highlighted search term inside a longer text is not a part: `<mark>ORD-1</mark>0`. */
export function isFragment(element: Element): boolean {
  const parent = parentOf(element);
  if (!parent || textOf(parent) === textOf(element))
    return parent !== undefined && isInline(parent) && isFragment(parent);
  if (element.matches('mark, [class*=highlight i], [class*=match i]') && isInline(element)) return true;
  const before = element.previousSibling instanceof Text ? element.previousSibling.data : '';
  const after = element.nextSibling instanceof Text ? element.nextSibling.data : '';
  return isInline(element) && (/[\p{L}\p{N}][-_/.]?$/u.test(before) || /^[-_/.]?[\p{L}\p{N}]/u.test(after));
}

function isInline(element: Element): boolean {
  return getComputedStyle(element).display === 'inline';
}

export interface RowMatch {
  row: Element;
  /** The cell or part that is exactly the text. */
  part: Element;
}

/** The column that a part stands in, among those of its table. One with no heading goes by its number. */
export function placeOfPart({ row, part }: RowMatch): { heading: string; headings: string[] } | undefined {
  const table = closest(row, TABLES);
  const cells = byColumn(row);
  const index = cells.findIndex((cell) => contains(cell, part));
  if (!table || index < 0 || !row.matches(TABLE_ROWS)) return undefined;
  const named = knownHeadingsOf(table);
  const headings = (named.length > 0 ? named : cells.map(() => '')).map((heading, at) => heading || `#${at + 1}`);
  return { heading: headingOver(part) ?? `#${index + 1}`, headings };
}

/** A line of a drawn grid, or one of several cards. */
function plainRowOf(part: Element): Element | undefined {
  const holds = (row: Element): boolean => contains(row, part) && linesOf(row).length > 1;
  return (
    drawnGridAround(part)
      ?.lines.map(({ element }) => element)
      .find(holds) ?? itemsAround(part).find(holds)
  );
}

/** The rows with a cell or part that is exactly `text`. Table rows win over list items, which menus are made of too, and those over plain boxes. */
export function rowsWith(
  text: string,
  pool: readonly Element[],
  column?: string,
  isMeant?: (heading: string, headings: string[]) => boolean,
): RowMatch[] {
  const wanted = squeeze(text);
  const isInOtherColumn = (part: Element): boolean => {
    const row = column === undefined && isMeant ? closest(part, TABLE_ROWS) : undefined;
    const place = row && placeOfPart({ row, part });
    return place !== undefined && !isMeant?.(place.heading, place.headings);
  };
  const saying = elementsSaying(pool, wanted, (said) => said === wanted);
  const parts = saying.filter((part) => !isFragment(part) && !isInOtherColumn(part));
  for (const kind of [TABLE_ROWS, LIST_ROWS, undefined]) {
    const matches = new Map<Element, RowMatch>();
    for (const part of parts) {
      const row = kind ? closest(part, kind) : !closest(part, RECORDS) && plainRowOf(part);
      if (row && column !== undefined && !cellsUnder(column, row).some((cell) => contains(cell, part))) continue;
      if (row && !matches.has(row) && !isHeaderRow(row) && !closest(row, NAVIGATION)) matches.set(row, { row, part });
    }
    if (matches.size > 0) return [...matches.values()];
  }
  return [];
}

/** An empty list often has no table at all, and that is a missing row, not a missing column. */
export function lacksColumn(pool: readonly Element[], column: string | undefined): boolean {
  const lists = pool
    .filter((table) => table.matches(TABLES))
    .map(headingsOf)
    .filter((headings) => headings.length > 0);
  return column !== undefined && lists.length > 0 && !lists.flat().some((heading) => fold(heading) === fold(column));
}

/** The cells of the one row that has `text`, by their column's heading. */
export function recordWith(text: string): [heading: string, text: string][] | undefined {
  const [match, twin] = rowsWith(text, descendants());
  if (!match || twin) return undefined;
  const table = closest(match.row, TABLES);
  const headings = table ? headingsOf(table).filter(Boolean) : [];
  return headings.flatMap((heading) =>
    cellsUnder(heading, match.row).map((cell): [string, string] => [heading, textOf(cell)]),
  );
}

export function recordsAmong(pool: readonly Element[]): Element[] {
  const records = (kind: string): Element[] =>
    pool.filter((row) => row.matches(kind) && !closest(row, NAVIGATION) && isVisible(row) && !isHeaderRow(row));
  const tableRows = records(TABLE_ROWS);
  return tableRows.length > 0 ? tableRows : records(LIST_ROWS);
}

export function partsOfRow(row: Element): string[] {
  const cells = cellsOf(row).map(textOf).filter(Boolean);
  return cells.length > 0 ? cells : [textOf(row)];
}

export function isInRecord(element: Element): boolean {
  return closest(element, RECORDS) !== undefined && !closest(element, NAVIGATION);
}
