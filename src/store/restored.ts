import { and, eq, isNotNull, isNull, or } from 'drizzle-orm';
import { batches } from './batch-schema.js';
import type { Batch } from './batches.js';
import type { Db } from './database.js';
import { schedules } from './schedule-schema.js';
import { runs } from './schema.js';

/** Changes to restored rows, which tell of a moment that has passed. */

/** The workers that had them belong to another database. */
export async function releaseAllRuns(db: Db): Promise<void> {
  await db.update(runs).set({ holder: null }).where(isNotNull(runs.holder));
}

/** Without its count from before the write, no read-back settles a run. */
export async function forgetCountsOfDoubtfulRuns(db: Db): Promise<void> {
  const isInDoubt = or(eq(runs.written, 'maybe'), eq(runs.status, 'unknown'));
  await db.update(runs).set({ records_before: null }).where(isInDoubt);
}

/** Gives the ids of those that were active. */
export async function pauseAllSchedules(db: Db, problem: string): Promise<string[]> {
  const isActive = and(eq(schedules.paused, false), isNull(schedules.removed_at));
  const paused = await db
    .update(schedules)
    .set({ paused: true, problem })
    .where(isActive)
    .returning({ id: schedules.id });
  return paused.map(({ id }) => id);
}

export function batchesBeingSent(db: Db): Promise<Batch[]> {
  return db
    .select()
    .from(batches)
    .where(and(eq(batches.status, 'running'), eq(batches.dry_run, false)));
}
