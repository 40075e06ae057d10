import type { JSX } from 'preact';
import { DataTable } from '../results/data-table.js';
import { textOf } from '../results/value.js';
import { entryNamed } from '../tools/types.js';
import { labelOf } from '../tools/words.js';
import type { Firing } from './words.js';

type List = NonNullable<Firing['changes']>['lists'][number];

const KINDS = [
  ['added', 'Added'],
  ['changed', 'Changed'],
  ['removed', 'Removed'],
  ['unseen', 'No longer among the rows read'],
] as const;

function rowsOf(list: List, kind: (typeof KINDS)[number][0]): object[] {
  if (kind !== 'changed') return list[kind];
  return list.changed.map(({ columns, before, after }) => {
    const cells = columns.map((column) => {
      const [was, now] = [before, after].map((row) => textOf(entryNamed(row, column)) || 'empty');
      return [column, `${was} → ${now}`];
    });
    return { ...after, ...Object.fromEntries(cells) };
  });
}

/** The rows that a firing found added, changed and removed. */
export function ChangedRows({ lists, isOpen }: { lists: List[]; isOpen: boolean }): JSX.Element {
  const tables = lists.flatMap((list) =>
    KINDS.filter(([kind]) => list.counts[kind] > 0).map(([kind, words]) => ({
      title: lists.length > 1 ? `${labelOf(list.name)}: ${words}` : words,
      rows: rowsOf(list, kind),
      count: list.counts[kind],
    })),
  );
  return (
    <details open={isOpen}>
      <summary>The rows</summary>
      {tables.map(({ title, rows, count }) => (
        <div key={title} class="stack">
          <h3>
            {title} <span class="hint">{rows.length < count ? `the first ${rows.length} of ${count}` : count}</span>
          </h3>
          <DataTable name={title} rows={rows} />
        </div>
      ))}
    </details>
  );
}
