import { WbtError } from '../base/errors.js';
import { fingerprint } from '../base/json.js';
import { type Definition, stepsOf } from '../definition/definition.js';
import { valueNamed } from '../definition/inputs.js';
import { mayWrite } from '../definition/steps.js';
import { holdsPage, workerOf } from '../requests/held-pages.js';
import type { Outcome } from '../store/records.js';
import { awaitedRequests } from '../store/requests.js';
import { type Run, unfinishedRuns, writesAfter } from '../store/runs.js';
import type { Dispatcher } from './dispatcher.js';
import { noteHealth } from './health.js';
import { canBeSettled, namesVerified, settleByReadBack } from './read-back.js';
import { recordEnd, SERVER, settleWrites } from './record.js';
import { accountSessionFor } from './runner.js';

/** Deciding, after the run has ended, whether a doubtful write was made. */

function isInDoubt(run: Run): boolean {
  return run.finished_at !== null && (run.written === 'maybe' || run.status === 'unknown');
}

/** A record that a later run could have made says nothing about this one. */
async function hasRival({ services }: Dispatcher, definition: Definition, run: Run): Promise<boolean> {
  const identityOf = ({ parameters }: Pick<Run, 'parameters'>): string =>
    fingerprint(namesVerified(definition).map((name) => valueNamed(parameters, name)));
  return (await writesAfter(services.db, run)).some(
    (other) => other.wbt_id === run.wbt_id && identityOf(other) === identityOf(run),
  );
}

async function conclude(
  dispatcher: Dispatcher,
  id: string,
  written: 'yes' | 'no',
  outcome: Outcome,
  actor: string,
): Promise<boolean> {
  const settled = await dispatcher.services.db.transaction(async (db) => {
    const run = await dispatcher.get(id, db);
    return isInDoubt(run)
      ? recordEnd(db, await settleWrites(db, run, written), { data: run.result?.data, ...outcome }, actor)
      : undefined;
  });
  if (settled) await noteHealth(dispatcher.services, settled);
  dispatcher.changed.emit();
  return settled !== undefined;
}

/** The caller has the run's turn. */
export function readBackAgain(
  dispatcher: Dispatcher,
  run: Run,
  definition: Definition,
  signal: AbortSignal,
): Promise<void> {
  return dispatcher.inBrowser(signal, async () => {
    if (!canBeSettled(definition, run) || (await hasRival(dispatcher, definition, run))) return;
    const accountSession = await accountSessionFor(dispatcher.services, definition, run, signal);
    const settled = await settleByReadBack(accountSession, definition, run).finally(() => accountSession.end(false));
    if ('status' in settled) await conclude(dispatcher, run.id, 'yes', settled, SERVER);
  });
}

/** Reads the record back once more, if the run is in doubt and that can decide it. */
export async function checkAgain(dispatcher: Dispatcher, run: Run): Promise<void> {
  if (isInDoubt(run))
    await dispatcher.inTurn(run, (definition, signal) => readBackAgain(dispatcher, run, definition, signal));
}

export async function settleByHand(
  dispatcher: Dispatcher,
  run: Run,
  written: 'yes' | 'no',
  actor: string,
): Promise<void> {
  const definition = await dispatcher.definitionOf(run);
  const lastWrite = definition && stepsOf(definition).findLast(mayWrite);
  const isWhole = !lastWrite || run.writes.some(({ step_id }) => step_id === lastWrite.id);
  const found = `The owner looked at the site: the write was ${written === 'yes' ? 'made' : 'not made'}.`;
  const outcome: Outcome =
    written === 'yes' && isWhole
      ? { status: 'succeeded', message: found }
      : { status: 'failed', message: isWhole ? found : `${found} The writes after it were not tried.` };
  if (await conclude(dispatcher, run.id, written, outcome, actor)) return;
  throw new WbtError('conflict', `Run ${run.id} is not in doubt: it is ${run.status}, with written "${run.written}".`);
}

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
