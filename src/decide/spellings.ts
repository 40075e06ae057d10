import { isIsoDate, readDate, writeDate } from '../base/dates.js';
import { decimalMarkOf, readNumber } from '../base/numbers.js';
import { unique } from '../base/text.js';
import { holdsTyped, lettersAndDigits } from './same-value.js';

/** The ways in which a box may want a value written, and whether what it then shows is that value. */

export type DecimalMark = '.' | ',';

const ISO_DATES = /(?<!\d)\d{4}-\d\d-\d\d(?!\d)/g;
const WRITTEN_DATES =
  /\d{1,4}[-/.] ?\d{1,2}[-/.] ?\d{1,4}|\d{1,2}\.?[- ]\p{L}{3,}\.?,?[- ]\d{4}|\p{L}{3,}\.? \d{1,2},? \d{4}|\d{4}年 ?\d+月 ?\d+日/gu;
const DATE_PATTERNS = [
  'dd_mm_yyyy',
  'mm_dd_yyyy',
  'yyyy_mm_dd',
  'd_m_yyyy',
  'm_d_yyyy',
  'yyyy_m_d',
  'dd_mm_yy',
  'mm_dd_yy',
]
  .flatMap((order) => ['.', '/', '-'].map((mark) => order.replaceAll('_', mark)))
  .concat('d mmm yyyy', 'dd mmm yyyy', 'dd-mmm-yyyy', 'd mmmm yyyy', 'mmm d, yyyy', 'mmmm d, yyyy');

export function languageWith(mark: DecimalMark): string {
  return mark === '.' ? 'en' : 'de';
}

/** The decimal mark that a figure proves, as "0,25" does and "1,234" does not. */
export function markShownBy(text: string): DecimalMark | undefined {
  const marks = text.match(/[.,](?=\d)/g) ?? [];
  const last = marks.at(-1);
  if (last === undefined || readNumber(text).length !== 1) return undefined;
  // The last mark is the decimal one, unless it is repeated and so groups thousands.
  const isDecimal = marks.filter((mark) => mark === last).length === 1;
  return (last === '.') === isDecimal ? '.' : ',';
}

/** What the box holds counts for more than the page's language, which often is not that of its masks. */
export function marksToTry(held: string, language: string): DecimalMark[] {
  const first = markShownBy(held) ?? (decimalMarkOf(language) === ',' ? ',' : '.');
  return [first, first === '.' ? ',' : '.'];
}

export function writeNumber(value: number, mark: DecimalMark, decimals = 0): string {
  const [whole, fraction = ''] = String(value).split('.');
  const padded = fraction.padEnd(decimals, '0');
  return padded ? `${whole}${mark}${padded}` : String(whole);
}

/** A box that fills from the right shows as many decimals as it wants typed. */
export function decimalsIn(shown: string): number {
  return /[.,](\d+)\D*$/.exec(shown)?.[1]?.length ?? 0;
}

/** 1.125 reads the same to a box that takes its point for a thousands mark. */
export function couldBeMisread(value: number): boolean {
  return readNumber(String(value)).length > 1;
}

export function showsNumber(shown: string, value: number, mark: DecimalMark): boolean {
  const [number, other] = readNumber(shown, languageWith(mark));
  return number === value && other === undefined;
}

/** What a mask shows before anything is typed, such as a country code. */
export function prefixOf(blank: string): string {
  return lettersAndDigits(/^\+\d{1,4}(?!\d)|^[^_]*(?=_)/.exec(blank)?.[0] ?? '');
}

/** A number that is given with the mask's own country code is typed without it. */
export function withoutPrefix(text: string, prefix: string): string {
  return prefix !== '' && text.startsWith(`+${prefix}`) ? text.slice(prefix.length + 1).trim() : text;
}

export function holdsBehindPrefix(typed: string, held: string, prefix: string, language: string): boolean {
  return prefix !== '' && !held.includes('_') && holdsTyped(`${prefix} ${typed}`, held, language);
}

/** The days of a value that is one date, a date with a time, or a range of two. */
export function daysIn(text: string): string[] {
  const days = (text.match(ISO_DATES) ?? []).filter(isIsoDate);
  const rest = text.replace(ISO_DATES, '');
  return days.length <= 2 && text.startsWith(days[0] ?? '') && !/\p{L}{4}/u.test(rest) ? days : [];
}

export function withDaysAs(text: string, pattern: string, language: string): string {
  return text.replace(ISO_DATES, (day) => writeDate(day, pattern, language));
}

/** The pattern in which a known day has been written, unless that could be either of two. */
export function patternShowing(written: string, day: string, language: string): string | undefined {
  const [date = ''] = written.match(WRITTEN_DATES) ?? [];
  const fitting = DATE_PATTERNS.filter((pattern) => writeDate(day, pattern, language) === date);
  return unique(fitting.map((pattern) => pattern[0])).length === 1 ? fitting[0] : undefined;
}

export function datesWrittenIn(shown: string): string[] {
  return shown.match(WRITTEN_DATES) ?? [];
}

/** Whether a box shows days that were picked in its calendar. It writes them in its own way, which may hide the order. */
export function showsDays(shown: string, days: readonly string[], language: string): boolean {
  const written = days.length > 1 || /\d:\d/.test(shown) ? datesWrittenIn(shown) : [shown];
  const shows = (text: string, day: string): boolean =>
    readDate(text.replace(/(?<=^\d\d?[-/.]\d\d?[-/.])(?=\d\d$)/, day.slice(0, 2))).includes(day) ||
    readDate(text, language).includes(day) ||
    DATE_PATTERNS.some((pattern) => writeDate(day, pattern, language) === text);
  return written.length === days.length && days.every((day, index) => shows(written[index] ?? '', day));
}
