import { headline, WbtError } from '../../../base/errors.js';
import { caseless, quote, quoteAll } from '../../../base/text.js';
import { type ShownCell, shownCells } from './shown-cells.js';
import {
  belowHeadings,
  type Content,
  type HeadingCount,
  headingLine,
  isBlank,
  type Line,
  unreadable,
} from './table.js';

interface Sheet {
  name: string;
  lines: Line[];
}

/** A spreadsheet shows 15 digits, and stores the noise of its arithmetic behind them. */
function parseNumber(stored: string): number {
  const number = Number(stored);
  return Number.isInteger(number) ? number : Number(number.toPrecision(15));
}

function linesOf(rows: unknown[][], shown: readonly ShownCell[]): Line[] {
  for (const { row, column, shown: value } of shown) {
    rows[row] ??= [];
    rows[row][column] = value;
  }
  const lines = rows.flatMap((cells, index) => (cells.every(isBlank) ? [] : { number: index + 1, cells }));
  const width = lines.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  return lines.map(({ number, cells }) => ({ number, cells: Array.from({ length: width }, (_, at) => cells[at]) }));
}

async function sheetsOf(bytes: Buffer): Promise<Sheet[]> {
  const { default: readSheets } = await import('read-excel-file/node');
  try {
    const shown = shownCells(bytes);
    const sheets = await readSheets(bytes, { parseNumber });
    return sheets.map(({ sheet, data }, index) => ({ name: sheet, lines: linesOf(data, shown[index] ?? []) }));
  } catch (error) {
    if (error instanceof WbtError) throw error;
    throw unreadable(`This is not an xlsx workbook that can be read (${headline(error)}).`, 'Save it as xlsx or CSV.');
  }
}

/** The one that was asked for, or all that could be meant. */
function candidates(sheets: Sheet[], count: HeadingCount, wanted: string | undefined): Sheet[] {
  if (wanted !== undefined) {
    const sheet = sheets.find(({ name }) => caseless(name) === caseless(wanted));
    if (sheet) return [sheet];
    throw unreadable(`There is no sheet ${quote(wanted)}. The sheets are ${quoteAll(sheets.map(({ name }) => name))}.`);
  }
  const filled = sheets.filter(({ lines }) => lines.length > 0);
  const fitting = filled.filter(({ lines }) => headingLine(lines, count).named > 0);
  return fitting.length > 0 ? fitting : filled.slice(0, 1);
}

export async function readWorkbook(bytes: Buffer, count: HeadingCount, wanted: string | undefined): Promise<Content> {
  const sheets = candidates(await sheetsOf(bytes), count, wanted);
  if (sheets.length > 1) return { sheets: sheets.map(({ name }) => name) };
  return { ...belowHeadings(sheets[0]?.lines ?? [], count), hasDecimalPoint: false };
}
