import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, inject, test } from 'vitest';
import { isAlive } from '../../dist/base/processes.js';
import { decrypted, linesOf, withPassphrase } from '../support/backups.js';
import { collect, definitionOf, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { startLedger } from '../support/ledger.js';
import { page } from '../support/site.js';
import { eventually, startingQuickly, Wbt } from '../support/wbt.js';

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
    // An index that is still empty would have to grow, and that fails before the log is reached.
    ledger.faults.set('L-0', 'refused');
    await add(wbt, 'L-0');
    ledger.onForm = forbidWriting;
    await failing('L-1');
    expect(ledger.attempts('L-1')).toBe(0);
    expect((await wbt.json('runs'))[0]).toMatchObject({ status: 'failed', written: 'no' });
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
  const wbt = new Wbt(disk, { template: join(scratch, 'database'), env: startingQuickly() });
  afterAll(() => wbt.close());
  const filler = join(disk, 'filler');
  const free = () => rmSync(filler, { force: true });
  const fill = (left = 0) =>
    appendFileSync(filler, Buffer.alloc(statfsSync(disk).bavail * statfsSync(disk).bsize - left));

  test('a home that has no key yet is backed up without making one', async () => {
    await wbt.operate('token_create', { name: 'desk' });
    fill();
    const elsewhere = join(mkdtempSync(join(scratch, 'other-')), 'all.wbt');
    expect(await withPassphrase(wbt, ['backup', elsewhere])).toMatchObject({ code: 0, rows: { clients: 1 } });
    free();
  });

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

  test('a run that meets it after its write says so, and is not sent again', async () => {
    // What it collects is too long for the room that is left in the database's pages.
    const receipt = randomBytes(10_000).toString('hex');
    const site = ledger.serve('<form method="post"><button>Send</button></form>', () => {
      fill();
      return page(`<p role="status">Saved. Thank you.</p><dl><dt>Receipt<dd>${receipt}</dl>`);
    });
    const steps = [navigate(site.url), submit('Send'), collect('receipt', 'Receipt')];
    const running = wbt
      .tryOut(definitionOf('send_form', steps), {}, { idempotency_key: 'once' })
      .catch(() => undefined);
    await eventually(() => site.sent().length > 0);
    const [{ run_id }] = await wbt.json('runs');
    const status = (wait_seconds) => wbt.operate('wbt_run_status', { run_id, wait_seconds });
    // If not even its failure fits, the call itself is refused.
    const told = await eventually(() =>
      status(2).then(
        (run) => run.status !== 'running' && run,
        (error) => error,
      ),
    );
    expect(told.message).toMatch(/disk.* is full/);
    free();
    await running;
    expect((await status(30)).written).not.toBe('no');
    expect([(await wbt.run('send_form', {}, { idempotency_key: 'once' })).repeated, site.sent().length]).toEqual([
      true,
      1,
    ]);
  });

  test('a backup to another disk has all that was recorded, with the server running and after its crash', async () => {
    const { run_id } = await again(wbt, 'D-2');
    const elsewhere = join(mkdtempSync(join(scratch, 'other-')), 'all.wbt');
    const backUp = async () => {
      expect(await withPassphrase(wbt, ['backup', elsewhere])).toMatchObject({ code: 0, rows: { wbts: 2 } });
      const lines = linesOf(await decrypted(elsewhere));
      expect(JSON.parse(lines[0])).toHaveProperty('passphrase.sealed_key');
      expect(lines.find((line) => line.startsWith(`["${run_id}"`) && line.includes('D-2'))).toContain('succeeded');
    };
    fill();
    await backUp();
    await wbt.crash();
    await backUp();
    free();
    expect(await again(wbt, 'D-2')).toMatchObject({ run_id, repeated: true });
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
    expect((await wbt.json('list')).length).toBe(2);
  });
});
