import { afterAll, afterEach, expect, test } from 'vitest';
import { inspectScreen, liveView, useOwnersBrowser } from '../support/console.js';
import { collect, definitionOf, navigate, useWbt } from '../support/fixtures.js';
import { CREDENTIALS, passwordForm } from '../support/gatehouse.js';
import { page } from '../support/site.js';
import { startStrictGate } from '../support/strict-gate.js';
import { eventually } from '../support/wbt.js';

const wbt = useWbt({ settings: { step_seconds: 1 } });
const owner = await useOwnersBrowser(wbt);
const sites = [];
afterAll(() => sites.map((site) => site.close()));
afterEach(async () => {
  await owner.closeTabs();
  expect(owner.faults).toEqual([]);
});

const button = (tab, name) => tab.getByRole('button', { name, exact: true });
const box = (tab, name) => tab.getByLabel(name, { exact: true });
const see = (tab, text) => tab.getByText(text).first().waitFor();

async function setUp(name, routesOf) {
  const gate = await startStrictGate(routesOf);
  sites.push(gate);
  await wbt.addAccount(name, { url: gate.url, ...CREDENTIALS });
  await wbt.import(definitionOf(name, [navigate(gate.url), collect('user', 'User')], { account: name }));
  return gate;
}

async function openAt(path) {
  const tab = await owner.open();
  await tab.goto(`${wbt.server.url}/#${path}`);
  return tab;
}

test('a mistyped puzzle, in words that WBT does not know, brings the form back filled in', async () => {
  const puzzle = `<label style="position:fixed;left:400px;top:300px">Kuvan merkit <input name="captcha" style="position:fixed;left:400px;top:330px;width:200px;height:60px;background:#c80000;border:0"></label>`;
  const form = (said = '') => page(said + passwordForm('/in', puzzle));
  const gate = await setUp('puzzled', (own) => ({
    'GET /login': form(),
    'POST /in': (request) =>
      own.checkPassword(request.fields.p) && request.fields.captcha === 'x7'
        ? own.letIn(request)
        : form('<p class="error">Merkit eivät täsmää.</p>'),
  }));
  let run = await wbt.run('puzzled');
  for (const answer of ['x1', 'x7']) {
    const { id } = run.request;
    const tab = await owner.open(id);
    const view = await liveView(tab);
    await view.shows(590, 380, [200, 0, 0]);
    await view.click(500, 360);
    await tab.keyboard.type(`${answer}\n`);
    run = await eventually(async () => {
      const now = await wbt.operate('wbt_run_status', { run_id: run.run_id });
      return now.status !== 'running' && now.request?.id !== id && now;
    });
    if (answer === 'x1') expect(run.request.message).toMatch(/Merkit eivät täsmää.*filled in/);
  }
  expect([run.status, gate.passwords()]).toEqual(['succeeded', [CREDENTIALS.password, CREDENTIALS.password]]);
});

test('a changed password is given without the user name, and a wrong code never shows as accepted', async () => {
  const gate = await setUp('office');
  Object.assign(gate.state, { password: 'the new one', code: '246810' });
  const tab = await owner.open((await wbt.run('office')).request.id);
  await box(tab, 'Password').fill('the new one');
  await inspectScreen(tab, 'password-again');
  await button(tab, 'Save').click();
  await tab.getByRole('link', { name: 'Enter a sign-in code' }).click();
  await box(tab, 'Code').fill('111111');
  await tab.evaluate(() => {
    const look = () => (window.wasPraised ||= document.querySelector('.notice.good') !== null);
    new MutationObserver(look).observe(document.body, { subtree: true, childList: true, attributes: true });
  });
  await button(tab, 'Send code').click();
  await tab.locator('form').getByText('did not take the last code. It says: That code is not valid.').waitFor();
  await inspectScreen(tab, 'code-again');
  expect(await tab.evaluate('wasPraised')).toBe(false);
  await box(tab, 'Code').fill('246810');
  await button(tab, 'Send code').click();
  await see(tab, 'The site took the code.');
  expect(gate.sent('/in').at(-1)).toEqual({ u: CREDENTIALS.username, p: 'the new one' });
});

test("an account's page offers no second try of a refused password, and drops errors that are over", async () => {
  const gate = await setUp('shop');
  gate.state.password = 'the new one';
  const tab = await openAt('/settings/accounts/shop');
  await button(tab, 'Sign in now').click();
  await tab.getByRole('alert').getByText('Wrong password.').waitFor();
  await button(tab, 'Sign in now').waitFor({ state: 'detached' });
  await inspectScreen(tab, 'password-refused');
  await box(tab, 'Authenticator key (optional)').fill('123456');
  await tab.getByRole('alert').waitFor({ state: 'detached' });
  await button(tab, 'Save').click();
  await see(tab, 'That is not a TOTP secret');
  await box(tab, 'Authenticator key (optional)').fill('');
  await tab.getByRole('alert').waitFor({ state: 'detached' });
  await box(tab, 'Password').fill('the new one');
  await button(tab, 'Save and sign in').click();
  await see(tab, 'Signed in. Now at');
  expect(gate.passwords()).toEqual([CREDENTIALS.password, 'the new one']);
});

test('after "Sign in by hand" the stored password is not used', async () => {
  const gate = await setUp('bank', (own) => ({
    'GET /login': page(`${passwordForm()}<form method="post" action="/card">
      <button style="position:fixed;left:500px;top:200px;width:200px;height:100px">Card</button></form>`),
    'POST /card': own.admit,
  }));
  const tab = await openAt('/settings/accounts/bank');
  await button(tab, 'Sign in by hand').click();
  await (await liveView(tab)).click(600, 250);
  await see(tab, 'To use the stored password again, choose Change.');
  await inspectScreen(tab, 'by-hand-with-password');
  gate.sessions.clear();
  expect([(await wbt.run('bank')).request.kind, gate.passwords()]).toEqual(['takeover', []]);
});

test('a run that waits for a busy site says so', async () => {
  const { url } = sites[0].serve(({ reply }) => reply(429, page('Slow down'), { 'retry-after': '1200' }));
  await wbt.import(definitionOf('limited', [navigate(url), collect('town', 'Town')]));
  const { run_id } = await wbt.operate('run_start', { wbt: 'limited', revision: 1, parameters: {} });
  const tab = await openAt(`/runs/${run_id}`);
  await see(tab, /has asked WBT to wait.*in \d+ minutes/);
  await inspectScreen(tab, 'run-waits-for-site');
  await wbt.operate('wbt_run_cancel', { run_id });
  await see(tab, 'It was stopped');
});
