import { and, count, desc, eq, exists, gt, inArray, isNull, like, lt, ne, not, notInArray, or, sql } from 'drizzle-orm';
import { batches, batchRows, rowRounds } from './batch-schema.js';
import type { Db } from './database.js';
import type { Run } from './runs.js';
import { runs } from './schema.js';

export type Batch = typeof batches.$inferSelect;
export type BatchRow = typeof batchRows.$inferSelect;
export type NewRow = Omit<BatchRow, 'batch_id'>;
export type Round = Omit<typeof rowRounds.$inferSelect, 'wbt_id'>;
export type KeyHolder = Pick<Run, 'id' | 'idempotency_key' | 'submitted' | 'status' | 'created_at'>;

export interface RowGroup {
  /** Null for the rows that have no run. */
  status: Run['status'] | null;
  written: Run['written'] | null;
  repeated: boolean;
  rows: number;
}

const ROWS_AT_A_TIME = 5000;

/** Rows travel as one JSON text: a parameter for each cell is many times slower. */
function* inParts(items: readonly object[]): Generator<string> {
  for (let start = 0; start < items.length; start += ROWS_AT_A_TIME)
    yield JSON.stringify(items.slice(start, start + ROWS_AT_A_TIME));
}

export async function insertBatch(db: Db, batch: typeof batches.$inferInsert, rows: readonly NewRow[]): Promise<void> {
  await db.insert(batches).values(batch);
  for (const part of inParts(rows)) {
    await db.execute(sql`insert into ${batchRows} (batch_id, number, idempotency_key, parameters, run_id, repeated)
      select ${batch.id}::text, * from json_to_recordset(${part}::text::json)
        as given(number integer, idempotency_key text, parameters json, run_id text, repeated boolean)`);
  }
  // PGlite gathers no statistics by itself, and without them it sorts a large batch anew for every page.
  if (rows.length > ROWS_AT_A_TIME) await db.execute(sql`analyze ${batchRows}`);
}

export async function batchById(db: Db, id: string): Promise<Batch | undefined> {
  return (await db.select().from(batches).where(eq(batches.id, id)))[0];
}

export function latestBatches(db: Db, limit: number, wbtId?: string): Promise<Batch[]> {
  const condition = wbtId === undefined ? undefined : eq(batches.wbt_id, wbtId);
  return db.select().from(batches).where(condition).orderBy(desc(batches.created_at)).limit(limit);
}

/** With a reason it is `stopped`. */
export async function endBatches(db: Db, reason: string | undefined, id: string): Promise<void> {
  await db
    .update(batches)
    .set({ status: reason === undefined ? 'finished' : 'stopped', reason, finished_at: new Date() })
    .where(and(eq(batches.status, 'running'), eq(batches.id, id)));
}

/** Each file's latest batch stays, to tell its next version from a new file. So do all runs, and their keys remain spent. */
export async function deleteBatches(db: Db, before: Date): Promise<void> {
  const ofFile = [batches.wbt_id, batches.file, batches.folder];
  const latest = db
    .selectDistinctOn(ofFile, { id: batches.id })
    .from(batches)
    .where(eq(batches.dry_run, false))
    .orderBy(...ofFile, desc(batches.created_at));
  const hasWritten = exists(
    db
      .select({ id: runs.id })
      .from(runs)
      .where(and(eq(runs.wbt_id, batches.wbt_id), ne(runs.written, 'no'))),
  );
  await db
    .delete(batches)
    .where(and(lt(batches.finished_at, before), or(notInArray(batches.id, latest), not(hasWritten))));
}

/** The batches of a WBT that were no previews, newest first. */
export function sentBatches(db: Db, wbtId: string): Promise<Batch[]> {
  const condition = and(eq(batches.wbt_id, wbtId), eq(batches.dry_run, false));
  return db.select().from(batches).where(condition).orderBy(desc(batches.created_at), desc(batches.id));
}

/** The ids of a WBT's batches that have a row with one of these keys, in any round. */
export async function batchesWithRows(db: Db, wbtId: string, rowKeys: readonly string[]): Promise<string[]> {
  const hasKey = sql`split_part(${batchRows.idempotency_key}, '/', 1)
    in (select json_array_elements_text(${JSON.stringify(rowKeys)}::text::json))`;
  const found = await db
    .selectDistinct({ id: batches.id })
    .from(batchRows)
    .innerJoin(batches, eq(batches.id, batchRows.batch_id))
    .where(and(eq(batches.wbt_id, wbtId), hasKey));
  return found.map(({ id }) => id);
}

export function rowsOfBatch(db: Db, batchId: string): Promise<BatchRow[]> {
  return db.select().from(batchRows).where(eq(batchRows.batch_id, batchId)).orderBy(batchRows.number);
}

