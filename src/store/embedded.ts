import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { drizzle } from 'drizzle-orm/pglite';
import { ROOM_BYTES, requireRoom } from '../base/disk.js';
import type { Database } from './database.js';

interface EmscriptenFiles {
  lookupPath(path: string): { node: { stream_ops: { fsync?: (stream: { nfd?: number }) => number } } };
}

const SYNCING = [...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'), '-c', 'wal_sync_method=fsync'];

const NEW_DATABASE_BYTES = 40 * 2 ** 20;
const CHECKPOINT_MS = 5 * 60_000;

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

/**
 * After a panic PGlite takes the next query all the same, and never returns from it. So none is let through.
 * What was committed is in the log, from which the next start recovers.
 */
function fenceOffAfterPanic(client: PGlite, onPanic: (error: Error) => void): void {
  let panic: Error | undefined;
  const send = client.execProtocolStream.bind(client);
  client.execProtocolStream = async (message, options) => {
    if (panic) throw panic;
    try {
      return await send(message, options);
    } catch (error) {
      if (error instanceof Error && 'severity' in error && error.severity !== 'ERROR') {
        panic = error;
        onPanic(error);
      }
      throw error;
    }
  };
}

/** The caller holds the home's lock. */
export async function openEmbedded(folder: string): Promise<Database> {
  const isNew = !fs.existsSync(folder);
  requireRoom(dirname(folder), isNew ? NEW_DATABASE_BYTES + ROOM_BYTES : ROOM_BYTES);
  if (isNew) await create(folder);
  const client = await PGlite.create(folder, { startParams: SYNCING });
  await passSyncsOn(client);
  let hasFailed = false;
  const failed = new Promise<Error>((resolve) =>
    fenceOffAfterPanic(client, (error) => {
      hasFailed = true;
      resolve(error);
    }),
  );
  // With no checkpointer beside it, its log would grow until it is closed. One that fails is made up for by the next.
  const timer = setInterval(() => client.exec('checkpoint').catch(() => undefined), CHECKPOINT_MS).unref();
  const close = async (): Promise<void> => {
    clearInterval(timer);
    if (!hasFailed) await client.close();
  };
  return { db: drizzle(client), place: folder, failed, close };
}
