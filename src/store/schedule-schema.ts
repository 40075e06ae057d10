import { sql } from 'drizzle-orm';
import { boolean, index, integer, pgTable, uniqueIndex } from 'drizzle-orm/pg-core';
import type { Parameter, Values } from '../definition/inputs.js';
import { json, moment, reference, text } from './columns.js';
import type { FiringFate, FiringNews, SchedulePlan } from './records.js';
import { runs, wbts } from './schema.js';

export interface ChangedRow {
  /** The columns by which it was known again, and those that differ. */
  key: string[];
  columns: string[];
  before: Values;
  after: Values;
}

export interface ListChanges {
  name: string;
  /** It was seen whole. Only then is a row `removed`; else one that is no longer among those read is `unseen`. */
  complete: boolean;
  counts: Record<'added' | 'changed' | 'removed' | 'unseen', number>;
  added: Values[];
  changed: ChangedRow[];
  removed: Values[];
  unseen: Values[];
}

export interface DataChanges {
  values: { name: string; before: Parameter; after: Parameter }[];
  lists: ListChanges[];
}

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
  /** The owner has seen to the firings up to this time, so they keep it in the Inbox no longer. */
  dismissed_until: moment(),
  created_by: text().notNull(),
  created_at: moment().notNull().defaultNow(),
  removed_at: moment(),
});

/** What the next run of a schedule that tells of changes is compared with. */
export const watchedData = pgTable('watched_data', {
  schedule_id: reference(() => schedules.id).primaryKey(),
  data: json().$type<Values>().notNull(),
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
    changes: json().$type<DataChanges>(),
  },
  (table) => [
    uniqueIndex('firings_once').on(table.schedule_id, table.due_at),
    index('firings_run').on(table.run_id),
    index('firings_open').on(table.schedule_id).where(sql`news is null`),
  ],
);
