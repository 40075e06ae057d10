import { afterAll, beforeAll, beforeEach, expect, inject, test } from 'vitest';
import { settableClock } from '../support/clock.js';
import { click, collect, definitionOf, navigate, useWbt } from '../support/fixtures.js';
import { startLedger } from '../support/ledger.js';
import { page } from '../support/site.js';
import { eventually } from '../support/wbt.js';

const HOUR = { 'retry-after': '3600' };
const clock = settableClock(inject('scratch'), '2031-03-03T08:00:00Z');
const wbt = useWbt({ settings: { step_seconds: 1, parallel_runs: 1 }, env: clock.env });
const ledger = await startLedger();
afterAll(() => ledger.close());

beforeAll(async () => {
  await wbt.addAccount('ledger', ledger);
  await wbt.import(ledger.definition('entry', { verifies: false }));
  await wbt.import(ledger.definition('checked_entry'));
  await wbt.import(
    definitionOf('heading', [navigate(ledger.url), collect('heading', 'css=h1')], { account: 'ledger' }),
  );
});
beforeEach(() => {
  ledger.sendsByScript = false;
});

const start = (name, parameters = {}) => wbt.operate('run_start', { wbt: name, revision: 1, parameters });
const until = ({ run_id }, isDone) =>
  eventually(async () => ((now) => isDone(now) && now)(await wbt.operate('wbt_run_status', { run_id })));
const waiting = (run) => until(run, ({ resumes_at }) => resumes_at);
const ended = (run) => until(run, ({ status }) => !['queued', 'running', 'waiting'].includes(status));
const busy = (status, headers) => (request) => request.reply(status, page('<h1>Slow down</h1>'), headers);

/** Answers the first time as `first` does, and from then on as `usual`. */
function once(first, usual) {
  const answers = [first];
  return (request) => (answers.shift() ?? usual)(request);
}
const turnAway = (reference, first) =>
  ledger.faults.set(
    reference,
    once(first, ({ save, confirm }) => confirm(save())),
  );

/** Moves the clock to the end of a run's wait, and gives the run as it ends. */
async function afterWait(run) {
  clock.set((await waiting(run)).resumes_at);
  return ended(run);
}

test('a row that gets a 429 holds up the batch and the other runs of its account, and is then sent again', async () => {
  turnAway('B', busy(429, HOUR));
  const file = wbt.file('rows.csv', 'reference\nA\nB\nC\nD\n');
  const command = wbt.cli(['run', 'entry', '--each', file, '--json']);
  const row = await Promise.race([
    eventually(async () => (await wbt.operate('runs')).runs.find(({ resumes_at }) => resumes_at)),
    command.then(({ stdout, stderr }) => ({ message: stdout + stderr })),
  ]);
  expect(row.message).toContain('has asked WBT to wait until');
  const [{ batch_id }] = (await wbt.operate('batches')).batches;
  await eventually(async () => (await wbt.operate('batch_status', { batch_id })).resumes_at === row.resumes_at);
  const asked = ledger.received.length;
  const read = await waiting(await start('heading'));
  await expect(wbt.operate('account_login', { name: 'ledger' })).rejects.toThrow('asked WBT to wait');
  expect([read.resumes_at, ledger.received.length]).toEqual([row.resumes_at, asked]);

  const elsewhere = definitionOf('other', [navigate(ledger.serve('<p>Town: Leeds</p>').url), collect('town', 'Town')]);
  expect((await wbt.tryOut(elsewhere)).status).toBe('succeeded');
  expect([await afterWait(read), await command]).toMatchObject([{ status: 'succeeded' }, { code: 0 }]);
  expect(ledger.entries.map(({ reference }) => reference)).toEqual(['A', 'B', 'C', 'D']);
});

test('a batch that is stopped during a wait ends at once, and its row is not sent later', async () => {
  turnAway('E', busy(429, HOUR));
  const { batch_id } = await wbt.operate('batch_start', {
    wbt: 'entry',
    path: wbt.file('more.csv', 'reference\nE\nF\n'),
  });
  const { resumes_at } = await eventually(async () =>
    ((now) => now.resumes_at && now)(await wbt.operate('batch_status', { batch_id })),
  );
  await wbt.operate('batch_cancel', { batch_id });
  await eventually(async () => (await wbt.operate('batch_status', { batch_id })).status !== 'running');
  clock.set(resumes_at);
  expect([(await wbt.run('heading')).status, ledger.attempts('E'), ledger.attempts('F')]).toEqual(['succeeded', 1, 0]);
});

