import { LIMITS } from '../../base/limits.js';
import { closestFirst, fold, quote } from '../../base/text.js';
import { type Column, columnsOf } from '../../definition/columns.js';
import { type Parameter, type Values, valueAsText } from '../../definition/inputs.js';
import { nameFrom } from '../../definition/names.js';
import type { StepOf } from '../../definition/steps.js';
import type { ListQuery } from '../../injected/lists/find-list.js';
import type { Heading } from '../../injected/lists/listing.js';
import type { Batch } from '../../injected/lists/reading.js';
import { type Execution, markRouteLeft } from '../execution.js';
import { StepFailure } from '../failure.js';
import { queryOf } from '../locate.js';
import { noteList, recallList } from '../memory.js';
import { orderShownBy, typedCells } from '../typed-values.js';
import { type Entry, type RowTest, rowTests } from './row-identity.js';
import { ListWalker } from './walk.js';

type Collect = StepOf<'collect'>;

/** A person is waiting, and a few turns show that paging works. */
const BATCHES_WHILE_TEACHING = 3;

export function walkerFor(execution: Execution, step: Collect): ListWalker {
  const { find, css, within, nth } = queryOf(step.target, 'value', execution.values);
  const columns = columnsOf(step.columns).map((column) => column.find);
  const isWhole = step.as === 'list' && columns.length === 0;
  const query: ListQuery = { find, css, within, nth, columns, isWhole, shape: recallList(execution, step)?.shape };
  return new ListWalker(execution, step, query);
}

export function entriesOf({ rows, headings }: Batch): Entry[] {
  return rows.map((cells) => new Map(headings.map(({ key }, index) => [key, cells[index] ?? undefined])));
}

function headingCalled(name: string, headings: readonly Heading[]): Heading | undefined {
  const exact = headings.find(({ key }) => key === name);
  return exact ?? headings.find(({ names }) => names.some((other) => fold(other) === fold(name)));
}

/** The key of each wanted column in this batch. A card's part may be named by what it says in one of the cards. */
function keysOf(wanted: readonly Column[], batch: Batch, known: Map<string, string>): void {
  for (const { find } of wanted) {
    const byExample = (): Heading | undefined =>
      batch.isTable
        ? undefined
        : batch.headings.find((_heading, index) => batch.rows.some((cells) => cells[index]?.text === find));
    const heading =
      headingCalled(find, batch.headings) ?? headingCalled(known.get(find) ?? '', batch.headings) ?? byExample();
    if (heading) known.set(find, heading.key);
    // A part that only some cards have can be missing from a whole page of them.
    if (heading || batch.rows.length === 0 || !batch.isTable) continue;
    throw missingColumn(find, batch.headings);
  }
}

function missingColumn(name: string, headings: readonly Heading[]): StepFailure {
  const nearest = closestFirst(name, headings, ({ key }) => key)
    .slice(0, 12)
    .map(({ key }) => `column ${quote(key)}`);
  return new StepFailure('broken', `The list has no column ${quote(name)}.`, { nearest });
}

function ownColumns(step: Collect, headings: readonly Heading[], records: readonly Entry[], find: string): Column[] {
  const named = step.as === 'list' ? headingCalled(find, headings) : undefined;
  const hasData = ({ key }: Heading): boolean => {
    const texts = new Set(
      records.map((record) => record.get(key)?.text ?? '').filter((text) => !/^(true|false|)$/.test(text)),
    );
    return texts.size > 1 || (texts.size === 1 && records.length === 1);
  };
  const kept = headings.filter(
    (heading) => !heading.isAside || (heading.isAside === 'if_wordless' && hasData(heading)),
  );
  return (named ? [named] : kept).map(({ key }) => ({ find: key, name: key, as: 'text' }));
}

/** The text that tells a row from those of earlier runs. */
function keyReader(
  { only_new: name, as }: Collect,
  wanted: readonly Column[],
  keys: Map<string, string>,
  find: string,
): (record: Entry, headings: readonly Heading[]) => string {
  const column = wanted.find((other) => other.name === name) ?? wanted.find((other) => other.find === name);
  return (record, headings) => {
    const heading =
      headingCalled(keys.get(column?.find ?? '') ?? (as === 'list' ? find : String(name)), headings) ??
      headings.find(({ key }) => nameFrom(key) === name);
    if (!heading && as === 'list') return [...record.values()].map((cell) => cell?.text).join(' ');
    if (!heading) throw missingColumn(String(name), headings);
    const cell = record.get(heading.key);
    return (column?.as === 'link' ? cell?.link : cell?.text) ?? '';
  };
}

