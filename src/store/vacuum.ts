import { setImmediate as nextTurn } from 'node:timers/promises';
import { sql } from 'drizzle-orm';
import { type Db, rowsOf } from './database.js';

const LEAST_CHANGES = 200;
const CHANGED_SHARE = 0.1;
const LEAST_NEW_PAGES = 16;

/**
 * Does for the embedded database what autovacuum does on a server, for each table that has changed by a tenth.
 * A crash loses the counts of changes, so growth on disk counts too.
 */
export async function vacuumChangedTables(db: Db): Promise<void> {
  await db.execute(sql`select pg_stat_force_next_flush()`);
  const tables = await rowsOf<{ name: string }>(
    db,
    sql`select relname as name from pg_class where relkind = 'r' and relnamespace = 'public'::regnamespace and (
      pg_stat_get_mod_since_analyze(oid) > ${LEAST_CHANGES} + reltuples * ${CHANGED_SHARE}::real
      or pg_relation_size(oid) / current_setting('block_size')::integer - relpages
        > ${LEAST_NEW_PAGES} + relpages * ${CHANGED_SHARE}::real)`,
  );
  for (const { name } of tables) {
    await db.execute(sql`vacuum (analyze) ${sql.identifier(name)}`);
    await nextTurn();
  }
}
