import { and, desc, eq, gt, gte, isNotNull, isNull, ne, type SQL, sql, sum } from 'drizzle-orm';
import type { Values } from '../definition/inputs.js';
import type { Db } from './database.js';
import { isOfAccount, type Run } from './runs.js';
import { firings, schedules, watchedData } from './schedule-schema.js';
import { runs, wbts } from './schema.js';

type Row = typeof schedules.$inferSelect;

/** With the name of its WBT, which may have been removed. */
export type Schedule = Row & { wbt: string };
export type Firing = typeof firings.$inferSelect;

export interface FiringWithRun {
  firing: Firing;
  run: Run | null;
}

async function select(db: Db, id?: string): Promise<Schedule[]> {
  const rows = await db
    .select({ schedule: schedules, wbt: wbts.name })
    .from(schedules)
    .innerJoin(wbts, eq(wbts.id, schedules.wbt_id))
    .where(id === undefined ? isNull(schedules.removed_at) : eq(schedules.id, id))
    .orderBy(wbts.name, schedules.created_at, schedules.id);
  return rows.map(({ schedule, wbt }) => ({ ...schedule, wbt }));
}

export function currentSchedules(db: Db): Promise<Schedule[]> {
  return select(db);
}

/** Finds a schedule even if it has been removed. */
export async function scheduleById(db: Db, id: string): Promise<Schedule | undefined> {
  return (await select(db, id))[0];
}

export async function insertSchedule(db: Db, schedule: typeof schedules.$inferInsert): Promise<void> {
  await db.insert(schedules).values(schedule);
}

export async function updateSchedule(db: Db, id: string, change: Partial<Row>): Promise<void> {
  await db.update(schedules).set(change).where(eq(schedules.id, id));
}

export async function pauseAllSchedules(db: Db, problem: string): Promise<void> {
  const isActive = and(isNull(schedules.removed_at), eq(schedules.paused, false));
  await db.update(schedules).set({ paused: true, problem }).where(isActive);
}

export async function watchedDataOf(db: Db, scheduleId: string): Promise<Values | undefined> {
  return (await db.select().from(watchedData).where(eq(watchedData.schedule_id, scheduleId)))[0]?.data;
}

export async function putWatchedData(db: Db, schedule_id: string, data: Values): Promise<void> {
  await db
    .insert(watchedData)
    .values({ schedule_id, data })
    .onConflictDoUpdate({ target: watchedData.schedule_id, set: { data } });
}

export async function forgetWatchedData(db: Db, scheduleId: string): Promise<void> {
  await db.delete(watchedData).where(eq(watchedData.schedule_id, scheduleId));
}

/** False when that time of that schedule is on record already. */
export async function claimFiring(db: Db, firing: typeof firings.$inferInsert): Promise<boolean> {
  return (await db.insert(firings).values(firing).onConflictDoNothing().returning({ id: firings.id })).length > 0;
}

export async function updateFiring(db: Db, id: string, change: Partial<Firing>): Promise<void> {
  await db.update(firings).set(change).where(eq(firings.id, id));
}

function selectFirings(db: Db, condition: ReturnType<typeof and>, limit?: number): Promise<FiringWithRun[]> {
  return db
    .select({ firing: firings, run: runs })
    .from(firings)
    .leftJoin(runs, eq(runs.id, firings.run_id))
    .where(condition)
    .orderBy(desc(firings.due_at))
    .limit(limit ?? Number.MAX_SAFE_INTEGER);
}

export async function firingBy(db: Db, column: 'id' | 'run_id', value: string): Promise<FiringWithRun | undefined> {
  return (await selectFirings(db, eq(firings[column], value), 1))[0];
}

/** The latest first. */
export function latestFirings(db: Db, scheduleId: string, limit: number): Promise<FiringWithRun[]> {
  return selectFirings(db, eq(firings.schedule_id, scheduleId), limit);
}

function isTelling({ id, active_since, dismissed_until }: Schedule): SQL | undefined {
  const isUnseen = dismissed_until ? gt(firings.due_at, dismissed_until) : undefined;
  return and(eq(firings.schedule_id, id), ne(firings.fate, 'skipped'), gte(firings.due_at, active_since), isUnseen);
}

/** Those since it was last edited, resumed or dismissed, but for the skipped ones. The latest first. */
export function tellingFirings(db: Db, schedule: Schedule, limit: number): Promise<FiringWithRun[]> {
  return selectFirings(db, isTelling(schedule), limit);
}

/**
 * When those of its telling firings were due that wrote nothing against the owner's will, and that nobody has made up
 * for. A later firing does not: it has a record of its own to write.
 */
export async function unwrittenFirings(db: Db, schedule: Schedule): Promise<Date[]> {
  const hasGoneWrong = sql`(${runs.finished_at} is not null and ${runs.status} not in ('succeeded', 'previewed', 'denied', 'cancelled'))`;
  const hasLapsed = sql`(${runs.status} in ('denied', 'cancelled') and ${runs.status} = 'cancelled' and not ${runs.was_cancelled})`;
  const isMadeUp = sql`exists (select 1 from ${runs} later where later.wbt_id = ${runs.wbt_id} and later.status = 'succeeded'
    and later.parameters_hash = ${runs.parameters_hash} and later.client <> ${runs.client} and later.finished_at > ${runs.finished_at})`;
  const found = await db
    .select({ due_at: firings.due_at })
    .from(runs)
    .innerJoin(firings, eq(firings.run_id, runs.id))
    .where(
      and(
        isTelling(schedule),
        sql`(${hasGoneWrong} or ${hasLapsed}) and ${runs.written} <> 'maybe' and not ${isMadeUp}`,
      ),
    )
    .orderBy(firings.due_at);
  return found.map(({ due_at }) => due_at);
}

/** Whether another run has done since what this one was for. */
export async function hasSucceededSince(
  db: Db,
  { wbt_id, account, parameters_hash, created_at, finished_at }: Run,
): Promise<boolean> {
  const isSame = and(eq(runs.wbt_id, wbt_id), eq(runs.parameters_hash, parameters_hash), eq(runs.dry_run, false));
  const isLater = gt(runs.finished_at, finished_at ?? created_at);
  return (await db.$count(runs, and(isSame, isOfAccount(account), eq(runs.status, 'succeeded'), isLater))) > 0;
}

/** The firings whose runs go on, or whose end has not been looked at. */
export function openFirings(db: Db, scheduleId?: string): Promise<FiringWithRun[]> {
  return selectFirings(db, and(isNull(firings.news), scheduleId ? eq(firings.schedule_id, scheduleId) : undefined));
}

export async function lastJudgedRun(db: Db, scheduleId: string): Promise<Run | undefined> {
  const isJudged = and(eq(firings.schedule_id, scheduleId), isNotNull(firings.news), isNotNull(firings.run_id));
  return (await selectFirings(db, isJudged, 1))[0]?.run ?? undefined;
}

export async function countNotRun(db: Db, scheduleId: string, since: Date): Promise<number> {
  const [row] = await db
    .select({ total: sum(firings.count) })
    .from(firings)
    .where(and(eq(firings.schedule_id, scheduleId), ne(firings.fate, 'started'), gte(firings.due_at, since)));
  return Number(row?.total ?? 0);
}
