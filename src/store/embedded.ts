import { fork } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { PGlite } from '@electric-sql/pglite';
import { drizzle, type PgliteDatabase } from 'drizzle-orm/pglite';
import { ROOM_BYTES, requireRoom } from '../base/disk.js';
import { WbtError } from '../base/errors.js';
import { packageFile } from '../base/installation.js';

interface Embedded {
  db: PgliteDatabase;
  place: string;
  failed: Promise<Error>;
  close(): Promise<void>;
}

interface EmscriptenFiles {
  lookupPath(path: string): { node: { stream_ops: { fsync?: (stream: { nfd?: number }) => number } } };
}

const SYNCING = [...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'), '-c', 'wal_sync_method=fsync'];

/** A sample of 3,000 rows keeps `analyze` short, and a small cache keeps memory from growing with the history. */
const FRUGAL = ['-c', 'default_statistics_target=10', '-c', 'shared_buffers=32MB'];

const NEW_DATABASE_BYTES = 40 * 2 ** 20;
const CHECKPOINT_MS = 5 * 60_000;

function syncToDisk(path: string): void {
  const file = fs.openSync(path, 'r');
  fs.fsyncSync(file);
  fs.closeSync(file);
}

async function makeInChild(folder: string): Promise<void> {
  const child = fork(packageFile('dist/store/make-embedded.js'), [folder], {
    execArgv: ['--liftoff-only'],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  const [complaint, [status, signal]] = await Promise.all([child.stderr && text(child.stderr), once(child, 'exit')]);
  if (status === 0) return;
  const reason = /^\w*Error\b.{0,300}/m.exec(complaint ?? '')?.[0] ?? `its maker ended with ${signal ?? status}`;
  const next = 'It needs 1 GB of free memory for a few seconds, and 50 MB on disk.';
  throw new WbtError('database_unavailable', `The database could not be made: ${reason}.`, next);
}

/** A first start that is cut short must leave no half-made database, so it is made aside and moved in. */
async function create(folder: string): Promise<void> {
  const prefix = `${basename(folder)}.new`;
  const leftovers = fs.readdirSync(dirname(folder)).filter((name) => name.startsWith(prefix));
  for (const name of leftovers) fs.rmSync(join(dirname(folder), name), { recursive: true, force: true, maxRetries: 5 });
  // The maker of a server that crashed can outlive it for a moment, so no two share a folder.
  const aside = fs.mkdtempSync(join(dirname(folder), prefix));
  await makeInChild(aside);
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
export async function openEmbedded(folder: string): Promise<Embedded> {
  const isNew = !fs.existsSync(folder);
  requireRoom(dirname(folder), isNew ? NEW_DATABASE_BYTES + ROOM_BYTES : ROOM_BYTES);
  if (isNew) await create(folder);
  const client = await PGlite.create(folder, { startParams: [...SYNCING, ...FRUGAL] });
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
