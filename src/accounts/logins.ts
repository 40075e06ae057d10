import { fingerprint } from '../base/json.js';
import { KeyedQueue } from '../base/keyed-queue.js';
import type { Redactor } from '../base/redactor.js';
import { Secret } from '../base/secret.js';
import { unique } from '../base/text.js';
import type { Browsers } from '../browser/browsers.js';
import { type Entry, inOrder, type Login } from '../browser/login.js';
import type { Session } from '../browser/session.js';
import { looksLikeToken, TOKEN_NAME } from '../decide/tokens.js';
import type { Locale } from '../definition/patterns.js';
import type { Account } from '../store/accounts.js';
import type { Vault } from '../vault/vault.js';
import { WarmSessions } from './warm-sessions.js';

const SHORTEST_TOKEN = 16;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const INNER_TOKEN = /"\w*(?:token|jwt|secret)\w*":\s*"([^"\\]+)"/gi;

export function stampOf(login: Login | undefined): string {
  return fingerprint(login ?? null);
}

function storedIn(login: Login | undefined): Entry[] {
  return [
    ...(login?.origins ?? []).flatMap(({ localStorage }) => localStorage),
    ...(login?.sessions ?? []).flatMap(({ entries }) => entries),
  ];
}

export function entriesOf(login: Login): Entry[] {
  return [...login.cookies, ...storedIn(login)];
}

function namedTokensOf(login: Login | undefined): Entry[] {
  const cookies = login?.cookies ?? [];
  return [
    ...cookies.filter(({ httpOnly }) => httpOnly),
    ...[...cookies, ...storedIn(login)].filter(({ name }) => TOKEN_NAME.test(name)),
  ];
}

/** Changes when someone signs in or out. */
export function tokensStampOf(login: Login): string {
  return fingerprint(unique(namedTokensOf(login).map(({ name, value }) => `${name}=${value}`)).sort());
}

/** The cookies and tokens of `now`, with the rest of the storage as it was saved: a page may have queued a write there. */
export function withStorageOf(saved: Login | undefined, now: Login): Login {
  const merged = (old: readonly Entry[] = [], fresh: readonly Entry[] = []): Entry[] => [
    ...old.filter(({ name }) => !TOKEN_NAME.test(name)),
    ...fresh.filter(({ name }) => TOKEN_NAME.test(name)),
  ];
  const at = <T extends { origin: string }>(all: readonly T[] | undefined, origin: string): T | undefined =>
    all?.find((storage) => storage.origin === origin);
  const origins = now.origins.map(({ origin, localStorage }) => {
    const old = at(saved?.origins, origin);
    return { ...old, origin, localStorage: merged(old?.localStorage, localStorage) };
  });
  const sessions = now.sessions?.map(({ origin, entries }) => ({
    origin,
    entries: merged(at(saved?.sessions, origin)?.entries, entries),
  }));
  return inOrder({ cookies: now.cookies, origins, sessions });
}

/** Short values, and those that neither their name nor their look makes a token, are page data and stay readable. */
export function learnTokens(redactor: Redactor, login: Login | undefined): void {
  const cookies = login?.cookies ?? [];
  const stored = storedIn(login);
  // Sign-in libraries keep their tokens inside a JSON document.
  const inner = stored.flatMap(({ value }) => [...value.matchAll(INNER_TOKEN)].map(([, token = '']) => token));
  for (const value of [...namedTokensOf(login).map((entry) => entry.value), ...inner])
    if (value.length >= SHORTEST_TOKEN) redactor.add(new Secret(value));
  // Pages keep the ids of what was last opened in their storage.
  const suspects = [...cookies, ...stored.filter(({ value }) => !UUID.test(value))];
  for (const { value } of suspects) if (looksLikeToken(value)) redactor.addSuspect(new Secret(value));
}

/** Saved logins, and for a short while the browser session that last used each. */
export class Logins {
  /** One sign-in at a time for each account, and one save. A sign-in can wait long for the owner, and a save must not. */
  signIns = new KeyedQueue();
  saves = new KeyedQueue();
  /** The cookies of WBTs with no account whose puzzle the owner has solved. They are kept in memory alone. */
  readonly passes = new Map<string, Login>();
  readonly warm = new WarmSessions();
  private readonly refusals = new Map<string, Set<string>>();

  constructor(
    private readonly vault: Vault,
    readonly browsers: Browsers,
  ) {}

  /** Makes the queues of sign-ins and saves hold across processes. Call it before the first sign-in. */
  shareQueues(newQueue: (purpose: string) => KeyedQueue): void {
    this.signIns = newQueue('sign_in');
    this.saves = newQueue('save');
  }

  /** The addresses that were seen to answer 401 just after a sign-in, which therefore says nothing about the login. */
  habitualRefusals({ id }: Account): Set<string> {
    const known = this.refusals.get(id) ?? new Set();
    this.refusals.set(id, known);
    return known;
  }

  async saved(account: Account): Promise<Login | undefined> {
    const secret = await this.vault.release(account, 'login', account.origin);
    return secret && JSON.parse(secret.reveal());
  }

  save(account: Account, login: Login): Promise<void> {
    return this.vault.store(account, 'login', new Secret(JSON.stringify(login)));
  }

  /** `holder` is the id of the account, or with none, of the WBT. */
  async sessionWith(login: Login | undefined, wantsWindow: boolean, holder: string, locale?: Locale): Promise<Session> {
    const warm = holder && !wantsWindow ? await this.warm.take(holder, stampOf(login), locale) : undefined;
    return warm ?? this.browsers.open(wantsWindow, login, locale);
  }
}
