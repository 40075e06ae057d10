import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { withPassphrase } from '../support/backups.js';
import { settableClock } from '../support/clock.js';
import { collect, definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { CREDENTIALS, codeForm, startGatehouse } from '../support/gatehouse.js';
import { startLedger } from '../support/ledger.js';
import { page, startSite } from '../support/site.js';
import { eventually } from '../support/wbt.js';

/** March 2031, which begins on a Saturday. Stock is watched at 8, a claim is sent on Mondays at 9, and hours at 17. */

const DAYS = Array.from({ length: 31 }, (_, index) => index + 1);
const dateOf = (day) => `2031-03-${String(day).padStart(2, '0')}`;
const isMonday = (day) => day % 7 === 3;

const clock = settableClock(inject('scratch'), '2031-03-01T07:00Z');
const wbt = useWbt({ env: clock.env, settings: { keep_days: 3650 } });
const ledger = await useSite(startLedger());
const shop = { isUp: true, parts: { Bolt: 4, Nut: 4, Pin: 4 } };
const site = await useSite(
  startSite({
    'GET /stock': ({ reply }) => {
      const rows = Object.entries(shop.parts).map(([part, count]) => `<tr><td>${part}<td>${count}`);
      return shop.isUp ? page(`<table><tr><th>Part<th>Count${rows.join('')}</table>`) : reply(500, page('Down'));
    },
  }),
);
let newField = '';
const office = await useSite(
  startGatehouse((gate) => ({
    'POST /in': ({ redirect }) => redirect('/second'),
    'GET /second': page(codeForm('<p>We sent a code to your phone.</p>')),
    'POST /code': (request) => gate.admit(request),
    'GET /claim': (request) =>
      gate.isIn(request)
        ? page(`<form method="post"><label>Week <input name="week"></label>${newField}<button>Save</button></form>`)
        : request.redirect('/login'),
  })),
);
const firstPassword = ledger.password;
const backup = join(wbt.folder, 'march.wbt');

/** The Inbox in short: the kinds of its requests, its runs in doubt, and its schedules with their reasons. */
async function inbox() {
  const { requests, in_doubt, schedules } = await wbt.operate('inbox');
  return [
    ...requests.map(({ kind }) => kind),
    ...in_doubt.runs.map((run) => `${run.wbt} in doubt`),
    ...schedules.map((schedule) => `${schedule.wbt} ${schedule.need.reason}`),
  ].sort();
}

/** Until every run has ended or waits for the owner. */
function atRest() {
  return eventually(async () => {
    const [{ runs }, requests] = [await wbt.operate('runs', { only: 'unfinished' }), await wbt.requests()];
    return runs.every(({ status }) => status === 'waiting') && (runs.length === 0 || requests.length > 0);
  });
}

async function fires(schedule, due, now = due) {
  clock.set(now);
  const isDue = ({ last_firing }) => Date.parse(last_firing?.at) === Date.parse(due);
  await eventually(async () => isDue(await wbt.operate('schedule_get', { schedule })), `${schedule} at ${due}`);
  await atRest();
}

async function restart(way) {
  await wbt[way]();
  await atRest();
}

async function answer(kind, ...command) {
  const { id } = await eventually(async () => (await wbt.requests()).find((request) => request.kind === kind));
  await wbt.json(command[0], id, ...command.slice(1));
}

async function giveCode() {
  await answer('code', 'answer', '--code', '123456');
  await eventually(async () => (await wbt.operate('runs', { only: 'unfinished' })).total === 0);
}

const SHEETS = {
  1: ['Paper A4,12', 'Toner black,80', 'Stamps,9'],
  2: ['Train to Leeds,45', 'Hotel,130', 'Dinner,31'],
  3: ['Cable,7', 'Keyboard,55'],
  4: ['Flowers,22', 'Window claening,60'],
};

/** Sends a week's spreadsheet, and gives the command's exit status. */
async function sendSheet(week, rows = SHEETS[week], ...flags) {
  const file = wbt.file(`week-${week}.csv`, ['reference,amount', ...rows, ''].join('\n'));
  return (await wbt.cli(['run', 'expense', '--each', file, ...flags])).code;
}

/** What happens in the morning, what the Inbox holds in the evening, what the owner then does, and what is left. */
const MONTH = {
  3: { inbox: ['code'], owner: giveCode },
  5: {
    morning() {
      shop.parts = { Bolt: 4, Nut: 2, Cog: 9 };
    },
  },
  6: {
    morning: () => ledger.faults.set(`Hours ${dateOf(6)}`, 'refused'),
    inbox: ['hours failing'],
    left: ['hours failing'],
  },
  7: {
    inbox: ['hours unwritten'],
    async owner() {
      ledger.faults.clear();
      await wbt.json('run', 'hours', '--set', `reference=Hours ${dateOf(6)}`);
      expect(await sendSheet(1)).toBe(0);
    },
  },
  8: { morning: () => restart('stop') },
  10: {
    inbox: ['code'],
    async owner() {
      await restart('crash');
      expect(await inbox()).toEqual(['code']);
      await giveCode();
    },
  },
  12: {
    morning() {
      ledger.password = 'a new one';
      ledger.signEveryoneOut();
    },
    inbox: ['secret'],
    async owner() {
      await restart('stop');
      expect(await inbox()).toEqual(['secret']);
      await wbt.setSecrets('ledger', { password: ledger.password });
    },
  },
  14: {
    async owner() {
      ledger.faults.set('Hotel', 'saved_no_reply');
      const sending = sendSheet(2);
      await eventually(() => ledger.saved('Hotel'));
      await wbt.crash();
      await sending;
      await eventually(async () => (await inbox()).length === 0, 'the row in doubt is read back');
      expect(await sendSheet(2)).toBe(0);
    },
  },
  15: {
    morning() {
      shop.isUp = false;
    },
  },
  16: { inbox: ['stock failing'], left: ['stock failing'] },
  17: { inbox: ['code', 'stock failing'], left: ['code', 'stock failing'] },
  18: {
    morning() {
      shop.isUp = true;
    },
    noon: () => restart('stop'),
    inbox: ['claim unanswered'],
    async owner() {
      await wbt.cli(['run', 'claim', '--set', `week=${dateOf(17)}`]);
      await giveCode();
    },
  },
  19: { owner: async () => expect((await withPassphrase(wbt, ['backup', backup])).code).toBe(0) },
  21: { owner: async () => expect(await sendSheet(3)).toBe(0) },
  22: {
    async owner() {
      await wbt.stop();
      rmSync(wbt.home, { recursive: true });
      expect((await withPassphrase(wbt, ['restore', backup])).code).toBe(0);
      expect(await inbox()).toEqual(['access', 'claim paused', 'hours paused', 'restore', 'stock paused']);
      await answer('access', 'approve');
      await answer('restore', 'reject');
      for (const schedule of ['claim', 'hours', 'stock']) await wbt.json('schedule', 'resume', schedule);
      // The backup knows nothing of this file.
      expect(await sendSheet(3, [...SHEETS[3], 'Mouse,18'])).toBe(0);
    },
  },
  24: { inbox: ['code'], owner: giveCode },
  25: { isAsleep: true },
  26: {
    async morning() {
      await fires('hours', `${dateOf(25)}T17:00Z`, `${dateOf(26)}T07:00Z`);
      await fires('stock', `${dateOf(25)}T08:00Z`, `${dateOf(26)}T07:01Z`);
      expect(await inbox()).toEqual(['stock missed']);
    },
  },
  28: {
    async owner() {
      expect(await sendSheet(4)).toBe(0);
      const mended = ['Flowers,22', 'Window cleaning,60'];
      expect([await sendSheet(4, mended), await sendSheet(4, mended, '--changed', 'skip')]).toEqual([1, 0]);
    },
  },
  31: {
    morning() {
      newField = '<label>Cost centre <input name="centre" required></label>';
    },
    inbox: ['code'],
    owner: giveCode,
    left: ['claim failing'],
  },
};

async function setUp() {
  await wbt.addAccount('ledger', ledger);
  await wbt.addAccount('office', { url: office.url, ...CREDENTIALS });
  await wbt.json('webhook', 'set', `${site.origin}/hook`);
  const claim = [navigate(`${office.origin}/claim`), fill('Week', '{{week}}'), submit('Save')];
  for (const definition of [
    ledger.definition('hours'),
    ledger.definition('expense'),
    definitionOf('claim', claim, { account: 'office', inputs: [{ name: 'week', type: 'date' }] }),
    definitionOf('stock', [navigate(`${site.origin}/stock`), collect('parts', 'Part', { as: 'table' })]),
  ])
    await wbt.import(definition);
  const add = (name, cron, ...flags) =>
    wbt.json('schedule', 'add', name, '--cron', cron, '--time-zone', 'UTC', ...flags);
  await add('stock', '0 8 * * *', '--notify', 'changes');
  await add('claim', '0 9 * * MON', '--set', 'week={{week_start}}');
  await add('hours', '0 17 * * *', '--set', 'reference=Hours {{today}}', '--if-missed', 'run');
}

async function liveThrough(day, { morning, noon, inbox: needed = [], owner, left = [] }) {
  const at = (time) => `${dateOf(day)}T${time}Z`;
  clock.set(at('07:00'));
  if (day % 3 === 0) ledger.signEveryoneOut();
  office.sessions.clear();
  await morning?.();
  await fires('stock', at('08:00'));
  if (isMonday(day)) await fires('claim', at('09:00'));
  clock.set(at('12:00'));
  await noon?.();
  await fires('hours', at('17:00'));
  clock.set(at('19:00'));
  expect(await inbox(), `the Inbox on ${dateOf(day)}`).toEqual(needed);
  await owner?.();
  await atRest();
  expect(await inbox(), `what is left on ${dateOf(day)}`).toEqual(left);
}

test('a month leaves each record on its site once, and in the Inbox just what needs the owner', {
  timeout: 900_000,
}, async () => {
  await setUp();
  for (const day of DAYS) if (!MONTH[day]?.isAsleep) await liveThrough(day, MONTH[day] ?? {});

  const expenses = [...Object.values(SHEETS).flat(), 'Mouse,18'];
  const sent = ledger.posts('/new').map(({ fields }) => `${fields.reference},${fields.amount}`);
  // The hours of the 6th were refused once.
  expect(sent.sort()).toEqual([...[...DAYS, 6].map((day) => `Hours ${dateOf(day)},5`), ...expenses].sort());
  expect(office.sent('/claim')).toEqual([3, 10, 17, 24].map((day) => ({ week: dateOf(day) })));

  // Four sign-ins before the password was changed, and one try after.
  const passwords = ledger.signIns().map(({ fields }) => fields.password);
  expect(passwords.filter((password) => password === firstPassword)).toHaveLength(5);
  const alerts = site.posts('/hook').filter(({ fields }) => fields.type === 'schedule.changed');
  expect(alerts.map(({ fields }) => fields.data.message)).toEqual(['parts: 1 added, 1 changed, 1 removed.']);
});
