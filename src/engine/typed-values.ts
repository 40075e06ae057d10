import { readDate } from '../base/dates.js';
import { readNumber } from '../base/numbers.js';
import { caseless, quote, unique } from '../base/text.js';
import { languageWith, markShownBy } from '../decide/spellings.js';
import type { CellType, DateOrder } from '../definition/columns.js';
import type { Value } from '../definition/inputs.js';
import { readBoolean } from '../definition/parameters.js';
import type { Cell } from '../injected/lists/cell.js';
import { StepFailure } from './failure.js';

/** Numbers and dates as the page means them. What one cell leaves open, the others of its column can settle. */

export interface Conventions {
  language: string;
  dateOrder?: DateOrder;
}

const BLANK = /^([-–—]*|n\/a|none|null)$/i;
const NUMERIC_DATE = /^\s*\d{1,2}[-/.] ?\d{1,2}[-/.]/;
/** Languages that stand for each way of writing. */
const ORDERS: Record<DateOrder, string> = { day_first: 'en-GB', month_first: 'en-US' };

/** The order that the dates themselves prove, by a day above 12. */
export function orderShownBy(texts: readonly string[]): DateOrder[] {
  const orders = texts.flatMap((text): DateOrder[] => {
    const [first = 0, second = 0] = NUMERIC_DATE.test(text) ? (text.match(/\d+/g) ?? []).map(Number) : [];
    if (first > 12) return ['day_first'];
    return second > 12 ? ['month_first'] : [];
  });
  return unique(orders);
}

function dateReader(
  texts: readonly string[],
  { language, dateOrder }: Conventions,
  name: string,
): (text: string) => string[] {
  const orders = unique([...(dateOrder ? [dateOrder] : []), ...orderShownBy(texts)]);
  const [order, other] = orders;
  if (other) throw new StepFailure('broken', `${name} has dates that cannot all be ${order?.replace('_', ' ')}.`);
  // Dots are otherwise taken for day first.
  return (text) =>
    order && NUMERIC_DATE.test(text) ? readDate(text.replaceAll('.', '/'), ORDERS[order]) : readDate(text, language);
}

function numberReader(texts: readonly string[], { language }: Conventions): (text: string) => number[] {
  const [only, other] = unique(texts.flatMap((text) => markShownBy(text) ?? []));
  return (text) => readNumber(text, only && !other ? languageWith(only) : language);
}

export function unreadable(text: string, as: string, readings: readonly Value[], name: string): StepFailure {
  if (readings.length === 0) return new StepFailure('broken', `${name} shows ${quote(text)}, which is not a ${as}.`);
  const doubt = `${quote(text)} could be ${readings.join(' or ')}, and the page does not say which.`;
  if (as !== 'date') return new StepFailure('broken', `${doubt} Collect it as text.`);
  return new StepFailure('broken', doubt, { cause: 'ambiguous_date' });
}

function truthOf(text: string): boolean[] {
  if (/^[✓✔☑✅]$/u.test(text)) return [true];
  const truth = /^[✗✘✕☐❌]$/u.test(text) ? false : readBoolean(caseless(text));
  return truth === undefined ? [] : [truth];
}

/** An empty cell is null. One that cannot be read, or could be read in two ways, stops the run. */
export function typedCells(
  cells: readonly (Cell | undefined)[],
  as: CellType,
  conventions: Conventions,
  name: string,
): (Value | null)[] {
  const texts = cells.map((cell) => cell?.text ?? '');
  if (as === 'text') return texts;
  if (as === 'link') return cells.map((cell) => cell?.link ?? null);
  const readers = {
    number: () => numberReader(texts, conventions),
    date: () => dateReader(texts, conventions, name),
    boolean: () => truthOf,
  };
  const read: (text: string) => Value[] = readers[as]();
  const known = new Map<string, Value>();
  return texts.map((text) => {
    if (BLANK.test(text)) return null;
    const readings = known.has(text) ? [known.get(text) ?? ''] : read(text);
    const [only] = readings;
    if (only === undefined || readings.length > 1) throw unreadable(text, as, readings, name);
    known.set(text, only);
    return only;
  });
}
