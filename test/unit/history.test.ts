import { sql } from 'drizzle-orm';
import { beforeAll, expect, test } from 'vitest';
import { finderOf } from '../../src/base/text-search.js';
import { rowsOf } from '../../src/store/database.js';
import { deleteFirings, deleteScreenshots, deleteStepEvents } from '../../src/store/pruning.js';
import { pageOfRuns } from '../../src/store/runs.js';
import { vacuumChangedTables } from '../../src/store/vacuum.js';
import { seedHistory } from '../support/history.js';
import { storeRun, useStore } from '../support/store.js';

const RUNS = 4500;
const db = await useStore();
const query = (text: string): Promise<Record<string, unknown>[]> => rowsOf(db, sql.raw(text));
const countOf = async (from: string): Promise<unknown> => (await query(`select count(*) from ${from}`))[0].count;
const dayAgo = new Date(Date.now() - 24 * 60 * 60 * 1000);
const isOld = (column: string): string => `${column} < '${dayAgo.toISOString()}'`;

beforeAll(async () => {
  await storeRun(db);
  await seedHistory(query, RUNS);
});

test('a table that has grown is analyzed, and then left alone', async () => {
  const state = `select reltuples, pg_stat_get_vacuum_count(oid) as vacuums from pg_class where relname = 'runs'`;
  await vacuumChangedTables(db);
  await vacuumChangedTables(db);
  const [{ reltuples, vacuums }] = await query(state);
  expect([Math.round(Number(reltuples) / RUNS), vacuums]).toEqual([1, 1]);
});

test('a long list is counted only some way beyond its page, and can be read to its end', async () => {
  expect(await pageOfRuns(db, {}, 20, 40)).toMatchObject({ total: 1040, total_is_partial: true });
  const last = await pageOfRuns(db, {}, 20, RUNS);
  expect(last).toEqual({
    total: RUNS + 1,
    runs: [expect.objectContaining({ parameters: { reference: 'past-4500-x' } })],
  });
});

test('a search finds each run once, in order, across its stretches of time', async () => {
  const found = await pageOfRuns(db, { find: finderOf('00-X') }, 100, 1);
  const references = Array.from({ length: 44 }, (_, index) => `past-${index + 2}00-x`);
  expect([found.total, found.runs.map(({ parameters }) => parameters.reference)]).toEqual([45, references]);
  expect((await pageOfRuns(db, { find: finderOf('past-') }, 1, RUNS - 1)).total).toBe(RUNS);
});

test('a search ends when nobody waits for it', async () => {
  const filter = { find: finderOf('past-'), signal: AbortSignal.abort() };
  await expect(pageOfRuns(db, filter, 1, 0)).rejects.toThrow('aborted');
});

test('old screenshots and step logs go, and their room is vacuumed; all else stays', async () => {
  await query(`insert into screenshots select id, 'jpeg', created_at from runs`);
  const kept = [await countOf(`screenshots where not ${isOld('taken_at')}`)];
  kept.push(await countOf(`problem_events where kind <> 'step' or not ${isOld('at')}`));
  await deleteScreenshots(db, dayAgo);
  await deleteStepEvents(db, dayAgo);
  expect([await countOf('screenshots'), await countOf('problem_events')]).toEqual(kept);
  await vacuumChangedTables(db);
  expect(await query(`select pg_stat_get_vacuum_count('problem_events'::regclass) as vacuums`)).toEqual([
    { vacuums: 2 },
  ]);
});

test('old firings go, but for the latest 50, the open ones and the last with a judged run', async () => {
  await query(`insert into wbts (id, name, revision, last_change, publish_change) values ('wbt_1', 'chore', 1, 1, 1)`);
  await query(`insert into schedules (id, wbt_id, cron, time_zone, parameters, if_missed, notify, active_since, decided_until, created_by)
    select id, 'wbt_1', '0 0 * * *', 'UTC', '{}', 'skip', 'failures', now(), now(), 'owner' from unnest(array['a', 'b']) as id`);
  await query(`insert into firings (id, schedule_id, due_at, fate, news)
    select id || n, id, now() - n * interval '2 days', 'skipped', 'none' from schedules, generate_series(1, 400) as n`);
  await query(`update firings set news = null where id = 'a300'`);
  await query(`update firings set run_id = (select id from runs limit 1) where id in ('b70', 'b90')`);
  await deleteFirings(db, dayAgo);
  const upTo = (id: string, last: number): string[] => Array.from({ length: last }, (_, index) => `${id}${index + 1}`);
  const left = await query('select id from firings order by schedule_id, due_at desc');
  expect(left.map(({ id }) => id)).toEqual([...upTo('a', 50), 'a300', ...upTo('b', 70)]);
});
