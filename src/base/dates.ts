import { memoised } from './memo.js';
import { caseless, unique } from './text.js';

const ISO_DATE = /^(\d{4})-(\d{2})-(\d{2})$/;
const TIME_OF_DAY = /(?:,? (?:at |um )?|t)(?:\d{1,2}:\d{2}|\d{1,2} [ap]\.?m|noon|midnight).*$/;

function isoDate(year: number, month: number, day: number): string | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists = date.getUTCFullYear() === year && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return exists ? date.toISOString().slice(0, 10) : undefined;
}

export function isIsoDate(text: string): boolean {
  const [, year, month, day] = ISO_DATE.exec(text) ?? [];
  return isoDate(Number(year), Number(month), Number(day)) !== undefined;
}

/** A page's `lang`, if `Intl` knows it. */
export const knownLocale = memoised((language): string | undefined => {
  try {
    return Intl.DateTimeFormat.supportedLocalesOf(language.replace('_', '-'))[0];
  } catch {
    return undefined;
  }
});

/** With a day beside it, a month takes the grammatical form that dates use, so each has two names. */
const monthNames = memoised((locale): string[][] => {
  const formats = [{ day: 'numeric' } as const, {}].map(
    (day) => new Intl.DateTimeFormat(locale, { month: 'long', timeZone: 'UTC', ...day }),
  );
  const nameIn = (format: Intl.DateTimeFormat, month: number): string =>
    caseless(format.formatToParts(Date.UTC(2001, month, 1)).find((part) => part.type === 'month')?.value ?? '');
  return Array.from({ length: 12 }, (_, month) => formats.map((format) => nameIn(format, month)));
});

function monthNamed(word: string, locale: string): number | undefined {
  const months = monthNames(locale).flatMap((names, index) =>
    names.some((name) => name.startsWith(word)) ? [index + 1] : [],
  );
  return months.length === 1 ? months[0] : undefined;
}

/** The number of the month that a word names or abbreviates, in the page's language or in English. */
export function monthOf(written: string, language: string): number | undefined {
  const word = caseless(written).replace(/\.$/, '');
  if (!/^\p{L}{3,}$/u.test(word)) return undefined;
  return monthNamed(word, knownLocale(language) ?? 'en') ?? monthNamed(word, 'en');
}

function readWithMonthName(text: string, locale: string): string | undefined {
  const numbers = text.match(/\d+/g) ?? [];
  const year = numbers.find((number) => number.length === 4);
  const day = numbers.find((number) => number.length <= 2);
  const words = text.match(/\p{L}{3,}/gu) ?? [];
  if (numbers.length !== 2 || words.length > 2) return undefined;
  // A weekday comes before the month, and can look like one: Spanish "mar" is Tuesday and March.
  const word = words.at(-1);
  const month = word && (monthNamed(word, locale) ?? monthNamed(word, 'en'));
  return month ? isoDate(Number(year), month, Number(day)) : undefined;
}

/** Bare "en" says nothing: sites on both sides of the Atlantic declare it. */
const writesDayFirst = memoised((language): boolean | undefined => {
  const locale = knownLocale(language);
  if (locale === undefined || locale === 'en') return undefined;
  const order = new Intl.DateTimeFormat(locale).formatToParts(0).map((part) => part.type);
  return order.indexOf('day') < order.indexOf('month');
});

/** The ISO dates that a text can mean: none, one, or two when day and month cannot be told apart. */
export function readDate(written: string, language = ''): string[] {
  const text = caseless(written).replace(TIME_OF_DAY, '');
  if (!/\d/.test(text)) return [];
  const locale = knownLocale(language);
  const present = (...dates: (string | undefined)[]): string[] => unique(dates).filter((date) => date !== undefined);

  const yearFirst = /^(\d{4})[-/.年] ?(\d{1,2})[-/.月] ?(\d{1,2})[.日]?$/.exec(text);
  if (yearFirst) return present(isoDate(Number(yearFirst[1]), Number(yearFirst[2]), Number(yearFirst[3])));

  const yearLast = /^(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4})$/.exec(text);
  if (!yearLast) return present(readWithMonthName(text, locale ?? 'en'));
  const [first, second, year] = [Number(yearLast[1]), Number(yearLast[3]), Number(yearLast[4])];
  const asDayFirst = isoDate(year, second, first);
  const asMonthFirst = isoDate(year, first, second);
  const dayFirst = yearLast[2] === '.' || writesDayFirst(language);
  if (!asDayFirst || !asMonthFirst || dayFirst === undefined) return present(asDayFirst, asMonthFirst);
  return [dayFirst ? asDayFirst : asMonthFirst];
}

