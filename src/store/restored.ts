import { and, eq, isNotNull, or } from 'drizzle-orm';
import { batches } from './batch-schema.js';
import type { Batch } from './batches.js';
import type { Db } from './database.js';
import { runs } from './schema.js';

/** Changes to restored rows, which tell of a moment that has passed. */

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
