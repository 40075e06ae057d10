import { existsSync, renameSync, rmSync } from 'node:fs';
import { z } from 'zod';
import { databaseUrlOf, rememberDatabase, rememberedUrlOf, withoutPassword } from '../base/database-url.js';
import { isDiskFull, WbtError } from '../base/errors.js';
import { readIfPresent, syncFolder, writeAtomically } from '../base/files.js';
import type { Home } from '../base/home.js';
import { newId } from '../base/ids.js';
import { type Database, type Db, takeDatabase } from './database.js';
import { tablesWithRows } from './load.js';
import { readMeta, writeMeta } from './meta.js';
import { schemaStateOf } from './migrations.js';
import { hasLeftEmbedded } from './released-home.js';

/**
 * A database that a home has left lacks the keys that were used and the tokens that were revoked since. So each start
 * puts a new id into the database and then into the home, and a database that lacks the home's latest is refused,
 * under whatever address. Every function here is for the holder of the home's lock.
 */

const currentSchema = z.object({
  /** Null for the embedded database, and empty for a PostgreSQL database whose address is lost. */
  address: z.string().nullable(),
  opening: z.string().optional(),
  /** When a backup was taken that has all of the database. The next start drops this. */
  backed_up_at: z.string().optional(),
});

type Current = z.output<typeof currentSchema>;

const OPENINGS = 'openings';
/** Starts that were cut short, and those of other homes, come after the home's latest. */
const KEPT_OPENINGS = 200;

function addressOf(home: Home): string | null {
  const url = databaseUrlOf(home);
  return url === undefined ? null : withoutPassword(url);
}

function readCurrent(home: Home): Current | undefined {
  const text = readIfPresent(home.currentFile);
  return text === undefined ? undefined : currentSchema.parse(JSON.parse(text));
}

async function currentOf(home: Home): Promise<Current | undefined> {
  const noted = readCurrent(home);
  if (noted) return noted;
  const address = rememberedUrlOf(home);
  if (address !== undefined) return { address };
  return existsSync(home.database) ? { address: (await hasLeftEmbedded(home)) ? '' : null } : undefined;
}

function writeCurrent(home: Home, current: Current): void {
  writeAtomically(home.currentFile, `${JSON.stringify(current)}\n`);
  syncFolder(home.root);
}

async function openingsOf(db: Db): Promise<string[]> {
  return (await readMeta<string[]>(db, OPENINGS)) ?? [];
}

async function mayFollow(home: Home, { address, opening }: Current, { db, place }: Database): Promise<boolean> {
  const { applied } = await schemaStateOf(db, `The database ${place}`);
  const isSame =
    opening === undefined
      ? address === '' || address === addressOf(home)
      : applied.length > 0 && (await openingsOf(db)).includes(opening);
  return isSame || (await tablesWithRows(db)).length === 0;
}

/** Undefined if the database that is named now is neither the home's current one nor empty. */
async function takeUnlessLeft(
  home: Home,
  current: Current | undefined,
  take = takeDatabase,
): Promise<Database | undefined> {
  if (current && current.address !== null && addressOf(home) === null) return undefined;
  const database = await take(home);
  let mayBeUsed = false;
  try {
    mayBeUsed = !current || (await mayFollow(home, current, database));
    return mayBeUsed ? database : undefined;
  } finally {
    if (!mayBeUsed) await database.close();
  }
}

function wayBack(home: Home, address: string | null): string {
  const named = addressOf(home);
  if (named === address) return 'It has been replaced by an older copy or another database. Put the latest one back.';
  if (named === null)
    return `To go on, set WBT_DATABASE_URL to ${address || 'the PostgreSQL database'}. To leave PostgreSQL, run "wbt backup FILE" with that variable, and then "wbt restore FILE" without it.`;
  const remembered = named === rememberedUrlOf(home) ? `, and delete ${home.databaseFile}` : '';
  const change = address ? `set WBT_DATABASE_URL to ${address}` : `unset WBT_DATABASE_URL${remembered}`;
  return `To go on, ${change}: in this shell, in your MCP clients, and for the service with "wbt serve --install".`;
}

/** With `isLeftBehind`, whichever is named. That is only for taking a backup of it, whose restore knows that it is old. */
export async function takeCurrentDatabase(
  home: Home,
  { isLeftBehind = false, take = takeDatabase } = {},
): Promise<Database> {
  const current = await currentOf(home);
  if (isLeftBehind) {
    // Opening it wipes out the traces by which a released home is read.
    if (current && !existsSync(home.currentFile)) writeCurrent(home, current);
    return take(home);
  }
  const database = await takeUnlessLeft(home, current, take);
  if (database) return database;
  throw new WbtError(
    'conflict',
    `${addressOf(home) ?? home.database} is not the database that this home last used, so it does not know what was written to sites or revoked since. Nothing was changed.`,
    `${wayBack(home, current?.address ?? null)} If only this one is left, run "wbt backup --left-behind FILE" and restore that.`,
  );
}

/** For a restore. An embedded database that was left behind is set aside, and `undo` gets what puts it back. */
export async function takeDatabaseToFill(home: Home, undo: (() => void)[]): Promise<Database> {
  if (addressOf(home) !== null) return takeDatabase(home);
  if (existsSync(home.database)) {
    const database = await takeUnlessLeft(home, await currentOf(home));
    if (database) return database;
    const aside = `${home.database}.left-${Date.now()}`;
    renameSync(home.database, aside);
    undo.push(() => renameSync(aside, home.database));
  }
  undo.push(() => rmSync(home.database, { recursive: true, force: true }));
  return takeDatabase(home);
}

/** From now on every other database, and every earlier copy of this one, is left behind. */
export async function makeCurrent(home: Home, { db }: Database): Promise<void> {
  const opening = newId('opening');
  const address = addressOf(home);
  await writeMeta(db, OPENINGS, [...(await openingsOf(db)), opening].slice(-KEPT_OPENINGS));
  writeCurrent(home, { address, opening });
  if (address !== null) rememberDatabase(home, address);
}

/** On a full disk nothing is noted, and a restore of that backup is as careful as any other. */
export function noteBackupAtRest(home: Home, createdAt: string): void {
  try {
    writeCurrent(home, { ...readCurrent(home), address: addressOf(home), backed_up_at: createdAt });
  } catch (error) {
    if (!isDiskFull(error)) throw error;
  }
}

/** Whether this home took that backup at rest and no server has run since, so that restoring it here loses nothing. */
export function isLastState(home: Home, createdAt: string): boolean {
  return readCurrent(home)?.backed_up_at === createdAt;
}
