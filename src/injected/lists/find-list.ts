import { fold } from '../../base/text.js';
import { drawnGridAround } from '../drawn-rows.js';
import { openDialog } from '../layers.js';
import { codesOf, declaredLabels } from '../names.js';
import { itemsAround, itemsLike, signatureOf } from '../repeats.js';
import { HEADINGS, NAVIGATION } from '../roles.js';
import { headingAbove, sectionNamed } from '../sections.js';
import { TABLES } from '../tables.js';
import { elementsSaying, textOf } from '../text.js';
import { closest, commonAncestor, contains, descendants, isLaidOut, lineage } from '../tree.js';
import { cardListing, mainItemsAmong } from './cards.js';
import { listingOfLines } from './columns.js';
import { tableListing } from './grid.js';
import type { Listing } from './listing.js';
import { underPageTitle } from './page-title.js';

/** Which table, list or run of cards a target means. */

/** How a list is known once the example that named it has gone: cards by their build, and a table by a heading. */
export interface Shape {
  signature: string;
  path: string;
}

export interface ListQuery {
  find?: string;
  css?: string;
  within?: string;
  nth?: number;
  /** The headings that are asked for. */
  columns: string[];
  /** Each item as one text, and not in parts. */
  isWhole: boolean;
  shape?: Shape;
}

const HEADED = 'heading';
const UNHEADED = 'unheaded table';

function pathOf(item: Element): string {
  return lineage(item).slice(1, 5).map(signatureOf).join('>').slice(0, 280);
}

function pathOfTable(table: Element): string {
  return `${signatureOf(table)}>${pathOf(table)}`.slice(0, 280);
}

export function shapeOf({ box, rows: [row], headings, table }: Listing): Shape | undefined {
  const heading = headings.find(({ isOfMarkup, isAside }) => !isOfMarkup && !isAside);
  if (table)
    return heading ? { signature: HEADED, path: heading.key } : { signature: UNHEADED, path: pathOfTable(box) };
  return row && { signature: signatureOf(row.element), path: pathOf(row.element) };
}

function selectorsOf({ columns }: ListQuery): string[] {
  return columns.filter((column) => column.startsWith('css=')).map((column) => column.slice('css='.length));
}

function asCards(
  items: readonly Element[],
  query: ListQuery,
  box = commonAncestor(items.slice(0, 1).concat(items.slice(-1))),
): Listing[] {
  return [
    cardListing(items, items.includes(box) ? (box.parentElement ?? box) : box, selectorsOf(query), query.isWhole),
  ];
}

function asExamples(items: readonly Element[], query: ListQuery): Listing[] {
  return asCards(items, query).map((listing) => ({ ...listing, isByExample: true }));
}

function asTables(tables: readonly Element[], { find = '', columns }: ListQuery): Listing[] {
  const known = [find, ...columns].map(fold);
  const listings = tables.map((table) => tableListing(table, (text) => text !== '' && known.includes(fold(text))));
  // A header in a table of its own leads to the same body.
  return listings.filter(({ box }, index) => listings.findIndex((other) => other.box === box) === index);
}

function drawnListing(part: Element): Listing | undefined {
  const { box, header, lines = [] } = drawnGridAround(part) ?? {};
  const [heading] = header?.cells ?? [];
  return box && header && heading && listingOfLines(box, [header], lines, () => drawnListing(heading));
}

/** Boxes under headings are a table, unless the columns that are asked for are parts of them as cards. */
function asDrawnGrids(parts: readonly Element[], query: ListQuery): Listing[] {
  const listings = parts.flatMap((part) => (closest(part, TABLES) ? [] : (drawnListing(part) ?? [])));
  return listings.filter(
    (listing, index) =>
      listings.findIndex(({ box }) => box === listing.box) === index &&
      query.columns.every((name) => hasColumn(listing, name)),
  );
}

function hasColumn({ headings }: Pick<Listing, 'headings'>, name: string): boolean {
  return headings.some(({ names }) => names.some((other) => fold(other) === fold(name)));
}

