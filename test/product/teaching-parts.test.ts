import { beforeAll, describe, expect, test } from 'vitest';
import { useOwnersBrowser } from '../support/console.js';
import { click, collect, definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { startHelpdesk } from '../support/helpdesk.js';
import { Pupil } from '../support/pupil.js';

const wbt = useWbt({ settings: { step_seconds: 2 } });
const site = await useSite(startHelpdesk());
const mail = await useSite(startHelpdesk());
const owner = await useOwnersBrowser(wbt);
const { desk } = site;

const each = (of, steps, rest) => ({ do: 'each', of, steps, id: 'loop', ...rest });
const use = (name, input, rest) => ({ do: 'use', wbt: name, input, ...rest });
const subject = (example) => [{ name: 'subject', type: 'text', example }];
const COLUMNS = ['Subject', { find: 'Subject', name: 'link', as: 'link' }];
const tickets = (rest) => collect('tickets', 'Open tickets', { as: 'table', columns: COLUMNS, ...rest });
const creating = (value) => [navigate(`${site.origin}/new`), fill('Subject', value), submit('Save', { id: 'save' })];
const writing = (name, steps, rest) => definitionOf(name, steps, { wbt_type: 'submitting_form', ...rest });
let agent;

const add = (steps, rest) => agent.teach('add_steps', { steps, ...rest });
const start = (name, path, teacher = agent) =>
  teacher.teach('start', {
    name,
    url: path && `${site.origin}${path}`,
    description: 'A chore.',
    wbt_type: 'submitting_form',
    wbt_automation_mode: 'autonomous',
  });

/** The test status of each step, by its id. */
async function marks() {
  const all = (steps = []) => steps.flatMap((step) => [step, ...all(step.steps), ...all(step.otherwise)]);
  const { draft } = await agent.teach('status');
  return Object.fromEntries(all(draft.pages.flatMap(({ steps }) => steps)).map(({ id, test }) => [id, test]));
}

beforeAll(async () => {
  agent = await wbt.agent();
  const steps = [...creating('{{subject}}'), collect('number', 'css=#number')];
  await wbt.import(writing('new_ticket', steps, { inputs: subject() }));
});

describe('a loop that writes', () => {
  test('writes one row however often it is tried, and its tool does the rest', async () => {
    site.reset('Alpha', 'Bravo', 'Carla', 'Delta');
    await start('close_all', '/tickets');
    await add([tickets()]);
    const loop = each('tickets', [submit('Close', { id: 'close' })]);
    await add([loop], { skip_submit: true });
    expect([await marks(), desk.closings]).toMatchObject([{ loop: 'skipped', close: 'skipped' }, []]);
    expect((await add([loop], { step_id: 'loop' })).success).toContain('closed');
    await agent.teach('undo');
    expect((await add([loop], { step_id: 'loop' })).checks.at(-1).seen).toContain('Not sent again');
    await agent.teach('test');
    expect((await agent.teach('look')).page.heading).toBe('Open tickets');
    expect((await agent.teach('publish')).wbt.untested).toBeUndefined();

    await agent.teach('edit', { wbt: 'close_all' });
    await agent.teach('look', { before: 'close' });
    await agent.teach('test');
    expect(desk.closings).toEqual(['Alpha']);
    expect((await wbt.run('close_all')).status).toBe('succeeded');
    expect(desk.closings).toEqual(['Alpha', 'Bravo', 'Carla', 'Delta']);
  });

  test('is built step by step, and a once_by that comes later still covers the tested row', async () => {
    site.reset('Alpha', 'Bravo');
    await start('close_once', '/tickets');
    const open = navigate('{{item.link}}');
    await add([tickets(), each('tickets', [open])]);
    expect((await agent.teach('look', { into: 'loop' })).page.heading).toBe('Alpha');
    const failed = await agent.create('add_steps', { steps: [submit('Close'), click('Nothing')], into: 'loop' });
    expect(failed).toMatchObject({ ok: false, message: expect.stringContaining('because it saved') });
    // Its row has left the list, and is the one that further steps are tried on.
    expect((await add([open], { into: 'loop' })).checks[0].url).toContain('id=101');
    await add([each('tickets', [open, submit('Close')], { once_by: '{{item.link}}' })], { step_id: 'loop' });
    await agent.teach('publish');
    desk.tickets[0].isOpen = true;
    expect((await wbt.run('close_once')).message).toContain('1 done, 1 done before');
    expect(desk.closings).toEqual(['Alpha', 'Bravo']);
  });

  test('a row whose test is in doubt is sent by no further test, and by no run', async () => {
    site.reset('Alpha', 'Bravo');
    desk.trouble.Alpha = 'lose';
    await start('close_new', '/tickets');
    await add([tickets({ only_new: 'link' })]);
    const steps = [each('tickets', [submit('Close')])];
    for (const _try of [1, 2])
      expect((await agent.create('add_steps', { steps })).guidance.code).toBe('write_in_doubt');
    await add(steps, { skip_submit: true });
    await agent.teach('publish');
    desk.tickets[0].isOpen = true;
    expect((await wbt.run('close_new')).rows).toMatchObject([{ status: 'not_sent' }, { status: 'succeeded' }]);
    expect(desk.closings).toEqual(['Alpha', 'Bravo']);
  });

  test('over given rows it stays open until it has its write, which is read back for that row', async () => {
    site.reset();
    await start('new_many');
    const example = [{ subject: 'One' }, { subject: 'Two' }];
    const inputs = [{ name: 'entries', type: 'rows', inputs: subject(), example }];
    const [open, ...rest] = creating('{{item.subject}}');
    const { guidance } = await add([each('entries', [open], { once_by: '{{item.subject}}' })], { inputs });
    expect(guidance).toMatchObject({ code: 'in_loop', lacks: 'row_write' });
    for (const step of rest) await add([step]);
    const verify = [navigate(`${site.origin}/tickets`), { do: 'check', target: { row: '{{item.subject}}' } }];
    await agent.teach('set', { verify });
    await agent.teach('publish');
    expect(site.subjects()).toEqual(['One']);

    await agent.teach('edit', { wbt: 'new_many' });
    expect((await agent.create('add_steps', { steps: [rest[1]], step_id: 'save' })).guidance.cause).toBe(
      'already_sent',
    );
    expect((await wbt.run('new_many', { entries: example })).message).toContain('1 done, 1 done before');
    expect(site.subjects()).toEqual(['One', 'Two']);
  });
});

test('of an "if", only the branch that the examples lead to counts as tested', async () => {
  site.reset('Alpha');
  await start('close_or_make', '/tickets');
  const record = { find: 'Close', row: '{{subject}}' };
  const close = submit(record, { id: 'close' });
  const fork = { do: 'if', id: 'fork', when: { target: record }, steps: [close] };
  await add([fork], { inputs: subject('Fiona') });
  await add(creating('{{subject}}'), { into: 'fork.otherwise' });
  // The ticket is there now, and the branch goes on from its write all the same.
  const read = await add([collect('number', 'css=#number', { id: 'number' })], { into: 'fork.otherwise' });
  expect(read.checks.at(-1).seen).toContain('102');
  await agent.teach('test');
  expect(await marks()).toMatchObject({ fork: 'skipped', close: 'skipped', save: 'passed', number: 'passed' });
  expect((await agent.create('publish')).request.message).toContain('stays supervised');
  expect((await agent.create('add_steps', { steps: [], step_id: 'close' })).message).toContain('no steps left');

  await add([], { step_id: 'number' });
  await add([close], { step_id: 'close', inputs: subject('Alpha') });
  expect((await agent.teach('publish')).wbt.untested).toBeUndefined();
  expect([desk.closings, site.subjects()]).toEqual([['Alpha'], ['Alpha', 'Fiona']]);
});

describe('a draft that only uses other tools', () => {
  test('writes one of the new rows, and uses up none of the other tool', async () => {
    site.reset();
    mail.reset('Invoice 1', 'Invoice 2');
    await wbt.import(definitionOf('new_mails', [navigate(`${mail.origin}/tickets`), tickets({ only_new: 'link' })]));
    await start('file_mails');
    expect((await add([use('new_mails', {}, { name: 'inbox' })])).checks[0].seen).toContain('Invoice 2');
    const loop = each('{{inbox.tickets}}', [use('new_ticket', { subject: '{{item.Subject}}' }, { name: 'made' })]);
    expect((await add([loop], { skip_submit: true })).checks.at(-1).seen).toContain('previewed');
    expect(site.subjects()).toEqual([]);
    expect((await add([loop], { step_id: 'loop' })).checks.at(-1).seen).toContain('made is {"number":"101"}');
    await agent.teach('undo');
    await add([loop], { step_id: 'loop' });
    await agent.teach('test');
    expect((await agent.teach('publish')).wbt.untested).toBeUndefined();
    expect(site.subjects()).toEqual(['Invoice 1']);
    expect((await wbt.run('file_mails')).message).toContain('1 done, 1 done before');
    expect(site.subjects()).toEqual(['Invoice 1', 'Invoice 2']);
    expect((await wbt.run('new_mails')).data.tickets).toHaveLength(2);
  });

  test('has no more rights than its teacher, and passes on what a write has given', async () => {
    site.reset();
    const steps = [...creating('{{subject}}'), collect('number', 'css=#number')];
    await wbt.import(writing('asked_ticket', steps, { inputs: subject(), wbt_automation_mode: 'supervised' }));
    const chain = [
      use('asked_ticket', { subject: 'First' }, { name: 'made' }),
      use('new_ticket', { subject: 'After {{made.number}}' }),
    ];
    const teacher = await wbt.httpAgent('teacher', ['teach']);
    await start('no_right', undefined, teacher);
    expect((await teacher.create('add_steps', { steps: chain })).error).toBe('forbidden');

    await start('two_tickets');
    const form = creating('After {{made.number}}');
    await add([use('new_ticket', { subject: 'Unsent' }, { name: 'made' }), ...form.slice(0, 2)], { skip_submit: true });
    expect((await add(form.slice(2))).checks[0].seen).toContain('Not tried: it needs the data of new_ticket');
    await agent.teach('undo');
    await agent.teach('undo');
    const { request } = await agent.create('add_steps', { steps: chain });
    expect([request.kind, site.subjects()]).toEqual(['approval', []]);
    await wbt.approve(request);
    await add(chain);
    await agent.teach('test');
    expect(site.subjects()).toEqual(['First', 'After 101']);
  });
});

test('the console shows branches and used tools, repairs a step in a row, and writes nothing', async () => {
  site.reset('Alpha');
  const fork = {
    do: 'if',
    when: { text: 'Alpha' },
    steps: [submit('Finish')],
    otherwise: [use('new_ticket', { subject: 'x' })],
  };
  const loop = each('tickets', [navigate('{{item.link}}'), fork]);
  const { rows } = await wbt.tryOut(writing('outdated', [navigate(`${site.origin}/tickets`), tickets(), loop]));
  const pupil = await Pupil.of(owner);
  await pupil.visit(`/teach/repair/${rows[0].run_id}`);
  await pupil.ready();
  await pupil.sees('Otherwise:');
  await pupil.inspect('branches');
  await pupil.twin.goto(`${site.origin}/ticket?id=101`);
  await pupil.point(pupil.twin.getByRole('button', { name: 'Close' }), /Close/);
  await pupil.press('Repair and publish');
  await pupil.sees(/ is repaired and published/);

  await wbt.import(writing('composed', [use('new_ticket', { subject: 'x' })]));
  await pupil.visit('/teach/edit/composed');
  await pupil.sees('no page of its own');
  await pupil.press('Test');
  await pupil.sees(/Nothing was sent/i);
  await pupil.inspect('composed');
  expect([desk.closings, site.subjects(), owner.faults]).toEqual([[], ['Alpha'], []]);
  expect((await wbt.run('outdated')).status).toBe('succeeded');
});
