import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { beforeAll, expect, test } from 'vitest';
import { definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { startSite } from '../support/site.js';

const LEVELS = 20_000;
const DEEP = `${'['.repeat(LEVELS)}${']'.repeat(LEVELS)}`;
const REFUSAL = 'nested too deeply: at most 200 levels';
const wbt = useWbt();
const site = await useSite(startSite());
const form = site.serve('<form method="post"><label>Note <input name="note"></label><button>Save</button>');
const message = (id, method, params) => `{"jsonrpc":"2.0","id":${id},"method":"${method}","params":${params}}`;
const HELLO = message(
  1,
  'initialize',
  '{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}',
);
const CALL = message(2, 'tools/call', `{"name":"lines","arguments":{"lines":${DEEP}}}`);

beforeAll(() => {
  const inputs = [{ name: 'lines', type: 'rows', inputs: [{ name: 'text', type: 'text' }] }];
  const loop = { do: 'each', of: '{{lines}}', steps: [fill('Note', '{{item.text}}')] };
  return wbt.import(definitionOf('lines', [navigate(form.url), loop, submit('Save')], { inputs }));
});

test.each([
  ['--input', ['run', 'lines', '--input', `{"lines":${DEEP}}`]],
  ['--set', ['run', 'lines', '--set', `lines=${DEEP}`]],
  ['an import', ['import', wbt.file('deep.json', `{"pages":${DEEP}}`)]],
  ['a JSON file of rows', ['run', 'lines', '--each', wbt.file('rows.json', `[{"lines":${DEEP}}]`)]],
  ['JSON Lines', ['run', 'lines', '--each', wbt.file('rows.jsonl', `{"lines":${DEEP}}\n{"lines":[]}`)]],
  ['a cell', ['run', 'lines', '--each', wbt.file('rows.csv', `lines\n${DEEP}\n`)]],
])('the command line refuses it in %s', async (_door, args) => {
  const { stdout, stderr } = await wbt.cli(args);
  expect([stdout + stderr, form.sent()]).toEqual([expect.stringContaining(REFUSAL), []]);
});

// An MCP client of the SDK could not write such a message.
test('MCP refuses it over stdio', async () => {
  const { command, args, env } = wbt.stdio;
  const child = spawn(command, args, { env: { ...process.env, ...env } });
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  child.stdin.write(`${HELLO}\n`);
  await answers.next();
  child.stdin.write(`${CALL}\n`);
  const { value } = await answers.next();
  child.stdin.end();
  expect(value).toContain(REFUSAL);
});

test('MCP refuses it over HTTP', async () => {
  const { token } = await wbt.operate('token_create', { name: 'deep' });
  const headers = {
    authorization: `Bearer ${token}`,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  const post = (body) => fetch(`${wbt.server.url}/mcp`, { method: 'POST', headers, body });
  headers['mcp-session-id'] = (await post(HELLO)).headers.get('mcp-session-id');
  expect(await (await post(CALL)).text()).toContain(REFUSAL);
});

test("a site's answer to a write is judged by what lies above the limit", async () => {
  const { url, sent } = site.serve(
    `<label>Note <input id="note"></label><button onclick="fetch('', { method: 'POST', body: new URLSearchParams({ note: note.value }) })">Save</button>`,
    ({ reply }) => reply(422, `{"more":${DEEP},"error":"That note is taken"}`, { 'content-type': 'application/json' }),
  );
  const result = await wbt.tryOut(definitionOf('note', [navigate(url), fill('Note', 'Hello there'), submit('Save')]));
  expect(result).toMatchObject({ written: 'no', message: expect.stringContaining('That note is taken') });
  expect(sent()).toEqual([{ note: 'Hello there' }]);
});

test.each([
  ['reads', true, 'no'],
  ['writes', false, 'maybe'],
])("the answer of a site's own tool that %s is refused", async (name, readOnlyHint, written) => {
  const { url } = site.serve(`<script>(document.modelContext ?? navigator.modelContext).registerTool({
    name: 'deep', description: 'Deep', annotations: { readOnlyHint: ${readOnlyHint} },
    execute: async () => ({ content: [{ type: 'text', text: '${DEEP}' }] }) })</script>`);
  const call = { do: 'call', tool: 'deep', name: 'answer', writes: !readOnlyHint || undefined };
  const result = await wbt.tryOut(definitionOf(name, [navigate(url), call]));
  expect(result).toMatchObject({ written, message: expect.stringContaining(REFUSAL) });
});
