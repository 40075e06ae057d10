import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, inject, onTestFinished, test } from 'vitest';
import { settableClock } from '../support/clock.js';
import { click, collect, definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { OwnersChrome } from '../support/own-chrome.js';
import { page, startSite } from '../support/site.js';
import { eventually } from '../support/wbt.js';

const COOKIE = 'session=0123456789abcdef0123';
const FORM = '<form method="post" action="/notes"><label>Note <input name="note"></label><button>Save</button></form>';
const SIGN_IN = '<form method="post"><input name="username"><input type="password"><button>Log in</button></form>';
const chrome = await new OwnersChrome(inject('scratch')).start();
afterAll(() => chrome.stop());
const clock = settableClock(inject('scratch'), '2031-01-01T00:00Z');
const wbt = useWbt({
  env: { ...clock.env, WBT_OWN_CHROME_FOLDER: chrome.folder },
  settings: { step_seconds: 10, keep_days: 3650 },
});
const inside = (body) => (request) =>
  request.headers.cookie?.includes(COOKIE) ? page(`<a href="/out">Log out</a>${body}`) : request.redirect('/login');
const site = await useSite(
  startSite({
    'GET /login': page(SIGN_IN),
    'POST /login': ({ redirect }) => redirect('/', { 'set-cookie': `${COOKIE}; HttpOnly; Max-Age=3600` }),
    'GET /': inside(
      `${FORM}<a href="/" target="_blank">Window</a> <a href="/a.csv">Export</a><p id="echo">${COOKIE}</p>`,
    ),
    'GET /a.csv': ({ reply }) => reply(200, 'a,b', { 'content-type': 'text/csv' }),
  }),
);
const elsewhere = await useSite(startSite({ 'GET /': page(FORM), 'GET /ask': page('Asking') }));
const elsewhereOrigin = `http://localhost:${elsewhere.port}`;

const chore = (name, steps, rest) => definitionOf(name, steps, { account: 'mine', ...rest });
const noting = (note) => [fill('Note', note), submit('Save')];
const notes = (at, note) => at.posts('/notes').filter(({ fields }) => fields.note === note);
let theirs;

async function signInByHand() {
  theirs = await chrome.openTab(`${site.origin}/login`);
  await theirs.run('document.forms[0].submit()');
  await eventually(() => theirs.run('location.pathname === "/" && !!document.forms[0]'));
}

beforeAll(async () => {
  await signInByHand();
  await wbt.json('account', 'add', 'mine', '--url', `${site.origin}/login`, '--browser', 'own');
});

test("a run writes with the browser's login, while the owner's tabs and dialogs are undisturbed", async () => {
  const asking = await chrome.openTab(`${elsewhereOrigin}/ask`);
  const answer = asking.run('confirm("Really?")');
  await eventually(() => asking.heard('Page.javascriptDialogOpening'));
  const [before, size] = [await chrome.addresses(), await theirs.run('[innerWidth, innerHeight]')];
  const slow = site.serve(async (request) => {
    await theirs.run('fetch("/notes", { method: "POST", body: new URLSearchParams({ note: "theirs" }) })');
    await theirs.run('location = "/a.csv"');
    await eventually(() => readdirSync(chrome.downloads).includes('a.csv'));
    return inside(FORM)(request);
  });

  const result = await wbt.tryOut(chore('note', [navigate(slow.url), ...noting('ours')]));
  expect(result).toMatchObject({ status: 'succeeded', written: 'yes' });
  expect(notes(site, 'ours').map(({ headers }) => headers.cookie)).toEqual([COOKIE]);
  expect([notes(site, 'theirs').length, site.posts('/login').length]).toEqual([1, 1]);
  await eventually(async () => String(await chrome.addresses()) === String(before));
  expect(await theirs.run('[innerWidth, innerHeight]')).toEqual(size);
  expect(asking.heard('Page.javascriptDialogClosed')).toBe(false);
  await asking.send('Page.handleJavaScriptDialog', { accept: true });
  expect(await answer).toBe(true);
});

test('two runs go at once', async () => {
  const meeting = site.serve(async (request) => {
    await eventually(() => site.received.filter(({ path }) => path === meeting.path).length >= 2);
    return inside(`<h1>${request.query.get('n')}</h1>`)(request);
  });
  const steps = [navigate(`${meeting.url}?n={{n}}`), collect('n_seen', 'css=h1')];
  await wbt.operate('import', { definition: chore('meet', steps, { inputs: [{ name: 'n', type: 'text' }] }) });
  const results = await Promise.all(['one', 'two'].map((n) => wbt.run('meet', { n })));
  expect(results.map(({ data }) => data)).toEqual([{ n_seen: 'one' }, { n_seen: 'two' }]);
});

test('a run writes in a pop-up', async () => {
  const before = await chrome.addresses();
  const result = await wbt.tryOut(chore('pop', [navigate(site.origin), click('Window'), ...noting('popped')]));
  expect([result.status, notes(site, 'popped').length]).toEqual(['succeeded', 1]);
  await eventually(async () => String(await chrome.addresses()) === String(before));
});

test('a run writes in a frame of another site, but not by a step that is no write', async () => {
  const { url } = site.serve(inside(`<iframe src="${elsewhereOrigin}"></iframe>`));
  const rest = { origins: [elsewhereOrigin] };
  const written = await wbt.tryOut(chore('framed', [navigate(url), ...noting('framed')], rest));
  expect([written.status, notes(elsewhere, 'framed').length]).toEqual(['succeeded', 1]);
  await wbt.tryOut(chore('slip', [navigate(url), fill('Note', 'slip'), click('Save'), collect('a', 'Log out')], rest));
  expect(notes(elsewhere, 'slip')).toEqual([]);
});

test("a run downloads, and masks the browser's cookie", async () => {
  const before = readdirSync(chrome.downloads);
  const steps = [
    navigate(site.origin),
    collect('echo', 'css=#echo'),
    { do: 'download', name: 'file', target: 'Export' },
  ];
  const result = await wbt.tryOut(chore('export', steps));
  expect(result).toMatchObject({ status: 'succeeded', data: { file: { name: 'a.csv' } } });
  expect([readFileSync(result.data.file.path, 'utf8'), readdirSync(chrome.downloads)]).toEqual(['a,b', before]);
  expect(JSON.stringify(result)).not.toContain(COOKIE.slice(8));
});

test('when the sign-in fails in our browser, the creator offers this one and goes on with the same draft', async () => {
  const picky = await startSite({
    'GET /': ({ headers }) => page(headers.cookie ? FORM : 'This browser is not supported.'),
  });
  onTestFinished(() => picky.close());
  const agent = await wbt.agent();
  const about = { description: 'Save a note.', wbt_type: 'submitting_form', wbt_automation_mode: 'autonomous' };
  const { draft_id } = await agent.teach('start', { name: 'picky', url: picky.origin, ...about });
  expect(await agent.create('sign_in')).toMatchObject({ ok: false, next: expect.stringContaining('browser "own"') });
  const { request } = await agent.create('sign_in', { browser: 'own' });
  expect(request.message).toContain('own Chrome');
  expect(await agent.teach('sign_in', { browser: 'own' })).toMatchObject({ draft_id });
  await agent.teach('add_steps', { steps: noting('taught') });
  expect(notes(picky, 'taught').map(({ headers }) => headers.cookie)).toEqual([COOKIE]);
  await agent.teach('discard');
});

test('with Chrome closed a run says what to do, and after a restart it works', async () => {
  await wbt.operate('import', { definition: chore('again', [navigate(site.origin), ...noting('again')]) });
  await chrome.stop();
  const failed = await wbt.run('again');
  expect(failed).toMatchObject({ status: 'failed', written: 'no' });
  expect(`${failed.message} ${failed.next}`).toContain('chrome://inspect/#remote-debugging');
  await chrome.start();
  await signInByHand();
  expect([(await wbt.run('again')).status, notes(site, 'again').length]).toEqual(['succeeded', 1]);
});

test('a sign-in that turns our browser away leads the owner to this one', async () => {
  const picky = await startSite({
    'GET /': page(SIGN_IN),
    'POST /': ({ redirect }) => redirect('/v3/signin/rejected'),
    'GET /v3/signin/rejected': page('<h1>Nie udało się zalogować</h1>'),
  });
  onTestFinished(() => picky.close());
  await wbt.addAccount('picky_mail', { url: picky.origin, username: 'ann', password: 'Plum-17' });
  const result = await wbt.tryOut(
    chore('turned', [navigate(picky.origin), ...noting('no')], { account: 'picky_mail' }),
  );
  expect(result).toMatchObject({ status: 'failed', written: 'no', message: expect.stringContaining('--browser own') });
  expect(picky.posts()).toHaveLength(1);
});

test('with Chrome closed the doctor says so, and a schedule waits for it under its rule for missed firings', async () => {
  const finding = async () => (await wbt.operate('diagnose', {})).findings.find(({ name }) => name === 'chrome');
  expect(await finding()).toMatchObject({ ok: true, seen: expect.stringContaining('open') });
  await chrome.stop();
  expect(await finding()).toMatchObject({ ok: false, seen: expect.stringContaining('closed') });
  const schedules = [];
  for (const if_missed of ['run', 'skip']) {
    await wbt.import(chore(`late_${if_missed}`, [navigate(site.origin), ...noting(if_missed)]));
    const daily = { wbt: `late_${if_missed}`, cron: '0 9 * * *', time_zone: 'UTC', if_missed };
    schedules.push((await wbt.operate('schedule_add', daily)).schedule_id);
  }
  const waiting = async () => (await wbt.requests()).flatMap(({ kind, message }) => (kind === 'chrome' ? message : []));
  clock.set('2031-01-01T09:00Z');
  await expect.poll(waiting, { timeout: 30_000 }).toEqual(Array(2).fill(expect.stringContaining('Chrome is closed')));
  clock.set('2031-01-01T11:00Z');
  await expect.poll(waiting, { timeout: 30_000 }).toEqual([expect.stringContaining('late_run')]);
  await chrome.start();
  const firings = () =>
    Promise.all(schedules.map(async (schedule) => (await wbt.operate('schedule_get', { schedule })).firings));
  await expect.poll(firings, { timeout: 60_000 }).toMatchObject([[{ status: 'succeeded' }], [{ status: 'missed' }]]);
  expect([notes(site, 'run').length, notes(site, 'skip').length, await waiting()]).toEqual([1, 0, []]);
});

test('while Chrome asks whether to allow it, a request says so', async () => {
  await chrome.stop();
  await chrome.start();
  await signInByHand();
  // Only the switch makes Chrome ask. This stands for that, by holding the connection.
  const file = join(chrome.folder, 'DevToolsActivePort');
  const [port, path] = readFileSync(file, 'utf8').split('\n');
  const held = [];
  const asking = createServer((socket) => held.push(socket.on('error', () => undefined)));
  await once(asking.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void asking.close());
  writeFileSync(file, `${asking.address().port}\n${path}`);
  const { run_id, request } = await wbt.tryOut(chore('allowed', [navigate(site.origin), ...noting('allowed')]));
  expect(request).toMatchObject({ kind: 'chrome', message: expect.stringContaining('Allow remote debugging?') });
  writeFileSync(file, `${port}\n${path}`);
  for (const socket of held) socket.pipe(connect(port, '127.0.0.1').on('error', () => undefined)).pipe(socket);
  await eventually(async () => (await wbt.operate('wbt_run_status', { run_id })).status === 'succeeded');
  expect([notes(site, 'allowed').length, (await wbt.requests()).filter(({ kind }) => kind === 'chrome')]).toEqual([
    1,
    [],
  ]);
});

test('in our own browser too, a draft that an earlier run has left is not sent', async () => {
  const { url, sent } =
    elsewhere.serve(`<form method="post"><label>Note <input name="note"></label><label>Cc <input name="cc"></label><button>Save</button></form>
    <a href="/out">Log out</a><script>const [form] = document.forms;
    for (const [name, value] of Object.entries(JSON.parse(localStorage.szkic ?? '{}'))) form[name].value = value;
    form.oninput = () => localStorage.setItem('szkic', JSON.stringify(Object.fromEntries(new FormData(form))))</script>`);
  Object.assign(elsewhere.routes, { 'GET /login': page(SIGN_IN), 'POST /login': ({ redirect }) => redirect(url) });
  await wbt.addAccount('ours', { url: `${elsewhere.origin}/login`, username: 'ann', password: 'Plum-17' });
  for (const steps of [[fill('Cc', 'boss@example.test'), ...noting('first')], noting('second')])
    expect(await wbt.tryOut(chore('drafted', [navigate(url), ...steps], { account: 'ours' }))).toMatchObject({
      status: 'succeeded',
    });
  expect(sent()).toEqual([
    { note: 'first', cc: 'boss@example.test' },
    { note: 'second', cc: '' },
  ]);
});

test('stopping the server in a run leaves Chrome as it was', async () => {
  // The last run's tab can still be listed for a moment.
  const before = ['about:blank', `${site.origin}/`];
  await eventually(async () => String(await chrome.addresses()) === String(before));
  const { url } = site.serve(inside(''));
  await wbt.operate('import', {
    definition: chore('long', [navigate(url), { do: 'wait', seconds: 30 }, collect('a', 'Log out')]),
  });
  const running = wbt.run('long').catch(() => undefined);
  await eventually(async () => (await chrome.addresses()).includes(url));
  await wbt.stop();
  await running;
  await eventually(async () => String(await chrome.addresses()) === String(before));
});
