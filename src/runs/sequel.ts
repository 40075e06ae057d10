import { fingerprint } from '../base/json.js';
import { stepsOf } from '../definition/definition.js';
import type { Values } from '../definition/inputs.js';
import type { FieldError } from '../definition/parameters.js';
import { mayWrite, runsParts, unforked } from '../definition/steps.js';
import type { Db } from '../store/database.js';
import { halfDoneRuns } from '../store/parts.js';
import { latestOnTopic } from '../store/requests.js';
import { type Run, runHoldingKey } from '../store/runs.js';
import type { Wbt } from '../store/wbts.js';
import type { Proposal } from './admission.js';
import { isRowOfCall, ROWS_STEP } from './call-rows.js';
import { type Outlook, outlookOf, reopenRun } from './going-on.js';
import { recordEvent } from './ledger.js';
import { definitionOfRun } from './position.js';
import { reopenProblem } from './problems.js';
import { isResend } from './repeats.js';
import { unconfirmedRestore } from './restored/confirmations.js';
import type { RunServices } from './services.js';

/** Finds the half-done run that a call is meant to finish. */

/** Long enough for a repair, and too short for tomorrow's run of a daily chore. */
const SAME_CHORE_MS = 12 * 60 * 60 * 1000;

interface SequelCall {
  wbt: Wbt;
  account: string | null;
  isOfRows?: boolean;
  key?: string;
  isKeyMadeUp?: boolean;
}

/** With a `refusal`, the call can neither go on with the run nor begin anew without repeating its write. */
export interface Found {
  run: Run;
  refusal?: FieldError;
}

export function canBeHalfDone({ definition }: Pick<Wbt, 'definition'>): boolean {
  const writes = unforked(stepsOf(definition)).filter(mayWrite);
  return definition.wbt_type === 'submitting_form' && (writes.length > 1 || writes.some(runsParts));
}

export async function foundBy(db: Db, run: Run, outlook: Outlook, parameters: Values): Promise<Found | undefined> {
  const restore = await unconfirmedRestore(db);
  const isFromBackup = restore !== undefined && run.created_at < restore.created_at;
  const why = isFromBackup
    ? `It is from a restored backup, and may have gone on since; see ${restore.id}.`
    : outlook.why;
  const ofRow = `Run ${run.id}, a row of ${run.parent_id}, has saved a part of this. Give it in "rows" to go on with that.`;
  if (outlook.is === 'open' && !isFromBackup)
    return { run, refusal: isRowOfCall(run) ? { message: ofRow } : undefined };
  // The very same call gets the earlier run's result, as after any write.
  const isSame = fingerprint(parameters) === fingerprint(run.parameters);
  if (outlook.is === 'whole' || (isSame && run.written === 'maybe')) return undefined;
  const message = `Run ${run.id} has saved a part of this, and cannot go on. ${why} Finish it on the site; a new idempotency_key would write everything again.`;
  return { run, refusal: { message } };
}

/**
 * Under its key, any call is about that run. With no key, one that has the values of what was written is, and so is the
 * very same call a while later. A new key begins anew, on purpose.
 */
export async function sequelOf(
  services: RunServices,
  call: SequelCall,
  parameters: Values,
): Promise<Found | undefined> {
  const { db } = services;
  const { wbt, account, key, isOfRows = false } = call;
  const definition = definitionOfRun(wbt.definition, { part: null, is_of_rows: isOfRows });
  if (!canBeHalfDone({ definition })) return undefined;
  const sequel = { definition, parameters };
  const holder = key === undefined ? undefined : await runHoldingKey(db, wbt.id, key, account);
  if (holder) {
    if (!holder.finished_at || holder.status === 'succeeded' || holder.is_of_rows !== isOfRows) return undefined;
    return foundBy(db, holder, await outlookOf(services, holder, sequel, true), parameters);
  }
  if (key !== undefined && !call.isKeyMadeUp) return undefined;
  for (const run of await halfDoneRuns(db, wbt.id, account, ROWS_STEP)) {
    if (run.is_of_rows !== isOfRows) continue;
    const isRecent = Date.now() - run.created_at.getTime() < SAME_CHORE_MS || isResend(run, false, Date.now());
    if (wbt.definition.inputs.length === 0 && !isRecent) continue;
    const outlook = await outlookOf(services, run, sequel, false);
    const isSame = fingerprint(parameters) === fingerprint(run.parameters);
    const isMeant = outlook.isTelling || ((isSame || outlook.is === 'open') && isRecent);
    if (isMeant && outlook.is !== 'other' && outlook.is !== 'whole') return foundBy(db, run, outlook, parameters);
  }
  return undefined;
}

/** Queues the run again as this call's. `isAsApproved` if the owner has approved just this already. */
export async function takeUp(db: Db, earlier: Run, proposal: Proposal): Promise<{ run: Run; isAsApproved: boolean }> {
  const { hash, account, details } = proposal;
  const { client, wbt, revision, submitted, parameters } = proposal.run;
  const isSame = hash === earlier.parameters_hash && revision === earlier.revision;
  const isAsApproved = isSame && (await latestOnTopic(db, earlier.id))?.status === 'approved';
  const { checkpoint } = earlier;
  const unapproved = checkpoint?.parts && { ...checkpoint, parts: { ...checkpoint.parts, approved: undefined } };
  const run = await reopenRun(db, earlier, {
    ...{ client, wbt, revision, account, submitted, parameters, submitted_hash: hash, parameters_hash: hash },
    checkpoint: isSame ? checkpoint : (unapproved ?? checkpoint),
    is_unapproved: false,
  });
  await reopenProblem(db, run.problem_id);
  await recordEvent(db, run, client, 'proposal', { wbt, parameters, ...details });
  return { run, isAsApproved };
}
