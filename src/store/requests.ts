import { and, desc, eq, gt, inArray, isNull, lte } from 'drizzle-orm';
import type { Db } from './database.js';
import { addNotices } from './notices.js';
import type { RequestStatus } from './records.js';
import { requests, runs } from './schema.js';

export type OwnerRequest = typeof requests.$inferSelect;

const isPending = eq(requests.status, 'pending');

export function insertRequest(database: Db, request: OwnerRequest): Promise<void> {
  return database.transaction(async (db) => {
    await db.insert(requests).values(request);
    await addNotices(db, 'request', request.id);
  });
}

export async function requestById(db: Db, id: string): Promise<OwnerRequest | undefined> {
  const [request] = await db.select().from(requests).where(eq(requests.id, id));
  return request;
}

export async function latestOnTopic(db: Db, topic: string): Promise<OwnerRequest | undefined> {
  const [request] = await db
    .select()
    .from(requests)
    .where(eq(requests.topic, topic))
    .orderBy(desc(requests.created_at))
    .limit(1);
  return request;
}

export function pendingRequests(db: Db): Promise<OwnerRequest[]> {
  return db
    .select()
    .from(requests)
    .where(and(isPending, gt(requests.expires_at, new Date())))
    .orderBy(requests.created_at);
}

/** The requests that runs wait for, answered or not. */
export function awaitedRequests(db: Db): Promise<OwnerRequest[]> {
  const isWaiting = and(isNull(runs.finished_at), eq(runs.status, 'waiting'));
  const awaited = db.select({ id: runs.request_id }).from(runs).where(isWaiting);
  return db.select().from(requests).where(inArray(requests.id, awaited));
}

/** False when it was no longer pending, or is past its time: a request is answered once. */
export async function closeRequest(
  db: Db,
  id: string,
  status: RequestStatus,
  by: string,
  note?: string,
): Promise<boolean> {
  const closed = await db
    .update(requests)
    .set({ status, answered_by: by, answered_at: new Date(), note, screenshot: null })
    .where(and(eq(requests.id, id), isPending, gt(requests.expires_at, new Date())))
    .returning({ id: requests.id });
  return closed.length > 0;
}

export async function reopenRequest(db: Db, id: string): Promise<void> {
  await db.update(requests).set({ status: 'pending' }).where(eq(requests.id, id));
}

export async function putSubject(db: Db, id: string, subject: OwnerRequest['subject']): Promise<void> {
  await db.update(requests).set({ subject }).where(eq(requests.id, id));
}

export function expireRequests(db: Db): Promise<OwnerRequest[]> {
  return db
    .update(requests)
    .set({ status: 'expired', screenshot: null })
    .where(and(isPending, lte(requests.expires_at, new Date())))
    .returning();
}

/** Lets the same question be asked anew. */
export async function retireTopic(db: Db, id: string): Promise<void> {
  await db.update(requests).set({ topic: id }).where(eq(requests.id, id));
}
