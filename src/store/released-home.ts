import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPresent } from '../base/files.js';
import type { Home } from '../base/home.js';
import { idInFile, KEY_RECORD, keysSetAside } from '../base/key-files.js';
import { readMeta } from './meta.js';

/** Version 0.1.0 kept no note of which database was the current one, so its homes are read by their traces. */

/** Two fields of PostgreSQL's `pg_control`: its state, and the second at which it was written. */
const CONTROL = { stateAt: 16, timeAt: 24, shutDown: 1 };
const START = /"time":"([^"]+)".*"msg":"The server is ready\."/g;

/** When the embedded database had been closed for certain. Undefined after a crash. */
function closedBy(home: Home): number | undefined {
  const control = readFileSync(join(home.database, 'global', 'pg_control'));
  if (control.readInt32LE(CONTROL.stateAt) !== CONTROL.shutDown) return undefined;
  return (Number(control.readBigInt64LE(CONTROL.timeAt)) + 1) * 1000;
}

/** Whether a server was started, or the vault's key replaced, after the embedded database was last closed. */
function wasUsedSince(home: Home): boolean {
  const lastStart = [...(readIfPresent(home.log) ?? '').matchAll(START)].at(-1)?.[1] ?? '';
  const uses = [Date.parse(lastStart), ...keysSetAside(home).map(({ at }) => at)];
  const closed = closedBy(home);
  return closed !== undefined && uses.some((time) => time > closed);
}

/** Its key is still set aside for another's if it was opened again by mistake, and so could not be used. */
async function hasLostItsKey(home: Home): Promise<boolean> {
  const aside = keysSetAside(home).map(({ path }) => idInFile(path));
  if (aside.length === 0) return false;
  const { db, close } = await (await import('./embedded.js')).openEmbedded(home.database);
  const key = await readMeta<{ id: string }>(db, KEY_RECORD).finally(close);
  return key !== undefined && key.id !== idInFile(home.keyFile) && aside.includes(key.id);
}

export async function hasLeftEmbedded(home: Home): Promise<boolean> {
  return wasUsedSince(home) || hasLostItsKey(home);
}
