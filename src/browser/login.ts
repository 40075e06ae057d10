import type { BrowserContext } from 'playwright-core';
import type { StoredDraft } from '../decide/drafts.js';

export interface Entry {
  name: string;
  value: string;
}

/** The sessionStorage of one origin. */
export interface OriginStorage {
  origin: string;
  entries: Entry[];
}

/** Cookies and site storage: everything that keeps a person signed in. */
export type Login = Awaited<ReturnType<BrowserContext['storageState']>> & { sessions?: OriginStorage[] };

function sortedBy<Key extends string, Item extends Record<Key, string>>(key: Key, items: Item[]): Item[] {
  return items.toSorted((one, other) => (one[key] < other[key] ? -1 : Number(one[key] > other[key])));
}

/** The browser lists storage in no fixed order, and logins are compared by their fingerprints. */
export function inOrder({ cookies, origins, sessions = [] }: Login): Login {
  const stored = origins.map((storage) => ({ ...storage, localStorage: sortedBy('name', storage.localStorage) }));
  const kept = sessions
    .filter(({ entries }) => entries.length > 0)
    .map(({ origin, entries }) => ({ origin, entries: sortedBy('name', entries) }));
  return {
    cookies,
    origins: sortedBy('origin', stored),
    ...(kept.length > 0 && { sessions: sortedBy('origin', kept) }),
  };
}

export function withoutSessions({ cookies, origins }: Login): Login {
  return { cookies, origins };
}

export function withoutDrafts(login: Login, origin: string, drafts: readonly StoredDraft[]): Login {
  const kept = <Item extends { name: string }>(store: StoredDraft['store'], at: string, items: Item[] = []): Item[] =>
    items.flatMap((item) => {
      const draft = at === origin && drafts.find((one) => one.store === store && one.name === item.name);
      if (!draft) return [item];
      return draft.rest === null ? [] : [{ ...item, value: draft.rest }];
    });
  const origins = login.origins.map((storage) => ({
    ...storage,
    localStorage: kept('local', storage.origin, storage.localStorage),
    // Playwright's types leave this out.
    indexedDB: kept('database', storage.origin, Reflect.get(storage, 'indexedDB')),
  }));
  const sessions = login.sessions?.map((storage) => ({
    ...storage,
    entries: kept('session', storage.origin, storage.entries),
  }));
  return { ...login, origins, sessions };
}
