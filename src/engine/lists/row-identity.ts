import { fingerprint } from '../../base/json.js';
import type { Cell } from '../../injected/lists/cell.js';

/** A row's cells by column key, as they were read. */
export type Entry = Map<string, Cell | undefined>;

/** Tells whether a row on the page is a certain row that was collected. */
export type RowTest = (entry: Entry) => boolean;

function factsOf(entry: Entry): string[] {
  const cells = [...entry].filter(([, cell]) => cell);
  const links = cells.flatMap(([key, cell]) =>
    cell?.link && !cell.link.endsWith('#') ? [`link ${key} ${cell.link}`] : [],
  );
  const texts = cells.flatMap(([key, cell]) => (cell?.text ? [`text ${key} ${cell.text}`] : []));
  return [...links, ...texts, `all ${JSON.stringify(texts)}`];
}

/**
 * For each row, the test that finds it again; undefined for one that has a twin in all that it shows. A row goes by the
 * first link and the first text that it alone has, since the rest can change meanwhile, and its place can too.
 */
export function rowTests(all: readonly Entry[]): (entry: Entry) => RowTest | undefined {
  const counts = new Map<string, number>();
  for (const fact of all.flatMap(factsOf)) counts.set(fact, (counts.get(fact) ?? 0) + 1);
  return (entry) => {
    const own = factsOf(entry).filter((fact) => counts.get(fact) === 1);
    const link = own.find((fact) => fact.startsWith('link '));
    const text = own.find((fact) => !fact.startsWith('link '));
    if (own.length === 0) return undefined;
    return (other) => {
      const facts = factsOf(other);
      if (link !== undefined && facts.includes(link)) return true;
      // A link can hold a token that is new at each visit, but one that was another row's settles it.
      const isAnothers = facts.some((fact) => fact.startsWith('link ') && counts.get(fact) === 1);
      return text !== undefined && facts.includes(text) && !isAnothers;
    };
  };
}

/** What a row that is to be written to must still show. It is stored, so it holds digests. */
export interface RowMark {
  columns: string[];
  texts: string;
  /** A link and the longest text that no other row had: with both, the rest of it may have changed. */
  own?: { column: string; digest: string; linkColumn: string };
}

function textsIn(entry: Entry, columns: readonly string[]): string {
  return fingerprint(columns.map((column) => entry.get(column)?.text ?? ''));
}

function ownIn(entry: Entry, column: string, linkColumn: string): string {
  return fingerprint([entry.get(column)?.text ?? '', entry.get(linkColumn)?.link ?? '']);
}

function counterOf(texts: readonly string[]): (text: string) => number {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return (text) => counts.get(text) ?? 0;
}

/**
 * Stricter than `rowTests`, since rows leave a list as they are written: a place, an age or a link that counts the rows
 * then passes to another. `chosen` are the columns that were collected, which are enough where they tell the rows apart.
 */
export function rowMarks(all: readonly Entry[], chosen: readonly string[]): (entry: Entry) => RowMark | undefined {
  const isCounting = (column: string): boolean =>
    all.every((entry, index) => Number.parseFloat(entry.get(column)?.text ?? '') === index + 1);
  const every = [...new Set(all.flatMap((entry) => [...entry.keys()]))];
  const steady = every.filter((column) => !isCounting(column));
  const ways = [steady.filter((column) => chosen.includes(column)), steady]
    .filter((columns) => columns.length > 0)
    .map((columns) => ({ columns, countOf: counterOf(all.map((entry) => textsIn(entry, columns))) }));
  const countOfFact = counterOf(all.flatMap(factsOf));
  return (entry) => {
    const isOwn = (kind: 'text' | 'link', column: string): boolean =>
      countOfFact(`${kind} ${column} ${entry.get(column)?.[kind]}`) === 1;
    const lengthOf = (column: string): number => entry.get(column)?.text.length ?? 0;
    const [column] = steady.filter((one) => isOwn('text', one)).sort((a, b) => lengthOf(b) - lengthOf(a));
    const linkColumn = every.find((one) => isOwn('link', one));
    const { columns } = ways.find((way) => way.countOf(textsIn(entry, way.columns)) === 1) ?? {};
    if (!columns) return undefined;
    const hasOwn = column !== undefined && linkColumn !== undefined;
    const own = hasOwn ? { column, linkColumn, digest: ownIn(entry, column, linkColumn) } : undefined;
    return { columns, texts: textsIn(entry, columns), own };
  };
}

export function testOfMark({ columns, texts, own }: RowMark): RowTest {
  return (entry) =>
    textsIn(entry, columns) === texts || (own !== undefined && ownIn(entry, own.column, own.linkColumn) === own.digest);
}
