// Reads and writes, eight at a time, with what the server and its browser hold over time: RUNS=2000 npm run bench -- steady
import { expect, test } from 'vitest';
import { collect, definitionOf, navigate, useSite, useWbt } from '../test/support/fixtures.js';
import { startLedger } from '../test/support/ledger.js';
import { commandOf, descendantsOf, handlesOf, megabytesOf } from '../test/support/processes.js';
import { setUpAccounts } from '../test/support/worker-runs.js';

const RUNS = Number(process.env.RUNS ?? 2000);
const AT_A_TIME = 8;
const SAMPLES = 10;

const wbt = useWbt({ settings: { step_seconds: 30, parallel_runs: AT_A_TIME } });
const ledger = await useSite(startLedger());
const wrong: object[] = [];

function readerOf(account: string): object {
  const steps = [
    navigate(`${ledger.origin}/entries?q={{reference}}`),
    collect('amount', { find: 'Amount', row: '{{reference}}' }),
  ];
  return definitionOf(`read_${account}`, steps, { account, inputs: [{ name: 'reference', type: 'text' }] });
}

/** Two runs: one account adds an entry, and the next one reads it. */
async function writeAndRead(accounts: string[], index: number): Promise<void> {
  const [reference, amount] = [`steady-${index}-x`, index + 1];
  const write = await wbt.run(accounts[index % accounts.length], { reference, amount });
  const saved = ledger.entries.filter((entry) => entry.reference === reference).map((entry) => entry.amount);
  const isSavedOnce = ledger.attempts(reference) === 1 && saved.join() === String(amount);
  if (write.status !== 'succeeded' || write.written !== 'yes' || !isSavedOnce) wrong.push({ reference, saved, write });
  const read = await wbt.run(`read_${accounts[(index + 1) % accounts.length]}`, { reference });
  if (read.status !== 'succeeded' || read.data?.amount !== saved[0]) wrong.push({ reference, saved, read });
}

function sample(): Record<string, number> {
  const { pid } = wbt.server;
  const browser = descendantsOf(pid);
  const total = (measure: (pid: number) => number): number => browser.reduce((sum, each) => sum + measure(each), 0);
  return {
    'server, MB': megabytesOf(pid),
    'its handles': handlesOf(pid),
    'browser, MB': total((each) => megabytesOf(each, 'Pss')),
    'its processes': browser.length,
    // Every visit has a context of its own, so a tab that is left open keeps a renderer.
    'renderers (tabs)': browser.filter((each) => commandOf(each).includes('--type=renderer')).length,
    "the browser's handles": total(handlesOf),
  };
}

test(`${RUNS} runs`, async () => {
  const accounts = await setUpAccounts(wbt, ledger, AT_A_TIME);
  for (const account of accounts) await wbt.operate('import', { definition: readerOf(account) });
  // The ledger's whole list grows with every write, and would be measured in place of the product.
  ledger.onList = (query: URLSearchParams) => query.has('saved') && query.set('q', ledger.entries.at(-1).reference);
  const pairs = Math.ceil(RUNS / 2);
  const start = performance.now();
  const samples: object[] = [];
  let [begun, ended] = [0, 0];
  const keepBusy = async (): Promise<void> => {
    while (begun < pairs) {
      await writeAndRead(accounts, begun++);
      ended += 1;
      if (ended % Math.ceil(pairs / SAMPLES) !== 0 && ended < pairs) continue;
      samples.push({ runs: ended * 2, seconds: Math.round((performance.now() - start) / 1000), ...sample() });
      console.log(JSON.stringify(samples.at(-1)));
    }
  };
  await Promise.all(Array.from({ length: AT_A_TIME }, keepBusy));
  console.table(samples);
  expect(wrong).toEqual([]);
  expect(ledger.entries).toHaveLength(pairs);
}, 14_400_000);
