import { eq } from 'drizzle-orm';
import type { Db } from './database.js';
import { readMeta, writeMeta } from './meta.js';
import { allowedOrigins } from './schema.js';

const KEY = 'practice';

/** Where the owner's practice site is, from when it is started until it is removed. */
export async function practiceOrigin(db: Db): Promise<string | undefined> {
  return (await readMeta<{ origin?: string }>(db, KEY))?.origin;
}

export function keepPracticeOrigin(db: Db, origin: string): Promise<void> {
  return writeMeta(db, KEY, { origin });
}

/** Any program may have its port next, so the owner's leave to visit it ends too. */
export async function forgetPracticeOrigin(db: Db, origin: string): Promise<void> {
  await db.delete(allowedOrigins).where(eq(allowedOrigins.origin, origin));
  await writeMeta(db, KEY, {});
}
