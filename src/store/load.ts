import { sql } from 'drizzle-orm';
import { type Db, rowsOf } from './database.js';
import { publicTables, type Table, tableNamed } from './dump.js';
import { migrate, schemaStateOf } from './migrations.js';

/** Filling an empty database with what `dump.ts` has read. All of it belongs in one transaction. */

export async function tablesWithRows(db: Db): Promise<string[]> {
  const names: string[] = [];
  for (const { name } of await publicTables(db))
    if ((await rowsOf(db, sql`select 1 from ${tableNamed(name)} limit 1`)).length > 0) names.push(name);
  return names;
}

/** Leaves the empty tables of the first `count` migrations, from a database that may have more of them or fewer. */
async function emptySchemaAt(db: Db, count: number): Promise<void> {
  if ((await schemaStateOf(db)).applied.length > count) {
    for (const { name } of await publicTables(db)) await db.execute(sql`drop table ${tableNamed(name)} cascade`);
    await db.execute(sql`delete from drizzle.__drizzle_migrations`);
  }
  await migrate(db, count);
  for (const name of await tablesWithRows(db)) await db.execute(sql`truncate ${tableNamed(name)} cascade`);
}

async function resetSequences(db: Db): Promise<void> {
  for (const { name, columns } of await publicTables(db)) {
    for (const column of columns.filter(({ type }) => ['smallint', 'integer', 'bigint'].includes(type))) {
      await db.execute(sql`select setval(pg_get_serial_sequence(format('public.%I', ${name}::text), ${column.name}),
        max(${sql.identifier(column.name)})) from ${tableNamed(name)}`);
    }
  }
}

/** Has `fill` put rows into the schema of the first `count` migrations, in any order. References are checked at the end. */
export async function loadAt<T>(db: Db, count: number, fill: (tables: Table[]) => Promise<T>): Promise<T> {
  await db.execute(sql`select set_config('idle_in_transaction_session_timeout', '0', true),
    set_config('statement_timeout', '0', true)`);
  await emptySchemaAt(db, count);
  const references = await rowsOf<{ removal: string; addition: string }>(
    db,
    sql`select format('alter table %s drop constraint %I', conrelid::regclass, conname) as removal,
          format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as addition
        from pg_constraint where contype = 'f' and conparentid = 0 and connamespace = 'public'::regnamespace`,
  );
  for (const { removal } of references) await db.execute(sql.raw(removal));
  const filled = await fill(await publicTables(db));
  for (const { addition } of references) await db.execute(sql.raw(addition));
  await resetSequences(db);
  return filled;
}

/** `lines` are JSON lists with a value for each of `given`. A column that the table lacks is passed over. */
export async function insertRows(db: Db, table: Table, given: readonly string[], lines: string[]): Promise<void> {
  const columns = table.columns.filter(({ name }) => given.includes(name));
  const names = columns.map(({ name }) => sql.identifier(name));
  const values = columns.map(({ name, type }) => sql.raw(`(line ->> ${given.indexOf(name)})::${type}`));
  await db.execute(sql`insert into ${tableNamed(table.name)} (${sql.join(names, sql`, `)}) overriding system value
    select ${sql.join(values, sql`, `)} from jsonb_array_elements(${`[${lines.join(',')}]`}::text::jsonb) as line`);
}
