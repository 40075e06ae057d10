import { WbtError } from '../base/errors.js';
import { newId } from '../base/ids.js';
import { quote } from '../base/text.js';
import type { Db } from '../store/database.js';
import { deleteMeta, readMeta, writeMeta } from '../store/meta.js';
import type { Wbt } from '../store/wbts.js';

export type FeedEntry = Pick<Wbt, 'id' | 'last_change'>;

const BEGINNING = '0';
const META_KEY = 'catalog_feed';

/** Makes every cursor that was given out invalid, from the next start on. */
export function restartFeed(db: Db): Promise<void> {
  return deleteMeta(db, META_KEY);
}

/**
 * The changes to the catalog, numbered in the order of their commits. Each WBT, removed or not, stands under its latest
 * number only. A change moves it past every cursor given out so far, which is why no reader can miss it.
 */
export class Feed {
  /** Tells this catalog's cursors from another's. */
  private name = '';
  private latest = 0;
  /** In the order of the numbers. */
  private readonly numbers = new Map<string, number>();

  async load(db: Db, entries: readonly FeedEntry[]): Promise<void> {
    const stored = await readMeta<{ name: string }>(db, META_KEY);
    this.name = stored?.name ?? newId('cur');
    if (!stored) await writeMeta(db, META_KEY, { name: this.name });
    for (const entry of [...entries].sort((first, second) => first.last_change - second.last_change)) this.note(entry);
  }

  get nextNumber(): number {
    return this.latest + 1;
  }

  has(id: string): boolean {
    return this.numbers.has(id);
  }

  /** Call it once the change is committed. */
  note({ id, last_change }: FeedEntry): void {
    if (last_change <= this.latest) return;
    this.numbers.delete(id);
    this.numbers.set(id, last_change);
    this.latest = last_change;
  }

  cursor(number = this.latest): string {
    return `${this.name}_${number}`;
  }

  /** Oldest first. */
  since(cursor: string): FeedEntry[] {
    const seen = this.numberOf(cursor);
    const entries: FeedEntry[] = [];
    for (const [id, last_change] of this.numbers) if (last_change > seen) entries.push({ id, last_change });
    return entries;
  }

  private numberOf(cursor: string): number {
    if (cursor === BEGINNING) return 0;
    const [, name, number] = /^(cur_[\da-f]+)_(\d+)$/.exec(cursor) ?? [];
    if (name === this.name && Number(number) <= this.latest) return Number(number);
    const fault = name ? 'is from another catalog, or another copy of this one' : 'is not a cursor of wbt_list';
    throw new WbtError(
      'invalid_arguments',
      `changed_since: ${quote(cursor)} ${fault}.`,
      `Drop what you have kept, and begin again with changed_since "${BEGINNING}".`,
    );
  }
}
