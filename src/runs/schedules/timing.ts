import { Cron } from 'croner';
import type { SchedulePlan } from '../../store/records.js';
import { DAY_MS, MINUTE_MS, momentOf, readingAt } from './wall-clock.js';

/** When a schedule fires. Nothing here reads the clock. */

export type Timing = Pick<SchedulePlan, 'cron' | 'time_zone'>;

export interface ActiveTiming extends Timing, Pick<SchedulePlan, 'if_missed'> {
  active_since: Date;
  decided_until: Date;
}

export interface Due {
  /** The time of the firing that is to run now. */
  run?: Date;
  missed?: { last: Date; count: number };
  /** The latest of all these. */
  until: Date;
}

/** A firing that is no later than this is on time. */
const GRACE_MS = 5 * MINUTE_MS;
export const MOST_COUNTED = 1000;

const OF_EVERY_HOUR = /^(@hourly|\S+ (\*|\*\/1|0-23) )/;

/**
 * What fires in every hour keeps its pace when the clocks change. Any other time of day fires once. Croner would repeat
 * or drop those of "0,30 2 * * *", so for these it is asked about readings of the clock alone.
 */
export function firingsAfter({ cron, time_zone }: Timing, after: Date, count: number): Date[] {
  if (OF_EVERY_HOUR.test(cron)) return new Cron(cron, { timezone: time_zone, mode: '5-part' }).nextRuns(count, after);
  const pattern = new Cron(cron, { utcOffset: 0, mode: '5-part' });
  const times: Date[] = [];
  let reading = pattern.nextRun(new Date(readingAt(after.getTime(), time_zone)));
  while (reading && times.length < count) {
    const time = new Date(momentOf(reading.getTime(), time_zone));
    if (time > (times.at(-1) ?? after)) times.push(time);
    reading = pattern.nextRun(reading);
  }
  return times;
}

/** The last firing up to `end`, given the first. By halving, since a year's sleep can hold half a million. */
function lastUpTo(timing: Timing, first: Date, end: Date): Date {
  let last = first;
  let limit = end.getTime();
  while (last.getTime() < limit) {
    const middle = Math.floor((last.getTime() + limit) / 2);
    const [next] = firingsAfter(timing, new Date(middle), 1);
    if (next && next <= end) last = next;
    else limit = middle;
  }
  return last;
}

function countUpTo(timing: Timing, first: Date, last: Date): number {
  const room = Math.min(MOST_COUNTED - 1, Math.ceil((last.getTime() - first.getTime()) / MINUTE_MS));
  return 1 + firingsAfter(timing, first, room).filter((time) => time <= last).length;
}

/**
 * Firings count from what was last decided, so a clock that is set back repeats nothing. If that lies over a day ahead,
 * the clock was wrong then, and the schedule goes on from now: the record of firings still refuses a time that it has.
 */
function countedFrom({ active_since, decided_until }: ActiveTiming, now: Date): Date {
  if (decided_until.getTime() - now.getTime() <= DAY_MS) return decided_until;
  return new Date(Math.max(active_since.getTime(), now.getTime() - MINUTE_MS));
}

/** The firings that are yet to be decided; the first of them may be due. */
export function comingFirings(timing: ActiveTiming, now: Date, count: number): Date[] {
  return firingsAfter(timing, countedFrom(timing, now), count);
}

/** Of all that has come due, only the latest may run. */
export function dueAt(timing: ActiveTiming, now: Date): Due | undefined {
  const [first] = comingFirings(timing, now, 1);
  if (!first || first > now) return undefined;
  const latest = lastUpTo(timing, first, now);
  const missedUpTo = (last: Date): Due['missed'] => ({ last, count: countUpTo(timing, first, last) });
  const mayRun = timing.if_missed === 'run' || now.getTime() - latest.getTime() <= GRACE_MS;
  if (!mayRun) return { missed: missedUpTo(latest), until: latest };
  const missed = latest > first ? missedUpTo(lastUpTo(timing, first, new Date(latest.getTime() - 1))) : undefined;
  return { run: latest, missed, until: latest };
}
