import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { headline, WbtError } from '../base/errors.js';
import type { Home } from '../base/home.js';
import { VERSION } from '../base/installation.js';
import type { Database } from '../store/database.js';
import { migrate, schemaStateOf } from '../store/migrations.js';
import { takeBackup } from './backup.js';

/** Brings a database to this version's schema, with a backup first. One of a newer version is refused. */
export async function upgrade(home: Home, database: Database): Promise<void> {
  const { applied, pending } = await schemaStateOf(database.db, `The database ${database.place}`);
  const last = applied.at(-1);
  if (!last || pending.length === 0) return migrate(database.db);
  // A migration that fails is tried at every start, and must not fill the disk with copies.
  const path = join(home.backups, `before-${VERSION}-at-${last.name}.wbt`);
  mkdirSync(home.backups, { recursive: true, mode: 0o700 });
  await takeBackup(home, database, path);
  await migrate(database.db).catch((error) => {
    const message = `The database could not be brought to version ${VERSION}: ${headline(error.cause ?? error)}.`;
    const next = `It is as it was, and the earlier version still opens it. ${path} is a backup of it.`;
    throw new WbtError('database_unavailable', message, next);
  });
}
