import type { Caller } from '../access/caller.js';
import type { UploadCheck } from '../access/uploads.js';
import { newId } from '../base/ids.js';
import { fingerprint } from '../base/json.js';
import { isSupervised } from '../catalog/parts.js';
import { misfitOf } from '../catalog/use-rules.js';
import { type Definition, originsOf } from '../definition/definition.js';
import { type Values, valueNamed } from '../definition/inputs.js';
import { stepWithId } from '../definition/order.js';
import { errorsInWords, type FieldError, fitParameters } from '../definition/parameters.js';
import type { Db } from '../store/database.js';
import { lockedRun, type Run, updateRun } from '../store/runs.js';
import type { Wbt } from '../store/wbts.js';
import { openValues, sealValues } from '../vault/sealed-values.js';
import { type Admitted, admitRun, KeyInUse, type Proposal, requireSmall } from './admission.js';
import { approvalQuestion, asksAtRows } from './approval-question.js';
import { rowsGiven, rowsInput } from './call-rows.js';
import { recordEnd } from './ledger.js';
import { accountErrors, grantQuestion, lacksGrant } from './other-account.js';
import { stepUnderWay } from './position.js';
import { heldRows } from './row-checks.js';
import { inputsOf } from './secret-parameters.js';
import { sequelOf, takeUp } from './sequel.js';
import type { RunServices } from './services.js';
import { dropFiles, handOverFiles, takeFiles } from './taken-files.js';
import { uploadsOf } from './uploads.js';

const MOST_ROW_ERRORS = 20;

export interface WbtCall {
  wbt: Wbt;
  parameters: Record<string, unknown>;
  /** In place of `parameters`: those of as many single calls. */
  rows?: Record<string, unknown>[];
  account?: string;
  key?: string;
  problemId?: string;
  isDry: boolean;
  /** A form made the key up, so a new key is no sign that a second write is meant. */
  isKeyMadeUp?: boolean;
  /** Where its files come from, if not from where the caller's may. */
  uploads?: UploadCheck;
}

