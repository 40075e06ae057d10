import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { sql } from 'drizzle-orm';
import { madeByNewer } from '../base/errors.js';
import { packageFile } from '../base/installation.js';
import { type Db, rowsOf } from './database.js';

export interface Migration {
  name: string;
  sha256: string;
  madeAt: number;
  statements: string[];
}

function knownMigrations(): Migration[] {
  const read = (name: string): string => readFileSync(packageFile(`migrations/${name}`), 'utf8');
  const journal: { entries: { tag: string; when: number }[] } = JSON.parse(read('meta/_journal.json'));
  return journal.entries.map(({ tag, when }) => {
    // A checkout on Windows may have other line ends, and must still know its migrations by their digests.
    const text = read(`${tag}.sql`).replaceAll('\r\n', '\n');
    const sha256 = createHash('sha256').update(text).digest('hex');
    return { name: tag, sha256, madeAt: when, statements: text.split('--> statement-breakpoint') };
  });
}

export interface SchemaState {
  applied: Migration[];
  pending: Migration[];
}

/** Where a database or a backup with these migrations stands. It throws if one is not this version's. */
export function schemaStateAt(applied: readonly { sha256: string }[], what: string, version?: string): SchemaState {
  const known = knownMigrations();
  if (applied.some(({ sha256 }, index) => sha256 !== known[index]?.sha256)) throw madeByNewer(what, version);
  return { applied: known.slice(0, applied.length), pending: known.slice(applied.length) };
}

/** It only reads. The record of migrations is the one that drizzle keeps. */
export async function schemaStateOf(db: Db, what = 'The database'): Promise<SchemaState> {
  const [record] = await rowsOf<{ name: string | null }>(
    db,
    sql`select to_regclass('drizzle.__drizzle_migrations')::text as name`,
  );
  const rows = record?.name
    ? await rowsOf<{ sha256: string }>(db, sql`select hash as sha256 from drizzle.__drizzle_migrations order by id`)
    : [];
  return schemaStateAt(rows, what);
}

/** Applies the migrations that the database lacks, all or none; with `count`, only until it has so many. */
export async function migrate(database: Db, count = Number.POSITIVE_INFINITY): Promise<void> {
  await database.transaction(async (db) => {
    const { applied, pending } = await schemaStateOf(db);
    if (pending.length === 0) return;
    await db.execute(sql`create schema if not exists drizzle`);
    await db.execute(sql`create table if not exists drizzle.__drizzle_migrations
      (id serial primary key, hash text not null, created_at bigint)`);
    for (const { statements, sha256, madeAt } of pending.slice(0, count - applied.length)) {
      for (const statement of statements) await db.execute(sql.raw(statement));
      await db.execute(sql`insert into drizzle.__drizzle_migrations (hash, created_at) values (${sha256}, ${madeAt})`);
    }
  });
}
