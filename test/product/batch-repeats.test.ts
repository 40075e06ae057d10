import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeAll, beforeEach, expect, inject, test } from 'vitest';
import { ENTRY_FILE } from '../../dist/base/installation.js';
import { settableClock } from '../support/clock.js';
import { definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { page, startSite } from '../support/site.js';
import { atTerminal } from '../support/terminal.js';
import { eventually } from '../support/wbt.js';

// Whether a file is one that was run before, a mended one, or a new one that has some of the same rows.

const clock = settableClock(inject('scratch'), new Date().toISOString());
const wbt = useWbt({ env: clock.env });
const FORM = page(`<form method="post"><label>Payee <input name="payee"></label>
  <label>Amount <input name="amount"></label> <button>Save</button></form>`);
let isRefusing = false;
const site = await useSite(
  startSite({
    'GET /': FORM,
    'POST /': ({ reply }) =>
      isRefusing
        ? reply(422, `${FORM}<p role="alert">The books are closed.</p>`)
        : page('<p role="status">It was saved.</p>'),
  }),
);

let counted = 0;
/** What the site has received since the last look. */
function received() {
  const posts = site.posts('/').slice(counted);
  counted += posts.length;
  return posts.map(({ fields }) => `${fields.payee} ${fields.amount}`);
}

beforeAll(() => {
  const steps = [navigate(`${site.origin}/`), fill('Payee', '{{payee}}'), fill('Amount', '{{amount}}'), submit('Save')];
  const inputs = [
    { name: 'payee', type: 'text' },
    { name: 'amount', type: 'number' },
    { name: 'pin', type: 'text', secret: true, required: false },
  ];
  return wbt.import(definitionOf('pay', steps, { inputs }));
});
beforeEach(() => void received());

const csv = (rows: string[]) => ['payee,amount', ...rows, ''].join('\n');

const ended = (batch_id: string) =>
  eventually(() => wbt.operate('batch_status', { batch_id }).then((batch) => batch.status !== 'running' && batch));

/** Runs a file to its end, and gives what was asked instead, if anything was. */
async function run(name: string, rows: string[], answers = {}) {
  const { batch_id, faults } = await wbt.operate('batch_start', {
    wbt: 'pay',
    path: wbt.file(name, csv(rows)),
    ...answers,
  });
  if (batch_id) await ended(batch_id);
  return faults.map(({ row, ask }) => `${row} ${ask}`);
}

test('a corrected slip makes no second record, and is asked about once', async () => {
  await run('slip.csv', ['Marlow,41', 'Tindal,17']);
  const mended = ['Marlow,41', 'Tindall,17', 'Usher,9'];
  expect(await run('slip.csv', mended)).toEqual(['3 changed']);
  expect(received()).toEqual(['Marlow 41', 'Tindal 17']);
  const rows = await wbt.json('run', 'pay', '--each', 'slip.csv', '--changed', 'skip');
  expect(rows[1]).toMatchObject({ repeated: true, message: expect.stringContaining('earlier with payee "Tindal"') });
  expect(await run('slip.csv', mended)).toEqual([]);
  expect(received()).toEqual(['Usher 9']);
});

test("next month's file is asked about the row that it repeats, and sends it once", async () => {
  await run('march.csv', ['Landlord,900', 'Baker,12']);
  received();
  const april = ['Landlord,900', 'Florist,31'];
  expect(await run('april.csv', april)).toEqual(['2 repeats']);
  for (const _time of [1, 2]) expect(await run('april.csv', april, { repeats: 'send' })).toEqual([]);
  expect(await run('march.csv', ['Landlord,900', 'Baker,12'], { repeats: 'send' })).toEqual([]);
  expect(received()).toEqual(['Landlord 900', 'Florist 31']);
  expect(await run('april.csv', ['Landlord,900', 'Glazier,75'])).toEqual(['2 repeats']);
});

test('a repeat that was agreed to, and that the site refused, is sent when its file is run again', async () => {
  await run('may.csv', ['Insurer,88']);
  isRefusing = true;
  await run('june.csv', ['Insurer,88', 'Plumber,19'], { repeats: 'send' });
  isRefusing = false;
  received();
  for (const _time of [1, 2]) expect(await run('june.csv', ['Insurer,88', 'Plumber,19'])).toEqual([]);
  expect(received()).toEqual(['Insurer 88', 'Plumber 19']);
});

test('a piped list that has ended is new the next time, so a reopened item is not skipped', async () => {
  const pipe = (...flags: string[]) => wbt.cli(['run', 'pay', '--each', '-', ...flags], { input: csv(['Reopened,7']) });
  await pipe();
  expect(await pipe()).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^Row 2: The same row was written.*--repeats send/),
  });
  expect((await pipe('--repeats', 'send')).code).toBe(0);
  expect(received()).toEqual(['Reopened 7', 'Reopened 7']);
});

