import { boolean, index, integer, pgTable, primaryKey } from 'drizzle-orm/pg-core';
import type { Values } from '../definition/inputs.js';
import { json, moment, reference, text } from './columns.js';
import { runs, wbts } from './schema.js';

export const batches = pgTable(
  'batches',
  {
    id: text().primaryKey(),
    wbt_id: reference(() => wbts.id),
    wbt: text().notNull(),
    revision: integer().notNull(),
    /** The file's name, and the folder where its relative paths start. */
    file: text().notNull(),
    folder: text(),
    /** Equal for the same rows in the same order, with the same flags. */
    digest: text().notNull(),
    dry_run: boolean().notNull(),
    again: boolean().notNull(),
    /** Of a preview: its file and how that was read, so that it can be run. */
    options: json().$type<{ path: string }>(),
    /** The owner has been shown that all its rows succeeded. */
    acknowledged: boolean().notNull().default(true),
    total: integer().notNull(),
    status: text().$type<'running' | 'finished' | 'stopped'>().notNull(),
    /** Why it was stopped. */
    reason: text(),
    created_at: moment().notNull().defaultNow(),
    finished_at: moment(),
  },
  (table) => [index('batches_of_wbt').on(table.wbt_id, table.created_at)],
);

export const batchRows = pgTable(
  'batch_rows',
  {
    batch_id: reference(() => batches.id, { onDelete: 'cascade' }),
    /** Its number in the file. */
    number: integer().notNull(),
    idempotency_key: text().notNull(),
    parameters: json().$type<Values>().notNull(),
    /** Null until it has had its turn. */
    run_id: text().references(() => runs.id),
    /** Its run is an earlier one. */
    repeated: boolean().notNull().default(false),
  },
  (table) => [primaryKey({ columns: [table.batch_id, table.number] })],
);

/** The rows that the owner has asked to be sent again. Any other row is in round 0. */
export const rowRounds = pgTable(
  'row_rounds',
  {
    wbt_id: text().notNull(),
    /** The row's key in round 0. */
    row_key: text().notNull(),
    round: integer().notNull(),
    /** The owner has not yet seen this round come to its end, so asking again goes on with it. */
    is_open: boolean().notNull(),
  },
  (table) => [primaryKey({ columns: [table.wbt_id, table.row_key] })],
);
