import { hash } from 'node:crypto';
import { LIMITS } from '../../base/limits.js';
import { counted } from '../../base/text.js';
import { WAITS } from '../../base/time-limits.js';
import { compareColumns } from '../../decide/list-columns.js';
import { formOfLine } from '../../decide/list-counts.js';
import { type Ending, isWhole, judgeEnd } from '../../decide/list-end.js';
import { type Column, columnsOf } from '../../definition/columns.js';
import type { StepOf } from '../../definition/steps.js';
import { targetInWords } from '../../definition/target.js';
import type { ListQuery } from '../../injected/lists/find-list.js';
import type { Heading } from '../../injected/lists/listing.js';
import type { Batch } from '../../injected/lists/reading.js';
import { type Execution, markRouteLeft } from '../execution.js';
import { queryOf } from '../locate.js';
import { noteList, recallList } from '../memory.js';
import { masked } from '../secrets.js';
import { dataOf, entriesOf, keyReader, keysOf, missingColumn, ownColumns } from './columns.js';
import { ListView } from './list-view.js';
import { type Entry, type RowMark, type RowTest, rowMarks, rowTests } from './row-identity.js';
import { ListWalker } from './walk.js';

type Collect = StepOf<'collect'>;

interface Read {
  record: Entry;
  /** For `only_new`. */
  key: string;
  isNew: boolean;
  isRepeat: boolean;
}

interface Reading {
  rows: Read[];
  headings: Heading[];
  /** The key of each wanted column. */
  keys: Map<string, string>;
  last?: Batch;
  /** Why it was left on purpose. */
  left?: string;
}

/** Keys are stored, and a cell can hold a token or be longer than an index takes. */
function digestOfKey(key: string): string {
  return key && hash('sha256', key, 'base64url');
}

export function walkerFor(execution: Execution, step: Collect): ListWalker {
  const { find, css, within, nth } = queryOf(step.target, 'value', execution.values);
  const { shape, ending } = recallList(execution, step) ?? {};
  const columns = columnsOf(step.columns).map((column) => column.find);
  const query: ListQuery = {
    find,
    css,
    within,
    nth,
    columns,
    isWhole: step.as === 'list' && columns.length === 0,
    shape,
  };
  const names = [find, ending?.total_line].filter((name) => name !== undefined);
  const plan = { step, next: step.next, names, notPagers: [...(ending?.not_pagers ?? [])] };
  return new ListWalker(new ListView(execution, query, targetInWords(step.target)), plan);
}

async function readThrough(execution: Execution, step: Collect, walker: ListWalker, find: string): Promise<Reading> {
  const { session, host, options } = execution;
  const wanted = columnsOf(step.columns);
  const keys = new Map(recallList(execution, step)?.keys);
  const keyOf = step.only_new ? keyReader(step, wanted, keys, find) : undefined;
  const delivered = keyOf && (await host.delivered?.(step.name));
  const limit = step.limit ?? LIMITS.rows;
  const teaching = options.isTeaching ? session.deadline(WAITS.taughtList) : undefined;
  const headings = new Map<string, Heading>();
  const reading: Reading = { rows: [], headings: [], keys };
  let count = 0;
  for await (const { batch, hasMoved, repeated } of walker.stretches()) {
    if (hasMoved) markRouteLeft(execution, true);
    keysOf(wanted, batch, keys);
    for (const heading of batch.headings) headings.set(heading.key, heading);
    for (const [index, record] of entriesOf(batch).entries()) {
      const key = digestOfKey(keyOf?.(record, batch.headings) ?? '');
      const isNew = key === '' || !delivered?.(key);
      reading.rows.push({ record, key, isNew, isRepeat: repeated[index] ?? false });
      count += Number(isNew);
    }
    reading.last = batch;
    if (count > limit) reading.left = `It was left at its limit of ${limit}.`;
    else if (teaching?.expired)
      reading.left = 'Teaching reads only the start of so long a list; a run goes on to the end.';
    if (reading.left) break;
  }
  return { ...reading, headings: [...headings.values()] };
}

