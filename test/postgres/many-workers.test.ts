import { expect, inject, test } from 'vitest';
import { useSite, useWbt } from '../support/fixtures.js';
import { startLedger } from '../support/ledger.js';
import { eventually } from '../support/wbt.js';
import { endOf, queueEntries, setUpAccounts } from '../support/worker-runs.js';

const RUNS = inject('isInFull') ? 300 : 30;
const wbt = useWbt({ settings: { step_seconds: 20 } });
const ledger = await useSite(startLedger());

const roster = async () => (await wbt.operate('workers', {})).workers;
const hasRuns = ({ pid }) =>
  eventually(async () => (await roster()).some((worker) => worker.pid === pid && worker.run_ids.length > 0));
const isListed = async ({ pid }) => (await roster()).some((worker) => worker.pid === pid);

test(`three workers finish ${RUNS} runs over 10 accounts, while one is killed and one is paused`, async () => {
  const names = await setUpAccounts(wbt, ledger, 10);
  const workers = [];
  for (let count = 0; count < 3; count += 1) workers.push(await wbt.startWorker('--lease', '10', '--parallel', '2'));
  const [killed, paused] = workers;
  const entries = await queueEntries(wbt, names, RUNS, 'E');
  const reaches = (share) => endOf(wbt, entries[Math.floor(RUNS * share)]);

  await reaches(0.2);
  await hasRuns(killed);
  await killed.stop('SIGKILL');
  await reaches(0.4);
  await hasRuns(paused);
  paused.signal('SIGSTOP');
  await eventually(async () => !(await isListed(paused)));
  paused.signal('SIGCONT');
  await eventually(() => isListed(paused));
  for (const entry of entries) await endOf(wbt, entry);

  // A read-back that settles a run comes after its end.
  const results = [];
  for (const entry of entries) results.push({ ...entry, ...(await endOf(wbt, entry)) });
  const inDoubt = results.filter(({ status }) => status === 'unknown');
  console.info(
    `${inDoubt.length} unknown, runs by worker: ${workers.map((worker) => worker.runIds().length)},`,
    `${ledger.entries.length} entries, ${ledger.signIns().length} sign-ins`,
  );
  expect(entries.filter(({ reference }) => ledger.attempts(reference) > 1)).toEqual([]);
  const isTrue = ({ status, reference }) => status === 'unknown' || (status === 'succeeded' && ledger.saved(reference));
  expect(results.filter((result) => !isTrue(result))).toEqual([]);
  // Only the runs that the two had in hand can be in doubt.
  expect(inDoubt.length).toBeLessThanOrEqual(4);
  expect(ledger.signIns().length).toBeLessThanOrEqual(names.length + 4);
  const arrived = ledger.entries.map(({ reference }) => reference);
  for (const name of names) {
    const asked = entries.filter((entry) => entry.name === name).map(({ reference }) => reference);
    expect(arrived.filter((one) => asked.includes(one))).toEqual(asked.filter((one) => arrived.includes(one)));
  }
}, 1_800_000);
