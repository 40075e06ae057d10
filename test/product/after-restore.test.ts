import { join } from 'node:path';
import { beforeAll, describe, expect, inject, test } from 'vitest';
import { WebSocket } from 'ws';
import { withPassphrase } from '../support/backups.js';
import { pair, startBotApi } from '../support/bot-api.js';
import { settableClock } from '../support/clock.js';
import { inspectScreen, useOwnersBrowser } from '../support/console.js';
import { definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { startLedger } from '../support/ledger.js';
import { page } from '../support/site.js';
import { atTerminal } from '../support/terminal.js';
import { eventually } from '../support/wbt.js';

// A home works on after its backup, and is then lost.

const ledger = await useSite(startLedger());
const botApi = await useSite(startBotApi());
const clock = settableClock(inject('scratch'), '2031-03-03T08:00:00Z');
const options = { settings: { step_seconds: 1 }, env: { ...clock.env, WBT_TELEGRAM_API: botApi.url } };
const lost = useWbt(options);
const wbt = useWbt(options);
const browser = await useOwnersBrowser(wbt);
const hook = ledger.serve('', () => 'Thanks');
const known = {};

/** A site that lists its notes with no search, the latest first. */
function notebook(name, listOf) {
  const form = ledger.serve(
    '<form method="post"><label>Note <input name="note"></label> <button>Save</button></form>',
    () => page('<p role="status">The note was saved.</p>'),
  );
  const notes = () => form.sent().map(({ note }) => note);
  const table = (rows) =>
    `<table><tr><th>Note</th><th>By</th></tr>${rows.map((note) => `<tr><td>${note}<td>Ada`).join('')}</table>`;
  const list = ledger.serve(({ query }) => page(listOf(notes().reverse(), table, Number(query.get('page') ?? 1))));
  const definition = definitionOf(name, [navigate(form.url), fill('Note', '{{note}}'), submit('Save')], {
    inputs: [{ name: 'note', type: 'text' }],
    verify: [navigate(list.url), { do: 'check', target: { row: '{{note}}' } }],
  });
  return { definition, notes, url: form.url };
}

const latest = notebook('add_to_latest', (notes, table) => table(notes.slice(0, 2)));
const paged = notebook('add_to_paged', (notes, table, number) => {
  const next = notes.length > number * 2 ? `<nav><a href="?page=${number + 1}" rel="next">Next</a></nav>` : '';
  return table(notes.slice(number * 2 - 2, number * 2)) + next;
});
const failing = ledger.serve(({ reply }) => reply(500, 'Try later'));
const unloaded = notebook(
  'add_to_unloaded',
  (_notes, table) => `${table([])}<script>fetch('${failing.path}')</script>`,
);
const WORKFLOW = {
  url: latest.url,
  field_name: 'Note',
  field_value: 'W-1',
  actions: [{ type: 'submit' }],
  idempotency_key: 'W-1',
};

const add = (home, name, reference, key = reference) => home.run(name, { reference }, { idempotency_key: key });
const note = (home, { definition }, text) => home.run(definition.name, { note: text }, { idempotency_key: text });
const asked = async (kind) => (await wbt.requests()).find((request) => request.kind === kind);
const ended = async ({ run_id }) => (await wbt.operate('wbt_run_status', { run_id, wait_seconds: 40 })).status;
const eachOf = (home, name, references) =>
  home.cli(['run', name, '--each', home.file('rows.csv', ['reference', ...references].join('\n')), '--json']);

function listAs(token) {
  return fetch(`${wbt.server.url}/api/tools`, { headers: { authorization: `Bearer ${token}` } });
}

/** The token that the server welcomes an extension with, if it does. */
function greet({ server }, token) {
  const socket = new WebSocket(`${server.url.replace('http', 'ws')}/api/extension`, {
    origin: `chrome-extension://${'a'.repeat(32)}`,
  });
  const send = (message) => socket.send(JSON.stringify(message));
  return new Promise((resolve) => {
    socket.on('open', () => send({ type: 'challenge', nonce: 'n' })).on('close', () => resolve(undefined));
    socket.on('message', (data) => {
      const message = JSON.parse(data);
      if (message.type === 'proofs') return send({ type: 'credential', token, epoch: 'e', agent: 'Chrome', tabs: [] });
      resolve(message.token ?? token);
      socket.close();
    });
  });
}

async function consoleToken(home) {
  const code = (await home.operate('console_link', {})).url.split('login=')[1];
  const headers = { 'content-type': 'application/json' };
  const reply = await fetch(`${home.server.url}/api/login`, {
    method: 'POST',
    headers,
    body: JSON.stringify({ code }),
  });
  return (await reply.json()).token;
}

beforeAll(async () => {
  await lost.addAccount('ledger', ledger);
  const definitions = [ledger.definition('add_entry'), ledger.definition('add_blind', { verifies: false })];
  for (const definition of [...definitions, latest.definition, paged.definition, unloaded.definition])
    await lost.import(definition);
  await add(lost, 'add_entry', 'Rent', 'December');
  await note(lost, latest, 'L-0');
  const daily = { cron: '0 9 * * *', time_zone: 'UTC', if_missed: 'run' };
  await lost.operate('schedule_add', { wbt: 'add_blind', ...daily, parameters: { reference: 'Daily' } });
  for (const name of ['desk', 'stolen']) known[name] = (await lost.operate('token_create', { name })).token;
  await lost.operate('token_rights', { name: 'stdio', rights: ['run', 'teach', 'answer'] });
  known.console = await consoleToken(lost);
  known.extension = await greet(lost, (await lost.operate('extension_pair')).code);
  known.phone = await pair(lost, botApi);
  await lost.operate('webhook_set', { url: hook.url });
  await withPassphrase(lost, ['backup', 'all.wbt']);

  await lost.operate('token_revoke', { name: 'stolen' });
  clock.set('2031-03-03T09:01:00Z');
  await eventually(() => ledger.saved('Daily'));
  await add(lost, 'add_entry', 'K-1');
  await add(lost, 'add_blind', 'K-2');
  await eachOf(lost, 'add_entry', ['R-1']);
  for (const text of ['L-1', 'L-2', 'L-3']) await note(lost, latest, text);
  for (const text of ['P-1', 'P-2', 'P-3']) await note(lost, paged, text);
  await lost.close();
  known.restored = await withPassphrase(wbt, ['restore', join(lost.folder, 'all.wbt')]);
  known.told = [hook.sent().length, botApi.sent.length];
}, 300_000);

test('the restore asks two things, which wait for the owner however long', async () => {
  const requests = await wbt.requests();
  expect(requests.map(({ kind }) => kind)).toEqual(['restore', 'access']);
  expect(known.restored.requests.map(({ id }) => id)).toEqual(requests.map(({ id }) => id));
  expect(requests.map(({ expires_at }) => expires_at.slice(0, 4))).toEqual(['2200', '2200']);
});

describe('a key that may have been used since the backup', () => {
  test('finds its record and sends nothing, and a new one is sent unasked', async () => {
    const found = { status: 'succeeded', written: 'yes', verified: 'read_back', repeated: true };
    const first = await add(wbt, 'add_entry', 'K-1');
    expect([first, await add(wbt, 'add_entry', 'K-1')]).toMatchObject([found, { ...found, run_id: first.run_id }]);
    expect((await add(wbt, 'add_entry', 'K-3')).status).toBe('succeeded');
    expect(['K-1', 'K-3'].map(ledger.attempts)).toEqual([1, 1]);
  });

  test("does not take an earlier run's record for its own", async () => {
    const waiting = await add(wbt, 'add_entry', 'Rent', 'January');
    expect([waiting.request.resend.reason, ledger.attempts('Rent')]).toEqual(['alike', 1]);
    await wbt.json('approve', waiting.request.id);
    expect([await ended(waiting), ledger.attempts('Rent')]).toEqual(['succeeded', 2]);
  });

  test('is looked for on every page, and asked about where a list shows only the latest', async () => {
    expect(await note(wbt, paged, 'P-1')).toMatchObject({ status: 'succeeded', repeated: true });
    expect((await note(wbt, paged, 'P-4')).status).toBe('succeeded');
    const { request } = await note(wbt, latest, 'L-1');
    expect(request).toMatchObject({ kind: 'resend', resend: { reason: 'unknown' } });
    await wbt.reject(request);
    expect([paged.notes(), latest.notes()]).toEqual([
      ['P-1', 'P-2', 'P-3', 'P-4'],
      ['L-0', 'L-1', 'L-2', 'L-3'],
    ]);
  });

  test('is not taken for absent when the rows of its list did not load', async () => {
    const { request } = await note(wbt, unloaded, 'U-1');
    expect([request.resend.reason, unloaded.notes()]).toEqual(['unknown', []]);
    await wbt.reject(request);
  });

  test('is asked about where it cannot be looked for, and the console takes the answer', async () => {
    const agent = await wbt.agent();
    const call = () => agent.call('add_blind', { reference: 'K-2', idempotency_key: 'K-2' });
    const { request } = await call();
    expect((await agent.call('wbt_answer', { request_id: request.id, decision: 'approve' })).error).toBe('forbidden');
    const screen = await browser.open();
    await screen.getByRole('link', { name: /May have been sent already/ }).waitFor();
    await inspectScreen(screen, 'restored-inbox');
    await screen.getByRole('link', { name: /May have been sent already/ }).click();
    await screen.getByText(/may have been sent already/).waitFor();
    await inspectScreen(screen, 'resend');
    await screen.getByRole('button', { name: 'The site has it already' }).click();
    await screen.getByText('The owner says that the site has it already').waitFor();
    expect([await call(), ledger.attempts('K-2')]).toMatchObject([{ status: 'succeeded', repeated: true }, 1]);
  });

  test('holds a field workflow back until the owner allows it', async () => {
    const { request } = await wbt.operate('wbt_execute_field_workflow', WORKFLOW);
    expect([request.kind, latest.notes().includes('W-1')]).toEqual(['resend', false]);
    await wbt.approve(request);
    await wbt.operate('wbt_execute_field_workflow', WORKFLOW);
    expect(latest.notes().slice(4)).toEqual(['W-1']);
  });
});

describe('the rows of a file', () => {
  test('are sent only where the site lacks them', async () => {
    const { code, stdout } = await eachOf(wbt, 'add_entry', ['R-1', 'R-2']);
    expect([code, JSON.parse(stdout).map(({ repeated }) => repeated)]).toEqual([0, [true, undefined]]);
    expect(['R-1', 'R-2'].map(ledger.attempts)).toEqual([1, 1]);
  });

  test('that cannot be looked for are asked about one by one, or all at once', async () => {
    const rows = ['B-1', 'B-2', 'B-3'];
    const running = atTerminal(
      wbt,
      'run',
      'add_blind',
      '--each',
      wbt.file('blind.csv', ['reference', ...rows].join('\n')),
    );
    await running.shows(/Row 2: .*The site has it already/s);
    running.type('jj\r');
    await running.shows(/Row 3: .*later rows/s);
    running.type('jjj\r');
    expect([(await running.ended()).code, ...rows.map(ledger.attempts)]).toEqual([0, 0, 1, 1]);
  });
});

test('a schedule does not make up the firing that was lost, and its next one is sent unasked', async () => {
  const [{ schedule_id }] = await wbt.json('schedule');
  await wbt.json('schedule', 'resume', schedule_id);
  expect((await wbt.operate('schedule_list')).schedules[0].last_firing).toBeUndefined();
  clock.set('2031-03-04T09:01:00Z');
  await eventually(async () => (await wbt.operate('schedule_list')).schedules[0].last_firing?.status === 'succeeded');
  expect(ledger.attempts('Daily')).toBe(2);
});

describe('who could connect', () => {
  test('cannot, and is told nothing', async () => {
    const replies = await Promise.all([known.desk, known.stolen, known.console].map(listAs));
    expect(replies.map(({ status }) => status)).toEqual([401, 401, 401]);
    expect((await replies[0].json()).message).toContain('restored from a backup');
    expect(await greet(wbt, known.extension)).toBeUndefined();
    known.phone.say('/tools');
    await botApi.drained();
    expect([hook.sent().length, botApi.sent.length]).toEqual(known.told);
  });

  test('is not decided by a name that was not listed', async () => {
    const { id } = await asked('access');
    const { code, stderr } = await wbt.cli(['approve', id, '--without', 'stolen']);
    expect([code, stderr, (await asked('access')).id]).toEqual([2, expect.stringContaining('client:stolen'), id]);
  });

  test('can again once ticked in the console, and the others are revoked', async () => {
    const screen = await browser.open((await asked('access')).id);
    await screen.getByRole('checkbox').first().waitFor();
    for (const name of [/"desk"/, /let in on/, /Telegram/, /webhook/])
      for (const box of await screen.getByRole('checkbox', { name }).all()) await box.check();
    await inspectScreen(screen, 'access');
    await screen.getByRole('button', { name: 'Keep the ticked ones' }).click();
    await screen.getByText('Those you kept can connect again').waitFor();
    const replies = await Promise.all([known.desk, known.stolen, known.console].map(listAs));
    expect(replies.map(({ status }) => status)).toEqual([200, 401, 200]);
    expect(await greet(wbt, known.extension)).toBe(known.extension);
    const { clients } = await wbt.operate('token_list');
    expect(clients.filter(({ name }) => ['stdio', 'stolen'].includes(name))).toEqual([
      { name: 'stdio', rights: ['run', 'teach'] },
    ]);
    await known.phone.next(/Was anything sent after the backup/);
    await eventually(() => hook.sent().length > known.told[0]);
  });
});

describe('whether anything was sent', () => {
  test('"maybe" clears the Inbox, and the checks go on', async () => {
    known.restore = await asked('restore');
    const screen = await browser.open(known.restore.id);
    await inspectScreen(screen, 'restore');
    await screen.getByRole('button', { name: 'Maybe: keep checking' }).click();
    await eventually(async () => (await wbt.requests()).length === 0);
    known.waiting = await add(wbt, 'add_blind', 'N-1');
    expect([known.waiting.status, ledger.attempts('N-1'), browser.faults]).toEqual(['waiting', 0, []]);
  });

  test('"nothing" can still be said: what waited is sent, and nothing is looked for any more', async () => {
    expect((await wbt.cli(['requests'])).stdout).toContain(`"wbt approve ${known.restore.id}" ends these checks`);
    await wbt.json('approve', known.restore.id);
    expect([await ended(known.waiting), (await add(wbt, 'add_blind', 'N-2')).status]).toEqual([
      'succeeded',
      'succeeded',
    ]);
    expect([...['N-1', 'N-2'].map(ledger.attempts), await wbt.requests()]).toEqual([1, 1, []]);
  });
});
