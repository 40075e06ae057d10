import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { ENTRY_FILE } from '../../dist/base/installation.js';
import { inspectScreen, PHONE, useOwnersBrowser } from '../support/console.js';
import { collect, definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { page, startSite } from '../support/site.js';
import { runProgram } from '../support/wbt.js';

const CONTROLS = /(?![\r\n])\p{Cc}/u;
const MEMO = 'a\u001b[2Jb\u009b2Jc';
const PIN = 'pin-73914-secret';
const wbt = useWbt();
const site = await useSite(startSite());
const owner = await useOwnersBrowser(wbt);
const bills = site.serve(`<p>Memo: ${MEMO}</p><h2>Bills</h2><table><tr><th>Payee<th>Sum
  <tr><td>Łukasz Müller<td>-5.00<tr><td>Bo<td>7.50</table>`);
const desk = site.serve(
  '<form method="post"><label>Payee <input name="payee"></label><label>PIN <input name="pin"></label><button>Pay</button>',
  ({ fields, reply }) =>
    fields.payee === 'Nobody'
      ? reply(422, page('<p role="alert">Error: no such payee.</p>'))
      : page('<p role="status">Saved. Thank you.</p>'),
);
const dayOf = (offset) => new Date(Date.now() + offset * 86_400_000).toLocaleDateString('sv');
let agent;
let reading;
let need;

const problem = (problem_id) => agent.call('wbt_problem', { action: 'get', problem_id });
const pay = (payee, rest) => wbt.run('pay', { payee, pin: PIN }, { problem_id: need, ...rest });

beforeAll(async () => {
  agent = await wbt.httpAgent('helper');
  const steps = [navigate(bills.url), collect('memo', 'Memo'), collect('bills', 'Bills', { as: 'table' })];
  reading = await wbt.tryOut(definitionOf('read_bills', steps));
  const inputs = [
    { name: 'payee', type: 'text' },
    { name: 'pin', type: 'text', secret: true },
  ];
  const paying = [navigate(desk.url), fill('Payee', '{{payee}}'), fill('PIN', '{{pin}}'), submit('Pay')];
  await wbt.import(definitionOf('pay', paying, { inputs }));
  need = (await agent.call('wbt_problem', { action: 'open', text: 'Pay the bill that is due' })).problem_id;
});

describe('the command line', () => {
  test('gives a file the mark, and a pipe none', async () => {
    const rows = 'Payee,Sum,memo\r\nŁukasz Müller,-5.00,a\ufffd[2Jb\ufffd2Jc\r\nBo,7.50,a\ufffd[2Jb\ufffd2Jc\r\n';
    const command = ['-c', '"$@" > bills.csv', 'sh', process.execPath, ENTRY_FILE, 'runs', reading.run_id, '--csv'];
    await runProgram('sh', command, { cwd: wbt.folder, env: { ...process.env, ...wbt.env } });
    expect(readFileSync(join(wbt.folder, 'bills.csv'), 'utf8')).toBe(`\ufeff${rows}`);
    expect((await wbt.cli(['runs', reading.run_id, '--csv'])).stdout).toBe(rows);
  });

  test("prints none of a page's control characters, and JSON still has them", async () => {
    const [words, json] = await Promise.all([[], ['--json']].map((flag) => wbt.cli(['runs', reading.run_id, ...flag])));
    expect(words.stdout + json.stdout).not.toMatch(CONTROLS);
    expect(JSON.parse(json.stdout).data.memo).toBe(MEMO);
  });

  test('refuses a setting that cannot work', async () => {
    const { code, stderr } = await wbt.cli(['config', 'set', 'download_folder', 'bills.csv']);
    expect([code, stderr]).toEqual([2, expect.stringContaining('bills.csv is not a folder')]);
  });
});

describe('a problem', () => {
  test('that was opened for a read is resolved by it', async () => {
    expect(await problem(reading.problem_id)).toMatchObject({ status: 'resolved', single_run_id: reading.run_id });
  });

  test('that states a need is resolved by its write, and says so only while that holds', async () => {
    const standing = async () => {
      const { status, state, solution_summary } = await problem(need);
      return [status, state, solution_summary];
    };
    await wbt.run('read_bills', {}, { problem_id: need });
    expect(await standing()).toEqual(['open', 'collected', undefined]);
    expect((await problem(need)).data.bills).toHaveLength(2);
    await pay('Bo');
    await pay('Cy', { dry_run: true });
    expect(await standing()).toEqual(['resolved', 'resolved', 'pay: Saved. Thank you.']);
    await pay('Nobody');
    expect(await standing()).toEqual(['open', 'went_wrong', undefined]);
    expect(desk.sent().map(({ payee }) => payee)).toEqual(['Bo', 'Nobody']);
  });
});

describe('runs are found', () => {
  const find = (search) => agent.call('wbt_manage', { action: 'runs', ...search });

  test('by an agent, by a value and by date', async () => {
    const found = { name: 'Payee', value: 'Łukasz Müller' };
    expect(await find({ q: 'łukasz muller', from: dayOf(-1), to: dayOf(0) })).toMatchObject({
      total: 2,
      runs: [{ found }, { run_id: reading.run_id, wbt: 'read_bills', found }],
    });
    for (const search of [{ q: 'Müller', wbt: 'pay' }, { from: dayOf(1) }, { to: dayOf(-2) }])
      expect(await find(search)).toMatchObject({ total: 0, runs: [] });
    expect((await find({ from: '2031-02-30' })).message).toContain('This must be a day');
    expect((await agent.call('wbt_manage', { action: 'pin' })).message).toBe('wbt: This is required.');
  });

  test('by no secret, sealed or not', async () => {
    for (const q of [PIN, 'wbt-sealed']) expect((await wbt.operate('runs', { q })).total).toBe(0);
  });

  test('at the command line', async () => {
    const { stdout } = await wbt.cli(['runs', '--find', 'müller', '--from', dayOf(-1), '--to', dayOf(1)]);
    expect(stdout.match(/read_bills +succeeded +Payee: Łukasz Müller/g)).toHaveLength(2);
  });
});

describe('the console', () => {
  let tab;
  const shows = (text) => tab.getByText(text).first().waitFor();
  const visit = (path) => tab.goto(`${wbt.server.url}/#${path}`);

  beforeAll(async () => {
    tab = await owner.open();
  });

  test('finds runs by a value and by date', async () => {
    await visit('/runs');
    await tab.getByRole('searchbox').fill('müller');
    await tab.getByLabel('From').fill(dayOf(-1));
    await shows('Payee: Łukasz Müller');
    await inspectScreen(tab, 'runs-found');
    await tab.getByLabel('To', { exact: true }).fill(dayOf(-2));
    await shows('The last day must not be before the first.');
    await tab.getByLabel('From').fill('');
    await shows('No run matches');
  });

  test('tells a problem as one story, and shows a single run as that run', async () => {
    await visit('/problems');
    await shows('3 runs of read_bills, pay');
    expect(await tab.locator('.rows > li').allInnerTexts()).toEqual([expect.stringContaining('Went wrong')]);
    await inspectScreen(tab, 'problem-list');
    await tab.getByRole('link', { name: /Pay the bill/ }).click();
    await shows('no such payee');
    expect(await tab.locator('.history .badge').allInnerTexts()).toEqual([
      'Succeeded',
      'Succeeded',
      'Previewed',
      'Refused',
    ]);
    expect(await tab.locator('main').innerText()).not.toMatch(/resolved/i);
    await inspectScreen(tab, 'problem-story');

    await visit(`/problems/${reading.problem_id}`);
    await tab.getByRole('heading', { name: 'read_bills', level: 1 }).waitFor();
    await tab.getByText('Add a note').click();
    await tab.getByLabel('A note').fill('Ask about the refund.');
    await inspectScreen(tab, 'single-run');
    await tab.getByRole('button', { name: 'Add the note' }).click();
    await shows('You added a note');
  });

  test('refuses a slip in a number, and keeps the setting', async () => {
    await wbt.configure('keep_days', 90);
    await visit('/settings/general');
    await tab.getByLabel('Days to keep records').fill('9-0');
    await tab.keyboard.press('Enter');
    await shows('a whole number from 1 to 3650');
    expect((await wbt.operate('config_list')).settings.keep_days).toBe(90);
  });

  test.each([320, 360, PHONE.viewport.width])('keeps the words of the bottom bar whole at %i pixels', async (width) => {
    await tab.setViewportSize({ width, height: 700 });
    const lines = await tab.locator('nav .entry-name').evaluateAll((names) =>
      names.map((name) => {
        const range = document.createRange();
        range.selectNodeContents(name);
        const [word, entry] = [range, name.parentElement].map((part) => part.getBoundingClientRect());
        const fits = word.left >= entry.left && word.right <= Math.min(entry.right, innerWidth);
        return fits && range.getClientRects().length;
      }),
    );
    expect([lines, owner.faults]).toEqual([[1, 1, 1, 1, 1, 1], []]);
  });
});
