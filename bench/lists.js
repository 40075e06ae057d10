// Times the collecting of tables of growing size, in the built product: npm run bench -- lists
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { homeAt } from '../dist/base/home.js';
import { ENTRY_FILE } from '../dist/base/installation.js';
import { ServerClient } from '../dist/client/server-client.js';

const SIZES = [1000, 10_000];
const ROUNDS = Number(process.env.ROUNDS ?? 5);

const rowOf = (_, number) =>
  `<tr><td><a href="/orders/${number}">ORD-${number}</a><td>Customer ${number % 97}<td>$${number}.50<td>March ${(number % 28) + 1}, 2031<td>Open`;
// The page's own load ends with the first frame that it draws after its load event.
const REPORT = `<script>onload = () => requestAnimationFrame(() => setTimeout(() => navigator.sendBeacon('/loaded/' + performance.now())))</script>`;
let ownLoad;
const site = createServer((request, response) => {
  if (request.url.startsWith('/loaded/')) ownLoad = Math.round(Number(request.url.split('/')[2]));
  const rows = Array.from({ length: Number(request.url.slice(1)) || 0 }, rowOf).join('');
  response.setHeader('content-type', 'text/html');
  response.end(
    `<html lang="en"><table><tr><th>Reference<th>Customer<th>Total<th>Due<th>Status${rows}</table>${REPORT}`,
  );
});
await once(site.listen(0, '127.0.0.1'), 'listening');

const home = mkdtempSync(join(tmpdir(), 'wbt-lists-'));
const env = { ...process.env, WBT_HOME: home, WBT_PORT: '0', WBT_WINDOW: 'never', WBT_KEY_STORE: 'file' };
execFileSync(process.execPath, [ENTRY_FILE, 'serve', '--background'], { env });
const link = new ServerClient(homeAt(home), 'owner');
const columns = ['Reference', 'Customer', { find: 'Total', as: 'number' }, { find: 'Due', as: 'date' }, 'Status'];
const steps = [
  { do: 'navigate', url: `http://127.0.0.1:${site.address().port}/{{size}}` },
  { do: 'collect', name: 'rows', target: 'Reference', as: 'table', columns },
];
const definition = {
  format: 1,
  name: 'orders',
  description: 'Read all orders.',
  wbt_type: 'getting_data',
  wbt_automation_mode: 'autonomous',
  inputs: [{ name: 'size', type: 'number' }],
  pages: [{ name: 'Orders', steps }],
};

async function timeOnce(size) {
  const start = performance.now();
  const { run_id, data, message } = await link.call('wbt_executor', { wbt: 'orders', parameters: { size } });
  const whole = performance.now() - start;
  if (data?.rows.length !== size) throw new Error(message);
  const [, collecting] = (await link.call('run_record', { run_id })).steps.map(({ ms }) => ms);
  return {
    'whole call, ms': Math.round(whole),
    "page's own load, ms": ownLoad,
    'beyond that, ms': Math.round(whole - ownLoad),
    'collect step, ms': collecting,
  };
}

try {
  await link.call('import', { definition });
  await timeOnce(10);
  const table = {};
  for (const size of SIZES) {
    const rounds = [];
    for (let round = 0; round < ROUNDS; round += 1) rounds.push(await timeOnce(size));
    const median = (key) =>
      rounds.map((times) => times[key]).sort((first, second) => first - second)[Math.floor(ROUNDS / 2)];
    table[`${size} rows`] = Object.fromEntries(Object.keys(rounds[0]).map((key) => [key, median(key)]));
  }
  console.table(table);
} finally {
  execFileSync(process.execPath, [ENTRY_FILE, 'stop'], { env });
  rmSync(home, { recursive: true });
  site.close();
}
