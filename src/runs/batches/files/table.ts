import { WbtError } from '../../../base/errors.js';
import { LIMITS } from '../../../base/limits.js';

/** What every kind of file is read into. */

/** A workbook's cell that stores a number and shows it in a format. */
export class Formatted {
  constructor(
    readonly shown: string,
    /** A moment is in days since 30 December 1899, and a truth is 1 or 0. */
    readonly stored: number,
    readonly kind: 'number' | 'moment' | 'truth',
    /** The days that were added, because its workbook counts from 1904. */
    readonly shift = 0,
  ) {}

  toString(): string {
    return this.shown;
  }
}

export const DAY_ZERO = Date.UTC(1899, 11, 30);

export interface Line {
  /** As a spreadsheet shows it; in JSON, the place in the list. */
  number: number;
  cells: unknown[];
  isHidden?: boolean;
  /** One of its formulas adds up other rows. */
  isTotal?: boolean;
  /** By place: where the merged cell that covers it begins. One from above has lent it its value. */
  merged?: Map<number, 'above' | 'left'>;
  /** Its cells in Windows-1252, where the file was read in another encoding. */
  asWestern?: unknown[];
}

/** A block of merged cells. Rows and columns count from 0. */
export interface Merge {
  startRow: number;
  startCol: number;
  endRow: number;
  endCol: number;
}

export interface Sheet {
  name: string;
  isHidden: boolean;
  /** Those that are not empty. */
  lines: Line[];
  hiddenColumns: number[];
  merges: Merge[];
}

export interface Table {
  headings: string[];
  lines: Line[];
  /** The kind of file rules out a decimal comma, so 1.234 is not a thousand. */
  hasDecimalPoint: boolean;
  hiddenColumns?: number[];
}

/** There is no table where the owner has to choose a sheet or an encoding first. */
export interface Content {
  table?: Table;
  /** Of a workbook: those with anything in them. */
  sheets?: (Pick<Sheet, 'name' | 'isHidden'> & { isMeant: boolean })[];
  /** Of a text that does not state its encoding: how some of its words read in each. */
  encodings?: { name: string; region: string; sample: string }[];
}

/** How many of these cells name an input. */
export type HeadingCount = (cells: readonly unknown[]) => number;

/** A title, remarks and empty rows may stand above the headings, up to this many rows. */
const MOST_ROWS_ABOVE = 50;
export const MOST_LINES = LIMITS.rows + MOST_ROWS_ABOVE;
/** Of a workbook, with the empty ones between the others. */
export const MOST_CELLS = 20_000_000;

export function isBlank(cell: unknown): boolean {
  return cell === undefined || cell === null || (typeof cell === 'string' && /^[\s\u200b]*$/.test(cell));
}

export function unreadable(message: string, next?: string): WbtError {
  return new WbtError('invalid_file', message, next);
}

export function tooManyRows(): WbtError {
  const message = `The file has more than ${LIMITS.rows.toLocaleString('en')} rows, which is the most for one batch.`;
  return new WbtError('too_large', message, 'Split it.');
}

export function tooLargeWorkbook(): WbtError {
  return new WbtError('too_large', 'The workbook is too large.', 'Save the one sheet as CSV.');
}

/** A spreadsheet shows 15 digits, and stores the noise of its arithmetic behind them. */
export function withoutNoise(stored: number): number {
  return Number.isInteger(stored) ? stored : Number(stored.toPrecision(15));
}

export function errorCell(shown: string): Error {
  return new Error(`"${shown}" is a spreadsheet's error, not a value.`);
}

export function uncalculatedCell(): Error {
  return new Error('Its formula has no result yet. Open the workbook and save it.');
}

/** The first of the lines that names the most inputs; where none names any, the first of the fullest. */
export function headingLine(lines: readonly Line[], count: HeadingCount): { index: number; named: number } {
  const top = lines.slice(0, MOST_ROWS_ABOVE);
  const counts = top.map(({ cells }) => count(cells));
  const named = Math.max(0, ...counts);
  const ranks = named > 0 ? counts : top.map(({ cells }) => cells.filter((cell) => !isBlank(cell)).length);
  return { index: ranks.indexOf(Math.max(...ranks)), named };
}

/** Files that were joined end to end have their headings again in the middle. */
export function belowHeadings(lines: readonly Line[], count: HeadingCount): Pick<Table, 'headings' | 'lines'> {
  const { index } = headingLine(lines, count);
  const asText = (cell: unknown): string => String(cell ?? '').trim();
  const headings = Array.from(lines[index]?.cells ?? [], asText);
  const isHeadings = ({ cells }: Line): boolean => headings.every((heading, at) => heading === asText(cells[at]));
  return { headings, lines: lines.slice(index + 1).filter((line) => headings.length < 2 || !isHeadings(line)) };
}
