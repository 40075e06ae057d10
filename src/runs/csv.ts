import { filesIn, isDownloadedFile } from '../base/downloaded-file.js';
import { WbtError } from '../base/errors.js';
import { isRecord } from '../base/json.js';
import { readNumber } from '../base/numbers.js';
import { unique } from '../base/text.js';
import { type Parameter, type Values, valueAsText, valueNamed } from '../definition/inputs.js';

/** Without it, Excel takes a file for the encoding of its own language. */
export const BYTE_ORDER_MARK = '\ufeff';

/** A spreadsheet runs a text that starts with one of these as a formula, unless an apostrophe comes first. */
const FORMULA = /^'*(\s*[=+\-@＝＋－＠]|[\t\r])/;

/** A spreadsheet would read it as a sum, and drop its plus. */
const PHONE_NUMBER = /^\+[\d ]{7,}$/;

/** An amount with its sign, or the dash that stands for none. Neither can name a cell or a function. */
function isSignedFigure(text: string): boolean {
  if (text === '-') return true;
  return /^[-+][\p{Sc}\d]\P{Cc}*$/u.test(text) && readNumber(text).length > 0 && !PHONE_NUMBER.test(text);
}

/** A text that has apostrophes before its sign gets one more, so that `withoutGuard` gives back every text as it was. */
function withGuard(text: string): string {
  return FORMULA.test(text) && !isSignedFigure(text) ? `'${text}` : text;
}

/** A cell of our own CSV, without the apostrophe that kept it from being a formula. */
export function withoutGuard(text: string): string {
  return text.startsWith("'") && FORMULA.test(text) ? text.slice(1) : text;
}

function cell(value: Parameter | undefined): string {
  const paths = isDownloadedFile(value) && filesIn(value).map(({ path }) => path);
  const shown = valueAsText(paths || (value ?? ''));
  const text = typeof value === 'number' ? shown : withGuard(shown);
  // A semicolon or a tab is the separator where the spreadsheet's language says so.
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** A whole file, from which every text can be read back exactly. */
export function csvOf(lines: readonly (Parameter | undefined)[][]): string {
  return BYTE_ORDER_MARK + lines.map((line) => `${line.map(cell).join(',')}\r\n`).join('');
}

/** The rows of the named list, or of the only one. */
function rowsOf(data: Values, name: string | undefined): Values[] {
  const lists = Object.keys(data).filter((key) => Array.isArray(data[key]));
  if (name === undefined ? lists.length > 1 : !lists.includes(name))
    throw new WbtError(
      'invalid_arguments',
      `Say which list: --csv takes ${lists.join(' or ') || 'no name for this run'}.`,
    );
  const key = name ?? lists[0];
  if (key === undefined) return [];
  return [data[key] ?? []].flat().map((row) => (isRecord(row) ? row : { [key]: row }));
}

/** What a run collected: a list's columns, then the single values on each row. With no rows, those make the one row. */
export function asCsv(data: Values, name: string | undefined): string {
  const rows = rowsOf(data, name);
  const keys = unique(rows.flatMap(Object.keys));
  const singles = Object.entries(data).filter(([, value]) => !Array.isArray(value));
  const headings = [...keys, ...singles.map(([key]) => (keys.includes(key) ? `${key} (run)` : key))];
  if (headings.length === 0) return '';
  const lines = (rows.length > 0 ? rows : [{}]).map((row) => [
    ...keys.map((key) => valueNamed(row, key)),
    ...singles.map(([, value]) => value),
  ]);
  // The file may be printed some day, and a page's control characters would then steer the terminal.
  return csvOf([headings, ...lines]).replace(/(?![\t\n]|\r\n)\p{Cc}/gu, '\ufffd');
}
