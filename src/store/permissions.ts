import { and, eq } from 'drizzle-orm';
import { endAccountGrants } from './account-grants.js';
import type { Db } from './database.js';
import { allowedOrigins, clients, grants } from './schema.js';

export type Client = typeof clients.$inferSelect;

export function allClients(db: Db): Promise<Client[]> {
  return db.select().from(clients).orderBy(clients.name);
}

export async function clientBy(db: Db, column: 'name' | 'token_hash', value: string): Promise<Client | undefined> {
  const [client] = await db.select().from(clients).where(eq(clients[column], value));
  return client;
}

export async function putClient(db: Db, client: typeof clients.$inferInsert): Promise<void> {
  await db.insert(clients).values(client).onConflictDoUpdate({ target: clients.name, set: client });
}

export async function deleteClient(db: Db, name: string): Promise<void> {
  await endAccountGrants(db, { client: name });
  await db.delete(clients).where(eq(clients.name, name));
}

export async function isOriginAllowed(db: Db, origin: string): Promise<boolean> {
  return (await db.$count(allowedOrigins, eq(allowedOrigins.origin, origin))) > 0;
}

export async function allowOrigins(db: Db, origins: readonly string[]): Promise<void> {
  for (const origin of origins) await db.insert(allowedOrigins).values({ origin }).onConflictDoNothing();
}

export async function grantedOrigins(db: Db, draftId: string, accountId: string): Promise<string[]> {
  const rows = await db
    .select()
    .from(grants)
    .where(and(eq(grants.draft_id, draftId), eq(grants.account_id, accountId)));
  return rows.map(({ origin }) => origin);
}

export async function addGrant(
  db: Db,
  draftId: string,
  accountId: string,
  origins: readonly string[],
  is_provisional = false,
): Promise<void> {
  for (const origin of origins) {
    await db
      .insert(grants)
      .values({ draft_id: draftId, account_id: accountId, origin, is_provisional })
      .onConflictDoUpdate({ target: [grants.draft_id, grants.account_id, grants.origin], set: { is_provisional } });
  }
}

export async function endProvisionalGrants(db: Db, accountId: string): Promise<void> {
  await db.delete(grants).where(and(eq(grants.account_id, accountId), eq(grants.is_provisional, true)));
}

export async function endGrants(db: Db, draftId: string): Promise<void> {
  await db.delete(grants).where(eq(grants.draft_id, draftId));
}
