import { and, arrayContains, eq, isNull, lte, notInArray, sql } from 'drizzle-orm';
import type { Db } from '../database.js';
import { senders, workers } from './tables.js';

/** The workers whose browsers may be open. One that has lost its lease stays here until it has closed them. */

export type Sender = typeof senders.$inferSelect;

export async function addSender(db: Db, sender: Pick<Sender, 'id' | 'host' | 'pid' | 'machine'>): Promise<void> {
  await db.insert(senders).values(sender);
}

export async function removeSender(db: Db, id: string): Promise<void> {
  await db.delete(senders).where(eq(senders.id, id));
}

export async function noteWriteTakenBack(db: Db, id: string, runId: string): Promise<void> {
  await db
    .update(senders)
    .set({ run_ids: sql`array_append(${senders.run_ids}, ${runId}::text)` })
    .where(eq(senders.id, id));
}

export async function senderOf(db: Db, runId: string): Promise<Sender | undefined> {
  return (
    await db
      .select()
      .from(senders)
      .where(arrayContains(senders.run_ids, [runId]))
  )[0];
}

export async function forgetSendersLostFor(db: Db, minutes: number): Promise<void> {
  const isJustLost = and(isNull(senders.lost_at), notInArray(senders.id, db.select({ id: workers.id }).from(workers)));
  await db.update(senders).set({ lost_at: sql`now()` }).where(isJustLost);
  await db.delete(senders).where(lte(senders.lost_at, sql`now() - make_interval(mins => ${minutes})`));
}
