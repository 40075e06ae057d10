import { isRecord } from '../../base/json.js';
import { unique } from '../../base/text.js';
import { type Parameter, type Values, valueNamed } from '../../definition/inputs.js';
import type { Outcome } from '../../store/records.js';
import type { DataChanges, ListChanges } from '../../store/schedule-schema.js';
import { compareRows, type RowChanges, signOf, withGapsFilled } from './row-changes.js';

/** What a run has collected, compared with what its schedule knew. */

/** Of each kind of change. The run has all its rows, and `counts` has how many there were. */
const MOST_ROWS = 100;

export interface Reading extends Pick<Outcome, 'data' | 'lists' | 'errors'> {
  /** The lists that hold only rows that no earlier run had. */
  onlyNew: readonly string[];
}

/** `part` is the start of a list, read so on purpose. With `gaps`, something went wrong. */
type Sight = 'whole' | 'part' | 'gaps';

export function hasGaps({ lists = [], errors = [] }: Pick<Outcome, 'lists' | 'errors'>): boolean {
  return errors.length > 0 || lists.some(({ end }) => end === 'unknown');
}

function rowsIn(value: Parameter | undefined): Values[] {
  return Array.isArray(value) ? value.map((row) => (isRecord(row) ? row : { item: row })) : [];
}

function sightOf(name: string, { data = {}, lists = [], errors = [] }: Reading): Sight {
  const value = valueNamed(data, name);
  const { end, rows, total } = lists.find((list) => list.name === name) ?? {};
  if (end === 'unknown' || (errors.length > 0 && rowsIn(value).some((row) => 'error' in row))) return 'gaps';
  return value === undefined || end === 'limit' || (end === 'first_page' && rows !== total) ? 'part' : 'whole';
}

function listChanges(name: string, { added, changed, gone }: RowChanges, complete: boolean): ListChanges[] {
  const [removed, unseen] = complete ? [gone, []] : [[], gone];
  if (added.length + changed.length + gone.length === 0) return [];
  const counts = { added: added.length, changed: changed.length, removed: removed.length, unseen: unseen.length };
  const few = <Row>(rows: Row[]): Row[] => rows.slice(0, MOST_ROWS);
  return [
    { name, complete, counts, added: few(added), changed: few(changed), removed: few(removed), unseen: few(unseen) },
  ];
}

/** Gives what has changed, if anything, and what the next run is compared with. The first run without gaps only sets that. */
export function compareData(known: Values | undefined, reading: Reading): { changes?: DataChanges; known?: Values } {
  const { data = {}, onlyNew } = reading;
  const { values, lists }: DataChanges = { values: [], lists: [] };
  const next: Values = {};
  for (const name of unique([...Object.keys(data), ...Object.keys(known ?? {})])) {
    const [before, after] = [valueNamed(known ?? data, name), valueNamed(data, name)];
    const sight = sightOf(name, reading);
    if (onlyNew.includes(name)) {
      lists.push(...listChanges(name, { added: rowsIn(after), changed: [], gone: [] }, sight === 'whole'));
    } else if (Array.isArray(after ?? before)) {
      const read = rowsIn(after).map(({ error, ...cells }) =>
        sight === 'gaps' || !error ? cells : { ...cells, error },
      );
      const rows = sight === 'gaps' ? withGapsFilled(rowsIn(before), read) : read;
      if (known) lists.push(...listChanges(name, compareRows(rowsIn(before), rows), sight === 'whole'));
      next[name] = rows;
    } else {
      if (signOf(before) !== signOf(after)) values.push({ name, before: before ?? null, after: after ?? null });
      next[name] = after ?? null;
    }
  }
  return {
    changes: values.length + lists.length > 0 ? { values, lists } : undefined,
    known: known || !hasGaps(reading) ? next : undefined,
  };
}
