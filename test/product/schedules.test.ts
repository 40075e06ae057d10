import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, inject, test } from 'vitest';
import type { FiringView, ScheduleView } from '../../src/runs/schedules/views.js';
import { pair, startBotApi } from '../support/bot-api.js';
import { settableClock } from '../support/clock.js';
import { inspectScreen, useOwnersBrowser } from '../support/console.js';
import { collect, definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { page, startSite } from '../support/site.js';
import { eventually } from '../support/wbt.js';

const programs = mkdtempSync(join(inject('scratch'), 'programs-'));
const notifySend = join(programs, 'notify-send');
writeFileSync(notifySend, '#!/bin/sh\necho "$3" >> "$0.calls"\n', { mode: 0o755 });
writeFileSync(`${notifySend}.calls`, '');

const clock = settableClock(inject('scratch'), '2031-01-01T00:00Z');
const api = await useSite(startBotApi());
const site = await useSite(startSite());
const wbt = useWbt({
  // By this clock a file is years old as soon as it is written, and upkeep would delete a run's download under it.
  settings: { keep_days: 3650 },
  env: {
    ...clock.env,
    WBT_TELEGRAM_API: api.url,
    WBT_NOTIFICATIONS: '',
    DISPLAY: ':987',
    PATH: `${programs}:${process.env.PATH}`,
  },
});
await wbt.json('webhook', 'set', `${site.origin}/hook`);
const phone = await pair(wbt, api);
const owner = await useOwnersBrowser(wbt);

const FORM = '<form method="post"><label>Note <input name="note"></label><button>Save</button></form>';
const DAILY = { cron: '0 9 * * *', time_zone: 'UTC', parameters: { note: '{{today}}' } };

function noteTaker(name: string, url: string, rest: object = {}): object {
  const steps = [navigate(url), fill('Note', '{{note}}'), submit('Save')];
  return definitionOf(name, steps, { inputs: [{ name: 'note', type: 'text' }], ...rest });
}

/** Publishes a WBT with a form of its own, and gives what that form has received. */
async function publish(name: string, rest: object = {}, onPost?: () => unknown): Promise<() => string[]> {
  const form = site.serve(FORM, onPost);
  await wbt.operate('import', { definition: noteTaker(name, form.url, rest) });
  return () => form.sent().map(({ note }) => note);
}

function shown(schedule: string): Promise<ScheduleView & { firings: FiringView[] }> {
  return wbt.operate('schedule_get', { schedule });
}

/** Sets the clock, and gives the firing at that time once it is at rest. */
function firingAt(schedule: string, due: string, now: string = due): Promise<FiringView> {
  clock.set(now);
  const isAtRest = ({ at, status }: FiringView): boolean =>
    Date.parse(at) === Date.parse(due) && !['queued', 'running'].includes(status);
  return eventually(async () => (await shown(schedule)).firings.find(isAtRest));
}

/** What the webhook has been told of a WBT. */
function hooked(name: string): string[] {
  return site.posts('/hook').flatMap(({ fields }) => (fields.data.wbt === name ? fields.type : []));
}

afterEach(async () => {
  await owner.closeTabs();
  for (const { schedule_id } of (await wbt.operate('schedule_list', {})).schedules)
    await wbt.operate('schedule_remove', { schedule: schedule_id });
  expect([...api.refused, ...owner.faults]).toEqual([]);
});

describe('each firing runs at most once', () => {
  test('through a crash in its write, a restart, and a clock that is set back and forward', async () => {
    let isAnswered = false;
    const notes = await publish('once', {}, () => (isAnswered ? page('<p role="status">Saved.</p>') : undefined));
    clock.set('2031-01-10T08:00Z');
    await wbt.operate('schedule_add', { wbt: 'once', ...DAILY, if_missed: 'run' });
    clock.set('2031-01-10T09:00Z');
    await eventually(() => notes().length === 1);
    await wbt.crash();
    isAnswered = true;
    expect(await firingAt('once', '2031-01-10T09:00Z')).toMatchObject({ status: 'unknown', written: 'maybe' });
    const doubt = await phone.next(/scheduled run of once went wrong.*may have been saved/s);
    expect(doubt.buttons.map(({ text }) => text)).toEqual(['It was saved', 'It was not saved']);

    await firingAt('once', '2031-01-14T09:00Z', '2031-01-14T20:00Z');
    await firingAt('once', '2031-01-11T09:00Z');
    await wbt.stop();
    clock.set('2031-01-10T08:59Z');
    for (const action of ['pause', 'resume']) await wbt.operate(`schedule_${action}`, { schedule: 'once' });
    clock.set('2031-01-10T09:00Z');
    await eventually(async () => (await shown('once')).next_firings[0]?.local === 'Sat 2031-01-11 09:00');
    await firingAt('once', '2031-01-15T09:00Z');
    expect(notes()).toEqual(['2031-01-10', '2031-01-14', '2031-01-11', '2031-01-15']);
  });

  test('in the hour that comes twice, with the dates of its own zone', async () => {
    const notes = await publish('twice');
    clock.set('2031-11-01T12:00Z');
    const plan = ['--cron', '30 1 * * *', '--time-zone', 'america/new_york', '--set', 'note=Up to {{today-1}}'];
    const preview = await wbt.cli(['schedule', 'add', 'twice', ...plan, '--dry-run']);
    expect(preview.stdout).toMatch(
      /At 01:30, every day, in America\/New_York:\n +Sun 2031-11-02 01:30 .*Up to 2031-11-01/,
    );
    await wbt.json('schedule', 'add', 'twice', ...plan);
    await firingAt('twice', '2031-11-02T05:30Z');
    clock.set('2031-11-02T06:30Z');
    expect((await shown('twice')).next_firings[0]?.at).toBe('2031-11-03T06:30:00.000Z');
    await firingAt('twice', '2031-11-03T06:30Z');
    expect(notes()).toEqual(['Up to 2031-11-01', 'Up to 2031-11-02']);
    expect((await shown('twice')).firings).toHaveLength(2);
  });
});

test('what was missed in sleep is not run and is told everywhere; a pause misses nothing', async () => {
  const notes = await publish('sleepy');
  clock.set('2032-01-01T08:00Z');
  await wbt.operate('schedule_add', { wbt: 'sleepy', ...DAILY });
  expect(await firingAt('sleepy', '2032-01-03T09:00Z', '2032-01-03T10:00Z')).toMatchObject({
    status: 'missed',
    count: 3,
  });
  await phone.next(/sleepy was missed.*3 firings up to this one were not run/s);
  await eventually(() => hooked('sleepy').includes('schedule.missed'));
  await eventually(() => readFileSync(`${notifySend}.calls`, 'utf8').includes('A scheduled run of sleepy was missed'));
  expect((await wbt.cli(['schedule'])).stdout).toMatch(/sleepy .*Sun 2032-01-04 09:00 +missed; 3 not run in 7 days/);

  await wbt.json('schedule', 'pause', 'sleepy');
  clock.set('2032-01-06T09:01Z');
  await wbt.json('schedule', 'resume', 'sleepy');
  await firingAt('sleepy', '2032-01-07T09:00Z');
  expect((await shown('sleepy')).firings.map(({ status }) => status)).toEqual(['succeeded', 'missed']);
  expect(notes()).toEqual(['2032-01-07']);
});

test('a supervised WBT still asks, and firings do not pile up behind its request', async () => {
  const notes = await publish('careful', { wbt_automation_mode: 'supervised' });
  const waiting = async (): Promise<{ id: string; message: string }[]> =>
    (await wbt.operate('wbt_requests', {})).requests;
  clock.set('2032-02-01T08:00Z');
  await wbt.operate('schedule_add', { wbt: 'careful', ...DAILY, cron: '0 9,10,11 * * *' });
  expect((await firingAt('careful', '2032-02-01T09:00Z')).status).toBe('waiting');
  expect((await firingAt('careful', '2032-02-01T10:00Z')).status).toBe('skipped');
  expect((await firingAt('careful', '2032-02-01T11:00Z')).status).toBe('skipped');
  expect((await firingAt('careful', '2032-02-02T09:00Z')).status).toBe('waiting');
  expect(await waiting()).toMatchObject([{ message: expect.stringMatching(/^A schedule wants to run.*2032-02-02/) }]);
  expect(notes()).toEqual([]);
  await phone.choose(/Approve this run.*2032-02-02/s, 'Approve');
  await phone.next(/scheduled run of careful succeeded/);
  expect(hooked('careful').filter((type) => type === 'schedule.skipped')).toHaveLength(1);

  await firingAt('careful', '2032-02-02T10:00Z');
  await wbt.json('schedule', 'remove', 'careful');
  expect(await waiting()).toEqual([]);
  expect(notes()).toEqual(['2032-02-02']);
  await expect(wbt.operate('token_create', { name: 'schedule' })).rejects.toThrow(/is taken/);
});

test('a data WBT notifies when its data changed, when it begins to fail, and when it works again', async () => {
  let price: string | undefined = '5';
  site.routes['GET /list.csv'] = ({ reply }) => reply(200, 'a,b', { 'content-type': 'text/csv' });
  const shop = site.serve(({ drop }) => (price ? page(`<p>Price: ${price}</p><a href="/list.csv">List</a>`) : drop()));
  const steps = [navigate(shop.url), collect('price', 'Price'), { do: 'download', name: 'list', target: 'List' }];
  await wbt.operate('import', { definition: definitionOf('price', steps) });
  clock.set('2032-03-01T00:30Z');
  await wbt.operate('schedule_add', { wbt: 'price', cron: '@hourly', notify: 'changes' });
  const statuses: string[] = [];
  for (const [index, next] of ['5', '5', undefined, undefined, '5', '6'].entries()) {
    price = next;
    statuses.push((await firingAt('price', `2032-03-01T0${index + 1}:00Z`)).status);
  }
  expect(statuses.join(' ')).toBe('succeeded succeeded failed failed succeeded succeeded');
  await phone.next(/The data of price has changed.*price: 6 \(was 5\)/s);
  await eventually(() => hooked('price').includes('schedule.changed'));
  expect(hooked('price')).toEqual([
    'run.finished',
    'schedule.failed',
    'run.finished',
    'schedule.succeeded',
    'schedule.changed',
  ]);
  expect(phone.messages.filter(({ text }) => /of price/.test(text))).toHaveLength(3);
});

test('a change alert gives its rows everywhere, and calls none removed on a list that was cut short', async () => {
  let [parts, total] = ['', 0];
  const rowsOf = () => parts.replace(/(\S+) (\d+)/g, '<tr><td>$1<td>$2');
  const shop = site.serve(() => page(`<table><tr><th>Part<th>Count${rowsOf()}</table><p>${total} results</p>`));
  await wbt.import(definitionOf('stock', [navigate(shop.url), collect('rows', 'Part', { as: 'table' })]));
  clock.set('2032-04-01T00:30Z');
  await wbt.operate('schedule_add', { wbt: 'stock', cron: '@hourly', notify: 'changes' });
  const hours = ['Bolt 4 Nut 4 Pin 4', 'Bolt 4 Nut 4', 'Bolt 4 Nut 4 Pin 4', '&lt;b>Cog 9 Bolt 4 Nut 2'];
  for (const [index, next] of hours.entries()) {
    [parts, total] = [next, 3];
    await firingAt('stock', `2032-04-01T0${index + 1}:00Z`);
  }
  await phone.next(/run of stock.*rows is not complete/s);
  expect((await phone.next(/data of stock has changed/)).text.split('\n').slice(2)).toEqual([
    'rows: 1 added, 1 changed, 1 removed.',
    'rows, added:',
    '• Part: <b>Cog · Count: 9',
    'rows, changed:',
    '• Part: Nut · Count: 2 (was 4)',
    'rows, removed:',
    '• Part: Pin · Count: 4',
  ]);
  await eventually(() => hooked('stock').includes('schedule.changed'));
  expect(hooked('stock')).toEqual(['schedule.succeeded', 'schedule.changed']);
  expect(site.posts('/hook').at(-1).fields.data.changes.lists).toMatchObject([
    {
      complete: true,
      added: [{ Part: '<b>Cog', Count: '9' }],
      changed: [{ before: { Part: 'Nut', Count: '4' }, after: { Part: 'Nut', Count: '2' } }],
      removed: [{ Part: 'Pin', Count: '4' }],
    },
  ]);

  const screen = await owner.open();
  await screen.getByRole('link', { name: 'Schedules' }).click();
  await screen.getByRole('link', { name: /stock/ }).click();
  await screen.getByRole('table', { name: 'Removed' }).waitFor();
  expect(await screen.getByRole('cell').allInnerTexts()).toEqual(['<b>Cog', '9', 'Nut', '4 → 2', 'Pin', '4']);
  await inspectScreen(screen, 'schedule-changes');
});

test('a schedule that keeps failing is in the Inbox once, until it works or is dismissed', async () => {
  let isUp = false;
  const shop = site.serve(({ reply }) => (isUp ? page('<p>Price: 5</p>') : reply(500, page('Down'))));
  await wbt.import(definitionOf('flaky', [navigate(shop.url), collect('price', 'Price')]));
  clock.set('2032-04-02T00:30Z');
  await wbt.operate('schedule_add', { wbt: 'flaky', cron: '@hourly' });
  const listed = async () => (await wbt.operate('inbox')).schedules.map(({ wbt }) => wbt);
  const listedAt = (hour) => firingAt('flaky', `2032-04-02T0${hour}:00Z`).then(listed);
  expect([await listedAt(1), await listedAt(2), await listedAt(3)]).toEqual([[], ['flaky'], ['flaky']]);
  expect((await wbt.cli(['inbox'])).stdout).toMatch(/schedule of flaky\)\nIts last 3 runs went wrong.*HTTP 500/);

  const screen = await owner.open();
  const entry = screen.getByRole('link', { name: /flaky.*Its last 3 runs went wrong/ });
  await entry.waitFor();
  await screen.getByRole('link', { name: `Inbox ${(await wbt.operate('inbox')).total}` }).waitFor();
  await inspectScreen(screen, 'inbox-schedule');
  await entry.click();
  await screen.getByRole('button', { name: 'Take it out of the Inbox' }).click();
  await screen.getByText('It needs you').waitFor({ state: 'detached' });
  expect([await listed(), await listedAt(4), await listedAt(5)]).toEqual([[], [], ['flaky']]);
  isUp = true;
  await wbt.run('flaky');
  expect(await listed()).toEqual([]);
});

