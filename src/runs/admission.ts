import { type Caller, clientInWords } from '../access/caller.js';
import { type UploadCheck, uploadCheck } from '../access/uploads.js';
import { WbtError } from '../base/errors.js';
import { newId } from '../base/ids.js';
import { fingerprint, jsonBytes } from '../base/json.js';
import { LIMITS } from '../base/limits.js';
import { modeOf } from '../catalog/state.js';
import { type Definition, originsOf } from '../definition/definition.js';
import { type Values, valueNamed } from '../definition/inputs.js';
import { errorsInWords, type FieldError, fitParameters } from '../definition/parameters.js';
import type { Db } from '../store/database.js';
import {
  countUnfinished,
  insertRun,
  type Run,
  runHoldingKey,
  runsWithParameters,
  updateRun,
  writesAfter,
} from '../store/runs.js';
import type { Wbt } from '../store/wbts.js';
import { givenFile } from './given-files.js';
import { parametersInWords } from './parameter-words.js';
import { openProblem, reopenProblem } from './problems.js';
import { recordEnd, recordEvent } from './record.js';
import type { RunServices } from './services.js';

export interface Order {
  wbt: Wbt;
  parameters: Record<string, unknown>;
  key?: string;
  problemId?: string;
  isDry: boolean;
  /** Its key was made up for it, and so is no sign that a second write is meant. */
  isWary?: boolean;
}

export interface Admitted {
  run: Run;
  isRepeat: boolean;
}

export const REPEAT_WINDOW_MS = 5 * 60 * 1000;

export function uploadsOf({ home, settings }: RunServices, isOwner: boolean): UploadCheck {
  return async (path) => {
    const given = isOwner ? await givenFile(home, path) : undefined;
    return given ? { path: given } : uploadCheck(home, isOwner ? undefined : settings().upload_folders)(path);
  };
}

export async function checkParameters(
  { inputs }: Definition,
  given: Record<string, unknown>,
  uploadPath: UploadCheck,
): Promise<{ values: Values; errors: FieldError[] }> {
  const { values, errors } = fitParameters(inputs, given);
  for (const { name } of inputs.filter(({ type }) => type === 'file')) {
    const path = valueNamed(values, name);
    const checked = path === undefined ? undefined : await uploadPath(String(path));
    if (checked && 'problem' in checked) errors.push({ field: name, message: checked.problem });
  }
  return { values, errors };
}

/** Without a key, the earlier run that this call most likely is a resend of. */
export async function resentRun(
  db: Db,
  wbtId: string,
  hash: string,
  isAlike: (run: Run) => boolean,
): Promise<Run | undefined> {
  const since = new Date(Date.now() - REPEAT_WINDOW_MS);
  for (const run of await runsWithParameters(db, wbtId, hash, since)) {
    if (!isAlike(run)) continue;
    if (!run.finished_at || run.status === 'unknown') return run;
    const isRecent = run.wrote_at !== null && run.wrote_at > since;
    if (isRecent && (await writesAfter(db, run)).length === 0) return run;
  }
  return undefined;
}

export async function requireRoom(db: Db): Promise<void> {
  if ((await countUnfinished(db)) < LIMITS.waitingRuns) return;
  throw new WbtError('too_large', `${LIMITS.waitingRuns} runs are waiting already.`, 'Try again when some have ended.');
}

export function requireSmall(parameters: object): void {
  if (jsonBytes(parameters) > LIMITS.parameterBytes)
    throw new WbtError('too_large', 'Parameters may be at most 1 MB.', 'Nothing was sent.');
}

async function askApproval({ requests }: RunServices, db: Db, run: Run, definition: Definition): Promise<Run> {
  const act = run.dry_run ? 'preview (fill in, but not send)' : 'run';
  const where = `${run.site}${definition.account ? ` as "${definition.account}"` : ''}`;
  const message = `${clientInWords(run.client)} wants to ${act} ${run.wbt} on ${where}, with ${parametersInWords(definition.inputs, run.parameters)}.`;
  const subject = { run_id: run.id, wbt: run.wbt, revision: run.revision ?? undefined, parameters: run.parameters };
  const request = await requests.ask({ kind: 'approval', topic: run.id, client: run.client, message, subject }, db);
  return updateRun(db, run.id, { status: 'waiting', request_id: request.id });
}

/** Decides in one transaction whether a call is a new run or an earlier one again, and records it. */
export async function admit(services: RunServices, caller: Caller, order: Order): Promise<Admitted> {
  const { wbt, parameters, isDry } = order;
  const { definition } = wbt;
  requireSmall(parameters);
  const { values, errors } = await checkParameters(definition, parameters, uploadsOf(services, caller.isOwner));
  const hash = fingerprint(values);
  const [site = ''] = originsOf(definition);
  const key = isDry ? undefined : order.key;

  return services.db.transaction(async (db) => {
    const holder = key === undefined ? undefined : await runHoldingKey(db, wbt.id, key);
    const isSameCall =
      holder &&
      (fingerprint(holder.submitted) === fingerprint(parameters) ||
        (errors.length === 0 && holder.submitted_hash === hash));
    if (isSameCall) return { run: holder, isRepeat: true };
    if (holder) {
      const message = `This key was used for other parameters, in run ${holder.id}. Use a new key for a new write.`;
      errors.push({ field: 'idempotency_key', message });
    }
    const isUnmarked = key === undefined || order.isWary;
    const mayBeResend = isUnmarked && !isDry && errors.length === 0 && definition.wbt_type === 'submitting_form';
    const earlier = mayBeResend ? await resentRun(db, wbt.id, hash, (run) => run.site === site) : undefined;
    if (earlier) return { run: earlier, isRepeat: true };
    await requireRoom(db);

    const run = await insertRun(db, {
      id: newId('run'),
      problem_id: order.problemId
        ? await reopenProblem(db, order.problemId)
        : await openProblem(db, definition.description, caller.name),
      wbt_id: wbt.id,
      wbt: wbt.name,
      revision: wbt.revision,
      client: caller.name,
      site,
      idempotency_key: errors.length === 0 ? key : undefined,
      dry_run: isDry,
      submitted: parameters,
      submitted_hash: hash,
      parameters: values,
      parameters_hash: hash,
      status: 'queued',
      writes: [],
    });
    await recordEvent(db, run, caller.name, 'proposal', {
      wbt: wbt.name,
      revision: wbt.revision,
      parameters,
      dry_run: isDry,
    });
    if (errors.length > 0)
      return {
        run: await recordEnd(db, run, { status: 'invalid_input', message: errorsInWords(errors), errors }),
        isRepeat: false,
      };
    const needsApproval = !caller.isOwner && modeOf(wbt) === 'supervised';
    return { run: needsApproval ? await askApproval(services, db, run, definition) : run, isRepeat: false };
  });
}
