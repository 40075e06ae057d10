import { sql } from 'drizzle-orm';
import { boolean, index, integer, pgTable, uniqueIndex } from 'drizzle-orm/pg-core';
import { json, moment, reference, text } from './columns.js';
import type { FiringFate, FiringNews, SchedulePlan } from './records.js';
import { runs, wbts } from './schema.js';

export const schedules = pgTable('schedules', {
  id: text().primaryKey(),
  wbt_id: reference(() => wbts.id),
  cron: text().notNull(),
  time_zone: text().notNull(),
  /** With their relative dates still in them. */
  parameters: json().$type<SchedulePlan['parameters']>().notNull(),
  if_missed: text().$type<SchedulePlan['if_missed']>().notNull(),
  notify: text().$type<SchedulePlan['notify']>().notNull(),
  paused: boolean().notNull().default(false),
  /** Why it was paused, where the owner did not do that. */
  problem: text(),
  /** When it was made, or last changed or resumed. No earlier time fires. */
  active_since: moment().notNull(),
  /** Every firing up to this time has been run, or recorded as not run. */
  decided_until: moment().notNull(),
  /** Of the data of its last run that succeeded. */
  data_digest: text(),
  created_by: text().notNull(),
  created_at: moment().notNull().defaultNow(),
  removed_at: moment(),
});

export const firings = pgTable(
  'firings',
  {
    id: text().primaryKey(),
    schedule_id: reference(() => schedules.id),
    due_at: moment().notNull(),
    fate: text().$type<FiringFate>().notNull(),
    /** Those that were missed in a row share one record, under the time of the last. */
    count: integer().notNull().default(1),
    run_id: text().references(() => runs.id),
    /** What the owner is told of it. Null until its run has ended. */
    news: text().$type<FiringNews | 'none'>(),
  },
  (table) => [
    uniqueIndex('firings_once').on(table.schedule_id, table.due_at),
    index('firings_run').on(table.run_id),
    index('firings_open').on(table.schedule_id).where(sql`news is null`),
  ],
);
