import { type Caller, OWNER } from '../access/caller.js';
import type { UploadCheck } from '../access/uploads.js';
import { WbtError } from '../base/errors.js';
import { fingerprint } from '../base/json.js';
import { isSupervised } from '../catalog/parts.js';
import { errorsInWords, type FieldError } from '../definition/parameters.js';
import { keepingMasked } from '../definition/secret-inputs.js';
import { addAccountGrant } from '../store/account-grants.js';
import type { Db } from '../store/database.js';
import { lineageOf, markApproved } from '../store/parts.js';
import { closeRequest, type OwnerRequest } from '../store/requests.js';
import { type Run, runsWaitingFor, updateRun } from '../store/runs.js';
import { openValues, sealValues } from '../vault/sealed-values.js';
import type { Dispatcher } from './dispatcher.js';
import { recordEvent } from './ledger.js';
import { inputsOf } from './secret-parameters.js';
import { takeFiles, withTakenFiles } from './taken-files.js';
import { uploadsOf } from './uploads.js';
import { awaitOwner, checkParameters } from './wbt-admission.js';

/** Lets runs that wait for the owner go on. */

/** A run's files come from where its own caller's may. */
export function uploadsForEdits({ services }: Dispatcher, run: Run, caller: Caller): UploadCheck {
  return withTakenFiles(services.home, run, uploadsOf(services, run.client === OWNER.name && caller.isOwner));
}

/** A run's parameters with changes. */
export async function checkEdits(
  dispatcher: Dispatcher,
  run: Run,
  caller: Caller,
  edits: Record<string, unknown>,
): Promise<{ values: Run['parameters']; errors: FieldError[] }> {
  const definition = await dispatcher.definitionOf(run);
  if (!definition || Object.keys(edits).length === 0) return { values: run.parameters, errors: [] };
  const { services } = dispatcher;
  const inputs = await inputsOf(services, { id: run.wbt_id, definition });
  const given = { ...run.parameters, ...keepingMasked(edits, run.parameters) };
  const { values, errors } = await checkParameters({ inputs }, given, uploadsForEdits(dispatcher, run, caller));
  return { values: await sealValues(services.vault, inputs, values), errors };
}

/** Uses an approval up in the commit that queues its run, together with whatever `alongside` records. */
export async function startApproved(
  dispatcher: Dispatcher,
  request: OwnerRequest,
  caller: Caller,
  decision: 'approve' | 'always',
  alongside: (db: Db, run: Run) => Promise<unknown>,
): Promise<void> {
  const { db: database, requests } = dispatcher.services;
  const run = await dispatcher.get(request.subject.run_id ?? '');
  const queued = await database.transaction(async (db) => {
    await requests.close(db, request, 'approved', caller.name);
    await alongside(db, run);
    await recordEvent(db, run, caller.name, 'decision', { decision, request_id: request.id });
    return updateRun(db, run.id, { status: 'queued' });
  });
  void dispatcher.start(queued);
}

/** What the owner can change as they approve. */
export interface Amendments {
  parameters: Record<string, unknown>;
  /** The numbers of the rows that are not to be written. */
  strike: readonly number[];
}

function rowsApproved({ subject }: OwnerRequest, strike: readonly number[]): number[] | undefined {
  const numbers = subject.rows?.map(({ row }) => row);
  const stray = strike.find((number) => !numbers?.includes(number));
  if (stray === undefined) return numbers?.filter((number) => !strike.includes(number));
  throw new WbtError('invalid_arguments', `strike: This request has no row ${stray}.`, 'The request still waits.');
}

/** An approval is for one run, with its revision and its parameters. */
export async function approveRun(
  dispatcher: Dispatcher,
  request: OwnerRequest,
  caller: Caller,
  { parameters: edits, strike }: Amendments,
): Promise<void> {
  const { catalog, home, vault } = dispatcher.services;
  const run = await dispatcher.get(request.subject.run_id ?? '');
  const approved = rowsApproved(request, strike);
  if ((run.checkpoint || run.part) && Object.keys(edits).length > 0) {
    const message = 'This run has begun, so its parameters cannot be changed.';
    throw new WbtError('invalid_arguments', message, 'Approve it as it is, or reject it. The request still waits.');
  }
  const { values: parameters, errors } = await checkEdits(dispatcher, run, caller, edits);
  if (errors.length > 0) throw new WbtError('invalid_arguments', errorsInWords(errors), 'The request still waits.');
  const isEdited = Object.keys(edits).length > 0;
  const parameters_hash = isEdited ? fingerprint(await openValues(vault, parameters)) : run.parameters_hash;
  if (!run.part) await takeFiles(home, run.id, parameters, uploadsForEdits(dispatcher, run, caller));
  await startApproved(dispatcher, request, caller, 'approve', async (db) => {
    const lineage = await lineageOf(db, run);
    const changed = lineage.find(({ wbt_id, revision }) => catalog.find(wbt_id)?.revision !== revision);
    if (changed)
      throw new WbtError(
        'conflict',
        `${changed.wbt} has changed since this was asked.`,
        'The agent must call it again.',
      );
    if (parameters_hash !== run.parameters_hash)
      await recordEvent(db, run, caller.name, 'edit', { from: run.parameters, to: parameters });
    const { checkpoint } = run;
    const withRows = checkpoint?.parts && approved && { ...checkpoint, parts: { ...checkpoint.parts, approved } };
    await updateRun(db, run.id, { parameters, parameters_hash, checkpoint: withRows ?? checkpoint });
    await markApproved(db, lineage.at(-1)?.id ?? run.id);
  });
}

/** Grants a client another account for a WBT. The runs that have waited for it still need any approval of their own. */
export async function grantAccount(dispatcher: Dispatcher, request: OwnerRequest, caller: Caller): Promise<void> {
  const { services } = dispatcher;
  const { wbt_id = '', account = '' } = request.subject;
  const wbt = services.catalog.get(wbt_id);
  const runs = await services.db.transaction(async (db) => {
    await services.requests.close(db, request, 'approved', caller.name);
    await addAccountGrant(db, { client: request.client, wbt_id, account });
    const freed: Run[] = [];
    for (const { id } of await runsWaitingFor(db, request.id)) {
      const run = await updateRun(db, id, { status: 'queued', request_id: null });
      await recordEvent(db, run, caller.name, 'decision', { decision: 'approve', request_id: request.id });
      freed.push(await awaitOwner(services, db, run, wbt, isSupervised(services.catalog, wbt)));
    }
    return freed;
  });
  for (const run of runs) if (run.status === 'queued') void dispatcher.start(run);
  services.requests.changed.emit();
  dispatcher.changed.emit();
}

/** Closes a request that has been met, and lets its runs go on. */
export async function resumeRuns(dispatcher: Dispatcher, request: OwnerRequest, caller: Caller): Promise<void> {
  const queued = await dispatcher.services.db.transaction(async (db) => {
    await closeRequest(db, request.id, 'approved', caller.name);
    const runs: Run[] = [];
    for (const { id } of await runsWaitingFor(db, request.id)) runs.push(await updateRun(db, id, { status: 'queued' }));
    return runs;
  });
  dispatcher.services.requests.changed.emit();
  for (const run of queued) dispatcher.start(run);
}
