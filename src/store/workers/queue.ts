import { EventEmitter } from 'node:events';
import { and, eq, isNull, or, sql } from 'drizzle-orm';
import { Logger, run, runMigrations, type Task, type WorkerEvents } from 'graphile-worker';
import { isRecord } from '../../base/json.js';
import type { Db } from '../database.js';
import type { Postgres } from '../postgres.js';
import type { Run } from '../runs.js';
import { runs } from '../schema.js';
import { isAtWork } from './roster.js';

/** A job says only "look at this run". Whether it may be taken is in the run's own row, so a second delivery is harmless. */

/** The holder of a run whose turn has come, until a worker takes it. */
export const ON_OFFER = 'queue';

export interface Taker {
  machine: string;
  concurrency: number;
  /** It holds one of the places until it returns. */
  take(runId: string): Promise<void>;
  onPool(id: string): void;
  onFailure(message: string): void;
}

const isQueued = eq(runs.status, 'queued');
const isOnOffer = and(isQueued, eq(runs.holder, ON_OFFER));

function taskFor(machine: string | undefined): string {
  return machine === undefined ? 'run' : `run_on_${machine}`;
}

function loggerOf(onFailure: Taker['onFailure']): Logger {
  return new Logger(() => (level, message) => String(level) === 'error' && onFailure(message));
}

export async function createQueue(postgres: Postgres, onFailure: Taker['onFailure']): Promise<void> {
  const pgPool = postgres.newPool(2);
  await runMigrations({ pgPool, logger: loggerOf(onFailure) }).finally(() => pgPool.end());
}

/** With a `machine`, only the workers there hear of it. */
export function offerRun(database: Db, id: string, machine: string | undefined): Promise<void> {
  return database.transaction(async (db) => {
    const mayOffer = and(eq(runs.id, id), or(isOnOffer, and(isQueued, isNull(runs.holder))));
    const offered = await db.update(runs).set({ holder: ON_OFFER }).where(mayOffer).returning({ id: runs.id });
    if (offered.length === 0) return;
    await db.execute(sql`select graphile_worker.add_job(${taskFor(machine)}, ${JSON.stringify({ run_id: id })}::json,
      job_key => ${id}, job_key_mode => 'preserve_run_at')`);
  });
}

export async function withdrawOffer(db: Db, id: string): Promise<void> {
  await db
    .update(runs)
    .set({ holder: null })
    .where(and(eq(runs.id, id), isOnOffer));
  await db.execute(sql`select graphile_worker.remove_job(${id})`);
}

/** Undefined unless it is on offer and the worker's lease holds. Of any number that try, one gets it. */
export async function claimRun(db: Db, id: string, worker: string): Promise<Run | undefined> {
  const mayClaim = and(eq(runs.id, id), isOnOffer, isAtWork(db, worker));
  return (await db.update(runs).set({ status: 'running', holder: worker }).where(mayClaim).returning())[0];
}

/** The queue itself would wait four hours for a worker that is gone. */
export async function unlockJobs(db: Db, pool: string): Promise<void> {
  await db.execute(sql`select graphile_worker.force_unlock_workers(array[${pool}]::text[])`);
}

/** Returns its stop, which waits for the jobs under way. */
export async function takeJobs(postgres: Postgres, taker: Taker): Promise<() => Promise<void>> {
  const pgPool = postgres.newPool(2);
  const events: WorkerEvents = new EventEmitter();
  events.on('pool:create', ({ workerPool }) => taker.onPool(workerPool.id));
  const task: Task = async (payload) => {
    if (isRecord(payload) && typeof payload.run_id === 'string') await taker.take(payload.run_id);
  };
  const runner = await run({
    pgPool,
    events,
    logger: loggerOf(taker.onFailure),
    concurrency: taker.concurrency,
    noHandleSignals: true,
    parsedCronItems: [],
    taskList: { [taskFor(undefined)]: task, [taskFor(taker.machine)]: task },
  }).catch(async (error) => {
    await pgPool.end();
    throw error;
  });
  return () => runner.stop().finally(() => pgPool.end());
}
