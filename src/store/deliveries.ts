import { and, eq } from 'drizzle-orm';
import type { Db } from './database.js';
import { deliveries } from './schema.js';

/** The rows that `only_new` has returned, each by the digest of its key. */

const ROWS_AT_ONCE = 2000;

export async function deliveredTest(db: Db, wbtId: string, list: string): Promise<(key: string) => boolean> {
  const rows = await db
    .select({ digest: deliveries.digest })
    .from(deliveries)
    .where(and(eq(deliveries.wbt_id, wbtId), eq(deliveries.list, list)));
  const digests = new Set(rows.map(({ digest }) => digest));
  return (key) => digests.has(key);
}

export async function addDeliveries(db: Db, wbt_id: string, list: string, keys: readonly string[]): Promise<void> {
  for (let start = 0; start < keys.length; start += ROWS_AT_ONCE) {
    const rows = keys.slice(start, start + ROWS_AT_ONCE).map((digest) => ({ wbt_id, list, digest }));
    await db.insert(deliveries).values(rows).onConflictDoNothing();
  }
}
