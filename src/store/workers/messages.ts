import { eq, lt, sql } from 'drizzle-orm';
import type { Db } from '../database.js';
import { messages } from './tables.js';

export function channelOf(recipient: string): string {
  return `wbt_${recipient}`;
}

/** An empty `word` says that a message is waiting. */
export async function notify(db: Db, recipient: string, word: string): Promise<void> {
  await db.execute(sql`select pg_notify(${channelOf(recipient)}, ${word})`);
}

export async function sendMessage(db: Db, recipient: string, sealed: string): Promise<void> {
  await db.execute(sql`with posted as (insert into ${messages} (recipient, sealed) values (${recipient}, ${sealed}))
    select pg_notify(${channelOf(recipient)}, '')`);
}

/** In the order in which they were sent. */
export async function takeMessages(db: Db, recipient: string): Promise<string[]> {
  const rows = await db.delete(messages).where(eq(messages.recipient, recipient)).returning();
  return rows.sort((first, second) => first.id - second.id).map(({ sealed }) => sealed);
}

export async function deleteUnreadMessages(db: Db): Promise<void> {
  await db.delete(messages).where(lt(messages.sent_at, sql`now() - interval '2 minutes'`));
}
