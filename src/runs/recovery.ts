import { holdsPage, workerOf } from '../requests/held-pages.js';
import type { Outcome } from '../store/records.js';
import { awaitedRequests } from '../store/requests.js';
import { type Run, unfinishedRuns } from '../store/runs.js';
import type { Dispatcher } from './dispatcher.js';
import { checkAgain } from './settlement.js';

export function interruptedOutcome(run: Run, who: 'server' | 'worker'): Outcome {
  return run.written === 'no'
    ? { status: 'failed', message: `The ${who} stopped before this run had written anything.` }
    : { status: 'unknown', message: `The ${who} stopped after a write had begun, before the run had ended.` };
}

/**
 * At start: ends what the last process left unfinished. Runs that wait for the owner go on waiting, unless they did so
 * with a page open, and those that workers have are followed again.
 */
export async function recover(dispatcher: Dispatcher): Promise<void> {
  const { db, requests } = dispatcher.services;
  await requests.withdraw((request) => holdsPage(request) && !(dispatcher.delegate && workerOf(request)));
  const lostPages = new Set((await awaitedRequests(db)).filter(holdsPage).map(({ id }) => id));
  for (const run of await unfinishedRuns(db)) {
    if (run.holder !== null && dispatcher.delegate) dispatcher.start(run);
    else if (run.status !== 'waiting' || lostPages.has(run.request_id ?? '')) {
      await dispatcher.end(run, interruptedOutcome(run, 'server'));
      void checkAgain(dispatcher, await dispatcher.get(run.id));
    }
  }
}