test('a terminal asks row by row', async () => {
  await run('one.csv', ['Gas,60', 'Water,25']);
  received();
  const terminal = atTerminal(wbt, 'run', 'pay', '--each', wbt.file('two.csv', csv(['Gas,60', 'Water,25', 'Coal,3'])));
  await terminal.shows(/Choose row by row/);
  terminal.type('\x1b[A\r');
  await terminal.shows(/Which are to be sent/);
  terminal.type('\x1b[B \r');
  expect((await terminal.ended()).code).toBe(0);
  expect(received()).toEqual(['Water 25', 'Coal 3']);
});

test('a results file sends nothing again, whatever its values begin with', async () => {
  await wbt.json('run', 'pay', '--each', wbt.file('signs.csv', csv(["'=1+1,101", "'-x,-102", "'+49,103"])));
  expect(received()).toEqual(["'=1+1 101", "'-x -102", "'+49 103"]);
  const rows = await wbt.json('run', 'pay', '--each', 'signs.results.csv');
  expect(rows.map(({ repeated, parameters }) => repeated && parameters.payee)).toEqual(["'=1+1", "'-x", "'+49"]);
  expect(received()).toEqual([]);
});

test('a value for all rows reaches the site with its columns filled in', async () => {
  await wbt.json(
    'run',
    'pay',
    '--each',
    wbt.file('mails.csv', 'from,amount\nIda,77\n'),
    '--set',
    'payee=From {{from}}',
  );
  expect(received()).toEqual(['From Ida 77']);
});

test('a secret is named in no question, and kept by no preview', async () => {
  await run('secret.csv', ['Vault,55'], { parameters: { pin: 'first-pin' } });
  const order = { wbt: 'pay', path: join(wbt.folder, 'secret.csv'), parameters: { pin: 'second-pin' } };
  const { faults } = await wbt.operate('batch_check', order);
  expect(faults).toMatchObject([{ ask: 'changed', message: expect.stringContaining('with pin') }]);
  const { batch_id } = await wbt.operate('batch_start', { ...order, changed: 'send', dry_run: true });
  const { options } = await ended(batch_id);
  expect(options).toMatchObject({ path: order.path, changed: 'send' });
  expect(JSON.stringify([faults, options])).not.toMatch(/-pin/);
});

test('a file that grows is known long after its results have gone', async () => {
  await run('year.csv', ['Spring,211']);
  clock.set(new Date(Date.now() + 400 * 86_400_000).toISOString());
  await run('other.csv', ['Elsewhere,1']);
  expect(await run('year.csv', ['Spring,211', 'Summer,307'])).toEqual([]);
  expect(received()).toEqual(['Spring 211', 'Elsewhere 1', 'Summer 307']);
});

test('a command that follows a batch does not start a stopped server', async () => {
  const rows = Array.from({ length: 200 }, (_, index) => `Many ${index},${index + 1000}`);
  const args = [ENTRY_FILE, 'run', 'pay', '--each', wbt.file('many.csv', csv(rows))];
  const command = spawn(process.execPath, args, { env: { ...process.env, ...wbt.env } });
  const ending = Promise.all([once(command, 'exit'), text(command.stderr)]);
  await eventually(() => site.posts('/').length > counted + 1);
  // The command is held until the server has answered it and gone, so that its next call finds none.
  command.kill('SIGSTOP');
  received();
  await eventually(() => site.posts('/').length > counted + 1);
  await wbt.stop().finally(() => command.kill('SIGCONT'));
  expect(await ending).toEqual([[1, null], expect.stringContaining('same command again')]);
  expect(existsSync(join(wbt.home, 'server.json'))).toBe(false);
});
