import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { migrate } from '../../src/store/migrations.js';
import { watchedDataOf } from '../../src/store/schedules.js';
import { useStore } from '../support/store.js';

/** How many migrations a database had when a schedule kept only a digest. */
const WITH_DIGESTS = 4;

const db = await useStore();

test('a schedule that kept a digest goes on from its last run without gaps', async () => {
  const execute = (statement) => db.execute(sql.raw(statement));
  for (const statement of ['drop schema public, drizzle cascade', 'create schema public']) await execute(statement);
  await migrate(db, WITH_DIGESTS);
  await execute(`insert into wbts (id, name, revision, last_change, publish_change) values ('w', 'stock', 1, 1, 1)`);
  await execute(`insert into problems (id, text, status, opened_by) values ('p', '', 'open', 'schedule')`);
  await execute(`insert into schedules (id, wbt_id, cron, time_zone, parameters, if_missed, notify, active_since,
    decided_until, data_digest, created_by) values ('s', 'w', '@daily', 'UTC', '{}', 'skip', 'changes', now(), now(), 'd', 'owner')`);
  for (const [day, end] of ['total', 'total', 'unknown'].entries()) {
    const result = JSON.stringify({ data: { parts: [`day ${day}`] }, lists: [{ end }] });
    await execute(`insert into runs (id, problem_id, wbt_id, wbt, client, site, submitted, submitted_hash, parameters,
      parameters_hash, status, writes, result) values ('r${day}', 'p', 'w', 'stock', 'schedule', '', '{}', '', '{}', '', 'succeeded', '[]', '${result}')`);
    await execute(`insert into firings (id, schedule_id, due_at, fate, run_id, news)
      values ('f${day}', 's', '2031-01-0${day + 1}', 'started', 'r${day}', 'none')`);
  }
  await migrate(db);
  expect(await watchedDataOf(db, 's')).toEqual({ parts: ['day 1'] });
});
