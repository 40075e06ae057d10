import type { AccountSession } from '../accounts/account-session.js';
import type { Session } from '../browser/session.js';
import { type ReadBackState, readBackState } from '../decide/verdict-table.js';
import { type Definition, stepsOf } from '../definition/definition.js';
import type { Values } from '../definition/inputs.js';
import { isLastWrite } from '../definition/order.js';
import { referencesOfStep } from '../definition/rules.js';
import { isGathering, mayWrite, unforked } from '../definition/steps.js';
import { asFailure } from '../engine/failure.js';
import { type ReadBack, readRecordBack } from '../engine/verify.js';
import type { Outcome, WriteRecord } from '../store/records.js';
import type { Run } from '../store/runs.js';

/**
 * How long a count waits for a record on an idle page. The counts before and after a write use the same figure, so
 * that a page which is merely slow cannot pass for a record that is new.
 */
const COUNT_PATIENCE_MS = 300;
/** Lists can lag behind a write. */
const PAUSES_MS = [0, 700, 1500];

/** Runs the `verify` steps once, and counts the records that pass them. */
type Count = (patienceMs?: number) => Promise<ReadBack>;

function counterFor(accountSession: AccountSession, { verify }: Definition, values: Values): Count {
  return (patienceMs) =>
    accountSession.signedIn(async () => {
      const found = await readRecordBack(accountSession.execution(values), verify, patienceMs);
      // A list that a busy site did not send shows nothing about the record.
      if (found.problem && (await accountSession.siteWait.note('data'))) throw found.problem;
      return found;
    });
}

/** After a write, a read-back that fails only leaves the count unknown. */
function unknownCount(error: unknown): ReadBack {
  return { problem: asFailure(error), checks: [], collected: {} };
}

async function countUntilAbove(session: Session, count: Count, before: number, pauses = PAUSES_MS): Promise<ReadBack> {
  let found: ReadBack = { checks: [], collected: {} };
  for (const pause of pauses) {
    await session.deadline(pause).elapse();
    found = await count(COUNT_PATIENCE_MS).catch(unknownCount);
    if ((found.records ?? 0) > before) break;
  }
  return found;
}

/** The names that the `verify` steps look a record up by. */
export function namesVerified({ verify }: Definition): string[] {
  const own = verify.flatMap((step) => (step.do === 'collect' ? [step.name] : []));
  return verify
    .flatMap(referencesOfStep)
    .map(({ name }) => name)
    .filter((name) => !own.includes(name));
}

function isYieldedByWrite(definition: Definition, name: string): boolean {
  const steps = unforked(stepsOf(definition));
  return steps.slice(steps.findIndex(mayWrite)).some((step) => isGathering(step) && step.name === name);
}

/** Counts the records before the write. There is no count if the `verify` steps need its page, or a value it yields. */
export async function countBefore(
  accountSession: AccountSession,
  definition: Definition,
  values: Values,
): Promise<number | undefined> {
  const gathered = unforked(stepsOf(definition)).filter(isGathering);
  const isGathered = (name: string): boolean => gathered.some((step) => step.name === name);
  const standsAlone = definition.verify[0]?.do === 'navigate' && !namesVerified(definition).some(isGathered);
  return standsAlone ? (await counterFor(accountSession, definition, values)(COUNT_PATIENCE_MS)).records : undefined;
}

function withCollected(outcome: Outcome, { collected }: ReadBack): Outcome {
  return Object.keys(collected).length > 0 ? { ...outcome, data: { ...outcome.data, ...collected } } : outcome;
}

function doubles(outcome: Outcome, gained: number): Outcome {
  if (gained < 2) return outcome;
  const message = `${outcome.message} But the read-back finds ${gained} new records where one was sent.`;
  return {
    ...outcome,
    message,
    next: 'Tell the owner to look at the site and remove the extra records. Do not send it again.',
  };
}

/** Checks a write that the page has confirmed. The page's word does not stand against a read-back that shows nothing. */
export async function confirmByReadBack(
  accountSession: AccountSession,
  definition: Definition,
  run: Run,
  outcome: Outcome,
): Promise<Outcome> {
  const count = counterFor(accountSession, definition, { ...run.parameters, ...outcome.data });
  const before = run.records_before;
  const counted = await countUntilAbove(accountSession.session, count, 0);
  // A record that shows only with more patience may have been there before as well.
  const isSlow = counted.records === 0;
  const found = isSlow ? await count().catch(unknownCount) : counted;
  const { records, problem } = found;
  if (records === undefined)
    return { ...outcome, message: `${outcome.message} It could not be read back: ${problem?.message}` };
  if (records === 0) {
    const message = `The site said "${outcome.message}", but the read-back does not show the write. ${problem?.message}`;
    return { status: 'submit_error', message, step_id: found.checks.at(-1)?.step_id, data: outcome.data };
  }
  // A record that is looked up by what the write yielded, such as its new number, cannot have been there before.
  const isNamedByWrite = namesVerified(definition).some((name) => isYieldedByWrite(definition, name));
  const baseline = before ?? (isNamedByWrite ? 0 : undefined);
  if (readBackState(baseline, records) !== 'new' || (isSlow && before !== null)) {
    const why = before === null ? 'it could not be tried before the write' : 'it passed before the write too';
    const reason = isSlow && before !== null ? 'the page is too slow to tell whether the record is new' : why;
    return withCollected({ ...outcome, message: `${outcome.message} The read-back adds nothing: ${reason}.` }, found);
  }
  return doubles(withCollected({ ...outcome, verified: 'read_back' }, found), before === null ? 1 : records - before);
}

/** The record of the definition's last write, if the run has reached that. */
export function lastWriteOf(definition: Definition, { writes }: Run): WriteRecord | undefined {
  return writes.find(({ step_id, run_id }) => run_id === undefined && isLastWrite(definition, step_id));
}

/** Whether a read-back could decide a run's doubtful write: it was counted before, and no write was to follow. */
export function canBeSettled(definition: Definition, run: Run): boolean {
  const { written } = lastWriteOf(definition, run) ?? {};
  return run.records_before !== null && written !== undefined && (written !== 'yes' || run.written === 'yes');
}

/** A success if there are more records now than before the write; otherwise what the read-back showed. */
export async function settleByReadBack(
  accountSession: AccountSession,
  definition: Definition,
  run: Run,
): Promise<Outcome | { state: ReadBackState; why: string }> {
  const before = run.records_before ?? Number.POSITIVE_INFINITY;
  const count = counterFor(accountSession, definition, run.parameters);
  const found = await countUntilAbove(accountSession.session, count, before, run.written === 'no' ? [0] : PAUSES_MS);
  const { records, problem } = found;
  const state = readBackState(before, records);
  if (records === undefined) return { state, why: `It could not be read back: ${problem?.message}` };
  if (state === 'absent') return { state, why: 'The read-back does not show it.' };
  if (state === 'unclear') return { state, why: 'The read-back proves nothing: it passed before the write too.' };
  const message = 'The read-back shows the write, which it did not before.';
  return doubles(withCollected({ status: 'succeeded', verified: 'read_back', message }, found), records - before);
}
