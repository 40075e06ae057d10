import { type Caller, clientInWords } from '../access/caller.js';
import type { UploadCheck } from '../access/uploads.js';
import { newId } from '../base/ids.js';
import { fingerprint } from '../base/json.js';
import { modeOf } from '../catalog/state.js';
import { type Definition, originsOf } from '../definition/definition.js';
import { type Values, valueNamed } from '../definition/inputs.js';
import { errorsInWords, type FieldError, fitParameters } from '../definition/parameters.js';
import type { Db } from '../store/database.js';
import { insertRun, type Run, runHoldingKey, updateRun } from '../store/runs.js';
import type { Wbt } from '../store/wbts.js';
import { type Admitted, requireRoom, requireSmall, resentRun } from './admission.js';
import { recordEnd, recordEvent } from './ledger.js';
import { parametersInWords } from './parameter-words.js';
import { openProblem, reopenProblem } from './problems.js';
import type { RunServices } from './services.js';
import { uploadsOf } from './uploads.js';

export interface WbtCall {
  wbt: Wbt;
  parameters: Record<string, unknown>;
  key?: string;
  problemId?: string;
  isDry: boolean;
  /** Its key was made up for it, and so is no sign that a second write is meant. */
  isWary?: boolean;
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

async function askApproval({ requests }: RunServices, db: Db, run: Run, definition: Definition): Promise<Run> {
  const act = run.dry_run ? 'preview (fill in, but not send)' : 'run';
  const where = `${run.site}${definition.account ? ` as "${definition.account}"` : ''}`;
  const message = `${clientInWords(run.client)} wants to ${act} ${run.wbt} on ${where}, with ${parametersInWords(definition.inputs, run.parameters)}.`;
  const subject = { run_id: run.id, wbt: run.wbt, revision: run.revision ?? undefined, parameters: run.parameters };
  const request = await requests.ask({ kind: 'approval', topic: run.id, client: run.client, message, subject }, db);
  return updateRun(db, run.id, { status: 'waiting', request_id: request.id });
}

/** Decides in one transaction whether a call is a new run or an earlier one again, and records it. */
export async function admit(services: RunServices, caller: Caller, wbtCall: WbtCall): Promise<Admitted> {
  const { wbt, parameters, isDry } = wbtCall;
  const { definition } = wbt;
  requireSmall(parameters);
  const { values, errors } = await checkParameters(definition, parameters, uploadsOf(services, caller.isOwner));
  const hash = fingerprint(values);
  const [site = ''] = originsOf(definition);
  const key = isDry ? undefined : wbtCall.key;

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
    const isUnmarked = key === undefined || wbtCall.isWary;
    const mayBeResend = isUnmarked && !isDry && errors.length === 0 && definition.wbt_type === 'submitting_form';
    const earlier = mayBeResend ? await resentRun(db, wbt.id, hash, (run) => run.site === site) : undefined;
    if (earlier) return { run: earlier, isRepeat: true };
    await requireRoom(db);

    const run = await insertRun(db, {
      id: newId('run'),
      problem_id: wbtCall.problemId
        ? await reopenProblem(db, wbtCall.problemId)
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
