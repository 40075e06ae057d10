import { requestById } from '../../store/requests.js';
import type { Run } from '../../store/runs.js';
import { type FiringWithRun, hasSucceededSince, type Schedule, tellingFirings } from '../../store/schedules.js';
import type { RunServices } from '../services.js';
import { hasGaps } from './data-changes.js';
import { wentWrong } from './notify-policy.js';
import { firingsAfter } from './timing.js';
import { DAY_MS } from './wall-clock.js';

/** Why a schedule is in the Inbox. It is worked out from its firings, so it ends with its cause. */

export interface Need {
  reason: 'paused' | 'missed' | 'unanswered' | 'failing' | 'incomplete';
  message: string;
}

interface Standing {
  /** Since it was last edited, resumed or dismissed: those that were missed or got a run, the latest first. */
  firings: readonly FiringWithRun[];
  /** The request of the latest run that has ended was left unanswered. */
  hasLapsed: boolean;
  /** Since that run, the WBT was edited, or has succeeded with the same parameters. */
  isMended: boolean;
  watchesChanges: boolean;
  /** The WBT only reads, and fires again within a day. */
  catchesUp: boolean;
}

const LOOKED_AT = 10;
/** That on which summer time ends. */
const LONGEST_DAY_MS = (DAY_MS * 25) / 24;

function inARow(firings: readonly FiringWithRun[], holds: (run: Run) => boolean): number {
  const runs = firings.flatMap(({ run }) => run ?? []);
  const other = runs.findIndex((run) => !holds(run));
  return other < 0 ? runs.length : other;
}

function lastRuns(count: number): string {
  if (count === 1) return 'Its last run';
  return `Its last ${count}${count < LOOKED_AT ? '' : ' or more'} runs`;
}

function hasEnded({ run }: FiringWithRun): boolean {
  return run?.finished_at !== null;
}

export function needOf({ firings, hasLapsed, isMended, watchesChanges, catchesUp }: Standing): Need | undefined {
  // A request and a run in doubt are in the Inbox themselves.
  if (firings[0]?.run?.status === 'waiting') return undefined;
  const ended = firings.filter(hasEnded);
  const run = ended[0]?.run;
  if (run === null) return { reason: 'missed', message: 'Its last firing was missed.' };
  const lacksRows = run?.result?.rows?.some(
    ({ status, written }) => status !== 'succeeded' && status !== 'denied' && written !== 'maybe',
  );
  if (!run || isMended || (!lacksRows && (run.status === 'unknown' || run.written === 'maybe'))) return undefined;
  if (hasLapsed) return { reason: 'unanswered', message: 'Its last run waited a day for you, and was cancelled.' };
  const seen = run.result?.seen ?? run.result?.message;
  const failures = inARow(ended, wentWrong);
  const mayPass = failures === 1 && run.status === 'failed' && catchesUp;
  if (failures > 0 && !mayPass) return { reason: 'failing', message: `${lastRuns(failures)} went wrong. ${seen}` };
  const partial = watchesChanges ? inARow(ended, ({ result }) => hasGaps(result ?? {})) : 0;
  if (partial < 2) return undefined;
  return { reason: 'incomplete', message: `${lastRuns(partial)} did not see everything. ${seen}` };
}

export async function currentNeed({ db, catalog }: RunServices, schedule: Schedule): Promise<Need | undefined> {
  if (schedule.problem !== null) return { reason: 'paused', message: schedule.problem };
  // The console asks after every change, and a run can hold thousands of rows.
  const [latest] = schedule.paused ? [] : await tellingFirings(db, schedule, 1);
  if (!latest || (latest.run?.status === 'succeeded' && !hasGaps(latest.run.result ?? {}))) return undefined;
  const firings = await tellingFirings(db, schedule, LOOKED_AT);
  const { firing, run } = firings.find(hasEnded) ?? latest;
  const wbt = catalog.find(schedule.wbt_id);
  const request = run?.status === 'cancelled' && run.request_id ? await requestById(db, run.request_id) : undefined;
  const isUndone = run && run.status !== 'succeeded';
  const [next] = firingsAfter(schedule, firing.due_at, 1);
  const isDaily = next !== undefined && next.getTime() - firing.due_at.getTime() <= LONGEST_DAY_MS;
  return needOf({
    firings,
    hasLapsed: request !== undefined && request.expires_at <= (run?.finished_at ?? 0),
    isMended: Boolean(run && (run.revision !== wbt?.revision || (isUndone && (await hasSucceededSince(db, run))))),
    watchesChanges: schedule.notify === 'changes',
    catchesUp: wbt?.definition.wbt_type === 'getting_data' && isDaily,
  });
}
