import { explain, WbtError } from '../../../base/errors.js';
import { isRecord, parsedIfJson } from '../../../base/json.js';
import { parseLenientJson } from '../../../base/lenient-json.js';
import { clip } from '../../../base/text.js';
import type { ServerClient } from '../../../client/server-client.js';
import type { ArgumentsOf, BodyOf } from '../../../operations/list.js';
import type { Commands } from '../context.js';
import { columns, EXIT, show } from '../output.js';
import { collectOption, fromJson, parametersFrom } from '../parameters.js';
import { followToEnd, showResult } from '../results.js';

interface ShareOptions {
  account?: string | false;
  client?: string[];
  allClients?: boolean;
}

interface ExtractOptions {
  plan?: string;
  goal?: string;
  outputSchema: string;
  saveAs?: string;
  description?: string;
  key?: string;
}

function shareInWords({ url, account, clients, always }: BodyOf<'site_share'>): string {
  const as = account ? `as "${account}"` : 'not signed in';
  const allowed = always.length > 0 ? ` Always allowed: ${always.join(', ')}.` : '';
  return `${url} is shared with ${clients?.join(', ') ?? 'all clients'}, ${as}.${allowed}`;
}

/** A `--set` value is text, unless the tool's schema wants another type. */
async function inputFor(
  api: ServerClient,
  site: string,
  tool: string,
  set?: string[],
  json?: string,
): Promise<Record<string, unknown>> {
  if (!set) return fromJson(json);
  const { properties } = (await api.call('wbt_get_site_tool', { site, tool })).input_schema as Record<string, unknown>;
  const typed = Object.entries(parametersFrom([], set)).map(([name, text]) => {
    const schema = isRecord(properties) ? properties[name] : undefined;
    const isText = !isRecord(schema) || [schema.type ?? 'string'].flat().includes('string');
    return [name, isText ? text : parsedIfJson(String(text))];
  });
  return { ...fromJson(json), ...Object.fromEntries(typed) };
}

function planFrom(text: string): ArgumentsOf<'wbt_extract'>['plan'] {
  try {
    return parseLenientJson(text) as ArgumentsOf<'wbt_extract'>['plan'];
  } catch (error) {
    throw new WbtError('invalid_arguments', `--plan: ${explain(error)}`, `Write it like '[{"tool": "search"}]'.`);
  }
}

async function extract(
  api: ServerClient,
  site: string,
  { plan, goal, outputSchema, saveAs, description, key }: ExtractOptions,
): Promise<void> {
  const args = {
    site,
    plan: plan === undefined ? undefined : planFrom(plan),
    goal,
    output_schema: fromJson(outputSchema, '--output-schema'),
    save_as: saveAs,
    description,
    idempotency_key: key,
  };
  let result = await api.call('wbt_extract', args);
  while (result.status === 'running') result = await api.call('wbt_extract', args);
  const { status, message, data, tools, saved, request } = result;
  show(result, [
    `${status}: ${message}`,
    data && JSON.stringify(data.result, null, 2),
    tools && `The site's tools: ${tools.map(({ name }) => name).join(', ')}.`,
    request && `${request.message}\nAnswer with "${request.command}", and run this again.`,
    saved?.message,
  ]);
  if (status !== 'succeeded') process.exitCode = request ? EXIT.waitsForOwner : EXIT.failure;
}

export const siteCommands: Commands = (program, { api }) => {
  const site = program.command('site').description("share and use websites' own tools (WebMCP)");
  site
    .command('list', { isDefault: true })
    .description('list the shared sites')
    .action(async () => {
      const { sites } = await api.call('site_list', {});
      show(sites, sites.map(shareInWords).join('\n') || 'No site is shared. "wbt site share URL" shares one.');
    });
  site
    .command('share <url>')
    .description('let agents use the tools of this page; what is not said again stays as it was')
    .option('--account <name>', "sign in as this account (default: the site's only one)")
    .option('--no-account', 'do not sign in')
    .option('--client <name>', 'share it with this client only; repeat it for each', collectOption)
    .option('--all-clients', 'share it with all clients (the default)')
    .action(async (url: string, { account, client, allClients }: ShareOptions) => {
      if (client && allClients) throw new WbtError('invalid_arguments', 'Give --client or --all-clients, not both.');
      const shared = await api.call('site_share', { url, account, clients: allClients ? [] : client });
      show(shared, [shareInWords(shared), `"wbt site tools ${shared.site}" lists its tools.`]);
    });
  site
    .command('unshare <site>')
    .description('stop sharing a site')
    .action(async (origin: string) => {
      const ended = await api.call('site_unshare', { site: origin });
      show(ended, `${ended.site} is no longer shared.`);
    });
  site
    .command('ask <site> <tool>')
    .description('have a tool that is always allowed ask again')
    .action(async (origin: string, tool: string) =>
      show(await api.call('site_ask', { site: origin, tool }), `${tool} asks again.`),
    );
  site
    .command('tools [site]')
    .description('list the tools of one shared site, or of all')
    .option('-q, --query <words>', 'search for these words')
    .option('--pattern <expression>', 'only those whose name or description matches')
    .option('--limit <number>', 'how many', Number)
    .option('--offset <number>', 'how many to skip', Number)
    .action(async (origin: string | undefined, { query, ...search }: { query?: string }) => {
      const listing = await api.call('wbt_list_site_tools', { site: origin, q: query, ...search });
      const rows = listing.tools.map((tool) => [
        tool.site,
        tool.name,
        tool.read_only ? 'reads' : 'writes',
        clip(tool.description, 70),
      ]);
      show(listing, [
        columns(rows) || 'There are no such tools.',
        ...listing.sites.map(({ problem }) => problem),
        listing.next,
      ]);
    });
  site
    .command('tool <site> <tool>')
    .description("show a tool's input schema")
    .action(async (origin: string, name: string) => {
      const tool = await api.call('wbt_get_site_tool', { site: origin, tool: name });
      show(tool, [`${tool.name}: ${tool.description}`, JSON.stringify(tool.input_schema, null, 2)]);
    });
  site
    .command('call <site> <tool>')
    .description('call a tool now; it needs no approval')
    .option('--set <key=value>', 'a part of the input; repeat it for each', collectOption)
    .option('--input <json>', 'the input as a JSON object')
    .option('--key <key>', 'an idempotency key: the same key never writes twice')
    .action(async (origin: string, tool: string, options: { set?: string[]; input?: string; key?: string }) => {
      const input = await inputFor(api, origin, tool, options.set, options.input);
      const begun = await api.call('wbt_call_site_tool', { site: origin, tool, input, idempotency_key: options.key });
      showResult(await followToEnd(api, begun));
    });
  site
    .command('extract <site>')
    .description('call tools in order, and check the last answer against a schema')
    .option('--goal <text>', 'in place of a plan: what you want, for your model to plan')
    .option('--plan <json>', 'the steps, like [{"tool": "search", "input": {"q": "x"}}]')
    .requiredOption('--output-schema <json>', 'a JSON Schema')
    .option('--save-as <name>', 'if it works, save it as a WBT')
    .option('--description <text>', 'of that WBT')
    .option('--key <key>', 'a new key runs the writes of a plan that worked again')
    .action((origin: string, options: ExtractOptions) => extract(api, origin, options));
};
