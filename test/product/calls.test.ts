import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { collect, definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { startHelpdesk } from '../support/helpdesk.js';
import { page, startSite } from '../support/site.js';

const wbt = useWbt({ settings: { step_seconds: 3, parallel_runs: 1 } });
const site = await useSite(startHelpdesk());
const { desk } = site;

const writing = (name, steps, rest) => definitionOf(name, steps, { wbt_type: 'submitting_form', ...rest });
const texts = (...names) => names.map((name) => ({ name, type: 'text' }));
const statuses = ({ rows }) => rows.map(({ status }) => status);
const SUPERVISED = { wbt_automation_mode: 'supervised' };
const CREATING = [navigate(`${site.origin}/new`), fill('Subject', '{{subject}}'), submit('Save')];
let agent;
const call = async (args) => agent.finished(await agent.call('wbt_executor', args));

beforeAll(async () => {
  agent = await wbt.agent();
  const inputs = [...texts('subject'), { name: 'hours', type: 'number', required: false }];
  await wbt.import(writing('new_ticket', [...CREATING, collect('number', 'css=#number')], { inputs }));
  await wbt.import(writing('asked_ticket', CREATING, { inputs: texts('subject'), ...SUPERVISED }));
});
beforeEach(() => site.reset());

describe('a call with rows', () => {
  const rowsOf = (...subjects) => subjects.map((subject) => ({ subject }));

  test('is approved once, less the rows struck out, and its repeat sends nothing', async () => {
    const args = { wbt: 'asked_ticket', rows: rowsOf('Mon', 'Tue', 'Mon') };
    const waiting = await agent.call('wbt_executor', args);
    expect([waiting.status, site.subjects()]).toEqual(['waiting', []]);
    expect(waiting.request.message).toContain('row 2: subject = "Tue"');
    await wbt.operate('wbt_answer', { request_id: waiting.request.id, decision: 'approve', strike: [2] });
    expect(statuses(await agent.finished(waiting))).toEqual(['succeeded', 'denied', 'succeeded']);
    expect(await call(args)).toMatchObject({ run_id: waiting.run_id, repeated: true });
    expect([site.subjects(), await wbt.requests()]).toEqual([['Mon', 'Mon'], []]);
  });

  test('is checked whole before its first row, and a dry run lists the rows', async () => {
    const misfit = await call({ wbt: 'new_ticket', rows: [{ subject: 'A' }, { subject: 'B', hours: 'many' }] });
    expect(misfit).toMatchObject({ status: 'invalid_input', errors: [{ field: 'rows[1].hours' }] });
    const tooMany = await call({ wbt: 'new_ticket', rows: rowsOf(...Array(101).keys()) });
    expect([tooMany.isError, tooMany.message]).toEqual([true, expect.stringContaining('at most 100 rows')]);
    const preview = await call({ wbt: 'new_ticket', rows: rowsOf('A', 'B'), parameters: { hours: 2 }, dry_run: true });
    expect(preview).toMatchObject({ status: 'previewed', rows: [{ label: 'A, 2' }, { label: 'B, 2' }] });
    expect(site.subjects()).toEqual([]);
  });

  test('goes on under its key with the corrected row, and no call sends the row in doubt again', async () => {
    desk.trouble = { Oops: 'refuse', Lost: 'lose' };
    const send = (...subjects) => call({ wbt: 'new_ticket', rows: rowsOf(...subjects), idempotency_key: 'week' });
    const first = await send('Oops', 'One', 'Lost');
    expect(statuses(first)).toEqual([expect.stringMatching(/_error$/), 'succeeded', 'unknown']);
    expect(first.rows[1].data).toEqual({ number: '101' });
    const single = await call({ wbt: 'new_ticket', parameters: { subject: 'Lost' } });
    expect(single).toMatchObject({ run_id: first.rows[2].run_id, repeated: true });
    expect(statuses(await send('Two', 'One', 'Lost'))).toEqual(['succeeded', 'succeeded', 'unknown']);
    expect(site.subjects()).toEqual(['One', 'Lost', 'Two']);
  });

  test('sends no row for which a single call would be held back', async () => {
    await call({ wbt: 'new_ticket', parameters: { subject: 'Just sent' } });
    const held = await call({ wbt: 'new_ticket', rows: rowsOf('Fresh', 'Just sent') });
    expect(held).toMatchObject({ status: 'invalid_input', errors: [{ field: 'rows[1]' }] });
    expect(site.subjects()).toEqual(['Just sent']);
  });

  test('goes on with a half-written row from the write that is missing', async () => {
    const steps = [fill('Name', '{{name}}'), submit('Save'), fill('Quantity', '{{quantity}}'), submit('Save')];
    const inputs = texts('name', 'quantity');
    await wbt.import(writing('first_order', [navigate(`${site.origin}/customer`), ...steps], { inputs }));
    desk.trouble['0'] = 'refuse';
    expect((await call({ wbt: 'first_order', rows: [{ name: 'Ada', quantity: '0' }] })).written).toBe('yes');
    const corrected = { name: 'Ada', quantity: '2' };
    expect((await call({ wbt: 'first_order', parameters: corrected })).message).toContain('Give it in "rows"');
    expect((await call({ wbt: 'first_order', rows: [corrected] })).status).toBe('succeeded');
    expect([desk.customers, desk.orders]).toEqual([['Ada'], [['Ada', '2']]]);
  });

  test('gives the data of each row of a tool that reads, and a supervised one opens no page before its approval', async () => {
    site.reset('Alpha', 'Bravo');
    const steps = [navigate(`${site.origin}/ticket?id={{id}}`), collect('subject', 'css=h1')];
    await wbt.import(definitionOf('subject_of', steps, { inputs: texts('id'), ...SUPERVISED }));
    const seen = site.received.length;
    const waiting = await agent.call('wbt_executor', { wbt: 'subject_of', rows: [{ id: '102' }, { id: '101' }] });
    expect([waiting.status, site.received.length]).toEqual(['waiting', seen]);
    await wbt.approve(waiting.request);
    const { status, rows } = await agent.finished(waiting);
    expect([status, rows.map(({ data }) => data.subject)]).toEqual(['succeeded', ['Bravo', 'Alpha']]);
  });

  test('keeps no row of an input that turns out to be typed into a password box', async () => {
    const form = `<form method="post"><label>Name <input name="name"></label><label>Room <input name="room"></label>
      <label>Door code <input type="password" name="code" autocomplete="new-password"></label><button>Save</button></form>`;
    const door = site.serve(form, () => page('<p role="status">Saved successfully.</p>'));
    const steps = [navigate(door.url), fill('Door code', '{{code}}'), submit('Save')];
    await wbt.import(writing('set_code', steps, { inputs: texts('code'), ...SUPERVISED }));
    const waiting = await agent.call('wbt_executor', {
      wbt: 'set_code',
      rows: [{ code: 'hush-1' }, { code: 'hush-2' }],
    });
    await wbt.approve(waiting.request);
    const { run_id, rows } = await agent.finished(waiting);
    expect(door.sent().map(({ code }) => code)).toEqual(['hush-1', 'hush-2']);
    const records = await Promise.all([{ run_id }, ...rows].map(({ run_id }) => wbt.operate('run_record', { run_id })));
    expect(JSON.stringify(records)).not.toContain('hush');
  });
});

test('"wbt approve" takes several ids, and one that is wrong keeps no other waiting', async () => {
  const ask = (subject) => agent.call('wbt_executor', { wbt: 'asked_ticket', parameters: { subject } });
  const [first, second] = [await ask('First'), await ask('Second')];
  const { code, stdout } = await wbt.cli(['approve', first.request.id, 'req_none', second.request.id]);
  expect([code, stdout]).toEqual([1, expect.stringContaining('req_none: Not approved.')]);
  await Promise.all([first, second].map((run) => agent.finished(run)));
  expect(site.subjects()).toEqual(['First', 'Second']);
});

const SIGN_IN = page(`<form method="post" action="/sign-in"><label>User <input name="user"></label>
  <label>Password <input type="password" name="password"></label><button>Log in</button></form>`);
const OUT = '<a href="/sign-out">Log out</a>';
const notes = [];
const signedIn = (route) => (request) => {
  const user = /user=(\w+)/.exec(request.headers.cookie ?? '')?.[1];
  return user ? route(user, request) : request.redirect('/sign-in');
};
const ROUTES = {
  'GET /sign-in': SIGN_IN,
  'POST /sign-in': ({ fields, redirect }) => redirect('/', { 'set-cookie': `user=${fields.user}; Path=/` }),
  'GET /': signedIn(async () => {
    await board.onForm?.();
    return page(`${OUT}<h1>Topics</h1><table><tr><th>Topic<tr><td>Rent</table>
      <form method="post" action="/note"><label>Note <input name="note"></label><button>Save</button></form>`);
  }),
  'POST /note': signedIn((user, { fields }) => {
    notes.push(`${user}: ${fields.note}`);
    return page(`${OUT}<p role="status">Saved successfully.</p>`);
  }),
};
const board = await useSite(startSite(ROUTES));
const elsewhere = await useSite(startSite(ROUTES));

describe('another account', () => {
  const noting = (text) => [navigate(`${board.origin}/`), fill('Note', text), submit('Save')];
  const note = (text, rest) => agent.call('wbt_executor', { wbt: 'note', parameters: { text }, ...rest });

  beforeAll(async () => {
    for (const [username, { origin }] of Object.entries({ anna: board, boris: board, clara: elsewhere }))
      await wbt.addAccount(username, { url: `${origin}/sign-in`, username, password: 'a long pass phrase' });
    await wbt.import(writing('note', noting('{{text}}'), { inputs: texts('text'), account: 'anna' }));
  });
  beforeEach(() => void notes.splice(0));

  test('has its own login and its own keys, and must be of the same site', async () => {
    const send = (account) => wbt.run('note', { text: 'Hi' }, { account, idempotency_key: 'one' });
    const own = await send(undefined);
    const other = await wbt.json('run', 'note', '--set', 'text=Hi', '--key', 'one', '--account', 'boris');
    expect(other).toMatchObject({ status: 'succeeded', account: 'boris' });
    expect([(await send('anna')).run_id, (await send('boris')).run_id]).toEqual([own.run_id, other.run_id]);
    for (const account of ['clara', 'nobody'])
      expect(await send(account)).toMatchObject({ status: 'invalid_input', errors: [{ field: 'account' }] });
    await wbt.import(writing('note', noting('{{text}}'), { inputs: texts('text'), account: 'boris' }));
    await wbt.run('note', { text: 'Hi' }, { idempotency_key: 'one', account: 'anna' });
    await wbt.import(writing('note', noting('{{text}}'), { inputs: texts('text'), account: 'anna' }));
    expect(notes).toEqual(['anna: Hi', 'boris: Hi']);
  });

  test('has its own memory of rows, which are written as it', async () => {
    const topics = collect('topics', 'Topics', { as: 'table', only_new: 'Topic' });
    const loop = { do: 'each', of: 'topics', steps: noting('{{item.topic}}') };
    await wbt.import(writing('note_new', [navigate(`${board.origin}/`), topics, loop], { account: 'anna' }));
    for (const account of ['boris', undefined, 'boris']) await wbt.run('note_new', {}, { account });
    expect(notes).toEqual(['boris: Rent', 'anna: Rent']);
  });

  test('is granted to an agent once, and taken back it stops a run before its write', async () => {
    const [first, second] = [await note('A', { account: 'boris' }), await note('B', { account: 'boris' })];
    expect(first.request).toMatchObject({ kind: 'grant', account: 'boris', id: second.request.id });
    await wbt.approve(first.request);
    await Promise.all([first, second].map((run) => agent.finished(run)));
    expect((await call({ wbt: 'note', rows: [{ text: 'C' }], account: 'boris' })).status).toBe('succeeded');
    expect((await wbt.operate('account_grants')).grants).toEqual([{ account: 'boris', client: 'stdio', wbt: 'note' }]);
    board.onForm = () => wbt.operate('account_revoke', { name: 'boris' });
    expect((await agent.finished(await note('D', { account: 'boris' }))).status).toBe('cancelled');
    board.onForm = undefined;
    const again = await note('E', { account: 'boris' });
    await wbt.reject(again.request);
    expect([(await agent.finished(again)).status, notes]).toEqual(['denied', ['boris: A', 'boris: B', 'boris: C']]);
  });

  test('is named in the approval, which a grant does not replace', async () => {
    await wbt.import(writing('asked_note', noting('Hello'), { account: 'anna', ...SUPERVISED }));
    const waiting = await agent.call('wbt_executor', { wbt: 'asked_note', account: 'boris' });
    await wbt.approve(waiting.request);
    const [approval] = await wbt.requests();
    expect(approval).toMatchObject({ kind: 'approval', message: expect.stringContaining('as "boris"') });
    expect([(await wbt.operate('outline', { request_id: approval.id })).account, notes]).toEqual(['boris', []]);
    await wbt.approve(approval);
    await agent.finished(waiting);
    expect(notes).toEqual(['boris: Hello']);
  });
});
