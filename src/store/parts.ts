import { and, desc, eq, inArray, isNotNull, isNull, ne, or, sql } from 'drizzle-orm';
import type { Db } from './database.js';
import { isOfAccount, type Run, runById } from './runs.js';
import { runs, wbts } from './schema.js';

/** The runs that make up another, and those that were left half done. */

const KEYS_AT_ONCE = 2000;
const HALF_DONE_LOOKED_AT = 200;

/** The oldest first. */
export function partsOf(db: Db, id: string): Promise<Run[]> {
  return db.select().from(runs).where(eq(runs.parent_id, id)).orderBy(runs.created_at);
}

/** Those of a step that hold no key by having succeeded with a write. The oldest first. */
export function partsNotSpent(db: Db, id: string, stepId: string): Promise<Run[]> {
  const isOfStep = and(eq(runs.parent_id, id), sql`${runs.part} ->> 'step_id' = ${stepId}`);
  const isNotSpent = or(ne(runs.status, 'succeeded'), eq(runs.written, 'no'));
  return db.select().from(runs).where(and(isOfStep, isNotSpent)).orderBy(runs.created_at);
}

/** The run, and each that it is a part of. The last is the one that was called. */
export async function lineageOf(db: Db, run: Run): Promise<Run[]> {
  const parent = run.parent_id === null ? undefined : await runById(db, run.parent_id);
  return parent ? [run, ...(await lineageOf(db, parent))] : [run];
}

export async function wholeOf(db: Db, run: Run): Promise<Run> {
  return (await lineageOf(db, run)).at(-1) ?? run;
}

/** For a run and all its parts. */
export async function markApproved(db: Db, id: string): Promise<void> {
  await db.update(runs).set({ is_unapproved: false }).where(eq(runs.id, id));
  for (const part of await partsOf(db, id)) if (part.is_unapproved) await markApproved(db, part.id);
}

/** Until the transaction ends, no other run of the WBT takes a row. */
export async function lockRowsOf(db: Db, wbtId: string): Promise<void> {
  await db.select({ id: wbts.id }).from(wbts).where(eq(wbts.id, wbtId)).for('no key update');
}

/** As `runHoldingKey`, for many. */
export async function runsHoldingKeys(
  db: Db,
  { wbt_id, account }: Run,
  keys: readonly string[],
): Promise<Map<string, Run>> {
  const holders = new Map<string, Run>();
  const isHolding = and(
    eq(runs.wbt_id, wbt_id),
    isOfAccount(account),
    or(isNull(runs.finished_at), ne(runs.written, 'no')),
  );
  for (let start = 0; start < keys.length; start += KEYS_AT_ONCE) {
    const hasKey = inArray(runs.idempotency_key, keys.slice(start, start + KEYS_AT_ONCE));
    for (const run of await db.select().from(runs).where(and(isHolding, hasKey)))
      holders.set(run.idempotency_key ?? '', run);
  }
  return holders;
}

/** The called runs, and the parts of one step, that wrote, or may have, and did not succeed. The latest first. */
export function halfDoneRuns(db: Db, wbtId: string, account: string | null, stepId: string): Promise<Run[]> {
  const isCalled = or(isNull(runs.parent_id), sql`${runs.part} ->> 'step_id' = ${stepId}`);
  const isHalfDone = and(isNotNull(runs.finished_at), ne(runs.written, 'no'), ne(runs.status, 'succeeded'));
  return db
    .select()
    .from(runs)
    .where(and(eq(runs.wbt_id, wbtId), isOfAccount(account), isCalled, isHalfDone))
    .orderBy(desc(runs.created_at))
    .limit(HALF_DONE_LOOKED_AT);
}
