// The inbox, the lists and a new run, with 100 stored runs and with 100,000: npm run bench -- history
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openEmbedded } from '../src/store/embedded.js';
import { deleteFirings, deleteScreenshots, deleteStepEvents } from '../src/store/pruning.js';
import { expireRequests } from '../src/store/requests.js';
import { vacuumChangedTables } from '../src/store/vacuum.js';
import { useSite, useWbt } from '../test/support/fixtures.js';
import { seedHistory } from '../test/support/history.js';
import { startLedger } from '../test/support/ledger.js';
import { megabytesOf } from '../test/support/processes.js';
import type { Wbt } from '../test/support/wbt.js';
import { setUpAccounts } from '../test/support/worker-runs.js';
import { percentile } from './percentile.js';

const ROUNDS = 15;
const MONTH_MS = 30 * 24 * 60 * 60 * 1000;
const MONTH_AGO = new Date(Date.now() - MONTH_MS).toISOString().slice(0, 10);
const ledger = await useSite(startLedger());
const homes = [100, 100_000].map((runs) => ({ runs, wbt: useWbt({ settings: { step_seconds: 20 } }) }));

const CASES: Record<string, (wbt: Wbt) => Promise<unknown>> = {
  'the inbox': async (wbt) => {
    await wbt.operate('wbt_requests', {});
    await wbt.operate('runs', { only: 'in_doubt', limit: 5 });
    await wbt.operate('schedule_list', {});
  },
  'the run list': (wbt) => wbt.operate('runs', {}),
  'of one WBT': (wbt) => wbt.operate('runs', { wbt: 'clerk0' }),
  'that went wrong': (wbt) => wbt.operate('runs', { only: 'went_wrong' }),
  'that are previews': (wbt) => wbt.operate('runs', { only: 'previews' }),
  'with a rare text': (wbt) => wbt.operate('runs', { q: 'past-77-x' }),
  'of one day': (wbt) => wbt.operate('runs', { from: MONTH_AGO, to: MONTH_AGO }),
  'the problem list': (wbt) => wbt.operate('problems', {}),
  'a new run': async (wbt) => {
    const reference = `new-${ledger.entries.length}-x`;
    const { status } = await wbt.run('clerk0', { reference }, { idempotency_key: undefined });
    expect([status, ledger.saved(reference)]).toEqual(['succeeded', 1]);
  },
};

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function timeUpkeep(wbt: Wbt): Promise<number[]> {
  await wbt.stop();
  const { db, close } = await openEmbedded(join(wbt.home, 'database'));
  const upkeep = async (): Promise<void> => {
    await expireRequests(db);
    for (const prune of [deleteScreenshots, deleteStepEvents, deleteFirings])
      await prune(db, new Date(Date.now() - MONTH_MS));
    await vacuumChangedTables(db);
  };
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round += 1) times.push(await timed(upkeep));
  await close();
  return times;
}

test('medians, in ms', async () => {
  const table: Record<string, Record<string, number>> = {};
  const note = (name: string, runs: number, values: number[]): void => {
    table[name] = { ...table[name], [`${runs} runs`]: percentile(values, 50) };
  };
  for (const { runs, wbt } of homes) {
    await setUpAccounts(wbt, ledger, 1);
    await CASES['a new run'](wbt);
    await wbt.withDatabase((query) => seedHistory(query, runs));
    note('a start that vacuums all', runs, [await timed(() => wbt.json('serve', '--background'))]);
  }
  for (const [name, work] of Object.entries(CASES)) {
    const times = homes.map((): number[] => []);
    for (let round = 0; round < ROUNDS; round += 1)
      for (const [index, { wbt }] of homes.entries()) times[index].push(await timed(() => work(wbt)));
    for (const [index, { runs }] of homes.entries()) note(name, runs, times[index]);
  }
  for (const { runs, wbt } of homes) {
    note('the server, in MB', runs, [megabytesOf(wbt.server.pid)]);
    note("the upkeep's queries", runs, await timeUpkeep(wbt));
  }
  console.table(table);
  console.log(`Load: ${loadavg()[0]}`);
}, 3_600_000);
