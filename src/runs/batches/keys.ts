import { fingerprint } from '../../base/json.js';
import { squeeze } from '../../base/text.js';
import type { Values } from '../../definition/inputs.js';

/**
 * A row's key is `row:DIGEST:OCCURRENCE`, with `/ROUND` once it is sent again on purpose. Keys never expire, so
 * how they are made must not change. A row that was sent under another reading of its cells keeps the key it had then.
 */

export const KEY_PREFIX = 'row:';

/** Spacing and the order of choices are not content: saving a file in another program can change both. */
function contentOf(value: unknown): unknown {
  if (typeof value === 'string') return squeeze(value);
  return Array.isArray(value) && value.every((item) => typeof item === 'string') ? value.toSorted() : value;
}

/** Equal for values with the same content, and empty for no value. */
export function textOf(value: unknown): string {
  if (typeof value === 'object' && value !== null) return fingerprint(contentOf(value));
  return JSON.stringify(contentOf(value)) ?? '';
}

function digestOf(values: Values): string {
  const content = Object.entries(values).map(([name, value]) => [name, contentOf(value)]);
  return fingerprint(Object.fromEntries(content)).slice(0, 32);
}

/** Gives each row its key in round 0. Call it for the rows of one file, in their order. */
export function rowKeys(): (values: Values) => string {
  const occurrences = new Map<string, number>();
  return (values) => {
    const digest = digestOf(values);
    const occurrence = (occurrences.get(digest) ?? 0) + 1;
    occurrences.set(digest, occurrence);
    return `${KEY_PREFIX}${digest}:${occurrence}`;
  };
}

export function isLaterTwin(rowKey: string): boolean {
  return !rowKey.endsWith(':1');
}

export function keyInRound(rowKey: string, round: number): string {
  return round === 0 ? rowKey : `${rowKey}/${round}`;
}

export function partsOfKey(key: string): { rowKey: string; round: number } {
  const [rowKey = '', round = 0] = key.split('/');
  return { rowKey, round: Number(round) };
}
