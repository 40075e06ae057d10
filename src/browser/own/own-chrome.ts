import { Deadline } from '../../base/deadline.js';
import { headline, WbtError } from '../../base/errors.js';
import { unlessClosed } from '../cdp.js';
import { reportDownloads } from '../download-capture.js';
import { guardRequests } from '../request-gate.js';
import type { Session } from '../session.js';
import { Connection } from './connection.js';
import { DirectRoute } from './direct-route.js';
import { closeIdleConnections } from './idle-connections.js';
import { OwnSession } from './own-session.js';
import { ScopedBrowser } from './scoped-browser.js';
import { TabShield } from './tab-shield.js';
import type { Transport } from './transport.js';

const ALLOWING_MS = 120_000;
const OPENING_MS = 30_000;

function routeOf(connection: Connection): DirectRoute {
  if (connection.transport.isForWebPagesOnly) return new DirectRoute(undefined);
  // A policy can forbid Chrome's own pages. A resend is then still noticed.
  return new DirectRoute(() => unlessClosed(closeIdleConnections(connection)));
}

async function sessionIn(scopedBrowser: ScopedBrowser, isLent: boolean, route: DirectRoute): Promise<Session> {
  const { chromium } = await import('playwright-core');
  const browser = await chromium.connectOverCDP(scopedBrowser, { noDefaults: true });
  const [context] = browser.contexts();
  if (!context) throw new Error('It has no profile open.');
  const cdp = await browser.newBrowserCDPSession();
  const session = new OwnSession(context, cdp, scopedBrowser, isLent, route);
  const openSessions = new Set([session]);
  await guardRequests(cdp, openSessions, session);
  reportDownloads(cdp, openSessions);
  await session.openFirstTab();
  return session;
}

/** The Chrome that the owner already uses. It asks them about every connection, so one is kept for all sessions. */
export class OwnChrome {
  private connecting?: Promise<Connection>;
  private stopping = new AbortController();
  private readonly scopedBrowsers = new Set<ScopedBrowser>();

  constructor(private readonly connect: (deadline: Deadline) => Promise<Transport>) {}

  /** A tab that the owner has lent stays theirs to use. */
  async open(isLent = false): Promise<Session> {
    const connection = await this.connection();
    const shield = new TabShield(connection, isLent ? 'person' : 'run');
    const scopedBrowser = new ScopedBrowser(connection, shield, () => this.scopedBrowsers.delete(scopedBrowser));
    this.scopedBrowsers.add(scopedBrowser);
    try {
      return await new Deadline(OPENING_MS).race(
        connection.join(scopedBrowser).then(() => sessionIn(scopedBrowser, isLent, routeOf(connection))),
      );
    } catch (error) {
      await scopedBrowser.end();
      const next = 'See that Chrome is open with a window, and try again.';
      throw new WbtError('browser_unavailable', `Your Chrome did not open a tab. ${headline(error)}`, next);
    }
  }

  /** Closes our tabs and hangs up. Chrome goes on. */
  async close(): Promise<void> {
    const { connecting } = this;
    this.connecting = undefined;
    this.stopping.abort(new WbtError('browser_unavailable', 'The server is stopping.', 'Try again.'));
    this.stopping = new AbortController();
    await Promise.all([...this.scopedBrowsers].map((scopedBrowser) => scopedBrowser.end()));
    if (connecting) (await unlessClosed(connecting))?.close();
  }

  private connection(): Promise<Connection> {
    if (this.connecting) return this.connecting;
    const forget = (): void => {
      if (this.connecting === connecting) this.connecting = undefined;
    };
    const deadline = new Deadline(ALLOWING_MS, this.stopping.signal);
    const connecting = this.connect(deadline).then((transport) => new Connection(transport, forget));
    connecting.catch(forget);
    this.connecting = connecting;
    return connecting;
  }
}
