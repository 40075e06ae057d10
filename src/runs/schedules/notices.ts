import type { Db } from '../../store/database.js';
import type { Notice } from '../../store/notices.js';
import type { FiringNews } from '../../store/records.js';
import type { Run } from '../../store/runs.js';
import { firingBy, type Schedule, scheduleById } from '../../store/schedules.js';
import { type FiringView, firingView } from './views.js';

/** What the owner is told of a schedule, by whichever way. */

export interface ScheduleNews {
  type: FiringNews | 'paused';
  schedule: Schedule;
  /** Names only, so that a locked screen may show it. */
  title: string;
  message: string;
  firing?: FiringView;
  run?: Run;
}

const TITLES: Record<ScheduleNews['type'], (wbt: string) => string> = {
  missed: (wbt) => `A scheduled run of ${wbt} was missed`,
  skipped: (wbt) => `A scheduled run of ${wbt} was skipped`,
  failed: (wbt) => `A scheduled run of ${wbt} went wrong`,
  succeeded: (wbt) => `A scheduled run of ${wbt} succeeded`,
  changed: (wbt) => `The data of ${wbt} has changed`,
  paused: (wbt) => `The schedule of ${wbt} was paused`,
};

export type NewsSubject = Pick<Notice, 'kind' | 'subject_id'>;

/** Undefined when it no longer holds. */
export async function newsOf(db: Db, { kind, subject_id }: NewsSubject): Promise<ScheduleNews | undefined> {
  const found = kind === 'firing' ? await firingBy(db, 'id', subject_id) : undefined;
  const schedule = await scheduleById(db, found?.firing.schedule_id ?? subject_id);
  if (!schedule) return undefined;
  if (!found) {
    if (schedule.problem === null || schedule.removed_at) return undefined;
    return { type: 'paused', schedule, title: TITLES.paused(schedule.wbt), message: schedule.problem };
  }
  const { news: type } = found.firing;
  if (type === null || type === 'none') return undefined;
  const firing = firingView(schedule, found);
  const title = TITLES[type](schedule.wbt);
  return { type, schedule, title, message: firing.message, firing, run: found.run ?? undefined };
}

/** The run of a schedule that tells only of changes. Its success as such is no news to anyone. */
export async function isQuietSuccess(db: Db, run: Run): Promise<boolean> {
  const found = run.status === 'succeeded' ? await firingBy(db, 'run_id', run.id) : undefined;
  return found !== undefined && (await scheduleById(db, found.firing.schedule_id))?.notify === 'changes';
}
