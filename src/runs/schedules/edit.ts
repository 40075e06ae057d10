import { OWNER } from '../../access/caller.js';
import { WbtError } from '../../base/errors.js';
import { newId } from '../../base/ids.js';
import { fingerprint } from '../../base/json.js';
import { quote } from '../../base/text.js';
import type { TransactionHook } from '../../catalog/catalog.js';
import { keepingMasked } from '../../definition/secret-inputs.js';
import type { SchedulePlan } from '../../store/records.js';
import {
  currentSchedules,
  forgetWatchedData,
  insertSchedule,
  latestFirings,
  openFirings,
  type Schedule,
  updateSchedule,
} from '../../store/schedules.js';
import type { Wbt } from '../../store/wbts.js';
import { cancelRun } from '../cancellation.js';
import type { RunServices } from '../services.js';
import { duplicatesOf, requireFit, sealedPlan } from './plan.js';
import type { Scheduler } from './scheduler.js';

/** Making, changing, pausing and removing schedules. Each gives the schedule's id. */

const MOST_SCHEDULES = 1000;

/** By its id, or by its WBT where that has only one. */
export async function findSchedule({ db }: RunServices, idOrWbt: string): Promise<Schedule> {
  const found = (await currentSchedules(db)).filter(({ id, wbt, wbt_id }) => [id, wbt, wbt_id].includes(idOrWbt));
  const [schedule, other] = found;
  if (!schedule)
    throw new WbtError('not_found', `There is no schedule ${quote(idOrWbt)}.`, '"wbt schedule" shows those there are.');
  if (!other) return schedule;
  const choices = found.map(({ id, cron }) => `${id} (${cron})`).join(', ');
  throw new WbtError('conflict', `${schedule.wbt} has ${found.length} schedules.`, `Name one by its id: ${choices}.`);
}

async function requireNew(services: RunServices, wbt: Wbt, plan: SchedulePlan, ownId?: string): Promise<void> {
  await requireFit(services, wbt, plan);
  const duplicate = (await duplicatesOf(services, wbt, plan)).find(({ id }) => id !== ownId);
  if (!duplicate) return;
  const message = `Schedule ${duplicate.id} is for ${wbt.name} at these times and with these parameters already.`;
  throw new WbtError('conflict', message, `Nothing was changed.${duplicate.paused ? ' It is paused.' : ''}`);
}

function fromNow(): Pick<Schedule, 'active_since' | 'decided_until'> {
  const now = new Date();
  return { active_since: now, decided_until: now };
}

/** A run that has begun is left to end. */
async function cancelWaiting({ dispatcher }: Scheduler, id: string): Promise<void> {
  for (const { run } of await openFirings(dispatcher.services.db, id)) {
    const isUnstarted = run && ['queued', 'waiting'].includes(run.status) && run.writes.length === 0;
    if (isUnstarted) await cancelRun(dispatcher, run.id, OWNER);
  }
}

export function addSchedule(
  scheduler: Scheduler,
  wbt: Wbt,
  plan: SchedulePlan,
  created_by: string,
  alongside?: TransactionHook,
): Promise<string> {
  const { services } = scheduler.dispatcher;
  return scheduler.edit(async () => {
    await requireNew(services, wbt, plan);
    if ((await currentSchedules(services.db)).length >= MOST_SCHEDULES)
      throw new WbtError('too_large', `There are ${MOST_SCHEDULES} schedules already.`, 'Remove one first.');
    const id = newId('sch');
    await services.db.transaction(async (db) => {
      await alongside?.(db);
      await insertSchedule(db, { id, wbt_id: wbt.id, ...plan, created_by, ...fromNow() });
    });
    return id;
  });
}

/** One that was paused for not fitting its WBT goes on, now that it does. */
export function changeSchedule(scheduler: Scheduler, name: string, changes: Partial<SchedulePlan>): Promise<string> {
  const { services } = scheduler.dispatcher;
  return scheduler.edit(async () => {
    const schedule = await findSchedule(services, name);
    const parameters = keepingMasked(changes.parameters ?? schedule.parameters, schedule.parameters);
    const plan = await sealedPlan(services, wbtOf(services, schedule), { ...schedule, ...changes, parameters });
    await requireNew(services, wbtOf(services, schedule), plan, schedule.id);
    const watchOf = ({ parameters, notify }: SchedulePlan): string => fingerprint([parameters, notify]);
    if (watchOf(plan) !== watchOf(schedule)) await forgetWatchedData(services.db, schedule.id);
    await updateSchedule(services.db, schedule.id, {
      ...plan,
      ...fromNow(),
      paused: schedule.paused && schedule.problem === null,
      problem: null,
    });
    return schedule.id;
  });
}

function wbtOf({ catalog }: RunServices, { id, wbt, wbt_id }: Schedule): Wbt {
  const current = catalog.find(wbt_id);
  if (current) return current;
  throw new WbtError('conflict', `${wbt} was removed.`, `Remove its schedule too: wbt schedule remove ${id}`);
}

export function pauseSchedule(scheduler: Scheduler, name: string): Promise<string> {
  const { services } = scheduler.dispatcher;
  return scheduler.edit(async () => {
    const { id } = await findSchedule(services, name);
    await updateSchedule(services.db, id, { paused: true });
    await cancelWaiting(scheduler, id);
    return id;
  });
}

/** What fell into the pause is neither run nor counted as missed. */
export function resumeSchedule(scheduler: Scheduler, name: string): Promise<string> {
  const { services } = scheduler.dispatcher;
  return scheduler.edit(async () => {
    const schedule = await findSchedule(services, name);
    if (!schedule.paused) return schedule.id;
    await requireFit(services, wbtOf(services, schedule), schedule);
    await updateSchedule(services.db, schedule.id, { paused: false, problem: null, ...fromNow() });
    return schedule.id;
  });
}

/** Takes it out of the Inbox until another firing goes wrong. One that WBT has paused stays paused, as if by the owner. */
export function dismissSchedule(scheduler: Scheduler, name: string): Promise<string> {
  const { services } = scheduler.dispatcher;
  return scheduler.edit(async () => {
    const { id } = await findSchedule(services, name);
    const last = (await latestFirings(services.db, id, 2)).find(({ run }) => run?.finished_at !== null);
    await updateSchedule(services.db, id, { problem: null, dismissed_until: last?.firing.due_at });
    return id;
  });
}

/** Its firings and runs stay on record. */
export function removeSchedule(scheduler: Scheduler, name: string, alongside?: TransactionHook): Promise<string> {
  const { services } = scheduler.dispatcher;
  return scheduler.edit(async () => {
    const { id } = await findSchedule(services, name);
    await services.db.transaction(async (db) => {
      await alongside?.(db);
      await updateSchedule(db, id, { removed_at: new Date() });
      await forgetWatchedData(db, id);
    });
    await cancelWaiting(scheduler, id);
    await services.requests.withdraw(
      ({ subject: { change } }) => change?.action === 'unschedule' && change.schedule_id === id,
    );
    return id;
  });
}
