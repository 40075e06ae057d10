import { knownLocale } from './dates.js';
import { memoised } from './memo.js';
import { squeeze, unique } from './text.js';

/** A figure with at most a sign, a currency and a unit around it. Letters glued to its front make it a code. */
const FIGURE =
  /^([-−+(]?) ?(?:[A-Z]{0,3}\p{Sc} ?|[A-Z]{3} )?([-−]?)(\d[\d.,'’ ]*?)(?: ?[\p{Sc}%]| \p{L}{2,10}\.?)?(\)?)$/u;

/** Not units: they change the sign or the size of the figure. */
const QUALIFIERS =
  / (dr|cr|db|debit|credit|soll|haben|tsd|thousand|mn|mil|mio|mill?ion\p{L}*|bn|mrd|billion|milliard\p{L}*|lakh|crore)\.?\)?$/iu;

/** With at most a sign and a currency symbol: a unit or a percent sign may change what is meant. */
export function isPlainFigure(text: string): boolean {
  return /^[-−+(]? ?(?:\p{Sc} ?)?[-−]?[.,]?\d[\d.,'’ ]*\p{Sc}?\)?$/u.test(text);
}

export const decimalMarkOf = memoised((language): string | undefined => {
  const locale = knownLocale(language);
  return locale && new Intl.NumberFormat(locale).formatToParts(1.5).find((part) => part.type === 'decimal')?.value;
});

function withDecimalMark(digits: string, mark: string): number | undefined {
  const [whole = '', fraction, ...rest] = digits.split(mark);
  const isWellGrouped = /^(\d+|[1-9]\d{0,2}([.,'’ ]\d{2,3})*[.,'’ ]\d{3})$/.test(whole);
  if (!isWellGrouped || rest.length > 0 || (fraction !== undefined && !/^\d+$/.test(fraction))) return undefined;
  const plain = whole.replace(/\D/g, '');
  return Number.isSafeInteger(Number(plain)) ? Number(`${plain}.${fraction ?? 0}`) : undefined;
}

/** The numbers that a text can mean: none, one, or two for "1,234" on a page that names no language. */
export function readNumber(written: string, language = ''): number[] {
  const [, opening = '', minus = '', digits, closing] = FIGURE.exec(squeeze(written)) ?? [];
  if (digits === undefined || QUALIFIERS.test(written.trim()) || (opening === '(') !== (closing === ')')) return [];
  const sign = /[-−(]/.test(opening + minus) ? -1 : 1;
  const readWith = (marks: string[]): number[] =>
    unique(marks.map((mark) => withDecimalMark(digits, mark)))
      .filter((number) => number !== undefined)
      .map((number) => sign * number || 0);
  const readings = readWith(['.', ',']);
  const mark = decimalMarkOf(language);
  return readings.length > 1 && mark ? readWith([mark]) : readings;
}
