import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OldStdio } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as OldHttp } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { beforeAll, describe, expect, test } from 'vitest';
import { packageFile } from '../../dist/base/installation.js';
import { buildProgram } from '../../dist/channels/cli/program.js';
import { OPERATIONS } from '../../dist/operations/list.js';
import { collect, definitionOf, navigate, useSite, useWbt } from '../support/fixtures.js';
import { page, startSite } from '../support/site.js';
import { Agent, eventually, runProgram } from '../support/wbt.js';

const wbt = useWbt();
const site = await useSite(
  startSite({ 'GET /stock': ({ query }) => page(`<p>In stock: ${query.get('part').length}</p>`) }),
);
const stock = (name) =>
  definitionOf(
    name,
    [navigate(`${site.origin}/stock?part={{part}}`), collect('count', 'css=p', { description: 'Pieces on the shelf' })],
    {
      description: 'Look up how many of a spare part are in the warehouse.',
      inputs: [{ name: 'part', type: 'text', description: 'The part number' }],
    },
  );

beforeAll(() => wbt.import(stock('stock')));

async function oldAgent(transport, options) {
  const client = new OldClient({ name: 'old', version: '1' }, options);
  wbt.clients.push(client);
  await client.connect(transport);
  return new Agent(client, wbt);
}

async function oldHttp(name) {
  const { token, url } = await wbt.json('token', 'create', name);
  return new OldHttp(new URL(url), { requestInit: { headers: { authorization: `Bearer ${token}` } } });
}

const modern = { versionNegotiation: { mode: 'auto' } };

describe.each([
  ['the first SDK over stdio', 'a', (options) => oldAgent(new OldStdio(wbt.stdio), options)],
  ['the first SDK over HTTP', 'b', async (options) => oldAgent(await oldHttp('b'), options)],
  ['the second SDK over stdio', 'c', (options) => wbt.agent(options)],
  ['the second SDK over stdio, on 2026-07-28', 'd', (options) => wbt.agent({ ...modern, ...options }), '2026-07-28'],
  [
    'the second SDK over HTTP, on 2026-07-28',
    'e',
    (options) => wbt.httpAgent('e', undefined, { ...modern, ...options }),
    '2026-07-28',
  ],
])('%s', (_name, suffix, connect, revision) => {
  test('lists and calls the tools, gets the prompt, and hears of a new WBT', async () => {
    let changed = [];
    const onChanged = (_error, tools) => {
      changed = tools?.map(({ name }) => name) ?? [];
    };
    const agent = await connect({ listChanged: { tools: { debounceMs: 0, onChanged } } });
    if (revision) expect(agent.client.getNegotiatedProtocolVersion()).toBe(revision);
    expect((await agent.client.listTools()).tools.map(({ name }) => name)).toEqual(
      expect.arrayContaining(['wbt_creator', 'wbt_executor', 'stock']),
    );

    const result = await agent.client.callTool({ name: 'stock', arguments: { part: 'abc' } });
    expect(result.structuredContent).toMatchObject({ status: 'succeeded', data: { count: 'In stock: 3' } });
    expect(JSON.parse(result.content[0].text)).toEqual(result.structuredContent);
    expect(await agent.call('stock', { prat: 'x' })).toMatchObject({
      isError: true,
      status: 'invalid_input',
      message: expect.stringContaining('Did you mean "part"?'),
    });
    expect((await agent.client.getPrompt({ name: 'teach_wbt', arguments: {} })).messages[0].content.text).toContain(
      'Testing point',
    );

    await wbt.import(stock(`stock_${suffix}`));
    await eventually(() => changed.includes(`stock_${suffix}`));
  });
});

