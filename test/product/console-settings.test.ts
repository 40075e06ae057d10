import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { TOTP } from 'otpauth';
import { encode, renderUnicodeCompact } from 'uqr';
import { afterEach, describe, expect, inject, test } from 'vitest';
import { inspectScreen, liveView, PHONE, useOwnersBrowser } from '../support/console.js';
import { collect, definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { CREDENTIALS, codeForm, startGatehouse } from '../support/gatehouse.js';
import { filesHolding, holds } from '../support/leaks.js';
import { page } from '../support/site.js';
import { startTunnel } from '../support/tunnel.js';
import { eventually } from '../support/wbt.js';

const SEED = 'JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP';
const user = mkdtempSync(join(inject('scratch'), 'user-'));
for (const folder of ['.cursor', 'Invoices']) mkdirSync(join(user, folder));
const wbt = useWbt({ env: { HOME: user, XDG_CONFIG_HOME: '' } });
const owner = await useOwnersBrowser(wbt);
const tunnel = await useSite(startTunnel(() => new URL(wbt.server.url).port));
const gate = await useSite(
  startGatehouse((own) => ({
    'POST /in': (request) => page(own.isRight(request) ? codeForm() : '<p role="alert">Wrong password.</p>'),
    'POST /code': (request) =>
      new TOTP({ secret: SEED }).validate({ token: request.fields.code }) === null
        ? page(codeForm('<p role="alert">Wrong code.</p>'))
        : own.admit(request),
  })),
);
const plain = await useSite(startGatehouse());
const keyed = await useSite(
  startGatehouse((own) => ({
    'GET /login': page(`<h1>Sign in</h1><form method="post" action="/key">
      <button style="position:fixed;left:500px;top:200px;width:200px;height:100px">Use your passkey</button></form>`),
    'POST /key': own.admit,
  })),
);

afterEach(async () => {
  await owner.closeTabs();
  expect(owner.faults).toEqual([]);
});

const press = (within, name) => within.getByRole('button', { name, exact: true }).click();
const follow = (tab, name) => tab.getByRole('link', { name }).first().click();
const see = (tab, text) => tab.getByText(text).first().waitFor();
const box = (tab, name) => tab.getByLabel(name, { exact: true });
const settings = async () => (await wbt.operate('config_list', {})).settings;

async function confirm(tab, name, verb) {
  await press(tab, name);
  await press(tab.getByRole('dialog'), verb);
  await tab.getByRole('dialog').waitFor({ state: 'detached' });
}

async function openAt(path, options) {
  const tab = await owner.open(undefined, options);
  await tab.goto(`${wbt.server.url}/#${path}`);
  return tab;
}

async function restart(meanwhile) {
  await wbt.stop();
  await meanwhile?.();
  await wbt.start();
}

test('the first visit offers the practice shop, whose tools work, also after its port was taken', async () => {
  const tab = await owner.open();
  await tab.getByRole('button', { name: 'Start the practice shop' }).waitFor();
  expect(tab.url()).toMatch(/#\/welcome$/);
  await inspectScreen(tab, 'welcome');
  await tab.getByRole('button', { name: 'Start the practice shop' }).dblclick();
  await see(tab, 'practice_add_order');
  await inspectScreen(tab, 'welcome-running');
  const { site } = await wbt.operate('practice_get', {});
  await follow(tab, 'Teach one yourself');
  expect(await box(tab, 'Address').inputValue()).toBe(site.form_url);
  expect(await box(tab, 'Account').inputValue()).toBe('practice');
  await tab.goto(wbt.server.url);
  await see(tab, 'Nothing waits for you');

  const order = { reference: 'ORD-7', customer: 'Maple Books', due_date: '2031-03-15' };
  expect(await wbt.run('practice_add_order', order)).toMatchObject({ status: 'succeeded', verified: 'read_back' });
  expect((await wbt.run('practice_orders')).data.orders.at(-1)).toMatchObject({ Reference: 'ORD-7', Quantity: '1' });

  const heard = [];
  const squatter = createServer((request, response) => response.end(String(heard.push(request.url))));
  await restart(() => once(squatter.listen(new URL(site.url).port, '127.0.0.1'), 'listening'));
  const moved = await wbt.run('practice_orders');
  squatter.close();
  expect([moved.data.orders.length, heard]).toEqual([3, []]);
  expect((await wbt.operate('console_link', { id: moved.run_id })).url).toContain(`#/runs/${moved.run_id}?`);

  const later = await openAt('/welcome');
  const { url } = (await wbt.operate('practice_get', {})).site;
  await confirm(later, 'Remove the practice shop', 'Remove');
  await see(later, 'Start the practice shop');
  expect([(await wbt.operate('wbt_list', {})).wbts, (await wbt.operate('account_list', {})).accounts]).toEqual([
    [],
    [],
  ]);
  await expect(fetch(url)).rejects.toThrow();
});

test('an account is added, refused, mended, signed in with a code and with a key, and removed', async () => {
  const tab = await openAt('/settings');
  const replies = [];
  tab.on('response', (response) => replies.push(response.text().catch(() => '')));
  await see(tab, 'No accounts yet');
  await inspectScreen(tab, 'accounts-empty');
  await follow(tab, 'Add an account');
  await box(tab, 'Name').fill('My Office');
  await see(tab, 'Use up to 40 small letters');
  await box(tab, 'Name').fill('office');
  await box(tab, 'Sign-in page').fill(gate.url);
  await inspectScreen(tab, 'account-new');
  await press(tab, 'Continue');
  await box(tab, 'User name').fill(CREDENTIALS.username);
  await box(tab, 'Password').fill('not the one');
  await inspectScreen(tab, 'account-secrets');
  await press(tab, 'Save and sign in');
  await tab.getByRole('alert').waitFor();
  await inspectScreen(tab, 'account-refused');

  await box(tab, 'Password').fill(CREDENTIALS.password);
  await press(tab, 'Save and sign in');
  await box(tab, 'Code').fill(new TOTP({ secret: SEED }).generate());
  await press(tab, 'Send code');
  await see(tab, 'Signed in. Now at');

  await box(tab, 'Authenticator key (optional)').fill('123456');
  await press(tab, 'Save');
  await see(tab, 'That is not a TOTP secret');
  await box(tab, 'Authenticator key (optional)').fill(SEED);
  await press(tab, 'Save');
  await see(tab, 'With a password and an authenticator key');
  await press(tab, 'Sign in now');
  await eventually(() => gate.sessions.size === 2);
  await see(tab, 'Signed in. Now at');
  await inspectScreen(tab, 'account-signed-in');
  expect(gate.sent('/in').map(({ p }) => p)).toEqual(['not the one', CREDENTIALS.password, CREDENTIALS.password]);
  expect(await box(tab, 'Password').inputValue()).toBe('');
  expect(holds((await Promise.all(replies)).join(), [CREDENTIALS.password, SEED])).toBe(false);
  expect(filesHolding(wbt.home, [CREDENTIALS.password, SEED])).toEqual([]);

  await follow(tab, 'Change');
  await tab.getByText('Help WBT find the form').click();
  await box(tab, 'Label of the user name box').fill('No such box');
  await press(tab, 'Continue');
  await see(tab, 'Check the address');
  await inspectScreen(tab, 'account-change');
  await box(tab, 'Label of the user name box').fill('User name');
  await press(tab, 'Continue');
  await see(tab, 'With a password and an authenticator key');

  await press(tab, 'Remove this account');
  await inspectScreen(tab, 'account-remove');
  await tab.keyboard.press('Escape');
  expect((await wbt.operate('account_list', {})).accounts).toHaveLength(1);
  await confirm(tab, 'Remove this account', 'Remove');
  await see(tab, 'No accounts yet');
});

test('a password that a run waits for is stored on the account page, which says what that agrees to', async () => {
  await wbt.operate('account_add', { name: 'shop', url: plain.url });
  const run = await wbt.tryOut(
    definitionOf('who', [navigate(plain.url), collect('user', 'User')], { account: 'shop' }),
  );
  const tab = await openAt('/settings/accounts/shop');
  await see(tab, 'also says yes to this request');
  await tab.getByRole('link', { name: 'who', exact: true }).waitFor();
  await inspectScreen(tab, 'account-asked');
  await box(tab, 'User name').fill(CREDENTIALS.username);
  await box(tab, 'Password').fill(CREDENTIALS.password);
  await tab.getByRole('button', { name: 'Save and sign in' }).dblclick();
  await see(tab, /^Signed in$/);
  await eventually(async () => (await wbt.operate('wbt_run_status', { run_id: run.run_id })).status === 'succeeded');
  expect(plain.posts()).toHaveLength(1);
});

test('the owner signs in by hand, in the live view', async () => {
  const tab = await openAt(`/settings/new-account?name=bank&url=${keyed.url}`);
  await tab.getByLabel('I sign in by hand').check();
  await press(tab, 'Continue');
  await press(tab, 'Sign in by hand');
  const view = await liveView(tab);
  await inspectScreen(tab, 'account-by-hand');
  await view.click(600, 250);
  await see(tab, 'Signed in. Now at');
  expect(keyed.sessions.size).toBe(1);
  await follow(tab, 'Accounts');
  await tab.getByRole('link', { name: /bank.*Signed in/ }).waitFor();
  await inspectScreen(tab, 'accounts');
});

test('a client is connected, and a token is shown once, loses a right and is revoked', async () => {
  const tab = await openAt('/settings/clients?client=cursor');
  const lines = await tab.locator('.copy-box code').innerText();
  await inspectScreen(tab, 'clients');
  await confirm(tab, 'Connect it for me', 'Connect');
  const written = JSON.parse(readFileSync(join(user, '.cursor/mcp.json'), 'utf8'));
  expect(JSON.parse(lines)).toEqual(written);
  expect((await wbt.cli(['setup', '--print'])).stdout).toContain(JSON.stringify(written));

  await press(tab, 'New token');
  await box(tab, 'Name').fill('planner');
  await tab.getByLabel('Answer in your name').check();
  await inspectScreen(tab, 'token-new');
  await press(tab, 'Create');
  await see(tab, 'May run tools, teach tools and answer in your name');
  await inspectScreen(tab, 'token-made');
  await tab.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await press(tab, 'Copy the token');
  await see(tab, 'Copied');
  const token = await tab.evaluate(() => navigator.clipboard.readText());
  const teach = async () => {
    const init = { method: 'POST', headers: { authorization: `Bearer ${token}` }, body: '{"action":"guide"}' };
    const reply = await (await fetch(`${wbt.server.url}/api/operations/wbt_creator`, init)).json();
    return (reply.body ?? reply).error;
  };
  expect(await teach()).toBeUndefined();
  await tab.reload();
  await press(tab, 'Rights of planner');
  expect(await tab.content()).not.toContain(token);
  await tab.getByLabel('Teach tools').uncheck();
  await press(tab, 'Save');
  await see(tab, 'May run tools and answer in your name');
  expect(await teach()).toBe('forbidden');
  await confirm(tab, 'Revoke planner', 'Revoke');
  expect(await teach()).toBe('unauthorized');
});

test('settings are checked and saved, and a change from the command line wipes no form', async () => {
  const tab = await openAt('/settings/general');
  await box(tab, 'Add a folder').fill('~/Missing');
  await press(tab, 'Add');
  await see(tab, 'is not a folder');
  await box(tab, 'Add a folder').fill('~/Invoices');
  await press(tab, 'Add');
  await tab.getByRole('button', { name: /^Remove / }).waitFor();
  await box(tab, 'Runs at once').fill('99');
  await box(tab, 'Runs at once').press('Enter');
  await see(tab, 'a whole number from 1 to 32');
  await box(tab, 'Runs at once').fill('2');
  await wbt.json('config', 'set', 'keep_days', '7');
  await expect.poll(() => box(tab, 'Days to keep records').inputValue(), { timeout: 30_000 }).toBe('7');
  await inspectScreen(tab, 'general');
  await press(tab, 'Save Runs at once');
  await see(tab, /^Saved$/);
  expect(await box(tab, 'Port').isDisabled()).toBe(true);
  expect(await settings()).toMatchObject({ parallel_runs: 2, keep_days: 7, upload_folders: [join(user, 'Invoices')] });
  await confirm(tab, `Remove ${join(user, 'Invoices')}`, 'Remove');
  expect((await settings()).upload_folders).toEqual([]);
});

describe("behind the owner's tunnel", () => {
  const ON_THE_PHONE = { ...PHONE, ignoreHTTPSErrors: true, userAgent: 'Mozilla/5.0 (iPhone) Safari/604.1' };
  const bearer = (token) => ({ authorization: `Bearer ${token}` });
  const codeOf = (url) => url.split('login=')[1];
  const openSocket = async (token, headers) => {
    const upgrade = { connection: 'upgrade', upgrade: 'websocket', 'sec-websocket-version': '13' };
    const offer = { 'sec-websocket-key': btoa('0123456789abcdef'), 'sec-websocket-protocol': `wbt, ${token}` };
    return (await tunnel.send('/api/updates', { ...upgrade, ...offer, origin: tunnel.origin, ...headers })).status;
  };

  test('a bad WBT_PUBLIC_URL stops the start, and says why', async () => {
    const env = { WBT_HOME: join(user, 'other-home'), WBT_PUBLIC_URL: 'http://wbt.localhost' };
    const { code, stderr } = await wbt.cli(['serve'], { env });
    expect([code, stderr]).toEqual([2, expect.stringMatching(/must start with https:.*WBT_PUBLIC_URL/s)]);
    for (const value of [
      'wbt.localhost',
      'https://wbt.localhost/wbt',
      'https://me@wbt.localhost',
      'https://*.localhost',
    ])
      await expect(wbt.operate('config_set', { name: 'public_url', value })).rejects.toThrow('This must');
    expect((await tunnel.send('/')).status).toBe(403);
  });

  test('a QR code signs the phone in; it approves a run, and is signed out from the desk', async () => {
    const form = gate.serve('<form method="post"><label>Note <input name="note"></label><button>Save</button></form>');
    const steps = [navigate(form.url), fill('Note', 'from afar'), submit('Save')];
    await wbt.operate('import', { definition: definitionOf('add_note', steps, { wbt_automation_mode: 'supervised' }) });
    await wbt.operate('console_sign_out', {});
    const desk = await openAt('/settings/devices');
    await box(desk, 'Your tunnel’s address').fill(`${tunnel.origin.toUpperCase()}/`);
    await desk.keyboard.press('Enter');
    await press(desk, 'Show a QR code');
    const link = await desk.locator('.copy-box code').innerText();
    const squares = await desk.locator('.qr-code').evaluate((picture) => {
      const places = Array.from({ length: picture.viewBox.baseVal.width }, (_, index) => index + 0.5);
      return places.map((y) => places.map((x) => picture.firstChild.isPointInFill(new DOMPoint(x, y))));
    });
    expect(squares).toEqual(encode(link, { ecc: 'M', border: 4 }).data);
    await inspectScreen(desk, 'devices');

    const phone = await owner.signedOut(ON_THE_PHONE);
    await phone.goto(tunnel.origin);
    await see(phone, 'wbt open --phone');
    await inspectScreen(phone, 'signed-out-phone');
    await phone.goto(link);
    await see(phone, 'Nothing waits for you');
    await see(desk, 'Signed in: Safari on an iPhone');

    const agent = await wbt.httpAgent('assistant', ['run']);
    const run = await agent.call('wbt_executor', { wbt: 'add_note' });
    expect(run.request.url).toBe(`${tunnel.origin}/#/requests/${run.request.id}`);
    await phone.getByRole('link', { name: /add_note/ }).waitFor();
    await inspectScreen(phone, 'inbox-phone');
    await phone.goto(run.request.url);
    await press(phone, 'Approve');
    await agent.finished(run);
    expect(form.sent()).toEqual([{ note: 'from afar' }]);

    await phone.goto(`${tunnel.origin}/#/settings/general`);
    expect(await box(phone, 'Chrome or Chromium').isDisabled()).toBe(true);
    await confirm(desk, `Sign out Safari on an iPhone, through ${new URL(link).host}`, 'Sign out');
    await see(phone, 'Sign in to WBT');
    expect(tunnel.received.join()).not.toContain(codeOf(link));
  });

  test('promise 1: the tunnel serves the console alone, to its own Origin and its own sign-ins', async () => {
    await wbt.operate('config_set', { name: 'public_url', value: tunnel.origin });
    const { stdout } = await wbt.cli(['open', '--print']);
    const [local, remote] = stdout.match(/https?:\S+/g);
    expect(stdout.replaceAll('\n  ', '\n')).toContain(renderUnicodeCompact(remote, { border: 3 }));
    expect((await tunnel.send('/api/login', {}, { code: codeOf(local) })).status).toBe(401);
    const { token } = JSON.parse((await tunnel.send('/api/login', {}, { code: codeOf(remote) })).body);
    const { token: agents } = await wbt.operate('token_create', { name: 'faraway' });
    const call = (headers, name = 'wbt_list', args = {}) => tunnel.send(`/api/operations/${name}`, headers, args);
    const rewritten = { host: new URL(wbt.server.url).host };
    const answers = [
      await call({ ...bearer(token), origin: tunnel.origin }),
      await call(),
      await call(bearer(agents)),
      await call(bearer(wbt.server.credentials.owner)),
      await call({ ...bearer(token), origin: wbt.server.url }),
      await call({ ...bearer(token), origin: tunnel.origin.replace('https', 'http') }),
      await call({ ...bearer(token), host: `other.localhost:${tunnel.port}` }),
      await call({ ...bearer(agents), ...rewritten }),
      await tunnel.send('/mcp', bearer(agents), {}),
      await tunnel.send('/api/health', bearer(token)),
      await tunnel.send('/api/login', {}, { code: 'x'.repeat(2000) }),
      await fetch(`${wbt.server.url}/api/health`, { headers: bearer(token) }),
    ];
    expect(answers.map(({ status }) => status)).toEqual([200, 401, 401, 401, 403, 403, 403, 403, 404, 404, 413, 401]);
    expect([
      await openSocket(token),
      await openSocket(wbt.server.credentials.owner),
      await openSocket(token, { origin: gate.origin }),
      await openSocket(token, { ...rewritten, origin: wbt.server.url }),
    ]).toEqual([101, 401, 403, 403]);
    const forTheDesk = [
      ['stop', {}],
      ['console_link', {}],
      ['setup_connect', { name: 'cursor' }],
      ['config_set', { name: 'upload_folders', value: [user] }],
    ];
    for (const [name, args] of forTheDesk)
      expect((await call(bearer(token), name, args)).body).toContain('cannot be done through the tunnel');

    const renamed = `renamed.localhost:${tunnel.port}`;
    await wbt.operate('config_set', { name: 'public_url', value: `https://${renamed}` });
    expect([(await call(bearer(token))).status, (await call({ ...bearer(token), host: renamed })).status]).toEqual([
      403, 401,
    ]);
  });

  test('no WBT may go to the public address, not even one that was allowed there before', async () => {
    const visiting = (name, url) => ({
      definition: definitionOf(name, [navigate(url), collect('title', 'css=title')]),
    });
    await wbt.operate('config_set', { name: 'public_url' });
    await wbt.operate('import', visiting('earlier', tunnel.origin));
    await wbt.operate('config_set', { name: 'public_url', value: tunnel.origin });
    const before = tunnel.received.length;
    const run = await wbt.run('earlier');
    expect([run.status, run.message]).toEqual([
      expect.not.stringMatching('succeeded'),
      expect.stringMatching(/not allowed|may not|this server/),
    ]);
    for (const url of [tunnel.origin, `https://WBT.localhost.:${tunnel.port}/`]) {
      await expect(wbt.operate('import', visiting('later', url))).rejects.toThrow('this server itself');
      await expect(wbt.operate('account_add', { name: 'itself', url })).rejects.toThrow('this server itself');
    }
    expect(tunnel.received).toHaveLength(before);
  });
});
