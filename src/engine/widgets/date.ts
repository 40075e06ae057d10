import { isIsoDate, monthOf, readDate, safePatternOf } from '../../base/dates.js';
import { quote } from '../../base/text.js';
import { WAITS } from '../../base/time-limits.js';
import { waitUntilIdle } from '../../browser/idle.js';
import type { Reading } from '../../decide/same-value.js';
import { valueAsText } from '../../definition/inputs.js';
import type { Calendar } from '../../injected/calendar.js';
import { clickOn } from '../clicking.js';
import { StepFailure } from '../failure.js';
import type { Handle, PageContext } from '../page-context.js';
import { waitFor } from '../waiting.js';
import { selectIndexes } from './native.js';
import { confirmPicker, text } from './text.js';
import { pressEnter, replaceText } from './typing.js';
import { confirm, type OpenField, unfit, type Widget } from './widget.js';

const MOST_TURNS = 1500;

function isoOf(field: OpenField, given: string): string {
  const [iso, other] = readDate(given);
  if (iso === undefined || other !== undefined)
    throw unfit(field, `${quote(field.state.label)} takes a date as YYYY-MM-DD, not ${quote(given)}.`);
  return iso;
}

function awaitCalendar(
  context: PageContext,
  { frame, ref }: OpenField,
  iso: string,
  isReady: (calendar: Calendar | undefined) => boolean,
  patienceMs = WAITS.picker,
): Promise<Calendar | undefined> {
  return waitFor(context, () => frame.call('calendarOf', ref, iso), isReady, patienceMs);
}

/** Puts a number in a box, or picks the option that is that number or that month. False if there is none. */
async function setNumber(context: PageContext, part: Handle, number: number, digits: number): Promise<boolean> {
  const { kind, options, language } = await part.frame.call('fieldState', part.ref);
  if (kind !== 'select') {
    await replaceText(context, part, 'A part of the date', String(number).padStart(digits, '0'), true);
    return true;
  }
  const index = options.findIndex(
    ({ label, disabled }) => !disabled && (Number(label) || monthOf(label, language)) === number,
  );
  if (index >= 0) await selectIndexes(context, part, [index]);
  return index >= 0;
}

async function turnOnce(
  context: PageContext,
  field: OpenField,
  calendar: Calendar,
  iso: string,
  mayJump: boolean,
): Promise<boolean> {
  const { frame } = field;
  const [year = 0, month = 0] = iso.split('-').map(Number);
  const { yearField, monthField, turners } = calendar;
  const [jumper, number] = year === calendar.year ? [monthField, month] : [yearField, year];
  if (mayJump && jumper && (await setNumber(context, { frame, ref: jumper }, number, 1))) return true;
  const months = (year - calendar.year) * 12 + month - calendar.month;
  const way = months > 0 ? 'next' : 'previous';
  const ref = (Math.abs(months) > 6 && turners[`${way} year`]) || turners[`${way} month`];
  if (ref) await clickOn(context, { frame, ref }, "The calendar's arrow");
  return ref !== undefined;
}

async function pickDay(context: PageContext, field: OpenField, opened: Calendar, iso: string): Promise<void> {
  const refusal = (): StepFailure => unfit(field, `The calendar of ${quote(field.state.label)} does not offer ${iso}.`);
  let calendar = opened;
  let mayJump = true;
  for (let turns = 0; !calendar.day; turns += 1) {
    if (turns === MOST_TURNS || !(await turnOnce(context, field, calendar, iso, mayJump))) throw refusal();
    const { year, month } = calendar;
    const hasTurned = (now: Calendar | undefined): boolean =>
      now !== undefined && (now.year !== year || now.month !== month);
    const now = await awaitCalendar(context, field, iso, hasTurned);
    if (!now || (!hasTurned(now) && !mayJump)) throw refusal();
    mayJump &&= hasTurned(now);
    calendar = now;
  }
  // A calendar that slides keeps the old month's days for a moment.
  await waitUntilIdle(context.session);
  const day = (await awaitCalendar(context, field, iso, (now) => now?.day !== undefined))?.day;
  if (!day || day.isDisabled) throw refusal();
  await clickOn(context, { frame: field.frame, ref: day.ref }, `The day ${iso}`);
}

async function openCalendar(context: PageContext, field: OpenField, iso: string): Promise<Calendar | undefined> {
  const { frame, ref, state } = field;
  const isThere = (calendar: Calendar | undefined): boolean => calendar !== undefined;
  // What the last field does as it is left must not be waited for as a calendar would be.
  await frame.call('blur');
  await waitUntilIdle(context.session, 'glance');
  await clickOn(context, field, quote(state.label));
  await waitUntilIdle(context.session);
  const hasBegun = !state.takesTyping || (await frame.call('isOpening'));
  const calendar = await awaitCalendar(context, field, iso, isThere, hasBegun ? undefined : 0);
  const button = calendar || state.takesTyping ? undefined : await frame.call('calendarButtonOf', ref);
  if (!button) return calendar;
  await clickOn(context, { frame, ref: button }, "The calendar's button");
  return awaitCalendar(context, field, iso, isThere);
}

async function closeCalendar(context: PageContext, field: OpenField, iso: string): Promise<void> {
  const isGone = (calendar: Calendar | undefined): boolean => calendar === undefined;
  await confirmPicker(context, field);
  if (!(await awaitCalendar(context, field, iso, isGone, WAITS.closing))) return;
  await context.session.tab.press('Escape');
  await awaitCalendar(context, field, iso, isGone, WAITS.closing);
}

/** Typed where the box says how; else picked in its calendar, which writes it in the site's own format. */
export const date: Widget = async (context, field, value) => {
  const { frame, state } = field;
  const given = valueAsText(value);
  if (state.takesTyping && !isIsoDate(given)) return text(context, field, value);
  const iso = isoOf(field, given);
  await frame.call('noteWhatIsShown');
  if (state.takesTyping && state.datePattern) {
    const reading = await text(context, field, iso);
    await waitUntilIdle(context.session);
    if (!(await frame.call('calendarOf', field.ref, iso))) return reading;
    await pressEnter(context, field);
    await closeCalendar(context, field, iso);
    return confirm(context, field, reading);
  }
  const calendar = await openCalendar(context, field, iso);
  if (!calendar && !state.takesTyping)
    throw new StepFailure('broken', `${quote(state.label)} is read-only, and opens no calendar.`);
  if (!calendar)
    return text(context, { ...field, state: { ...state, datePattern: safePatternOf(state.language) } }, iso);
  await pickDay(context, field, calendar, iso);
  await closeCalendar(context, field, iso);
  const isRight = (reading: Reading): boolean =>
    readDate(String(reading).replace(/(?<=^\d\d?[-/.]\d\d?[-/.])(?=\d\d$)/, iso.slice(0, 2))).includes(iso) ||
    readDate(String(reading), state.language).includes(iso);
  return confirm(context, field, iso, isRight);
};

export const dateParts: Widget = async (context, field, value) => {
  const { frame, ref } = field;
  const iso = isoOf(field, valueAsText(value));
  const [year = 0, month = 0, day = 0] = iso.split('-').map(Number);
  // The day comes last, since the month decides how many there are.
  for (const [part, number] of [
    ['year', year],
    ['month', month],
    ['day', day],
  ] as const) {
    const isSet = await setNumber(context, { frame, ref: await frame.call('partOfDate', ref, part) }, number, 2);
    if (!isSet) throw unfit(field, `${quote(field.state.label)} does not offer the ${part} ${number}.`);
  }
  return confirm(context, field, iso);
};
