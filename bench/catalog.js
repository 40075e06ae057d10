// Times the catalog through a real MCP client over stdio, with 25 WBTs and with 5,000. No site is visited.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { homeAt } from '../dist/base/home.js';
import { newWbtId } from '../dist/base/ids.js';
import { ENTRY_FILE } from '../dist/base/installation.js';
import { Catalog } from '../dist/catalog/catalog.js';
import { readServerFile } from '../dist/client/server-file.js';
import { parseDefinition } from '../dist/definition/parse.js';
import { openEmbedded } from '../dist/store/embedded.js';
import { migrate } from '../dist/store/migrations.js';

const SIZES = [25, 5000];
const ROUNDS = 200;

const VERBS = 'add update cancel approve submit renew close assign book file'.split(' ');
const THINGS = `order invoice ticket expense contract shipment customer supplier timesheet refund
  quote payment booking claim licence report asset course permit survey`.split(/\s+/);
const PLACES = `warehouse payroll helpdesk billing travel fleet clinic library school council
  shop bank insurer customs archive laboratory kitchen garage studio harbour
  airport theatre museum farm factory`.split(/\s+/);
const FIELDS = 'reference amount date owner status address comment priority category quantity email'.split(' ');

const pick = (words, number) => words[number % words.length];
const wordsOf = (number) => [
  pick(VERBS, number),
  pick(THINGS, Math.floor(number / 10)),
  pick(PLACES, Math.floor(number / 200)),
];

function definitionOf(number) {
  const [verb, thing, place] = wordsOf(number);
  const fields = [0, 1, 2, 3, 4].map((index) => pick(FIELDS, number + index * 2));
  const steps = [
    { do: 'navigate', url: `https://${place}.example/${thing}/${verb}` },
    ...fields.map((name) => ({ do: 'fill', target: name, value: `{{${name}}}` })),
    { do: 'submit', target: 'Save' },
  ];
  return parseDefinition({
    format: 1,
    name: `${verb}_${thing}_${place}`,
    description: `Use the portal of the ${place} to ${verb} one ${thing}, with its ${fields[0]} and ${fields[1]}.`,
    wbt_type: 'submitting_form',
    wbt_automation_mode: 'supervised',
    inputs: fields.map((name) => ({ name, type: 'text', description: `The ${name} of the ${thing}` })),
    pages: [{ name: `${verb} ${thing}`, description: `The ${thing} form`, steps }],
  });
}

/** Counts down, so that the newest 25 are the same at every size. */
async function fillCatalog(home, size) {
  const database = await openEmbedded(home.database);
  await migrate(database.db);
  const catalog = new Catalog(database.db);
  await catalog.load();
  for (let number = size - 1; number >= 0; number -= 1) {
    const definition = definitionOf(number);
    await catalog.publish({ id: newWbtId(), definition, learnt: {}, patterns: {}, author: 'owner', untested: false });
  }
  await database.close();
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The processor time of a process so far, in ms, which a busy machine inflates far less. Linux only. */
function processorTime(pid) {
  const path = `/proc/${pid}/stat`;
  if (!existsSync(path)) return Number.NaN;
  const [user, system] = readFileSync(path, 'utf8').split(') ')[1].split(' ').slice(11, 13);
  return (Number(user) + Number(system)) * 10;
}

async function percentilesOf(pid, work) {
  const before = processorTime(pid);
  const times = [];
  for (let round = 0; round < ROUNDS; round += 1) times.push(await timed(() => work(round)));
  times.sort((first, second) => first - second);
  const at = (share) => times[Math.ceil(share * ROUNDS) - 1].toFixed(1);
  return `${at(0.5)} / ${at(0.95)} (${((processorTime(pid) - before) / ROUNDS).toFixed(1)})`;
}

async function figuresOf(client, pid, size) {
  const percentiles = (work) => percentilesOf(pid, work);
  const list = async (args) => {
    const { isError, structuredContent } = await client.callTool({ name: 'wbt_list', arguments: args });
    if (isError) throw new Error(structuredContent.message);
    return structuredContent;
  };
  const words = (round) => wordsOf((round * 37) % size);
  const sentence = ([verb, thing, place]) => `use the portal form to ${verb} a ${thing} for the ${place}`;
  const firstSearch = await timed(() => list({ q: 'order' }));
  const { tools } = await client.listTools();
  const { cursor } = await list({});
  const resources = await timed(async () => {
    const listed = (await client.listResources()).resources.filter(({ uri }) => uri.startsWith('wbt://wbts/'));
    if (listed.length !== size) throw new Error(`${listed.length} resources are listed, not ${size}.`);
  });
  return {
    'first search after the start, ms': firstSearch.toFixed(0),
    'search, three words': await percentiles((round) => list({ q: words(round).join(' ') })),
    'search, a sentence that every WBT matches': await percentiles((round) => list({ q: sentence(words(round)) })),
    pattern: await percentiles((round) => list({ pattern: `${words(round)[1]}.*${words(round)[2]}` })),
    'changed_since, nothing new': await percentiles(() => list({ changed_since: cursor })),
    'tools/list': await percentiles(() => client.listTools()),
    'tools/list, tools': String(tools.length),
    'tools/list, bytes': String(Buffer.byteLength(JSON.stringify(tools))),
    'resources/list, every page, ms': resources.toFixed(0),
  };
}

async function measure(size) {
  const home = homeAt(mkdtempSync(join(tmpdir(), 'wbt-bench-')));
  const env = { ...process.env, WBT_HOME: home.root, WBT_PORT: '0', WBT_KEY_STORE: 'file' };
  const command = (...args) => execFileSync(process.execPath, [ENTRY_FILE, ...args], { env });
  const client = new Client({ name: 'bench', version: '1' });
  try {
    await fillCatalog(home, size);
    const start = await timed(() => command('serve', '--background'));
    const { pid } = readServerFile(home);
    const started = `${start.toFixed(0)} (${processorTime(pid)})`;
    await client.connect(new StdioClientTransport({ command: process.execPath, args: [ENTRY_FILE, 'mcp'], env }));
    const figures = await figuresOf(client, pid, size);
    return { 'server start, ms': started, ...figures, 'load average': loadavg()[0].toFixed(1) };
  } finally {
    await client.close();
    command('stop');
    rmSync(home.root, { recursive: true, force: true });
  }
}

const table = {};
for (const size of SIZES) {
  for (const [name, figure] of Object.entries(await measure(size)))
    table[name] = { ...table[name], [`${size} WBTs`]: figure };
}
console.log(
  `Median / 95th percentile of ${ROUNDS} calls (the server's mean processor time), in ms. Node ${process.versions.node}, ${cpus().length} cores.`,
);
console.table(table);
