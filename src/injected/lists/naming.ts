import { unique } from '../../base/text.js';
import { declaredLabels } from '../names.js';
import { heldBy, type Ref } from '../references.js';
import { headingAbove } from '../sections.js';
import { selectorFor } from '../selector.js';
import { CELLS, headingOver, headingsOf, TABLES } from '../tables.js';
import { linesOf, textOf } from '../text.js';
import { closest, contains, parentOf } from '../tree.js';
import { itemsAround } from './cards.js';
import { type ListQuery, listingsOf } from './find-list.js';

/** What the table or the run of cards around an element might be called. */
export interface ListNaming {
  finds: string[];
  isTable: boolean;
  /** Of the column that was pointed at. */
  column?: string;
}

export interface ListSample {
  /** How many lists of this frame answer to the query. */
  count: number;
  /** Of the one that holds the element. */
  own?: { rows: number; columns: { find: string; sample: string }[] };
}

export function listNamingOf(element: Element): ListNaming | undefined {
  const table = closest(element, TABLES);
  const items = table ? [] : itemsAround(element);
  const box = table ?? (items[0] && parentOf(items[0]));
  if (!box) return undefined;
  const captions = [...box.querySelectorAll(':scope > caption')].map(textOf);
  const columns = table ? headingsOf(table).filter(Boolean).slice(0, 4) : [];
  const examples = items.slice(0, 1).flatMap((item) => linesOf(item).slice(0, 1));
  const names = [...captions, ...declaredLabels(box), ...columns, headingAbove(items[0] ?? box) ?? '', ...examples];
  const cell = closest(element, CELLS);
  return {
    finds: [...unique(names.filter((name) => name && name.length <= 120)), `css=${selectorFor(box).css}`],
    isTable: table !== undefined,
    column: headingOver(element) ?? (cell && textOf(cell)),
  };
}

/** `ref` is given in the frame that it belongs to. */
export function sampleOfList(query: ListQuery, ref?: Ref): ListSample {
  const listings = listingsOf(query);
  const element = ref && heldBy(ref).element;
  const own = listings.find(
    ({ box, rows, isTable }) =>
      element &&
      (isTable ? contains(closest(box, TABLES) ?? box, element) : rows.some((row) => contains(row.element, element))),
  );
  const cells = own?.rows[0]?.read() ?? [];
  const columns = own?.headings.flatMap(({ key, isAside }, index) =>
    isAside ? [] : [{ find: key, sample: cells[index]?.text ?? '' }],
  );
  return { count: listings.length, own: own && columns && { rows: own.rows.length, columns } };
}
