import { desc, gt } from 'drizzle-orm';
import type { ConsoleLogin } from './console-logins.js';
import type { Db } from './database.js';
import { consoleLogins } from './schema.js';

export function signedInBrowsers(db: Db): Promise<Omit<ConsoleLogin, 'token_hash'>[]> {
  const { id, label, created_at, expires_at } = consoleLogins;
  return db
    .select({ id, label, created_at, expires_at })
    .from(consoleLogins)
    .where(gt(expires_at, new Date()))
    .orderBy(desc(created_at));
}
