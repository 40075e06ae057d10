import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, inject, test } from 'vitest';
import { isAlive } from '../../dist/link/server-file.js';
import { withPassphrase } from '../support/backups.js';
import { useSite, useWbt } from '../support/fixtures.js';
import { startLedger } from '../support/ledger.js';
import { eventually, Wbt } from '../support/wbt.js';

const ledger = await useSite(startLedger());
const scratch = inject('scratch');
const disk = mkdtempSync(join(scratch, 'disk-'));
const hasDisk = spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=100m', 'tmpfs', disk]).status === 0;
afterAll(() => hasDisk && execFileSync('umount', ['--lazy', disk]));

async function teach(wbt) {
  await wbt.operate('import', { definition: ledger.definition('add_entry') });
  await wbt.addAccount('ledger', ledger);
}

const add = (wbt, reference) => wbt.cli(['run', 'add_entry', '--set', `reference=${reference}`, '--key', reference]);
const again = (wbt, reference) => wbt.run('add_entry', { reference }, { idempotency_key: reference });
const FULL = { code: 1, stderr: expect.stringMatching(/The disk that holds .* is full/) };

describe('promise 6: when the database can no longer write its log', () => {
  const wbt = useWbt();
  const forbidWriting = () => execFileSync('prlimit', ['--pid', String(wbt.server.pid), '--fsize=1']);

  async function failing(reference) {
    const { pid } = wbt.server;
    expect(await add(wbt, reference)).toMatchObject(FULL);
    await eventually(() => !isAlive(pid));
    ledger.onForm = undefined;
  }

  test('before a write, nothing is sent; the server stops, and the next one frees the key', async () => {
    await teach(wbt);
    ledger.onForm = forbidWriting;
    await failing('L-1');
    expect(ledger.attempts('L-1')).toBe(0);
    expect(await wbt.json('runs')).toMatchObject([{ status: 'failed', written: 'no' }]);
    expect([(await again(wbt, 'L-1')).status, ledger.attempts('L-1')]).toEqual(['succeeded', 1]);
  });

  test('after a write, its record is there, and it is not sent again', async () => {
    ledger.faults.set('L-2', ({ save, confirm }) => confirm(save(), forbidWriting()));
    await failing('L-2');
    expect((await again(wbt, 'L-2')).repeated).toBe(true);
    await eventually(async () => (await again(wbt, 'L-2')).status === 'succeeded');
    expect(ledger.attempts('L-2')).toBe(1);
  });
});

// Only root can mount.
describe.runIf(hasDisk)('on a disk that is full', () => {
  const wbt = new Wbt(disk, { template: join(scratch, 'database') });
  afterAll(() => wbt.close());
  const filler = join(disk, 'filler');
  const free = () => rmSync(filler, { force: true });
  const fill = (left = 0) =>
    appendFileSync(filler, Buffer.alloc(statfsSync(disk).bavail * statfsSync(disk).bsize - left));

  test('no run begins, an earlier backup stays, and with room the same server goes on', async () => {
    await teach(wbt);
    const { pid } = wbt.server;
    const { path } = await withPassphrase(wbt, ['backup', 'all.wbt']);
    const before = readFileSync(path);
    fill();
    expect(await add(wbt, 'D-1')).toMatchObject(FULL);
    expect(await withPassphrase(wbt, ['backup', path])).toMatchObject({ code: 1, error: 'disk_full' });
    expect([readFileSync(path).equals(before), readdirSync(wbt.folder)]).toEqual([true, ['all.wbt', 'home']]);
    expect(await wbt.cli(['config', 'set', 'keep_days', '9'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('is full'),
    });
    expect(ledger.attempts('D-1')).toBe(0);
    free();
    expect([(await add(wbt, 'D-1')).code, ledger.attempts('D-1'), wbt.server.pid]).toEqual([0, 1, pid]);
  });

  test('a run that meets it half way is sent at most once, and its record agrees with the site', async () => {
    ledger.onForm = () => fill();
    const running = again(wbt, 'D-2');
    await eventually(() => statfsSync(disk).bavail === 0);
    const [{ run_id }] = await wbt.json('runs');
    // Whether it gets through depends on the room that is left in the database's pages.
    await wbt
      .operate('wbt_run_status', { run_id, wait_seconds: 2 })
      .catch(({ code }) => expect(code).toBe('disk_full'));
    ledger.onForm = undefined;
    free();
    const { written } = await running;
    expect(ledger.attempts('D-2')).toBe(written === 'no' ? 0 : 1);
    await again(wbt, 'D-2');
    expect(ledger.attempts('D-2')).toBe(1);
  });

  test('the server does not start, in the background or in front, and a restore leaves no database', async () => {
    await wbt.stop();
    fill(2 ** 20);
    expect(await wbt.cli(['list'])).toMatchObject(FULL);
    expect(await wbt.cli(['serve'])).toMatchObject(FULL);
    const other = new Wbt(disk);
    expect(await withPassphrase(other, ['restore', join(wbt.folder, 'all.wbt')])).toMatchObject({ error: 'disk_full' });
    expect(readdirSync(other.home)).toEqual(['server.lock']);
    free();
    expect((await wbt.json('list')).length).toBe(1);
  });
});