export async function acknowledgeBatch(db: Db, id: string): Promise<void> {
  await db.update(batches).set({ acknowledged: true }).where(eq(batches.id, id));
}

export async function linkRow(db: Db, row: BatchRow, run_id: string, repeated: boolean): Promise<void> {
  const isRow = and(eq(batchRows.batch_id, row.batch_id), eq(batchRows.number, row.number));
  await db.update(batchRows).set({ run_id, repeated }).where(isRow);
}

export function rowsWithoutRun(db: Db, batchId: string, after: number, limit: number): Promise<BatchRow[]> {
  const condition = and(eq(batchRows.batch_id, batchId), gt(batchRows.number, after), isNull(batchRows.run_id));
  return db.select().from(batchRows).where(condition).orderBy(batchRows.number).limit(limit);
}

/** The rows of a batch whose runs have yet to end. */
export async function rowsUnderWay(db: Db, batchId: string): Promise<BatchRow[]> {
  const unfinished = db.select({ id: runs.id }).from(runs).where(isNull(runs.finished_at));
  const condition = and(eq(batchRows.batch_id, batchId), inArray(batchRows.run_id, unfinished));
  return db.select().from(batchRows).where(condition).orderBy(batchRows.number);
}

export function runningBatches(db: Db): Promise<Batch[]> {
  return db.select().from(batches).where(eq(batches.status, 'running'));
}

/** The runs are fetched apart: joined, their columns cost as much for the many rows that have none. */
export async function rowsWithRuns(
  db: Db,
  batchId: string,
  { after, limit, onlyFailures }: { after: number; limit: number; onlyFailures?: boolean },
): Promise<{ row: BatchRow; run?: Run }[]> {
  const isFailure = notInArray(runs.status, ['queued', 'running', 'waiting', 'succeeded', 'previewed']);
  const hasFailed = exists(
    db
      .select({ id: runs.id })
      .from(runs)
      .where(and(eq(runs.id, batchRows.run_id), isFailure)),
  );
  const condition = and(
    eq(batchRows.batch_id, batchId),
    gt(batchRows.number, after),
    onlyFailures ? hasFailed : undefined,
  );
  const rows = await db.select().from(batchRows).where(condition).orderBy(batchRows.number).limit(limit);
  const ids = rows.flatMap(({ run_id }) => run_id ?? []);
  const found = new Map((await db.select().from(runs).where(inArray(runs.id, ids))).map((run) => [run.id, run]));
  return rows.map((row) => ({ row, run: found.get(row.run_id ?? '') }));
}

export function rowGroups(db: Db, batchId: string): Promise<RowGroup[]> {
  return db
    .select({ status: runs.status, written: runs.written, repeated: batchRows.repeated, rows: count() })
    .from(batchRows)
    .leftJoin(runs, eq(runs.id, batchRows.run_id))
    .where(eq(batchRows.batch_id, batchId))
    .groupBy(runs.status, runs.written, batchRows.repeated);
}

/** The runs of a WBT that wrote, may have or still can, under a key that starts so; oldest first. */
export function keyHolders(db: Db, wbtId: string, prefix: string): Promise<KeyHolder[]> {
  const { id, idempotency_key, submitted, status, written, created_at } = runs;
  const holds = or(isNull(runs.finished_at), ne(written, 'no'));
  return db
    .select({ id, idempotency_key, submitted, status, created_at })
    .from(runs)
    .where(and(eq(runs.wbt_id, wbtId), like(idempotency_key, `${prefix}%`), holds))
    .orderBy(created_at);
}

export function roundsOf(db: Db, wbtId: string): Promise<Round[]> {
  return db.select().from(rowRounds).where(eq(rowRounds.wbt_id, wbtId));
}

export async function beginRounds(db: Db, wbtId: string, rounds: readonly Round[]): Promise<void> {
  for (const part of inParts(rounds)) {
    await db.execute(sql`insert into ${rowRounds} (wbt_id, row_key, round, is_open)
      select ${wbtId}::text, * from json_to_recordset(${part}::text::json)
        as given(row_key text, round integer, is_open boolean)
      on conflict (wbt_id, row_key) do update set round = excluded.round, is_open = excluded.is_open`);
  }
}

/** Closes the rounds that a batch's rows were sent in. A later round of the same row stays open. */
export async function closeRounds(db: Db, { id, wbt_id }: Batch): Promise<void> {
  await db.execute(sql`update ${rowRounds} set is_open = false where wbt_id = ${wbt_id} and is_open
    and row_key || '/' || round in (select idempotency_key from ${batchRows} where batch_id = ${id})`);
}
