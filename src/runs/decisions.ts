import { type Caller, OWNER } from '../access/caller.js';
import { WbtError } from '../base/errors.js';
import { fingerprint } from '../base/json.js';
import { errorsInWords, type FieldError } from '../definition/parameters.js';
import type { Db } from '../store/database.js';
import type { Outcome } from '../store/records.js';
import { closeRequest, expireRequests, type OwnerRequest } from '../store/requests.js';
import { type Run, unfinishedRuns, updateRun } from '../store/runs.js';
import { checkParameters, uploadsOf } from './admission.js';
import type { Dispatcher } from './dispatcher.js';
import { recordEnd, recordEvent, SERVER } from './record.js';

/** What becomes of runs that wait, when someone decides or time does. */

async function waitingFor(db: Db, request: OwnerRequest): Promise<Run[]> {
  return (await unfinishedRuns(db, { request_id: request.id })).filter(({ status }) => status === 'waiting').reverse();
}

function announce({ changed, services }: Dispatcher): void {
  changed.emit();
  services.requests.changed.emit();
}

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
    for (const { id } of await waitingFor(db, request)) runs.push(await updateRun(db, id, { status: 'queued' }));
    return runs;
  });
  dispatcher.services.requests.changed.emit();
  for (const run of queued) dispatcher.start(run);
}

export async function reject(
  dispatcher: Dispatcher,
  request: OwnerRequest,
  caller: Caller,
  note: string | undefined,
): Promise<void> {
  await dispatcher.services.db.transaction(async (db) => {
    await dispatcher.services.requests.close(db, request, 'rejected', caller.name, note);
    for (const run of await waitingFor(db, request)) {
      await recordEvent(db, run, caller.name, 'decision', { decision: 'reject', request_id: request.id, note });
      await recordEnd(
        db,
        run,
        { status: 'denied', message: `The owner said no${note ? `: ${note}` : '.'}` },
        caller.name,
      );
    }
  });
  announce(dispatcher);
}

export async function endUnstarted(db: Db, run: Run, outcome: Outcome, actor: string): Promise<void> {
  await recordEnd(db, run, outcome, actor);
  const isLast = run.request_id !== null && (await unfinishedRuns(db, { request_id: run.request_id })).length === 0;
  if (isLast && run.request_id) await closeRequest(db, run.request_id, 'withdrawn', actor);
}

/** A write that has gone out cannot be called back: that run ends as `unknown`. */
export async function cancelRun(dispatcher: Dispatcher, id: string, caller: Caller): Promise<void> {
  await dispatcher.services.db.transaction(async (db) => {
    const run = await dispatcher.get(id, db);
    if (run.finished_at) return;
    if (run.client !== caller.name && !caller.rights.includes('answer')) {
      throw new WbtError('forbidden', `Run ${id} is another client's.`, 'Only its caller or the owner can cancel it.');
    }
    if (run.status !== 'running')
      await endUnstarted(db, run, { status: 'cancelled', message: 'It was cancelled.' }, caller.name);
    dispatcher.abort(id);
  });
  announce(dispatcher);
}

/** What the owner was asked about is no longer what would run. */
export async function cancelOutdated(dispatcher: Dispatcher): Promise<void> {
  const { db, catalog } = dispatcher.services;
  await db.transaction(async (transaction) => {
    for (const run of await unfinishedRuns(transaction)) {
      const wbt = catalog.find(run.wbt_id);
      const isCurrent = run.revision === null || wbt?.revision === run.revision;
      if (run.status !== 'waiting' || run.writes.length > 0 || isCurrent) continue;
      const message = `${run.wbt} was ${wbt ? 'changed' : 'removed'} while this run waited.`;
      await endUnstarted(
        transaction,
        run,
        { status: 'cancelled', message, next: wbt && 'Nothing was sent. Call it again.' },
        SERVER,
      );
    }
  });
  announce(dispatcher);
}

export async function cancelExpired(dispatcher: Dispatcher): Promise<void> {
  const expired = await dispatcher.services.db.transaction(async (db) => {
    const requests = await expireRequests(db);
    for (const request of requests) {
      for (const run of await waitingFor(db, request)) {
        await recordEnd(db, run, { status: 'cancelled', message: 'The owner did not answer within a day.' });
      }
    }
    return requests;
  });
  if (expired.length > 0) announce(dispatcher);
}