test('a wait that is given as a date, to a script, outlasts a restart', async () => {
  ledger.sendsByScript = true;
  turnAway(
    'dated',
    busy(429, { date: 'Mon, 01 Jan 2001 10:00:00 GMT', 'retry-after': 'Mon, 01 Jan 2001 12:00:00 GMT' }),
  );
  clock.set('2031-03-04T08:00:00Z');
  const run = await waiting(await start('entry', { reference: 'dated' }));
  expect(run.resumes_at).toMatch(/^2031-03-04T10:0/);
  await wbt.stop();
  expect([(await waiting(run)).resumes_at, ledger.attempts('dated')]).toEqual([run.resumes_at, 1]);
  expect([(await afterWait(run)).status, ledger.saved('dated')]).toEqual(['succeeded', 1]);
});

test.each([
  ['is sent again once the read-back shows that it was not saved', 'lost', () => undefined, 2],
  ['is not sent again if it was saved', 'kept', ({ save }) => save(), 1],
])('a form that gets a 503 with a wait %s', async (_name, reference, store, attempts) => {
  turnAway(reference, (request) => busy(503, HOUR)(request, store(request)));
  expect(await afterWait(await start('checked_entry', { reference }))).toMatchObject({ status: 'succeeded' });
  expect([ledger.attempts(reference), ledger.saved(reference)]).toEqual([attempts, 1]);
});

test('with no read-back such a form stays in doubt, and a run that waits behind it can be cancelled', async () => {
  turnAway('blind', (request) => busy(503, HOUR)(request, request.save()));
  const run = await waiting(await start('entry', { reference: 'blind' }));
  const next = await waiting(await start('heading'));
  await wbt.operate('wbt_run_cancel', { run_id: next.run_id });
  expect((await ended(next)).status).toBe('cancelled');
  expect([await afterWait(run), ledger.attempts('blind')]).toMatchObject([{ written: 'maybe' }, 1]);
});

test('a form that is saved, and leads to a 429, is looked up after the wait', async () => {
  const limited = ledger.serve(busy(429, HOUR));
  turnAway('led', ({ save, redirect }) => redirect(limited.path, save()));
  expect(await afterWait(await start('checked_entry', { reference: 'led' }))).toMatchObject({ verified: 'read_back' });
  expect(ledger.attempts('led')).toBe(1);
});

test('a page of a list, and that of one row, are asked for again after their waits', async () => {
  const table = (...names) =>
    `<h2>Towns</h2><table><tr><th>Town${names.map((name) => `<tr><td><a href="/${name}">${name}</a>`).join('')}</table>`;
  const second = ledger.serve(once(busy(429, HOUR), () => page(table('York'))));
  const first = ledger.serve(`${table('Leeds', 'Hull')}<a rel="next" href="${second.path}">Next</a>`);
  const river = (name) => () => page(`<p>River: ${name}</p>`);
  Object.assign(ledger.routes, {
    'GET /Leeds': river('Aire'),
    'GET /Hull': once(busy(503, HOUR), river('Humber')),
    'GET /York': river('Ouse'),
  });
  const rivers = { do: 'each', of: '{{towns}}', steps: [click('{{item.Town}}'), collect('river', 'River')] };
  await wbt.import(definitionOf('towns', [navigate(first.url), collect('towns', 'Towns', { as: 'table' }), rivers]));
  const run = await waiting(await start('towns'));
  clock.set(run.resumes_at);
  await until(run, ({ resumes_at }) => resumes_at > run.resumes_at);
  const { data, complete } = await afterWait(run);
  expect([data.towns.map(({ river }) => river), complete]).toEqual([['Aire', 'Humber', 'Ouse'], true]);
});

test('a counter of visits that is turned away holds nothing up', async () => {
  ledger.routes['GET /count'] = busy(429, HOUR);
  const { url } = ledger.serve('<p>Town: Leeds</p><script>fetch("/count")</script>');
  await wbt.import(definitionOf('counted', [navigate(url), collect('town', 'Town')]));
  expect([await wbt.run('counted'), await wbt.run('counted')]).toMatchObject([
    { status: 'succeeded' },
    { status: 'succeeded' },
  ]);
});

test('a form that is turned away every time is given up, with nothing written', async () => {
  ledger.faults.set('never', busy(429, HOUR));
  let run = await start('entry', { reference: 'never' });
  for (let waits = 0; waits < 5; waits += 1) {
    const { resumes_at = '' } = run;
    run = await until(run, (now) => now.resumes_at > resumes_at);
    clock.set(run.resumes_at);
  }
  expect([await ended(run), ledger.attempts('never')]).toMatchObject([{ status: 'failed', written: 'no' }, 6]);
});
