import { readDate } from '../../base/dates.js';
import { clip, unique } from '../../base/text.js';
import { holdsData } from '../../decide/list-columns.js';
import { drawnGridAround } from '../drawn-rows.js';
import { declaredLabels } from '../names.js';
import { heldBy, type Ref } from '../references.js';
import { itemsAround } from '../repeats.js';
import { headingAbove } from '../sections.js';
import { selectorFor } from '../selector.js';
import { CELLS, headingOver, headingsOf, TABLES } from '../tables.js';
import { linesOf, textOf } from '../text.js';
import { closest, contains, descendants, isVisible, parentOf } from '../tree.js';
import type { Cell } from './cell.js';
import { type ListQuery, listingsOf } from './find-list.js';
import type { Listing } from './listing.js';

/** What the table or the run of cards around an element might be called. */
export interface ListNaming {
  finds: string[];
  isTable: boolean;
  /** Of the column that was pointed at. */
  column?: string;
}

export interface ColumnSample {
  find: string;
  /** What a person would call it. */
  label: string;
  sample: string;
}

export interface ListSample {
  /** How many lists of this frame answer to the query. */
  count: number;
  /** Of the one that holds the element. */
  own?: { rows: number; columns: ColumnSample[] };
}

export function listNamingOf(element: Element): ListNaming | undefined {
  const table = closest(element, TABLES);
  const drawn = table ? undefined : drawnGridAround(element);
  const items = table || drawn?.header ? [] : itemsAround(element);
  const box = table ?? (drawn?.header ? drawn.box : items[0] && parentOf(items[0]));
  if (!box) return undefined;
  const captions = [...box.querySelectorAll(':scope > caption')].map(textOf);
  const titles = drawn?.header?.cells.map(textOf);
  const columns = (table ? headingsOf(table) : (titles ?? [])).filter(Boolean).slice(0, 4);
  const own = drawn?.lines.flatMap(({ cells }) => titles?.[cells.findIndex((one) => contains(one, element))] ?? []);
  const examples = items.slice(0, 1).flatMap((item) => linesOf(item).slice(0, 1));
  const names = [...captions, ...declaredLabels(box), ...columns, headingAbove(items[0] ?? box) ?? '', ...examples];
  const cell = closest(element, CELLS);
  return {
    finds: [...unique(names.filter((name) => name && name.length <= 120)), `css=${selectorFor(box).css}`],
    isTable: table !== undefined || titles !== undefined,
    column: headingOver(element) ?? own?.[0] ?? (cell && textOf(cell)),
  };
}

/** A class that is one plain word, and that nothing outside the list has, says what a part is. Others say how it looks. */
function labelOfPart(key: string, { text = '', link }: Partial<Cell>, box: Element): string {
  const isWord = /^\p{Ll}{2,}$/u.test(key) && !/^(text|link|span|div|small|b)$/.test(key);
  const isOwn =
    isWord && [...document.getElementsByClassName(key)].every((other) => contains(box.parentElement ?? box, other));
  if (isOwn || key === 'title') return key;
  if (readDate(text).length > 0) return 'date';
  if (/^\P{L}*\d\P{L}*$/u.test(text)) return /\p{Sc}/u.test(text) ? 'amount' : 'number';
  return link ? 'title' : 'text';
}

export function samplesOf({ box, headings, rows }: Listing): ColumnSample[] {
  const sample = rows.slice(0, 20).map((row) => row.read());
  return headings.flatMap(({ key, isAside, isOfMarkup }, index) => {
    const cells = sample.map((row) => row[index]);
    if (isAside === true || (isAside && !holdsData(cells))) return [];
    const cell = cells.find((one) => one?.text) ?? {};
    return [{ find: key, label: isOfMarkup ? labelOfPart(key, cell, box) : key, sample: cells[0]?.text ?? '' }];
  });
}

/** `ref` is given in the frame that it belongs to. */
export function sampleOfList(query: ListQuery, ref?: Ref): ListSample {
  const listings = listingsOf(query);
  const element = ref && heldBy(ref).element;
  const own = listings.find(
    ({ box, rows, table }) =>
      element &&
      (table ? contains(closest(box, TABLES) ?? box, element) : rows.some((row) => contains(row.element, element))),
  );
  return { count: listings.length, own: own && { rows: own.rows.length, columns: samplesOf(own) } };
}

/** The names of the lists that there are, for when the wanted one is not. */
export function namesOfLists(): string[] {
  const pool = descendants();
  const tables = pool.filter((element) => element.matches(TABLES) && isVisible(element));
  const columns = tables.flatMap((table) => [...table.querySelectorAll('th, [role=columnheader]')].slice(0, 20));
  const headings = pool.filter(
    (element) =>
      element.matches('h1, h2, h3, caption') &&
      !tables.some((table) => contains(table, element) && !element.matches('caption')),
  );
  return [...columns, ...headings.slice(0, 20)]
    .filter(isVisible)
    .map((element) => clip((element.textContent ?? '').trim(), 60))
    .filter(Boolean);
}
