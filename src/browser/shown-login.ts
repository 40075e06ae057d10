import { Deadline } from '../base/deadline.js';
import { unlessClosed } from './cdp.js';
import type { Login } from './login.js';
import type { Tab } from './tab.js';

const READING_MS = 1000;

export async function loginIn(tab: Tab): Promise<Required<Login>> {
  const login: Required<Login> = { cookies: [], origins: [], sessions: [] };
  for (const cdp of new Set((await tab.frames()).map((frame) => frame.cdp))) {
    // Given no addresses, this gives the cookies of the session's own frames.
    const { cookies } = await cdp.send('Network.getCookies');
    for (const { name, value, domain, path, expires, httpOnly, secure, sameSite = 'Lax' } of cookies) {
      login.cookies.push({ name, value, domain, path, expires, httpOnly, secure, sameSite });
    }
  }
  // An extension may not read storage over DevTools. A page with an open dialog answers nothing.
  const stored = await new Deadline(READING_MS).attempt(unlessClosed(tab.main.call('storedValues')));
  const { origin } = tab.main;
  login.origins.push({ origin, localStorage: stored?.local ?? [] });
  login.sessions.push({ origin, entries: stored?.session ?? [] });
  return login;
}
