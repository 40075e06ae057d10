import { and, eq, isNull, type SQL } from 'drizzle-orm';
import type { Db } from './database.js';
import { accountGrants, wbts } from './schema.js';

export type AccountGrant = typeof accountGrants.$inferSelect;

/** What is left out matches any. */
function isLike({ client, wbt_id, account }: Partial<AccountGrant>): SQL | undefined {
  return and(
    client === undefined ? undefined : eq(accountGrants.client, client),
    wbt_id === undefined ? undefined : eq(accountGrants.wbt_id, wbt_id),
    account === undefined ? undefined : eq(accountGrants.account, account),
  );
}

export function accountGrantsLike(
  db: Db,
  wanted: Partial<AccountGrant>,
): Promise<{ account: string; client: string; wbt: string }[]> {
  const { account, client, wbt_id } = accountGrants;
  return db
    .select({ account, client, wbt: wbts.name })
    .from(accountGrants)
    .innerJoin(wbts, eq(wbts.id, wbt_id))
    .where(and(isLike(wanted), isNull(wbts.removed_at)))
    .orderBy(account, client, wbts.name);
}

export async function addAccountGrant(db: Db, grant: AccountGrant): Promise<void> {
  await db.insert(accountGrants).values(grant).onConflictDoNothing();
}

export async function endAccountGrants(db: Db, wanted: Partial<AccountGrant>): Promise<void> {
  await db.delete(accountGrants).where(isLike(wanted));
}
