import { isIsoDate, monthOf, readDate, safePatternOf } from '../../base/dates.js';
import { quote } from '../../base/text.js';
import { WAITS } from '../../base/time-limits.js';
import { waitUntilIdle } from '../../browser/idle.js';
import { type Reading, showsTyped } from '../../decide/same-value.js';
import { daysIn, patternShowing, showsDays } from '../../decide/spellings.js';
import { type Value, valueAsText } from '../../definition/inputs.js';
import type { Calendar } from '../../injected/calendar.js';
import { clickOn } from '../clicking.js';
import { StepFailure } from '../failure.js';
import type { Handle, PageContext } from '../page-context.js';
import { waitFor } from '../waiting.js';
import { itemsIn } from './chips.js';
import { selectIndexes } from './native.js';
import { confirmPicker } from './picker.js';
import { text } from './text.js';
import { pressEnter, replaceText } from './typing.js';
import { confirm, notTaken, type OpenField, type Proof, unfit, type Widget } from './widget.js';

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
    await replaceText(context, part, 'A part of the date', String(number).padStart(digits, '0'), 'keys');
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
  if (field.isOpen) return awaitCalendar(context, field, iso, isThere);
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

export async function pickDays(context: PageContext, field: OpenField, days: readonly string[]): Promise<void> {
  for (const day of days) {
    const calendar = await awaitCalendar(context, field, day, (now) => now !== undefined);
    if (!calendar) throw new StepFailure('broken', `${quote(field.state.label)} shows no calendar for ${day}.`);
    await pickDay(context, field, calendar, day);
  }
}

function confirmDays(context: PageContext, field: OpenField, days: readonly string[]): Promise<Proof> {
  const { language } = field.state;
  const isRight = (reading: Reading): boolean => showsDays(itemsIn(reading).join(' '), days, language);
  return confirm(context, field, days.join(' - '), isRight);
}

/** A calendar that stays open after typing takes the date at Enter. */
async function typeDays(
  context: PageContext,
  field: OpenField,
  given: string,
  datePattern: string | undefined,
): Promise<Proof> {
  const { frame, ref } = field;
  const [day = ''] = daysIn(given);
  const state = { ...field.state, datePattern };
  const typed = await text(context, { ...field, state, mayLeave: false, isOpen: true }, given);
  await waitUntilIdle(context.session);
  if (await frame.call('calendarOf', ref, day)) {
    await pressEnter(context, field);
    await closeCalendar(context, field, day);
  }
  if (field.mayLeave) await frame.call('leaveBox', ref);
  const isRight = (reading: Reading): boolean =>
    showsTyped(String(typed.value), reading, field.state.language) ||
    (isIsoDate(given) && String(readDate(String(reading), field.state.language)) === given);
  return confirm(context, field, typed.value, isRight);
}

/** Enter would have an open calendar put a day of its own in. */
async function typeAsGiven(context: PageContext, field: OpenField, value: Value): Promise<Proof> {
  const proof = await text(context, { ...field, isOpen: true, mayPressEnter: false }, value);
  if (await field.frame.call('calendarOf', field.ref, '')) await closeCalendar(context, field, '');
  return confirm(context, field, proof.value);
}

/** After the days of a value have been clicked. They have shown how the box writes a day, and a time is typed behind that. */
export async function confirmPicked(context: PageContext, field: OpenField, given: string): Promise<Proof> {
  const days = daysIn(given);
  const [first = ''] = days;
  await closeCalendar(context, field, first);
  const proof = await confirmDays(context, field, days);
  const shown = String(proof.value);
  if (!/\d:\d/.test(given) || shown.includes(given.slice(first.length + 1))) return proof;
  const pattern = patternShowing(shown, first, field.state.language);
  if (pattern && field.state.takesTyping) return typeDays(context, field, given, pattern);
  throw notTaken(field, given, shown);
}

/** A box that takes no typing is emptied by its own button, or by the key for that. */
async function clear(context: PageContext, field: OpenField): Promise<Proof> {
  const { frame, ref, state } = field;
  const button = state.value === '' ? undefined : await frame.call('clearerOf', ref);
  if (button) await clickOn(context, { frame, ref: button }, `The button that clears ${quote(state.label)}`);
  else if (state.value !== '' && (await frame.call('focus', ref))) await context.session.tab.press('Backspace');
  return confirm(context, field, '');
}

/** Typed where the box says how; else picked in its calendar, which writes it in the site's own format. */
export const date: Widget = async (context, field, value) => {
  const { frame, ref, state } = field;
  const written = valueAsText(value);
  if (written === '' && !state.takesTyping) return clear(context, field);
  if (!field.isOpen) await frame.call('noteWhatIsShown', ref);
  if (state.takesTyping && daysIn(written).length === 0) return typeAsGiven(context, field, value);
  const given = daysIn(written).length > 0 ? written : isoOf(field, written);
  const days = daysIn(given);
  const [first = ''] = days;
  if (state.takesTyping && state.datePattern) return typeDays(context, field, given, state.datePattern);
  if (state.hasPicker && isIsoDate(given)) {
    await frame.call('assign', await frame.call('pickerOf', ref), given);
    return confirmDays(context, field, days);
  }
  if (!(await openCalendar(context, field, first))) {
    if (!state.takesTyping)
      throw new StepFailure('broken', `${quote(state.label)} is read-only, and opens no calendar.`);
    return typeDays(context, field, given, field.isForDates ? safePatternOf(state.language) : undefined);
  }
  await pickDays(context, field, days);
  return confirmPicked(context, field, given);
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