test("the Inspector's command line lists and calls the tools", async () => {
  const config = wbt.file('inspector.json', { mcpServers: { wbt: wbt.stdio } });
  const inspect = async (...args) => {
    const program = [
      packageFile('node_modules/.bin/mcp-inspector'),
      '--cli',
      '--config',
      config,
      '--server',
      'wbt',
      '--method',
      ...args,
    ];
    const { stdout, stderr } = await runProgram(process.execPath, program, {
      env: { ...process.env, HOME: wbt.folder },
    });
    expect(stdout, stderr).toMatch(/^\{/);
    return JSON.parse(stdout);
  };
  expect((await inspect('tools/list')).tools.map(({ name }) => name)).toContain('stock');
  const called = await inspect(
    'tools/call',
    '--tool-name',
    'wbt_executor',
    '--tool-arg',
    'wbt=stock',
    'parameters={"part":"ab"}',
  );
  expect(called.structuredContent.data).toEqual({ count: 'In stock: 2' });
});

test('tool schemas are flat and plain, and annotations are truthful', async () => {
  const { tools } = await (await wbt.agent()).client.listTools();
  for (const { inputSchema } of tools) {
    expect(Object.keys(inputSchema).filter((key) => !['type', 'properties', 'required'].includes(key))).toEqual([]);
    expect(JSON.stringify(inputSchema)).not.toMatch(/\$ref|\$schema|additionalProperties/);
  }
  const named = Object.fromEntries(tools.map((tool) => [tool.name, tool]));
  expect(Object.keys(named.wbt_list.inputSchema.properties)).toEqual([
    'q',
    'pattern',
    'limit',
    'offset',
    'changed_since',
  ]);
  expect(Object.keys(named.stock.inputSchema.properties)).toEqual(['part', 'idempotency_key']);
  expect(
    ['stock', 'wbt_list', 'wbt_executor', 'wbt_creator'].map((name) => named[name].annotations.readOnlyHint),
  ).toEqual([true, true, false, false]);
});

test('the catalog gives what is needed to choose a WBT, and no selector', async () => {
  const agent = await wbt.agent();
  await wbt.import({ ...stock('holidays'), description: 'Read the days of leave that are left.' });
  const found = await agent.call('wbt_list', { q: 'leave days' });
  expect(found).toMatchObject({
    total: 1,
    wbts: [{ name: 'holidays', revision: 1, wbt_type: 'getting_data', wbt_automation_mode: 'autonomous' }],
  });
  const details = await agent.call('wbt_get', { wbt: found.wbts[0].id });
  expect(details.pages).toEqual([
    { name: 'Page', fields: [{ name: 'count', description: 'Pieces on the shelf', output: 'count' }] },
  ]);
  expect(details.inputs).toEqual([{ name: 'part', type: 'text', description: 'The part number', required: true }]);
  expect(JSON.stringify([found, details])).not.toContain('css=');
  expect(
    (await agent.call('wbt_list', { pattern: '^stock_[ab]$', limit: 1, offset: 1 })).wbts.map(({ name }) => name),
  ).toEqual(['stock_b']);
  expect(await agent.call('wbt_get', { wbt: 'holiday' })).toMatchObject({
    isError: true,
    message: expect.stringContaining('Did you mean "holidays"?'),
  });
});

describe('every channel offers the operations that it must, and no others', () => {
  test('MCP has exactly those that an agent may call', async () => {
    const { tools } = await (await wbt.agent()).client.listTools();
    const builtIn = tools.map(({ name }) => name).filter((name) => name.startsWith('wbt_'));
    expect(builtIn).toEqual(
      OPERATIONS.filter(({ who, isResource }) => who !== 'owner' && !isResource).map(({ name }) => name),
    );
  });

  test("HTTP refuses each of the owner's to an agent with every right", async () => {
    const { token } = await wbt.json('token', 'create', 'mighty', '--rights', 'run,teach,answer');
    for (const { name } of OPERATIONS.filter(({ who }) => who === 'owner')) {
      const headers = { authorization: `Bearer ${token}` };
      const response = await fetch(`${wbt.server.url}/api/operations/${name}`, { method: 'POST', headers, body: '{}' });
      expect([name, (await response.json()).body.error]).toEqual([name, 'forbidden']);
    }
  });

  test("the command line has a command for each of the owner's", () => {
    const paths = (command, parents) =>
      command.commands.flatMap((child) => [
        [...parents, child.name()].join(' '),
        ...paths(child, [...parents, child.name()]),
      ]);
    const commands = paths(buildProgram({}), []);
    const missing = OPERATIONS.filter(({ who, command }) =>
      command === false ? who === 'owner' : !commands.includes(command),
    );
    expect(missing.map(({ name }) => name)).toEqual([]);
  });
});
