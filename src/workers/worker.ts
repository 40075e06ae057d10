import { join } from 'node:path';
import { deleteFiles } from '../access/downloads.js';
import { databaseUrlOf } from '../base/database-url.js';
import { Deadline } from '../base/deadline.js';
import { explain, WbtError } from '../base/errors.js';
import { createHome, type Home } from '../base/home.js';
import { VERSION } from '../base/installation.js';
import { openLog } from '../base/log.js';
import { backOff } from '../base/retry.js';
import { readSettings } from '../base/settings.js';
import { tryBrowser } from '../browser/launch.js';
import { Postgres } from '../store/postgres.js';
import { serverFacts } from '../store/workers/roster.js';
import { findKey } from '../vault/key.js';
import { LeasedWorker, type WorkerSetup } from './leased-worker.js';

export interface WorkerOptions extends Pick<WorkerSetup, 'leaseSeconds' | 'parallelRuns'> {
  keyFile: string;
  /** Aborts to stop the worker. */
  signal: AbortSignal;
  onReady(worker: { id: string; database: string }): void;
  remark(text: string): void;
}

const LOOK_MS = 500;
/** A server makes its key a moment after its first start. */
const KEY_MS = 3000;
const DAY_MS = 24 * 60 * 60 * 1000;

async function newWorker(setup: WorkerSetup, { keyFile, signal, remark }: WorkerOptions): Promise<LeasedWorker> {
  const { db } = setup.postgres;
  let facts = await serverFacts(db);
  if (!facts) remark('No WBT server has used this database yet. Waiting for "wbt serve" to start on it.');
  while (!facts) {
    await new Deadline(LOOK_MS, signal).elapse();
    facts = await serverFacts(db);
  }
  if (facts.version !== VERSION) {
    const message = `The server is version ${facts.version}, and this worker ${VERSION}.`;
    throw new WbtError('conflict', message, 'Install the same version on both, and start the server first.');
  }
  for (const patience = new Deadline(KEY_MS); !patience.expired; await new Deadline(LOOK_MS, signal).elapse()) {
    const key = await findKey(db, keyFile);
    if (key) return new LeasedWorker(setup, facts, key);
  }
  const next =
    'On the server, run "wbt worker key FILE". Copy that file here, and start with "wbt worker --key-file FILE".';
  throw new WbtError('key_unavailable', `The server's key is not in ${keyFile}.`, next);
}

async function workUnderLease(setup: WorkerSetup, options: WorkerOptions): Promise<void> {
  const worker = await newWorker(setup, options);
  try {
    await worker.begin();
    options.onReady({ id: worker.id, database: setup.postgres.place });
    while (!worker.lease.isOver) await new Deadline(LOOK_MS, options.signal).elapse();
    options.remark('This worker was out of touch for too long. It lets go of its runs, and joins again.');
  } finally {
    await worker.end();
  }
}

/** Takes runs until it is stopped. It outlasts the loss of its database, and ends on what only a person can mend. */
export async function work(home: Home, options: WorkerOptions): Promise<void> {
  const { signal, leaseSeconds, parallelRuns } = options;
  const url = databaseUrlOf(home);
  if (url === undefined) {
    const next =
      'Set WBT_DATABASE_URL to the PostgreSQL database of the server. With its own database, WBT needs no worker.';
    throw new WbtError('invalid_arguments', 'A worker needs a PostgreSQL server.', next);
  }
  createHome(home);
  const settings = readSettings(home);
  const log = openLog(join(home.root, 'worker.log')).child({ process: process.pid });
  process.on('unhandledRejection', (error) => log.error({ error: explain(error) }, 'An error was not handled.'));
  const postgres = await Postgres.open(url, 'worker');
  try {
    // One without a browser would take runs only to fail them.
    await tryBrowser(settings.browser);
    await deleteFiles(home, new Date(Date.now() - settings.keep_days * DAY_MS));
    while (!signal.aborted) {
      await workUnderLease({ home, postgres, log, leaseSeconds, parallelRuns }, options).catch((error) => {
        if (error instanceof WbtError) throw error;
        if (!signal.aborted) log.error({ error: explain(error) }, 'The database could not be reached.');
        return backOff(1, signal);
      });
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await postgres.close();
  }
}
