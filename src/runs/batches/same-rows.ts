import { type Input, type Values, valueNamed } from '../../definition/inputs.js';
import type { FileRows } from './check.js';
import { continuedFile } from './continuation.js';
import type { EarlierFile, EarlierRow, SentRow } from './history.js';
import { isLaterTwin, rowKeys } from './keys.js';
import { lookAlikes } from './look-alikes.js';
import { ReadingIndex } from './other-readings.js';
import type { Row } from './rows.js';

/** Tells which rows of a file are ones that were sent before. */

export interface Entry {
  row: Row;
  rowKey: string;
  /** The row that it is. */
  sent?: SentRow;
  /** The row that it may be a correction of. */
  like?: SentRow;
  /** Itself in the batch that this file goes on with. */
  continued?: EarlierRow;
  /** It was half done, and its other writes can be made. */
  goesOn?: boolean;
}

export interface Comparison {
  inputs: readonly Input[];
  /** The inputs that have one value for all rows. */
  fixed: readonly string[];
  /** A row's values as its run keeps them: with full paths, and secrets sealed. */
  asSubmitted(values: Values): Values;
}

function goneRows(entries: readonly Entry[], sent: ReadonlyMap<string, SentRow>): SentRow[] {
  const present = new Set(entries.map((entry) => entry.sent));
  return [...sent.values()].filter((each) => !present.has(each));
}

/** Gives the rows that are not yet known the key of the row that was sent with one of their readings. */
function knowByValues(
  entries: readonly Entry[],
  known: [values: Record<string, unknown>, SentRow][],
  how: Comparison,
): void {
  const unknown = entries.filter(({ sent }) => !sent);
  if (unknown.length === 0 || known.length === 0) return;
  const index = new ReadingIndex<SentRow>(how.inputs.map(({ name }) => name));
  for (const [values, sent] of known) index.add(values, sent);
  for (const entry of unknown) {
    const { values, otherReadings } = entry.row;
    const readingsOf = (name: string): unknown[] =>
      [valueNamed(values, name), ...(otherReadings?.(name) ?? [])].map((value) =>
        value === undefined ? value : how.asSubmitted({ [name]: value })[name],
      );
    entry.sent = index.take(readingsOf);
    entry.rowKey = entry.sent?.rowKey ?? entry.rowKey;
  }
}

/**
 * A row is keyed by what its cells show, so that it is the same row in the CSV of its sheet. Written rows that are left
 * out follow the others, since the file still has them. But a hidden twin of a shown row may be the one that was written.
 */
export function entriesOf({ rows, leftOut }: FileRows, sent: ReadonlyMap<string, SentRow>, how: Comparison): Entry[] {
  const keyOf = rowKeys();
  const entries = [...rows, ...leftOut].map((row) => {
    const rowKey = keyOf({ ...row.values, ...row.seen });
    return { row, rowKey, sent: sent.get(rowKey) };
  });
  const gone = goneRows(entries, sent).map((each): [Record<string, unknown>, SentRow] => [each.submitted, each]);
  knowByValues(entries, gone, how);
  const hasTwin = entries.slice(rows.length).some((entry) => !entry.sent && isLaterTwin(entry.rowKey));
  return entries.filter((entry, index) => index < rows.length || (entry.sent && !hasTwin));
}

/** Where the owner has said that a row corrects a written one, its batch has kept the new values with the old key. */
export function recallCorrections(
  entries: readonly Entry[],
  sent: ReadonlyMap<string, SentRow>,
  files: readonly EarlierFile[],
  how: Comparison,
): void {
  const namesakeRows = files.find(({ isNamesake }) => isNamesake)?.rows ?? files[0]?.rows ?? [];
  const gone = new Set(goneRows(entries, sent));
  const corrections = namesakeRows.flatMap(({ rowKey, parameters, repeated }): [Values, SentRow][] => {
    const written = sent.get(rowKey);
    return repeated && written && gone.has(written) ? [[how.asSubmitted(parameters), written]] : [];
  });
  knowByValues(entries, corrections, how);
}

export function findLookAlikes(
  entries: readonly Entry[],
  sent: ReadonlyMap<string, SentRow>,
  files: readonly EarlierFile[],
  how: Comparison,
): void {
  const keys = new Set(entries.map(({ rowKey }) => rowKey));
  const numbers = new Map<string, number | undefined>();
  for (const { rows, isNamesake } of files.toReversed()) {
    const shared = rows.filter(({ rowKey }) => keys.has(rowKey)).length;
    if (!isNamesake && shared * 2 < rows.length) continue;
    for (const { rowKey, number } of rows) numbers.set(rowKey, isNamesake && shared > 0 ? number : undefined);
  }
  const gone = goneRows(entries, sent).map((each) => ({
    sent: each,
    values: each.submitted,
    isFromThisFile: numbers.has(each.rowKey),
    number: numbers.get(each.rowKey),
  }));
  if (gone.length === 0) return;
  // A row that an earlier batch was to send has been taken for a record of its own.
  const accepted = new Set(files.flatMap(({ rows }) => rows.map(({ rowKey }) => rowKey)));
  const unknown = entries.filter((entry) => !entry.sent && !entry.like && !accepted.has(entry.rowKey));
  const unsent = unknown.map(({ row }) => ({ number: row.number, values: how.asSubmitted(row.values) }));
  const found = lookAlikes(how.inputs, how.fixed, unsent, gone);
  const byRun = new Map(gone.map((each) => [each.sent.id, each.sent]));
  for (const entry of unknown) entry.like = byRun.get(entry.row.runId ?? '') ?? found.get(entry.row.number)?.sent;
}

/** `isCorrection` says whether a look-alike stands for the row that it is like. */
export function findContinued(
  entries: readonly Entry[],
  files: readonly EarlierFile[],
  how: Comparison & { isPiped: boolean; isCorrection(entry: Entry): boolean },
): void {
  const keyOf = (entry: Entry): string => (entry.like && how.isCorrection(entry) ? entry.like : entry).rowKey;
  const rowKeys = new Set(entries.map(keyOf));
  const unsent = entries.filter((entry) => !entry.sent && keyOf(entry) === entry.rowKey);
  const hasOnlyLeftovers = ({ rows }: EarlierFile): boolean => {
    const keys = new Set(rows.map(({ rowKey }) => rowKey));
    const changed = unsent.flatMap(({ row, rowKey }) =>
      keys.has(rowKey) ? [] : { ...row, values: how.asSubmitted(row.values) },
    );
    const left = rows.filter(({ rowKey, isSent }) => !isSent && !rowKeys.has(rowKey));
    const gone = left.map(({ parameters }) => ({ values: how.asSubmitted(parameters), isFromThisFile: true }));
    return lookAlikes(how.inputs, how.fixed, changed, gone).size === changed.length;
  };
  const unsettledKeys = new Set(
    entries.flatMap(({ sent }) => (sent && sent.status !== 'succeeded' ? sent.rowKey : [])),
  );
  const file = { isPiped: how.isPiped, rowKeys, unsettledKeys, unsentCount: unsent.length, hasOnlyLeftovers };
  const continued = new Map(continuedFile(file, files, Date.now())?.rows.map((row) => [row.rowKey, row]));
  for (const entry of entries) entry.continued = continued.get(entry.rowKey);
}
