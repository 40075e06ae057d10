import type { Page } from 'playwright-core';
import { Deadline } from '../base/deadline.js';
import { originOf } from '../base/origin.js';
import { type Cdp, unlessClosed } from './cdp.js';
import type { Entry, Login, OriginStorage } from './login.js';

interface StorageId {
  storageKey?: string;
  isLocalStorage: boolean;
}

/** A page with an open dialog answers nothing. */
const READING_MS = 1000;

/** Undefined unless a frame of that origin is in the session's process. */
export async function readStorage(cdp: Cdp, origin: string, isLocalStorage: boolean): Promise<Entry[] | undefined> {
  const storageId = { storageKey: `${origin}/`, isLocalStorage };
  const reading = unlessClosed(cdp.send('DOMStorage.getDOMStorageItems', { storageId }));
  const read = await new Deadline(READING_MS).attempt(reading);
  return read?.entries.map(([name = '', value = '']) => ({ name, value }));
}

/** The storage of the origin that is shown, as a login has it. Undefined if there is more than localStorage, or no answer. */
export async function plainStorageOf(cdp: Cdp, origin: string): Promise<Login['origins'] | undefined> {
  const listing = unlessClosed(cdp.send('IndexedDB.requestDatabaseNames', { securityOrigin: origin }));
  const [localStorage, databases] = await Promise.all([
    readStorage(cdp, origin, true),
    new Deadline(READING_MS).attempt(listing),
  ]);
  if (!localStorage || databases?.databaseNames.length !== 0) return undefined;
  return localStorage.length > 0 ? [{ origin, localStorage }] : [];
}

/** A copy of one tab's sessionStorage. It follows each change, as an origin that the tab has left cannot be read. */
export class SessionStorage {
  private readonly origins = new Map<string, Map<string, string>>();

  constructor(
    private readonly page: Page,
    private readonly cdp: Cdp,
  ) {
    cdp.on('DOMStorage.domStorageItemAdded', ({ storageId, key, newValue }) => this.of(storageId)?.set(key, newValue));
    cdp.on('DOMStorage.domStorageItemUpdated', ({ storageId, key, newValue }) =>
      this.of(storageId)?.set(key, newValue),
    );
    cdp.on('DOMStorage.domStorageItemRemoved', ({ storageId, key }) => this.of(storageId)?.delete(key));
    cdp.on('DOMStorage.domStorageItemsCleared', ({ storageId }) => this.of(storageId)?.clear());
  }

  async follow(): Promise<void> {
    await this.cdp.send('DOMStorage.enable');
  }

  async read(): Promise<OriginStorage[]> {
    // A pop-up starts with a copy of its opener's, of which no change tells.
    const shown = originOf(this.page.url());
    const entries = shown && (await readStorage(this.cdp, shown, false));
    if (shown && entries) this.note({ origin: shown, entries });
    return [...this.origins].map(([origin, items]) => ({
      origin,
      entries: [...items].map(([name, value]) => ({ name, value })),
    }));
  }

  /**
   * Takes a blank tab to an empty stand-in page of each origin, of which the site sees nothing. The storage is then
   * the tab's own, and no script has to put it back at each load.
   */
  async replace(sessions: OriginStorage[]): Promise<void> {
    const { page } = this;
    const wanted = new Map<string, Entry[]>();
    for (const [origin, items] of this.origins) if (items.size > 0) wanted.set(origin, []);
    for (const { origin, entries } of sessions) wanted.set(origin, entries);
    if (wanted.size === 0) return;
    await page.route('**', (route) => unlessClosed(route.fulfill({ contentType: 'text/html', body: '' })));
    try {
      for (const [origin, entries] of wanted) {
        await page.goto(origin);
        const storageId = { storageKey: `${origin}/`, isLocalStorage: false };
        await this.cdp.send('DOMStorage.clear', { storageId });
        await Promise.all(
          entries.map(({ name, value }) =>
            this.cdp.send('DOMStorage.setDOMStorageItem', { storageId, key: name, value }),
          ),
        );
        this.note({ origin, entries });
      }
      await page.goto('about:blank');
    } finally {
      await page.unrouteAll();
    }
  }

  private note({ origin, entries }: OriginStorage): void {
    this.origins.set(origin, new Map(entries.map(({ name, value }) => [name, value])));
  }

  /** The key of a frame inside another site goes on after the origin. That storage is not the origin's own. */
  private of({ storageKey = '', isLocalStorage }: StorageId): Map<string, string> | undefined {
    const origin = storageKey.slice(0, -1);
    if (isLocalStorage || originOf(origin) !== origin) return undefined;
    if (!this.origins.has(origin)) this.origins.set(origin, new Map());
    return this.origins.get(origin);
  }
}
