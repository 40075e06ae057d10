// From the spawn of "wbt mcp" to its first tools/list, and the memory of an idle server: npm run bench -- start
import { loadavg } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, inject, test } from 'vitest';
import { useSite, useWbt } from '../test/support/fixtures.js';
import { startLedger } from '../test/support/ledger.js';
import { megabytesOf, processorMs } from '../test/support/processes.js';
import { Wbt } from '../test/support/wbt.js';
import { setUpAccounts } from '../test/support/worker-runs.js';
import { percentile } from './percentile.js';

const ROUNDS = 5;
const ledger = await useSite(startLedger());
const idle = useWbt({ isFresh: true });

async function timeStart(wbt: Wbt, startsServer: boolean): Promise<Record<string, number>> {
  const start = performance.now();
  const agent = await wbt.agent();
  const handshake = performance.now() - start;
  await agent.client.listTools();
  const listed = performance.now() - start;
  const used = processorMs(agent.client.transport.pid);
  expect((await agent.call('wbt_list')).isError).toBe(false);
  const called = performance.now() - start;
  await agent.client.close();
  return {
    handshake,
    'tools/list': listed,
    'first call': called,
    "the client's processor": used,
    "the server's": startsServer ? processorMs(wbt.server.pid) : 0,
  };
}

function mediansOf(rounds: Record<string, number>[]): Record<string, number> {
  const medianOf = (name: string): number =>
    percentile(
      rounds.map((round) => round[name]),
      50,
    );
  return Object.fromEntries(Object.keys(rounds[0]).map((name) => [name, medianOf(name)]));
}

test('time, in ms', async () => {
  const rounds = { 'no home yet': [], 'server running': [], 'server not running': [] };
  for (let round = 0; round < ROUNDS; round += 1) {
    const wbt = new Wbt(inject('scratch'));
    try {
      rounds['no home yet'].push(await timeStart(wbt, true));
      await setUpAccounts(wbt, ledger, 3);
      await wbt.stop();
      rounds['server not running'].push(await timeStart(wbt, true));
      rounds['server running'].push(await timeStart(wbt, false));
    } finally {
      await wbt.close();
    }
  }
  console.table(Object.fromEntries(Object.entries(rounds).map(([name, times]) => [name, mediansOf(times)])));
  console.log(`Load: ${loadavg()[0]}`);
}, 900_000);

test('memory after a first start, in MB', async () => {
  const [account] = await setUpAccounts(idle, ledger, 1);
  const started = megabytesOf(idle.server.pid);
  for (let index = 0; index < 5; index += 1)
    expect(await idle.run(account, { reference: `idle-${index}` })).toMatchObject({ status: 'succeeded' });
  const used = megabytesOf(idle.server.pid);
  while (idle.browserPids().length > 0) await sleep(1000);
  console.table({ started, 'after five runs': used, 'once the browser has closed': megabytesOf(idle.server.pid) });
}, 1_800_000);
