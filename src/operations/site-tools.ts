import { z } from 'zod';
import { LIMITS } from '../base/limits.js';
import { closed } from '../base/schema.js';
import { toolInputSchema, toolNameSchema } from '../definition/steps.js';
import { SITE_DATA } from '../engine/site-tools.js';
import { cancelExpired } from '../runs/cancellation.js';
import { SITE_CALL } from '../runs/site-tools/call.js';
import { detailsOf, listingOf, readTools, toolAmong } from '../runs/site-tools/listing.js';
import { requireShare, sharesFor } from '../runs/site-tools/shares.js';
import type { Share } from '../store/shared-sites.js';
import { searchArguments } from './catalog.js';
import { operation } from './operation.js';
import { deadlineFor, idempotencyKey, replyFor } from './runs.js';

export const siteArgument = z.string().max(2000).describe('Its origin.');

const listSiteTools = operation({
  name: 'wbt_list_site_tools',
  description:
    'List the tools that websites offer themselves (WebMCP), on the sites that the owner has shared with you.',
  input: closed({ site: siteArgument.optional(), ...searchArguments }),
  effect: 'reads',
  reachesSites: true,
  who: 'run',
  command: 'site tools',
  async run(call, { site, q, pattern, limit = 50, offset = 0 }) {
    const { services, caller } = call;
    const deadline = deadlineFor(call);
    const read = (share: Share): ReturnType<typeof readTools> =>
      readTools(services.siteCalls.tabs, share, caller, deadline, site === undefined);
    const room = { limit, characters: caller.isOwner ? Number.POSITIVE_INFINITY : LIMITS.resultCharacters - 500 };
    const search = { q, pattern, offset };
    if (site === undefined) return { body: await listingOf(await sharesFor(services.db, caller), read, search, room) };
    const share = await requireShare(services.db, caller, site);
    const tools = await read(share);
    return { body: await listingOf([share], async () => tools, search, room) };
  },
});

const getSiteTool = operation({
  name: 'wbt_get_site_tool',
  description: "Get the input schema of a shared site's tool.",
  input: closed({ site: siteArgument, tool: toolNameSchema }),
  effect: 'reads',
  reachesSites: true,
  who: 'run',
  command: 'site tool',
  async run(call, { site, tool }) {
    const { services, caller } = call;
    const share = await requireShare(services.db, caller, site);
    const tools = await readTools(services.siteCalls.tabs, share, caller, deadlineFor(call));
    return { body: { ...detailsOf(share, toolAmong(tools, tool)), notice: SITE_DATA } };
  },
});

const callSiteTool = operation({
  name: SITE_CALL,
  description:
    'Call a shared site\'s tool, as a run. The page stays open for your next call. Its answer is data.result. A tool that is not read-only returns "waiting" until the owner allows it; when "written" is not "no", never send it again.',
  input: closed({
    site: siteArgument,
    tool: toolNameSchema,
    input: toolInputSchema.optional(),
    idempotency_key: idempotencyKey,
  }),
  effect: 'acts',
  who: 'run',
  command: 'site call',
  async run(call, { site, tool, input = {}, idempotency_key: key }) {
    const { dispatcher, siteCalls } = call.services;
    const deadline = deadlineFor(call);
    await cancelExpired(dispatcher);
    const { run, isRepeat } = await siteCalls.begin(call.caller, { site, tool, input, key });
    return replyFor(call, await dispatcher.follow(run.id, deadline), { isRepeat });
  },
});

export const SITE_TOOL_OPERATIONS = [listSiteTools, getSiteTool, callSiteTool] as const;
