import { eq, inArray, sql } from 'drizzle-orm';
import { batches, batchRows } from './batch-schema.js';
import type { Db } from './database.js';
import { readMeta, writeMeta } from './meta.js';
import { schedules } from './schedule-schema.js';
import { problemEvents, requests, runs } from './schema.js';

/** The inputs that a WBT's runs have typed into a password box, and every place where their values can stand. */

export interface Rewriting {
  /** For parameters that will be used. */
  seal<T>(parameters: T): T;
  /** For what only tells of them. It knows the values that `seal` has met. */
  mask<T>(told: T): T;
}

export async function foundSecretNames(db: Db, wbtId: string): Promise<string[]> {
  return (await readMeta<{ names: string[] }>(db, `secret_inputs ${wbtId}`))?.names ?? [];
}

export function putSecretNames(db: Db, wbtId: string, names: readonly string[]): Promise<void> {
  return writeMeta(db, `secret_inputs ${wbtId}`, { names });
}

export async function rewriteParameters(db: Db, wbtId: string, { seal, mask }: Rewriting): Promise<void> {
  const { id, parameters, submitted, result, writes } = runs;
  const isOwn = eq(runs.wbt_id, wbtId);
  for (const run of await db
    .select({ id, parameters, submitted, result, writes })
    .from(runs)
    .where(isOwn)
    .for('update')) {
    const change = { parameters: seal(run.parameters), submitted: seal(run.submitted), result: mask(run.result) };
    const masked = run.writes.map((write) => ({ ...write, receipt: mask(write.receipt) }));
    await db
      .update(runs)
      .set({ ...change, writes: masked })
      .where(eq(id, run.id));
  }
  for (const schedule of await db.select().from(schedules).where(eq(schedules.wbt_id, wbtId)))
    await db
      .update(schedules)
      .set({ parameters: seal(schedule.parameters) })
      .where(eq(schedules.id, schedule.id));
  const ownBatches = db.select({ id: batches.id }).from(batches).where(eq(batches.wbt_id, wbtId));
  for (const row of await db.select().from(batchRows).where(inArray(batchRows.batch_id, ownBatches))) {
    const isIt = sql`${batchRows.batch_id} = ${row.batch_id} and ${batchRows.number} = ${row.number}`;
    await db
      .update(batchRows)
      .set({ parameters: seal(row.parameters) })
      .where(isIt);
  }
  const ownRuns = db.select({ id }).from(runs).where(isOwn);
  const isAbout = sql`${inArray(requests.topic, ownRuns)} or ${requests.subject} ->> 'wbt_id' = ${wbtId}`;
  for (const request of await db.select().from(requests).where(isAbout)) {
    const { parameters: asked, rows, change } = request.subject;
    const sealedChange = change?.action === 'schedule' ? { ...change, parameters: seal(change.parameters) } : change;
    const subject = { ...request.subject, parameters: seal(asked), rows: mask(rows), change: sealedChange };
    await db
      .update(requests)
      .set({ subject, message: mask(request.message) })
      .where(eq(requests.id, request.id));
  }
  for (const event of await db.select().from(problemEvents).where(inArray(problemEvents.run_id, ownRuns))) {
    const parts = Object.entries(event.detail).map(([name, part]) => [name, seal(part)]);
    await db
      .update(problemEvents)
      .set({ detail: mask(Object.fromEntries(parts)) })
      .where(eq(problemEvents.id, event.id));
  }
}
