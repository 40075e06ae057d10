import { type SQL, sql } from 'drizzle-orm';
import type { PgDatabase, PgQueryResultHKT } from 'drizzle-orm/pg-core';
import { databaseUrlOf } from '../base/database-url.js';
import type { Home } from '../base/home.js';
import type { Postgres } from './postgres.js';

/** The database, or a transaction on it. Inside a transaction use only its own handle: the outer one deadlocks. */
export type Db = PgDatabase<PgQueryResultHKT>;

export interface Database {
  db: Db;
  /** The folder, or the address without its password. */
  place: string;
  /** Only on a PostgreSQL server. */
  postgres?: Postgres;
  /** Resolves when the embedded database has given up, as it can on a full disk. Only a new process can open it again. */
  failed?: Promise<Error>;
  close(): Promise<void>;
}

export function isTransaction(db: Db): boolean {
  return 'rollback' in db;
}

export async function rowsOf<Row>(db: Db, query: SQL): Promise<Row[]> {
  return ((await db.execute(query)) as { rows: Row[] }).rows;
}

export function isAnswering(db: Db): Promise<boolean> {
  return db.execute(sql`select 1`).then(
    () => true,
    () => false,
  );
}

/** The home's database as it is, for this process alone but for workers. The caller holds the home's lock. */
export async function takeDatabase(home: Home): Promise<Database> {
  const url = databaseUrlOf(home);
  // Each driver is loaded only where it is the one in use.
  if (url === undefined) return (await import('./embedded.js')).openEmbedded(home.database);
  const postgres = await (await import('./postgres.js')).Postgres.open(url, 'server');
  return { db: postgres.db, place: postgres.place, postgres, close: () => postgres.close() };
}
