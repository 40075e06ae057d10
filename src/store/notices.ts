import { and, eq, inArray, isNotNull, isNull, lt, ne, sql } from 'drizzle-orm';
import type { Db } from './database.js';
import type { RecipientName } from './records.js';
import { notices, recipients, requests } from './schema.js';

export type Notice = typeof notices.$inferSelect;

const isHeard = eq(recipients.is_suspended, false);

export async function addressOf(db: Db, name: RecipientName): Promise<string | undefined> {
  const [row] = await db
    .select()
    .from(recipients)
    .where(and(eq(recipients.name, name), isHeard));
  return row?.address;
}

/** Drops what the earlier address had yet to be told. A new one is told of the requests that wait. */
export function setRecipient(database: Db, name: RecipientName, address: string | undefined): Promise<void> {
  return database.transaction(async (db) => {
    await db.delete(recipients).where(eq(recipients.name, name));
    if (address === undefined) return;
    await db.insert(recipients).values({ name, address });
    await db.execute(sql`insert into ${notices} (recipient, kind, subject_id)
      select ${name}, 'request', id from ${requests} where status = 'pending' order by created_at`);
  });
}

export async function addNotices(db: Db, kind: Notice['kind'], subjectId: string): Promise<void> {
  await db.execute(
    sql`insert into ${notices} (recipient, kind, subject_id) select name, ${kind}, ${subjectId} from ${recipients} where ${isHeard}`,
  );
}

/** The oldest first. */
export function unsentNotices(
  db: Db,
  recipient: RecipientName,
  limit: number,
  ...kinds: Notice['kind'][]
): Promise<Notice[]> {
  const isOfKind = kinds.length > 0 ? inArray(notices.kind, kinds) : undefined;
  const isUnsent = and(eq(notices.recipient, recipient), isNull(notices.message_id), isOfKind);
  return db.select().from(notices).where(isUnsent).orderBy(notices.id).limit(limit);
}

/** The requests that are in the chat, the latest last: those that wait, or the others. */
export async function shownRequests(
  db: Db,
  which: 'waiting' | 'closed',
): Promise<{ notices: Notice; requests: typeof requests.$inferSelect }[]> {
  const isWanted = (which === 'waiting' ? eq : ne)(requests.status, 'pending');
  return db
    .select()
    .from(notices)
    .innerJoin(requests, eq(requests.id, notices.subject_id))
    .where(and(isNotNull(notices.message_id), isWanted))
    .orderBy(notices.message_id);
}

export async function noteShown(db: Db, id: number, message_id: number): Promise<void> {
  await db.update(notices).set({ message_id }).where(eq(notices.id, id));
}

export async function deleteNotices(db: Db, ids: number[]): Promise<void> {
  await db.delete(notices).where(inArray(notices.id, ids));
}

export async function deleteOldNotices(db: Db, before: Date): Promise<void> {
  await db.delete(notices).where(lt(notices.created_at, before));
}
