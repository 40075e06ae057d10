import { explain, isDiskFull, WbtError } from '../../base/errors.js';
import { harmless } from '../../base/text.js';
import { failureOf } from '../../operations/failure.js';

export const EXIT = { success: 0, failure: 1, usage: 2, waitsForOwner: 3 } as const;

/** Decided before parsing, so that a usage error is JSON too. */
export const wantsJson: boolean = process.argv.includes('--json');

/** Prints a command's one result: the value with `--json`, and otherwise the words. */
export function show(value: unknown, words: string | (string | false | undefined)[]): void {
  const text = [words]
    .flat()
    .filter((line) => typeof line === 'string')
    .join('\n');
  console.log(wantsJson ? JSON.stringify(value) : harmless(text));
}

/** A remark beside the result. It goes to standard error, so that the result can be piped. */
export function remark(text: string): void {
  console.error(harmless(text));
}

function unexpected(error: unknown): WbtError {
  if (isDiskFull(error)) return new WbtError('disk_full', 'The disk is full.', 'Free some space, and try again.');
  return new WbtError('internal', explain(error));
}

export function showError(error: unknown): void {
  const known = error instanceof WbtError ? error : unexpected(error);
  if (wantsJson) console.log(JSON.stringify(failureOf(known).body));
  else remark([known.message, known.next].filter(Boolean).join('\n'));
  process.exitCode = known.code === 'invalid_arguments' ? EXIT.usage : EXIT.failure;
}

export function columns(rows: readonly string[][]): string {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const padded = (row: string[]): string[] =>
    row.map((cell, column) => (column < row.length - 1 ? cell.padEnd(widthOf(column)) : cell));
  return rows.map((row) => padded(row).join('  ').trimEnd()).join('\n');
}
