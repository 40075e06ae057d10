import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { packageFile } from '../../dist/base/installation.js';
import { PASSPHRASE, startNotebook } from '../fixtures/format-1/site.js';
import { withPassphrase } from '../support/backups.js';
import { useSite, useWbt } from '../support/fixtures.js';

// What a release has stored must open for ever. If this fails, mend the product and leave the fixtures alone.

const fixture = (name) => packageFile(`test/fixtures/format-1/${name}`);
const notebook = await useSite(startNotebook());

async function expectWhole(wbt) {
  Object.assign(notebook, { notes: [], signIns: 0, session: 'first' });
  const earlier = await wbt.run('add_note', { title: 'Crème brûlée' }, { idempotency_key: 'first' });
  expect(earlier).toMatchObject({ status: 'succeeded', verified: 'read_back', repeated: true });
  expect([(await wbt.run('add_note', { title: 'With the saved login' })).status, notebook.signIns]).toEqual([
    'succeeded',
    0,
  ]);
  notebook.session = 'second';
  expect([(await wbt.run('add_note', { title: 'With the password' })).status, notebook.signIns]).toEqual([
    'succeeded',
    1,
  ]);
  expect(notebook.notes.map(({ title }) => title)).toEqual(['With the saved login', 'With the password']);
  expect(await wbt.json('schedule', 'list')).toMatchObject([{ wbt: 'add_note', cron: '0 0 29 2 *' }]);
  expect((await wbt.json('config')).keep_days).toBe(3650);
  const [folder] = readdirSync(join(wbt.home, 'files'));
  expect(readFileSync(join(wbt.home, 'files', folder, 'letter.txt'), 'utf8')).toBe('Kept with the home.');
}

describe('a home of format 1', () => {
  const wbt = useWbt({ isFresh: true });

  test('opens whole, and runs its WBT', async () => {
    mkdirSync(wbt.home);
    execFileSync('tar', ['-xm'], { cwd: wbt.home, input: brotliDecompressSync(readFileSync(fixture('home.tar.br'))) });
    await expectWhole(wbt);
  });

  test('takes a definition of format 1, and runs it', async () => {
    await wbt.import({ ...JSON.parse(readFileSync(fixture('definition.json'), 'utf8')), name: 'add_other' });
    expect((await wbt.run('add_other', { title: 'Imported', pages: 3 })).verified).toBe('read_back');
    expect(notebook.notes.at(-1)).toEqual({ title: 'Imported', pages: '3' });
  });
});

describe('a backup of format 1', () => {
  const wbt = useWbt({ isFresh: true });

  test('is restored whole, and runs its WBT', async () => {
    expect(await withPassphrase(wbt, ['restore', fixture('backup.wbt')], PASSPHRASE)).toMatchObject({ code: 0 });
    for (const request of await wbt.requests()) await wbt.approve(request);
    await expectWhole(wbt);
  });
});
