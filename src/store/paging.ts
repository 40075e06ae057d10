import { setImmediate as nextTurn } from 'node:timers/promises';
import { and, count, desc, gte, inArray, lt, type SQL, sql } from 'drizzle-orm';
import type { Db } from './database.js';
import type { problems, runs } from './schema.js';

type Listed = typeof runs | typeof problems;

export interface Total {
  total: number;
  /** Counting stopped at `total`, well beyond the page. */
  total_is_partial?: true;
}

/** A test that has to read every row. */
export interface Search {
  /** About how many bytes are read of a row. */
  size: SQL;
  /** The ids of the rows that pass, among those of a portion. */
  hitsIn(portion: SQL): Promise<string[]>;
  /** Aborts when nobody waits for the answer any more. */
  signal?: AbortSignal;
}

export interface Wanted {
  /** A condition that an index serves. */
  among: SQL | undefined;
  search: Search | undefined;
  limit: number;
  offset: number;
}

const COUNTED_AHEAD = 1000;
const ROWS_AT_A_TIME = 500;
const BYTES_AT_A_TIME = 200_000;

function totalOf(counted: number, most: number): Total {
  return counted > most ? { total: most, total_is_partial: true } : { total: counted };
}

function inPortions(rows: readonly { id: string; size: number }[]): string[][] {
  const portions: string[][] = [];
  let bytes = Number.POSITIVE_INFINITY;
  for (const { id, size } of rows) {
    bytes += size;
    if (bytes > BYTES_AT_A_TIME) {
      portions.push([]);
      bytes = size;
    }
    portions.at(-1)?.push(id);
  }
  return portions;
}

/** A portion after another, since a query on the embedded database holds up the whole server. */
async function idsFound(
  db: Db,
  table: Listed,
  among: SQL | undefined,
  search: Search,
  most: number,
): Promise<string[]> {
  const found: string[] = [];
  let before: Date | undefined;
  do {
    const isLeft = and(among, before && lt(table.created_at, before));
    const times = db.select({ at: table.created_at }).from(table).where(isLeft).orderBy(desc(table.created_at));
    const [edge] = await times.limit(1).offset(ROWS_AT_A_TIME);
    const stretch = await db
      .select({ id: table.id, size: search.size.mapWith(Number) })
      .from(table)
      .where(and(isLeft, edge && gte(table.created_at, edge.at)))
      .orderBy(desc(table.created_at), table.id);
    for (const ids of inPortions(stretch)) {
      await nextTurn(undefined, { signal: search.signal });
      const hits = new Set(await search.hitsIn(sql`${table.id} = any (${sql.param(ids)})`));
      found.push(...ids.filter((id) => hits.has(id)));
    }
    before = edge?.at;
  } while (before && found.length < most);
  return found;
}

/** Which rows are on a page of a table that only grows, the latest first. Only a search grows with the table. */
export async function findPage(
  db: Db,
  table: Listed,
  wanted: Wanted,
): Promise<{ condition: SQL | undefined; skipped: number; total: Total }> {
  const { among, search, limit, offset } = wanted;
  const most = offset + Math.max(2 * limit, COUNTED_AHEAD);
  if (search) {
    const ids = await idsFound(db, table, among, search, most + 1);
    const condition = inArray(table.id, ids.slice(offset, offset + limit));
    return { condition, skipped: 0, total: totalOf(ids.length, most) };
  }
  const times = db.select({ at: table.created_at }).from(table).where(among).orderBy(desc(table.created_at));
  const [counted] = await db.select({ rows: count() }).from(times.limit(most + 1).as('latest'));
  return { condition: among, skipped: offset, total: totalOf(counted?.rows ?? 0, most) };
}
