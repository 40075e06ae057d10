import { quote } from '../../base/text.js';
import { type Input, valueAsText } from '../../definition/inputs.js';
import { DAY_MS } from '../schedules/wall-clock.js';
import { DAY_ZERO, type Formatted, withoutNoise } from './files/table.js';
import type { Answers } from './questions.js';
import type { Refusal } from './row-fault.js';

/** What an input gets from a cell that stores one thing and shows another. */

/** `seen` is the number that the cell shows, where another one is sent. */
type Reading = { value: unknown; seen?: number } | Refusal;

/** A spreadsheet keeps 15 digits of a number. */
export const MOST_DIGITS = 15;
/** A smaller share of a number is the noise of arithmetic, and no rounding. */
const NOISE = 1e-9;
/** A smaller count of days is a time or a duration. */
const FIRST_DATE = 61;
const BEYOND_A_DAY = /^(-|(2[4-9]|[3-9]\d|\d{3,}):)/;

function partsOf(days: number): { date: string; time: string } {
  const moment = new Date(Math.round((DAY_ZERO + days * DAY_MS) / 1000) * 1000);
  const [date = '', time = ''] = (moment.toJSON() ?? '').split(/[T.]/);
  return { date, time };
}

function fromMoment({ type }: Input, { shown, stored }: Formatted): string {
  const { date, time } = partsOf(stored);
  const hasDate = Math.abs(stored) >= FIRST_DATE;
  if (type === 'date') return hasDate && date ? date : shown;
  if (type !== 'time' || BEYOND_A_DAY.test(shown) || (hasDate && Number.isInteger(stored) && !shown.includes(':')))
    return shown;
  return shown.includes(time.slice(-3)) ? time : time.slice(0, -3);
}

/** The size of the number that a cell shows. Its digits tell, whatever the language, the currency and the grouping. */
function sizeShown({ shown, stored }: Formatted): number | undefined {
  const size = Math.abs(stored);
  const [, mantissa, exponent] = /(\d+(?:[.,]\d+)?)E([-+]\d+)/i.exec(shown) ?? [];
  if (mantissa) return Number(`${mantissa.replace(',', '.')}e${exponent}`);
  const [, whole = 0, over, under] = /^\D*(?:(\d+) +)?(\d+) *\/ *(\d+)\D*$/.exec(shown) ?? [];
  if (under) return withoutNoise(Number(whole) + Number(over) / Number(under));
  const digitsOf = (text: string): string => text.replace(/\D/g, '');
  const digits = digitsOf(shown) || '0';
  for (let places = 0; places <= 2 * MOST_DIGITS; places += 1) {
    const candidate = Number(`${digits}e-${places}`);
    if (Math.abs(candidate - size) <= 0.5 * 10 ** -places + size * 10 ** -MOST_DIGITS) return candidate;
  }
  // A unit such as m2 has digits of its own, and ### is a format that could not be drawn.
  return digits.includes(digitsOf(valueAsText(size))) || /^#+$/.test(shown) ? size : undefined;
}

/** A format may also put a plain percent sign after a number that it leaves as it is. */
function isPercentage({ shown, stored }: Formatted): boolean {
  const figure = Number.parseFloat(shown.replace(',', '.').replace(/[^\d.]/g, ''));
  const size = Math.abs(stored);
  return shown.includes('%') && Math.abs(figure - size * 100) <= Math.abs(figure - size);
}

function numberShown(cell: Formatted): number | undefined {
  const size = sizeShown(cell);
  return size && Math.sign(cell.stored) * size;
}

function fromNumber(cell: Formatted, rounded: Answers['rounded']): Reading {
  const { shown, stored } = cell;
  if (isPercentage(cell)) return { value: shown };
  const seen = numberShown(cell);
  const isExact = seen !== undefined && Math.abs(seen - stored) <= Math.min(Math.abs(stored), 1) * NOISE;
  if (seen !== undefined && (isExact || rounded === 'shown')) return { value: seen };
  if (rounded === 'stored') return { value: stored, seen };
  const problem = `It shows ${quote(shown)} and holds ${valueAsText(stored)}.`;
  if (seen === undefined) return { problem, usage: 'Change its format, or use --rounded stored.', ask: 'rounded' };
  return { problem, usage: 'Say which is meant with --rounded shown or --rounded stored.', ask: 'rounded' };
}

export function readFormatted(input: Input, cell: Formatted, rounded: Answers['rounded']): Reading {
  const { shown, stored, kind } = cell;
  if (kind === 'moment') return { value: fromMoment(input, cell) };
  if (input.type === 'boolean' || Math.abs(stored) >= 10 ** MOST_DIGITS) return { value: stored };
  if (kind === 'truth') return { value: shown };
  if (input.type === 'number') return fromNumber(cell, rounded);
  const isOption = (text: string): boolean => input.options?.includes(text) ?? false;
  return { value: !isOption(shown) && isOption(valueAsText(stored)) ? stored : shown };
}

function plainMoments(days: number): string[] {
  const { date, time } = partsOf(days);
  const shortTime = time.replace(/:00$/, '');
  return [date, shortTime, `${date} ${shortTime}`];
}

/** The cell without its format, or with a part of it. A row may have been sent so, by another choice or version. */
export function plainReadings(cell: Formatted): unknown[] {
  const { shown, stored, kind, shift } = cell;
  if (kind === 'truth') return [stored === 1];
  if (kind === 'moment') return [stored - shift, ...plainMoments(stored), ...plainMoments(stored - shift)];
  const padded = Array.from(shown, (_, width) => String(stored).padStart(width + 1, '0'));
  const figure = /\d[\d -]*\d/.exec(shown)?.[0];
  return [stored, numberShown(cell), `${withoutNoise(stored * 100)}%`, figure, ...padded];
}
