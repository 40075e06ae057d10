import { and, eq } from 'drizzle-orm';
import type { Db } from './database.js';
import { accounts, secrets } from './schema.js';

export type Account = typeof accounts.$inferSelect;
export type NewAccount = typeof accounts.$inferInsert;

export function allAccounts(db: Db): Promise<Account[]> {
  return db.select().from(accounts).orderBy(accounts.name);
}

export async function accountNamed(db: Db, name: string): Promise<Account | undefined> {
  const [account] = await db.select().from(accounts).where(eq(accounts.name, name));
  return account;
}

export async function insertAccount(db: Db, account: NewAccount): Promise<void> {
  await db.insert(accounts).values(account);
}

export async function updateAccount(db: Db, id: string, change: Partial<NewAccount>): Promise<void> {
  await db.update(accounts).set(change).where(eq(accounts.id, id));
}

/** Reads and changes it in one step, whatever other processes do. Undefined if it has been removed. */
export function changeAccount(
  database: Db,
  id: string,
  changeOf: (account: Account) => Partial<Account> | undefined,
): Promise<Account | undefined> {
  return database.transaction(async (db) => {
    const [account] = await db.select().from(accounts).where(eq(accounts.id, id)).for('no key update');
    if (!account) return undefined;
    const change = changeOf(account) ?? {};
    if (Object.keys(change).length > 0) await updateAccount(db, id, change);
    return { ...account, ...change };
  });
}

export async function deleteAccount(db: Db, id: string): Promise<void> {
  await db.delete(accounts).where(eq(accounts.id, id));
}

export async function sealedSecret(db: Db, accountId: string, name: string): Promise<string | undefined> {
  const [row] = await db
    .select()
    .from(secrets)
    .where(and(eq(secrets.account_id, accountId), eq(secrets.name, name)));
  return row?.sealed;
}

export async function secretNames(db: Db, accountId: string): Promise<string[]> {
  const rows = await db.select({ name: secrets.name }).from(secrets).where(eq(secrets.account_id, accountId));
  return rows.map(({ name }) => name);
}

export async function hasAnySecret(db: Db): Promise<boolean> {
  return (await db.select({ name: secrets.name }).from(secrets).limit(1)).length > 0;
}

export async function putSecret(db: Db, accountId: string, name: string, sealed: string): Promise<void> {
  await db
    .insert(secrets)
    .values({ account_id: accountId, name, sealed })
    .onConflictDoUpdate({ target: [secrets.account_id, secrets.name], set: { sealed, updated_at: new Date() } });
}

export async function deleteSecret(db: Db, accountId: string, name: string): Promise<void> {
  await db.delete(secrets).where(and(eq(secrets.account_id, accountId), eq(secrets.name, name)));
}