function columnsFor(step: Collect, { rows, headings, keys }: Reading, find: string): Column[] {
  const wanted = columnsOf(step.columns);
  const isUnseen = ({ find }: Column): boolean =>
    !keys.has(find) || (!headings.some(({ key }) => key === keys.get(find)) && rows.length > 2);
  const unseen = rows.length > 0 ? wanted.find(isUnseen) : undefined;
  if (unseen) throw missingColumn(unseen.find, headings);
  if (wanted.length > 0) return wanted;
  return ownColumns(
    step,
    headings,
    rows.map(({ record }) => record),
    find,
  );
}

/** Judges how the list ended, and learns from one that is whole. */
async function endingOf(
  execution: Execution,
  step: Collect,
  walker: ListWalker,
  reading: Reading,
  columns: readonly Column[],
): Promise<Ending> {
  const { rows, keys, last, left } = reading;
  const known = recallList(execution, step);
  const { page, filled: before, total_line } = known?.ending ?? {};
  const textsOf = (find: string): string[] => rows.map(({ record }) => record.get(keys.get(find) ?? find)?.text ?? '');
  const { filled, emptied } = compareColumns(new Map(columns.map(({ find }) => [find, textsOf(find)])), before);
  const judged = judgeEnd({ ...(await walker.evidence()), usualPage: page, emptied });
  const ending: Ending = left && emptied.length === 0 ? { end: 'limit', message: left, total: judged.total } : judged;
  const isCounted = ending.end === 'total' && walker.firstPage !== undefined;
  const lesson = {
    page: walker.firstPage ?? page,
    filled: filled?.filter((key) => key.length <= 300).slice(0, 200),
    total_line: isCounted ? formOfLine(ending.totalLine ?? '') : total_line,
    not_pagers: walker.plan.notPagers.slice(-20),
  };
  const shape = last?.shape ?? known?.shape;
  noteList(
    execution,
    step,
    execution.session.redactor.clean({
      shape,
      keys: [...keys],
      ending: ending.end === 'unknown' ? known?.ending : lesson,
    }),
  );
  return ending;
}

/** Reads a table or a list through all its pages. */
export async function collectList(execution: Execution, step: Collect): Promise<string> {
  const { find = '' } = queryOf(step.target, 'value', execution.values);
  const walker = walkerFor(execution, step);
  const reading = await readThrough(execution, step, walker, find);
  const columns = columnsFor(step, reading, find);
  const ending = await endingOf(execution, step, walker, reading, columns);
  const all = reading.rows.filter(({ isRepeat }) => !isRepeat || !ending.dropsRepeats);
  const kept = all.filter(({ isNew }) => isNew).slice(0, step.limit ?? LIMITS.rows);
  const records = kept.map(({ record }) => record);
  const language = reading.last?.language ?? '';
  const data = dataOf(execution, step, columns, records, reading.keys, language);
  // Only an "each" needs these, and they cost a pass over all cells.
  let tests: ((entry: Entry) => RowTest | undefined) | undefined;
  const testOf = (index: number): RowTest | undefined => {
    tests ??= rowTests(all.map(({ record }) => record));
    return tests(records[index] ?? new Map());
  };
  let marks: ((entry: Entry) => RowMark | undefined) | undefined;
  const markOf = (index: number): RowMark | undefined => {
    marks ??= rowMarks(
      all.map(({ record }) => record),
      [...reading.keys.values()],
    );
    return marks(records[index] ?? new Map());
  };
  execution.values[step.name] = data;
  execution.collected[step.name] = await masked(execution, data);
  execution.lists.set(step.name, {
    step,
    rows: records.length,
    ending,
    keys: step.only_new ? kept.map(({ key }) => key) : [],
    failures: [],
    testOf,
    markOf,
    route: execution.route.steps,
  });
  const verdict = `That is ${isWhole(ending) ? '' : 'not '}the whole list.`;
  return `${step.name} has ${counted(records.length, 'row')}. ${verdict} ${ending.message}`;
}
