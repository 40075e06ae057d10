import { jsonBytes } from '../../base/json.js';
import type { PastCall } from '../../store/records.js';

/** A site's page keeps what its tools have done to it, such as a selection or a filter. */

const MOST_KEPT = 200;
const MOST_REPEATED_BYTES = 20_000;

/** To make the last call again changes nothing more. */
export function withCall(history: readonly PastCall[], call: PastCall): PastCall[] {
  return [...history.slice(1 - MOST_KEPT, history.at(-1)?.hash === call.hash ? -1 : undefined), call];
}

/** Whether the page is as these calls left it: they were made in a row, and only other tools have read it since. */
export function isLeftBy(history: readonly PastCall[], hashes: readonly string[]): boolean {
  const wanted = hashes.filter((hash, index) => hash !== hashes[index - 1]);
  const end = history.findLastIndex(({ hash }) => hash === wanted.at(-1)) + 1;
  const made = history.slice(Math.max(end - wanted.length, 0), end);
  const isHarmless = ({ tool, isReadOnly }: PastCall): boolean =>
    isReadOnly && !made.some((call) => call.tool === tool);
  return String(made.map(({ hash }) => hash)) === String(wanted) && history.slice(end).every(isHarmless);
}

export function isRepeatable(history: readonly PastCall[]): boolean {
  return history.every(({ isReadOnly }) => isReadOnly) && jsonBytes(history) <= MOST_REPEATED_BYTES;
}
