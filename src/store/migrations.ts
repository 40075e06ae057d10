import { sql } from 'drizzle-orm';
import { readMigrationFiles } from 'drizzle-orm/migrator';
import { packageFile } from '../base/installation.js';
import { type Db, rowsOf } from './database.js';

/** Applies the migrations that the database lacks, all or none. The record of them is the one that drizzle keeps. */
export async function migrate(database: Db): Promise<void> {
  const known = readMigrationFiles({ migrationsFolder: packageFile('migrations') });
  await database.transaction(async (db) => {
    await db.execute(sql`create schema if not exists drizzle`);
    await db.execute(sql`create table if not exists drizzle.__drizzle_migrations
      (id serial primary key, hash text not null, created_at bigint)`);
    const applied = await rowsOf(db, sql`select hash from drizzle.__drizzle_migrations`);
    for (const { sql: statements, hash, folderMillis } of known.slice(applied.length)) {
      for (const statement of statements) await db.execute(sql.raw(statement));
      await db.execute(
        sql`insert into drizzle.__drizzle_migrations (hash, created_at) values (${hash}, ${folderMillis})`,
      );
    }
  });
}
