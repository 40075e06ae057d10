import { asCallError, type CallError, signIn } from './server/client.js';
import { token } from './server/credential.js';
import { SharedValue, useShared } from './shared-value.js';

const WANTED_KEY = 'wbt.wanted';
const WANTED_MS = 15 * 60 * 1000;

/** The part of the address between `#` and `?`. */
export const path = new SharedValue('/');
/** The part after `?`. */
const query = new SharedValue('');
/** What became of the sign-in link in the address, if there was one. */
export const linkState = new SharedValue<'pending' | CallError | undefined>(undefined);

/** The page that this browser last tried to see while it was signed out. */
function takeWantedPath(): string | undefined {
  const [since, wanted] = localStorage.getItem(WANTED_KEY)?.split(' ') ?? [];
  localStorage.removeItem(WANTED_KEY);
  return Date.now() - Number(since) < WANTED_MS ? wanted : undefined;
}

function partsOf(address: string): [path: string, query: string] {
  const [given, ...rest] = address.split('?');
  return [given || '/', rest.join('?')];
}

function show(address: string): void {
  const [nextPath, nextQuery] = partsOf(address);
  query.set(nextQuery);
  path.set(nextPath);
}

/** Moves on without leaving the present address in the browser's history. */
export function replacePath(next: string): void {
  history.replaceState(null, '', `#${next}`);
  show(next);
}

export function goTo(next: string): void {
  location.hash = next;
}

/** A value after the `?` of the address, so that a search or a filter can be bookmarked. Empty when it is absent. */
export function useParameter(name: string): [value: string, set: (value: string) => void] {
  function set(value: string): void {
    const parameters = new URLSearchParams(query.value);
    if (value) parameters.set(name, value);
    else parameters.delete(name);
    replacePath(parameters.size > 0 ? `${path.value}?${parameters}` : path.value);
  }
  return [new URLSearchParams(useShared(query)).get(name) ?? '', set];
}

async function spendLink(code: string, target: string): Promise<void> {
  replacePath(target);
  linkState.set('pending');
  try {
    await signIn(code);
    const wanted = takeWantedPath();
    if (target === '/' && wanted) replacePath(wanted);
    linkState.set(undefined);
  } catch (error) {
    linkState.set(token.value ? undefined : asCallError(error));
  }
}

function readAddress(): void {
  const address = location.hash.slice(1);
  const [target, given] = partsOf(address);
  const code = new URLSearchParams(given).get('login');
  if (code) {
    spendLink(code, target);
    return;
  }
  if (!token.value && target !== '/') localStorage.setItem(WANTED_KEY, `${Date.now()} ${address}`);
  show(address);
}

export function followAddress(): void {
  addEventListener('hashchange', readAddress);
  readAddress();
}
