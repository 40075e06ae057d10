import { around } from './page.js';
import type { Aside } from './signals.js';

/** The owner's drafts stay where they are. In their place this tab reads and writes copies that end with it. */

const PREFIX = 'wbt-aside:';

function hideEntry(name: string, rest: string | null): void {
  const [real, ofTab] = [localStorage, sessionStorage];
  const copy = PREFIX + name;
  const read = (): string | null => JSON.parse(ofTab.getItem(copy) ?? JSON.stringify(rest));
  const write = (value: string | null): void => ofTab.setItem(copy, JSON.stringify(value));
  const replacements = {
    getItem: read,
    setItem: (value: unknown) => write(String(value)),
    removeItem: () => write(null),
  };
  for (const [method, replacement] of Object.entries(replacements)) {
    around(Storage.prototype, method, 'value', (proceed, storage, [key, value]) =>
      storage !== ofTab && key === name ? replacement(value) : proceed(),
    );
  }
  const asProperties = new Proxy(real, {
    get(_real, key: string) {
      const value = key === name ? (read() ?? undefined) : real[key];
      return typeof value === 'function' ? value.bind(real) : value;
    },
    set(_real, key: string, value) {
      real.setItem(key, value);
      return true;
    },
    deleteProperty(_real, key: string) {
      real.removeItem(key);
      return true;
    },
  });
  around(window, 'localStorage', 'get', () => asProperties);
}

function hideDatabase(name: string): void {
  const copy = PREFIX + name;
  if (sessionStorage.getItem(copy) === null) indexedDB.deleteDatabase(copy);
  sessionStorage.setItem(copy, 'null');
  for (const method of ['open', 'deleteDatabase'] as const) {
    around(IDBFactory.prototype, method, 'value', (proceed, _factory, args) => {
      if (args[0] === name) args[0] = copy;
      return proceed();
    });
  }
}

export function setAside({ origin, drafts }: Aside): void {
  for (const { store, name, rest } of self.origin === origin ? drafts : []) {
    if (store === 'local') hideEntry(name, rest);
    if (store === 'database') hideDatabase(name);
  }
}
