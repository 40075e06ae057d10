import { z } from 'zod';
import { WbtError } from '../base/errors.js';
import { closed } from '../base/schema.js';
import { quote } from '../base/text.js';
import { toolNameSchema } from '../definition/steps.js';
import { requireShare } from '../runs/site-tools/shares.js';
import { allShares, type Share, setAlways } from '../store/shared-sites.js';
import { ownerOperation } from './operation.js';
import { siteArgument } from './site-tools.js';

interface ShareSummary {
  site: string;
  url: string;
  account?: string;
  /** Absent for all of them. */
  clients?: string[];
  always: string[];
}

function summaryOf({ origin, url, account, clients, always }: Share): ShareSummary {
  return {
    site: origin,
    url,
    account: account ?? undefined,
    clients: clients ?? undefined,
    always: always.map(({ tool }) => tool),
  };
}

const listShares = ownerOperation({
  name: 'site_list',
  effect: 'reads',
  command: 'site list',
  run: async ({ services }) => ({ body: { sites: (await allShares(services.db)).map(summaryOf) } }),
});

const shareSite = ownerOperation({
  name: 'site_share',
  input: closed({
    url: z.string().trim().max(2000).describe('The page that offers them.'),
    account: z.union([z.string(), z.literal(false)]).optional(),
    clients: z.array(z.string()).max(100).optional().describe('An empty list is all of them.'),
  }),
  effect: 'records',
  command: 'site share',
  async run({ services }, sharing) {
    for (const client of sharing.clients ?? []) await services.clients.require(client);
    return { body: summaryOf(await services.siteCalls.share(sharing)) };
  },
});

/** Stop sharing a site, and forget what was always allowed there. */
const unshareSite = ownerOperation({
  name: 'site_unshare',
  input: closed({ site: siteArgument }),
  effect: 'records',
  command: 'site unshare',
  async run({ services, caller }, { site }) {
    const { origin } = await requireShare(services.db, caller, site);
    await services.siteCalls.unshare(origin);
    return { body: { site: origin, shared: false } };
  },
});

const askAgain = ownerOperation({
  name: 'site_ask',
  input: closed({ site: siteArgument, tool: toolNameSchema }),
  effect: 'records',
  command: 'site ask',
  async run({ services, caller }, { site, tool }) {
    const { origin, always } = await requireShare(services.db, caller, site);
    if (!always.some((entry) => entry.tool === tool))
      throw new WbtError(
        'not_found',
        `No tool ${quote(tool)} is always allowed on ${origin}.`,
        '"wbt site" shows those that are.',
      );
    await services.db.transaction((db) => setAlways(db, origin, tool));
    return { body: summaryOf(await requireShare(services.db, caller, site)) };
  },
});

export const SHARE_OPERATIONS = [listShares, shareSite, unshareSite, askAgain] as const;
