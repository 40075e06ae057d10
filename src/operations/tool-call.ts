import { isRecord } from '../base/json.js';
import { LIMITS } from '../base/limits.js';

/** What MCP and WebMCP have in common. A light client loads this, and none of the operations. */

/** A WBT's own tool is the executor with its name filled in. */
export function operationFor(tool: string, args: Record<string, unknown>): [name: string, args: object] {
  if (tool.startsWith('wbt_')) return [tool, args];
  const { idempotency_key, ...parameters } = args;
  return ['wbt_executor', { wbt: tool, parameters, idempotency_key }];
}

function cutDown(value: unknown, mostCharacters: number, mostItems: number): unknown {
  if (typeof value === 'string')
    return value.length > mostCharacters ? `${[...value].slice(0, mostCharacters).join('')}…` : value;
  if (Array.isArray(value)) return value.slice(0, mostItems).map((item) => cutDown(item, mostCharacters, mostItems));
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).slice(0, Math.max(mostItems, 120));
  return Object.fromEntries(entries.map(([key, item]) => [key, cutDown(item, mostCharacters, mostItems)]));
}

/** Collected data is paged before it gets here. Whatever else is too long loses its longest parts, and says so. */
export function withinLimit(body: object): Record<string, unknown> {
  let shown: Record<string, unknown> = { ...body };
  const { data, next } = shown;
  for (let [characters, items] = [8000, 200]; JSON.stringify(shown).length > LIMITS.resultCharacters && items > 0; ) {
    const kept = 'run_id' in body && JSON.stringify(data ?? '').length < LIMITS.resultCharacters - 4000 ? { data } : {};
    shown = { ...(cutDown(body, characters, items) as object), ...kept, next, truncated: true };
    [characters, items] = [Math.max(100, Math.floor(characters * 0.6)), Math.floor(items * 0.7)];
  }
  return shown;
}
