// Runs per minute through one and two workers: npm run bench -- workers
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { useSite, useWbt } from '../test/support/fixtures.js';
import { startLedger } from '../test/support/ledger.js';
import { endOf, queueEntries, setUpAccounts } from '../test/support/worker-runs.js';

const RUNS = 60;
const wbt = useWbt({ settings: { step_seconds: 20 } });
const ledger = await useSite(startLedger());

function processorMs(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ').slice(13, 15);
  return (Number(user) + Number(system)) * 10;
}

async function finish(names, count, prefix) {
  const entries = await queueEntries(wbt, names, count, prefix);
  for (const entry of entries) {
    const { status } = await endOf(wbt, entry);
    expect([status, ledger.saved(entry.reference)]).toEqual(['succeeded', 1]);
  }
}

test('throughput', async () => {
  const names = await setUpAccounts(wbt, ledger, 10);
  const rows = [];
  for (const workers of [1, 2]) {
    await wbt.startWorker('--parallel', '2');
    await finish(names, 20, `warm${workers}`);
    for (const delayMs of [0, 1000]) {
      const delay = () => sleep(delayMs);
      Object.assign(ledger, { onForm: delay, onList: delay });
      const [start, used] = [performance.now(), processorMs(wbt.server.pid)];
      await finish(names, RUNS, `timed${workers}-${delayMs}`);
      rows.push({
        workers,
        'a page takes, ms': delayMs,
        'runs a minute': Math.round((RUNS * 60_000) / (performance.now() - start)),
        "server's processor for a run, ms": Math.round((processorMs(wbt.server.pid) - used) / RUNS),
      });
      Object.assign(ledger, { onForm: undefined, onList: undefined });
    }
  }
  console.table(rows);
}, 1_800_000);
