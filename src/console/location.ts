import { asCallError, type CallError, signIn } from './server/client.js';
import { token } from './server/credential.js';
import { SharedValue } from './shared-value.js';

const WANTED_KEY = 'wbt.wanted';
const WANTED_MS = 15 * 60 * 1000;

/** The part of the address between `#` and `?`. */
export const path = new SharedValue('/');
/** What became of the sign-in link in the address, if there was one. */
export const linkState = new SharedValue<'pending' | CallError | undefined>(undefined);

/** The page that this browser last tried to see while it was signed out. */
function takeWantedPath(): string | undefined {
  const [since, wanted] = localStorage.getItem(WANTED_KEY)?.split(' ') ?? [];
  localStorage.removeItem(WANTED_KEY);
  return Date.now() - Number(since) < WANTED_MS ? wanted : undefined;
}

function replacePath(next: string): void {
  history.replaceState(null, '', `#${next}`);
  path.set(next);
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
  const [given, query] = location.hash.slice(1).split('?');
  const target = given || '/';
  const code = new URLSearchParams(query).get('login');
  if (code) {
    spendLink(code, target);
    return;
  }
  if (!token.value && target !== '/') localStorage.setItem(WANTED_KEY, `${Date.now()} ${target}`);
  path.set(target);
}

export function followAddress(): void {
  addEventListener('hashchange', readAddress);
  readAddress();
}