function dataOf(
  execution: Execution,
  step: Collect,
  columns: readonly Column[],
  records: readonly Entry[],
  keys: Map<string, string>,
  language: string,
): Parameter {
  const typed = columns.map(({ find, as }) => {
    const cells = records.map((record) => record.get(keys.get(find) ?? find));
    if (as === 'date') execution.notes.dateOrder ??= orderShownBy(cells.map((cell) => cell?.text ?? ''))[0];
    return typedCells(cells, as, { language, dateOrder: step.date_order }, `The column ${quote(find)}`);
  });
  if (step.as === 'list')
    return records.map((_record, row) =>
      typed
        .map((cells) => valueAsText(cells[row] ?? ''))
        .filter(Boolean)
        .join(' · '),
    );
  return records.map(
    (_record, row): Values =>
      Object.fromEntries(columns.map(({ name }, column) => [name, typed[column]?.[row] ?? null])),
  );
}

/** Reads a table or a list through all its pages. */
export async function collectList(execution: Execution, step: Collect): Promise<string> {
  const { session, host, options } = execution;
  const { find = '' } = queryOf(step.target, 'value', execution.values);
  const wanted = columnsOf(step.columns);
  const keys = new Map(recallList(execution, step)?.keys);
  const keyOf = step.only_new ? keyReader(step, wanted, keys, find) : undefined;
  const delivered = keyOf ? ((await host.delivered?.(step.name)) ?? (() => false)) : undefined;
  const limit = step.limit ?? LIMITS.rows;
  const headings = new Map<string, Heading>();
  const read: { record: Entry; key: string; isNew: boolean }[] = [];
  let [count, batches, last]: [number, number, Batch | undefined] = [0, 0, undefined];
  let stopped: string | undefined;
  const walk = walkerFor(execution, step).walk();
  for (;;) {
    const next = await walk.next();
    if (next.done) {
      stopped = next.value;
      break;
    }
    const { batch, takesBack = 0, hasMoved } = next.value;
    count -= read.splice(read.length - takesBack).filter(({ isNew }) => isNew).length;
    if (hasMoved) markRouteLeft(execution, true);
    keysOf(wanted, batch, keys);
    for (const heading of batch.headings) headings.set(heading.key, heading);
    for (const record of entriesOf(batch)) {
      const key = keyOf?.(record, batch.headings) ?? '';
      const isNew = key === '' || !delivered?.(key);
      read.push({ record, key, isNew });
      count += Number(isNew);
    }
    last = batch.rows.length > 0 ? batch : (last ?? batch);
    batches += 1;
    if (count > limit) stopped = `It was left at its limit of ${limit}.`;
    else if (options.isTeaching && batches > BATCHES_WHILE_TEACHING)
      stopped = 'Teaching reads only the start; a run goes on to the end.';
    if (stopped) break;
  }
  const kept = read.filter(({ isNew }) => isNew).slice(0, limit);
  const records = kept.map(({ record }) => record);
  const unseen =
    read.length > 0
      ? wanted.find(
          (column) => !keys.has(column.find) || (!headings.has(keys.get(column.find) ?? '') && read.length > 2),
        )
      : undefined;
  if (unseen) throw missingColumn(unseen.find, [...headings.values()]);
  const columns =
    wanted.length > 0
      ? wanted
      : ownColumns(
          step,
          [...headings.values()],
          read.map(({ record }) => record),
          find,
        );
  const data = session.redactor.clean(dataOf(execution, step, columns, records, keys, last?.language ?? ''));
  if (last && !last.isTable) noteList(execution, step, { shape: last.shape, keys: [...keys] });
  // Only an "each" needs these, and they cost a pass over all cells.
  let tests: ((entry: Entry) => RowTest | undefined) | undefined;
  const testOf = (index: number): RowTest | undefined => {
    tests ??= rowTests(read.map(({ record }) => record));
    return tests(records[index] ?? new Map());
  };
  execution.values[step.name] = data;
  execution.collected[step.name] = data;
  execution.lists.set(step.name, {
    step,
    stopped,
    keys: keyOf ? kept.map(({ key }) => key) : [],
    failures: [],
    testOf,
    route: execution.route.steps,
  });
  return `${step.name} has ${records.length} rows. ${stopped ?? 'That is the whole list.'}`;
}
