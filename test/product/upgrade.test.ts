import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, describe, expect, inject, test } from 'vitest';
import { contentsOf, laterVersion, PASSPHRASE, withPassphrase } from '../support/backups.js';
import { useSite, useWbt } from '../support/fixtures.js';
import { holds } from '../support/leaks.js';
import { startLedger } from '../support/ledger.js';
import { query, startPostgres } from '../support/postgres.js';

const MIGRATION = `alter table runs add column rank integer;--> statement-breakpoint
  update runs set rank = 7;--> statement-breakpoint
  alter table runs alter column rank set default 0, alter column rank set not null;`;

const ledger = await useSite(startLedger());
const postgres = await useSite(startPostgres());
const [laterUrl, failingUrl] = [await postgres.newDatabase(), await postgres.newDatabase()];
const asLater = laterVersion(inject('scratch'), '99.0.0', MIGRATION);
const NEWER = { code: 1, stderr: expect.stringContaining('was made by a newer version of WBT') };

const add = (wbt, reference) => wbt.json('run', 'add_entry', '--set', `reference=${reference}`, '--key', reference);

describe('an upgrade', () => {
  const wbt = useWbt();
  const later = asLater(wbt);
  const onPostgres = useWbt({ isFresh: true, env: { WBT_DATABASE_URL: laterUrl } });
  const back = useWbt({ isFresh: true, env: { WBT_DATABASE_URL: failingUrl } });
  const backups = (of) => readdirSync(join(of.home, 'backups')).map((name) => join(of.home, 'backups', name));
  afterAll(() => later.stop());

  test('takes a backup first, with the secrets sealed, and keeps everything', async () => {
    await wbt.operate('import', { definition: ledger.definition('add_entry') });
    await wbt.addAccount('ledger', ledger);
    await add(wbt, 'U-1');
    await wbt.stop();
    expect(existsSync(join(wbt.home, 'backups'))).toBe(false);
    expect(await add(later, 'U-1')).toMatchObject({ status: 'succeeded', repeated: true });
    await later.stop();
    const [file, ...others] = backups(wbt);
    expect([statSync(file).mode & 0o777, others]).toEqual([0o600, []]);
    const key = readFileSync(join(wbt.home, 'vault.key'), 'utf8').trim();
    expect(holds(gunzipSync(readFileSync(file)), [ledger.password, key, ...ledger.sessions])).toBe(false);
  });

  test('leaves a home that the earlier version refuses untouched', async () => {
    const before = contentsOf(wbt.home);
    for (const args of [['list'], ['serve'], ['config', 'set', 'keep_days', '9']])
      expect(await wbt.cli(args)).toMatchObject(NEWER);
    expect(contentsOf(wbt.home)).toEqual(before);
  });

  test('can be taken back with that backup and the key of its home', async () => {
    const [file] = backups(wbt);
    const copy = back.file('copy.wbt', readFileSync(file));
    expect(await withPassphrase(back, ['restore', copy])).toMatchObject({ code: 1, error: 'key_unavailable' });
    await back.json('restore', file);
    expect([(await add(back, 'U-2')).status, ledger.saved('U-2'), ledger.signIns().length]).toEqual([
      'succeeded',
      1,
      1,
    ]);
    await back.stop();
  });

  test('that fails leaves the database to the earlier version', async () => {
    const failing = laterVersion(
      inject('scratch'),
      '99.0.0',
      'delete from problem_events;--> statement-breakpoint\nselect 1 / 0;',
    );
    const events = await query(failingUrl, 'select * from problem_events');
    expect(await failing(back).cli(['list'])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/division by zero.*as it was/s),
    });
    expect([await query(failingUrl, 'select * from problem_events'), backups(back).length]).toEqual([events, 1]);
    expect((await back.json('list')).length).toBe(1);
  });

  test('happens on the way when a later version restores an earlier backup, even where it has started before', async () => {
    const restoring = asLater(onPostgres);
    await restoring.json('list');
    await restoring.stop();
    await restoring.json('restore', backups(wbt)[0]);
    expect(await query(laterUrl, 'select wbt, rank from runs')).toEqual([{ wbt: 'add_entry', rank: 7 }]);
  });

  test('leaves a database and backups that the earlier version refuses, whatever the home', async () => {
    const { path } = await withPassphrase(asLater(onPostgres), ['backup', 'later.wbt']);
    rmSync(onPostgres.home, { recursive: true });
    expect(await onPostgres.cli(['restore', path], { input: PASSPHRASE })).toMatchObject(NEWER);
    const meta = await query(laterUrl, 'select * from meta');
    expect(await onPostgres.cli(['serve'])).toMatchObject(NEWER);
    expect([await query(laterUrl, 'select * from meta'), existsSync(join(onPostgres.home, 'database.url'))]).toEqual([
      meta,
      false,
    ]);
  });
});
