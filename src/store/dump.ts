import { type SQL, sql } from 'drizzle-orm';
import { type Database, type Db, rowsOf } from './database.js';

/** Reading every table of the schema `public`, whatever its columns. A value is PostgreSQL's text for it, as in pg_dump. */

export interface Table {
  name: string;
  columns: { name: string; type: string }[];
}

const BATCH_CHARACTERS = 2_000_000;
const MOST_ROWS = 1000;

export function tableNamed(name: string): SQL {
  return sql`public.${sql.identifier(name)}`;
}

export async function publicTables(db: Db): Promise<Table[]> {
  const rows = await rowsOf<{ name: string; columns: string }>(
    db,
    sql`select relname::text as name,
          json_agg(json_build_object('name', attname, 'type', format_type(atttypid, atttypmod)) order by attnum)::text as columns
        from pg_class join pg_attribute on attrelid = pg_class.oid
        where relnamespace = 'public'::regnamespace and relkind in ('r', 'p') and not relispartition
          and attnum > 0 and not attisdropped and attgenerated = ''
        group by relname order by relname`,
  );
  return rows.map(({ name, columns }) => ({ name, columns: JSON.parse(columns) }));
}

/** All that `read` sees is of one moment. The embedded database answers nobody else meanwhile. */
export async function inSnapshot<T>({ db, postgres }: Database, read: (db: Db) => Promise<T>): Promise<T> {
  const pool = postgres?.newPool(1);
  try {
    const own = pool ? (await import('drizzle-orm/node-postgres')).drizzle(pool) : db;
    return await own.transaction(
      async (snapshot) => {
        await snapshot.execute(sql`select set_config('timezone', 'UTC', true), set_config('datestyle', 'iso', true),
          set_config('intervalstyle', 'iso_8601', true), set_config('extra_float_digits', '3', true),
          set_config('idle_in_transaction_session_timeout', '0', true), set_config('statement_timeout', '0', true)`);
        return read(snapshot);
      },
      { isolationLevel: 'repeatable read', accessMode: 'read only' },
    );
  } finally {
    await pool?.end();
  }
}

/** Each row as a JSON list of texts and nulls, a few megabytes at a time. Call it inside a snapshot. */
export async function* rowsInBatches(db: Db, { name, columns }: Table): AsyncGenerator<string[]> {
  const values = sql.join(
    columns.map((column) => sql`${sql.identifier(column.name)}::text`),
    sql`, `,
  );
  await db.execute(
    sql`declare dump no scroll cursor for select to_json(array[${values}])::text as line from ${tableNamed(name)}`,
  );
  for (let count = 8; ; ) {
    const lines = (await rowsOf<{ line: string }>(db, sql.raw(`fetch ${count} from dump`))).map(({ line }) => line);
    if (lines.length === 0) break;
    yield lines;
    const characters = lines.reduce((sum, line) => sum + line.length, 0);
    count = Math.min(Math.ceil((BATCH_CHARACTERS * lines.length) / characters), count * 2, MOST_ROWS);
  }
  await db.execute(sql`close dump`);
}
