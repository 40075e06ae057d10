import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { databaseUrlOf } from '../base/database-url.js';
import { diskFull } from '../base/disk.js';
import { headline, isDiskFull, WbtError } from '../base/errors.js';
import { createHome, type Home, homeAt, markVersion } from '../base/home.js';
import { readSettings } from '../base/settings.js';
import { isLastState, makeCurrent, takeDatabaseToFill } from '../store/current-database.js';
import type { Database, Db } from '../store/database.js';
import { loadAt, tablesWithRows } from '../store/load.js';
import { takeLock } from '../store/lock.js';
import { migrate, schemaStateAt, schemaStateOf } from '../store/migrations.js';
import { changeKey, loadKey, searchKey, stagingFile } from '../vault/key.js';
import { readOwnSecrets } from '../vault/own-secrets.js';
import { reencryptAll } from '../vault/vault.js';
import { unlockKey } from './passphrase.js';
import { type Inspected, openArchive, readBackup } from './read-archive.js';
import { noteFile, restoreFiles, restoreSettings, type Undo } from './restore-files.js';
import { unpack } from './unpack.js';

export interface Restored {
  /** The folder of the database, or its address without a password. */
  database: string;
  /** Of the backup. */
  created_at: string;
  rows: Record<string, number>;
  files: number;
  /** The runs that were unfinished, and may have written since. */
  unknown_runs: string[];
  /** How many rows of batches had not had their turn, and may have had it since. */
  unknown_rows: number;
  /** What the owner has to confirm. */
  requests: { id: string; kind: string; message: string }[];
  left_out?: string[];
}

export interface RestoreOptions {
  withoutSecrets: boolean;
  askPassphrase(): Promise<string>;
  /** Ends the work that was under way in the backup. It runs in the restore's transaction, on today's schema. */
  endOldWork(
    db: Db,
    backup: { createdAt: string; isMove?: boolean },
  ): Promise<Pick<Restored, 'unknown_runs' | 'unknown_rows' | 'requests'>>;
}

interface Source extends Inspected, Pick<RestoreOptions, 'endOldWork'> {
  /** Without it the secrets are deleted. */
  key?: Buffer;
  /** The backup is this very home's last state, so nothing has happened since. */
  isMove?: boolean;
}

async function keyOf(
  home: Home,
  { path, header, end }: Source,
  ask: () => Promise<string>,
): Promise<Buffer | undefined> {
  if (header.passphrase) return unlockKey(header.passphrase, end, await ask());
  if (header.key_id === undefined) return undefined;
  const origin = homeAt(dirname(dirname(path)));
  const key = await searchKey(header.key_id, [home.keyFile, origin.keyFile]);
  if (key) return key;
  throw new WbtError(
    'key_unavailable',
    `${path} was taken before an upgrade, and its secrets open only with the key that its home had then. Nothing was changed.`,
    `Copy that home's vault.key to ${home.keyFile}, or unlock the keyring. If the key is lost, --without-secrets restores all but the passwords and saved logins.`,
  );
}

/** A server that has only started leaves entries in `meta`, and nothing that anyone would miss. */
async function requireEmpty({ db, place }: Database): Promise<void> {
  const { applied } = await schemaStateOf(db, `The database ${place}`);
  const isMetaSpare = applied.length > 0 && Object.keys(await readOwnSecrets(db)).length === 0;
  const used = (await tablesWithRows(db)).filter((name) => name !== 'meta' || !isMetaSpare);
  if (used.length === 0) return;
  throw new WbtError(
    'conflict',
    `${place} holds data already, in ${used.join(', ')}. Nothing was changed.`,
    'Restore into a new folder with WBT_HOME, or into an empty PostgreSQL database with WBT_DATABASE_URL.',
  );
}

function mayUseKeyring(home: Home): boolean {
  return readSettings(home).key_store === 'auto';
}

/** The rows are loaded at the backup's own schema. All that follows the migrations can count on today's. */
async function fill(
  db: Db,
  home: Home,
  source: Source,
  staging: string,
  undo: Undo,
): Promise<Omit<Restored, 'database'>> {
  const { header, key, isMove } = source;
  const { rows, files, settings, leftOut } = await loadAt(db, header.migrations.length, (tables) =>
    unpack(source, db, tables, staging),
  );
  await migrate(db);
  const oldWork = await source.endOldWork(db, { createdAt: header.created_at, isMove });
  await restoreFiles(db, home, staging, files, undo);
  restoreSettings(home, settings, undo);
  // A key of its own: in a keyring the two homes would share one entry, which a rotation in either deletes.
  noteFile(stagingFile(home), undo);
  await changeKey(db, home, {
    mayUseKeyring: mayUseKeyring(home),
    reencrypt: async (transaction, bytes) => void (await reencryptAll(transaction, bytes, key)),
  });
  return {
    created_at: header.created_at,
    rows,
    files: files.length,
    ...oldWork,
    left_out: leftOut.length > 0 ? leftOut : undefined,
  };
}

function explained(error: unknown, place: string): WbtError {
  if (isDiskFull(error)) return diskFull(place, 'Nothing was restored.');
  if (error instanceof WbtError) return error;
  const cause = headline(error instanceof Error ? (error.cause ?? error) : error);
  return new WbtError('database_unavailable', `The backup could not be restored: ${cause}. Nothing was changed.`);
}

/** The caller holds the home's lock. */
async function restoreInto(home: Home, source: Source): Promise<Restored> {
  const url = databaseUrlOf(home);
  const staging = join(home.root, 'restoring');
  const clear = (folder: string): void => rmSync(folder, { recursive: true, force: true });
  const undo: Undo = [];
  let database: Database | undefined;
  let filled: Omit<Restored, 'database'>;
  try {
    database = await takeDatabaseToFill(home, undo);
    await requireEmpty(database);
    clear(staging);
    filled = await database.db.transaction((db) => fill(db, home, source, staging, undo));
  } catch (error) {
    await database?.close();
    for (const step of undo.reverse()) step();
    throw explained(error, url === undefined ? home.root : `${home.root} or the database`);
  } finally {
    clear(staging);
  }
  try {
    await makeCurrent(home, database);
    markVersion(home);
    await loadKey(database.db, home, mayUseKeyring(home));
    return { database: database.place, ...filled };
  } finally {
    await database.close();
  }
}

/** All or nothing. The whole file is checked before the home is touched. */
export async function restoreBackup(home: Home, path: string, options: RestoreOptions): Promise<Restored> {
  let passphrase: string | undefined;
  const ask = async (): Promise<string> => (passphrase ??= await options.askPassphrase());
  const source: Source = { endOldWork: options.endOldWork, ...(await readBackup(await openArchive(path, ask))) };
  const { migrations, version } = source.header;
  schemaStateAt(migrations, path, version);
  if (!options.withoutSecrets) source.key = await keyOf(home, source, ask);
  createHome(home);
  if (takeLock(home.lock)) return restoreInto(home, { ...source, isMove: isLastState(home, source.header.created_at) });
  throw new WbtError(
    'conflict',
    `A server is running in ${home.root}. Nothing was changed.`,
    'Restore into a new folder with WBT_HOME. If this home is empty, "wbt stop" is enough.',
  );
}
