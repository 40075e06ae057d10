import type { Values } from '../../definition/inputs.js';
import type { KeyHolder } from '../../store/batches.js';
import { digestOf } from './keys.js';
import type { Fault } from './row-fault.js';
import type { Row } from './rows.js';

/**
 * Adding or dropping a column changes the content of every row, the written ones too. So a row that differs from a
 * written one only by values that one of the two lacks is not sent on a guess.
 */

function byInputs<Item>(items: readonly Item[], valuesOf: (item: Item) => object): [string[], Item[]][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const names = Object.keys(valuesOf(item)).sort().join();
    const group = groups.get(names) ?? [];
    group.push(item);
    groups.set(names, group);
  }
  return [...groups].map(([names, group]) => [names.split(','), group]);
}

function digestOn(names: readonly string[], values: Record<string, unknown>): string {
  return digestOf(Object.fromEntries(names.map((name) => [name, values[name]])) as Values);
}

/** `rows` would be sent; `written` are the earlier rows that are no longer in the file. */
export function lookAlikes(rows: readonly Row[], written: readonly KeyHolder[]): Fault[] {
  const faults = new Map<number, Fault>();
  const earlierGroups = byInputs(written, ({ submitted }) => submitted);
  for (const [names, group] of byInputs(rows, ({ values }) => values)) {
    for (const [earlierNames, runs] of earlierGroups) {
      const added = names.filter((name) => !earlierNames.includes(name));
      const dropped = earlierNames.filter((name) => !names.includes(name));
      if (added.length > 0 === dropped.length > 0) continue;
      const shared = added.length > 0 ? earlierNames : names;
      const difference = added.length > 0 ? `without ${added.join(', ')}` : `with ${dropped.join(', ')}`;
      const earlier = new Map(runs.map(({ id, submitted }) => [digestOn(shared, submitted), id]));
      for (const { number, values } of group) {
        const runId = earlier.get(digestOn(shared, values));
        if (runId === undefined) continue;
        const message = `It was sent before, ${difference} (run ${runId}). Put it back as it was or remove it.`;
        faults.set(number, { row: number, message, usage: '--again sends every row anew.' });
      }
    }
  }
  return [...faults.values()].sort((first, second) => Number(first.row) - Number(second.row));
}
