import { fstatSync } from 'node:fs';
import { explain, isDiskFull, WbtError } from '../../base/errors.js';
import { harmless, STEERING } from '../../base/text.js';
import { failureOf } from '../../operations/failure.js';
import { BYTE_ORDER_MARK } from '../../runs/csv.js';

export const EXIT = { success: 0, failure: 1, usage: 2, waitsForOwner: 3 } as const;

/** Decided before parsing, so that a usage error is JSON too. */
export const wantsJson: boolean = process.argv.includes('--json');

/** JSON leaves some characters as they are that steer a terminal. Escaped, they still read back the same. */
export function showJson(value: unknown, indent?: number): void {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  console.log(JSON.stringify(value ?? null, null, indent).replace(STEERING, escaped));
}

/** The mark is for a spreadsheet, so only the start of a file gets it: a program would take it for part of a heading. */
export function showCsv(csv: string): void {
  const target = fstatSync(process.stdout.fd);
  const text = target.isFile() && target.size === 0 ? csv : csv.replace(BYTE_ORDER_MARK, '');
  process.stdout.write(process.stdout.isTTY ? harmless(text.replaceAll('\r\n', '\n')) : text);
}

/** Prints a command's one result: the value with `--json`, and otherwise the words. */
export function show(value: unknown, words: string | (string | false | undefined)[]): void {
  const text = [words]
    .flat()
    .filter((line) => typeof line === 'string')
    .join('\n');
  if (wantsJson) showJson(value);
  else console.log(harmless(text));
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
  if (wantsJson) showJson(failureOf(known).body);
  else remark([known.message, known.next].filter(Boolean).join('\n'));
  process.exitCode = known.code === 'invalid_arguments' ? EXIT.usage : EXIT.failure;
}

export function columns(rows: readonly string[][]): string {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  const padded = (row: string[]): string[] =>
    row.map((cell, column) => (column < row.length - 1 ? cell.padEnd(widths[column] ?? 0) : cell));
  return rows.map((row) => padded(row).join('  ').trimEnd()).join('\n');
}
