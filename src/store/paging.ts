import { setImmediate as nextTurn } from 'node:timers/promises';
import { and, count, desc, gte, inArray, lt, type SQL } from 'drizzle-orm';
import type { Db } from './database.js';
import type { problems, runs } from './schema.js';

type Listed = typeof runs | typeof problems;

export interface Total {
  total: number;
  /** Counting stopped at `total`, well beyond the page. */
  total_is_partial?: true;
}

export interface Wanted {
  /** A condition that an index serves. */
  among: SQL | undefined;
  /** A condition that has to read every row. */
  holding: SQL | undefined;
  limit: number;
  offset: number;
}

const COUNTED_AHEAD = 1000;
const SEARCHED_AT_A_TIME = 2000;

function totalOf(counted: number, most: number): Total {
  return counted > most ? { total: most, total_is_partial: true } : { total: counted };
}

/** A stretch of time after another, since a query on the embedded database holds up the whole server. */
async function search(db: Db, table: Listed, { among, holding }: Wanted, most: number): Promise<string[]> {
  const found: string[] = [];
  let before: Date | undefined;
  do {
    const isLeft = and(among, before && lt(table.created_at, before));
    const times = db.select({ at: table.created_at }).from(table).where(isLeft).orderBy(desc(table.created_at));
    const [edge] = await times.limit(1).offset(SEARCHED_AT_A_TIME);
    const isInStretch = and(isLeft, edge && gte(table.created_at, edge.at));
    const hits = db.select({ id: table.id }).from(table).where(and(isInStretch, holding));
    for (const { id } of await hits.orderBy(desc(table.created_at), table.id).limit(most - found.length))
      found.push(id);
    before = edge?.at;
    await nextTurn();
  } while (before && found.length < most);
  return found;
}

/** Which rows are on a page of a table that only grows, the latest first. The work does not grow with the table. */
export async function findPage(
  db: Db,
  table: Listed,
  wanted: Wanted,
): Promise<{ condition: SQL | undefined; skipped: number; total: Total }> {
  const { among, holding, limit, offset } = wanted;
  const most = offset + Math.max(2 * limit, COUNTED_AHEAD);
  if (holding) {
    const ids = await search(db, table, wanted, most + 1);
    const condition = inArray(table.id, ids.slice(offset, offset + limit));
    return { condition, skipped: 0, total: totalOf(ids.length, most) };
  }
  const times = db.select({ at: table.created_at }).from(table).where(among).orderBy(desc(table.created_at));
  const [counted] = await db.select({ rows: count() }).from(times.limit(most + 1).as('latest'));
  return { condition: among, skipped: offset, total: totalOf(counted?.rows ?? 0, most) };
}
