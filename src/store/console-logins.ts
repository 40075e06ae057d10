import { and, desc, eq, gt, like, lte } from 'drizzle-orm';
import type { Db } from './database.js';
import { consoleLogins } from './schema.js';

export type ConsoleLogin = typeof consoleLogins.$inferSelect;

const isLetIn = eq(consoleLogins.is_suspended, false);

export async function putConsoleLogin(db: Db, login: typeof consoleLogins.$inferInsert): Promise<void> {
  await db.delete(consoleLogins).where(lte(consoleLogins.expires_at, new Date()));
  await db.insert(consoleLogins).values(login).onConflictDoUpdate({ target: consoleLogins.id, set: login });
}

export async function consoleLoginByHash(db: Db, hash: string): Promise<ConsoleLogin | undefined> {
  const [login] = await db
    .select()
    .from(consoleLogins)
    .where(and(eq(consoleLogins.token_hash, hash), gt(consoleLogins.expires_at, new Date()), isLetIn));
  return login;
}

/** Deletes one login, or all of them if no id is given. Returns how many there were. */
export async function deleteConsoleLogins(db: Db, id?: string): Promise<number> {
  const deleted = await db
    .delete(consoleLogins)
    .where(id === undefined ? undefined : eq(consoleLogins.id, id))
    .returning({ id: consoleLogins.id });
  return deleted.length;
}

/** The logins whose id has this prefix. */
export function consoleLoginsNamed(db: Db, prefix: string): Promise<ConsoleLogin[]> {
  return db
    .select()
    .from(consoleLogins)
    .where(and(like(consoleLogins.id, `${prefix}%`), isLetIn));
}

export function signedInBrowsers(db: Db): Promise<Omit<ConsoleLogin, 'token_hash' | 'is_suspended'>[]> {
  const { id, label, created_at, expires_at } = consoleLogins;
  return db
    .select({ id, label, created_at, expires_at })
    .from(consoleLogins)
    .where(and(gt(expires_at, new Date()), isLetIn))
    .orderBy(desc(created_at));
}
