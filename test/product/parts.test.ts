import { beforeAll, describe, expect, inject, test } from 'vitest';
import { collect, definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { startHelpdesk } from '../support/helpdesk.js';
import { page } from '../support/site.js';
import { eventually } from '../support/wbt.js';

// With one place in the browser, a run that kept it while its parts ran would wait for ever.
const wbt = useWbt({ settings: { step_seconds: 3, parallel_runs: 1 } });
const site = await useSite(startHelpdesk());
const other = await useSite(startHelpdesk());
const { desk } = site;
const FIVE = ['Alpha', 'Bravo', 'Carla', 'Delta', 'Erika'];

const writing = (name, steps, rest) => definitionOf(name, steps, { wbt_type: 'submitting_form', ...rest });
const each = (of, steps, rest) => ({ do: 'each', of, steps, ...rest });
const use = (name, input, rest) => ({ do: 'use', wbt: name, input, ...rest });
const text = (name) => ({ name, type: 'text' });
const COLUMNS = ['Subject', { find: 'Subject', name: 'link', as: 'link' }];
const listing = (at, rest) => [
  navigate(`${at.origin}/tickets`),
  collect('tickets', 'Open tickets', { as: 'table', columns: COLUMNS, ...rest }),
];
const closeAll = (name, loop, rest) =>
  writing(name, [...listing(site), each('tickets', [submit('Close')], loop)], rest);
const creating = (subject) => [navigate(`${site.origin}/new`), fill('Subject', subject), submit('Save')];
const statuses = ({ rows }) => rows.map(({ status }) => status);
let agent;

async function ended({ run_id }) {
  const status = () => wbt.operate('wbt_run_status', { run_id, wait_seconds: 30 });
  return eventually(async () => {
    const result = await status();
    return !['queued', 'running', 'waiting'].includes(result.status) && result;
  });
}

beforeAll(async () => {
  agent = await wbt.agent();
  await wbt.import(closeAll('close_all'));
  const steps = [...creating('{{subject}}'), collect('number', 'css=#number')];
  await wbt.import(writing('new_ticket', steps, { inputs: [text('subject')] }));
});

describe('a write for each row', () => {
  test('rows that leave their list make it skip no other, and a reopened one is done by the next run', async () => {
    site.reset(...FIVE);
    const result = await wbt.run('close_all');
    expect(result).toMatchObject({ status: 'succeeded', written: 'yes', complete: true });
    expect(result.writes.map(({ row, written }) => [row, written])).toEqual(FIVE.map((_, at) => [at + 1, 'yes']));
    desk.tickets[3].isOpen = true;
    expect((await wbt.run('close_all')).rows).toMatchObject([{ label: 'Delta', status: 'succeeded' }]);
    expect(desk.closings).toEqual([...FIVE, 'Delta']);
  });

  test('a refused row stops no other, one in doubt is never sent again, and its key goes on with the rest', async () => {
    site.reset('Alpha', 'Bravo', 'Carla');
    desk.trouble = { Alpha: 'refuse', Bravo: 'lose' };
    const first = await wbt.run('close_all', {}, { idempotency_key: 'week' });
    expect([first.status, first.written]).toEqual(['unknown', 'maybe']);
    expect(statuses(first)).toEqual([expect.stringMatching(/_error$/), 'unknown', 'succeeded']);
    const inbox = await wbt.operate('inbox');
    expect(inbox.in_doubt.runs.map(({ run_id }) => run_id)).toEqual([first.rows[1].run_id]);

    desk.trouble = {};
    desk.tickets[1].isOpen = true;
    const second = await wbt.run('close_all', {}, { idempotency_key: 'week' });
    expect([second.run_id, statuses(second)]).toEqual([first.run_id, ['succeeded', 'unknown', 'succeeded']]);
    const next = await wbt.run('close_all');
    expect(next).toMatchObject({ status: 'succeeded', complete: false, rows: [{ status: 'not_sent' }] });
    await wbt.json('settle', first.run_id, '--written', 'yes');
    expect(await ended(first)).toMatchObject({ status: 'succeeded', written: 'yes' });
    expect(desk.closings).toEqual(['Bravo', 'Carla', 'Alpha']);
  });

  test('after a kill it goes on with the rows that were not written', async () => {
    site.reset('Alpha', 'Bravo', 'Carla');
    const killed = new Promise((resolve) => {
      desk.trouble.Bravo = () => wbt.crash().then(resolve);
    });
    const { run_id } = await wbt.operate('run_start', {
      wbt: 'close_all',
      revision: 1,
      parameters: {},
      again: true,
      idempotency_key: 'kill',
    });
    await killed;
    // A worker outlives the server, and sees the answer.
    const cutOff = inject('hasWorker') ? 'succeeded' : 'unknown';
    expect(statuses(await ended({ run_id }))).toEqual(['succeeded', cutOff, 'succeeded']);
    expect(desk.closings).toEqual(['Alpha', 'Bravo', 'Carla']);
  });

  test('with once_by a row is done once, ever, and a refused one is free again', async () => {
    site.reset('Alpha', 'Bravo');
    desk.trouble.Bravo = 'refuse';
    const steps = [navigate('{{item.link}}'), submit('Close')];
    await wbt.tryOut(writing('close_once', [...listing(site), each('tickets', steps, { once_by: '{{item.link}}' })]));
    desk.trouble = {};
    desk.tickets[0].isOpen = true;
    expect((await wbt.run('close_once')).message).toContain('1 done, 1 done before');
    expect(desk.closings).toEqual(['Alpha', 'Bravo']);
  });

  test('a longer list than at_most is stopped before its first write, and a dry run lists the rows', async () => {
    site.reset('Alpha', 'Bravo', 'Carla');
    expect(await wbt.tryOut(closeAll('close_two', { at_most: 2 }))).toMatchObject({
      status: 'invalid_input',
      message: expect.stringContaining('at most 2'),
    });
    const preview = await wbt.run('close_all', {}, { dry_run: true });
    expect([preview.status, preview.rows.map(({ label }) => label)]).toEqual(['previewed', site.subjects()]);
    expect(desk.closings).toEqual([]);
  });

  test('two runs at once do each row once', async () => {
    site.reset('Alpha', 'Bravo');
    await wbt.import(
      writing('close_linked', [...listing(site), each('tickets', [navigate('{{item.link}}'), submit('Close')])]),
    );
    await Promise.all([wbt.run('close_linked'), wbt.run('close_linked')]);
    expect(desk.closings.toSorted()).toEqual(['Alpha', 'Bravo']);
  });

  test('a supervised run collects first, shows its rows to the owner alone, and leaves out those struck', async () => {
    site.reset('Alpha', 'Bravo', 'Carla');
    await wbt.import(closeAll('close_asked', {}, { wbt_automation_mode: 'supervised' }));
    const waiting = await agent.call('wbt_executor', { wbt: 'close_asked' });
    expect(waiting).toMatchObject({ status: 'waiting', request: { message: expect.stringContaining('3 rows') } });
    expect(JSON.stringify([waiting, await agent.call('wbt_requests')])).not.toContain('Bravo');
    await wbt.crash();
    const [request] = await wbt.requests();
    expect([request.rows.map(({ label }) => label), desk.closings]).toEqual([site.subjects(), []]);
    await wbt.operate('wbt_answer', { request_id: request.id, decision: 'approve', strike: [2] });
    expect(statuses(await ended(waiting))).toEqual(['succeeded', 'denied', 'succeeded']);
    expect([desk.closings, await wbt.requests()]).toEqual([['Alpha', 'Carla'], []]);
  });

  test('given rows are corrected with or without their key, and those that were written stay as they are', async () => {
    site.reset();
    desk.trouble.Oops = 'refuse';
    const inputs = [{ name: 'entries', type: 'rows', inputs: [text('subject')] }];
    await wbt.import(writing('new_many', [each('entries', creating('{{item.subject}}'))], { inputs }));
    const send = (subjects, idempotency_key) =>
      wbt.run('new_many', { entries: subjects.map((subject) => ({ subject })) }, { idempotency_key });
    expect((await send(['One', 'Oops', 'One'], 'many')).errors[0].field).toMatch(/^entries\[1\]/);
    expect((await send(['Uno', 'Two'], 'many')).status).toBe('invalid_input');
    expect((await send(['One', 'Two', 'One'], undefined)).status).toBe('succeeded');
    expect(site.subjects()).toEqual(['One', 'One', 'Two']);
  });
});

test('a token in a row is neither stored nor written as its mask', async () => {
  site.reset();
  const token = 'f3a9c1d27be84405a6d1e0b7c9925e11';
  const { url } = site.serve(({ reply }) =>
    reply(200, page(`<table><tr><th>Note<tr><td>Key ${token}<tr><td>Plain</table>`), {
      'set-cookie': `session=${token}`,
    }),
  );
  const list = [navigate(url), collect('notes', 'Note', { as: 'table', only_new: 'Note' })];
  const result = await wbt.tryOut(writing('copy_notes', [...list, each('notes', creating('{{item.Note}}'))]));
  expect([statuses(result), site.subjects()]).toEqual([['failed', 'succeeded'], ['Plain']]);
  const stored = await wbt.withDatabase((query) => query('select runs::text from runs'));
  expect(JSON.stringify(stored)).not.toContain(token);
});

describe('going on after a part was written', () => {
  const order = (name, quantity, idempotency_key) => wbt.run('first_order', { name, quantity }, { idempotency_key });

  beforeAll(() => {
    const steps = [fill('Name', '{{name}}'), submit('Save'), fill('Quantity', '{{quantity}}'), submit('Save')];
    const inputs = [text('name'), text('quantity')];
    return wbt.import(writing('first_order', [navigate(`${site.origin}/customer`), ...steps], { inputs }));
  });

  test.each([
    ['under its key', 'order-1'],
    ['with no key', undefined],
  ])('the corrected call goes on from the write that is missing, %s', async (how, key) => {
    site.reset();
    desk.trouble['0'] = 'refuse';
    expect(await order(how, '0', key)).toMatchObject({ written: 'yes', next: expect.stringContaining('goes on') });
    expect((await order(how, '2', key)).status).toBe('succeeded');
    expect([desk.customers, desk.orders]).toEqual([[how], [[how, '2']]]);
  });

  test('a call that changes what was written is refused under the key, and is another chore without it', async () => {
    site.reset();
    desk.trouble['0'] = 'refuse';
    await order('Ann', '0', 'order-2');
    expect(await order('Bob', '2', 'order-2')).toMatchObject({
      status: 'invalid_input',
      message: expect.stringContaining('another value of name'),
    });
    expect((await order('Bob', '2', undefined)).status).toBe('succeeded');
    expect(desk.customers).toEqual(['Ann', 'Bob']);
  });

  test('a settled run goes on, or says why it cannot', async () => {
    site.reset();
    desk.trouble = { 7: 'lose', Eve: 'lose' };
    const doubtful = await order('Cyd', '7', undefined);
    expect((await order('Cyd', '8', undefined)).message).toContain('Settle that first');
    desk.orders.pop();
    delete desk.trouble[7];
    await wbt.json('settle', doubtful.run_id, '--written', 'no');
    expect((await ended(doubtful)).status).toBe('succeeded');

    const { run_id } = await order('Eve', '1', undefined);
    expect((await wbt.operate('settle', { run_id, written: 'yes' })).message).toContain('cannot be opened again');
    expect((await order('Eve', '1', undefined)).status).toBe('invalid_input');
    expect([desk.customers, desk.orders]).toEqual([['Cyd', 'Eve'], [['Cyd', '7']]]);
  });
});

describe('one tool using another', () => {
  test('a tool of such steps alone makes one record for each new row of another site, and loses none', async () => {
    site.reset();
    other.reset('Invoice 1', 'Invoice 2');
    desk.trouble['Invoice 2'] = 'refuse';
    await wbt.import(definitionOf('new_mails', listing(other, { only_new: 'link' })));
    const loop = each('{{inbox.tickets}}', [use('new_ticket', { subject: '{{item.Subject}}' }, { name: 'made' })]);
    const first = await wbt.tryOut(writing('file_mails', [use('new_mails', {}, { name: 'inbox' }), loop]));
    expect([first.written, first.data.inbox.tickets[0].made]).toEqual(['yes', { number: '101' }]);
    desk.trouble = {};
    other.add('Invoice 3');
    expect((await wbt.run('file_mails')).rows.map(({ label }) => label)).toEqual(['Invoice 2', 'Invoice 3']);
    expect(await wbt.run('file_mails')).toMatchObject({ status: 'succeeded', written: 'no' });
    expect(site.subjects()).toEqual(['Invoice 1', 'Invoice 2', 'Invoice 3']);
    expect((await wbt.run('new_mails')).data.tickets).toHaveLength(3);
  });

  test('a form that was left for another tool is filled in again, and gets its file', async () => {
    site.reset();
    other.routes['GET /report'] = page('<a href="/report.csv">Export</a>');
    other.routes['GET /report.csv'] = ({ reply }) => reply(200, 'a,b', { 'content-type': 'text/csv' });
    const download = { do: 'download', name: 'file', target: 'Export' };
    await wbt.import(definitionOf('get_report', [navigate(`${other.origin}/report`), download]));
    const attach = [...creating('With file').slice(0, 2), fill('File', '{{file}}'), submit('Save')];
    await wbt.import(writing('attach', attach, { inputs: [{ name: 'file', type: 'file' }] }));
    const [open, subject, save] = creating('Around');
    const report = use('get_report', {}, { name: 'report' });
    await wbt.import(writing('pass_on', [open, subject, report, use('attach', { file: '{{report.file}}' }), save]));
    expect((await agent.finished(await agent.call('wbt_executor', { wbt: 'pass_on' }))).status).toBe('succeeded');
    expect(desk.tickets).toMatchObject([{ subject: 'With file', file: 'report.csv: a,b' }, { subject: 'Around' }]);
  });

  test('a supervised part needs approval, once for the whole; a refused part is corrected and no other repeated', async () => {
    site.reset();
    desk.trouble.Oops = 'refuse';
    const rest = { inputs: [text('subject')], wbt_automation_mode: 'supervised' };
    await wbt.import(writing('asked_ticket', creating('{{subject}}'), rest));
    const steps = ['first', 'second'].map((name) => use('asked_ticket', { subject: `{{${name}}}` }));
    await wbt.import(writing('two_tickets', steps, { inputs: [text('first'), text('second')] }));
    const approved = async (second) => {
      const waiting = await agent.call('wbt_executor', { wbt: 'two_tickets', parameters: { first: 'One', second } });
      expect(waiting.request.message).toContain(`It uses asked_ticket on ${site.origin}`);
      await wbt.approve(waiting.request);
      return ended(waiting);
    };
    expect((await approved('Oops')).written).toBe('yes');
    expect((await approved('Two')).status).toBe('succeeded');
    expect(site.subjects()).toEqual(['One', 'Two']);
  });
});

test('an "if" finds a record on a later page of its list, and otherwise makes it', async () => {
  site.reset(...FIVE);
  const record = { find: 'Close', row: '{{subject}}' };
  const fork = { do: 'if', when: { target: record }, steps: [submit(record)], otherwise: creating('{{subject}}') };
  await wbt.import(writing('close_or_make', [navigate(`${site.origin}/tickets`), fork], { inputs: [text('subject')] }));
  for (const subject of ['Erika', 'Fiona'])
    expect((await wbt.run('close_or_make', { subject })).status).toBe('succeeded');
  expect([desk.closings, site.subjects()]).toEqual([['Erika'], [...FIVE, 'Fiona']]);
});
