import { WbtError } from '../base/errors.js';
import { newId } from '../base/ids.js';
import { jsonBytes } from '../base/json.js';
import { LIMITS } from '../base/limits.js';
import type { Db } from '../store/database.js';
import {
  countUnfinished,
  insertRun,
  type NewRun,
  type Run,
  runHoldingKey,
  runsWithParameters,
  writesAfter,
} from '../store/runs.js';
import { recordEvent } from './ledger.js';
import { continueProblem, openProblem } from './problems.js';
import { type CallIdentity, isResend, isSameCall, REPEAT_WINDOW_MS } from './repeats.js';

/** How every call becomes a run: a WBT's, a test submission, a field workflow and a call of a site's tool. */

/** How to find the earlier run that a call repeats. */
export interface RepeatRule extends CallIdentity {
  wbtId: string;
  /** Null or left out for the WBT's own. */
  account?: string | null;
  /** Who calls. */
  client: string;
  key?: string;
  /** Which runs with the same parameters the call may be a resend of. Left out, only the key counts. */
  mayResend?(run: Run): boolean;
}

type CallColumn =
  'is_of_rows' | 'wbt' | 'revision' | 'client' | 'site' | 'dry_run' | 'submitted' | 'parameters' | 'test_submission';

export interface Proposal extends Omit<RepeatRule, 'client'> {
  run: Pick<NewRun, CallColumn>;
  /** The problem to file the run under, or else the text of a new one. */
  problem: { id?: string; text: string };
  /** What the problem's history tells of the call, where that is not just its name and parameters. */
  details?: Record<string, unknown>;
}

export interface Admitted {
  run: Run;
  isRepeat: boolean;
}

export class KeyInUse extends WbtError {
  constructor(readonly runId: string) {
    const message = `idempotency_key: This key was used for another call, in run ${runId}.`;
    super('conflict', message, 'Use a new key for a new write.');
  }
}

export function requireSmall(parameters: object): void {
  if (jsonBytes(parameters) > LIMITS.parameterBytes)
    throw new WbtError('too_large', 'Parameters may be at most 1 MB.', 'Nothing was sent.');
}

/** The run that a call repeats, if there is one. Throws `KeyInUse` if another call has spent its key. */
export async function repeatedRun(db: Db, rule: RepeatRule): Promise<Run | undefined> {
  const { wbtId, account = null, key, hash, mayResend } = rule;
  const holder = key === undefined ? undefined : await runHoldingKey(db, wbtId, key, account);
  if (holder && !isSameCall(rule, holder)) throw new KeyInUse(holder.id);
  if (holder || !mayResend) return holder;
  const now = Date.now();
  const similar = await runsWithParameters(db, wbtId, hash, { since: new Date(now - REPEAT_WINDOW_MS), account });
  for (const run of similar.filter(mayResend)) {
    const hasLaterWrite = (await writesAfter(db, run)).some(({ client }) => client === rule.client);
    if (isResend(run, hasLaterWrite, now)) return run;
  }
  return undefined;
}

/** Records a call as a queued run, unless it repeats an earlier one. Call it inside a transaction. */
export async function admitRun(db: Db, proposal: Proposal): Promise<Admitted> {
  const earlier = await repeatedRun(db, { ...proposal, client: proposal.run.client });
  if (earlier) return { run: earlier, isRepeat: true };
  if ((await countUnfinished(db)) >= LIMITS.waitingRuns) {
    const message = `${LIMITS.waitingRuns} runs are waiting already.`;
    throw new WbtError('too_large', message, 'Try again when some have ended.');
  }
  const { wbtId, account, key, hash, problem, details } = proposal;
  const { client, wbt, parameters, dry_run } = proposal.run;
  const run = await insertRun(db, {
    ...proposal.run,
    id: newId('run'),
    problem_id: await (problem.id ? continueProblem(db, problem.id, dry_run) : openProblem(db, problem.text, client)),
    wbt_id: wbtId,
    account,
    idempotency_key: key,
    submitted_hash: hash,
    parameters_hash: hash,
    status: 'queued',
    writes: [],
  });
  await recordEvent(db, run, client, 'proposal', { wbt, parameters, ...details });
  return { run, isRepeat: false };
}
