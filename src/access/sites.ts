import { WbtError } from '../base/errors.js';
import { originOf, type Reach, reachOf, reachOfAddress } from '../base/origin.js';
import type { Rules } from '../browser/rules.js';
import type { Db } from '../store/database.js';
import { allowOrigins, isOriginAllowed } from '../store/permissions.js';
import type { Addresses } from './addresses.js';

/** Where a WBT may go. `origins` is asked each time, as a draft's list grows. */
export interface Bounds extends Pick<Rules, 'mayLoad' | 'mayConnect'> {
  mayAct(origin: string): Promise<boolean>;
  /** Whether a sign-in may be led through an address, which can be a neighbour of a private site. */
  mayPass(url: string): Promise<boolean>;
}

/** The origin rule: never this server or a link-local address, and a private address only on the owner's word. */
export class Sites {
  constructor(
    private readonly db: Db,
    private readonly addresses: Addresses,
  ) {}

  async reach(origin: string): Promise<Reach> {
    return this.addresses.isPublicName(origin) ? 'forbidden' : reachOf(origin, this.addresses.port);
  }

  async refuseForbidden(origins: readonly string[]): Promise<void> {
    for (const origin of origins) {
      if ((await this.reach(origin)) !== 'forbidden') continue;
      const message = `${origin} is this server itself or a link-local address, where no WBT may go.`;
      throw new WbtError('forbidden', message, 'Use the address of the site that the chore is done on.');
    }
  }

  /** Whether it can be visited without asking. */
  async isOpen(origin: string): Promise<boolean> {
    const reach = await this.reach(origin);
    return reach === 'public' || (reach === 'private' && (await isOriginAllowed(this.db, origin)));
  }

  async allow(origins: readonly string[]): Promise<void> {
    await this.refuseForbidden(origins);
    await allowOrigins(this.db, origins);
  }

  bounds(origins: () => readonly string[]): Bounds {
    const open = new Set<string>();
    const isOpen = async (origin: string | undefined): Promise<boolean> => {
      if (origin !== undefined && !open.has(origin) && (await this.isOpen(origin))) open.add(origin);
      return origin !== undefined && open.has(origin);
    };
    const allowed = new Set<string>();
    const isAllowed = async (origin: string): Promise<boolean> => {
      if (!allowed.has(origin) && (await isOriginAllowed(this.db, origin))) allowed.add(origin);
      return allowed.has(origin);
    };
    // A site that the owner allowed may draw on its neighbours. Any other may not reach inside.
    const mayReach = async (reach: Reach): Promise<boolean> => {
      if (reach !== 'private') return reach === 'public';
      return (await Promise.all(origins().map(isAllowed))).includes(true);
    };
    return {
      mayAct: async (origin) => origins().includes(origin) && isOpen(origin),
      mayLoad: (url) => isOpen(originOf(url)),
      mayPass: async (url) => {
        const origin = originOf(url);
        return origin !== undefined && ((await isOpen(origin)) || mayReach(await this.reach(origin)));
      },
      mayConnect: (address, port) => mayReach(reachOfAddress(address, port, this.addresses.port)),
    };
  }
}
