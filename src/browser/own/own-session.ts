import type { BrowserContext } from 'playwright-core';
import { Deadline } from '../../base/deadline.js';
import { originOf } from '../../base/origin.js';
import type { Cdp } from '../cdp.js';
import { inOrder, type Login } from '../login.js';
import { Session } from '../session.js';
import { readStorage } from '../session-storage.js';
import type { Tab } from '../tab.js';
import { DirectRoute } from './direct-route.js';
import type { ScopedBrowser } from './scoped-browser.js';

async function loginIn(tab: Tab): Promise<Login> {
  const login: Required<Login> = { cookies: [], origins: [], sessions: [] };
  for (const cdp of new Set((await tab.frames()).map((frame) => frame.cdp))) {
    // Given no addresses, this gives the cookies of the session's own frames.
    const { cookies } = await cdp.send('Network.getCookies');
    for (const { name, value, domain, path, expires, httpOnly, secure, sameSite = 'Lax' } of cookies) {
      login.cookies.push({ name, value, domain, path, expires, httpOnly, secure, sameSite });
    }
  }
  const origin = originOf(tab.url);
  const localStorage = origin && (await readStorage(tab.main.cdp, origin, true));
  if (origin && localStorage && localStorage.length > 0) login.origins.push({ origin, localStorage });
  return login;
}

/** A session in the owner's own Chrome. Its login is the profile's, which is read for masking and never changed. */
export class OwnSession extends Session {
  private isClosed = false;

  constructor(
    context: BrowserContext,
    browser: Cdp,
    private readonly scopedBrowser: ScopedBrowser,
    private readonly route = new DirectRoute(),
  ) {
    super(context, route, browser, 'own');
  }

  mayReach(url: string): Promise<boolean> {
    return this.route.allows(url);
  }

  override async login(): Promise<Login> {
    const reading = Promise.all([Promise.all(this.openTabs.map(loginIn)), this.sessions()]);
    const [logins, sessions] = await new Deadline(this.rules.replyMs).race(reading);
    return inOrder({
      cookies: logins.flatMap(({ cookies }) => cookies),
      origins: logins.flatMap(({ origins }) => origins),
      sessions,
    });
  }

  override setLogin(): Promise<void> {
    return this.clear();
  }

  /** Playwright learns that a page has closed only a moment after it has. */
  override get isAlive(): boolean {
    return !this.isClosed && super.isAlive;
  }

  override close(): Promise<void> {
    this.isClosed = true;
    return this.scopedBrowser.end();
  }
}