test('parameters are checked when it is made, and again when its WBT changes or goes', async () => {
  const form = site.serve(FORM);
  const inputs = [
    { name: 'note', type: 'date' },
    { name: 'receipt', type: 'file', required: false },
  ];
  const steps = [navigate(form.url), fill('Note', '{{note}}'), fill('Receipt', '{{receipt}}'), submit('Save')];
  const { id } = await wbt.operate('import', { definition: definitionOf('dated', steps, { inputs }) });
  const add = (rest: object): Promise<ScheduleView> => wbt.operate('schedule_add', { wbt: 'dated', ...DAILY, ...rest });
  await expect(add({ parameters: {} })).rejects.toThrow(/note: This is required/);
  await expect(add({ parameters: { note: 'today' } })).rejects.toMatchObject({
    next: expect.stringMatching(/{{today}}/),
  });
  await expect(add({ notify: 'changes' })).rejects.toThrow(/Only a WBT that gets data/);
  const receipt = wbt.file('receipt.txt', 'paid');
  await expect(add({ parameters: { note: '{{today}}', receipt } })).rejects.toThrow(/upload folders/);
  const { schedule_id: schedule } = await add({});
  await expect(add({ cron: '0 9 * * 0-6' })).rejects.toThrow(/at these times and with these parameters already/);

  const revised = [navigate(form.url), fill('Note', '{{day}}'), submit('Save')];
  const definition = definitionOf('dated', revised, { inputs: [{ name: 'day', type: 'date' }] });
  await wbt.operate('import', { definition });
  await phone.next(/schedule of dated was paused.*does not fit revision 2.*day: This is required/s);
  await expect(wbt.operate('schedule_resume', { schedule })).rejects.toThrow(/no such input/);
  expect(await wbt.json('schedule', 'edit', schedule, '--input', '{"day": "{{tomorrow}}"}')).toMatchObject({
    paused: false,
  });
  await wbt.operate('remove', { wbt: id });
  await phone.next(/schedule of dated was paused.*dated was removed/s);
  expect(await shown(schedule)).toMatchObject({ paused: true, next_firings: [] });
  expect(form.sent()).toEqual([]);
});

