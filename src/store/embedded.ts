import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { drizzle } from 'drizzle-orm/pglite';
import type { Database } from './database.js';

interface EmscriptenFiles {
  lookupPath(path: string): { node: { stream_ops: { fsync?: (stream: { nfd?: number }) => number } } };
}

const SYNCING = [...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'), '-c', 'wal_sync_method=fsync'];

function syncToDisk(path: string): void {
  const file = fs.openSync(path, 'r');
  fs.fsyncSync(file);
  fs.closeSync(file);
}

/** A first start that is cut short must leave no half-made database, so it is made aside and moved in. */
async function create(folder: string): Promise<void> {
  const aside = `${folder}.new`;
  fs.rmSync(aside, { recursive: true, force: true });
  await (await PGlite.create(aside)).close();
  fs.chmodSync(aside, 0o700);
  if (process.platform !== 'win32') {
    for (const name of fs.readdirSync(aside, { recursive: true, encoding: 'utf8' })) syncToDisk(join(aside, name));
  }
  fs.renameSync(aside, folder);
  if (process.platform !== 'win32') syncToDisk(dirname(folder));
}

/** PGlite's file layer ignores fsync. This reaches into it; a test fails if an upgrade moves things. */
async function passSyncsOn(client: PGlite): Promise<void> {
  const { rows } = await client.query<{ data_directory: string }>('show data_directory');
  const files = client.Module.FS as unknown as EmscriptenFiles;
  files.lookupPath(`${rows[0]?.data_directory}/PG_VERSION`).node.stream_ops.fsync = ({ nfd }) => {
    if (nfd !== undefined) fs.fsyncSync(nfd);
    return 0;
  };
}

/** The caller holds the home's lock. */
export async function openEmbedded(folder: string): Promise<Database> {
  if (!fs.existsSync(folder)) await create(folder);
  const client = await PGlite.create(folder, { startParams: SYNCING });
  await passSyncsOn(client);
  return { db: drizzle(client), place: folder, close: () => client.close() };
}
