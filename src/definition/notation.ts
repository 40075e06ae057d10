import { readDate } from '../base/dates.js';
import { isPlainFigure, readNumber } from '../base/numbers.js';
import { quote, squeeze } from '../base/text.js';
import type { DateOrder } from './columns.js';
import type { Input } from './inputs.js';

/** Dates and numbers that people write in two opposite ways, and what settles which is meant. */

export const DECIMAL_MARKS = ['point', 'comma'] as const;

export interface Notation {
  dates?: DateOrder;
  decimal?: (typeof DECIMAL_MARKS)[number];
}

type Convention = NonNullable<Notation[keyof Notation]>;

/** A text's meaning under each convention that it fits. The list is empty where the convention makes no difference. */
type Readings = [convention: Convention, value: string | number][];

const DAY_AND_MONTH = /^(\d{1,2})([-/]) ?(\d{1,2})\2 ?(\d{4})(?!\d)/;

function dateReadings(text: string): Readings {
  const [, first, , second, year] = DAY_AND_MONTH.exec(text) ?? [];
  if (readDate(text).length === 0 || year === undefined || Number(first) === Number(second)) return [];
  const under = (convention: Convention, iso: string): Readings => readDate(iso).map((date) => [convention, date]);
  return [...under('day_first', `${year}-${second}-${first}`), ...under('month_first', `${year}-${first}-${second}`)];
}

function numberReadings(text: string): Readings {
  if (!isPlainFigure(text) || !/[.,]/.test(text)) return [];
  const [asPoint, asComma] = readNumber(text);
  if (asPoint === undefined) return [];
  if (asComma !== undefined)
    return [
      ['point', asPoint],
      ['comma', asComma],
    ];
  const marks = text.match(/[.,]/g) ?? [];
  const isGrouping = marks.length > 1 && marks[0] === marks.at(-1);
  return [[(marks.at(-1) === '.') === isGrouping ? 'comma' : 'point', asPoint]];
}

export function conventionInWords(convention: Convention): string {
  return convention === 'point' || convention === 'comma'
    ? `with a decimal ${convention}`
    : convention.replace('_', '-');
}

export function aspectOf({ type }: Input): keyof Notation | undefined {
  if (type === 'date') return 'dates';
  return type === 'number' ? 'decimal' : undefined;
}

function readingsOf(aspect: keyof Notation, text: string): Readings {
  return (aspect === 'dates' ? dateReadings : numberReadings)(squeeze(text));
}

/** The convention that a text alone proves, as 15/03/2031 and 12,5 do. */
export function conventionShownBy(aspect: keyof Notation, text: string): Convention | undefined {
  const [only, other] = readingsOf(aspect, text);
  return other ? undefined : only?.[0];
}

export function isAmbiguous(aspect: keyof Notation, text: string): boolean {
  return readingsOf(aspect, text).length > 1;
}

/** The value under a convention. A text that reads the same under all of them is handed back. */
export function readUnder(
  aspect: keyof Notation,
  convention: Convention | undefined,
  text: string,
): { value: string | number } | { problem: string; usage: string } {
  const readings = readingsOf(aspect, text);
  const [first, second] = readings;
  if (!first) return { value: text };
  const chosen = convention === undefined && !second ? first : readings.find(([each]) => each === convention);
  if (chosen) return { value: chosen[1] };
  if (!second) {
    return {
      problem: `${quote(text)} is not written ${conventionInWords(convention ?? first[0])}.`,
      usage: `Mend it, or change --${aspect}.`,
    };
  }
  const cause = aspect === 'dates' ? 'which is the day' : 'which is the decimal mark';
  return {
    problem: `${quote(text)} could be ${first[1]} or ${second[1]}.`,
    usage: `Say ${cause} with --${aspect} ${first[0]} or --${aspect} ${second[0]}.`,
  };
}
