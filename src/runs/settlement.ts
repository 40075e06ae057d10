import { WbtError } from '../base/errors.js';
import { fingerprint } from '../base/json.js';
import { type Definition, stepsOf } from '../definition/definition.js';
import { valueNamed } from '../definition/inputs.js';
import { mayWrite } from '../definition/steps.js';
import type { Outcome } from '../store/records.js';
import { type Run, writesAfter } from '../store/runs.js';
import type { Dispatcher } from './dispatcher.js';
import { noteHealth } from './health.js';
import { learnFrom } from './learning.js';
import { recordEnd, SERVER, settleWrites } from './ledger.js';
import { canBeSettled, namesVerified, settleByReadBack } from './read-back.js';
import { accountSessionFor } from './run-session.js';

/** Deciding, after the run has ended, whether a doubtful write was made. */

function isInDoubt(run: Run): boolean {
  return run.finished_at !== null && (run.written === 'maybe' || run.status === 'unknown');
}

/** Whether a later run could have made the same record, which then says nothing about this run. */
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
    if (!isInDoubt(run)) return undefined;
    if (run.lessons) await learnFrom(db, run, run.lessons, written === 'yes');
    return recordEnd(db, await settleWrites(db, run, written), { data: run.result?.data, ...outcome }, actor);
  });
  if (settled) await noteHealth(dispatcher.services, settled);
  dispatcher.changed.emit();
  return settled !== undefined;
}

/** Call it in the run's turn, so that no other write of its account changes the count meanwhile. */
export function readBackAgain(
  dispatcher: Dispatcher,
  run: Run,
  definition: Definition,
  signal: AbortSignal,
): Promise<void> {
  return dispatcher.inBrowser(signal, async () => {
    if (!canBeSettled(definition, run) || (await hasRival(dispatcher, definition, run))) return;
    const accountSession = await accountSessionFor(dispatcher.services, definition, { run, signal });
    const settled = await settleByReadBack(accountSession, definition, run).finally(() => accountSession.end(false));
    if ('status' in settled) await conclude(dispatcher, run.id, 'yes', settled, SERVER);
  });
}

/** Reads the record back once more, if the run is in doubt and that can decide it. */
export async function checkAgain(dispatcher: Dispatcher, run: Run): Promise<void> {
  if (!isInDoubt(run)) return;
  await dispatcher.track(run, (signal) =>
    dispatcher.inTurn(run, (definition) => readBackAgain(dispatcher, run, definition, signal)),
  );
}

export async function settleByHand(
  dispatcher: Dispatcher,
  run: Run,
  written: 'yes' | 'no',
  actor: string,
): Promise<void> {
  const definition = await dispatcher.definitionOf(run);
  const lastWrite = definition && stepsOf(definition).findLast(mayWrite);
  const isWhole = !lastWrite || run.writes.some((write) => write.step_id === lastWrite.id && write.written !== 'no');
  const found = `The owner looked at the site: the write was ${written === 'yes' ? 'made' : 'not made'}.`;
  const outcome: Outcome =
    written === 'yes' && isWhole
      ? { status: 'succeeded', message: found }
      : { status: 'failed', message: isWhole ? found : `${found} The writes after it were not tried.` };
  if (await conclude(dispatcher, run.id, written, outcome, actor)) return;
  throw new WbtError('conflict', `Run ${run.id} is not in doubt: it is ${run.status}, with written "${run.written}".`);
}
