import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { packageFile } from '../../dist/base/installation.js';
import { SENT_TEXTS, startBookings } from '../fixtures/sheets/site.js';
import { useSite, useWbt } from '../support/fixtures.js';

// A file that release 0.1.0 has sent is not sent again, although it is now read in another way.

const fixture = (name: string) => packageFile(`test/fixtures/sheets/${name}`);
const site = await useSite(startBookings());
const wbt = useWbt({ isFresh: true });
const WORKBOOK = readFileSync(fixture('kinds.xlsx'));

beforeAll(() => wbt.json('restore', fixture('backup.wbt'), '--without-secrets'));

const FILES = [
  ['Formats.xlsx', WORKBOOK, { sheet: 'Formats' }, 4],
  ['Rounded.xlsx', WORKBOOK, { sheet: 'Rounded', rounded: 'shown' }, 2],
  ['Rounded.xlsx', WORKBOOK, { sheet: 'Rounded', rounded: 'stored' }, 2],
  ['Filtered.xlsx', WORKBOOK, { sheet: 'Filtered', hidden: 'skip' }, 2],
  ['Merged.xlsx', WORKBOOK, { sheet: 'Merged' }, 2],
  ['polish.csv', SENT_TEXTS['polish.csv'], { encoding: 'windows-1250' }, 1],
  ['sent.results.csv', readFileSync(fixture('sent.results.csv')), {}, 2],
] as const;

test.for(FILES)('%s is known as written, case %#', async ([name, content, answers, repeated]) => {
  const check = (file: string) =>
    wbt.operate('batch_check', { wbt: 'book', path: wbt.file(file, content), ...answers });
  expect(await check(name)).toMatchObject({ faults: [], counts: { to_send: 0, repeated } });
  expect((await check('renamed')).counts).toMatchObject({ to_send: 0, repeated });
});

test('the command sends nothing, and names what the site has instead', async () => {
  const { code, stderr } = await wbt.cli([
    'run',
    'book',
    '--each',
    wbt.file('Formats.xlsx', WORKBOOK),
    '--sheet',
    'Formats',
  ]);
  expect([code, site.posts]).toEqual([0, 0]);
  expect(stderr).toMatch(/Row 2 was sent with .*code "00042".* and is not sent again/);
  expect(stderr).toContain('day "2025-12-09"');
});
