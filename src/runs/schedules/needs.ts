import { counted } from '../../base/text.js';
import { partsUsedBy } from '../../catalog/parts.js';
import { everyStepOf } from '../../definition/definition.js';
import { runsParts } from '../../definition/steps.js';
import { requestById } from '../../store/requests.js';
import type { Run } from '../../store/runs.js';
import {
  type FiringWithRun,
  hasSucceededSince,
  type Schedule,
  tellingFirings,
  unwrittenFirings,
} from '../../store/schedules.js';
import type { RunServices } from '../services.js';
import { hasGaps } from './data-changes.js';
import { wentWrong } from './notify-policy.js';
import { firingsAfter } from './timing.js';
import { DAY_MS } from './wall-clock.js';

/** Why a schedule is in the Inbox. It is worked out from its firings, so it ends with its cause. */

export interface Need {
  reason: 'paused' | 'missed' | 'unanswered' | 'failing' | 'incomplete' | 'unwritten';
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

async function needOfLatest({ db, catalog }: RunServices, schedule: Schedule): Promise<Need | undefined> {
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

/** A loop finds the rows that it missed on its list again. Any other write that failed stays missing. */
async function needOfEarlier({ db, catalog }: RunServices, schedule: Schedule): Promise<Need | undefined> {
  const definition = catalog.find(schedule.wbt_id)?.definition;
  if (schedule.paused || definition?.wbt_type !== 'submitting_form') return undefined;
  const steps = [definition, ...partsUsedBy(catalog, definition).map((part) => part.definition)].flatMap(everyStepOf);
  if (steps.some((step) => step.do === 'each' && runsParts(step))) return undefined;
  const [first, ...others] = await unwrittenFirings(db, schedule);
  if (!first) return undefined;
  const day = first.toLocaleDateString('sv', { timeZone: schedule.time_zone });
  const more = others.length > 0 ? `, and ${counted(others.length, 'later one')},` : '';
  return {
    reason: 'unwritten',
    message: `Its firing of ${day}${more} did not write what it was to. Run it with those values, or dismiss this.`,
  };
}

export async function currentNeed(services: RunServices, schedule: Schedule): Promise<Need | undefined> {
  if (schedule.problem !== null) return { reason: 'paused', message: schedule.problem };
  return (await needOfLatest(services, schedule)) ?? needOfEarlier(services, schedule);
}
