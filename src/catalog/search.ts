import MiniSearch, { type SearchResult } from 'minisearch';
import { unique } from '../base/text.js';
import { pageSummary } from '../definition/contract.js';
import type { Definition } from '../definition/definition.js';

interface Entry {
  id: string;
  definition: Definition;
}

const SLICE_MS = 5;

/** Nearly every WBT has these, so they cost the most time and tell nothing. */
const FILLERS = new Set('a an and are as at be by for from in is it its of on or that the this to with'.split(' '));

const tokenize: (text: string) => string[] = MiniSearch.getDefault('tokenize');

function fieldOf({ id, definition }: Entry, field: string): string {
  if (field === 'id') return id;
  if (field === 'name' || field === 'description') return definition[field];
  const pages = definition.pages.map((page) => pageSummary(page, definition.inputs));
  return pages
    .flatMap((page) => [page, ...page.fields].flatMap(({ name, description = '' }) => [name, description]))
    .join(' ');
}

function tellingWords(query: string): string[] {
  const words = unique(tokenize(query.toLowerCase())).filter(Boolean);
  const telling = words.filter((word) => !FILLERS.has(word));
  return telling.length > 0 ? telling : words;
}

function scored<Item>(index: MiniSearch<Item>, query: string): SearchResult[] {
  return index.search(tellingWords(query).join(' '), {
    prefix: (term) => term.length > 2,
    fuzzy: 0.2,
    boost: { name: 3, description: 2 },
  });
}

/** Those of a few things that fit a query, the best first. A name in camel case is taken as its words. */
export function ranked<Item extends { name: string; description: string }>(
  items: readonly Item[],
  query: string,
): Item[] {
  const index = new MiniSearch({ fields: ['name', 'description'] });
  const asWords = (name: string): string => `${name} ${name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')}`;
  index.addAll(items.map(({ name, description }, id) => ({ id, name: asWords(name), description })));
  return scored(index, query).flatMap(({ id }) => items[id] ?? []);
}

/** A BM25 index. It takes changes in between other work, so a start does not wait for it; a search does. */
export class SearchIndex {
  private readonly index = new MiniSearch<Entry>({ fields: ['name', 'description', 'pages'], extractField: fieldOf });
  private readonly indexed = new Map<string, Definition>();
  private readonly waiting = new Map<string, Definition | undefined>();

  /** Without a definition, the WBT leaves the index. */
  put(id: string, definition: Definition | undefined): void {
    if (this.waiting.size === 0) this.catchUpSoon();
    this.waiting.set(id, definition);
  }

  scores(query: string): { id: string; score: number }[] {
    this.catchUp(Number.POSITIVE_INFINITY);
    return scored(this.index, query);
  }

  private catchUpSoon(): void {
    setImmediate(() => {
      this.catchUp(performance.now() + SLICE_MS);
      if (this.waiting.size > 0) this.catchUpSoon();
    });
  }

  private catchUp(until: number): void {
    for (const [id, definition] of this.waiting) {
      this.waiting.delete(id);
      const earlier = this.indexed.get(id);
      if (earlier) this.index.remove({ id, definition: earlier });
      this.indexed.delete(id);
      if (definition) {
        this.index.add({ id, definition });
        this.indexed.set(id, definition);
      }
      if (performance.now() > until) return;
    }
  }
}
