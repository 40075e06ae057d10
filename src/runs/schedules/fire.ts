import { SCHEDULE } from '../../access/caller.js';
import { newId } from '../../base/ids.js';
import { holdsSealed } from '../../base/secret.js';
import { secretNamesOf } from '../../definition/secret-inputs.js';
import type { Db } from '../../store/database.js';
import { addNotices } from '../../store/notices.js';
import { lockedRun, type Run } from '../../store/runs.js';
import {
  claimFiring,
  type Firing,
  latestFirings,
  openFirings,
  type Schedule,
  updateFiring,
  updateSchedule,
} from '../../store/schedules.js';
import { endUnstarted } from '../cancellation.js';
import type { Dispatcher } from '../dispatcher.js';
import { SERVER } from '../ledger.js';
import { inputsOf } from '../secret-parameters.js';
import { admit } from '../wbt-admission.js';
import { parametersAt } from './relative-dates.js';
import type { Due } from './timing.js';
import { DAY_MS } from './wall-clock.js';

/** A request lasts a day, so without this a daily firing would always find yesterday's in its way. */
const GIVES_WAY_MS = DAY_MS / 2;

function givesWay(run: Run, { due_at }: Firing, next: Date): boolean {
  return run.status === 'waiting' && run.writes.length === 0 && next.getTime() - due_at.getTime() >= GIVES_WAY_MS;
}

/** Ends the runs that have waited long for the owner, and gives their ids. Undefined if an earlier run stays in the way. */
async function cancelStaleRuns(db: Db, schedule: Schedule, due_at: Date): Promise<string[] | undefined> {
  const ended: string[] = [];
  for (const { firing } of await openFirings(db, schedule.id)) {
    const run = await lockedRun(db, firing.run_id ?? '');
    if (!run || run.finished_at) continue;
    if (!givesWay(run, firing, due_at)) return undefined;
    const message = 'The owner did not answer before the next firing, which takes its place.';
    await endUnstarted(db, run, { status: 'cancelled', message }, SERVER);
    ended.push(run.id);
  }
  return ended;
}

/** Of those skipped behind one run, the owner is told of the first. */
async function noteSkipped(db: Db, schedule: Schedule, id: string): Promise<boolean> {
  const [, before] = await latestFirings(db, schedule.id, 2);
  const isNews = before?.firing.fate !== 'skipped';
  await updateFiring(db, id, { fate: 'skipped', news: isNews ? 'skipped' : 'none' });
  return isNews;
}

/**
 * Records what has come due, and admits the run, in one transaction: a crash leaves both or neither.
 * Gives the ids of the firings that the owner is told of.
 */
export async function fire(dispatcher: Dispatcher, schedule: Schedule, due: Due): Promise<string[]> {
  const { services } = dispatcher;
  const { id: schedule_id } = schedule;
  const told: string[] = [];
  let replaced: string[] | undefined;

  async function noteMissed(db: Db, { last, count }: NonNullable<Due['missed']>): Promise<void> {
    const id = newId('fir');
    if (await claimFiring(db, { id, schedule_id, due_at: last, count, fate: 'missed', news: 'missed' })) told.push(id);
  }

  async function begin(db: Db, due_at: Date): Promise<Run | undefined> {
    const id = newId('fir');
    if (!(await claimFiring(db, { id, schedule_id, due_at, fate: 'started' }))) return undefined;
    replaced = await cancelStaleRuns(db, schedule, due_at);
    if (!replaced) {
      if (await noteSkipped(db, schedule, id)) told.push(id);
      return undefined;
    }
    const { run, isRepeat } = await admit({ ...services, db }, SCHEDULE, {
      wbt: services.catalog.get(schedule.wbt_id),
      parameters: parametersAt(schedule.parameters, due_at, schedule.time_zone).parameters,
      key: `${schedule_id}@${due_at.toISOString()}`,
      isDry: false,
    });
    await updateFiring(db, id, { run_id: run.id });
    return isRepeat ? undefined : run;
  }

  const wbt = services.catalog.find(schedule.wbt_id);
  // The key cannot be fetched inside the transaction.
  const hasSecrets = wbt && secretNamesOf(await inputsOf(services, wbt)).length > 0;
  if (hasSecrets || holdsSealed(schedule.parameters)) await services.vault.parameterKey();
  const run = await services.db.transaction(async (db) => {
    await updateSchedule(db, schedule_id, { decided_until: due.until });
    if (due.missed) await noteMissed(db, due.missed);
    const begun = due.run && (await begin(db, due.run));
    for (const id of told) await addNotices(db, 'firing', id);
    return begun;
  });
  for (const id of replaced ?? []) dispatcher.abort(id);
  if (run?.status === 'queued') dispatcher.start(run);
  services.requests.changed.emit();
  dispatcher.changed.emit();
  return told;
}