test('an agent schedules and unschedules only with the owner', async () => {
  const notes = await publish('asked');
  clock.set('2032-04-01T08:00Z');
  const agent = await wbt.agent();
  const manage = (action: string, rest: object = {}) => agent.call('wbt_manage', { action, wbt: 'asked', ...rest });
  const decide = ({ request }, decision: string) => wbt.operate('wbt_answer', { request_id: request.id, decision });
  expect((await manage('schedule', { ...DAILY, parameters: {} })).error).toBe('invalid_arguments');
  expect((await manage('runs', DAILY)).message).toBe('Only schedule takes "cron".');
  await decide(await manage('schedule', DAILY), 'reject');
  expect((await manage('schedule', DAILY)).error).toBe('forbidden');
  const asked = await manage('schedule', DAILY);
  expect(asked.request.message).toMatch(/At 09:00, every day \(UTC\).*{{today}}.*without asking you again/s);
  expect((await manage('schedule', DAILY)).request.id).toBe(asked.request.id);
  expect((await manage('schedules')).schedules).toEqual([]);
  await decide(asked, 'approve');
  const { schedule_id, status } = await manage('schedule', DAILY);
  expect(status).toBe('done');
  await firingAt(schedule_id, '2032-04-01T09:00Z');
  expect(notes()).toEqual(['2032-04-01']);

  const removal = await manage('unschedule', { schedule_id });
  expect((await manage('schedules')).schedules).toMatchObject([{ schedule_id, created_by: 'stdio' }]);
  await decide(removal, 'approve');
  expect(await manage('unschedule', { schedule_id })).toMatchObject({ status: 'done', schedule_id });
  expect((await manage('unschedule', { schedule_id: 'sch_0' })).error).toBe('not_found');
  expect((await manage('schedules')).schedules).toEqual([]);
});

