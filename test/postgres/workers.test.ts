import { mkdtempSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, describe, expect, test } from 'vitest';
import { useSite, useWbt } from '../support/fixtures.js';
import { filesHolding } from '../support/leaks.js';
import { startLedger } from '../support/ledger.js';
import { POSTGRES_PASSWORD, query } from '../support/postgres.js';
import { eventually } from '../support/wbt.js';
import { endOf, queueEntries, queueEntry, setUpAccounts, statusOnce, workerWith } from '../support/worker-runs.js';

const wbt = useWbt({ settings: { step_seconds: 20, reply_seconds: 90 } });
const ledger = await useSite(startLedger());
const url = wbt.env.WBT_DATABASE_URL;

beforeAll(() => setUpAccounts(wbt, ledger, 2));

const roster = async () => (await wbt.operate('workers', {})).workers;
const isListed = async ({ pid }) => (await roster()).some((worker) => worker.pid === pid);
const add = (reference) => queueEntry(wbt, 'clerk0', reference);
const stopWorkers = () => Promise.all(wbt.workers.splice(0).map((worker) => worker.stop()));

/** Holds the next form back. Once it is asked for, this gives the function that lets it go. */
function holdForm() {
  return new Promise((tell) => {
    ledger.onForm = () => {
      ledger.onForm = undefined;
      return new Promise(tell);
    };
  });
}

/** Saves an entry, and holds the answer back. */
function holdReply(reference) {
  return new Promise((tell) => ledger.faults.set(reference, ({ save, confirm }) => void tell(confirm, save())));
}

describe('with two workers', () => {
  beforeAll(async () => {
    await wbt.startWorker();
    await wbt.startWorker();
    return stopWorkers;
  });

  test('an account signs in once, and its writes go one at a time, in order', async () => {
    const entries = await queueEntries(wbt, ['clerk0'], 8, 'A');
    for (const entry of entries)
      expect(await endOf(wbt, entry)).toMatchObject({ status: 'succeeded', verified: 'read_back' });
    const seen = ledger.received.flatMap(({ method, path, fields, query }) => {
      if (method === 'POST' && path === '/new') return `write ${fields.reference}`;
      return query.has('q') ? `read ${query.get('q')}` : [];
    });
    expect(seen).toEqual(
      entries.flatMap(({ reference }) => ['read', 'write', 'read'].map((act) => `${act} ${reference}`)),
    );
    expect(ledger.signIns()).toHaveLength(1);
    const doneByWorkers = () => wbt.workers.flatMap((worker) => worker.runIds()).sort();
    await expect.poll(doneByWorkers, { timeout: 30_000 }).toEqual(entries.map((run) => run.run_id).sort());
  });

  test('a job that is delivered again, during the run or after it, sends nothing', async () => {
    const held = holdReply('B');
    const run = await add('B');
    const release = await held;
    const deliver = async () => {
      await query(url, "select graphile_worker.add_job('run', $1) from generate_series(1, 3)", [
        { run_id: run.run_id },
      ]);
      await eventually(async () => {
        const waiting = await query(url, "select from graphile_worker.jobs where task_identifier = 'run'");
        return waiting.length === 0;
      });
    };
    await deliver();
    release();
    expect((await endOf(wbt, run)).status).toBe('succeeded');
    await deliver();
    expect([ledger.attempts('B'), (await endOf(wbt, run)).status]).toEqual([1, 'succeeded']);
  });

  test('a file on the server is uploaded from a worker, under the rule of the upload folders', async () => {
    const receipt = wbt.file('receipt.txt', 'paid '.repeat(300_000));
    const agent = await wbt.agent();
    expect((await agent.call('clerk0', { reference: 'C', receipt })).status).not.toBe('succeeded');
    expect(ledger.attempts('C')).toBe(0);
    expect((await wbt.run('clerk0', { reference: 'C', receipt })).status).toBe('succeeded');
    expect(ledger.entries.at(-1).receipt === `receipt.txt: ${readFileSync(receipt, 'utf8')}`).toBe(true);
  });

  test('a run is cancelled on its worker', async () => {
    const held = holdForm();
    const run = await add('D');
    const release = await held;
    await wbt.operate('wbt_run_cancel', { run_id: run.run_id });
    expect(await endOf(wbt, run)).toMatchObject({ status: 'cancelled', written: 'no' });
    release();
    expect([(await endOf(wbt, await add('E'))).status, ledger.attempts('D')]).toEqual(['succeeded', 0]);
  });

  test.each(['crash', 'stop'])('a run outlives a %s of the server, and keeps its turn', async (way) => {
    const held = holdReply(`F-${way}`);
    const first = await add(`F-${way}`);
    const release = await held;
    await wbt[way]();
    const second = await add(`G-${way}`);
    expect((await endOf(wbt, await queueEntry(wbt, 'clerk1', `H-${way}`))).status).toBe('succeeded');
    expect(ledger.attempts(second.reference)).toBe(0);
    release();
    for (const run of [first, second])
      expect([(await endOf(wbt, run)).status, ledger.attempts(run.reference)]).toEqual(['succeeded', 1]);
  });

  test('the key is not changed under them', async () => {
    const { code, stderr } = await wbt.cli(['secret', 'rotate']);
    expect([code, stderr]).toEqual([1, expect.stringContaining('worker')]);
  });

  test('promise 4: no password is in a file of the server or of a worker', async () => {
    const { stdout } = await wbt.cli(['worker', 'list']);
    expect(stdout).toMatch(new RegExp(`${wbt.workers[0].id} .* process ${wbt.workers[0].pid} +idle`));
    expect(filesHolding(wbt.folder, [ledger.password, POSTGRES_PASSWORD])).toEqual([]);
    expect(statSync(join(wbt.folder, 'workers.key')).mode & 0o777).toBe(0o600);
  });
});

