import { z } from 'zod';
import { closed } from '../base/schema.js';
import { cronInWords } from '../runs/schedules/cron.js';
import {
  addSchedule,
  changeSchedule,
  dismissSchedule,
  findSchedule,
  pauseSchedule,
  removeSchedule,
  resumeSchedule,
} from '../runs/schedules/edit.js';
import { errorsOf, sealedPlan } from '../runs/schedules/plan.js';
import { parametersAt } from '../runs/schedules/relative-dates.js';
import { firingsAfter } from '../runs/schedules/timing.js';
import { firingView, NEXT_SHOWN, type ScheduleView, scheduleView, timeView } from '../runs/schedules/views.js';
import { MISSED_CHOICES, NOTIFY_CHOICES } from '../store/records.js';
import { currentSchedules, latestFirings } from '../store/schedules.js';
import { ownerOperation, type Reply, type Services } from './operation.js';

const FIRINGS_SHOWN = 30;

const wbt = z.string().max(200).describe("The WBT's name or id.");
const schedule = z.string().max(200).describe('Its id, or its WBT if that has only one.');
const cron = z.string().max(200).describe('Minute, hour, day of the month, month and weekday.');
const choices = {
  time_zone: z.string().max(100).optional().describe("Such as Europe/Berlin; by default this computer's."),
  parameters: z.record(z.string(), z.unknown()).optional().describe('A text can hold dates such as {{today-1}}.'),
  if_missed: z.enum(MISSED_CHOICES).optional().describe('"run" runs the latest missed firing late; default "skip".'),
  notify: z.enum(NOTIFY_CHOICES).optional().describe('Failures are always told; "changes" adds changed data.'),
};

export async function viewsOf(services: Services, wbtId?: string): Promise<ScheduleView[]> {
  const wanted = (await currentSchedules(services.db)).filter(({ wbt_id }) => wbt_id === (wbtId ?? wbt_id));
  return Promise.all(wanted.map((each) => scheduleView(services, each)));
}

export async function replyWith(services: Services, id: string): Promise<Reply<ScheduleView>> {
  return { body: await scheduleView(services, await findSchedule(services, id)) };
}

const list = ownerOperation({
  name: 'schedule_list',
  input: closed({ wbt: wbt.optional() }),
  effect: 'reads',
  command: 'schedule list',
  async run({ services }, args) {
    const wbtId = args.wbt === undefined ? undefined : services.catalog.get(args.wbt).id;
    return { body: { schedules: await viewsOf(services, wbtId) } };
  },
});

const get = ownerOperation({
  name: 'schedule_get',
  input: closed({ schedule }),
  effect: 'reads',
  command: 'schedule show',
  async run({ services }, args) {
    const found = await findSchedule(services, args.schedule);
    const firings = (await latestFirings(services.db, found.id, FIRINGS_SHOWN)).map((each) => firingView(found, each));
    return { body: { ...(await scheduleView(services, found)), firings } };
  },
});

/** Say when a schedule would fire and with what, and what does not fit. Nothing is stored. */
const preview = ownerOperation({
  name: 'schedule_preview',
  input: closed({ wbt, cron, ...choices }),
  effect: 'reads',
  command: 'schedule add',
  async run({ services }, args) {
    const plan = await sealedPlan(services, services.catalog.get(args.wbt), args);
    const { time_zone } = plan;
    const next_firings = firingsAfter(plan, new Date(), NEXT_SHOWN).map((time) => ({
      ...timeView(time, time_zone),
      parameters: parametersAt(plan.parameters, time, time_zone).parameters,
    }));
    const errors = await errorsOf(services, services.catalog.get(args.wbt), plan);
    return { body: { when: cronInWords(plan.cron), time_zone, next_firings, errors } };
  },
});

const add = ownerOperation({
  name: 'schedule_add',
  input: closed({ wbt, cron, ...choices }),
  effect: 'records',
  command: 'schedule add',
  async run({ services, caller }, args) {
    const tool = services.catalog.get(args.wbt);
    const id = await addSchedule(services.scheduler, tool, await sealedPlan(services, tool, args), caller.name);
    return replyWith(services, id);
  },
});

/** Change a schedule. What is left out stays; "parameters" replaces all of them. */
const edit = ownerOperation({
  name: 'schedule_edit',
  input: closed({ schedule, cron: cron.optional(), ...choices }),
  effect: 'records',
  command: 'schedule edit',
  async run({ services }, { schedule: name, ...changes }) {
    return replyWith(services, await changeSchedule(services.scheduler, name, changes));
  },
});

/** Stop a schedule from firing, and cancel its run if that has not begun. */
const pause = ownerOperation({
  name: 'schedule_pause',
  input: closed({ schedule }),
  effect: 'records',
  command: 'schedule pause',
  run: async ({ services }, args) => replyWith(services, await pauseSchedule(services.scheduler, args.schedule)),
});

const resume = ownerOperation({
  name: 'schedule_resume',
  input: closed({ schedule }),
  effect: 'records',
  command: 'schedule resume',
  run: async ({ services }, args) => replyWith(services, await resumeSchedule(services.scheduler, args.schedule)),
});

const dismiss = ownerOperation({
  name: 'schedule_dismiss',
  input: closed({ schedule }),
  effect: 'records',
  command: 'schedule dismiss',
  run: async ({ services }, args) => replyWith(services, await dismissSchedule(services.scheduler, args.schedule)),
});

const remove = ownerOperation({
  name: 'schedule_remove',
  input: closed({ schedule }),
  effect: 'records',
  command: 'schedule remove',
  async run({ services }, args) {
    return { body: { schedule_id: await removeSchedule(services.scheduler, args.schedule), removed: true } };
  },
});

export const SCHEDULE_OPERATIONS = [list, get, preview, add, edit, pause, resume, dismiss, remove] as const;
