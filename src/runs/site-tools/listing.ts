import type { Caller } from '../../access/caller.js';
import type { Deadline } from '../../base/deadline.js';
import { headline, WbtError } from '../../base/errors.js';
import { jsonBytes } from '../../base/json.js';
import { clip, quote, squeeze, suggestion } from '../../base/text.js';
import type { PageTool } from '../../browser/page-tools.js';
import { fitting, type PageLimits, type Search } from '../../catalog/listing.js';
import { matching } from '../../catalog/pattern.js';
import { ranked } from '../../catalog/search.js';
import { SITE_DATA } from '../../engine/site-tools.js';
import type { Share } from '../../store/shared-sites.js';
import { isAlwaysAllowed } from './consent.js';
import type { SiteTabs } from './site-tabs.js';

export interface ToolSummary {
  site: string;
  name: string;
  description: string;
  read_only: boolean;
  /** Whether an agent's call waits for the owner. */
  asks: boolean;
}

export interface ToolDetails extends ToolSummary {
  input_schema: object;
}

export interface ToolListing {
  tools: ToolSummary[];
  total: number;
  sites: { site: string; account?: string; tools?: number; problem?: string }[];
  notice: string;
  next?: string;
}

const MOST = { summary: 300, description: 2000, schemaBytes: 12_000 };

function summaryOf(share: Share, tool: PageTool, characters = MOST.description): ToolSummary {
  const { name, description, isReadOnly } = tool;
  const asks = !isReadOnly && !isAlwaysAllowed(share, tool);
  return { site: share.origin, name, description: clip(squeeze(description), characters), read_only: isReadOnly, asks };
}

/** A schema that is too long is given by the names of its parts. */
export function detailsOf(share: Share, tool: PageTool, characters?: number): ToolDetails {
  const { properties = {}, required } = tool.inputSchema;
  const names = Object.keys(properties ?? {}).map((name) => [name, {}]);
  const isShort = jsonBytes(tool.inputSchema) <= MOST.schemaBytes;
  const input_schema = isShort ? tool.inputSchema : { type: 'object', properties: Object.fromEntries(names), required };
  return { ...summaryOf(share, tool, characters), input_schema };
}

export function readTools(
  tabs: SiteTabs,
  share: Share,
  { name }: Caller,
  deadline: Deadline,
  mayRemember = false,
): Promise<PageTool[]> {
  const late = new WbtError('site_unavailable', `${share.origin} is still being opened.`, 'Call again.');
  return deadline.attempt(tabs.tools(share, name, mayRemember)).then((tools) => tools ?? Promise.reject(late));
}

export function toolAmong(tools: readonly PageTool[], name: string): PageTool {
  const tool = tools.find((candidate) => candidate.name === name);
  if (tool) return tool;
  const hint = suggestion(
    name,
    tools.map((other) => other.name),
  );
  throw new WbtError(
    'not_found',
    `The site offers no tool ${quote(name)} now.${hint}`,
    'wbt_list_site_tools shows those that it does.',
  );
}

/** A site whose tools cannot be read is listed with the reason, and takes nothing from the others. */
export async function listingOf(
  shares: readonly Share[],
  read: (share: Share) => Promise<PageTool[]>,
  { q, pattern, offset }: Search,
  room: PageLimits,
): Promise<ToolListing> {
  const sites: ToolListing['sites'] = [];
  const all: ToolSummary[] = [];
  for (const share of shares) {
    const [reading] = await Promise.allSettled([read(share)]);
    const site = { site: share.origin, account: share.account ?? undefined };
    if (reading.status === 'rejected') sites.push({ ...site, problem: headline(reading.reason) });
    else {
      sites.push({ ...site, tools: reading.value.length });
      all.push(...reading.value.map((tool) => summaryOf(share, tool)));
    }
  }
  all.sort((first, second) => first.name.localeCompare(second.name, 'en'));
  const ordered = q?.trim() ? ranked(all, q) : all;
  const found = pattern ? await matching(ordered, pattern, ({ name, description }) => [name, description]) : ordered;
  const left = { ...room, characters: room.characters - jsonBytes(sites) };
  const tools = fitting(found.slice(offset), left, (tool) => ({
    ...tool,
    description: clip(tool.description, MOST.summary),
  }));
  const end = offset + tools.length;
  let next = end < found.length ? `There are more: call again with offset ${end}.` : undefined;
  if (shares.length === 0) next = 'No site is shared with you. The owner shares one with "wbt site share URL".';
  return { tools, total: found.length, sites, notice: SITE_DATA, next };
}
