import { WbtError } from '../../base/errors.js';
import { IdlePool } from '../../base/idle-pool.js';
import { fingerprint } from '../../base/json.js';
import type { PageTool } from '../../browser/page-tools.js';
import { asFailure } from '../../engine/failure.js';
import type { PastCall } from '../../store/records.js';
import type { Share } from '../../store/shared-sites.js';
import type { RunServices } from '../services.js';
import { SiteTab } from './site-tab.js';

/** A list over all sites does not open a site again whose tools were seen this lately. */
const REMEMBERED_MS = 60 * 60 * 1000;

function keyOf({ origin, url, account }: Share, client: string): string {
  return fingerprint([origin, url, account, client]);
}

/** The open tabs of shared sites. Each takes one task at a time. */
export class SiteTabs {
  private readonly pool = new IdlePool<SiteTab>();
  private readonly seen = new Map<string, { origin: string; tools: PageTool[]; at: number }>();

  constructor(private readonly services: RunServices) {}

  inTurn<T>(share: Share, client: string, task: (page: SiteTab) => Promise<T>): Promise<T> {
    const { pool } = this;
    const key = keyOf(share, client);
    return pool.queue.run(key, () => task(pool.keep(key, pool.get(key) ?? new SiteTab(this.services, share, client))));
  }

  historyOf(share: Share, client: string): readonly PastCall[] {
    return this.pool.get(keyOf(share, client))?.history ?? [];
  }

  async tools(share: Share, client: string, mayRemember = false): Promise<PageTool[]> {
    const key = keyOf(share, client);
    const seen = this.seen.get(key);
    if (mayRemember && seen && !this.pool.get(key) && Date.now() - seen.at < REMEMBERED_MS) return seen.tools;
    try {
      const tools = await this.inTurn(share, client, (page) => page.use((execution) => page.tools(execution)));
      this.seen.set(key, { origin: share.origin, tools, at: Date.now() });
      return tools;
    } catch (error) {
      const message = `The tools of ${share.origin} could not be read. ${asFailure(error).message}`;
      throw new WbtError('site_unavailable', message, 'Tell the owner.');
    }
  }

  /** Closes a site's tabs, each once its task has ended. */
  forget(origin: string): void {
    for (const [key, seen] of this.seen) if (seen.origin === origin) this.seen.delete(key);
    this.pool.retireAll((page) => page.share.origin === origin);
  }

  close(): Promise<void> {
    return this.pool.closeAll();
  }
}
