import { WbtError } from '../../../base/errors.js';
import { LIMITS } from '../../../base/limits.js';

/** What every kind of file is read into. */

export interface Line {
  /** As a spreadsheet shows it; in JSON, the place in the list. */
  number: number;
  cells: unknown[];
}

export interface Table {
  headings: string[];
  lines: Line[];
  /** The kind of file rules out a decimal comma, so 1.234 is not a thousand. */
  hasDecimalPoint: boolean;
}

/** A table, or the names of a workbook's sheets where several could be meant. */
export type Content = Table | { sheets: string[] };

/** How many of these cells name an input. */
export type HeadingCount = (cells: readonly unknown[]) => number;

/** A title, remarks and empty rows may stand above the headings, up to this many rows. */
export const MOST_ROWS_ABOVE = 50;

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
  const headings = (lines[index]?.cells ?? []).map(asText);
  const isHeadings = ({ cells }: Line): boolean => headings.every((heading, at) => heading === asText(cells[at]));
  return { headings, lines: lines.slice(index + 1).filter((line) => headings.length < 2 || !isHeadings(line)) };
}
