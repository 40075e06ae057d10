import { once } from 'node:events';
import { chmodSync, existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { request as httpRequest } from 'node:http';
import { join } from 'node:path';
import { afterEach, beforeAll, describe, expect, inject, test } from 'vitest';
import { WebSocket } from 'ws';
import { inspectScreen, liveView, PHONE, useOwnersBrowser } from '../support/console.js';
import { definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { startSite } from '../support/site.js';
import { eventually } from '../support/wbt.js';

const programs = mkdtempSync(join(inject('scratch'), 'programs-'));

/** A program on the PATH that only notes its arguments. */
function standIn(name) {
  const path = join(programs, name);
  const note = `require('fs').appendFileSync(__filename + '.calls', JSON.stringify(process.argv.slice(2)) + '\\n')`;
  writeFileSync(path, `#!${process.execPath}\n${note}`);
  chmodSync(path, 0o755);
  return () =>
    existsSync(`${path}.calls`) ? readFileSync(`${path}.calls`, 'utf8').trim().split('\n').map(JSON.parse) : [];
}

const notifications = standIn('notify-send');
const openings = standIn('xdg-open');
const wbt = useWbt({
  env: { PATH: `${programs}:${process.env.PATH}`, DISPLAY: ':987', WBT_NOTIFICATIONS: '' },
  settings: { notifications: 'off' },
});
const site = await useSite(startSite());
const owner = await useOwnersBrowser(wbt);
const form = site.serve('<form method="post"><label>Note <input name="note"></label><button>Save</button></form>');
let agent;

beforeAll(async () => {
  const steps = [navigate(form.url), fill('Note', '{{note}}'), submit('Save')];
  const rest = { wbt_automation_mode: 'supervised', inputs: [{ name: 'note', type: 'text' }] };
  await wbt.import(definitionOf('add_note', steps, rest));
  agent = await wbt.httpAgent('helper', ['run', 'teach']);
});

afterEach(async () => {
  await owner.closeTabs();
  expect(owner.faults).toEqual([]);
});

const askApproval = async (note) =>
  (await agent.call('wbt_executor', { wbt: 'add_note', parameters: { note } })).request;
const reject = ({ id }) => wbt.operate('wbt_answer', { request_id: id, decision: 'reject' });
const tokenOf = (tab) => tab.evaluate(() => localStorage.getItem('wbt.token'));
const statusFor = async (token) =>
  (await fetch(`${wbt.server.url}/api/health`, { headers: { authorization: `Bearer ${token}` } })).status;

/** The open socket, or the status with which it was refused. */
function connect(path, token, options) {
  const socket = new WebSocket(wbt.server.url.replace('http', 'ws') + path, token ? ['wbt', token] : [], {
    origin: wbt.server.url,
    ...options,
  });
  return new Promise((resolve) => {
    socket.on('open', () => resolve(socket));
    socket.on('unexpected-response', (_request, response) => resolve(response.statusCode));
  });
}

describe('signing in', () => {
  test("an agent's link opens nothing by itself, and leads to its page after wbt open", async () => {
    const request = await askApproval('private words');
    const tab = await owner.signedOut();
    await tab.goto(request.url);
    await tab.getByText('wbt open').waitFor();
    expect(await tab.content()).not.toContain('private words');
    await inspectScreen(tab, 'signed-out');

    const other = await tab.context().newPage();
    await other.goto((await wbt.json('open')).url);
    for (const each of [tab, other]) await each.getByRole('heading', { name: 'Approve a run: add_note' }).waitFor();
    expect(other.url()).toBe(request.url);
    await reject(request);
  });

  test('a link works once, and other servers on this host receive nothing', async () => {
    const { url } = await wbt.json('open');
    const [first, second] = [await owner.signedOut(), await owner.signedOut()];
    await first.goto(url);
    await first.getByText('Nothing waits for you').waitFor();
    await second.goto(url);
    await second.getByText('This link has been used or has expired.').waitFor();

    const token = await tokenOf(first);
    await first.goto(form.url);
    expect(await first.context().cookies()).toEqual([]);
    expect(JSON.stringify(site.received)).not.toContain(token);
    expect(await tokenOf(first)).toBeNull();
  });

  test.runIf(process.platform === 'linux')('wbt open hands the link to the browser, and prints it', async () => {
    const request = await askApproval('by id');
    const { stdout } = await wbt.cli(['open', request.id]);
    const [[url]] = await eventually(() => openings().length > 0 && openings());
    expect(url).toContain(`${request.url}?login=`);
    expect(stdout).toContain(url);
    expect((await wbt.cli(['open', 'req_00'])).stderr).toContain('There is no request req_00.');
    await reject(request);
  });

  test('signing out ends the credential and its sockets, of one browser or of all', async () => {
    const [tab, other] = [await owner.open(), await owner.open()];
    const token = await tokenOf(tab);
    const closed = once(await connect('/api/updates', token), 'close');
    await tab.getByRole('button', { name: 'Sign out' }).click();
    await tab.getByRole('dialog').getByRole('button', { name: 'Sign out' }).click();
    await closed;
    expect([await statusFor(token), await statusFor(await tokenOf(other))]).toEqual([401, 200]);

    await wbt.json('open', '--sign-out');
    await other.getByRole('heading', { name: 'Sign in to WBT' }).waitFor();
  });

  test('promise 1: a WebSocket needs the exact Host and Origin, and the owner', async () => {
    const token = await tokenOf(await owner.open());
    const { token: agents } = await wbt.operate('token_create', { name: 'mighty', rights: ['run', 'teach', 'answer'] });
    for (const path of ['/api/updates', '/api/watch/run_00']) {
      const refusals = [
        await connect(path),
        await connect(path, 'wbt_unknown'),
        await connect(path, agents),
        await connect(path, token, { origin: site.origin }),
        await connect(path, token, { origin: undefined }),
        await connect(path, token, { headers: { host: 'wbt.test' }, origin: 'http://wbt.test' }),
      ];
      expect(refusals).toEqual([401, 401, 403, 403, 403, 403]);
    }
  });

  test('the console is served to its own origin only, and cannot be framed', async () => {
    const policy = (await fetch(wbt.server.url)).headers.get('content-security-policy');
    expect(policy).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
    expect((await fetch(wbt.server.url, { headers: { origin: site.origin } })).status).toBe(403);
  });

  test('in a browser, the console loads only its own files, runs no text as code, and shows in no frame', async () => {
    const tab = await owner.signedOut();
    const origins = new Set();
    tab.on('request', (request) => origins.add(new URL(request.url()).origin));
    await tab.goto((await wbt.operate('console_link', {})).url);
    for (const name of ['Tools', 'Teach', 'Runs', 'Settings', 'Watch', 'Get started']) {
      await tab.getByRole('banner').getByRole('link', { name }).click();
      await tab.getByRole('heading', { level: 1 }).waitFor();
    }
    expect([[...origins], owner.faults]).toEqual([[wbt.server.url], []]);

    const refused = await tab.evaluate(async (outside) => {
      const directives = new Set();
      const append = (tag, properties) => document.body.append(Object.assign(document.createElement(tag), properties));
      const attempts = [
        () => fetch(outside),
        () => append('img', { src: outside }),
        () => append('link', { rel: 'stylesheet', href: outside }),
        () => append('iframe', { src: outside }),
        () => append('script', { src: outside }),
        () => append('div', { innerHTML: '<b>text</b>' }),
      ];
      await new Promise((resolve) => {
        addEventListener('securitypolicyviolation', ({ effectiveDirective }) => {
          if (directives.add(effectiveDirective).size === 5) resolve();
        });
        Promise.allSettled(attempts.map(async (attempt) => attempt()));
      });
      return [[...directives].sort(), document.querySelector('body > div > b')];
    }, `${site.origin}/outside`);
    expect(refused).toEqual([
      ['connect-src', 'frame-src', 'img-src', 'require-trusted-types-for', 'style-src-elem'],
      null,
    ]);
    expect(site.received.map(({ path }) => path)).not.toContain('/outside');

    await tab.goto(site.serve(`<iframe src="${wbt.server.url}/"></iframe>`).url);
    expect(await tab.frames()[1].evaluate(() => location.protocol)).toBe('chrome-error:');
    await owner.closeTabs();
    owner.faults.length = 0;
  });

  test('a client that offers HTTP/2 and states no length is answered all the same', async () => {
    const headers = {
      connection: 'Upgrade',
      'transfer-encoding': 'chunked',
      upgrade: 'h2c',
      authorization: `Bearer ${wbt.server.credentials.owner}`,
    };
    const sent = httpRequest(`${wbt.server.url}/api/operations/live_pages`, { method: 'POST', headers }).end('{}');
    const [response] = await once(sent, 'response');
    expect(JSON.parse(Buffer.concat(await response.toArray()))).toEqual({ body: { pages: [] } });
  });
});

describe('the inbox', () => {
  test('a request appears by itself, its text stays text, and approving it runs it', async () => {
    const tab = await owner.open();
    await tab.getByText('Nothing waits for you').waitFor();
    const note = '<img src=x><b>bold</b>';
    await askApproval(note);
    await tab.getByRole('link', { name: /Approve a run/ }).waitFor();
    await inspectScreen(tab, 'inbox-one');
    await tab.getByRole('link', { name: /Approve a run/ }).click();
    expect(await tab.getByRole('textbox', { name: 'Note', exact: true }).inputValue()).toBe(note);
    await inspectScreen(tab, 'approval-plain');
    await tab.getByRole('button', { name: 'Approve' }).click();
    await tab.getByText('succeeded').waitFor();
    expect(form.sent()).toEqual([{ note }]);
  });

  test('a request is rejected on a phone', async () => {
    const request = await askApproval('x'.repeat(300));
    const tab = await owner.open(request.id, PHONE);
    await tab.getByRole('button', { name: 'Reject' }).waitFor();
    await inspectScreen(tab, 'approval-long');
    await tab.getByRole('button', { name: 'Reject' }).tap();
    await tab.getByText('denied').waitFor();
    expect(form.sent()).toHaveLength(1);
  });
});

test("a draft's idle page is watched by two, takes no input, and ends clearly", async () => {
  const green = site.serve(
    `<body style="background: #00c800"><h1>Stock</h1><script>
      for (const name of ['mousedown', 'keydown', 'wheel']) addEventListener(name, () => fetch('/touched'));
    </script>`,
  );
  const about = { name: 'stock', description: 'Read the stock.', wbt_type: 'getting_data' };
  const { draft_id } = await agent.teach('start', { ...about, wbt_automation_mode: 'autonomous', url: green.url });
  const tabs = [await owner.open(draft_id), await owner.open()];
  await tabs[1].getByRole('link', { name: 'Watch' }).click();
  await tabs[1].getByRole('link', { name: /stock/ }).click();
  for (const tab of tabs) await (await liveView(tab)).shows(600, 400, [0, 200, 0]);
  await tabs[0].getByText(green.path).waitFor();
  await inspectScreen(tabs[0], 'watch');

  const socket = await connect(`/api/watch/${draft_id}`, await tokenOf(tabs[0]));
  const inputs = [
    { type: 'mouse', action: 'down', x: 0.5, y: 0.5 },
    { type: 'key', action: 'down', key: 'a' },
    { type: 'text', text: 'a' },
    { type: 'reload' },
  ];
  for (const message of [...inputs.map((input) => JSON.stringify(input)), 'not JSON']) socket.send(message);
  socket.ping();
  await once(socket, 'pong');
  await agent.teach('look', { screenshot: true });
  const closed = once(socket, 'close');
  await agent.teach('discard');
  await closed;
  await tabs[0].getByText('This page is not open').waitFor();
  expect(site.received.map(({ path }) => path).filter((path) => [green.path, '/touched'].includes(path))).toEqual([
    green.path,
  ]);
});

test.runIf(process.platform === 'linux')(
  'new requests notify the desktop, together, and without their words',
  async () => {
    expect(notifications()).toEqual([]);
    await wbt.configure('notifications', 'on');
    const request = await askApproval('not for a locked screen');
    await eventually(() => notifications().length > 0);
    expect(notifications()).toEqual([
      ['--app-name=WBT', '--', 'WBT needs your approval for a run', `add_note\nRun: wbt open ${request.id}`],
    ]);
    await Promise.all([1, 2, 3, 4, 5, 6].map((number) => askApproval(`note ${number}`)));
    await eventually(() => notifications().some(([, , title]) => /WBT has \d new requests/.test(title)));
    expect(notifications().length).toBeLessThan(4);
  },
);

test('a login is stored as a hash, outlasts a restart, and ends after 30 days', async () => {
  await wbt.json('open', '--sign-out');
  const tab = await owner.open();
  const token = await tokenOf(tab);
  const rows = await wbt.withDatabase((query) => query('select * from console_logins'));
  await tab.getByText('WBT is not running').waitFor();
  expect(JSON.stringify(rows)).not.toContain(token);
  expect(Math.round((rows[0].expires_at - rows[0].created_at) / 86_400_000)).toBe(30);
  await wbt.start();
  expect(await statusFor(token)).toBe(200);
  await wbt.withDatabase((query) => query('update console_logins set expires_at = now()'));
  await wbt.start();
  expect(await statusFor(token)).toBe(401);
});