/** A pattern such as `DD/MM/YYYY`, `TT.MM.JJJJ` or `jj/mm/aaaa` inside a hint, in the letters d, m and y. */
export function datePatternIn(hint: string): string | undefined {
  const named = /(?<!\p{L})(d{1,2}[- ]m{3,4},?[- ]y{4}|m{3,4} d{1,2},? y{4})(?!\p{L})/u.exec(hint.toLowerCase());
  if (named) return named[1];
  const found = /(?<!\p{L})([dtjgmya]{1,4})([-/.])([dtjgm]{1,2})\2([dtjgmya]{1,4})(?!\p{L})/u.exec(hint.toLowerCase());
  if (!found) return undefined;
  const parts = [found[1], found[3], found[4]].map((part = '') => {
    if (part.length === 4 || /^[ya]/.test(part)) return part.length === 2 ? 'yy' : 'yyyy';
    return (part.startsWith('m') ? 'm' : 'd').repeat(part.length);
  });
  const isWhole = new Set(parts.map((part) => part[0])).size === 3 && !parts.includes('mmm');
  return isWhole ? parts.join(found[2]) : undefined;
}

/** The pattern that a date is written in, if it leaves no doubt which part is the day. */
export function patternOfDate(written: string, language: string): string | undefined {
  const text = written.trim();
  const [iso, other] = readDate(text, language);
  if (iso === undefined || other !== undefined) return undefined;
  if (isIsoDate(text)) return 'yyyy-mm-dd';
  const [, month, day] = iso.split('-').map(Number);
  const hasName = /\p{L}/u.test(text);
  const pattern = text.replace(/\d+|\p{L}+/gu, (part) => {
    if (/\p{L}/u.test(part)) return part.length > 3 ? 'mmmm' : 'mmm';
    if (part.length === 4) return 'yyyy';
    return (hasName || Number(part) === day ? 'd' : 'm').repeat(hasName ? part.replace(/^[1-9]\d/, '1').length : 2);
  });
  // Only the day's own size can show the order: a page's language often does not match its forms.
  const isSure = hasName || (month !== day && ((day ?? 0) > 12 || text.includes('.')));
  return isSure && readDate(writeDate(iso, pattern, language), language).includes(iso) ? pattern : undefined;
}

/** Day, month and year with dots is day-first everywhere, so where the language writes that, it cannot be misread. */
export function safePatternOf(language: string): string | undefined {
  const locale = knownLocale(language);
  const sample = locale && new Intl.DateTimeFormat(locale, { timeZone: 'UTC' }).format(Date.UTC(2001, 10, 22));
  return sample === '22.11.2001' ? 'dd.mm.yyyy' : undefined;
}

export function writeDate(iso: string, pattern: string, language = ''): string {
  const named = (month: 'long' | 'short'): string =>
    new Intl.DateTimeFormat(knownLocale(language) ?? 'en', { month, timeZone: 'UTC' }).format(new Date(iso));
  const [year = '', month = '', day = ''] = iso.split('-');
  const parts: Record<string, string> = {
    yyyy: year,
    yy: year.slice(2),
    mmmm: named('long'),
    mmm: named('short'),
    mm: month,
    m: String(Number(month)),
    dd: day,
    d: String(Number(day)),
  };
  return pattern.replace(/y+|m+|d+/g, (part) => parts[part] ?? part);
}
