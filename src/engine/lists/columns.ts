import { closestFirst, fold, quote } from '../../base/text.js';
import { holdsData } from '../../decide/list-columns.js';
import type { Column } from '../../definition/columns.js';
import { type Parameter, type Values, valueAsText } from '../../definition/inputs.js';
import { nameFrom } from '../../definition/names.js';
import type { StepOf } from '../../definition/steps.js';
import type { Heading } from '../../injected/lists/listing.js';
import type { Batch } from '../../injected/lists/reading.js';
import type { Execution } from '../execution.js';
import { StepFailure } from '../failure.js';
import { orderShownBy, typedCells } from '../typed-values.js';
import type { Entry } from './row-identity.js';

/** From the cells that a list has to the columns that a step asks for. */

type Collect = StepOf<'collect'>;

export function entriesOf({ rows, headings }: Batch): Entry[] {
  return rows.map((cells) => new Map(headings.map(({ key }, index) => [key, cells[index] ?? undefined])));
}

function headingCalled(name: string, headings: readonly Heading[]): Heading | undefined {
  const exact = headings.find(({ key }) => key === name);
  return exact ?? headings.find(({ names }) => names.some((other) => other !== '' && fold(other) === fold(name)));
}

/** The key of each wanted column in this batch. A card's part may be named by what it says in one of the cards. */
export function keysOf(wanted: readonly Column[], batch: Batch, known: Map<string, string>): void {
  for (const { find } of wanted) {
    const byExample = (): Heading | undefined =>
      batch.headings.find(
        ({ isOfMarkup }, index) =>
          (isOfMarkup || !batch.isTable) && batch.rows.some((cells) => cells[index]?.text === find),
      );
    const heading =
      headingCalled(find, batch.headings) ?? headingCalled(known.get(find) ?? '', batch.headings) ?? byExample();
    if (heading) known.set(find, heading.key);
    // A part that only some cards have can be missing from a whole page of them.
    if (heading || batch.rows.length === 0 || !batch.isTable) continue;
    throw missingColumn(find, batch.headings);
  }
}

export function missingColumn(name: string, headings: readonly Heading[]): StepFailure {
  const nearest = closestFirst(name, headings, ({ key }) => key)
    .slice(0, 12)
    .map(({ key }) => `column ${quote(key)}`);
  return new StepFailure('broken', `The list has no column ${quote(name)}.`, { nearest });
}

export function ownColumns(
  step: Collect,
  headings: readonly Heading[],
  records: readonly Entry[],
  find: string,
): Column[] {
  const named = step.as === 'list' ? headingCalled(find, headings) : undefined;
  const hasData = ({ key }: Heading): boolean => holdsData(records.map((record) => record.get(key)));
  const kept = headings.filter(
    (heading) => !heading.isAside || (heading.isAside === 'if_wordless' && hasData(heading)),
  );
  return (named ? [named] : kept).map(({ key }) => ({ find: key, name: key, as: 'text' }));
}

/** The text that tells a row from those of earlier runs. */
export function keyReader(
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

export function dataOf(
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
