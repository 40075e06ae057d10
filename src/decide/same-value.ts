import { isIsoDate, readDate } from '../base/dates.js';
import { readNumber } from '../base/numbers.js';
import { caseless, counted, quote, signsOf, squeeze } from '../base/text.js';
import { type Value, valueAsText } from '../definition/inputs.js';
import { readBoolean } from '../definition/parameters.js';
import { namesChip } from './chips.js';

export function lettersAndDigits(text: string): string {
  return caseless(text).replace(/[^\p{L}\p{N}]/gu, '');
}

/** A date or an amount is in other records too, and can be sent in other ways. Words tell a record. */
export function isWorded(text: string): boolean {
  return /\p{L}{3}|\p{Lo}{2}/u.test(text);
}

export function isSubsequence(part: string, whole: string): boolean {
  let at = 0;
  for (const character of whole) if (part.startsWith(character, at)) at += character.length;
  return at === part.length;
}

function isOnlyReading<T>(readings: readonly T[], wanted: T): boolean {
  return readings.length === 1 && readings[0] === wanted;
}

function linesIn(text: string): string[] {
  return text
    .split(/\r\n?|\n/)
    .map(squeeze)
    .filter(Boolean);
}

/** Whether a box holds what was typed. A mask may add punctuation and change case, but may not change the meaning. */
export function holdsTyped(typed: string, held: string, language: string): boolean {
  if (linesIn(typed).length !== linesIn(held).length) return false;
  if (squeeze(typed) === squeeze(held)) return true;
  if (signsOf(typed) !== signsOf(held)) return false;
  const [asTyped] = readNumber(typed, language);
  const asHeld = readNumber(held, language);
  const hasLeadingZero = /^0\d/.test(typed);
  if (asTyped !== undefined && !hasLeadingZero && isOnlyReading(asHeld, asTyped)) return true;
  // A money mask turns 1250 into 12.50, and a digits-only box turns -5 into 5.
  const isAmount = (text: string): boolean =>
    readNumber(text, language).some((number) => number < 0 || !Number.isInteger(number));
  if (isAmount(typed) || (asTyped !== undefined && asHeld.length > 0 && /[.,-]/.test(held))) return false;
  if (!lettersAndDigits(typed) || lettersAndDigits(typed) !== lettersAndDigits(held)) return false;
  return !/\p{L}/u.test(typed) || isSubsequence(caseless(typed).replaceAll(' ', ''), caseless(held));
}

/** As `holdsTyped`, for a place that shows the text as chips, or as the numbered lines of a code editor. */
export function showsTyped(typed: string, shown: Reading, language: string): boolean {
  if (!Array.isArray(shown)) return typeof shown === 'string' && holdsTyped(typed, shown, language);
  if (shown.length === 1 && namesChip(String(shown), typed)) return true;
  const lines = linesIn(typed);
  const unnumbered = shown.filter((line) => !/^\d+$/.test(line));
  const isNumbered = shown.length - unnumbered.length >= lines.length && lines.every((line) => shown.includes(line));
  if (isNumbered) return String(unnumbered) === String(lines.filter((line) => !/^\d+$/.test(line)));
  return [shown.join(', '), shown.join('\n')].some((text) => holdsTyped(typed.replace(/, ?/g, ', '), text, language));
}

/** Whether what a page shows is the expected value. Spacing is ignored; dates and numbers compare by value. */
export function showsValue(shown: Reading, expected: Value, language: string): boolean {
  if (typeof shown === 'boolean' || typeof expected === 'boolean') {
    return readBoolean(expected) !== undefined && readBoolean(shown) === readBoolean(expected);
  }
  if (Array.isArray(shown) || Array.isArray(expected)) {
    const items = (value: Value): string =>
      JSON.stringify(valueAsText(value).split(/[,\n]/).map(squeeze).filter(Boolean).sort());
    return items(shown) === items(expected);
  }
  const text = valueAsText(expected);
  if (squeeze(shown) === squeeze(text)) return true;
  if (isIsoDate(text)) return isOnlyReading(readDate(shown, language), text);
  const isNumber = typeof expected === 'number' || /^-?(0|[1-9]\d*)(\.\d+)?$/.test(text);
  return isNumber && isOnlyReading(readNumber(shown, language), Number(text));
}

export function readingInWords(reading: Reading): string {
  if (typeof reading === 'boolean') return reading ? 'ticked' : 'not ticked';
  return valueAsText(reading) === '' ? 'empty' : quote(valueAsText(reading));
}

/** Two readings in words that differ, also where only their line breaks or their parts do. */
export function differenceInWords(first: Reading, second: Reading): [string, string] {
  const [one, other] = [readingInWords(first), readingInWords(second)];
  if (squeeze(one) !== squeeze(other)) return [one, other];
  const shapeOf = (reading: Reading): string => {
    if (Array.isArray(reading)) return `as ${counted(reading.length, 'choice')}`;
    return `as text in ${counted(linesIn(String(reading)).length, 'line')}`;
  };
  if (shapeOf(first) !== shapeOf(second)) return [`${one} ${shapeOf(first)}`, `${other} ${shapeOf(second)}`];
  return [one, 'something that only reads the same'];
}

export type Reading = string | boolean | string[];