describe('a worker that is lost', () => {
  afterEach(stopWorkers);

  test('before the write: another does the run, and the first sends nothing when it wakes', async () => {
    const sleeper = await wbt.startWorker('--lease', '6');
    const held = holdForm();
    const run = await add('J');
    const release = await held;
    // With no other worker there when the lease ends, the server would do the run itself.
    const other = await wbt.startWorker();
    sleeper.signal('SIGSTOP');
    release();
    expect((await endOf(wbt, run)).status).toBe('succeeded');
    sleeper.signal('SIGCONT');
    await eventually(() => isListed(sleeper));
    await eventually(() => other.runIds().length > 0);
    expect([ledger.attempts('J'), other.runIds(), sleeper.runIds()]).toEqual([1, [run.run_id], []]);
  });

  test('during the write: nothing is sent again, and the record is read back', async () => {
    await wbt.startWorker('--lease', '6');
    const held = holdReply('K');
    const run = await add('K');
    await held;
    await (await workerWith(wbt, run)).stop('SIGKILL');
    expect(await statusOnce(wbt, run, ({ status }) => status === 'succeeded')).toMatchObject({ verified: 'read_back' });
    expect(ledger.attempts('K')).toBe(1);
  });

  test('when it is told to stop, it finishes its write first; then the server does the runs', async () => {
    const worker = await wbt.startWorker();
    const held = holdReply('L');
    const [first, second] = [await add('L'), await add('M')];
    const release = await held;
    const stopped = worker.stop();
    release();
    expect(await stopped).toEqual([0, null]);
    for (const run of [first, second])
      expect([(await endOf(wbt, run)).status, ledger.attempts(run.reference)]).toEqual(['succeeded', 1]);
    expect(worker.runIds()).toContain(first.run_id);
  });
});

describe('a worker does not start', () => {
  const start = async (env, ...flags) => {
    const home = mkdtempSync(join(wbt.folder, 'other-'));
    const { code, stderr } = await wbt.cli(['worker', ...flags], { env: { WBT_HOME: home, ...env } });
    expect(code).not.toBe(0);
    return stderr;
  };

  test('without a database', async () => {
    expect(await start({ WBT_DATABASE_URL: '' })).toContain('needs a PostgreSQL server');
  });

  test("without the server's key", async () => {
    const other = wbt.file('other.key', Buffer.alloc(32, 1).toString('base64'));
    expect(await start({}, '--key-file', other)).toContain('wbt worker key FILE');
  });

  test('as another version than the server', async () => {
    await wbt.withDatabase((run) => run(`update wbt_workers.server set facts = facts || '{"version": "99.0.0"}'`));
    expect(await start({})).toContain('The server is version 99.0.0');
  });
});
