import { and, eq, isNotNull, isNull, or, sql } from 'drizzle-orm';
import type { Db } from './database.js';
import { setRecipient } from './notices.js';
import { clients, consoleLogins, notices, recipients } from './schema.js';

/** The tokens, console logins and recipients of a restored backup, any of which may have been revoked since. */

export interface Suspended {
  clients: (typeof clients.$inferSelect)[];
  logins: (typeof consoleLogins.$inferSelect)[];
  recipients: (typeof recipients.$inferSelect)[];
}

/** Of a client that needs no token, only the right to answer for the owner is suspended. */
export async function suspendAll(db: Db): Promise<void> {
  const is_suspended = true;
  await db
    .update(clients)
    .set({ is_suspended })
    .where(or(isNotNull(clients.token_hash), sql`${clients.rights} @> '["answer"]'`));
  await db.update(consoleLogins).set({ is_suspended });
  await db.update(recipients).set({ is_suspended });
  await db.delete(notices);
}

export async function suspendedRows(db: Db): Promise<Suspended> {
  return {
    clients: await db.select().from(clients).where(eq(clients.is_suspended, true)).orderBy(clients.name),
    logins: await db
      .select()
      .from(consoleLogins)
      .where(eq(consoleLogins.is_suspended, true))
      .orderBy(consoleLogins.created_at),
    recipients: await db.select().from(recipients).where(eq(recipients.is_suspended, true)).orderBy(recipients.name),
  };
}

/** Lets these connect again, and revokes all others that are suspended. */
export async function keepOnly(db: Db, kept: Suspended): Promise<void> {
  const is_suspended = false;
  for (const { name } of kept.clients) await db.update(clients).set({ is_suspended }).where(eq(clients.name, name));
  for (const { id } of kept.logins)
    await db.update(consoleLogins).set({ is_suspended }).where(eq(consoleLogins.id, id));
  for (const { name, address } of kept.recipients) await setRecipient(db, name, address);
  await db
    .update(clients)
    .set({ is_suspended, rights: sql`${clients.rights} - 'answer'` })
    .where(and(eq(clients.is_suspended, true), isNull(clients.token_hash)));
  for (const table of [clients, consoleLogins, recipients]) await db.delete(table).where(eq(table.is_suspended, true));
}
