import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { definitionOf, fill, navigate, submit } from '../../test/support/fixtures.js';
import { CONFIRMATION } from './chores.js';

/** The MCP servers, each driven as by a model that never errs and takes no time. `cost` counts what it would read. */

const PEERS = { playwright: '@playwright/mcp@0.0.86', devTools: 'chrome-devtools-mcp@1.13.0' };

function installed(peer) {
  const folder = join(tmpdir(), 'wbt-bench-peers', peer.replace(/\W/g, '-'));
  if (!existsSync(join(folder, 'node_modules', '.bin')))
    execFileSync('npm', ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', peer]);
  return join(folder, 'node_modules', '.bin');
}

function counting(client) {
  const cost = { calls: 0, bytes: 0 };
  async function call(name, args = {}) {
    const { content, isError } = await client.callTool({ name, arguments: args });
    const text = content.map((part) => part.text ?? '').join('\n');
    if (isError) throw new Error(`${name}: ${text}`);
    cost.calls += 1;
    cost.bytes += Buffer.byteLength(text);
    return text;
  }
  return { cost, call, close: () => client.close() };
}

async function connect(command, args, cwd) {
  const client = new Client({ name: 'bench', version: '1' });
  const env = { ...process.env, CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1' };
  await client.connect(new StdioClientTransport({ command, args, cwd, env, stderr: 'ignore' }));
  return counting(client);
}

/** The reference in the first line of a snapshot that fits. */
function refIn(snapshot, pattern) {
  const line = snapshot.split('\n').find((candidate) => pattern.test(candidate) && /\b(ref|uid)=/.test(candidate));
  if (!line) throw new Error(`${pattern} is not in:\n${snapshot}`);
  return /\b(?:ref|uid)=(\w+)/.exec(line)[1];
}

const control = (label) => new RegExp(`(textbox|spinbutton|checkbox|combobox) "${label}:?"`);
const SAVE = /button "(Save|SAVE)"/;
const SEARCH_OPENER = /combobox(?! ")/;
const SEARCH_BOX = /searchbox/;
const option = (label) => new RegExp(`(treeitem|option) "${label}"`);

function requireConfirmation(text) {
  if (!text.includes(CONFIRMATION)) throw new Error(`No confirmation in:\n${text}`);
}

export async function playwrightMcp(chore, executablePath, folder) {
  const args = ['--headless', '--isolated', '--no-sandbox', '--executable-path', executablePath];
  const server = await connect(join(installed(PEERS.playwright), 'playwright-mcp'), args, folder);
  const { call } = server;
  const look = () => call('browser_snapshot');
  const press = (snapshot, pattern) => call('browser_click', { target: refIn(snapshot, pattern) });
  async function fillForm(url, fields, values) {
    await call('browser_navigate', { url });
    const form = await look();
    const entryOf = ({ name, label, kind }) => ({
      name: label,
      target: refIn(form, control(label)),
      type: { checkbox: 'checkbox', select: 'combobox' }[kind] ?? 'textbox',
      value: String(values[name]),
    });
    await call('browser_fill_form', { fields: fields.filter(({ kind }) => kind !== 'search').map(entryOf) });
    return form;
  }
  if (chore.signIn) await press(await fillForm(chore.signIn.url, SIGN_IN, chore.signIn), /button "Log in"/);
  return {
    ...server,
    async run(values) {
      const form = await fillForm(chore.url, chore.fields, values);
      for (const { name } of chore.fields.filter(({ kind }) => kind === 'search')) {
        await call('browser_click', { target: `[name=${name}] + .select2 .select2-selection` });
        await call('browser_type', { target: refIn(await look(), SEARCH_BOX), text: values[name] });
        await call('browser_wait_for', { text: values[name] });
        await press(await look(), option(values[name]));
      }
      await press(form, SAVE);
      requireConfirmation(await look());
    },
  };
}

const SIGN_IN = [
  { name: 'username', label: 'Username' },
  { name: 'password', label: 'Password' },
];

export async function devToolsMcp(chore, executablePath, folder) {
  const args = '--headless --isolated --no-usage-statistics --no-performance-crux --chromeArg=--no-sandbox'.split(' ');
  const command = join(installed(PEERS.devTools), 'chrome-devtools-mcp');
  const server = await connect(command, [...args, '--executablePath', executablePath], folder);
  const call = (name, rest) => server.call(name, { pageId: 1, ...rest });
  const press = (snapshot, pattern, includeSnapshot) =>
    call('click', { uid: refIn(snapshot, pattern), includeSnapshot });
  async function fillForm(url, fields, values) {
    await call('navigate_page', { url });
    const form = await call('take_snapshot');
    const entryOf = ({ name, label }) => ({ uid: refIn(form, control(label)), value: String(values[name]) });
    await call('fill_form', { elements: fields.filter(({ kind }) => kind !== 'search').map(entryOf) });
    return form;
  }
  await server.call('list_pages');
  if (chore.signIn) await press(await fillForm(chore.signIn.url, SIGN_IN, chore.signIn), /button "Log in"/);
  return {
    ...server,
    async run(values) {
      const form = await fillForm(chore.url, chore.fields, values);
      for (const { name } of chore.fields.filter(({ kind }) => kind === 'search')) {
        const opened = await press(form, SEARCH_OPENER, true);
        // With the whole name typed, the wait would end at the search box itself.
        await call('fill', { uid: refIn(opened, SEARCH_BOX), value: values[name].slice(0, -1) });
        await call('wait_for', { text: [values[name]] });
        // Its snapshots leave out Select2's options.
        await call('press_key', { key: 'Enter' });
      }
      requireConfirmation(await press(form, SAVE, true));
    },
  };
}

const INPUT_TYPES = { number: 'number', checkbox: 'boolean' };

/** With `verify`, it also counts the record in the site's list, before the write and after it. */
export async function ownTool(chore, wbt, { verify } = {}) {
  const name = verify ? `${chore.name}_verified` : chore.name;
  const steps = [
    navigate(chore.url),
    ...chore.fields.map((field) => fill(field.label, `{{${field.name}}}`)),
    submit('Save'),
  ];
  const inputs = chore.fields.map((field) => ({ name: field.name, type: INPUT_TYPES[field.kind] ?? 'text' }));
  if (chore.signIn && !verify) await wbt.addAccount(chore.name, chore.signIn);
  await wbt.import(definitionOf(name, steps, { inputs, verify, account: chore.signIn && chore.name }));
  const server = counting((await wbt.agent()).client);
  return { ...server, run: async (values) => requireConfirmation(await server.call(name, values)) };
}
