// The same chore by WBT, by hand-written scripts and by other MCP servers: npm run bench -- speed
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { findBrowser } from '../../dist/browser/executable.js';
import { navigate, useWbt } from '../../test/support/fixtures.js';
import { percentile } from '../percentile.js';
import { startDjangoOrder, startLocalForm } from './chores.js';
import { floor, plainPlaywright } from './scripts.js';
import { devToolsMcp, ownTool, playwrightMcp } from './servers.js';

const ROUNDS = Number(process.env.ROUNDS ?? 21);
const WARM_UPS = 3;
/** What one way does after its answer must not be timed as the next one's. */
const PAUSE_MS = 300;

const wbt = useWbt({ settings: { step_seconds: undefined } });
const browser = await findBrowser(process.env.WBT_BROWSER ?? '');

function waysFor(chore) {
  const verify = [
    navigate(`${chore.listUrl}?q={{reference}}`),
    { do: 'check', target: { find: 'Quantity', row: '{{reference}}' }, equals: '{{quantity}}' },
  ];
  const ways = {
    WBT: () => ownTool(chore, wbt),
    ...(chore.listUrl && { 'WBT with verify steps': () => ownTool(chore, wbt, { verify }) }),
    'Plain Playwright': () => plainPlaywright(chore, browser),
    'Playwright MCP': () => playwrightMcp(chore, browser, wbt.folder),
    'chrome-devtools-mcp': () => devToolsMcp(chore, browser, wbt.folder),
    Floor: () => floor(chore, browser),
  };
  return Object.entries(ways).filter(([name]) => new RegExp(process.env.WAYS ?? '').test(name));
}

function rowOf({ times, cost }) {
  const perRun = (total) => Math.round(total / (ROUNDS + WARM_UPS));
  return {
    'median, ms': percentile(times, 50),
    '95th, ms': percentile(times, 95),
    ...(cost && { calls: perRun(cost.calls), bytes: perRun(cost.bytes) }),
  };
}

test.each([
  ['a local form of ten fields', startLocalForm],
  ["an order in Django's admin", startDjangoOrder],
])('%s', { timeout: 1_800_000 }, async (_title, start) => {
  const chore = await start();
  const ways = [];
  const sent = [];
  try {
    for (const [name, open] of waysFor(chore)) ways.push({ name, times: [], ...(await open()) });
    for (const { cost } of ways) if (cost) Object.assign(cost, { calls: 0, bytes: 0 });
    for (let round = 0; round < WARM_UPS + ROUNDS; round += 1) {
      for (const turn of ways.keys()) {
        const way = ways[(turn + round) % ways.length];
        sent.push(chore.valuesOf(`ORD-${9000 + sent.length}`, round));
        await sleep(PAUSE_MS);
        const startedAt = performance.now();
        await way.run(sent.at(-1));
        if (round >= WARM_UPS) way.times.push(performance.now() - startedAt);
      }
    }
    expect(chore.saved()).toEqual(sent);
    console.table(Object.fromEntries(ways.map((way) => [way.name, rowOf(way)])));
  } finally {
    await Promise.all(ways.map((way) => way.close()));
    chore.close();
  }
});
