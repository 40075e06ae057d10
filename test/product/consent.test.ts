import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { inspectScreen, useOwnersBrowser } from '../support/console.js';
import { definitionOf, fill, navigate, useSite, useWbt } from '../support/fixtures.js';
import { box, form, opts, SAVE, text } from '../support/forms.js';
import { page, startSite } from '../support/site.js';
import { eventually } from '../support/wbt.js';

const wbt = useWbt();
const site = await useSite(startSite());
const owner = await useOwnersBrowser(wbt);
const SUPERVISED = { wbt_automation_mode: 'supervised' };
let agent;

beforeAll(async () => {
  await wbt.configure('upload_folders', [wbt.folder]);
  agent = await wbt.agent();
});

const execute = (by, name, parameters) =>
  by.call('wbt_executor', { wbt: name, parameters, idempotency_key: crypto.randomUUID() });

describe('a yes covers what was shown', () => {
  test('a file is sent as it was when the run was asked for, and its copy goes with the run', async () => {
    const upload = site.serve(
      '<form method="post" enctype="multipart/form-data"><label>Scan <input type="file" name="scan"></label><button>Save</button></form>',
    );
    const rest = { ...SUPERVISED, inputs: [{ name: 'scan', type: 'file' }] };
    await wbt.import(definitionOf('scan', [navigate(upload.url), fill('Scan', '{{scan}}'), SAVE], rest));
    const scan = wbt.file('scan.txt', 'As asked');
    const waiting = await execute(agent, 'scan', { scan });
    wbt.file('scan.txt', 'Swapped');
    await wbt.stop();
    await wbt.approve(waiting.request);
    rmSync(scan);
    expect((await agent.finished(waiting)).status).toBe('succeeded');

    const edited = await execute(agent, 'scan', { scan: wbt.file('scan.txt', 'Second') });
    await wbt.approve(edited.request, { scan: wbt.file('other.txt', 'As edited') });
    wbt.file('other.txt', 'Swapped');
    expect((await agent.finished(edited)).edited).toEqual({ scan: join(wbt.folder, 'other.txt') });
    expect(upload.sent()).toEqual([{ scan: 'scan.txt: As asked' }, { scan: 'other.txt: As edited' }]);
    await eventually(() => readdirSync(join(wbt.home, 'files')).length === 0);
  });

  test('a preview has every value of the form, and the console shows none reversed', async () => {
    const others = `${box('Copy to', 'cc', 'value="boss@example.test"')}${box('Remark', 'remark')}
      <p><label>Account <select name="account">${opts('Savings', 'Current')}</select></label><label><input type="checkbox" name="monthly" checked> Monthly</label>
      <input type="hidden" name="fee" value="4.50"><input type="hidden" name="csrf" value="c4n4ry">`;
    const transfer = site.serve(
      form(box('Amount', 'amount') + others, `<form>${box('Search', 'q', 'value="old"')}</form>`),
    );
    await wbt.import(
      definitionOf('transfer', [navigate(transfer.url), fill('Amount', '{{amount}}'), SAVE], {
        ...SUPERVISED,
        ...text('amount'),
      }),
    );
    expect((await wbt.run('transfer', { amount: '12' }, { dry_run: true })).preview).toEqual([
      { field: 'Amount', value: '12', from: 'tool' },
      { field: 'Copy to', value: 'boss@example.test', from: 'page' },
      { field: 'Account', value: 'Savings', from: 'page' },
      { field: 'Monthly', value: true, from: 'page' },
      { field: 'fee', value: '4.50', from: 'hidden' },
      { field: 'csrf', value: '[secret]', from: 'hidden' },
    ]);
    expect((await wbt.cli(['run', 'transfer', '--set', 'amount=12', '--dry-run'])).stdout).toMatch(
      /Amount \(from the tool\) +12\n +Copy to \(from the page\)/,
    );

    const { request } = await execute(agent, 'transfer', { amount: '\u202e0001' });
    const tab = await owner.open(request.id);
    await tab.getByRole('button', { name: 'Preview' }).click();
    await tab.getByText('Already in the form, and sent too').waitFor();
    await inspectScreen(tab, 'approval-with-preview');
    expect(await tab.getByLabel('Amount').inputValue()).toBe('\ufffd0001');
    expect(await tab.locator('body').innerText()).not.toContain('\u202e');
    await owner.closeTabs();
    await wbt.reject(request);
    expect(transfer.sent()).toEqual([]);
  });
});

describe('a no takes effect at once', () => {
  /** Three calls of a tool: one at its form, which is held there until `release`, and two in the queue. */
  async function queued(name, by) {
    let release;
    const released = new Promise((resolve) => {
      release = resolve;
    });
    const served = site.serve(() => released.then(() => page(form(box('Note', 'note')))));
    await wbt.import(definitionOf(name, [navigate(served.url), fill('Note', '{{note}}'), SAVE], text('note')));
    const calls = Promise.allSettled(['a', 'b', 'c'].map((note) => execute(by, name, { note })));
    const runs = async () => (await wbt.operate('runs', { q: name })).runs;
    await eventually(async () => (await runs()).length === 3 && site.received.some(({ path }) => path === served.path));
    return async () => {
      release();
      await calls;
      return { statuses: (await runs()).map(({ status }) => status), sent: served.sent() };
    };
  }

  test.each([
    ['revoked', ['token', 'revoke', 'revoked']],
    ['limited', ['token', 'rights', 'limited', 'teach']],
    ['watched', ['mode', 'watched', 'supervised']],
    ['dropped', ['remove', 'dropped', '--yes']],
  ])('the runs of what is %s send nothing, and the command says so', async (name, command) => {
    const end = await queued(name, await wbt.httpAgent(name));
    expect((await wbt.cli(command)).stdout).toContain('That stopped 3 runs before anything was sent.');
    expect(await end()).toEqual({ statuses: ['cancelled', 'cancelled', 'cancelled'], sent: [] });
  });

  test('a revoked client has nothing left to approve', async () => {
    const client = await wbt.httpAgent('asker');
    const { request } = await execute(client, 'transfer', { amount: '5' });
    const { request: wish } = await client.call('wbt_manage', { action: 'remove', wbt: 'transfer' });
    expect((await wbt.operate('token_revoke', { name: 'asker' })).withdrawn.sort()).toEqual(
      [request.id, wish.id].sort(),
    );
    await expect(wbt.approve(request)).rejects.toThrow('withdrawn');
  });

  test('a run that has written sees how that ends, and makes no further write', async () => {
    let revoked;
    const second = site.serve(form(box('Note', 'note')));
    const first = site.serve(form(box('Note', 'note')), async () => {
      revoked = await wbt.operate('token_revoke', { name: 'twice' });
      return page('<p role="status">Saved.</p>');
    });
    await wbt.import(
      definitionOf(
        'two_forms',
        [first, second].flatMap(({ url }) => [navigate(url), fill('Note', 'a'), SAVE]),
      ),
    );
    const result = await execute(await wbt.httpAgent('twice'), 'two_forms', {});
    expect(result).toMatchObject({ status: 'cancelled', written: 'yes', message: expect.stringContaining('revoked') });
    expect([revoked.had_written, first.sent(), second.sent()]).toEqual([[result.run_id], [{ note: 'a' }], []]);
  });
});
