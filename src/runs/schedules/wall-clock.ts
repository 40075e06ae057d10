import { memoised } from '../../base/memo.js';

/** What the clocks of a time zone show. A reading is the number that the same date and time would have in UTC. */

export const MINUTE_MS = 60_000;
export const DAY_MS = 24 * 60 * MINUTE_MS;

const formatIn = memoised(
  (timeZone) => new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' }),
);

export function readingAt(moment: number, timeZone: string): number {
  return Date.parse(`${formatIn(timeZone).format(moment).replace(' ', 'T')}Z`);
}

/** When the clocks first reach a reading: the earlier time if they show it twice, and their jump if they skip it. */
export function momentOf(reading: number, timeZone: string): number {
  const byOffsetAt = (near: number): number => reading - (readingAt(near, timeZone) - near);
  let moment = Math.min(byOffsetAt(reading - DAY_MS), byOffsetAt(reading + DAY_MS));
  while (readingAt(moment, timeZone) < reading) moment += MINUTE_MS;
  return moment;
}
