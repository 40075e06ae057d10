import { textOf } from '../text.js';
import type { Line } from './listing.js';

/** A record can take several rows of a table, under as many rows of headings. */

const SAMPLED_RECORDS = 20;

function groupsOf(lines: readonly Line[], size: number): Line[][] {
  return lines.flatMap((_line, at) => (at % size === 0 ? [lines.slice(at, at + size)] : []));
}

/** Where each cell begins, and whether it came down from the row above. */
function layoutOf({ element, cells }: Line): string {
  return cells.map((cell, at) => `${cell === cells[at - 1]} ${cell?.parentElement === element}`).join();
}

function kindsOfText({ cells }: Line): string[] {
  return Array.from(cells, (cell) => {
    const text = cell ? textOf(cell) : '';
    return `${/\p{L}/u.test(text)} ${/\d/.test(text)}`;
  });
}

/** Whether the rows of each record differ as those of every other record do. */
function alternate(records: readonly Line[][]): boolean {
  const kinds = records.map((record) => record.map(kindsOfText));
  const columns = kinds[0]?.[0] ?? [];
  return columns.some((_kind, column) => {
    const patterns = kinds.map((record) => record.map((line) => line[column]));
    return new Set(patterns.map(String)).size === 1 && new Set(patterns[0]).size > 1;
  });
}

function areRecords(header: readonly Line[], body: readonly Line[]): boolean {
  const records = groupsOf(body, header.length).slice(0, SAMPLED_RECORDS);
  const layouts = header.map(layoutOf);
  if (!records.every((record) => record.every((line, at) => layoutOf(line) === layouts[at]))) return false;
  const hasOwnBody = ([first]: readonly Line[]): boolean =>
    first?.element.parentElement?.childElementCount === header.length;
  return new Set(layouts).size > 1 || records.every(hasOwnBody) || (records.length > 1 && alternate(records));
}

export function asRecords(header: Line[], body: Line[]): { header: Line[]; body: Line[] } {
  const isWorded = ({ cells }: Line): boolean =>
    cells.some((cell) => cell && !cell.querySelector('input, select') && textOf(cell) !== '');
  const mayBeSo = header.length > 1 && body.length > 0 && body.length % header.length === 0 && header.every(isWorded);
  if (!mayBeSo || !areRecords(header, body)) return { header, body };
  const joined = (lines: readonly Line[]): Line[] =>
    lines.slice(0, 1).map(({ element }) => ({ element, cells: [...new Set(lines.flatMap(({ cells }) => cells))] }));
  return { header: joined(header), body: groupsOf(body, header.length).flatMap(joined) };
}
