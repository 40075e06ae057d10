import type { Written } from '../decide/verdict.js';
import { StepFailure } from '../engine/failure.js';
import { type Db, isTransaction } from '../store/database.js';
import { addDeliveries } from '../store/deliveries.js';
import { addNotices } from '../store/notices.js';
import { addEvent, type ProblemEvent } from '../store/problems.js';
import type { KeptList, Outcome, Receipt, WriteRecord } from '../store/records.js';
import { lockedRun, type NewRun, type Run, updateHeldRun, updateRun } from '../store/runs.js';
import { recordDeliveries } from './collected-lists.js';
import { scopeOf } from './position.js';
import { followRun } from './problems.js';

/** The ledger is the table of runs. These are all the ways in which a run's writes and its end are put there. */

/** The server's own name in a problem's history. */
export const SERVER = 'wbt';

export function writtenOf(writes: readonly Pick<WriteRecord, 'written'>[]): Written {
  const states = writes.map(({ written }) => written);
  if (states.includes('maybe')) return 'maybe';
  return states.includes('yes') ? 'yes' : 'no';
}

export function isInDoubt(run: Run): boolean {
  return run.finished_at !== null && (run.written === 'maybe' || run.status === 'unknown');
}

/** The ids of the parts that have a write in doubt. */
export function doubtfulParts({ writes }: Pick<Run, 'writes'>): string[] {
  return writes.flatMap(({ written, run_id }) => (written === 'maybe' && run_id) || []);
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

/** A part has an entry among the writes of its run, which so holds its key and tells the truth after a crash. */
async function noteInWhole(
  db: Db,
  { id: run_id, parent_id, part, writes: own, written, wrote_at }: Run,
): Promise<void> {
  const parent = parent_id === null ? undefined : await lockedRun(db, parent_id);
  if (!parent || !part) return;
  const receipt = own.findLast((write) => write.written !== 'no')?.receipt;
  const entry = { step_id: part.step_id, row: part.row?.number, written, run_id, receipt };
  const isEarlierTry = (write: WriteRecord): boolean =>
    write.written === 'no' && write.step_id === entry.step_id && write.row === entry.row;
  const others = parent.writes
    .filter((write) => write.run_id !== run_id && !isEarlierTry(write))
    .map((write) => (write.run_id && written === 'yes' ? { ...write, receipt: undefined } : write));
  const writes = own.length > 0 ? [...others, entry] : others;
  const change = { writes, written: writtenOf(writes), wrote_at: wrote_at ?? parent.wrote_at };
  await noteInWhole(db, await updateRun(db, parent.id, change));
}

/** The change is made only while the run is still with whoever read it: a worker that stalled may have lost it. */
export async function recordProgress(db: Db, run: Run, change: Partial<NewRun>, mustBeOpen = false): Promise<Run> {
  const isOfWhole = run.parent_id !== null && change.writes !== undefined;
  if (isOfWhole && !isTransaction(db)) return db.transaction((inner) => recordProgress(inner, run, change, mustBeOpen));
  const changed = await updateHeldRun(db, run, change, mustBeOpen);
  if (!changed) throw new StepFailure('cancelled', 'The run was ended or taken away meanwhile.');
  if (isOfWhole) await noteInWhole(db, changed);
  return changed;
}

/** A write is recorded as `maybe` before the click and corrected after it, so a crash in between leaves the truth. */
export function recordWrite(
  db: Db,
  run: Run,
  stepId: string,
  written: Written,
  change: Partial<NewRun> = {},
  seen: Partial<Receipt> = {},
): Promise<Run> {
  const at = run.writes.findIndex(({ step_id }) => step_id === stepId);
  const isIntent = at < 0;
  const receipt = { at: new Date().toISOString(), values: [], ...run.writes[at]?.receipt, ...seen };
  const writes = run.writes.toSpliced(isIntent ? run.writes.length : at, 1, { step_id: stepId, written, receipt });
  return recordProgress(db, run, { ...change, writes, written: writtenOf(writes), wrote_at: new Date() }, isIntent);
}

/** Puts an answer in place of each `maybe`. Call it inside a transaction. */
export async function settleWrites(db: Db, run: Run, answer: Written, change: Partial<NewRun> = {}): Promise<Run> {
  const writes = run.writes.map((write) => (write.written === 'maybe' ? { ...write, written: answer } : write));
  const settled = await updateRun(db, run.id, { ...change, writes, written: writtenOf(writes), lessons: null });
  await noteInWhole(db, settled);
  return settled;
}

/** What a run has seen without the owner's approval is not its caller's to know. */
export function withheld({ data: _data, candidates: _candidates, rows: _rows, ...outcome }: Outcome): Outcome {
  return outcome;
}

/** Call it inside a transaction: the run, its history and its problem change together. */
export async function recordEnd(db: Db, run: Run, outcome: Outcome, actor = SERVER): Promise<Run> {
  const { status, message, seen, verified } = outcome;
  const result = run.is_unapproved && run.parent_id === null ? withheld(outcome) : outcome;
  const ended = await updateRun(db, run.id, { status, result, finished_at: new Date() });
  await recordEvent(db, ended, actor, 'result', { status, message, seen, written: ended.written, verified });
  const delivery = status === 'succeeded' && !run.dry_run ? run.part?.row?.delivery : undefined;
  if (delivery) await addDeliveries(db, delivery.wbt_id, delivery.list, [delivery.key]);
  if (run.parent_id !== null) return ended;
  await addNotices(db, 'run', run.id);
  if (!run.dry_run) await followRun(db, ended, actor);
  return ended;
}

/** Gives undefined if the run has gone to another holder, or has ended already, as by the owner's "no". */
export function endRun(database: Db, run: Run, outcome: Outcome, lists: readonly KeptList[]): Promise<Run | undefined> {
  return database.transaction(async (db) => {
    const now = await lockedRun(db, run.id);
    if (!now || now.finished_at || now.holder !== run.holder) return undefined;
    // The rows that a used WBT has found are delivered only once the run that it is part of has seen to them.
    if (run.part?.scope) await updateRun(db, run.id, { lists: [...lists] });
    else if (outcome.status === 'succeeded' && !run.dry_run) await recordDeliveries(db, scopeOf(run), lists);
    return recordEnd(db, now, outcome);
  });
}
