import { addressesOf, originOf } from '../../base/origin.js';
import type { MayConnect, Route } from '../socks-relay.js';

/** The owner's Chrome makes its own connections, so each request is judged by what its host's name resolves to here. */
export class DirectRoute implements Route {
  mayConnect: MayConnect = async () => false;
  private readonly addresses = new Map<string, Promise<string[]>>();
  private readonly refused = new Set<string | undefined>();

  constructor(readonly cut: Route['cut']) {}

  async allows(url: string): Promise<boolean> {
    const origin = originOf(url);
    if (!origin) return true;
    const { hostname, port, protocol } = new URL(origin);
    const resolving = this.addresses.get(hostname) ?? addressesOf(hostname.replace(/^\[|\]$/g, ''));
    this.addresses.set(hostname, resolving);
    const portNumber = Number(port || (protocol === 'https:' ? 443 : 80));
    const verdicts = await Promise.all((await resolving).map((address) => this.mayConnect(address, portNumber)));
    if (verdicts.includes(false)) this.refused.add(origin);
    else this.refused.delete(origin);
    return !verdicts.includes(false);
  }

  failureFor(url: string): string | undefined {
    return this.refused.has(originOf(url)) ? 'EACCES' : undefined;
  }
}
