import type { Browser } from 'playwright-core';
import type { Deadline } from '../base/deadline.js';
import { hasDisplay, missingDesktopVariables } from '../base/desktop.js';
import { WbtError } from '../base/errors.js';
import type { Settings } from '../base/settings.js';
import type { Locale } from '../definition/patterns.js';
import { type Cdp, unlessClosed } from './cdp.js';
import { asProxyServer, passProxyRules, withShortcut } from './direct-cdp.js';
import { reportDownloads } from './download-capture.js';
import { ExtensionConnection, OTHER_PORT, PAIR_AGAIN, type Pairing, RETURN_MS } from './extension/connection.js';
import { ExtensionRelay } from './extension/relay.js';
import { launch } from './launch.js';
import { defaultLocaleOf, isSameLocale, optionsFor } from './locale.js';
import type { Login } from './login.js';
import { withoutSessions } from './login.js';
import { connectThroughPort, isSwitchOn } from './own/debugging-port.js';
import { OwnChrome } from './own/own-chrome.js';
import type { Transport } from './own/transport.js';
import { guardRequests } from './request-gate.js';
import { Session } from './session.js';
import { Relay } from './socks-relay.js';

interface Running {
  browser: Browser;
  cdp: Cdp;
  userAgent: string;
  /** Known once it has had a page. */
  locale?: Locale;
  openSessions: Set<Session>;
  idleTimer?: NodeJS.Timeout;
}

const IDLE_MS = 120_000;
const VIEWPORT = { width: 1280, height: 900 };

/** The hidden browser and the visible one. Each starts when needed, again after a crash, and closes when idle. */
export class Browsers {
  private readonly running = new Map<boolean, Promise<Running>>();
  private readonly relays = new Set<Relay>();
  /** The owner's Chrome has been dialled, and has not answered yet. */
  isOwnAsking = false;
  readonly extension = new ExtensionConnection();
  private readonly own = new OwnChrome((deadline) => this.reachOwn(deadline));

  constructor(
    private readonly settings: () => Settings,
    private readonly onNoWindow: (error: unknown) => void,
    private readonly pairing: () => Promise<Pairing>,
  ) {}

  /** `wantsWindow` is a wish: with no working display, the session is hidden. */
  async open(wantsWindow: boolean, login?: Login, locale?: Locale): Promise<Session> {
    // The desktop may have started after the server did.
    if (wantsWindow && !hasDisplay()) Object.assign(process.env, missingDesktopVariables(process.env));
    if (wantsWindow && hasDisplay()) {
      try {
        return await this.openIn(true, login, locale);
      } catch (error) {
        this.onNoWindow(error);
      }
    }
    return this.openIn(false, login, locale);
  }

  /** A session in the Chrome that the owner already uses. */
  openOwn(): Promise<Session> {
    return this.own.open();
  }

  /** By which way the owner's Chrome can be reached now. Finding out makes it ask nothing. */
  async wayToOwn(): Promise<'extension' | 'switch' | undefined> {
    if (this.extension.isConnected) return 'extension';
    return (await isSwitchOn(this.settings().own_chrome_folder)) ? 'switch' : undefined;
  }

  /** Takes every page off the network at once. Closing a page takes a while, and its requests go on until then. */
  cutOff(): void {
    for (const relay of this.relays) relay.close();
  }

  async close(): Promise<void> {
    const all = [...this.running.values()];
    this.running.clear();
    await this.own.close();
    await Promise.all(all.map((running) => unlessClosed(running.then(({ browser }) => browser.close()))));
  }

  /** The extension comes first, since Chrome asks nothing about it. One that is paired may need a moment to come back. */
  private async reachOwn(deadline: Deadline): Promise<Transport> {
    const { extension } = this;
    if (extension.isConnected) return new ExtensionRelay(extension);
    try {
      this.isOwnAsking = true;
      return await connectThroughPort(this.settings().own_chrome_folder, deadline).finally(() => {
        this.isOwnAsking = false;
      });
    } catch (error) {
      const pairing = await this.pairing();
      if (pairing === 'none') throw error;
      if (pairing === 'other_port') throw new WbtError('browser_unavailable', OTHER_PORT, PAIR_AGAIN);
      if (await extension.whenConnected(deadline.within(RETURN_MS))) return new ExtensionRelay(extension);
      const next = 'Open Chrome, see at chrome://extensions that WBT is turned on, and try again.';
      throw new WbtError('browser_unavailable', 'Your Chrome is closed, or its WBT extension does not answer.', next);
    }
  }

  private async openIn(isVisible: boolean, login?: Login, locale?: Locale): Promise<Session> {
    const starting = this.running.get(isVisible) ?? this.start(isVisible);
    this.running.set(isVisible, starting);
    const running = await starting;
    clearTimeout(running.idleTimer);
    const knownLocale = running.locale;
    const relay = new Relay();
    const proxy = { server: asProxyServer(await relay.listen()), bypass: '<-loopback>' };
    const opening = running.browser.newContext({
      proxy: this.settings().network === 'relay' ? proxy : undefined,
      storageState: login && withoutSessions(login),
      userAgent: running.userAgent,
      ...optionsFor(locale, knownLocale),
      // A page of fixed size would be cut off in a window on a smaller screen.
      viewport: isVisible ? null : VIEWPORT,
      acceptDownloads: false,
      // A service worker could send a form later, out of our sight.
      serviceWorkers: 'block',
    });
    opening.catch(() => relay.close());
    const context = await opening;
    const session = new Session(context, relay, running.cdp, isVisible ? 'visible' : 'hidden');
    running.openSessions.add(session);
    this.relays.add(relay);
    context.on('close', () => {
      relay.close();
      this.relays.delete(relay);
      running.openSessions.delete(session);
      clearTimeout(running.idleTimer);
      running.idleTimer = setTimeout(
        () => running.openSessions.size === 0 && unlessClosed(running.browser.close()),
        IDLE_MS,
      );
      running.idleTimer.unref();
    });
    try {
      await session.openFirstTab(login);
      running.locale = knownLocale ?? (await session.bounded(defaultLocaleOf(session.tab.main.cdp)));
    } catch (error) {
      await session.close();
      throw error;
    }
    session.locale = { ...(locale ?? running.locale), isDefault: !locale || isSameLocale(locale, running.locale) };
    if (knownLocale || session.locale.isDefault) return session;
    // A browser's first session has only now shown that it needs another locale.
    await session.close();
    return this.openIn(isVisible, login, locale);
  }

  private async start(isVisible: boolean): Promise<Running> {
    try {
      const browser = await launch(this.settings().browser, isVisible);
      passProxyRules(browser);
      browser.on('disconnected', () => this.running.delete(isVisible));
      const cdp = withShortcut(await browser.newBrowserCDPSession());
      const openSessions = new Set<Session>();
      await guardRequests(cdp, openSessions);
      reportDownloads(cdp, openSessions);
      // Sites tie a login to the user agent, and one made in the window must work in the hidden browser.
      const { userAgent } = await cdp.send('Browser.getVersion');
      return { browser, cdp, openSessions, userAgent: userAgent.replace('HeadlessChrome', 'Chrome') };
    } catch (error) {
      this.running.delete(isVisible);
      throw error;
    }
  }
}
