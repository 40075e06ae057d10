import { and, desc, eq, isNotNull, lt, or, sql } from 'drizzle-orm';
import { batches, batchRows } from './batch-schema.js';
import type { Batch } from './batches.js';
import type { Db } from './database.js';
import { readMeta, writeMeta } from './meta.js';
import type { ResendReason } from './records.js';
import { isOfAccount, type Run } from './runs.js';
import { runs } from './schema.js';

/** Restored rows tell of a moment that has passed. These are the changes and queries that this calls for. */

type BatchAnswers = Record<string, 'yes' | 'no'>;

const BATCH_ANSWERS = 'resend_answers';

/** Takes the runs from their workers, which belong to another database. */
export async function releaseAllRuns(db: Db): Promise<void> {
  await db.update(runs).set({ holder: null }).where(isNotNull(runs.holder));
}

/** Without its count from before the write, no read-back settles a run. */
export async function forgetCountsOfDoubtfulRuns(db: Db): Promise<void> {
  const isInDoubt = or(eq(runs.written, 'maybe'), eq(runs.status, 'unknown'));
  await db.update(runs).set({ records_before: null }).where(isInDoubt);
}

export function batchesBeingSent(db: Db): Promise<Batch[]> {
  return db
    .select()
    .from(batches)
    .where(and(eq(batches.status, 'running'), eq(batches.dry_run, false)));
}

/** The latest run from before that moment whose record was read back. */
export async function lastVerifiedBefore(db: Db, { wbt_id, account }: Run, moment: Date): Promise<Run | undefined> {
  const wasReadBack = sql`${runs.result} ->> 'verified' = 'read_back'`;
  const [run] = await db
    .select()
    .from(runs)
    .where(and(eq(runs.wbt_id, wbt_id), isOfAccount(account), lt(runs.wrote_at, moment), wasReadBack))
    .orderBy(desc(runs.created_at))
    .limit(1);
  return run;
}

export async function rowOfRun(db: Db, runId: string): Promise<{ batch_id: string; number: number } | undefined> {
  const [row] = await db
    .select({ batch_id: batchRows.batch_id, number: batchRows.number })
    .from(batches)
    .innerJoin(batchRows, eq(batchRows.batch_id, batches.id))
    .where(and(eq(batches.status, 'running'), eq(batchRows.run_id, runId)));
  return row;
}

/** Whether the owner has said that the rows of a batch which are in this doubt were written. */
export async function answerForBatch(db: Db, batchId: string, reason: ResendReason): Promise<'yes' | 'no' | undefined> {
  return (await readMeta<BatchAnswers>(db, BATCH_ANSWERS))?.[`${batchId} ${reason}`];
}

export async function putAnswerForBatch(
  db: Db,
  batchId: string,
  reason: ResendReason,
  written: 'yes' | 'no',
): Promise<void> {
  await writeMeta(db, BATCH_ANSWERS, {
    ...(await readMeta<BatchAnswers>(db, BATCH_ANSWERS)),
    [`${batchId} ${reason}`]: written,
  });
}
