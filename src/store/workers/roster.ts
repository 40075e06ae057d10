import { and, eq, exists, gt, lte, type SQL, sql } from 'drizzle-orm';
import { type Db, rowsOf } from '../database.js';
import { locks, type ServerFacts, server, workers } from './tables.js';

/** Who is at work. A lease is measured by the database's clock, the only one that all machines share. */

export type WorkerRow = typeof workers.$inferSelect;

function holdsLease(id: string): SQL | undefined {
  return and(eq(workers.id, id), gt(workers.expires_at, sql`now()`));
}

function inSeconds(seconds: number): SQL {
  return sql`now() + make_interval(secs => ${seconds})`;
}

export function isAtWork(db: Db, id: string): SQL {
  return exists(db.select({ id: workers.id }).from(workers).where(holdsLease(id)));
}

export async function putServerFacts(db: Db, facts: ServerFacts): Promise<void> {
  await db.insert(server).values({ id: 1, facts }).onConflictDoUpdate({ target: server.id, set: { facts } });
}

/** Undefined until a server has run on this database. */
export async function serverFacts(db: Db): Promise<ServerFacts | undefined> {
  const [table] = await rowsOf<{ name: string | null }>(db, sql`select to_regclass('wbt_workers.server') as name`);
  return table?.name ? (await db.select().from(server))[0]?.facts : undefined;
}

export async function enrol(
  db: Db,
  worker: Pick<WorkerRow, 'id' | 'host' | 'pid' | 'machine'>,
  seconds: number,
): Promise<void> {
  await db.insert(workers).values({ ...worker, pages: [], expires_at: inSeconds(seconds) });
}

/** False when the lease has run out. It is never taken up again. */
export async function renewLease(db: Db, id: string, seconds: number): Promise<boolean> {
  const renewal = db.update(workers).set({ expires_at: inSeconds(seconds) });
  return (await renewal.where(holdsLease(id)).returning({ id: workers.id })).length > 0;
}

export async function updateWorker(
  db: Db,
  id: string,
  change: Partial<Pick<WorkerRow, 'pool' | 'pages'>>,
): Promise<void> {
  await db.update(workers).set(change).where(eq(workers.id, id));
}

export function allWorkers(db: Db): Promise<WorkerRow[]> {
  return db.select().from(workers).orderBy(workers.host, workers.pid);
}

export async function isEnrolled(db: Db, id: string): Promise<boolean> {
  return (await db.$count(workers, eq(workers.id, id))) > 0;
}

export function deleteLapsedWorkers(db: Db): Promise<WorkerRow[]> {
  return db.delete(workers).where(lte(workers.expires_at, sql`now()`)).returning();
}

/** False while someone else has it. */
export async function takeLock(db: Db, key: string, holder: string): Promise<boolean> {
  const taken = await db
    .insert(locks)
    .values({ key, holder })
    .onConflictDoUpdate({ target: locks.key, set: { holder }, setWhere: eq(locks.holder, holder) })
    .returning();
  return taken.length > 0;
}

export async function releaseLocks(db: Db, holder: string, key?: string): Promise<void> {
  await db.delete(locks).where(and(eq(locks.holder, holder), key === undefined ? undefined : eq(locks.key, key)));
}

/** Ends the turns of all that are neither at work nor `keeper`. */
export async function releaseOrphanedLocks(db: Db, keeper: string): Promise<void> {
  await db.delete(locks).where(sql`holder <> ${keeper} and holder not in (select id from ${workers})`);
}
