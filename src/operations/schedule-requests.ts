import { clientInWords } from '../access/caller.js';
import { WbtError } from '../base/errors.js';
import { fingerprint } from '../base/json.js';
import { type Finder, isSupervised, placeInWords, usesInWords } from '../catalog/parts.js';
import { closeChange } from '../requests/changes.js';
import { passOnRefusal } from '../requests/requests.js';
import { howToAnswer } from '../runs/permission.js';
import { cronInWords, timeInWords } from '../runs/schedules/cron.js';
import { addSchedule, removeSchedule } from '../runs/schedules/edit.js';
import { type Choices, duplicatesOf, planFrom, requireFit, sealedPlan } from '../runs/schedules/plan.js';
import { firingsAfter } from '../runs/schedules/timing.js';
import { NEXT_SHOWN } from '../runs/schedules/views.js';
import type { ScheduleChange, SchedulePlan } from '../store/records.js';
import { latestOnTopic, type OwnerRequest } from '../store/requests.js';
import { currentSchedules, scheduleById } from '../store/schedules.js';
import type { Wbt } from '../store/wbts.js';
import type { Call, Reply, Services } from './operation.js';
import { replyWith } from './schedules.js';

/** Schedules that an agent asks for, and the owner's approval makes or removes. */

function planInWords({ cron, time_zone, parameters }: SchedulePlan): string {
  const given = Object.keys(parameters).length > 0 ? JSON.stringify(parameters) : 'no parameters';
  return `${cronInWords(cron)} (${time_zone}), with ${given}.`;
}

function changeInWords(catalog: Finder, wbt: Wbt, plan: SchedulePlan): string {
  const next = firingsAfter(plan, new Date(), NEXT_SHOWN).map((time) => timeInWords(time, plan.time_zone));
  const told = { failures: '', changes: 'whenever it has changed', always: 'after every run' }[plan.notify];
  return [
    `schedule ${wbt.name}${placeInWords(wbt.definition)}.`,
    usesInWords(catalog, wbt.definition),
    planInWords(plan),
    `Next: ${next.join(', ')}.`,
    isSupervised(catalog, wbt) ? 'Each run will wait for your approval.' : 'It will run without asking you again.',
    plan.if_missed === 'run' && 'A missed firing is run late.',
    told && `You are sent its result ${told}.`,
  ]
    .filter(Boolean)
    .join('\n');
}

async function askOwner(call: Call, wbt: Wbt, change: ScheduleChange, words: string): Promise<Reply> {
  const { services, caller } = call;
  const topic = fingerprint(['change', caller.name, wbt.id, wbt.revision, change]);
  await passOnRefusal(services.db, await latestOnTopic(services.db, topic));
  const message = `${clientInWords(caller.name)} wants to ${words}`;
  const subject = { wbt: wbt.name, wbt_id: wbt.id, revision: wbt.revision, change };
  const asked = await services.requests.ask({ kind: 'change', topic, client: caller.name, message, subject });
  const request = services.requests.viewOf(asked);
  return { body: { status: 'waiting', message: 'Nothing has changed yet.', request, next: howToAnswer(request) } };
}

async function scheduled(services: Services, id: string): Promise<Reply> {
  const { body } = await replyWith(services, id);
  const message = body.paused
    ? 'This schedule is there, but paused. Only the owner can resume it.'
    : 'It is scheduled.';
  return { body: { status: 'done', message, ...body } };
}

export async function schedule(call: Call, wbt: Wbt, choices: Choices): Promise<Reply> {
  const { services, caller } = call;
  const plan = await sealedPlan(services, wbt, choices);
  const [duplicate] = await duplicatesOf(services, wbt, plan);
  if (duplicate && duplicate.if_missed === plan.if_missed && duplicate.notify === plan.notify)
    return scheduled(services, duplicate.id);
  if (duplicate) {
    const message = `Schedule ${duplicate.id} is the same, but with if_missed "${duplicate.if_missed}" and notify "${duplicate.notify}".`;
    throw new WbtError('conflict', message, 'Unschedule it first, or let the owner run "wbt schedule edit".');
  }
  if (caller.isOwner) return scheduled(services, await addSchedule(services.scheduler, wbt, plan, caller.name));
  await requireFit(services, wbt, plan);
  return askOwner(call, wbt, { action: 'schedule', ...plan }, changeInWords(services.catalog, wbt, plan));
}

export async function unschedule(call: Call, wbt: Wbt, id: string | undefined): Promise<Reply> {
  const { services, caller } = call;
  const all = (await currentSchedules(services.db)).filter(({ wbt_id }) => wbt_id === wbt.id);
  const ids = `${wbt.name} has ${all.length > 0 ? `the schedules ${all.map((each) => each.id).join(', ')}` : 'no schedule'}.`;
  if (id === undefined && all.length > 1) throw new WbtError('invalid_arguments', ids, 'Name one as "schedule_id".');
  const found = all.find((each) => each.id === (id ?? each.id));
  if (found && !caller.isOwner) {
    const words = `remove a schedule of ${wbt.name}.\n${planInWords(found)}`;
    return askOwner(call, wbt, { action: 'unschedule', schedule_id: found.id }, words);
  }
  if (found) await removeSchedule(services.scheduler, found.id);
  else if (id !== undefined && (await scheduleById(services.db, id))?.wbt_id !== wbt.id)
    throw new WbtError('not_found', ids, 'Nothing was changed.');
  const schedule_id = found?.id ?? id;
  return { body: { status: 'done', schedule_id, message: schedule_id ? 'The schedule was removed.' : ids } };
}

export async function approveScheduleChange(call: Call, request: OwnerRequest, change: ScheduleChange): Promise<void> {
  const { services, caller } = call;
  const close = closeChange(services, request, caller);
  if (change.action === 'unschedule') {
    await removeSchedule(services.scheduler, change.schedule_id, close);
    return;
  }
  const wbt = services.catalog.get(request.subject.wbt_id ?? '');
  await addSchedule(services.scheduler, wbt, planFrom(change), request.client, close);
}
