import { poolOf, rowInWords, rowsMeant } from '../find.js';
import type { Query } from '../query.js';
import { contains, descendants } from '../tree.js';
import { type ListQuery, listingsOf, shapeOf } from './find-list.js';
import type { Listing } from './listing.js';
import { lastBatch } from './reading.js';

/** Looking for a `row` beyond the rows that are shown. */

export interface RowList {
  query: ListQuery;
  rows: number;
}

/** The list that has the row, or else the one that has its column, or else the longest. */
export function listOfRow(query: Query): RowList | undefined {
  const { within, column = query.rowKey?.learnt?.heading } = query;
  const [match] = rowsMeant(poolOf(query), query);
  const base: ListQuery = { within, columns: [], isWhole: false };
  const holds = ({ rows }: Listing): boolean =>
    !match || rows.some(({ element }) => contains(element, match.part) || contains(match.row, element));
  const [listing] =
    [match && query.row, column, undefined]
      .flatMap((find, index) => (find === undefined && index < 2 ? [] : [find]))
      .map((find) => listingsOf({ ...base, find }).filter(holds))
      .find((found) => found.length > 0)
      ?.sort((first, second) => second.rows.length - first.rows.length) ?? [];
  const shape = listing && shapeOf(listing);
  if (!listing) return undefined;
  return {
    query: { ...base, shape },
    rows: listing.rows.length,
  };
}

/** Those of the last batch that the query means, in words. */
export function rowsInBatch(query: Query): string[] {
  const pool = lastBatch.flatMap(({ element }) => [element, ...descendants(element)]);
  return rowsMeant(pool, query).map(({ row }) => rowInWords(row));
}
