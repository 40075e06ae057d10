import { eq } from 'drizzle-orm';
import type { Db } from './database.js';
import { meta } from './schema.js';

export async function readMeta<T extends object>(db: Db, key: string): Promise<T | undefined> {
  const [row] = await db.select().from(meta).where(eq(meta.key, key));
  return row?.value as T | undefined;
}

export async function writeMeta(db: Db, key: string, value: object): Promise<void> {
  await db.insert(meta).values({ key, value }).onConflictDoUpdate({ target: meta.key, set: { value } });
}

export async function deleteMeta(db: Db, key: string): Promise<void> {
  await db.delete(meta).where(eq(meta.key, key));
}
