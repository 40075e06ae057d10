import { isSupervised } from '../../catalog/parts.js';
import type { Written } from '../../decide/verdict.js';
import type { RunStatus, SchedulePlan } from '../../store/records.js';
import type { DataChanges } from '../../store/schedule-schema.js';
import { countNotRun, type FiringWithRun, latestFirings, type Schedule } from '../../store/schedules.js';
import { resultOf } from '../result.js';
import type { RunServices } from '../services.js';
import { summaryOf } from './change-words.js';
import { cronInWords, timeInWords } from './cron.js';
import { currentNeed, type Need } from './needs.js';
import { comingFirings, MOST_COUNTED } from './timing.js';
import { DAY_MS } from './wall-clock.js';

/** Schedules and firings as every channel shows them. */

export interface TimeView {
  at: string;
  /** In the schedule's time zone. */
  local: string;
}

export interface FiringView extends TimeView {
  status: RunStatus | 'missed' | 'skipped';
  message: string;
  seen?: string;
  /** Of `missed`: how many in a row. */
  count?: number;
  run_id?: string;
  written?: Written;
  /** What its run found to have changed. `message` sums that up. */
  changes?: DataChanges;
}

export interface ScheduleView extends SchedulePlan {
  schedule_id: string;
  wbt: string;
  wbt_id: string;
  /** The cron expression in words. */
  when: string;
  paused: boolean;
  /** Why it was paused, where the owner did not do that. */
  problem?: string;
  /** Why it is in the Inbox, if it is. */
  need?: Need;
  needs_approval: boolean;
  created_by: string;
  next_firings: TimeView[];
  last_firing?: FiringView;
  /** Firings that were missed or skipped. */
  not_run_in_7_days: number;
}

export const NEXT_SHOWN = 3;

export function timeView(time: Date, timeZone: string): TimeView {
  return { at: time.toISOString(), local: timeInWords(time, timeZone) };
}

function missedInWords(count: number): string {
  const reason = 'the computer was asleep or WBT was not running.';
  if (count === 1) return `It was not run: ${reason}`;
  return `${count}${count < MOST_COUNTED ? '' : ' or more'} firings up to this one were not run: ${reason}`;
}

export function firingView({ time_zone }: Schedule, { firing, run }: FiringWithRun): FiringView {
  const { due_at, fate, count, changes } = firing;
  const time = timeView(due_at, time_zone);
  if (run) {
    const { status, message, seen, run_id, written } = resultOf(run);
    const told = changes ? summaryOf(changes) : message;
    return {
      ...time,
      status,
      message: status === 'waiting' ? 'It waits for the owner.' : told,
      seen,
      run_id,
      written,
      changes: changes ?? undefined,
    };
  }
  if (fate === 'missed') return { ...time, status: 'missed', message: missedInWords(count), count };
  return { ...time, status: 'skipped', message: 'It was not run: the run of an earlier firing had not ended.' };
}

export async function scheduleView(services: RunServices, schedule: Schedule): Promise<ScheduleView> {
  const { db, catalog } = services;
  const { id, wbt, wbt_id, cron, time_zone, parameters, if_missed, notify, paused, problem, created_by } = schedule;
  const now = new Date();
  const current = catalog.find(wbt_id);
  const [last] = await latestFirings(db, id, 1);
  const coming = paused ? [] : comingFirings(schedule, now, NEXT_SHOWN);
  return {
    schedule_id: id,
    wbt,
    wbt_id,
    cron,
    time_zone,
    when: cronInWords(cron),
    parameters,
    if_missed,
    notify,
    paused,
    problem: problem ?? undefined,
    need: await currentNeed(services, schedule),
    needs_approval: current !== undefined && isSupervised(catalog, current),
    created_by,
    next_firings: coming.map((time) => timeView(time, time_zone)),
    last_firing: last && { ...firingView(schedule, last), changes: undefined },
    not_run_in_7_days: await countNotRun(db, id, new Date(now.getTime() - 7 * DAY_MS)),
  };
}
