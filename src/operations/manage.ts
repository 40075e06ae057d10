import { z } from 'zod';
import { requireRight } from '../access/caller.js';
import { WbtError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { closed, InvalidField } from '../base/schema.js';
import { clip } from '../base/text.js';
import { asWritten } from '../definition/definition.js';
import { askForChange } from '../requests/changes.js';
import { howToAnswer } from '../runs/permission.js';
import { resultOf } from '../runs/result.js';
import { filterOf, foundIn, RUN_SEARCH } from '../runs/run-search.js';
import { type CatalogChange, MISSED_CHOICES, NOTIFY_CHOICES, type Right } from '../store/records.js';
import { pageOfRuns } from '../store/runs.js';
import { listRevisions, pin, remove, revert, revisionNumber } from './catalog.js';
import { type Call, operation, type Reply } from './operation.js';
import { schedule, unschedule } from './schedule-requests.js';
import { viewsOf } from './schedules.js';

const input = closed({
  action: z.enum([
    'runs',
    'export',
    'pin',
    'unpin',
    'revisions',
    'revert',
    'remove',
    'schedules',
    'schedule',
    'unschedule',
  ]),
  wbt: z.string().max(200).optional().describe('Its name or id.'),
  ...RUN_SEARCH,
  revision: revisionNumber.optional(),
  cron: z.string().max(200).optional(),
  time_zone: z.string().max(100).optional(),
  parameters: z.record(z.string(), z.unknown()).optional(),
  if_missed: z.enum(MISSED_CHOICES).optional(),
  notify: z.enum(NOTIFY_CHOICES).optional(),
  schedule_id: z.string().max(200).optional(),
});

type Arguments = z.output<typeof input>;
type Action = (call: Call, args: Arguments & { wbt: string }) => Promise<Reply>;

const MOST_LISTED = 20;

/** Without `wbt`, those of every WBT. */
async function runs({ services, signal }: Call, { wbt, ...search }: Arguments): Promise<Reply> {
  const wbtId = wbt === undefined ? undefined : services.catalog.get(wbt).id;
  const filter = { ...filterOf(search), wbtId, isOfCatalog: wbt === undefined, signal };
  const { runs: latest, ...total } = await pageOfRuns(services.db, filter, MOST_LISTED, 0);
  const listed = latest.map((run) => {
    const { run_id, problem_id, status, written, message } = resultOf(run);
    const { revision, created_at } = run;
    const found = foundIn(run, filter.find);
    return {
      run_id,
      problem_id,
      wbt: run.wbt,
      revision,
      status,
      written,
      message: clip(message, 300),
      created_at,
      found,
    };
  });
  const next =
    total.total > listed.length ? 'For earlier ones, call again with the last created_at as "to".' : undefined;
  return { body: { runs: listed, ...total, next } };
}

/** What the creator's `edit` shows: the current definition, without what was learnt on the owner's pages. */
const exportCurrent: Action = async ({ services }, { wbt }) => {
  const { id, name, revision, definition } = services.catalog.get(wbt);
  const body = { id, revision, definition: asWritten(definition) };
  if (JSON.stringify(body).length <= LIMITS.resultCharacters) return { body };
  throw new WbtError('too_large', `${name} is too long for a result.`, `The owner can run "wbt export ${name}".`);
};

const revisions: Action = async (call, { wbt }) => {
  const { body } = await listRevisions.run(call, { wbt });
  const shown = body.revisions.map((entry) => ({ ...entry, description: clip(entry.description, 300) }));
  return { body: { ...body, revisions: shown.slice(0, MOST_LISTED), total: shown.length } };
};

async function askOwner({ services, caller }: Call, wbt: string, change: CatalogChange): Promise<Reply> {
  const asked = await askForChange(services, caller, wbt, change);
  if (asked.status === 'pending') {
    const request = services.requests.viewOf(asked);
    return { body: { status: 'waiting', message: 'Nothing has changed yet.', request, next: howToAnswer(request) } };
  }
  const { wbt_id: id = '', wbt: name } = asked.subject;
  if (change.action === 'remove')
    return { body: { status: 'done', id, name, removed: true, message: `${name} was removed.` } };
  const reverted = services.catalog.get(id);
  const message = `${reverted.name} went back to revision ${change.revision}, as revision ${reverted.revision}.`;
  return { body: { status: 'done', id, name: reverted.name, revision: reverted.revision, message } };
}

const reverting: Action = async (call, { wbt, revision }) => {
  if (revision === undefined)
    throw new WbtError('invalid_arguments', 'revert needs "revision".', 'Action "revisions" lists them.');
  if (call.caller.isOwner) return revert.run(call, { wbt, revision });
  return askOwner(call, wbt, { action: 'revert', revision });
};

const removal: Action = (call, { wbt }) =>
  call.caller.isOwner ? remove.run(call, { wbt }) : askOwner(call, wbt, { action: 'remove' });

const schedules: Action = async ({ services }, { wbt }) => {
  const all = await viewsOf(services, services.catalog.get(wbt).id);
  return { body: { schedules: all.slice(0, MOST_LISTED), total: all.length } };
};

const scheduling: Action = async (call, { wbt, cron, ...choices }) => {
  if (cron === undefined)
    throw new WbtError('invalid_arguments', 'schedule needs "cron".', '"30 9 * * MON-FRI" is 9:30 on working days.');
  return schedule(call, call.services.catalog.get(wbt), { ...choices, cron });
};

const unscheduling: Action = (call, { wbt, schedule_id }) =>
  unschedule(call, call.services.catalog.get(wbt), schedule_id);

const ACTIONS: Record<Arguments['action'], { right: Right; run: Action; takes?: string[] }> = {
  runs: { right: 'run', run: runs, takes: Object.keys(RUN_SEARCH) },
  export: { right: 'teach', run: exportCurrent },
  pin: { right: 'run', run: (call, { wbt }) => pin.run(call, { wbt, pinned: true }) },
  unpin: { right: 'run', run: (call, { wbt }) => pin.run(call, { wbt, pinned: false }) },
  revisions: { right: 'teach', run: revisions },
  revert: { right: 'teach', run: reverting, takes: ['revision'] },
  remove: { right: 'teach', run: removal },
  schedules: { right: 'run', run: schedules },
  schedule: { right: 'run', run: scheduling, takes: ['cron', 'time_zone', 'parameters', 'if_missed', 'notify'] },
  unschedule: { right: 'run', run: unscheduling, takes: ['schedule_id'] },
};

function refuseStrayArguments({ action, wbt: _wbt, ...given }: Arguments): void {
  const stray = Object.keys(given).find((name) => !ACTIONS[action].takes?.includes(name));
  if (stray === undefined) return;
  const [taker] = Object.entries(ACTIONS).find(([, { takes }]) => takes?.includes(stray)) ?? [];
  const hint = ' The owner can see an earlier revision with "wbt export NAME --revision NUMBER".';
  const next = `Leave it out.${stray === 'revision' ? hint : ''}`;
  throw new WbtError('invalid_arguments', `Only ${taker} takes "${stray}".`, next);
}

export const manage = operation({
  name: 'wbt_manage',
  description: `Look after a WBT: runs (by a value q, ISO days from, to; wbt is optional) · export (its definition) · pin, unpin (keep it among the tools) · revisions · schedules. These wait for the owner; once approved it is done, and the same call says so: revert (revision) · remove · schedule (cron, time_zone, parameters, which may hold {{today-1}}) · unschedule.`,
  input,
  effect: 'records',
  who: 'anyone',
  command: false,
  async run(call, args) {
    const { right, run } = ACTIONS[args.action];
    requireRight(call.caller, right);
    refuseStrayArguments(args);
    if (args.action === 'runs') return runs(call, args);
    if (args.wbt === undefined) throw new InvalidField('wbt', 'This is required.');
    return run(call, { ...args, wbt: args.wbt });
  },
});
