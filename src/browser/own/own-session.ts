import type { BrowserContext } from 'playwright-core';
import type { Cdp } from '../cdp.js';
import type { Login } from '../login.js';
import { Session } from '../session.js';
import { DirectRoute } from './direct-route.js';
import type { ScopedBrowser } from './scoped-browser.js';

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

  override login(): Promise<Login> {
    return this.shownLogin();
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
