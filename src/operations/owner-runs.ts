import { z } from 'zod';
import { WbtError } from '../base/errors.js';
import { closed } from '../base/schema.js';
import type { FieldError } from '../definition/parameters.js';
import { checkEdits, uploadsForEdits } from '../runs/approvals.js';
import { rowsGiven } from '../runs/call-rows.js';
import { goOnWith } from '../runs/half-done.js';
import { uploadsOf } from '../runs/uploads.js';
import { admit, checkParameters, type WbtCall } from '../runs/wbt-admission.js';
import { revisionNumber } from './catalog.js';
import { type Call, ownerOperation, type Reply } from './operation.js';
import { idempotencyKey, runId } from './runs.js';

/** Runs that begin at a form: they answer at once, and what does not fit is said field by field and leaves no record. */

interface Begun {
  run_id?: string;
  repeated?: true;
  errors: FieldError[];
}

const parameters = z.record(z.string(), z.unknown());

async function begin({ services, caller }: Call, wbtCall: WbtCall): Promise<Reply<Begun>> {
  const { run, isRepeat } = await admit(services, caller, wbtCall);
  if (!isRepeat && run.status === 'queued') services.dispatcher.start(run);
  return { body: { run_id: run.id, repeated: isRepeat || undefined, errors: [] } };
}

/** Begin a run without waiting for it. Even under a new key, what looks like a resend is not sent. */
export const runStart = ownerOperation({
  name: 'run_start',
  input: closed({
    wbt: z.string().describe('Its name or id.'),
    revision: revisionNumber.describe('The one that the parameters were entered for.'),
    parameters,
    idempotency_key: idempotencyKey,
    problem_id: z.string().optional(),
    dry_run: z.boolean().optional(),
    again: z.boolean().optional().describe('Send it although the same was sent a moment ago, or is in doubt.'),
  }),
  effect: 'acts',
  command: 'run',
  async run(call, args): Promise<Reply<Begun>> {
    const wbt = call.services.catalog.get(args.wbt);
    if (wbt.revision !== args.revision)
      throw new WbtError('conflict', `${wbt.name} has just been changed.`, 'Nothing was sent. Look at it again.');
    const { errors } = await checkParameters(wbt.definition, args.parameters, uploadsOf(call.services, true));
    if (errors.length > 0) return { body: { errors } };
    return begin(call, {
      wbt,
      parameters: args.parameters,
      key: args.idempotency_key,
      problemId: args.problem_id,
      isDry: args.dry_run ?? false,
      isKeyMadeUp: !args.again,
    });
  },
});

/** Have a half-done run make the writes that it lacks, with the values that it has. */
export const runGoOn = ownerOperation({
  name: 'run_go_on',
  input: closed({ run_id: runId }),
  effect: 'acts',
  command: 'settle',
  async run({ services, caller }, { run_id }) {
    await goOnWith(services.dispatcher, await services.dispatcher.get(run_id), caller);
    return { body: { run_id } };
  },
});

/** Check changes to a run that waits for approval, and begin a preview with them. The request still waits. */
export const approvalTrial = ownerOperation({
  name: 'approval_trial',
  input: closed({ request_id: z.string(), parameters, preview: z.boolean().optional() }),
  effect: 'acts',
  command: 'approve',
  async run(call, args): Promise<Reply<Begun>> {
    const { dispatcher, requests, catalog } = call.services;
    const { kind, subject } = await requests.waiting(args.request_id);
    if (kind !== 'approval') throw new WbtError('invalid_arguments', 'This request is not for the approval of a run.');
    const run = await dispatcher.get(subject.run_id ?? '');
    const wbt = catalog.get(run.wbt_id);
    if (wbt.revision !== run.revision)
      throw new WbtError('conflict', `${run.wbt} has changed since this was asked.`, 'The agent must call it again.');
    const { values, errors } = await checkEdits(dispatcher, run, call.caller, args.parameters);
    if (errors.length > 0 || !args.preview) return { body: { errors } };
    const uploads = uploadsForEdits(dispatcher, run, call.caller);
    const given = {
      parameters: values,
      rows: run.is_of_rows ? rowsGiven(values) : undefined,
      account: run.account ?? undefined,
    };
    return begin(call, { wbt, ...given, problemId: run.problem_id, isDry: true, uploads });
  },
});
