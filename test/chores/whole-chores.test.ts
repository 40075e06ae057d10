import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { launcher } from '../apps/real-app.js';
import { settableClock } from '../support/clock.js';
import { click, collect, definitionOf, fill, navigate, submit, useWbt } from '../support/fixtures.js';

const [redmine, roundcube, django] = ['redmine', 'roundcube', 'django'].map(launcher);
const writing = (name, steps, rest) => definitionOf(name, steps, { wbt_type: 'submitting_form', ...rest });
const texts = (...names) => names.map((name) => ({ name, type: 'text' }));
const table = (name, target, columns, rest) => collect(name, target, { as: 'table', columns, ...rest });

describe('Redmine and Roundcube', () => {
  const HOUR_MS = 3_600_000;
  // The sites keep the real time, and the browser too.
  const start = Math.floor(Date.now() / HOUR_MS) * HOUR_MS;
  const clock = settableClock(inject('scratch'), new Date(start + 60_000).toISOString());
  const wbt = useWbt({ env: { ...clock.env, TZ: 'UTC' }, settings: { step_seconds: 20 } });
  const account = 'redmine';
  const rowsOf = (sql) => redmine('query', 'redmine.db', sql).rows;
  let url;

  beforeAll(async () => {
    const site = redmine('up');
    url = site.url;
    await wbt.addAccount(account, site);
  });
  afterAll(() => [redmine, roundcube].map((app) => app('down')));

  test('one tool closes 30 overdue issues on two pages, and a reopened one at its next run', {
    timeout: 900_000,
  }, async () => {
    redmine('change', 'redmine.db', "update issues set due_date = '2020-01-01' where id % 4 = 0 and id <= 120");
    const overdue = `${url}projects/warehouse/issues?set_filter=1&status_id=o&due_date=%3C%3D2021-01-01`;
    const close = [
      click('{{item.subject}}'),
      click({ find: 'Edit', nth: 1 }),
      fill('Status', 'Closed'),
      submit('Submit'),
    ];
    const steps = [
      navigate(overdue),
      table('issues', 'Issues', [{ find: 'Subject', name: 'subject' }]),
      { do: 'each', of: 'issues', steps: close },
    ];
    const first = await wbt.tryOut(writing('close_overdue', steps, { account }));
    expect(first, first.message).toMatchObject({ status: 'succeeded', complete: true });
    redmine('change', 'redmine.db', 'update issues set status_id = 1 where id = 8');
    expect((await wbt.run('close_overdue')).rows).toMatchObject([{ label: 'Inspect rack 008', status: 'succeeded' }]);
    const ids = Array.from({ length: 30 }, (_unused, index) => 120 - index * 4);
    expect(redmine('state').updates.map(({ issue }) => issue)).toEqual([...ids, 8]);
    expect(rowsOf('select id from issues where status_id = 5 order by id desc').map(({ id }) => id)).toEqual(ids);
  });

  test('a week of time entries is one call and one approval', async () => {
    const log = [
      navigate(`${url}issues/7/time_entries/new`),
      fill('Date', '{{item.day}}'),
      fill('Hours', '{{item.hours}}'),
      fill('Activity', 'Development'),
      submit('Create'),
    ];
    const parts = [
      { name: 'day', type: 'date' },
      { name: 'hours', type: 'number' },
    ];
    const rest = {
      account,
      wbt_automation_mode: 'supervised',
      inputs: [{ name: 'entries', type: 'rows', inputs: parts }],
    };
    await wbt.import(writing('log_week', [{ do: 'each', of: 'entries', steps: log }], rest));
    const entries = [2, 3, 4, 5, 6].map((day) => ({ day: `2026-03-0${day}`, hours: day === 6 ? 4.5 : 8 }));
    const agent = await wbt.agent();
    const waiting = await agent.call('log_week', { entries });
    await wbt.approve(waiting.request);
    expect((await agent.finished({ ...waiting, status: 'running' })).status).toBe('succeeded');
    expect(redmine('state').time_entries.map(({ spent_on: day, hours }) => ({ day, hours }))).toEqual(entries);
  });

  test('a schedule makes one issue for each invoice mail, through kills, a refusal and lost logins', {
    timeout: 1_500_000,
  }, async () => {
    const mail = roundcube('up');
    const inbox = join(roundcube('folder'), 'imap/mail/new');
    for (const name of readdirSync(inbox)) rmSync(join(inbox, name));
    const invoices = [];
    function deliver(hours) {
      const number = invoices.length + 1;
      const invoice = { subject: `Invoice ${number}0`, description: `${number * 13}.50 EUR` };
      const head = `From: Alder <alder@example.test>\nSubject: ${invoice.subject}\nDate: ${new Date(start + number * 1000).toUTCString()}`;
      writeFileSync(
        join(inbox, `${number}.new`),
        `${head}\n\nAmount due: ${invoice.description}\n\nHours worked: ${hours}\n`,
      );
      invoices.push(invoice);
    }
    deliver('1');
    await wbt.addAccount('roundcube', mail);
    const columns = [
      { find: 'Invoice 10', name: 'subject' },
      { find: 'Invoice 10', name: 'link', as: 'link' },
    ];
    const read = [navigate('{{item.link}}'), collect('amount', 'Amount due'), collect('hours', 'Hours worked')];
    const list = [navigate(mail.url), table('mails', 'Invoice 10', columns, { only_new: 'subject' })];
    await wbt.import(
      definitionOf('new_invoices', [...list, { do: 'each', of: 'mails', steps: read }], { account: 'roundcube' }),
    );
    const form = [
      fill('Subject', '{{subject}}'),
      fill('Description', '{{amount}}'),
      fill('Estimated time', '{{hours}}'),
    ];
    const create = [navigate(`${url}projects/warehouse/issues/new`), ...form, submit('Create')];
    const verify = [
      navigate(`${url}projects/warehouse/issues?set_filter=1&subject=~{{subject}}`),
      { do: 'check', target: { find: 'Subject', row: '{{subject}}' }, equals: '{{subject}}' },
    ];
    await wbt.import(writing('new_issue', create, { account, inputs: texts('subject', 'amount', 'hours'), verify }));
    const input = { subject: '{{item.subject}}', amount: '{{item.amount}}', hours: '{{item.hours}}' };
    await wbt.import(
      writing('file_invoices', [
        { do: 'use', wbt: 'new_invoices', name: 'inbox' },
        { do: 'each', of: '{{inbox.mails}}', steps: [{ do: 'use', wbt: 'new_issue', input }] },
      ]),
    );
    const hourly = { wbt: 'file_invoices', cron: '0 * * * *', time_zone: 'UTC' };
    const { schedule_id: schedule } = await wbt.operate('schedule_add', hourly);
    const firings = async () => (await wbt.operate('schedule_get', { schedule })).firings;
    const made = () => redmine('state').new_issues.map(({ subject, description }) => ({ subject, description }));
    const patience = { timeout: 240_000, interval: 250 };
    let hour = 0;

    /** The kill comes so many milliseconds after the first issue of the firing has been begun. */
    async function fire(killAfter) {
      hour += 1;
      clock.set(new Date(start + hour * HOUR_MS + 1000).toISOString());
      await expect.poll(async () => (await firings()).length, patience).toBe(hour);
      const [{ run_id }] = await firings();
      const result = () => wbt.operate('wbt_run_status', { run_id });
      const isUnderWay = ({ status }) => ['queued', 'running'].includes(status);
      if (killAfter !== undefined) {
        await expect.poll(async () => (await result()).writes, { ...patience, interval: 20 }).toBeDefined();
        await sleep(killAfter);
        await wbt.crash();
      }
      await expect.poll(async () => isUnderWay(await result()), patience).toBe(false);
      return result();
    }

    expect(await fire(), 'the first firing').toMatchObject({ status: 'succeeded' });
    const seed = Number(process.env.SEED ?? 1);
    for (const [round, killAfter] of [0, ...fc.sample(fc.nat(3000), { seed, numRuns: 5, unbiased: true })].entries()) {
      for (const hours of ['2', round === 2 ? 'many' : '3']) deliver(hours);
      if (round === 1) redmine('change', 'redmine.db', 'delete from tokens');
      if (round === 3) roundcube('change', 'roundcube.db', 'delete from session');
      await fire(killAfter);
    }
    const last = await fire();
    const missing = invoices.filter(({ subject }) => !made().some((issue) => issue.subject === subject));
    expect(made().toSorted((a, b) => Number.parseFloat(a.description) - Number.parseFloat(b.description))).toEqual(
      invoices.filter((invoice) => !missing.includes(invoice)),
    );
    const { in_doubt, schedules } = await wbt.operate('inbox');
    const told = JSON.stringify([
      schedules.map(({ need }) => need),
      await Promise.all(in_doubt.runs.map(({ run_id }) => wbt.operate('run_record', { run_id }))),
    ]);
    console.table({ mails: invoices.length, issues: made().length, in_doubt: in_doubt.total, last: last.message });
    expect(missing.map(({ subject }) => subject)).toContain('Invoice 70');
    expect(missing.filter(({ subject }) => !told.includes(subject))).toEqual([]);
  });
});

