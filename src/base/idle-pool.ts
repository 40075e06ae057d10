import { KeyedQueue } from './keyed-queue.js';

const IDLE_MS = 30 * 60 * 1000;
export const MOST_KEPT = 6;

/** Browsers that stay open between calls. An idle browser, or the oldest of too many, is closed after its queued calls. */
export class IdlePool<Item extends { close(): Promise<void> }> {
  /** Each browser takes one call at a time. */
  readonly queue = new KeyedQueue();
  private readonly entries = new Map<string, { item: Item; timer: NodeJS.Timeout }>();

  get(id: string): Item | undefined {
    return this.entries.get(id)?.item;
  }

  /** Keeps the browser open, as the most recently used. */
  keep(id: string, item: Item): Item {
    this.forget(id);
    this.entries.set(id, { item, timer: setTimeout(() => this.retire(id), IDLE_MS).unref() });
    for (const oldest of [...this.entries.keys()].slice(0, -MOST_KEPT)) this.retire(oldest);
    return item;
  }

  retireAll(isConcerned: (item: Item) => boolean): void {
    for (const [id, { item }] of this.entries) if (isConcerned(item)) this.retire(id);
  }

  async close(id: string): Promise<void> {
    const item = this.get(id);
    this.forget(id);
    await item?.close();
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.entries.keys()].map((id) => this.close(id)));
  }

  private retire(id: string): void {
    void this.queue.run(id, () => this.close(id));
  }

  private forget(id: string): void {
    clearTimeout(this.entries.get(id)?.timer);
    this.entries.delete(id);
  }
}