export async function checkParameters(
  { inputs }: Pick<Definition, 'inputs'>,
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

async function checkRows(
  inputs: Definition['inputs'],
  given: readonly Record<string, unknown>[],
  uploadPath: UploadCheck,
): Promise<{ values: Values; errors: FieldError[] }> {
  const rows = await Promise.all(given.map((row) => checkParameters({ inputs }, row, uploadPath)));
  const errors = rows.flatMap((row, index) =>
    row.errors.map((error) => ({ ...error, field: `rows[${index}].${error.field}` })),
  );
  return { values: { rows: rows.map(({ values }) => values) }, errors: errors.slice(0, MOST_ROW_ERRORS) };
}

/** A run whose first write is in a loop begins without the owner, who is asked when its rows are known. */
async function awaitApproval(services: RunServices, db: Db, run: Run, { definition }: Wbt): Promise<Run> {
  const { requests, catalog } = services;
  const isAtLoop = stepWithId(definition, stepUnderWay(run) ?? '')?.do === 'each';
  if (run.is_of_rows || (!run.dry_run && (run.checkpoint ? isAtLoop : asksAtRows(catalog, definition))))
    return updateRun(db, run.id, { is_unapproved: true });
  const request = await requests.ask(await approvalQuestion({ db, catalog }, run), db);
  return updateRun(db, run.id, { status: 'waiting', request_id: request.id });
}

/** The grant comes first, since a run that collects before it is approved is signed in already. */
export async function awaitOwner(services: RunServices, db: Db, run: Run, wbt: Wbt, isAsked: boolean): Promise<Run> {
  if (!(await lacksGrant(db, run))) return isAsked ? awaitApproval(services, db, run, wbt) : run;
  const request = await services.requests.ask(grantQuestion(run), db);
  return updateRun(db, run.id, { status: 'waiting', request_id: request.id });
}

/** A call whose parameters or key are refused is recorded too, as a run that has ended with `invalid_input`. */
export async function admit(services: RunServices, caller: Caller, call: WbtCall): Promise<Admitted> {
  const { wbt, rows, isDry, uploads = uploadsOf(services, caller.isOwner) } = call;
  const { definition, revision, name } = wbt;
  const client = caller.name;
  const account = call.account === definition.account ? null : (call.account ?? null);
  const isOfRows = rows !== undefined;
  requireSmall(rows ?? call.parameters);
  const own = await inputsOf(services, wbt);
  const inputs = rows ? [rowsInput(own)] : own;
  const given = await openValues(services.vault, rows ? { rows } : call.parameters);
  const { values, errors } = await (rows
    ? checkRows(own, rowsGiven(given as Values), uploads)
    : checkParameters({ inputs }, given, uploads));
  errors.push(...(await accountErrors(services, definition, account)));
  const parameters = await sealValues(services.vault, inputs, given);
  const kept = await sealValues(services.vault, inputs, values);
  const [site = ''] = originsOf(definition);
  const key = isDry ? undefined : call.key;
  const mayBeResend = (key === undefined || call.isKeyMadeUp) && !isDry && definition.wbt_type === 'submitting_form';
  const proposal: Proposal = {
    wbtId: wbt.id,
    account,
    key,
    // What is left of invalid parameters must not pass for an earlier call's.
    hash: fingerprint(errors.length === 0 ? values : [values, errors]),
    asSent: parameters,
    mayResend: mayBeResend ? (run) => run.site === site : undefined,
    run: {
      wbt: name,
      revision,
      client,
      site,
      is_of_rows: isOfRows,
      dry_run: isDry,
      submitted: parameters,
      parameters: kept,
    },
    problem: { id: call.problemId, text: definition.description },
    details: { revision, account: account ?? undefined, parameters, dry_run: isDry },
  };
  const standIn = newId('call');
  const isAsked = !caller.isOwner && isSupervised(services.catalog, wbt);
  const sequel =
    errors.length === 0 && !isDry ? await sequelOf(services, { ...call, account, isOfRows, key }, kept) : undefined;
  if (sequel?.refusal) errors.push(sequel.refusal);
  if (rows && mayBeResend && errors.length === 0)
    errors.push(
      ...(await heldRows(services, { wbt, account, client, earlier: sequel?.run }, rowsGiven(kept))).slice(
        0,
        MOST_ROW_ERRORS,
      ),
    );
  const misfit = misfitOf(services.catalog, definition);
  const goOn = async (db: Db, earlier: Run): Promise<Admitted> => {
    const now = await lockedRun(db, earlier.id);
    // Another call has been quicker.
    if (now?.finished_at?.getTime() !== earlier.finished_at?.getTime()) return { run: now ?? earlier, isRepeat: true };
    const { run, isAsApproved } = await takeUp(db, earlier, proposal);
    await dropFiles(services.home, run.id);
    await handOverFiles(services.home, standIn, run.id);
    return { run: await awaitOwner(services, db, run, wbt, isAsked && !isAsApproved), isRepeat: false };
  };
  const record = async (db: Db): Promise<Admitted> => {
    if (sequel && errors.length === 0 && !misfit) return goOn(db, sequel.run);
    const refused = sequel && { ...proposal, key: undefined, mayResend: undefined };
    const { run, isRepeat } = await admitRun(db, refused ?? proposal).catch((error) => {
      if (!(error instanceof KeyInUse)) throw error;
      const message = `This key was used for other parameters, in run ${error.runId}. Use a new key for a new write.`;
      errors.push({ field: 'idempotency_key', message });
      return admitRun(db, { ...proposal, key: undefined, mayResend: undefined });
    });
    if (isRepeat) return { run, isRepeat };
    if (misfit) return { run: await recordEnd(db, run, { status: 'broken', message: misfit }), isRepeat };
    if (errors.length > 0)
      return {
        run: await recordEnd(db, run, { status: 'invalid_input', message: errorsInWords(errors), errors }),
        isRepeat,
      };
    await handOverFiles(services.home, standIn, run.id);
    return { run: await awaitOwner(services, db, run, wbt, isAsked), isRepeat };
  };
  try {
    if (errors.length === 0) await takeFiles(services.home, standIn, kept, uploads);
    return await services.db.transaction(record);
  } finally {
    await dropFiles(services.home, standIn);
  }
}
