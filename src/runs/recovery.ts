import { holdsPage, workerOf } from '../requests/held-pages.js';
import type { Outcome } from '../store/records.js';
import { awaitedRequests } from '../store/requests.js';
import { type Run, unfinishedRuns } from '../store/runs.js';
import type { Dispatcher } from './dispatcher.js';
import { checkAgain } from './settlement.js';

/** What becomes of runs of any kind that a process has left unfinished. */

interface Restart {
  hasWorkers: boolean;
  /** The requests for which the last process held a page open. */
  lostPages: ReadonlySet<string>;
}

export function interruptedOutcome({ written }: Pick<Run, 'written'>, who: 'server' | 'worker'): Outcome {
  return written === 'no'
    ? { status: 'failed', message: `The ${who} stopped before this run had written anything.` }
    : { status: 'unknown', message: `The ${who} stopped after a write had begun, before the run had ended.` };
}

export function recoveryOf(
  { status, holder, request_id }: Pick<Run, 'status' | 'holder' | 'request_id'>,
  { hasWorkers, lostPages }: Restart,
): 'follow_worker' | 'keep_waiting' | 'end' {
  if (holder !== null && hasWorkers) return 'follow_worker';
  return status === 'waiting' && !lostPages.has(request_id ?? '') ? 'keep_waiting' : 'end';
}

/** Runs when the server starts. */
export async function recover(dispatcher: Dispatcher): Promise<void> {
  const { db, requests } = dispatcher.services;
  const hasWorkers = dispatcher.delegate !== undefined;
  await requests.withdraw((request) => holdsPage(request) && !(hasWorkers && workerOf(request)));
  const lostPages = new Set((await awaitedRequests(db)).filter(holdsPage).map(({ id }) => id));
  for (const run of await unfinishedRuns(db)) {
    const recovery = recoveryOf(run, { hasWorkers, lostPages });
    if (recovery === 'follow_worker') void dispatcher.start(run);
    if (recovery !== 'end') continue;
    await dispatcher.end(run, interruptedOutcome(run, 'server'));
    void checkAgain(dispatcher, await dispatcher.get(run.id));
  }
}
