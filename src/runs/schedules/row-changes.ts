import { isDownloadedFile } from '../../base/downloaded-file.js';
import { unique } from '../../base/text.js';
import { type Parameter, type Values, valueNamed } from '../../definition/inputs.js';
import type { ChangedRow } from '../../store/schedule-schema.js';

/** Which rows of two readings of a list are the same record. No page says so, and their order does not count. */

export interface RowChanges {
  added: Values[];
  changed: ChangedRow[];
  gone: Values[];
}

interface Pairing {
  /** The columns that tell the rows apart. Without any, only equal rows are paired. */
  key?: string[];
  pairs: [before: Values, after: Values][];
  equalCells: number;
}

/** Equal for equal values. A file counts by its content, since its place differs in every run. */
export function signOf(value: Parameter | undefined): string {
  const contentOf = (_key: string, part: unknown): unknown =>
    isDownloadedFile(part) ? ['sha256' in part ? part.sha256 : part.bytes, part.others] : part;
  return value === undefined || value === null || value === '' ? '' : JSON.stringify(value, contentOf);
}

function signsOf(row: Values, columns: readonly string[]): string {
  return columns.map((column) => signOf(valueNamed(row, column))).join('\n');
}

function differing(before: Values, after: Values, columns: readonly string[]): string[] {
  return columns.filter((column) => signsOf(before, [column]) !== signsOf(after, [column]));
}

function tellsApart(rows: readonly Values[], key: readonly string[]): boolean {
  const signs = new Set(rows.map((row) => signsOf(row, key)));
  return signs.size === rows.length && !signs.has(signsOf({}, key));
}

function countsUp(rows: readonly Values[], column: string): boolean {
  return rows.every((row, index) => String(valueNamed(row, column)).replace(/^#|\.$/g, '') === String(index + 1));
}

function pairBy(before: readonly Values[], after: readonly Values[], key: readonly string[]): Pairing['pairs'] {
  const waiting = new Map<string, Values[]>();
  for (const row of before) {
    const sign = signsOf(row, key);
    if (waiting.get(sign)?.push(row) === undefined) waiting.set(sign, [row]);
  }
  return after.flatMap((row): Pairing['pairs'] => {
    const earlier = waiting.get(signsOf(row, key))?.pop();
    return earlier ? [[earlier, row]] : [];
  });
}

/** The columns that could tell the rows apart: each by itself from the left, or else the fewest leading ones. */
function possibleKeys(before: readonly Values[], after: readonly Values[], columns: readonly string[]): string[][] {
  const isKey = (key: string[]): boolean => tellsApart(before, key) && tellsApart(after, key);
  const single = columns.map((column) => [column]).filter(isKey);
  const leading = columns.map((_column, index) => columns.slice(0, index + 1)).find(isKey);
  // A day and a name together, where the only column without twins is an amount further right.
  const isFirst = leading && leading.length > 1 && !single.some(([column = '']) => leading.includes(column));
  return isFirst ? [leading, ...single] : single;
}

/**
 * A list names its records on the left, so the leftmost key is taken unless another pairs far more: a time of day can
 * stand first. A column that counts 1, 2, 3 is a key only if it pairs best. Otherwise it is the rows' place, and no data.
 */
function pairRows(before: readonly Values[], after: readonly Values[]): Pairing & { columns: string[] } {
  const all = unique([...before, ...after].flatMap(Object.keys));
  const counting = all.filter((column) => countsUp(before, column) && countsUp(after, column));
  const columns = all.filter((column) => !counting.includes(column));
  const pairingBy = (key: string[]): Pairing => {
    const pairs = pairBy(before, after, key);
    const equalCells = pairs.reduce((sum, pair) => sum + columns.length - differing(...pair, columns).length, 0);
    return { key, pairs, equalCells };
  };
  const keyed = possibleKeys(before, after, columns).map(pairingBy);
  const [leftmost = { ...pairingBy(columns), key: undefined }] = keyed;
  const chosen = keyed.find(({ pairs }) => pairs.length > Math.max(1, 2 * leftmost.pairs.length)) ?? leftmost;
  const numbered = counting[0] === undefined || counting[0] !== all[0] ? undefined : pairingBy([counting[0]]);
  return { ...(numbered && numbered.equalCells > chosen.equalCells ? numbered : chosen), columns };
}

export function compareRows(before: readonly Values[], after: readonly Values[]): RowChanges {
  const { key = [], pairs, columns } = pairRows(before, after);
  const paired = new Set(pairs.flat());
  const changed = pairs.map(([was, now]) => ({
    key,
    columns: differing(was, now, columns),
    before: was,
    after: now,
  }));
  return {
    added: after.filter((row) => !paired.has(row)),
    changed: changed.filter((row) => row.columns.length > 0),
    gone: before.filter((row) => !paired.has(row)),
  };
}

/** A reading that has gaps, with each row and cell that it lacks taken to be as it was. */
export function withGapsFilled(before: readonly Values[], seen: readonly Values[]): Values[] {
  const isFilled = ([, value]: [string, Parameter]): boolean => signOf(value) !== '';
  const after = seen.map((row) => Object.fromEntries(Object.entries(row).filter(isFilled)));
  const { key, pairs } = pairRows(before, after);
  // With no key, a row that lacks a cell would pass for a new one.
  if (!key) return [...before];
  const [readAgain, paired] = [new Map(pairs), new Set(pairs.flat())];
  return [...before.map((row) => ({ ...row, ...readAgain.get(row) })), ...after.filter((row) => !paired.has(row))];
}
