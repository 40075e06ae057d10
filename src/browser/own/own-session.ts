import type { BrowserContext } from 'playwright-core';
import { Deadline } from '../../base/deadline.js';
import type { StoredDraft } from '../../decide/drafts.js';
import type { Handling } from '../../injected/own-tab/signals.js';
import { type Cdp, unlessClosed } from '../cdp.js';
import type { Login } from '../login.js';
import { Session } from '../session.js';
import type { DirectRoute } from './direct-route.js';
import type { ScopedBrowser } from './scoped-browser.js';
import type { PopUpWish } from './tab-shield.js';

const POP_UP_MS = 10_000;

/** A session in the owner's own Chrome. Its login is the profile's, which is read for masking and never changed. */
export class OwnSession extends Session {
  private isClosed = false;
  private popUpsOpening = 0;

  constructor(
    context: BrowserContext,
    browser: Cdp,
    private readonly scopedBrowser: ScopedBrowser,
    isLent: boolean,
    private readonly route: DirectRoute,
  ) {
    super(context, route, browser, 'own');
    const { shield } = scopedBrowser;
    shield.popUpWanted.listen((wish) => void this.openPopUp(wish));
    shield.disturbed.listen((how) => {
      this.disturbance ??= how;
      this.changed.emit();
    });
    if (!isLent) this.changed.listen(() => shield.setHandling(this.handling));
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

  /** The drafts are the owner's, and stay stored. */
  override async setAside(origin: string, drafts: readonly StoredDraft[]): Promise<void> {
    await this.bounded(this.scopedBrowser.shield.setAside({ origin, drafts }));
  }

  /** Playwright learns that a page has closed only a moment after it has. */
  override get isAlive(): boolean {
    return !this.isClosed && !this.disturbance && super.isAlive;
  }

  override close(): Promise<void> {
    this.isClosed = true;
    return this.scopedBrowser.end();
  }

  override get popUpExpectedSince(): number | undefined {
    return this.popUpsOpening > 0 ? performance.now() : super.popUpExpectedSince;
  }

  private get handling(): Handling {
    if (this.isTakenOver) return 'person';
    return this.isSigningIn ? 'sign_in' : 'run';
  }

  private async openPopUp({ open, load }: PopUpWish): Promise<void> {
    const before = this.openTabs;
    const isThere = (): boolean => this.openTabs.some((tab) => !before.includes(tab));
    this.popUpsOpening += 1;
    await open();
    await this.changed.until(new Deadline(POP_UP_MS), isThere, Boolean);
    await load();
    // The new tab tells that it is leaving before it answers.
    if (isThere()) await unlessClosed(this.tab.main.cdp.send('Page.getFrameTree'));
    this.popUpsOpening -= 1;
    this.changed.emit();
  }
}
