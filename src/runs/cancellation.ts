import type { Caller } from '../access/caller.js';
import { WbtError } from '../base/errors.js';
import type { Db } from '../store/database.js';
import type { Outcome } from '../store/records.js';
import { closeRequest, expireRequests, type OwnerRequest } from '../store/requests.js';
import { type Run, runsWaitingFor, unfinishedRuns, updateRun } from '../store/runs.js';
import type { Dispatcher } from './dispatcher.js';
import { recordEnd, recordEvent, SERVER } from './ledger.js';

/** Ends runs from outside: when their caller cancels, the owner says no, or what they wait for has lapsed. */

export const UNANSWERED: Outcome = { status: 'cancelled', message: 'The owner did not answer within a day.' };

function announce({ changed, services }: Dispatcher): void {
  changed.emit();
  services.requests.changed.emit();
}

export async function reject(
  dispatcher: Dispatcher,
  request: OwnerRequest,
  caller: Caller,
  note: string | undefined,
): Promise<void> {
  const denial: Outcome = { status: 'denied', message: `The owner said no${note ? `: ${note}` : '.'}` };
  await dispatcher.services.db.transaction(async (db) => {
    await dispatcher.services.requests.close(db, request, 'rejected', caller.name, note);
    for (const run of await runsWaitingFor(db, request.id)) {
      await recordEvent(db, run, caller.name, 'decision', { decision: 'reject', request_id: request.id, note });
      await recordEnd(db, run, denial, caller.name);
    }
  });
  announce(dispatcher);
}

/** Ends a run whose steps are not under way, and withdraws its request unless another run waits for that too. */
export async function endUnstarted(db: Db, run: Run, outcome: Outcome, actor: string): Promise<void> {
  await recordEnd(db, run, outcome, actor);
  if (run.request_id && (await unfinishedRuns(db, run.request_id)).length === 0)
    await closeRequest(db, run.request_id, 'withdrawn', actor);
}

/** A write that has gone out cannot be called back: that run ends as `unknown`. */
export async function cancelRun(dispatcher: Dispatcher, id: string, caller: Caller): Promise<void> {
  await dispatcher.services.db.transaction(async (db) => {
    const run = await dispatcher.get(id, db);
    if (run.finished_at) return;
    if (run.client !== caller.name && !caller.rights.includes('answer')) {
      throw new WbtError('forbidden', `Run ${id} is another client's.`, 'Only its caller or the owner can cancel it.');
    }
    await updateRun(db, id, { was_cancelled: true });
    if (run.status !== 'running')
      await endUnstarted(db, run, { status: 'cancelled', message: 'It was cancelled.' }, caller.name);
    dispatcher.abort(id);
  });
  announce(dispatcher);
}

/** Cancels each waiting run for which `why` gives a reason. */
export async function cancelWaiting(
  dispatcher: Dispatcher,
  actor: string,
  why: (run: Run) => Pick<Outcome, 'message' | 'next'> | undefined,
): Promise<void> {
  await dispatcher.services.db.transaction(async (db) => {
    for (const run of await unfinishedRuns(db)) {
      const reason = run.status === 'waiting' && why(run);
      if (!reason) continue;
      await endUnstarted(db, run, { status: 'cancelled', ...reason }, actor);
      dispatcher.abort(run.id);
    }
  });
  announce(dispatcher);
}

/** Cancels the runs whose WBT has changed while they waited: the owner was asked about something else. */
export function cancelOutdated(dispatcher: Dispatcher): Promise<void> {
  return cancelWaiting(dispatcher, SERVER, (run) => {
    const wbt = dispatcher.services.catalog.find(run.wbt_id);
    if (run.writes.length > 0 || run.revision === null || wbt?.revision === run.revision) return undefined;
    const message = `${run.wbt} was ${wbt ? 'changed' : 'removed'} while this run waited.`;
    return { message, next: wbt && 'Nothing was sent. Call it again.' };
  });
}

export async function cancelExpired(dispatcher: Dispatcher): Promise<void> {
  const expired = await dispatcher.services.db.transaction(async (db) => {
    const requests = await expireRequests(db);
    for (const request of requests) {
      for (const run of await runsWaitingFor(db, request.id)) {
        await recordEnd(db, run, UNANSWERED);
      }
    }
    return requests;
  });
  if (expired.length > 0) announce(dispatcher);
}
