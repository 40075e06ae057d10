import { once } from 'node:events';
import { type AddressInfo, connect, createServer, isIP, type Socket } from 'node:net';
import { systemCode } from '../base/errors.js';
import { addressesOf } from '../base/origin.js';

export type MayConnect = (address: string, port: number) => Promise<boolean>;

/** The way from a session's pages to the network. */
export interface Route {
  mayConnect: MayConnect;
  failureFor(url: string): string | undefined;
  /** Takes the browser's connections to that site away, where there is a means to. */
  cut?(url: string): void | Promise<void>;
}

const SOCKS = { version: 5, noAuthentication: 0, byName: 3, succeeded: 0, refused: 5 } as const;

function socksReply(code: number): Buffer {
  return Buffer.from([SOCKS.version, code, 0, 1, 0, 0, 0, 0, 0, 0]);
}

async function take(socket: Socket, length: number): Promise<Buffer> {
  for (;;) {
    const bytes: Buffer | null = socket.read(length);
    if (bytes?.length === length) return bytes;
    if (bytes || socket.readableEnded || socket.destroyed) throw new Error('The browser hung up.');
    await once(socket, 'readable');
  }
}

/** Chromium always names the host, even when it is an address. */
async function readDestination(browser: Socket): Promise<{ host: string; port: number }> {
  const [version, methods = 0] = await take(browser, 2);
  if (version !== SOCKS.version) throw new Error('This is not a SOCKS 5 client.');
  await take(browser, methods);
  browser.write(Buffer.from([SOCKS.version, SOCKS.noAuthentication]));
  const [, , , kind, length = 0] = await take(browser, 5);
  if (kind !== SOCKS.byName) throw new Error('The host was not given by name.');
  const rest = await take(browser, length + 2);
  return { host: rest.subarray(0, length).toString(), port: rest.readUInt16BE(length) };
}

function destinationOf(url: string): string {
  const { hostname, port, protocol } = new URL(url);
  return `${hostname.replace(/^\[|\]$/g, '')} ${port || (protocol === 'https:' ? 443 : 80)}`;
}

/**
 * A SOCKS proxy that passes one session's bytes on untouched. Being in the path, it can refuse an address after the
 * name has been resolved, and it can take the browser's idle connections away before a write (see `single-send.ts`).
 */
export class Relay implements Route {
  private readonly forRequests = createServer({ noDelay: true }, (browser) => this.serve(browser, true));
  /** WebSockets have a door of their own, so that cutting a site's connections leaves them open. */
  private readonly forSockets = createServer({ noDelay: true }, (browser) => this.serve(browser, false));
  private readonly tunnels = new Map<Socket, string | undefined>();
  private readonly failures = new Map<string, string>();
  mayConnect: MayConnect = async () => false;
  /** Once it says so, not even the rest of a request goes out. */
  isCutOff = (): boolean => false;
  /** False while the browser has not come through it, as when it uses the system's network. */
  isInPath = false;

  /** Gives Chromium's proxy rules. It takes that of "socks" for WebSockets. */
  async listen(): Promise<string> {
    const [requests, sockets] = await Promise.all(
      [this.forRequests, this.forSockets].map(async (server) => {
        await once(server.listen(0, '127.0.0.1').unref(), 'listening');
        return `socks5://127.0.0.1:${(server.address() as AddressInfo).port}`;
      }),
    );
    return `http=${requests};https=${requests};socks=${sockets}`;
  }

  /** Why the last connection to a URL's host failed; the browser only learns that it did. */
  failureFor(url: string): string | undefined {
    return this.failures.get(destinationOf(url));
  }

  cut(url: string): void {
    const destination = destinationOf(url);
    for (const [browser, to] of this.tunnels) if (to === destination) browser.destroy();
  }

  close(): void {
    this.forRequests.close();
    this.forSockets.close();
    for (const browser of this.tunnels.keys()) browser.destroy();
  }

  private async serve(browser: Socket, mayBeCut: boolean): Promise<void> {
    this.isInPath = true;
    this.tunnels.set(browser, undefined);
    browser.on('error', () => browser.destroy());
    browser.on('close', () => this.tunnels.delete(browser));
    let destination = '';
    try {
      const { host, port } = await readDestination(browser);
      destination = `${host} ${port}`;
      if (mayBeCut && !browser.destroyed) this.tunnels.set(browser, destination);
      const site = await this.dial(host, port);
      this.failures.delete(destination);
      site.on('error', () => browser.destroy());
      // After a plain close, the system would still deliver all that it has been handed.
      const resetIfCutOff = (): unknown => this.isCutOff() && !site.destroyed && site.resetAndDestroy();
      for (const event of ['data', 'end', 'close']) browser.on(event, resetIfCutOff);
      browser.on('close', () => site.destroy());
      if (browser.destroyed) site.destroy();
      browser.write(socksReply(SOCKS.succeeded));
      browser.pipe(site).pipe(browser);
    } catch (error) {
      this.failures.set(destination, systemCode(error) ?? 'EPROTO');
      browser.end(socksReply(SOCKS.refused));
    }
  }

  private async dial(host: string, port: number): Promise<Socket> {
    const addresses = await addressesOf(host);
    if (addresses.length === 0) throw Object.assign(new Error(host), { code: 'ENOTFOUND' });
    for (const address of addresses) {
      if (!(await this.mayConnect(address, port))) throw Object.assign(new Error(host), { code: 'EACCES' });
    }
    const site = connect({
      host,
      port,
      noDelay: true,
      autoSelectFamily: true,
      // The addresses that were judged are the ones that are dialled, whatever the name resolves to next.
      lookup: (_host, _options, done) =>
        done(
          null,
          addresses.map((address) => ({ address, family: isIP(address) })),
        ),
    });
    await once(site, 'connect');
    return site;
  }
}
