import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { parse } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { startLedger } from '../support/ledger.js';
import { startSite } from '../support/site.js';
import { atTerminal } from '../support/terminal.js';
import { runProgram } from '../support/wbt.js';

const wbt = useWbt({ needsFullBrowser: true });
const site = await useSite(startSite());
const ledger = await useSite(startLedger());
const form = site.serve(
  '<form method="post"><label>Note <input name="note"></label><label>Day <input type="date" name="day"></label><button>Save</button></form>',
);
const definition = definitionOf(
  'note',
  [navigate(form.url), fill('Note', '{{note}}'), fill('Day', '{{day}}'), submit('Save')],
  {
    wbt_automation_mode: 'supervised',
    inputs: [
      { name: 'note', type: 'text' },
      { name: 'day', type: 'date', default: '2031-01-01' },
    ],
  },
);

describe('import, run, export and remove', () => {
  test('import shows the steps, and with no terminal waits for --yes', async () => {
    const { code, stdout } = await wbt.cli(['import', wbt.file('note.json', definition)]);
    expect({ code, stdout }).toEqual({ code: 3, stdout: expect.stringContaining('Submit with "Save"') });
    expect(await wbt.json('list')).toEqual([]);
    expect(await wbt.json('import', 'note.json', '--yes')).toMatchObject({ name: 'note', revision: 1 });
  });

  test("run is the owner's act and needs no approval; its exit status says how it went", async () => {
    const codeOf = async (...args) => (await wbt.cli(['run', ...args])).code;
    expect(await codeOf('note', '--set', 'note=a=b 007', '--input', '{"day": "March 4, 2031"}')).toBe(0);
    expect(await codeOf('note', '--set', 'note=x', '--dry-run')).toBe(0);
    expect(await codeOf('note', '--set', 'note=x', '--set', 'day=03/04/2031')).toBe(1);
    expect(await codeOf('nope')).toBe(1);
    expect(await codeOf('note', '--set', 'note')).toBe(2);
    expect(await codeOf('note', '--frobnicate')).toBe(2);
    expect(form.sent()).toEqual([{ note: 'a=b 007', day: '2031-03-04' }]);
    expect((await wbt.json('runs')).map(({ status }) => status)).toEqual(['invalid_input', 'previewed', 'succeeded']);
  });

  test('--json prints one value, for an error too', async () => {
    expect(JSON.parse((await wbt.cli(['--json', 'show', 'nope'])).stdout)).toMatchObject({ error: 'not_found' });
    expect(JSON.parse((await wbt.cli(['show', '--json'])).stdout)).toMatchObject({ error: 'invalid_arguments' });
  });

  test('an export imports again as the same revision, and a change as the next under the same id', async () => {
    const { id } = await wbt.json('show', 'note');
    const exported = (await wbt.cli(['export', 'note'])).stdout;
    expect(await wbt.json('import', wbt.file('again.json', exported), '--yes')).toMatchObject({ id, revision: 1 });
    expect(await wbt.import({ ...JSON.parse(exported), description: 'Red \u001b[31malert' })).toMatchObject({
      id,
      revision: 2,
    });
    expect((await wbt.cli(['list'])).stdout).not.toContain('\u001b');
  });

  test('a bad file is refused with its place, and changes nothing', async () => {
    const { code, stderr } = await wbt.cli(['import', wbt.file('bad.json', { ...definition, inputs: [] }), '--yes']);
    expect({ code, stderr }).toEqual({
      code: 1,
      stderr: expect.stringMatching(/bad.json was not imported.*pages\[0\].steps\[1\]: \{\{note\}\}/s),
    });
    expect((await wbt.json('show', 'note')).revision).toBe(2);
  });

  test('remove takes it out of the catalog and keeps its runs', async () => {
    await wbt.json('remove', 'note');
    expect([await wbt.json('list'), (await wbt.json('runs')).length]).toEqual([[], 3]);
  });
});

test('at a terminal a run asks for the login that it needs, and Ctrl-C there cancels it', async () => {
  await wbt.operate('account_add', { name: 'ledger', url: ledger.url });
  await wbt.import(ledger.definition('entry'));
  const stopped = atTerminal(wbt, 'run', 'entry', '--set', 'reference=STOPPED');
  await stopped.shows(/Your user name/);
  stopped.type('\x03');
  expect(await stopped.ended()).toEqual({ code: 1, screen: expect.stringContaining('cancelled') });

  const terminal = atTerminal(wbt, 'run', 'entry', '--set', 'reference=ASKED');
  await terminal.shows(/Your user name/);
  terminal.type(`${ledger.username}\r`);
  await terminal.shows(/Your password/);
  terminal.type(`${ledger.password}\r`);
  const { code, screen } = await terminal.ended();
  expect([code, screen.includes(ledger.password)], screen).toEqual([0, false]);
  expect(ledger.entries.map(({ reference }) => reference)).toEqual(['ASKED']);
});

