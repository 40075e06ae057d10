import { WbtError } from '../base/errors.js';
import { isRecord } from '../base/json.js';
import { unique } from '../base/text.js';
import { type Parameter, type Values, valueAsText, valueNamed } from '../definition/inputs.js';

/** A spreadsheet runs a text that starts with one of these as a formula, unless an apostrophe comes first. */
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r])/;

function cell(value: Parameter | undefined): string {
  const shown = isRecord(value) && typeof value.path === 'string' ? value.path : valueAsText(value ?? '');
  const text = typeof value !== 'number' && FORMULA.test(shown) ? `'${shown}` : shown;
  // A semicolon or a tab is the separator where the spreadsheet's language says so.
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function csvOf(lines: readonly (Parameter | undefined)[][]): string {
  return lines.map((line) => `${line.map(cell).join(',')}\r\n`).join('');
}

/** A cell of our own CSV, without the apostrophe that kept it from being a formula. */
export function withoutGuard(text: string): string {
  return text.startsWith("'") && FORMULA.test(text.slice(1)) ? text.slice(1) : text;
}

/** The named list, or the only one; with no list, the single values as one row. */
function rowsOf(data: Values, name: string | undefined): Values[] {
  const lists = Object.keys(data).filter((key) => Array.isArray(data[key]));
  if (name === undefined ? lists.length > 1 : !lists.includes(name))
    throw new WbtError(
      'invalid_arguments',
      `Say which list: --csv takes ${lists.join(' or ') || 'no name for this run'}.`,
    );
  const key = name ?? lists[0];
  if (key === undefined) return [data];
  return [data[key] ?? []].flat().map((row) => (isRecord(row) ? row : { [key]: row }));
}

export function asCsv(data: Values, name: string | undefined): string {
  const rows = rowsOf(data, name);
  const keys = unique(rows.flatMap(Object.keys));
  const lines = [keys, ...rows.map((row) => keys.map((key) => valueNamed(row, key)))];
  return keys.length === 0 ? '' : csvOf(lines);
}
