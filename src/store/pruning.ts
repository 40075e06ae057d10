import { setImmediate as nextTurn } from 'node:timers/promises';
import { type SQL, sql } from 'drizzle-orm';
import type { PgTable } from 'drizzle-orm/pg-core';
import { type Db, rowsOf } from './database.js';
import { firings, schedules } from './schedule-schema.js';
import { problemEvents, receiptPictures, screenshots } from './schema.js';

const DELETED_AT_A_TIME = 200;
/** A schedule keeps more firings than its page shows. */
const FIRINGS_KEPT = 50;

/** `places` selects the `ctid` of what is to go. Other work gets its turn between the portions. */
async function deleteInPortions(db: Db, table: PgTable, places: SQL): Promise<void> {
  const portion = sql`delete from ${table} where ctid = any (array(${places} limit ${DELETED_AT_A_TIME})) returning 1`;
  while ((await rowsOf(db, portion)).length === DELETED_AT_A_TIME) await nextTurn();
}

export function deleteScreenshots(db: Db, before: Date): Promise<void> {
  const places = sql`select ctid from ${screenshots} where taken_at < ${before.toISOString()} order by taken_at`;
  return deleteInPortions(db, screenshots, places);
}

/** Of those from `before`, it keeps what is among the `most` newest and not older than `oldest`. */
export function deleteReceiptPictures(db: Db, before: Date, most: number, oldest: Date): Promise<void> {
  const lastKept = sql`select taken_at from ${receiptPictures} order by taken_at desc offset ${most - 1} limit 1`;
  const limit = sql`least(${before.toISOString()}::timestamptz, greatest(${oldest.toISOString()}::timestamptz, (${lastKept})))`;
  return deleteInPortions(db, receiptPictures, sql`select ctid from ${receiptPictures} where taken_at < ${limit}`);
}

export function deleteStepEvents(db: Db, before: Date): Promise<void> {
  const places = sql`select ctid from ${problemEvents} where kind = 'step' and at < ${before.toISOString()} order by at`;
  return deleteInPortions(db, problemEvents, places);
}

/**
 * A schedule keeps its latest firings, those that are still open, and the last one whose run was judged.
 * Nothing is sent twice for want of the others, even if the clock is set back: a run that wrote keeps its firing's key.
 */
export function deleteFirings(db: Db, before: Date): Promise<void> {
  const ofSchedule = sql`select due_at from ${firings} where schedule_id = schedule.id`;
  const oldestKept = sql`${ofSchedule} order by due_at desc offset ${FIRINGS_KEPT - 1} limit 1`;
  const lastJudged = sql`${ofSchedule} and run_id is not null and news is not null order by due_at desc limit 1`;
  const places = sql`select outdated.place from ${schedules} as schedule, lateral (
      select ctid as place from ${firings} where schedule_id = schedule.id and news is not null
        and due_at < (${oldestKept})
        and due_at < least(${before.toISOString()}::timestamptz, schedule.decided_until, (${lastJudged}))
      order by due_at limit ${DELETED_AT_A_TIME}
    ) as outdated`;
  return deleteInPortions(db, firings, places);
}
