import type { Written } from '../decide/verdict.js';
import type { CollectedList } from '../engine/execution.js';
import { StepFailure } from '../engine/failure.js';
import type { Db } from '../store/database.js';
import { addNotices } from '../store/notices.js';
import { addEvent, type ProblemEvent } from '../store/problems.js';
import type { Outcome, WriteRecord } from '../store/records.js';
import { lockedRun, type NewRun, type Run, updateHeldRun, updateRun } from '../store/runs.js';
import { recordDeliveries } from './collected-lists.js';
import { followRun } from './problems.js';

/** The ledger is the table of runs. These are all the ways in which a run's writes and its end are put there. */

/** The server's own name in a problem's history. */
export const SERVER = 'wbt';

export function writtenOf(writes: readonly Pick<WriteRecord, 'written'>[]): Written {
  const states = writes.map(({ written }) => written);
  if (states.includes('maybe')) return 'maybe';
  return states.includes('yes') ? 'yes' : 'no';
}

export function recordEvent(
  db: Db,
  run: Run,
  actor: string,
  kind: ProblemEvent['kind'],
  detail: Record<string, unknown>,
): Promise<void> {
  return addEvent(db, { problem_id: run.problem_id, run_id: run.id, actor, kind, detail });
}

/** The change is made only while the run is still with whoever read it: a worker that stalled may have lost it. */
export async function recordProgress(db: Db, run: Run, change: Partial<NewRun>, mustBeOpen = false): Promise<Run> {
  const changed = await updateHeldRun(db, run, change, mustBeOpen);
  if (changed) return changed;
  throw new StepFailure('cancelled', 'The run was ended or taken away meanwhile.');
}

/** A write is recorded as `maybe` before the click and corrected after it, so a crash in between leaves the truth. */
export function recordWrite(
  db: Db,
  run: Run,
  stepId: string,
  written: Written,
  change: Partial<NewRun> = {},
): Promise<Run> {
  const at = run.writes.findIndex(({ step_id }) => step_id === stepId);
  const isIntent = at < 0;
  const writes = run.writes.toSpliced(isIntent ? run.writes.length : at, 1, { step_id: stepId, written });
  return recordProgress(db, run, { ...change, writes, written: writtenOf(writes), wrote_at: new Date() }, isIntent);
}

/** Puts an answer in place of each `maybe`. */
export function settleWrites(db: Db, run: Run, answer: Written): Promise<Run> {
  const writes = run.writes.map((write) => (write.written === 'maybe' ? { ...write, written: answer } : write));
  return updateRun(db, run.id, { writes, written: writtenOf(writes), lessons: null });
}

/** Call it inside a transaction: the run, its history and its problem change together. */
export async function recordEnd(db: Db, run: Run, outcome: Outcome, actor = SERVER): Promise<Run> {
  const { status, message, seen, verified } = outcome;
  const ended = await updateRun(db, run.id, { status, result: outcome, finished_at: new Date() });
  await recordEvent(db, ended, actor, 'result', { status, message, seen, written: ended.written, verified });
  await addNotices(db, 'run', run.id);
  if (!run.dry_run) await followRun(db, ended, actor);
  return ended;
}

/** Gives undefined if the run has gone to another holder, or has ended already, as by the owner's "no". */
export function endRun(
  database: Db,
  run: Run,
  outcome: Outcome,
  lists: readonly CollectedList[],
): Promise<Run | undefined> {
  return database.transaction(async (db) => {
    const now = await lockedRun(db, run.id);
    if (!now || now.finished_at || now.holder !== run.holder) return undefined;
    if (outcome.status === 'succeeded' && !run.dry_run) await recordDeliveries(db, run.wbt_id, lists);
    return recordEnd(db, run, outcome);
  });
}
