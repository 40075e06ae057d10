import { type Caller, OWNER } from '../access/caller.js';
import { WbtError } from '../base/errors.js';
import { fingerprint } from '../base/json.js';
import { errorsInWords, type FieldError } from '../definition/parameters.js';
import { closeRequest, type OwnerRequest } from '../store/requests.js';
import { type Run, runsWaitingFor, updateRun } from '../store/runs.js';
import type { Dispatcher } from './dispatcher.js';
import { recordEvent } from './ledger.js';
import { uploadsOf } from './uploads.js';
import { checkParameters } from './wbt-admission.js';

/** Lets runs that wait for the owner go on. */

/** A run's parameters with changes. Its files come from where its own caller's may. */
export async function checkEdits(
  dispatcher: Dispatcher,
  run: Run,
  caller: Caller,
  edits: Record<string, unknown>,
): Promise<{ values: Run['parameters']; errors: FieldError[] }> {
  const definition = await dispatcher.definitionOf(run);
  if (!definition || Object.keys(edits).length === 0) return { values: run.parameters, errors: [] };
  const uploads = uploadsOf(dispatcher.services, run.client === OWNER.name && caller.isOwner);
  return checkParameters(definition, { ...run.parameters, ...edits }, uploads);
}

/** An approval is for one run, its revision and its parameters; it is used up in the act of queueing that run. */
export async function approveRun(
  dispatcher: Dispatcher,
  request: OwnerRequest,
  caller: Caller,
  edits: Record<string, unknown>,
): Promise<void> {
  const { services } = dispatcher;
  const run = await dispatcher.get(request.subject.run_id ?? '');
  const { values: parameters, errors } = await checkEdits(dispatcher, run, caller, edits);
  if (errors.length > 0) throw new WbtError('invalid_arguments', errorsInWords(errors), 'The request still waits.');
  const queued = await services.db.transaction(async (db) => {
    if (services.catalog.find(run.wbt_id)?.revision !== run.revision) {
      throw new WbtError('conflict', `${run.wbt} has changed since this was asked.`, 'The agent must call it again.');
    }
    await services.requests.close(db, request, 'approved', caller.name);
    const parameters_hash = fingerprint(parameters);
    if (parameters_hash !== run.parameters_hash)
      await recordEvent(db, run, caller.name, 'edit', { from: run.parameters, to: parameters });
    await recordEvent(db, run, caller.name, 'decision', { decision: 'approve', request_id: request.id });
    return updateRun(db, run.id, { status: 'queued', parameters, parameters_hash });
  });
  dispatcher.start(queued);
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
