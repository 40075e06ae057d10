import { suggestion } from '../../base/text.js';
import type { Values } from '../../definition/inputs.js';
import type { FieldError } from '../../definition/parameters.js';
import { DATE_PARTS, type Reference, referencesIn, renderData } from '../../definition/template.js';
import { DAY_MS, readingAt } from './wall-clock.js';

/** `{{today-1}}` and its kin. They are reckoned on a reading of the clock, where every day has 24 hours. */

function inMonth(day: Date, monthsLater: number, date: number): number {
  return Date.UTC(day.getUTCFullYear(), day.getUTCMonth() + monthsLater, date);
}

const ANCHORS = new Map<string, (today: Date) => number>([
  ['today', (today) => today.getTime()],
  ['yesterday', (today) => today.getTime() - DAY_MS],
  ['tomorrow', (today) => today.getTime() + DAY_MS],
  ['week_start', (today) => today.getTime() - ((today.getUTCDay() + 6) % 7) * DAY_MS],
  ['month_start', (today) => inMonth(today, 0, 1)],
  ['month_end', (today) => inMonth(today, 1, 0)],
  ['last_month_start', (today) => inMonth(today, -1, 1)],
  ['last_month_end', (today) => inMonth(today, 0, 0)],
]);

function dateOf({ name, part }: Reference, today: Date): string | undefined {
  const [, anchor = '', days = '0'] = /^(\w+)([+-]\d{1,4})?$/.exec(name.replace(/\s*([+-])\s*/, '$1')) ?? [];
  const start = ANCHORS.get(anchor)?.(today);
  if (start === undefined || (part !== undefined && !DATE_PARTS.includes(part))) return undefined;
  return new Date(start + Number(days) * DAY_MS).toISOString().slice(0, 10);
}

function unknownDate(field: string, { name, part }: Reference): FieldError {
  const known = [...ANCHORS.keys()];
  const advice = `There are ${known.join(', ')}; each can have days added or taken away, as in {{today-7}}.`;
  const written = part === undefined ? name : `${name}.${part}`;
  return { field, message: `{{${written}}} is not a date that a schedule knows.${suggestion(name, known)} ${advice}` };
}

/** The parameters of the firing at that time. */
export function parametersAt(
  given: Record<string, unknown>,
  time: Date,
  timeZone: string,
): { parameters: Record<string, unknown>; errors: FieldError[] } {
  const today = new Date(readingAt(time.getTime(), timeZone));
  const dates: Values = {};
  const errors: FieldError[] = [];
  for (const [field, value] of Object.entries(given)) {
    for (const reference of referencesIn(value)) {
      const date = dateOf(reference, today);
      if (date === undefined) errors.push(unknownDate(field, reference));
      else dates[reference.name] = date;
    }
  }
  return { parameters: renderData(given, dates), errors };
}
