import { existsSync } from 'node:fs';
import { databaseUrlOf } from '../base/database-url.js';
import { WbtError } from '../base/errors.js';
import { createHome, type Home } from '../base/home.js';
import { readSettings } from '../base/settings.js';
import { noteBackupAtRest, takeCurrentDatabase } from '../store/current-database.js';
import { type Database, takeDatabase } from '../store/database.js';
import { takeLock } from '../store/lock.js';
import { schemaStateOf } from '../store/migrations.js';
import { loadKey } from '../vault/key.js';
import { type Backup, copyIfDiskIsFull, takeBackup } from './backup.js';

/**
 * Takes a backup while no server runs. It starts none, since a schedule could then write what the backup lacks, and it
 * migrates nothing. Returns undefined when another process holds the home's lock.
 */
export async function backUpOffline(
  home: Home,
  path: string,
  { passphrase, isLeftBehind }: { passphrase: string; isLeftBehind: boolean },
): Promise<Backup | undefined> {
  const nothing = (place: string): WbtError =>
    new WbtError('not_found', `There is nothing to back up in ${place}.`, 'Check WBT_HOME and WBT_DATABASE_URL.');
  if (databaseUrlOf(home) === undefined && !existsSync(home.database)) throw nothing(home.root);
  createHome(home);
  if (!takeLock(home.lock)) return undefined;
  const take = async (): Promise<Database> => (await copyIfDiskIsFull(home)) ?? takeDatabase(home);
  const database = await takeCurrentDatabase(home, { isLeftBehind, take });
  try {
    const { db, place } = database;
    if ((await schemaStateOf(db, `The database ${place}`)).applied.length === 0) throw nothing(place);
    const protection = { passphrase, loadKey: () => loadKey(db, home, readSettings(home).key_store === 'auto') };
    const backup = await takeBackup(home, database, path, protection);
    if (!isLeftBehind) noteBackupAtRest(home, backup.created_at);
    return backup;
  } finally {
    await database.close();
  }
}
