import { sql } from 'drizzle-orm';
import { bigserial, integer, pgSchema } from 'drizzle-orm/pg-core';
import type { ListedLivePage } from '../../browser/live/live-pages.js';
import { jsonb, moment, text } from '../columns.js';
import type { Db } from '../database.js';

/** What a server and its workers have to say to each other. It is passing state: no migration or backup has it. */

/** What a worker goes by in place of its own settings. */
export interface ServerFacts {
  version: string;
  port: number;
  public_url: string;
  step_seconds: number;
  reply_seconds: number;
}

const schema = pgSchema('wbt_workers');

export const server = schema.table('server', {
  id: integer().primaryKey(),
  facts: jsonb().$type<ServerFacts>().notNull(),
});

export const workers = schema.table('workers', {
  id: text().primaryKey(),
  host: text().notNull(),
  pid: integer().notNull(),
  machine: text().notNull(),
  /** The name under which the queue locks its jobs. */
  pool: text(),
  pages: jsonb().$type<ListedLivePage[]>().notNull(),
  expires_at: moment().notNull(),
});

export const senders = schema.table('senders', {
  id: text().primaryKey(),
  host: text().notNull(),
  pid: integer().notNull(),
  machine: text().notNull(),
  /** The runs that were taken from it after they had begun to write. */
  run_ids: text().array(),
  lost_at: moment(),
});

export const locks = schema.table('turns', { key: text().primaryKey(), holder: text().notNull() });

export const messages = schema.table('letters', {
  id: bigserial({ mode: 'number' }).primaryKey(),
  recipient: text().notNull(),
  sealed: text().notNull(),
  sent_at: moment().notNull().defaultNow(),
});

const CREATION = `
  create schema if not exists wbt_workers;
  create table if not exists wbt_workers.server (id integer primary key, facts jsonb not null);
  create table if not exists wbt_workers.workers (id text primary key, host text not null, pid integer not null,
    machine text not null, pool text, pages jsonb not null, expires_at timestamptz not null);
  create table if not exists wbt_workers.senders (id text primary key, host text not null, pid integer not null,
    machine text not null, run_ids text[], lost_at timestamptz);
  create table if not exists wbt_workers.turns (key text primary key, holder text not null);
  create unlogged table if not exists wbt_workers.letters (id bigserial primary key, recipient text not null,
    sealed text not null, sent_at timestamptz not null default now());`;

export async function createWorkerTables(db: Db): Promise<void> {
  await db.execute(sql.raw(CREATION));
}
