import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { Pager, SearchBox } from '../tools/listing.js';
import { type Entries, entryNamed, isEntries } from '../tools/types.js';
import { labelOf } from '../tools/words.js';
import { textOf, Value } from './value.js';

const ROWS_SHOWN = 25;
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: 'base' });

interface Order {
  column: string;
  direction: 'ascending' | 'descending';
}

function compare(first: unknown, second: unknown): number {
  if (typeof first === 'number' && typeof second === 'number') return first - second;
  return collator.compare(textOf(first), textOf(second));
}

function arranged(records: Entries[], search: string, order: Order | undefined): Entries[] {
  const words = search.trim().toLowerCase();
  const matches = (row: Entries): boolean =>
    Object.values(row).some((cell) => textOf(cell).toLowerCase().includes(words));
  const found = words ? records.filter(matches) : records;
  if (!order) return found;
  const sign = order.direction === 'ascending' ? 1 : -1;
  return found.toSorted((one, other) => sign * compare(entryNamed(one, order.column), entryNamed(other, order.column)));
}

/** A list of records or of plain values, which can be searched, sorted and paged. */
export function DataTable({ name, rows }: { name: string; rows: readonly unknown[] }): JSX.Element {
  const [search, setSearch] = useState('');
  const [order, setOrder] = useState<Order>();
  const [offset, setOffset] = useState(0);
  const records = useMemo(() => rows.map((row) => (isEntries(row) ? row : { [name]: row })), [rows, name]);
  const columns = useMemo(() => [...new Set(records.flatMap(Object.keys))], [records]);
  const found = useMemo(() => arranged(records, search, order), [records, search, order]);
  if (rows.length === 0) return <p class="lead">There are no rows.</p>;
  const classOf = (column: string): string | undefined =>
    records.slice(0, ROWS_SHOWN).some((row) => typeof row[column] === 'number') ? 'figure' : undefined;
  function sortBy(column: string): void {
    if (order?.column !== column) setOrder({ column, direction: 'ascending' });
    else setOrder(order.direction === 'ascending' ? { column, direction: 'descending' } : undefined);
    setOffset(0);
  }
  function find(words: string): void {
    setSearch(words);
    setOffset(0);
  }
  return (
    <>
      {rows.length > ROWS_SHOWN && <SearchBox label="Search the rows" value={search} onChange={find} />}
      <div class="data-table">
        <table aria-label={labelOf(name)}>
          <thead>
            <tr>
              {columns.map((column) => (
                <th
                  key={column}
                  scope="col"
                  class={classOf(column)}
                  aria-sort={order?.column === column ? order.direction : undefined}
                >
                  <button type="button" onClick={() => sortBy(column)}>
                    {labelOf(column) || 'No heading'}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {found.slice(offset, offset + ROWS_SHOWN).map((row, index) => (
              <tr key={offset + index}>
                {columns.map((column) => (
                  <td key={column} class={classOf(column)}>
                    <Value value={entryNamed(row, column)} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {found.length === 0 && <p class="lead">No row matches.</p>}
      <Pager offset={offset} total={found.length} size={ROWS_SHOWN} turnTo={setOffset} />
    </>
  );
}