test('promise 10: parameters past the limit are refused at once', async () => {
  await wbt.import(definition);
  const agent = await wbt.agent();
  for (const megabytes of [1.1, 5]) {
    expect(await agent.call('note', { note: 'x'.repeat(megabytes * 2 ** 20) })).toMatchObject({
      isError: true,
      error: 'too_large',
    });
  }
});

test('config checks what it is given', async () => {
  expect(await wbt.json('config', 'set', 'keep_days', '7')).toEqual({ keep_days: 7 });
  expect((await wbt.cli(['config', 'set', 'keep_days', 'soon'])).code).toBe(2);
  expect((await wbt.cli(['config', 'set', 'keep_day', '1'])).stderr).toContain('Did you mean "keep_days"?');
  expect(await wbt.json('config')).toMatchObject({ home: wbt.home, keep_days: 7 });
  expect(await wbt.json('config', 'unset', 'keep_days')).toEqual({ keep_days: 30 });
});

test('doctor checks browser, port, database and key, and says what to do about a failure', async () => {
  const { ok, checks } = await wbt.json('doctor');
  expect([ok, checks.map(({ name }) => name)]).toEqual([
    true,
    ['browser', 'port', 'database', 'key', 'window', 'extension', 'chrome', 'telegram'],
  ]);
  const { code, stdout } = await wbt.cli(['doctor'], { env: { WBT_BROWSER: '/no/such/chrome' } });
  expect({ code, stdout }).toEqual({ code: 1, stdout: expect.stringMatching(/FAILED +browser.*Correct WBT_BROWSER/) });
});

describe('setup', () => {
  const user = join(wbt.folder, 'user');
  const env = { HOME: user, XDG_CONFIG_HOME: '', PATH: `${user}/bin:/usr/bin:/bin` };
  const cursorFile = join(user, '.cursor', 'mcp.json');
  const theirs = '{\n  // mine\n  "mcpServers": { "other": { "command": "x" } }\n}';
  for (const folder of ['.cursor', 'bin', '.config/Code/User']) mkdirSync(join(user, folder), { recursive: true });
  writeFileSync(cursorFile, theirs);
  writeFileSync(join(user, 'bin', 'claude'), '#!/bin/sh\necho "$@" >> "$HOME/claude.log"\n');
  chmodSync(join(user, 'bin', 'claude'), 0o755);

  test('with no terminal it changes nothing, and prints the lines for each client', async () => {
    const { stdout } = await wbt.cli(['setup'], { env });
    expect(stdout).toMatch(/Claude Code.*Claude Desktop.*Cursor.*VS Code/s);
    expect(readFileSync(cursorFile, 'utf8')).toBe(theirs);
  });

  test('--yes connects the clients that are there, keeps what they had, and puts a working wbt on PATH', async () => {
    expect((await wbt.cli(['setup', '--yes'], { env })).code).toBe(0);
    const written = readFileSync(cursorFile, 'utf8');
    expect(written).toContain('// mine');
    expect(Object.keys(parse(written).mcpServers)).toEqual(['other', 'wbt']);
    expect(readFileSync(join(user, 'claude.log'), 'utf8')).toContain('mcp add-json --scope user wbt {"type":"stdio"');
    expect((await runProgram(join(user, '.local/bin/wbt'), ['--version'])).stdout).toMatch(/^\d+\.\d+/);

    const client = new Client({ name: 'code', version: '1' });
    await client.connect(
      new StdioClientTransport(parse(readFileSync(join(user, '.config/Code/User/mcp.json'), 'utf8')).servers.wbt),
    );
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain('note');
    await client.close();
  });

  test('a broken file of a client is left as it is', async () => {
    writeFileSync(cursorFile, '{ "mcpServers": ');
    expect((await wbt.cli(['setup', '--client', 'cursor'], { env })).code).toBe(1);
    expect(readFileSync(cursorFile, 'utf8')).toBe('{ "mcpServers": ');
  });
});
