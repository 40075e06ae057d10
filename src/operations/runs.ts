import { z } from 'zod';
import { Deadline } from '../base/deadline.js';
import { WbtError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { closed } from '../base/schema.js';
import { cancelExpired, cancelRun } from '../runs/cancellation.js';
import { sendAfterAll, takeAsSent } from '../runs/restored/resend-answers.js';
import { isFailure, REPEAT_ADVICE, type RunResult, resultOf } from '../runs/result.js';
import { paged } from '../runs/result-pages.js';
import { checkAgain, settleByHand } from '../runs/settlement.js';
import { admit } from '../runs/wbt-admission.js';
import { requestById } from '../store/requests.js';
import { type Run, screenshotOf } from '../store/runs.js';
import { type Call, operation, ownerOperation, type Reply } from './operation.js';

export const runId = z.string();

export const idempotencyKey = z
  .string()
  .min(1)
  .max(200)
  .optional()
  .describe('Unique to this write: the same key is never sent twice, a new one sends it again.');

export const waitSeconds = z.number().min(0).optional().describe('Wait this long for a change, at most 40.');

export function deadlineFor({ signal }: Call, seconds = Number.POSITIVE_INFINITY): Deadline {
  return new Deadline(Math.min(seconds * 1000, LIMITS.callMs), signal);
}

export async function replyFor(
  { services, caller }: Call,
  run: Run,
  extra: { cursor?: string; isRepeat?: boolean } = {},
): Promise<Reply<RunResult>> {
  const request =
    run.status === 'waiting' && run.request_id ? await requestById(services.db, run.request_id) : undefined;
  const result = resultOf(run, request && services.requests.viewOf(request));
  if (extra.isRepeat) result.repeated = true;
  if (extra.isRepeat && run.status === 'succeeded') result.next = REPEAT_ADVICE;
  const image =
    run.status === 'previewed' ? await screenshotOf(services.db, run.id) : (request?.screenshot ?? undefined);
  return { body: caller.isOwner ? result : paged(result, extra.cursor), isError: isFailure(run.status), image };
}

function asObject(parameters: Record<string, unknown> | { key: string; value: unknown }[]): Record<string, unknown> {
  if (!Array.isArray(parameters)) return parameters;
  const twice = parameters.find(({ key }, index) => parameters.findIndex((other) => other.key === key) < index);
  if (twice)
    throw new WbtError('invalid_arguments', `parameters: The key "${twice.key}" stands twice.`, 'Give it once.');
  return Object.fromEntries(parameters.map(({ key, value }) => [key, value]));
}

export const executor = operation({
  name: 'wbt_executor',
  description:
    'WBTE: run a taught WBT in a real browser, signed in as the owner. wbt_list shows them and their parameters. Trust "status" and "written": only "succeeded" means done, and when "written" is not "no", never send it again. A supervised WBT returns "waiting" until the owner approves.',
  input: closed({
    wbt: z.string().describe('Its name or id.'),
    parameters: z
      .union(
        [z.record(z.string(), z.unknown()), z.array(closed({ key: z.string(), value: z.unknown() }))],
        'This must be an object, or a list of {key, value}.',
      )
      .optional()
      .describe('Its inputs.'),
    rows: z
      .array(z.record(z.string(), z.unknown()))
      .min(1)
      .max(LIMITS.rowsToWrite, `A call takes at most ${LIMITS.rowsToWrite} rows. Send the rest in another.`)
      .optional()
      .describe('Several sets of parameters.'),
    account: z.string().max(40).optional().describe('Another account of its site.'),
    idempotency_key: idempotencyKey,
    problem_id: z.string().optional().describe('From wbt_problem, to file the run under.'),
    dry_run: z.boolean().optional().describe('Show what would be sent, and send nothing.'),
  }),
  effect: 'acts',
  who: 'run',
  command: 'run',
  async run(call, { wbt, parameters = {}, rows, account, idempotency_key, problem_id, dry_run = false }) {
    const { services, caller } = call;
    const deadline = deadlineFor(call);
    const shared = asObject(parameters);
    const wbtCall = {
      wbt: services.catalog.get(wbt),
      parameters: shared,
      rows: rows?.map((row) => ({ ...shared, ...row })),
      account: account || undefined,
      key: idempotency_key,
      problemId: problem_id,
      isDry: dry_run,
    };
    await cancelExpired(services.dispatcher);
    const { run, isRepeat } = await admit(services, caller, wbtCall);
    if (!isRepeat && run.status === 'queued') services.dispatcher.start(run);
    else services.dispatcher.changed.emit();
    return replyFor(call, await services.dispatcher.follow(run.id, deadline), { isRepeat });
  },
});

export const runStatus = operation({
  name: 'wbt_run_status',
  description: 'Get the result of a run, or wait for it. A run in doubt is read back again.',
  input: closed({
    run_id: runId,
    wait_seconds: waitSeconds,
    cursor: z.string().optional().describe('From an earlier result, for more.'),
  }),
  effect: 'reads',
  who: 'run',
  command: 'runs',
  async run(call, { run_id, wait_seconds = 0, cursor }) {
    const { dispatcher } = call.services;
    const limit = deadlineFor(call);
    await cancelExpired(dispatcher);
    const before = await dispatcher.get(run_id);
    await limit.attempt(checkAgain(dispatcher, before));
    const run = await dispatcher.follow(
      run_id,
      limit.within(wait_seconds * 1000),
      before.status === 'waiting' ? before.request_id : null,
    );
    return replyFor(call, run, { cursor });
  },
});

export const runCancel = operation({
  name: 'wbt_run_cancel',
  description: 'Cancel a run. What has been sent cannot be called back.',
  input: closed({ run_id: runId }),
  effect: 'records',
  who: 'run',
  command: 'cancel',
  async run(call, { run_id }) {
    const { dispatcher } = call.services;
    await cancelRun(dispatcher, run_id, call.caller);
    return replyFor(call, await dispatcher.follow(run_id, deadlineFor(call)));
  },
});

export const settle = ownerOperation({
  name: 'settle',
  input: closed({
    run_id: runId,
    written: z.enum(['yes', 'no']).optional(),
    always: z.boolean().optional(),
    go_on: z.boolean().optional().describe('Make the writes that a half-done run still lacks. True unless given.'),
  }),
  effect: 'records',
  command: 'settle',
  async run(call, { run_id, written, always = false, go_on: goesOn = true }) {
    const { dispatcher, requests } = call.services;
    const run = await dispatcher.get(run_id);
    if (written === 'no') await call.services.workerPool?.requireNothingInTransit(run.id);
    const resend = (await requests.pending()).find(({ id, kind }) => id === run.request_id && kind === 'resend');
    if (resend && written)
      await (written === 'yes' ? takeAsSent : sendAfterAll)(dispatcher, resend, call.caller, always);
    else if (written) await settleByHand(dispatcher, run, { written, goesOn, actor: call.caller.name });
    else await checkAgain(dispatcher, run);
    return replyFor(call, await (resend ? dispatcher.get(run_id) : dispatcher.follow(run_id, deadlineFor(call))));
  },
});
