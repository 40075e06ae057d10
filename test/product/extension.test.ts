import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { accessibilityViolations } from '../support/console.js';
import { useChromeWithExtension } from '../support/extension.js';
import { click, collect, definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { startFlights } from '../support/flights.js';
import { CREDENTIALS, startGatehouse } from '../support/gatehouse.js';
import { holds } from '../support/leaks.js';
import { freePort } from '../support/ports.js';
import { page, startSite } from '../support/site.js';
import { eventually } from '../support/wbt.js';

const wbt = useWbt({ env: { WBT_PORT: String(await freePort()) }, settings: { own_chrome_folder: '/nonexistent' } });
const other = await useSite(startSite());
const flights = await useSite(startFlights());
const FORM = `<h1>Add note</h1><a href="/out">Sign out</a><form method="post" action="/notes"><label>Title <input name="title"></label>
  <label>Text <input name="text"></label> <label><input type="checkbox" name="pinned"> Pinned</label> <button>Save</button></form>`;
const gate = await useSite(
  startGatehouse((own) => ({
    'GET /home': (request) =>
      own.isIn(request) ? page('<a href="/new">New note</a> <a href="/out">Sign out</a>') : request.redirect('/login'),
    'GET /new': (request) => (own.isIn(request) ? page(FORM) : request.redirect('/login')),
  })),
);
const { chrome, origin, inTab, stopWorker, pair, draftOf } = await useChromeWithExtension(wbt);
let account;

/** What the server says to a socket, until it hangs up. */
async function heardBy(from, ...messages) {
  const socket = new WebSocket(`${wbt.server.url.replace('http', 'ws')}/api/extension`, { origin: from });
  const heard = [];
  const next = () => messages.length > 0 && socket.send(JSON.stringify(messages.shift()));
  socket.on('open', next).on('message', (data) => heard.push(JSON.parse(data).type) && next());
  socket.on('error', ({ message }) => heard.push(message));
  await new Promise((resolve) => socket.on('close', resolve));
  return heard;
}

test('it is paired by a code that works once, and a web page or an unpaired extension is refused', async () => {
  const { checks } = await wbt.json('doctor');
  expect(checks).toContainEqual({ name: 'extension', ok: true, seen: expect.stringContaining('Load unpacked') });
  await inTab('about:blank', async ({ popUp, press }) => {
    await popUp.getByLabel('Pairing code').fill(`${new URL(wbt.server.url).port}-00000-00000-00000-00000`);
    await press('Pair');
    await popUp.getByText('That code has been used or has expired.').waitFor();
    expect(await accessibilityViolations(popUp)).toEqual([]);
  });
  const code = await pair();
  const greeting = (token) => [
    { type: 'challenge', nonce: 'n' },
    { type: 'credential', token, epoch: 'e', agent: '', tabs: [] },
  ];
  for (const token of [code, wbt.server.credentials.owner])
    expect(await heardBy(origin, ...greeting(token))).toEqual(['proofs']);
  const { code: unused } = await wbt.json('extension');
  for (const from of [gate.origin, wbt.server.url, undefined])
    expect(await heardBy(from, ...greeting(unused))).toEqual(['Unexpected server response: 403']);
});

test("its icon counts a page's own tools, and a site that is shared from its pop-up is used in this Chrome", async () => {
  const agent = await wbt.agent();
  await inTab(`${flights.origin}/`, async ({ popUp, press }) => {
    const badge = () =>
      popUp.evaluate(async () => {
        const [{ id }] = await chrome.tabs.query({ active: true, currentWindow: true });
        return chrome.action.getBadgeText({ tabId: id });
      });
    await eventually(async () => (await badge()) === '5');
    await popUp.getByText('This page offers 5 tools.').waitFor();
    expect(await accessibilityViolations(popUp)).toEqual([]);
    await press('Share this site');
    await popUp.getByText('Your assistants can use them').waitFor();
  });
  const [{ account: shared }] = await wbt.json('site');
  const input = { origin: 'OTP', destination: 'CDG', date: '2031-06-15' };
  const found = await agent.call('wbt_call_site_tool', { site: flights.origin, tool: 'searchFlights', input });
  expect(found, found.message).toMatchObject({ data: { result: { count: 1 } } });
  const ownTabs = async () => (await chrome.addresses()).filter((url) => url.startsWith(flights.origin));
  expect(await ownTabs()).toHaveLength(2);
  await inTab(`${flights.origin}/?mine`, ({ popUp, press }) =>
    press('Stop sharing this site').then(() => popUp.getByText('cannot see them').waitFor()),
  );
  expect(await wbt.json('site')).toEqual([]);
  await eventually(async () => (await ownTabs()).length === 2);
  await wbt.json('account', 'remove', shared);
});

test("a chore is recorded in the owner's tab through two stops of the worker, and runs there with their login", async () => {
  const draft_id = await inTab(gate.url, async (desk) => {
    const { person, press } = desk;
    await press('Start Teach Mode');
    await person.placeOfBar('Done');
    await person.type('[name=u]', CREDENTIALS.username);
    await person.type('[name=p]', CREDENTIALS.password);
    await person.send('Enter');
    await stopWorker();
    await person.follow('New note');
    await person.type('[name=title]', 'First');
    await stopWorker();
    await person.type('[name=text]', 'Hello');
    await person.click('[name=pinned]');
    await person.send('button');
    const id = await draftOf(desk);
    expect(await person.page.locator('html > div').count()).toBe(0);
    await person.page.goto(gate.url);
    return id;
  });
  const draft = await wbt.operate('draft_record', { draft_id });
  expect(draft.pages.flatMap(({ steps }) => steps).map(({ step: { id, ...step }, test }) => [step, test])).toEqual([
    [navigate(gate.url), 'passed'],
    [click('New note'), 'passed'],
    [fill('Title', '{{title}}'), 'passed'],
    [fill('Text', '{{text}}'), 'passed'],
    [fill('Pinned', '{{pinned}}'), 'passed'],
    [submit('Save'), 'skipped'],
  ]);
  account = draft.account;
  await wbt.operate('wbt_creator', { action: 'publish', draft_id });
  const before = await chrome.addresses();
  expect(await wbt.run('add_note', { title: 'Second', text: 'Bye' })).toMatchObject({ status: 'succeeded' });
  expect(gate.sent('/notes')).toEqual([
    { title: 'First', text: 'Hello', pinned: 'on' },
    { title: 'Second', text: 'Bye' },
  ]);
  expect(gate.sent('/in')).toHaveLength(1);
  await expect.poll(() => chrome.addresses(), { timeout: 20_000 }).toEqual(before);
  expect(wbt.browserPids()).toEqual([]);
});

test('a run through it follows a pop-up, fills a frame of another site, uploads, and posts only in a write', async () => {
  const foreign = other.origin.replace('127.0.0.1', 'localhost');
  const framed = other.serve(
    '<form method="post" enctype="multipart/form-data"><label>Card <input name="card"></label><label>Scan <input type="file" name="scan"></label><button>Pay</button></form>',
  );
  const popUp = gate.serve(`<p>Total: 12</p><iframe src="${foreign}${framed.path}"></iframe>`);
  const { url } = gate.serve(`<a href="${popUp.path}" target="_blank">Checkout</a>`);
  const steps = [
    navigate(url),
    click('Checkout'),
    collect('total', 'Total'),
    fill('Card', '42'),
    fill('Scan', wbt.file('a.txt', 'A')),
  ];
  const rest = { account, origins: [foreign] };
  const clicked = await wbt.tryOut(definitionOf('click_pay', [...steps, click('Pay'), submit('Pay')], rest));
  expect([clicked.status, framed.sent()], clicked.message).toEqual(['broken', []]);
  expect(clicked.message).toContain('tried to post a form');
  const paid = await wbt.tryOut(definitionOf('pay', [...steps, submit('Pay')], rest));
  expect(paid, paid.message).toMatchObject({ status: 'succeeded', data: { total: '12' } });
  expect(framed.sent()).toEqual([{ card: '42', scan: 'a.txt: A' }]);
});

test("tokens in a page's storage are masked in a run through it, in its steps too", async () => {
  const tokens = ['Lx7Qm2Vt9Kd4Rb8Zn3Wc', 'Hs5Yp1Gf6Ju0Ea2Tk9Mv'];
  const { url } = gate.serve(`<p>First: ${tokens[0]}</p><p>Second: ${tokens[1]}</p>
    <script>localStorage.access_token = '${tokens[0]}'; sessionStorage.me = '${tokens[1]}'</script>`);
  const steps = [navigate(url), collect('first', 'First'), collect('second', 'Second')];
  const { run_id, data } = await wbt.tryOut(definitionOf('stored', steps, { account }));
  expect(data).toEqual({ first: '[secret]', second: '[secret]' });
  expect(holds(Buffer.from(JSON.stringify(await wbt.operate('run_record', { run_id }))), tokens)).toBe(false);

  const pictures = [];
  for (const token of tokens) {
    const shown = gate.serve(`<p>${token}</p><script>localStorage.access_token = '${token}'</script>`);
    const failed = await wbt.tryOut(
      definitionOf('pictured', [navigate(shown.url), collect('x', 'Missing')], { account }),
    );
    await wbt.cli(['runs', failed.run_id, '--screenshot', 'stored.jpg']);
    pictures.push(readFileSync(join(wbt.folder, 'stored.jpg')));
  }
  expect(pictures[0].equals(pictures[1])).toBe(true);
});

test('a lent tab takes field workflows on its own site, until it is taken back; the pop-up shows what waits', async () => {
  const agent = await wbt.agent();
  const use = (args) =>
    agent.call('wbt_execute_field_workflow', { tab_id: 'lent', field_name: 'Title', field_value: 'Lent', ...args });
  expect((await use()).message).toBe('No tab is lent to you.');
  const url = `${gate.origin}/new`;
  await inTab(url, async ({ person, popUp, press }) => {
    await person.type('[name=text]', 'By hand');
    await press('Lend this tab');
    await popUp.getByText('Tell your assistant').waitFor();
  });
  expect(await eventually(async () => (await use()).field_filled)).toBe(true);
  expect((await use({ url: other.origin })).message).toBe(`This tab was lent for ${gate.origin} alone.`);
  expect(await use({ actions: [{ type: 'submit' }] })).toMatchObject({ status: 'succeeded', written: 'yes' });
  expect(gate.sent('/notes').at(-1)).toEqual({ title: 'Lent', text: 'By hand' });

  await wbt.operate('mode', { wbt: 'pay', wbt_automation_mode: 'supervised' });
  const { request } = await agent.call('pay');
  await inTab(`${gate.origin}/notes`, async ({ person, popUp, press }) => {
    expect(await popUp.getByRole('listitem').getByRole('link').getAttribute('href')).toBe(request.url);
    expect(await accessibilityViolations(popUp)).toEqual([]);
    await press('Take this tab back');
    await popUp.getByRole('button', { name: 'Lend this tab' }).waitFor();
    expect(await person.page.getByRole('status').innerText()).toContain('Saved');
  });
  await eventually(async () => (await use()).message === 'No tab is lent to you.');
  await wbt.operate('wbt_answer', { request_id: request.id, decision: 'reject' });
});

test('a run after a restart of the server waits for it to come back, and signing it out ends the pairing', async () => {
  await wbt.stop();
  expect(await wbt.run('add_note', { title: 'Third' })).toMatchObject({ status: 'succeeded' });
  await wbt.json('open', '--sign-out');
  await inTab('about:blank', async ({ popUp }) => {
    await eventually(
      async () =>
        (await popUp.reload()) &&
        popUp
          .getByText('WBT no longer knows this extension')
          .waitFor({ timeout: 2000 })
          .then(
            () => true,
            () => false,
          ),
    );
  });
  expect(await wbt.run('add_note', { title: 'Fourth' })).toMatchObject({ status: 'failed', written: 'no' });
});

test('it can be paired anew, and the doctor tells whether its Chrome is there', async () => {
  const seen = async () => (await wbt.operate('diagnose', {})).findings.find(({ name }) => name === 'extension').seen;
  await inTab('about:blank', ({ popUp, press }) =>
    press('Unpair').then(() => popUp.getByLabel('Pairing code').waitFor()),
  );
  await pair();
  expect(await seen()).toBe('connected');
  await chrome.stop();
  await expect.poll(seen, { timeout: 30_000 }).toBe('paired, and not connected now');
  await wbt.stop();
  wbt.env.WBT_PORT = String(await freePort());
  expect(await seen()).toContain('port has changed');
});
