import { clip } from '../../base/text.js';
import { headingAbove } from '../sections.js';
import { textOf } from '../text.js';
import { laysOutForm, listingsOf } from './find-list.js';
import type { Listing } from './listing.js';
import { type ColumnSample, listNamingOf, samplesOf } from './naming.js';

export interface TableOverview {
  name?: string;
  /** Finds this table and no other. */
  target?: string;
  columns: ColumnSample[];
  rows: number;
}

const ANY = { columns: [], isWhole: false };

function targetOf({ box, rows, table }: Listing): string | undefined {
  const finds = listNamingOf(table?.header.find(Boolean) ?? rows[0]?.element ?? box)?.finds ?? [];
  return finds.find((find) => {
    const [only, other] = listingsOf(
      find.startsWith('css=') ? { ...ANY, css: find.slice('css='.length) } : { ...ANY, find },
    );
    return only?.box === box && !other;
  });
}

function isList(listing: Listing): boolean {
  const { table, rows } = listing;
  return (
    table !== undefined &&
    !laysOutForm(listing) &&
    (rows.length > 2 || table.header.some((cell) => cell && textOf(cell)))
  );
}

export function tablesInOverview(): TableOverview[] {
  return listingsOf(ANY)
    .filter(isList)
    .map((listing) => {
      const caption = listing.box.querySelector('caption');
      return {
        name: caption ? textOf(caption) : headingAbove(listing.box),
        target: targetOf(listing),
        columns: samplesOf(listing).map((column) => ({ ...column, sample: clip(column.sample, 60) })),
        rows: listing.rows.length,
      };
    });
}
