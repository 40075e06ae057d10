import { holdsPage, workerOf } from '../requests/held-pages.js';
import type { Outcome } from '../store/records.js';
import { awaitedRequests, type OwnerRequest } from '../store/requests.js';
import { type Run, unfinishedRuns, updateRun } from '../store/runs.js';
import { UNANSWERED } from './cancellation.js';
import type { Dispatcher } from './dispatcher.js';
import { ownWrites, stepUnderWay } from './position.js';
import { checkAgain } from './settlement.js';

/** What becomes of runs of any kind that a process has left unfinished. */

/**
 * A page that was held open for the owner, and went with the last process. One in the owner's own Chrome is still
 * there: where that is a form with a puzzle, it is filled in and they can send it.
 */
type LostPage = 'closed' | 'lapsed' | 'left_to_owner';

interface Restart {
  hasWorkers: boolean;
  /** By the id of their request. */
  lostPages: ReadonlyMap<string, LostPage>;
}

type Left = Pick<
  Run,
  'status' | 'holder' | 'request_id' | 'revision' | 'written' | 'writes' | 'checkpoint' | 'parent_id' | 'resumes_at'
>;
type Recovery = 'follow_worker' | 'keep_waiting' | 'go_on' | 'lapse' | 'end';

export function interruptedOutcome({ written }: Pick<Run, 'written'>, who: 'server' | 'worker'): Outcome {
  return written === 'no'
    ? { status: 'failed', message: `The ${who} stopped before this run had written anything.` }
    : { status: 'unknown', message: `The ${who} stopped after a write had begun, before the run had ended.` };
}

/** A WBT's run starts over if it has sent nothing, and else goes on after a write that was seen to succeed. */
function canGoOn(run: Left): boolean {
  const { revision, written, checkpoint } = run;
  return revision !== null && written !== 'maybe' && ownWrites(run).at(-1)?.step_id === checkpoint?.after_step_id;
}

/** Such a run stands for many writes, and whoever called it could not tell which are left. */
function isOfParts({ parent_id, checkpoint, writes }: Left): boolean {
  return Boolean(parent_id ?? checkpoint?.parts ?? writes.find(({ run_id }) => run_id));
}

export function recoveryOf(run: Left, { hasWorkers, lostPages }: Restart): Recovery {
  if (run.holder !== null && hasWorkers) return 'follow_worker';
  if (stepUnderWay(run) !== undefined) return 'go_on';
  if (run.status !== 'waiting') return (run.resumes_at || isOfParts(run)) && canGoOn(run) ? 'go_on' : 'end';
  const page = lostPages.get(run.request_id ?? '');
  if (page === undefined) return 'keep_waiting';
  if (page === 'left_to_owner' || !canGoOn(run)) return 'end';
  return page === 'lapsed' ? 'lapse' : 'go_on';
}

/** Nothing but the process that asked it can act on its answer. */
function isOfProcess(request: OwnerRequest): boolean {
  return holdsPage(request) || (request.kind === 'chrome' && request.subject.schedule_id === undefined);
}

async function lostPageOf({ services }: Dispatcher, { kind, expires_at, subject }: OwnerRequest): Promise<LostPage> {
  const account = subject.account === undefined ? undefined : await services.accounts.find(subject.account);
  const isInForm = kind === 'takeover' && (subject.held?.place ?? 'form') === 'form';
  if (isInForm && account?.browser === 'own') return 'left_to_owner';
  return expires_at <= new Date() ? 'lapsed' : 'closed';
}

/** Runs when the server starts. */
export async function recover(dispatcher: Dispatcher): Promise<void> {
  const { db, requests } = dispatcher.services;
  const hasWorkers = dispatcher.delegate !== undefined;
  await requests.withdraw((request) => isOfProcess(request) && !(hasWorkers && workerOf(request)));
  const lostPages = new Map<string, LostPage>();
  for (const request of (await awaitedRequests(db)).filter(isOfProcess))
    lostPages.set(request.id, await lostPageOf(dispatcher, request));
  const restart = { hasWorkers, lostPages };
  const oldestFirst = (await unfinishedRuns(db)).reverse();
  // The writes of an account go one at a time, so those in line have been waiting for the owner too.
  const heldUp = new Set(oldestFirst.filter((run) => recoveryOf(run, restart) === 'go_on').map(({ site }) => site));
  for (const run of oldestFirst) {
    const recovery = recoveryOf(run, restart);
    const isInLine = recovery === 'end' && run.status === 'queued' && heldUp.has(run.site) && canGoOn(run);
    if (recovery === 'follow_worker') void dispatcher.start(run);
    else if (recovery === 'go_on' || isInLine)
      void dispatcher.start(await updateRun(db, run.id, { status: 'queued', holder: null, request_id: null }));
    else if (recovery === 'lapse') await dispatcher.end(run, UNANSWERED);
    else if (recovery === 'end') {
      await dispatcher.end(run, interruptedOutcome(run, 'server'));
      void checkAgain(dispatcher, await dispatcher.get(run.id));
    }
  }
}