describe('Django', () => {
  const wbt = useWbt({ settings: { step_seconds: 10 } });
  let url;

  beforeAll(async () => {
    const site = django('up');
    url = site.url;
    await wbt.addAccount('office', site);
  });
  afterAll(() => django('down'));

  const customer = [fill('Name', '{{name}}'), fill('Email', 'shop@example.test'), submit('Save')];
  const order = [fill('Due date', '2031-03-15'), fill('Quantity', '{{quantity}}'), submit('Save')];
  const reference = fill('Reference', 'For {{name}}');

  test.each([
    [
      'Two pages',
      (form) => [
        navigate(`${url}office/customer/add/`),
        ...customer,
        form,
        reference,
        fill('Customer', '{{name}}'),
        ...order,
      ],
    ],
    ['A pop-up', (form) => [form, reference, click('Add another customer'), ...customer, ...order]],
  ])(
    '%s: a customer, and an order whose refused quantity is corrected, are each made once',
    async (name, stepsFrom) => {
      const tool = name.toLowerCase().replace(/\W/g, '_');
      const inputs = [...texts('name'), { name: 'quantity', type: 'number' }];
      await wbt.import(writing(tool, stepsFrom(navigate(`${url}office/order/add/`)), { account: 'office', inputs }));
      const keyless = { idempotency_key: undefined };
      expect(await wbt.run(tool, { name, quantity: -2 }, keyless)).toMatchObject({
        status: 'validation_error',
        written: 'yes',
      });
      const corrected = await wbt.run(tool, { name, quantity: 2 }, keyless);
      expect(corrected.status, corrected.message).toBe('succeeded');
      expect(corrected.receipt.link).toMatch(/\/office\/order\/\d+\/change\/$/);
      const { new_customers, new_orders } = django('state');
      expect(new_customers.filter((one) => one.name === name)).toHaveLength(1);
      expect(new_orders.filter((one) => one.customer === name)).toMatchObject([
        { reference: `For ${name}`, quantity: 2 },
      ]);
    },
  );
});
