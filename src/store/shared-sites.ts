import { eq } from 'drizzle-orm';
import type { Db } from './database.js';
import { sharedSites } from './schema.js';

export type Share = typeof sharedSites.$inferSelect;

export function allShares(db: Db): Promise<Share[]> {
  return db.select().from(sharedSites).orderBy(sharedSites.origin);
}

export async function shareOf(db: Db, origin: string): Promise<Share | undefined> {
  const [share] = await db.select().from(sharedSites).where(eq(sharedSites.origin, origin));
  return share;
}

export async function putShare(db: Db, share: Share): Promise<void> {
  await db.insert(sharedSites).values(share).onConflictDoUpdate({ target: sharedSites.origin, set: share });
}

export async function deleteShare(db: Db, origin: string): Promise<void> {
  await db.delete(sharedSites).where(eq(sharedSites.origin, origin));
}

/** Without a digest, the tool asks again. Call it inside a transaction. */
export async function setAlways(db: Db, origin: string, tool: string, digest?: string): Promise<void> {
  const share = await shareOf(db, origin);
  const others = share?.always.filter((entry) => entry.tool !== tool) ?? [];
  if (share) await putShare(db, { ...share, always: digest ? [...others, { tool, digest }] : others });
}
