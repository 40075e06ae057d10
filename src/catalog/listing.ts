import { clip } from '../base/text.js';
import type { Catalog } from './catalog.js';
import { summaryOf, type WbtSummary } from './describe.js';
import { matching } from './pattern.js';

export interface Listing {
  wbts: WbtSummary[];
  /** Ids. */
  removed: string[];
  total: number;
  cursor: string;
  next?: string;
}

/** How much one page may hold. */
export interface PageLimits {
  limit: number;
  characters: number;
}

export interface Search {
  q?: string;
  pattern?: string;
  offset: number;
}

export interface Directory {
  wbts: { id: string; name: string; description: string }[];
  /** The name to go on after, if there are more. */
  last?: string;
  cursor: string;
}

const DIRECTORY_PAGE = 500;

/** As many as fit, and at least one. */
export function fitting<Item, Shown>(items: readonly Item[], limits: PageLimits, show: (item: Item) => Shown): Shown[] {
  const page: Shown[] = [];
  let left = limits.characters;
  for (const item of items.slice(0, limits.limit)) {
    const shown = show(item);
    left -= JSON.stringify(shown).length + 1;
    if (left < 0 && page.length > 0) break;
    page.push(shown);
  }
  return page;
}

export async function searchPage(
  catalog: Catalog,
  { q, pattern, offset }: Search,
  limits: PageLimits,
): Promise<Listing> {
  const cursor = catalog.feed.cursor();
  const ranked = q?.trim() ? catalog.search(q) : catalog.all();
  const found = pattern ? await matching(ranked, pattern, (wbt) => [wbt.name, wbt.definition.description]) : ranked;
  const wbts = fitting(found.slice(offset), limits, (wbt) => summaryOf(catalog, wbt));
  const end = offset + wbts.length;
  let next = end < found.length ? `There are more: call again with offset ${end}.` : undefined;
  if (found.length === 0) next = 'No WBT fits. wbt_creator with action "guide" teaches a new one.';
  return { wbts, removed: [], total: found.length, cursor, next };
}

/** The cursor stands at the last change on the page, so the next page is asked for like any later change. */
export function changesPage(catalog: Catalog, since: string, limits: PageLimits): Listing {
  const changes = catalog.feed.since(since);
  const page = fitting(changes, limits, ({ id }) => {
    const wbt = catalog.find(id);
    return wbt ? summaryOf(catalog, wbt) : id;
  });
  const cursor = catalog.feed.cursor(changes[page.length - 1]?.last_change);
  return {
    wbts: page.filter((entry) => typeof entry !== 'string'),
    removed: page.filter((entry) => typeof entry === 'string'),
    total: changes.length,
    cursor,
    next: page.length < changes.length ? `There are more: call again with changed_since "${cursor}".` : undefined,
  };
}

/** Little more than the names, in pages large enough for a client that fetches them all. */
export function directoryPage(catalog: Catalog, after = ''): Directory {
  const rest = catalog.all().filter(({ name }) => name > after);
  const wbts = rest
    .slice(0, DIRECTORY_PAGE)
    .map(({ id, name, definition }) => ({ id, name, description: clip(definition.description, 200) }));
  return { wbts, last: rest.length > wbts.length ? wbts.at(-1)?.name : undefined, cursor: catalog.feed.cursor() };
}
