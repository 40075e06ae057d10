import { eq, lt, sql } from 'drizzle-orm';
import type { Db } from '../database.js';
import { letters } from './tables.js';

export function bellOf(recipient: string): string {
  return `wbt_${recipient}`;
}

/** `word` is empty for "you have a letter". */
export async function ring(db: Db, recipient: string, word: string): Promise<void> {
  await db.execute(sql`select pg_notify(${bellOf(recipient)}, ${word})`);
}

export async function postLetter(db: Db, recipient: string, sealed: string): Promise<void> {
  await db.execute(sql`with posted as (insert into ${letters} (recipient, sealed) values (${recipient}, ${sealed}))
    select pg_notify(${bellOf(recipient)}, '')`);
}

/** In the order in which they were sent. */
export async function collectLetters(db: Db, recipient: string): Promise<string[]> {
  const rows = await db.delete(letters).where(eq(letters.recipient, recipient)).returning();
  return rows.sort((first, second) => first.id - second.id).map(({ sealed }) => sealed);
}

export async function deleteUncollectedLetters(db: Db): Promise<void> {
  await db.delete(letters).where(lt(letters.sent_at, sql`now() - interval '2 minutes'`));
}
