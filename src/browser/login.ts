import type { BrowserContext } from 'playwright-core';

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