export function tablesAmong(pool: readonly Element[]): Element[] {
  const tables = pool.filter((element) => element.matches(TABLES) && isLaidOut(element));
  // A table that only lays out the page holds the real one in one of its few cells.
  const isFrame = (table: Element): boolean =>
    tables.some(
      (inner) =>
        inner !== table &&
        contains(table, inner) &&
        (inner.textContent?.length ?? 0) * 2 > (table.textContent?.length ?? 0),
    );
  return tables.filter((table) => !isFrame(table));
}

/** A table with no headings may only lay a form out. */
export function laysOutForm({ table, box }: Listing): boolean {
  return !table?.header.some((cell) => cell && textOf(cell)) && box.querySelector('label, textarea, select') !== null;
}

function withoutForms(tables: Listing[]): Listing[] {
  return tables.every(laysOutForm) ? tables : tables.filter((table) => !laysOutForm(table));
}

function inside(pool: readonly Element[], query: ListQuery): Listing[] {
  const tables = withoutForms(asTables(tablesAmong(pool), query));
  const fitting = tables.filter(
    (table) => query.columns.length > 0 && query.columns.every((name) => hasColumn(table, name)),
  );
  if (fitting.length > 0) return fitting;
  const items = mainItemsAmong(pool);
  const isTableMain = tables.some(({ rows }) => query.isWhole === false || rows.length >= items.length);
  if (isTableMain || items.length === 0) return tables;
  const isText = (part: Element): boolean => part.childElementCount === 0 && textOf(part) !== '';
  const drawn = asDrawnGrids(
    items.slice(-1).flatMap((item) => [item, ...descendants(item)].find(isText) ?? []),
    query,
  );
  return drawn.length > 0 ? drawn : asCards(items, query);
}

function bySelector(css: string, pool: readonly Element[], query: ListQuery): Listing[] {
  const selected = pool.filter((element) => element.matches(css) && element.checkVisibility());
  const [only] = selected;
  if (!only) return [];
  if (selected.every((element) => element.matches(TABLES))) return asTables(selected, query);
  const table = only.matches('tr, tbody, [role=row]') && closest(only, TABLES);
  if (table) return asTables([table], query);
  const isItem = selected.length > 1 || only.matches('li, article') || query.shape?.signature === signatureOf(only);
  if (isItem) return asCards(selected, query);
  const held = inside(descendants(only), query);
  return held.length > 0
    ? held
    : asCards(only.childElementCount === 0 && textOf(only) === '' ? [] : [only], query, only);
}

function byShape({ signature, path }: Shape, pool: readonly Element[], query: ListQuery): Listing[] {
  if (signature === HEADED || signature === UNHEADED) {
    const tables =
      signature === HEADED
        ? byName(path, pool, query).filter((listing) => hasColumn(listing, path))
        : asTables(tablesAmong(pool), query).filter(({ box }) => pathOfTable(box) === path);
    return tables.length === 1 ? tables.map((listing) => ({ ...listing, isByExample: true })) : [];
  }
  const [tag] = signature.split(' ');
  const first = pool.find(
    (item) =>
      item.localName === tag && signatureOf(item) === signature && pathOf(item) === path && item.checkVisibility(),
  );
  const items = first ? itemsLike(first) : [];
  const isOnly = pool.every(
    (item) =>
      item.localName !== tag ||
      items.includes(item) ||
      signatureOf(item) !== signature ||
      pathOf(item) !== path ||
      !item.checkVisibility(),
  );
  return items.length > 0 && isOnly ? asExamples(items, query) : [];
}

