import { truncateSync } from 'node:fs';
import { afterEach, beforeAll, describe, expect, test } from 'vitest';
import { definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { startSite } from '../support/site.js';

const MEGABYTE = 2 ** 20;
const wbt = useWbt({ env: { NODE_OPTIONS: '--max-old-space-size=128' } });
const site = await useSite(startSite());
const open = navigate(
  site.serve('<form method="post"><label>Note <input name="note"></label><button>Save</button>').url,
);
const steps = [open, fill('Note', '{{note}}'), fill('File', '{{file}}'), submit('Save')];
const inputs = [
  { name: 'note', type: 'text' },
  { name: 'file', type: 'file', required: false },
];
const rows = { name: 'lines', type: 'rows', inputs: [{ name: 'text', type: 'text' }] };
const loop = (inner: object[]): object => ({ do: 'each', of: '{{lines}}', steps: inner });
let serverPid: number;

/** The text goes to the server as it is, past the checks that WBT's own clients make first. */
async function answerTo(operation: string, body: string | object): Promise<string> {
  const { url, credentials } = wbt.server;
  const response = await fetch(`${url}/api/operations/${operation}`, {
    method: 'POST',
    headers: { authorization: `Bearer ${credentials.owner}` },
    body: typeof body === 'string' ? body : JSON.stringify(body),
  });
  const reply = (await response.json()).body;
  return reply.message;
}

const imported = (given: object[]): Promise<string> =>
  answerTo('import', { definition: definitionOf('large', given, { inputs: [rows] }) });
const run = (name: string, parameters: object): Promise<string> => answerTo('wbt_executor', { wbt: name, parameters });

beforeAll(async () => {
  await wbt.operate('import', { definition: definitionOf('note', steps, { inputs }) });
  const lines = [open, loop([fill('Note', '{{item.text}}')]), submit('Save')];
  await wbt.operate('import', { definition: definitionOf('lines', lines, { inputs: [rows] }) });
  serverPid = wbt.server.pid;
});

afterEach(() => expect([wbt.server.pid, site.received]).toEqual([serverPid, []]));

describe('promise 10: a server with a heap of 128 MB refuses, and lives on', () => {
  test('a definition past 1 MB', async () => {
    expect(await imported([open, fill('Note', 'x'.repeat(3 * MEGABYTE))])).toContain('1 MB');
  });

  test('501 steps, and as many faulty ones as fit in 1 MB', async () => {
    expect(await imported(Array(501).fill(open))).toContain('at most 500 steps');
    expect(await imported(Array(300_000).fill({}))).toContain('steps[0].do: This is required');
    expect(await imported([loop(Array(300_000).fill({}))])).toContain('steps[0].do: This is required');
  });

  test('as many faulty inputs as fit in 1 MB', async () => {
    const definition = definitionOf('large', [open], { inputs: Array(300_000).fill({}) });
    expect(await answerTo('import', { definition })).toContain('inputs[0].name: This is required');
  });

  test('four nested loops, and 20,000', async () => {
    expect(await imported([open, loop([loop([loop([loop([open])])])])])).toContain('At most 3 loops');
    const deep = `${'{"do":"each","steps":['.repeat(20_000)}${']}'.repeat(20_000)}`;
    expect(await answerTo('import', `{"definition":{"pages":[{"steps":[${deep}]}]}}`)).toContain('nested too deeply');
  });

  test('parameters past 1 MB, as one text or as a million values', async () => {
    expect(await run('note', { note: 'x'.repeat(3 * MEGABYTE) })).toContain('at most 1 MB');
    expect(await run('lines', { lines: Array(1_000_000).fill({}) })).toContain('at most 1 MB');
  });

  test('100,001 rows, and 100,000 faulty ones', async () => {
    expect(await run('lines', { lines: Array(100_001).fill({}) })).toContain('at most 100000 rows');
    expect(await run('lines', { lines: Array(100_000).fill({}) })).toContain('lines[0].text');
  });

  test('a file past 200 MB', async () => {
    const file = wbt.file('large.bin', '');
    truncateSync(file, 200 * MEGABYTE + 1);
    expect(await run('note', { note: 'Large', file })).toContain('larger than 200 MB');
  });

  test('a run after 10,000 unfinished ones', async () => {
    await wbt.withDatabase((query) =>
      query(`insert into runs (id, problem_id, wbt_id, wbt, revision, client, site, submitted, submitted_hash, parameters, parameters_hash, status, writes)
        select 'copy' || n, problem_id, wbt_id, wbt, revision, client, site, '{}', '', '{}', '', 'waiting', '[]'
        from (select * from runs limit 1) as any_run, generate_series(1, 10000) as n`),
    );
    serverPid = (await wbt.start()).pid;
    expect(await run('note', { note: 'One more' })).toContain('10000 runs are waiting');
  });
});
