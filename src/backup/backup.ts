import { once } from 'node:events';
import { createReadStream, existsSync, realpathSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { databaseUrlOf } from '../base/database-url.js';
import { diskFull, freeBytes, ROOM_BYTES } from '../base/disk.js';
import { headline, isDiskFull, WbtError } from '../base/errors.js';
import { ignoreMissing } from '../base/files.js';
import type { Home } from '../base/home.js';
import { VERSION } from '../base/installation.js';
import { storedSettings } from '../base/settings.js';
import type { Database, Db } from '../store/database.js';
import { inSnapshot, publicTables, rowsInBatches } from '../store/dump.js';
import { schemaStateOf } from '../store/migrations.js';
import { recordedKeyId, type VaultKey } from '../vault/key.js';
import { FORMAT, type Header, type Section } from './format.js';
import { type Lock, lockKey, requireLong } from './passphrase.js';
import { firstLineOf } from './read-archive.js';
import { type Put, writeLines } from './write-archive.js';

export interface Backup {
  path: string;
  created_at: string;
  bytes: number;
  /** How many each table has. */
  rows: Record<string, number>;
  files: number;
}

/** Encrypts a backup, and puts the vault's key into it. A backup without this opens its secrets only where that key is. */
export interface Protection {
  /** It is not asked of a home that has none yet, since a full disk would not take it. */
  loadKey(): Promise<VaultKey>;
  passphrase: string;
}

const PIECE_BYTES = 768 * 1024;

function line(value: Header | Section): string {
  return JSON.stringify(value);
}

/** Gives the path with links followed, since a rename would replace the link and leave its file old. */
async function checkDestination(home: Home, path: string): Promise<string> {
  const refusal = (fault: string): WbtError => new WbtError('conflict', `${path} ${fault}.`, 'Name another file.');
  if (!existsSync(dirname(path))) throw refusal('is in a folder that does not exist');
  const folder = realpathSync(dirname(path)) + sep;
  if ([home.files, home.database].some((own) => existsSync(own) && folder.startsWith(realpathSync(own) + sep)))
    throw refusal("is among WBT's own files");
  const present = statSync(path, { throwIfNoEntry: false });
  if (!present) return path;
  if (!present.isFile()) throw refusal(present.isDirectory() ? 'is a folder' : 'is not a plain file');
  if (present.size > 0 && !(await firstLineOf(path).catch(() => undefined)))
    throw refusal('exists and is not a backup, so it is not replaced');
  return realpathSync(path);
}

async function putTables(put: Put, db: Db): Promise<Backup['rows']> {
  const rows: Backup['rows'] = {};
  for (const table of await publicTables(db)) {
    await put(line({ table: table.name, columns: table.columns.map(({ name }) => name) }));
    let count = 0;
    for await (const lines of rowsInBatches(db, table)) {
      await put(...lines);
      count += lines.length;
    }
    rows[table.name] = count;
  }
  return rows;
}

async function putFile(put: Put, path: string, name: string): Promise<number> {
  const pieces = createReadStream(path, { highWaterMark: PIECE_BYTES });
  await once(pieces, 'open');
  await put(line({ file: name })).catch((error) => pieces.destroy(error));
  for await (const piece of pieces) await put(`"${piece.toString('base64')}"`);
  return 1;
}

/** Old files are deleted in the background, so a file or its folder can vanish while the backup is taken. */
async function putFolder(put: Put, root: string, parts: string[] = []): Promise<number> {
  let count = 0;
  for (const entry of (await readdir(join(root, ...parts), { withFileTypes: true }).catch(ignoreMissing)) ?? []) {
    const entryParts = [...parts, entry.name];
    if (entry.isDirectory()) count += await putFolder(put, root, entryParts);
    if (entry.isFile())
      count += (await putFile(put, join(root, ...entryParts), entryParts.join('/')).catch(ignoreMissing)) ?? 0;
  }
  return count;
}

async function headerOf(db: Db, { place }: Database, lock: Lock | undefined): Promise<Header> {
  const { applied } = await schemaStateOf(db, `The database ${place}`);
  return {
    wbt_backup: FORMAT,
    version: VERSION,
    created_at: new Date().toISOString(),
    migrations: applied.map(({ name, sha256 }) => ({ name, sha256 })),
    key_id: await recordedKeyId(db),
    passphrase: lock?.locked,
  };
}

/** Undefined where the database itself can be read: on PostgreSQL, and while the home's disk has room. */
export async function copyIfDiskIsFull(home: Home): Promise<Database | undefined> {
  if (databaseUrlOf(home) !== undefined || freeBytes(home.root) >= ROOM_BYTES) return undefined;
  return (await import('../store/embedded-copy.js')).openCopy(home.database);
}

/** Works at any version of the schema, since a backup is also taken before migrations. */
export async function takeBackup(
  home: Home,
  database: Database,
  path: string,
  protection?: Protection,
): Promise<Backup> {
  const backup: Backup = { path, created_at: '', bytes: 0, rows: {}, files: 0 };
  if (protection) requireLong(protection.passphrase);
  const key = protection && (await recordedKeyId(database.db)) ? await protection.loadKey() : undefined;
  const lock = protection && key && (await lockKey(key.bytes, protection.passphrase));
  const fill = async (put: Put): Promise<void> => {
    await inSnapshot(database, async (db) => {
      const header = await headerOf(db, database, lock);
      if (protection && key?.id !== header.key_id)
        throw new WbtError('conflict', "The vault's key was changed just now.", 'Take the backup again.');
      backup.created_at = header.created_at;
      await put(line(header), line({ settings: storedSettings(home) }));
      backup.rows = await putTables(put, db);
    });
    // Files follow the snapshot: copying them must not hold it open, and every file that its rows name exists by now.
    backup.files = await putFolder(put, home.files);
  };
  try {
    backup.bytes = await writeLines(
      await checkDestination(home, path),
      { lock, passphrase: protection?.passphrase },
      fill,
    );
    return backup;
  } catch (error) {
    if (isDiskFull(error)) throw diskFull(dirname(path), 'No backup was written.');
    if (error instanceof WbtError) throw error;
    throw new WbtError('conflict', `The backup ${path} could not be written: ${headline(error)}.`);
  }
}