test('the console makes, shows, changes and removes a schedule', async () => {
  const notes = await publish('log_hours', { inputs: [{ name: 'note', type: 'date' }] });
  clock.set('2032-05-03T06:00Z');
  const screen = await owner.open(undefined, { timezoneId: 'Europe/Berlin' });
  await screen.clock.setSystemTime(new Date('2032-05-03T06:00Z'));
  const press = (name: string | RegExp, role = 'button'): Promise<void> =>
    screen.getByRole(role, { name }).last().click();
  await press('Schedules', 'link');
  await press('New schedule', 'link');
  await press(/log_hours/, 'link');
  await screen.getByLabel('When').selectOption('Monday to Friday');
  await screen.getByLabel('At', { exact: true }).fill('17:30');
  await press('Schedule it');
  await screen.getByText('This is required.').waitFor();
  await screen.getByLabel('Note').fill('{{yesterday}}');
  await screen.getByText('Mon 2032-05-03 17:30 Note: 2032-05-02').waitFor();
  await inspectScreen(screen, 'schedule-form');
  await press('Schedule it');
  await screen.getByText('It has not fired yet.').waitFor();

  await firingAt('log_hours', '2032-05-03T15:30Z');
  await firingAt('log_hours', '2032-05-05T15:30Z', '2032-05-05T20:00Z');
  await screen.getByText('2 firings up to this one were not run').waitFor();
  expect(notes()).toEqual(['2032-05-02']);
  await inspectScreen(screen, 'schedule');
  await press(/^Inbox/, 'link');
  await screen.getByText('2 not run in 7 days').waitFor();
  await press('Schedules', 'link');
  await inspectScreen(screen, 'schedules');

  await press(/log_hours/, 'link');
  await press('Edit', 'link');
  await screen.getByLabel('When').selectOption('By a cron expression…');
  await screen.getByLabel('Cron expression').fill('0 25 * * *');
  await screen.getByText(/cannot be read/).waitFor();
  await screen.getByLabel('Cron expression').fill('0 8 L * *');
  await press('Save');
  await press('Pause');
  await screen.getByText('It is paused').waitFor();
  expect(await shown('log_hours')).toMatchObject({ cron: '0 8 L * *', time_zone: 'Europe/Berlin', paused: true });
  await press('Remove');
  await press('Remove');
  await screen.getByText('Nothing is scheduled').waitFor();
});
