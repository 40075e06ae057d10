import { afterEach, beforeAll, expect, inject, test } from 'vitest';
import { settableClock } from '../support/clock.js';
import { definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { CREDENTIALS, codeForm, puzzle, startGatehouse } from '../support/gatehouse.js';
import { page } from '../support/site.js';
import { eventually } from '../support/wbt.js';

const FORM = '<form method="post"><label>Note <input name="note"></label><button>Save</button></form>';
const SAVED = page('<p role="status">Saved.</p>');

const clock = settableClock(inject('scratch'), '2031-01-01T08:00Z');
const wbt = useWbt({ env: clock.env });
const gate = await useSite(
  startGatehouse((own) => {
    const guarded = (request) => (own.isIn(request) ? page(FORM) : request.redirect('/login'));
    return {
      'POST /in': ({ redirect }) => redirect('/second'),
      'GET /second': page(codeForm('<p>We sent a code to your phone.</p>')),
      'POST /code': (request) => own.admit(request),
      'GET /note': guarded,
      'GET /last': guarded,
      'POST /last': () => {
        own.sessions.clear();
        return SAVED;
      },
    };
  }),
);

const save = (url, note) => [navigate(url), fill('Note', note), submit('Save')];
const notes = () => gate.posts().flatMap(({ fields }) => fields.note ?? []);
const asked = (kind) => eventually(async () => (await wbt.requests()).find((request) => request.kind === kind));
const giveCode = async () => wbt.operate('wbt_answer', { request_id: (await asked('code')).id, code: '123456' });
const statusOf = ({ run_id }) => wbt.operate('wbt_run_status', { run_id });
const endOf = (run) =>
  eventually(async () => {
    const now = await statusOf(run);
    return !['queued', 'running', 'waiting'].includes(now.status) && now;
  });

beforeAll(async () => {
  await wbt.addAccount('gate', { url: gate.url, ...CREDENTIALS });
  const rest = { account: 'gate', inputs: [{ name: 'note', type: 'text' }] };
  await wbt.import(definitionOf('note', save(`${gate.origin}/note`, '{{note}}'), rest));
  const both = [...save(`${gate.origin}/last`, 'first'), ...save(`${gate.origin}/note`, 'second')];
  await wbt.import(definitionOf('both', both, { account: 'gate' }));
});
afterEach(() => {
  gate.sessions.clear();
  gate.received.length = 0;
});

test("a batch's row, and a scheduled run in line behind it, outlast a stop and a kill with one request", async () => {
  const schedule = { wbt: 'note', cron: '0 9 * * *', time_zone: 'UTC', parameters: { note: 'scheduled' } };
  await wbt.operate('schedule_add', schedule);
  const { code } = await wbt.cli(['run', 'note', '--each', wbt.file('notes.csv', 'note\nrow one\nrow two\n')]);
  expect(code).toBe(3);
  clock.set('2031-01-01T09:00Z');
  const firing = await eventually(async () => (await wbt.operate('schedule_get', { schedule: 'note' })).last_firing);
  for (const way of ['stop', 'crash']) {
    const old = await asked('code');
    await wbt[way]();
    const renewed = await asked('code');
    expect([renewed.id === old.id, await wbt.requests(), notes()]).toEqual([false, [renewed], []]);
  }
  await giveCode();
  expect((await endOf(firing)).status).toBe('succeeded');
  const [{ batch_id }] = (await wbt.operate('batches')).batches;
  await eventually(async () => (await wbt.operate('batch_status', { batch_id })).status !== 'running');
  expect(await wbt.operate('batch_status', { batch_id })).toMatchObject({
    status: 'finished',
    counts: { succeeded: 2, remaining: 0 },
  });
  expect(notes()).toEqual(['row one', 'scheduled', 'row two']);
  await wbt.operate('schedule_remove', { schedule: 'note' });
});

test('a run that waits between two writes goes on with the second', async () => {
  const run = await wbt.run('both');
  await giveCode();
  await eventually(() => notes().length === 1);
  for (const way of ['crash', 'stop']) {
    await asked('code');
    await eventually(async () => (await statusOf(run)).status === 'waiting');
    await wbt[way]();
  }
  await giveCode();
  expect(await endOf(run)).toMatchObject({ status: 'succeeded', written: 'yes' });
  expect(notes()).toEqual(['first', 'second']);
});

test("a form that waits for the owner's hand is filled in again, and sent once", async () => {
  let guard = puzzle('');
  const form = gate.serve(() => page(FORM.replace('<button>', `${guard}<button>`)));
  const run = await wbt.tryOut(definitionOf('puzzled', save(form.url, 'by hand')));
  expect(run.request.kind).toBe('takeover');
  await wbt.stop();
  guard = '';
  expect([(await endOf(run)).status, notes(), await wbt.requests()]).toEqual(['succeeded', ['by hand'], []]);
});

test('a run whose request has lapsed while the server was down is not begun again', async () => {
  const run = await wbt.run('note', { note: 'stale' });
  await wbt.stop();
  clock.set('2031-01-05T09:00Z');
  expect(await endOf(run)).toMatchObject({ status: 'cancelled', message: expect.stringContaining('within a day') });
  expect([gate.sent('/in').length, notes(), await wbt.requests()]).toEqual([1, [], []]);
});
