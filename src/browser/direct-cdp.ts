import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Browser, CDPSession } from 'playwright-core';
import type { Cdp } from './cdp.js';

interface Client {
  _connection: { toImpl(session: CDPSession): { _send(method: string, params?: object): Promise<unknown> } };
}

interface BrowserClient {
  _connection: {
    toImpl(browser: Browser): {
      _session: { send(method: string, params?: { proxyServer?: string }): Promise<unknown> };
    };
  };
}

/**
 * The same session, past the layer in which Playwright checks, traces and takes three stack traces of each command:
 * that costs as much as the browser's own work. This reaches into Playwright, whose version is pinned.
 */
export function withShortcut(session: CDPSession): Cdp {
  const inner = (session as unknown as Client)._connection.toImpl(session);
  async function send(method: string, params?: object): Promise<unknown> {
    try {
      return await inner._send(method, params);
    } catch (error) {
      const { type } = error as { type?: string };
      if (type === 'crashed') throw new Error('The page crashed.');
      throw type === 'closed' ? new Error('The page or its browser has been closed.') : error;
    } finally {
      // Events take a turn of the loop to get through that layer, and a reply must not overtake them.
      await nextTurn();
    }
  }
  return { send: send as Cdp['send'], on: session.on.bind(session), off: session.off.bind(session) };
}

const RULES = 'rules://';

export function asProxyServer(rules: string): string {
  return RULES + encodeURIComponent(rules);
}

/** Playwright takes one proxy for a context, and Chromium a rule for each scheme. This hands on those of `asProxyServer`. */
export function passProxyRules(browser: Browser): void {
  const { _session: session } = (browser as unknown as BrowserClient)._connection.toImpl(browser);
  const send = session.send.bind(session);
  session.send = (method, params) => {
    const server = params?.proxyServer;
    return send(method, server ? { ...params, proxyServer: decodeURIComponent(server.replace(RULES, '')) } : params);
  };
}
