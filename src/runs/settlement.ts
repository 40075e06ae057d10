import { WbtError } from '../base/errors.js';
import { fingerprint } from '../base/json.js';
import { type Definition, stepsOf } from '../definition/definition.js';
import { valueNamed } from '../definition/inputs.js';
import { isLastWrite, stepWithId } from '../definition/order.js';
import { mayWrite } from '../definition/steps.js';
import type { Db } from '../store/database.js';
import { lineageOf } from '../store/parts.js';
import type { Outcome } from '../store/records.js';
import { type Run, updateRun, writesAfter } from '../store/runs.js';
import type { Dispatcher } from './dispatcher.js';
import { outlookOf, reopenRun } from './going-on.js';
import { noteHealth } from './health.js';
import { learnFrom } from './learning.js';
import { doubtfulParts, isInDoubt, recordEnd, SERVER, settleWrites } from './ledger.js';
import { canBeSettled, namesVerified, settleByReadBack } from './read-back.js';
import { accountSessionFor } from './run-session.js';

/** Deciding, after the run has ended, whether a doubtful write was made. */

/** Whether a later run could have made the same record, which then says nothing about this run. */
async function hasRival({ services }: Dispatcher, definition: Definition, run: Run): Promise<boolean> {
  const identityOf = ({ parameters }: Pick<Run, 'parameters'>): string =>
    fingerprint(namesVerified(definition).map((name) => valueNamed(parameters, name)));
  return (await writesAfter(services.db, run)).some(
    (other) => other.wbt_id === run.wbt_id && identityOf(other) === identityOf(run),
  );
}

interface Settlement {
  written: 'yes' | 'no';
  outcome: Outcome;
  actor: string;
  /** Whether the writes that are still missing are to be made now. */
  goesOn: boolean;
}

/** A write that is found saved is done. Where its page was not seen, no step can go on from there. */
function checkpointAfter(run: Run, definition: Definition | undefined, { written }: Settlement): Run['checkpoint'] {
  const { if_saved, ...before } = run.checkpoint ?? { collected: {} };
  const { step_id = '' } = run.writes.findLast((write) => write.written === 'maybe') ?? {};
  const step = definition && stepWithId(definition, step_id);
  if (written === 'no' || !step || !mayWrite(step) || step_id === before.after_step_id) return run.checkpoint && before;
  const collected = { ...before.collected, ...run.result?.data };
  return if_saved?.after_step_id === step_id ? if_saved : { after_step_id: step_id, collected };
}

/** The runs that a settled part belongs to are in doubt no longer, once it was the last. Gives the one that was called. */
async function concludeWhole(db: Db, part: Run, actor: string): Promise<Run> {
  const [, ...outer] = await lineageOf(db, part);
  let whole = part;
  for (const run of outer) {
    const isOver = run.finished_at !== null && run.written !== 'maybe' && run.status === 'unknown';
    const message = `Its part ${part.id} was in doubt, and ${part.written === 'no' ? 'has not written' : 'has written'}. Before that: ${run.result?.message}`;
    const rows = run.result?.rows?.map((row) =>
      row.run_id === whole.id
        ? { ...row, status: whole.status, written: whole.written, message: whole.result?.message }
        : row,
    );
    const status = isOver ? 'failed' : 'unknown';
    whole = run.status === 'unknown' ? await recordEnd(db, run, { ...run.result, status, message, rows }, actor) : run;
  }
  return whole;
}

/** Lets a half-done run go on, or adds to its result why it cannot. One that has written nothing is only set free. */
async function goOn(dispatcher: Dispatcher, run: Run): Promise<void> {
  const { services } = dispatcher;
  const definition = await dispatcher.definitionOf(run);
  if (!definition || run.status !== 'failed' || run.written !== 'yes' || run.was_cancelled || !run.result) return;
  const { is, why } = await outlookOf(services, run, { definition, parameters: run.parameters }, true);
  const result = { ...run.result, message: `${run.result.message} It cannot go on. ${why}` };
  const now = await services.db.transaction(async (db) => {
    if ((await dispatcher.get(run.id, db)).status !== 'failed' || is === 'whole') return undefined;
    return is === 'open' ? reopenRun(db, run) : updateRun(db, run.id, { result });
  });
  if (now?.status === 'queued') void dispatcher.start(now);
}

async function conclude(dispatcher: Dispatcher, id: string, settlement: Settlement): Promise<boolean> {
  const { written, outcome, actor } = settlement;
  const ended = await dispatcher.services.db.transaction(async (db) => {
    const run = await dispatcher.get(id, db);
    if (!isInDoubt(run)) return undefined;
    if (run.lessons) await learnFrom(db, run, run.lessons, written === 'yes');
    const checkpoint = checkpointAfter(run, await dispatcher.definitionOf(run, db), settlement);
    const settled = await settleWrites(db, run, written, { checkpoint });
    const part = await recordEnd(db, settled, { data: run.result?.data, ...outcome }, actor);
    return { part, whole: await concludeWhole(db, part, actor) };
  });
  if (ended) await noteHealth(dispatcher.services, ended.part);
  if (ended && settlement.goesOn) await goOn(dispatcher, ended.whole);
  dispatcher.changed.emit();
  return ended !== undefined;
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
    if ('status' in settled)
      await conclude(dispatcher, run.id, { written: 'yes', outcome: settled, actor: SERVER, goesOn: true });
  });
}

/** Reads the record back once more, if the run is in doubt and that can decide it. */
export async function checkAgain(dispatcher: Dispatcher, run: Run): Promise<void> {
  if (!isInDoubt(run)) return;
  const parts = doubtfulParts(run);
  for (const id of parts) await checkAgain(dispatcher, await dispatcher.get(id));
  if (parts.length > 0) return;
  await dispatcher.track(run, (signal) =>
    dispatcher.inTurn(run, (definition) => readBackAgain(dispatcher, run, definition, signal)),
  );
}

export async function settleByHand(
  dispatcher: Dispatcher,
  run: Run,
  answer: Omit<Settlement, 'outcome'>,
): Promise<void> {
  const [part, ...others] = run.finished_at ? doubtfulParts(run) : [];
  if (part && others.length === 0) return settleByHand(dispatcher, await dispatcher.get(part), answer);
  if (part) {
    const message = `Several parts of run ${run.id} are in doubt: ${[part, ...others].join(', ')}.`;
    throw new WbtError('conflict', message, 'Settle each by its own id.');
  }
  const { written } = answer;
  const definition = await dispatcher.definitionOf(run);
  const hasWrites = definition && stepsOf(definition).some(mayWrite);
  const isWhole =
    !hasWrites || run.writes.some((write) => write.written !== 'no' && isLastWrite(definition, write.step_id));
  const found = `The owner looked at the site: the write was ${written === 'yes' ? 'made' : 'not made'}.`;
  const outcome: Outcome =
    written === 'yes' && isWhole
      ? { status: 'succeeded', message: found }
      : { status: 'failed', message: isWhole ? found : `${found} The writes after it were not tried.` };
  if (await conclude(dispatcher, run.id, { ...answer, outcome })) return;
  throw new WbtError('conflict', `Run ${run.id} is not in doubt: it is ${run.status}, with written "${run.written}".`);
}
