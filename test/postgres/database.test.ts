import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { useSite, useWbt } from '../support/fixtures.js';
import { filesHolding } from '../support/leaks.js';
import { startLedger } from '../support/ledger.js';
import { POSTGRES_PASSWORD, query, startPostgres } from '../support/postgres.js';
import { eventually, Wbt } from '../support/wbt.js';
import { endOf, queueEntry, setUpAccounts, statusOnce } from '../support/worker-runs.js';

// It is stopped and started here, so it is not the one that the other files share.
const postgres = await startPostgres();
afterAll(() => postgres.close());
const url = postgres.newDatabase();
const wbt = useWbt({ postgres: url, settings: { step_seconds: 10 } });
const ledger = await useSite(startLedger());

beforeAll(() => setUpAccounts(wbt, ledger, 1));

const isBack = () => eventually(() => wbt.operate('workers', {}).catch(() => undefined));

async function refusalOf(address) {
  const { code, stderr } = await new Wbt(inject('scratch'), { postgres: address }).cli(['list']);
  expect([code === 0, stderr.includes(POSTGRES_PASSWORD)]).toEqual([false, false]);
  return stderr;
}

test('a database that cannot be used is refused in plain words, without its password', async () => {
  await query(url, "create database latin encoding 'LATIN1' template template0");
  expect(await refusalOf(url)).toContain('Another WBT server uses the database');
  expect(await refusalOf(url.replace(/\w+$/, 'missing'))).toContain('"missing" does not exist');
  expect(await refusalOf(url.replace(/\w+$/, 'latin'))).toContain('is in LATIN1');
  expect(await refusalOf(url.replace('@', 'x@'))).toContain('password authentication failed');
  expect(await refusalOf(url.replace('postgres:', 'mysql:'))).toContain('not the address of a PostgreSQL database');
});

test('a home keeps to its database, with the variable or without', async () => {
  const other = await wbt.cli(['list'], { env: { WBT_DATABASE_URL: postgres.newDatabase() } });
  expect([other.code, other.stderr]).toEqual([1, expect.stringContaining('Run "wbt stop" first')]);
  await wbt.stop();
  const env = { WBT_DATABASE_URL: '', PGPASSWORD: POSTGRES_PASSWORD };
  expect((await wbt.cli(['list'], { env })).stdout).toContain('clerk0');
  expect(existsSync(join(wbt.home, 'database'))).toBe(false);
});

test.each([
  ['the server', { status: 'failed', written: 'no' }, 0],
  ['a worker', { status: 'succeeded', written: 'yes' }, 1],
])('while the database is down, %s writes nothing', async (who, end, attempts) => {
  if (who === 'a worker') await wbt.startWorker();
  const stopped = new Promise((tell) => {
    ledger.onForm = async () => {
      ledger.onForm = undefined;
      await postgres.stop();
      tell();
    };
  });
  const run = await queueEntry(wbt, 'clerk0', `before ${who}`);
  await stopped;
  const { code, stderr } = await wbt.cli(['run', 'clerk0', '--set', 'reference=meanwhile']);
  expect([code, stderr]).toEqual([1, expect.stringContaining('The database')]);
  expect([ledger.attempts(`before ${who}`), ledger.attempts('meanwhile')]).toEqual([0, 0]);
  // The server gives the run up and closes its page, where a worker waits for the database.
  if (who === 'the server') await eventually(() => ledger.openConnections() === 0);
  await postgres.start();
  await isBack();
  expect(await endOf(wbt, run)).toMatchObject(end);
  expect(ledger.attempts(`before ${who}`)).toBe(attempts);
  expect((await wbt.run('clerk0', { reference: `after ${who}` })).status).toBe('succeeded');
});

test('a write whose end could not be recorded at once is not sent again, and not denied', async () => {
  const stopped = new Promise((tell) =>
    ledger.faults.set('caught', async ({ save, confirm }) => tell(confirm(save(), await postgres.stop()))),
  );
  const run = await queueEntry(wbt, 'clerk0', 'caught');
  await stopped;
  await eventually(() => ledger.received.at(-1).path !== '/new');
  await postgres.start();
  await isBack();
  await statusOnce(wbt, run, ({ status }) => status === 'succeeded');
  expect([ledger.attempts('caught'), filesHolding(wbt.folder, [POSTGRES_PASSWORD])]).toEqual([1, []]);
});