function byName(name: string, pool: readonly Element[], query: ListQuery): Listing[] {
  const isName = (text: string): boolean => fold(text) === fold(name);
  const isCalled = (box: Element): boolean =>
    [...declaredLabels(box), ...codesOf(box), ...[...box.querySelectorAll(':scope > caption')].map(textOf)].some(
      isName,
    );
  const tables = asTables(tablesAmong(pool), query);
  const captioned = tables.filter(({ box }) => isCalled(box));
  if (captioned.length > 0) return captioned;
  const withColumn = tables.filter((table) => hasColumn(table, name));
  if (withColumn.length === 1) return withColumn;
  const headed = withoutForms(tables.filter(({ box }) => isName(headingAbove(box) ?? '')));
  const both = headed.filter((table) => withColumn.includes(table));
  const table = [both, withColumn, query.isWhole ? [] : headed].find((found) => found.length > 0);
  if (table) return table;
  const called = pool.find(
    (box) =>
      box.matches('ul, ol, section, div, [role=list], [role=feed]') &&
      box.matches('[id], [aria-label], [aria-labelledby]') &&
      !closest(box, NAVIGATION) &&
      isCalled(box) &&
      box.checkVisibility(),
  );
  if (called) {
    const held = inside(descendants(called), query);
    return held.length > 0 ? held : asCards([], query, called);
  }
  const said = elementsSaying(pool, name, isName).filter((element) => !closest(element, NAVIGATION));
  const titles = said.filter((element) => closest(element, HEADINGS));
  const byCell = (listing: Listing): Listing => ({ ...listing, isByExample: !hasColumn(listing, name) });
  const drawn = titles.length > 0 ? [] : asDrawnGrids(said.slice(0, 5), query);
  const isWanted = (listing: Listing): boolean => hasColumn(listing, name) || !query.isWhole;
  if (drawn.some(isWanted)) return drawn.filter(isWanted).map(byCell);
  const example = (titles.length > 0 ? titles : said).map(itemsAround).find((items) => items.length > 0) ?? [];
  // A card's own title is an example of the cards. A heading with a list under it names that list.
  const under = titles.length > 0 ? inside(sectionNamed(name, pool), query) : [];
  const isCardTitle =
    (example.length > 1 && (under[0]?.rows.length ?? 0) < 2) ||
    ((example[0]?.matches('li, article') ?? false) && titles.length > 0);
  if (under.length > 0 && !isCardTitle) return under;
  const inTable = tables.filter(({ box }) => said.some((element) => contains(box, element)));
  if (inTable.length > 0) return inTable.map(byCell);
  if (titles.length > 0 && !isCardTitle) return belowHeading(titles, query);
  return example.length > 0 ? asExamples(example, query) : inside(sectionNamed(name, pool), query);
}

/** A page's title often stands in a bar of its own, apart from its list. */
function belowHeading([title]: readonly Element[], query: ListQuery): Listing[] {
  if (!title || !closest(title, 'h1, h2')) return [];
  for (const box of lineage(title).slice(1, 6)) {
    const all = descendants(box);
    const after = all.slice(all.indexOf(title) + 1);
    const end = after.findIndex(
      (element) => element.localName === closest(title, HEADINGS)?.localName && !closest(element, 'li, article'),
    );
    const found = inside(end < 0 ? after : after.slice(0, end), query);
    if (found.length > 0 || end >= 0) return found;
  }
  return [];
}

/** `found` are those that the name fits in other ways. */
function byPageTitle(name: string, pool: readonly Element[], query: ListQuery, found: Listing[]): Listing[] {
  const titled = withoutForms(asTables(tablesAmong(underPageTitle(name, pool)), query));
  const both = found.filter(({ box }) => titled.some((other) => other.box === box));
  if (found.length === 0) return titled;
  return both.length === 1 && query.nth === undefined ? both : found;
}

/** Every list that the query can mean. One in an open dialog comes before those behind it. */
export function listingsOf(query: ListQuery): Listing[] {
  const dialog = openDialog();
  const inDialog = dialog ? listingsIn(dialog, query) : [];
  return inDialog.length > 0 ? inDialog : listingsIn(document.body ?? document, query);
}

function listingsIn(root: ParentNode, query: ListQuery): Listing[] {
  const { find, css, within, nth, shape, columns } = query;
  const all = descendants(root);
  const pool = within === undefined ? all : sectionNamed(within, all);
  const known = shape && css === undefined ? byShape(shape, pool, query) : [];
  if (known.length > 0) return known;
  let found = css === undefined ? [] : bySelector(css, pool, query);
  if (css === undefined) found = find === undefined ? inside(pool, query) : byName(find, pool, query);
  if (css === undefined && find !== undefined && found.length !== 1) found = byPageTitle(find, pool, query, found);
  const fitting = found.filter((listing) => columns.every((name) => hasColumn(listing, name)));
  const best = fitting.length > 0 ? fitting : found;
  return nth ? best.slice(nth - 1, nth) : best;
}
