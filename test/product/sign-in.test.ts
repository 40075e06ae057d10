import { TOTP } from 'otpauth';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { click, collect, definitionOf, fill, navigate, submit, useWbt } from '../support/fixtures.js';
import { CREDENTIALS, codeForm, cookieOf, passwordForm, startGatehouse } from '../support/gatehouse.js';
import { page } from '../support/site.js';
import { eventually } from '../support/wbt.js';

const wbt = useWbt({ settings: { step_seconds: 2 } });
const sites = [];
const ADA = { status: 'succeeded', data: { user: 'Ada' } };
let agent;

beforeAll(async () => {
  agent = await wbt.agent();
});
afterAll(() => sites.map((site) => site.close()));

async function gatehouse(routesOf) {
  sites.push(await startGatehouse(routesOf));
  return sites.at(-1);
}

async function setUp(name, site, secrets = CREDENTIALS, options = {}) {
  const { origin } = await wbt.operate('account_add', { name, url: site.url, ...options });
  await wbt.operate('secret_set', { account: name, origin, ...secrets });
  await wbt.operate('import', {
    definition: definitionOf(name, [navigate(site.url), collect('user', 'User')], { account: name }),
  });
}

const next = ({ run_id }) => agent.call('wbt_run_status', { run_id, wait_seconds: 30 });
const giveCode = async (run, code) => {
  expect(await agent.call('wbt_answer', { request_id: run.request.id, code })).toMatchObject({ isError: false });
  return next(run);
};
const stateOf = async (name) =>
  (await wbt.operate('account_list', {})).accounts.find((account) => account.name === name).state;

/** A password, then a page with a code. */
const withCode = (form, isRight) => (site) => ({
  'POST /in': (request) => (site.isRight(request) ? request.redirect('/second') : page('Wrong password')),
  'GET /second': page(form()),
  'POST /code': (request) =>
    isRight(request.fields) ? site.admit(request) : page(form('<p role="alert">That code is not valid.</p>')),
});

describe('second factors', () => {
  const trust = '<label><input type="checkbox" name="trust"> Diesem Gerät 30 Tage vertrauen</label>';
  const sms = (error = '') => codeForm(`${error}<p>We sent a code to the phone ending in 42.</p>`, trust);

  test('a code from a message: one request for all runs, answered by an agent, and asked again when wrong', async () => {
    const site = await gatehouse(withCode(sms, ({ code }) => code === '012345'));
    await setUp('sms', site, { ...CREDENTIALS, totp: 'JBSWY3DPEHPK3PXP' });
    const [first, second] = await Promise.all([agent.call('sms'), agent.call('sms')]);
    expect(first).toMatchObject({
      status: 'waiting',
      request: { kind: 'code', message: expect.stringContaining('ending in 42') },
    });
    expect([second.request.id, await stateOf('sms')]).toEqual([first.request.id, 'waiting']);

    let again = await giveCode(first, '999999');
    while (again.status === 'running') again = await next(again);
    expect(again.request.message).toContain('That code is not valid.');
    await wbt.json('answer', again.request.id, '--code', '012 345');
    for (const run of [first, second]) expect(await agent.finished(run)).toMatchObject(ADA);
    expect(site.sent('/code')).toEqual([
      { code: '999999', trust: 'on' },
      { code: '012345', trust: 'on' },
    ]);
    expect([site.sent('/in').length, await stateOf('sms')]).toEqual([1, 'signed_in']);
  });

  test('boxes of one digit, which listen for keys and send themselves', async () => {
    const boxes =
      () => `<p>Enter the code from your message.</p><form method="post" action="/code"><input type="hidden" name="code">
      ${'<input maxlength="1" size="1" inputmode="numeric">'.repeat(6)} <button>Continue</button></form>
      <script>const digits = [...document.querySelectorAll('[maxlength]')];
      digits.forEach((box, index) => box.onkeydown = (event) => {
        if (!/^\\d$/.test(event.key)) return;
        event.preventDefault();
        box.value = event.key;
        box.form.code.value = digits.map(({ value }) => value).join('');
        index < 5 ? digits[index + 1].focus() : box.form.submit();
      })</script>`;
    const site = await gatehouse(withCode(boxes, ({ code }) => code === '481516'));
    await setUp('split', site);
    let run = await giveCode(await agent.call('split'), '4815');
    while (run.status === 'running') run = await next(run);
    expect(run.request.message).toContain('6 characters');
    expect(await agent.finished(await giveCode(run, '481516'))).toMatchObject(ADA);
    expect(site.sent('/code')).toEqual([{ code: '481516' }]);
  });

  test.each([
    ['a pause', 'Too many attempts. Try again soon.', 'code', 'signed_in'],
    ['the password', 'Your password has expired.', 'secret', 'refused'],
  ])('a code beside the password is wrong, and then the site speaks of %s', async (_name, words, kind, state) => {
    const complaints = ['Invalid code.', words];
    const form = (error = '') =>
      page(`${error}<form method="post" action="/in"><label>Email <input name="u"></label>
        <label>Password <input type="password" name="p"></label>
        <label>One-time code <input name="code"></label><button>Sign in</button></form>`);
    const site = await gatehouse((gate) => ({
      'GET /login': form(),
      'POST /in': (request) =>
        complaints.length > 0 ? form(`<p role="alert">${complaints.shift()}</p>`) : gate.admit(request),
    }));
    const name = `beside_${kind}`;
    await setUp(name, site);
    const run = await giveCode(await giveCode(await agent.call(name), '111111'), '222222');
    expect(run.request).toMatchObject({ kind, message: expect.stringContaining(words) });
    expect(site.sent('/in')).toHaveLength(2);
    if (kind === 'code') expect(await agent.finished(await giveCode(run, '333333'))).toMatchObject(ADA);
    else await agent.call('wbt_run_cancel', { run_id: run.run_id });
    expect(await stateOf(name)).toBe(state);
  });

  test('TOTP from a link, never the same code twice, also across a restart', async () => {
    const totp = new TOTP({ secret: 'JBSWY3DPEHPK3PXPJBSWY3DP', period: 8, digits: 8, algorithm: 'SHA256' });
    const site = await gatehouse(
      withCode(
        (error) => codeForm(error),
        ({ code }) => totp.validate({ token: code, window: 1 }) !== null,
      ),
    );
    await setUp('totp', site, { ...CREDENTIALS, totp: totp.toString() });
    for (const restarts of [false, false, true]) {
      if (restarts) await wbt.stop();
      site.sessions.clear();
      expect(await wbt.run('totp')).toMatchObject(ADA);
    }
    expect(new Set(site.sent('/code').map(({ code }) => code)).size).toBe(3);
    expect(site.sent('/code')).toHaveLength(3);
  });

  test('approval on a phone: the number is passed on, and the run goes on by itself', async () => {
    let isApproved = false;
    const site = await gatehouse((gate) => ({
      'POST /in': page(`<h1>Approve sign in request</h1><p>Open your app, and enter the number shown.</p><div>73</div>
        <script>setInterval(async () => (await fetch('/poll')).ok && location.assign('/stay'), 300)</script>`),
      'GET /poll': ({ reply }) => reply(isApproved ? 200 : 404, ''),
      'GET /stay': page(
        '<h1>Stay signed in?</h1><form method="post" action="/stay"><button name="a" value="no">No</button><button name="a" value="yes">Yes</button></form>',
      ),
      'POST /stay': (request) => gate.admit(request),
    }));
    await setUp('push', site);
    const { content, structuredContent: run } = await agent.client.callTool({ name: 'push', arguments: {} });
    expect(run.request.message).toMatch(/Approve the sign-in.*number 73/);
    expect(content.map(({ type }) => type)).toEqual(['text', 'image']);
    isApproved = true;
    expect(await agent.finished(run)).toMatchObject(ADA);
    expect(site.sent('/stay')).toEqual([{ a: 'yes' }]);
  });

  test.each([
    ['is rejected', 'denied', (run) => wbt.operate('wbt_answer', { request_id: run.request.id, decision: 'reject' })],
    ['is cancelled', 'cancelled', ({ run_id }) => agent.call('wbt_run_cancel', { run_id })],
  ])('a run that waits for a code and %s ends, and leaves no request', async (_name, status, end) => {
    const site = await gatehouse(withCode(sms, () => true));
    await setUp(status, site);
    const run = await agent.call(status);
    await end(run);
    expect(await agent.finished(run)).toMatchObject({ status, written: 'no' });
    await eventually(async () => (await stateOf(status)) === 'ready');
    expect((await agent.call('wbt_requests')).requests).toEqual([]);
    expect((await agent.call('wbt_answer', { request_id: run.request.id, code: '123456' })).isError).toBe(true);
    expect((await next(run)).status).toBe(status);
  });

  test('"account login" without a terminal waits in the server for its code', async () => {
    await setUp('later', await gatehouse(withCode(sms, () => true)));
    const { code, stdout } = await wbt.cli(['account', 'login', 'later', '--json']);
    expect([code, JSON.parse(stdout).request.kind]).toEqual([3, 'code']);
    await wbt.json('answer', JSON.parse(stdout).request.id, '--code', '123456');
    await eventually(async () => (await stateOf('later')) === 'signed_in');
  });
});

describe('single sign-on', () => {
  /** The provider hands the browser back with a form that posts itself. */
  async function behindProvider(loginPage, providerRoutes = () => ({})) {
    const app = await gatehouse((gate) => ({ 'POST /back': (request) => gate.admit(request, gate.landing) }));
    const handBack = page(
      `<form method="post" action="${app.origin}/back"></form><script>document.forms[0].submit()</script>`,
    );
    const provider = await gatehouse((gate) => ({
      'GET /home': (request) => (gate.isIn(request) ? handBack : request.redirect('/login')),
      ...providerRoutes(gate),
    }));
    app.routes['GET /login'] = loginPage(provider);
    return { app, provider };
  }
  const redirecting =
    (provider) =>
    ({ redirect }) =>
      redirect(provider.url);
  const chore = { description: 'Who am I?', wbt_type: 'getting_data', wbt_automation_mode: 'autonomous' };

  test('with a code, it is set up with one request besides the code', async () => {
    const { app, provider } = await behindProvider(
      redirecting,
      withCode(
        (error) => codeForm(error),
        ({ code }) => code === '246810',
      ),
    );
    await agent.teach('start', { ...chore, name: 'sso', url: app.url });
    const asked = await agent.create('sign_in', { account: 'sso' });
    expect(asked.request).toMatchObject({ kind: 'secret', origins: [provider.origin, app.origin] });
    await wbt.setSecrets('sso', CREDENTIALS);
    const { request } = await agent.create('sign_in', { account: 'sso' });
    expect(request.kind).toBe('code');
    expect((await agent.create('look')).request.id).toBe(request.id);
    await agent.call('wbt_answer', { request_id: request.id, code: '246810' });
    expect(await agent.create('sign_in', { account: 'sso' })).toMatchObject({ ok: true });
    expect(await agent.create('add_steps', { steps: [collect('user', 'User')] })).toMatchObject({ ok: true });
    expect(await agent.create('add_steps', { steps: [navigate(provider.url)] })).toMatchObject({ error: 'forbidden' });
    await agent.teach('publish');

    const kinds = await wbt.withDatabase((query) =>
      query(
        "select kind from requests where created_at >= (select max(created_at) from requests where kind = 'origin')",
      ),
    );
    // The first is that of any site on this machine, and the last that of any WBT with an account.
    expect(kinds.map(({ kind }) => kind).sort()).toEqual(['code', 'origin', 'publish', 'secret']);
    expect(await agent.call('sso')).toMatchObject(ADA);
    app.sessions.clear();
    expect(await agent.call('sso')).toMatchObject(ADA);
    expect([provider.sent('/in').length, app.sent('/back').length]).toEqual([1, 2]);
  });

  test('in a pop-up', async () => {
    const button = (provider) =>
      page(`<button onclick="open('${provider.url}', 'sso', 'width=500,height=500')">Continue with Acme</button>
      <script>onmessage = () => location.assign('/home')</script>`);
    const { app, provider } = await behindProvider(button);
    app.landing = '/done';
    app.routes['GET /done'] = page('<script>opener.postMessage("in"); close()</script>');
    await setUp('pop_up', app);
    expect(await agent.call('pop_up')).toMatchObject(ADA);
    expect(provider.sent('/in')).toHaveLength(1);
  });

  test("in a frame of the provider's", async () => {
    const { app, provider } = await behindProvider((other) =>
      page(`<h1>Welcome</h1><iframe height="300" width="700" src="${other.url}"></iframe>`),
    );
    app.landing = '/done';
    app.routes['GET /done'] = page('<script>top.location.assign("/home")</script>');
    await setUp('framed', app);
    expect(await agent.call('framed')).toMatchObject(ADA);
    app.sessions.clear();
    provider.sessions.clear();
    expect(await agent.call('framed')).toMatchObject(ADA);
    expect(provider.sent('/in')).toHaveLength(2);
  });

  test('a provider that shows only after the user name is given nothing until the owner stores a password for it', async () => {
    const { app, provider } = await behindProvider(() =>
      page('<form method="post" action="/who"><label>Work e-mail <input name="u"></label><button>Next</button></form>'),
    );
    app.routes['POST /who'] = redirecting(provider);
    await setUp('realm', app);
    const run = await agent.call('realm');
    expect([run.request.kind, run.request.origins, provider.posts()]).toEqual(['secret', [provider.origin], []]);
    await wbt.operate('secret_set', { account: 'realm', origin: provider.origin, ...CREDENTIALS });
    expect(await agent.finished(run)).toMatchObject(ADA);
  });

  test('a code on a third origin waits until the owner confirms that origin, once', async () => {
    const third = await gatehouse(() => ({ 'GET /second': page(codeForm()) }));
    const site = await gatehouse((gate) => ({
      'POST /in': ({ redirect }) => redirect(`${third.origin}/second`),
      'GET /back': (request) => gate.admit(request),
    }));
    third.routes['POST /code'] = ({ redirect }) => redirect(`${site.origin}/back`);
    await setUp('third', site, { ...CREDENTIALS, totp: new TOTP({ period: 2 }).toString() });
    const run = await agent.call('third');
    expect([run.request.kind, run.request.origins, third.posts()]).toEqual(['origin', [third.origin], []]);
    await wbt.approve(run.request);
    expect(await agent.finished(run)).toMatchObject(ADA);
    site.sessions.clear();
    expect(await agent.call('third')).toMatchObject(ADA);
  });

  test('is taught step by step where a page offers several providers', async () => {
    const { app, provider } = await behindProvider((other) =>
      page(`<a href="/nowhere">Sign in with Other</a> <a href="${other.url}">Sign in with Acme</a>`),
    );
    await agent.teach('start', { ...chore, name: 'choice', url: app.url });
    expect(await agent.create('sign_in', { account: 'choice' })).toMatchObject({
      ok: false,
      next: expect.stringContaining('browser "own"'),
    });
    const way = { account: 'choice', steps: [click('Sign in with Acme')] };
    expect((await agent.create('sign_in', way)).request).toMatchObject({
      kind: 'secret',
      origins: [provider.origin, app.origin],
    });
    await wbt.setSecrets('choice', CREDENTIALS);
    await agent.teach('sign_in', way);
    expect((await agent.teach('add_steps', { steps: [collect('user', 'User')] })).checks[0].seen).toContain('Ada');
  });
});

describe('other ways in', () => {
  test('HTTP Basic, with a wrong password sent once', async () => {
    const right = `Basic ${Buffer.from(`${CREDENTIALS.username}:${CREDENTIALS.password}`).toString('base64')}`;
    const site = await gatehouse(() => ({
      'GET /home': ({ headers, reply }) =>
        headers.authorization === right
          ? page('<p>User: Ada</p>')
          : reply(401, '', { 'www-authenticate': 'Basic realm="x", charset="UTF-8"' }),
    }));
    await setUp('basic', site, { ...CREDENTIALS, password: 'not the one' });
    const runs = [await agent.call('basic'), await agent.call('basic')];
    expect(runs[1].request).toMatchObject({ kind: 'secret', message: expect.stringContaining('401') });
    expect(site.received.filter(({ headers }) => headers.authorization)).toHaveLength(1);
    await wbt.setSecrets('basic', { password: CREDENTIALS.password });
    for (const run of runs) expect(await agent.finished(run)).toMatchObject(ADA);
    expect(await agent.call('basic')).toMatchObject(ADA);
  });

  test('a site that asks for a password alone needs no user name', async () => {
    const gate = await gatehouse(() => ({ 'GET /login': page(passwordForm().replace(/<label>User.*?<\/label>/, '')) }));
    const { origin, missing } = await wbt.operate('account_add', { name: 'lone', url: gate.url });
    await wbt.operate('secret_set', { account: 'lone', origin, password: CREDENTIALS.password });
    const run = await wbt.tryOut(
      definitionOf('lone', [navigate(gate.url), collect('user', 'User')], { account: 'lone' }),
    );
    expect([missing, run, gate.sent('/in')]).toMatchObject([['password'], ADA, [{ p: CREDENTIALS.password }]]);
  });

  test('a refusal comes with a picture that a client can show', async () => {
    await setUp('wrong', await gatehouse(), { ...CREDENTIALS, password: 'not the one' });
    const { content, structuredContent } = await agent.client.callTool({ name: 'wrong', arguments: {} });
    expect(structuredContent.request.message).toContain('Wrong password.');
    expect(content[1]).toMatchObject({ type: 'image', mimeType: 'image/jpeg' });
  });

  test('steps that enter the code themselves', async () => {
    const odd = page(
      '<form method="post" action="/in"><input id="a" name="u"><input id="c" name="code"><input id="b" name="p" type="password"><button>Kirjaudu</button></form>',
    );
    const site = await gatehouse(() => ({ 'GET /login': odd }));
    await setUp('steps', site, { ...CREDENTIALS, totp: 'jbsw y3dp ehpk 3pxp' });
    await agent.teach('edit', { wbt: 'steps' });
    await agent.teach('sign_in', {
      steps: [fill('a', '{{username}}'), fill('b', '{{password}}'), fill('c', '{{code}}'), submit('Kirjaudu')],
    });
    expect(site.sent('/in')).toEqual([{ u: 'ada', p: CREDENTIALS.password, code: expect.stringMatching(/^\d{6}$/) }]);
  });
});

describe('staying signed in', () => {
  /** One address for everything, and a token in the browser's storage. `onLoss` is what it does about a 401. */
  const singlePage = (storage, onLoss) => (site) => ({
    'GET /home': page(`<main></main><script type="module">
      const main = document.querySelector('main');
      function showForm() {
        main.innerHTML = \`${passwordForm()}\`;
        main.firstChild.onsubmit = async (event) => {
          event.preventDefault();
          ${storage}.token = await (await fetch('/token', { method: 'POST', body: new FormData(event.target) })).text();
          showApp();
        };
      }
      function showApp() {
        main.innerHTML = '<a href="#">Sign out</a><button>Load</button><h2>Orders</h2><table><thead><tr><th>Order</th><th>Town</th></tr></thead><tbody></tbody></table>';
        main.querySelector('button').onclick = async () => {
          const reply = await fetch('/orders', { headers: { authorization: ${storage}.token } });
          if (reply.ok) main.querySelector('tbody').innerHTML = await reply.text();
          else { ${onLoss} }
        };
      }
      ${storage}.token ? showApp() : showForm();</script>`),
    'POST /token': () => {
      site.token = `token-${Math.random()}`;
      return site.token;
    },
    'GET /orders': ({ headers, reply }) =>
      headers.authorization === site.token ? '<tr><td>A-1</td><td>Leeds</td></tr>' : reply(401, ''),
  });

  test.each([
    ['localStorage', 'shows its form in place', 'localStorage.clear(); showForm()'],
    ['sessionStorage', 'merely shows no rows', ''],
  ])('a token in %s outlasts a restart, and its loss is noticed on a page that %s', async (storage, _name, onLoss) => {
    const site = await gatehouse(singlePage(storage, onLoss));
    const name = storage.toLowerCase();
    await setUp(name, site);
    const definition = definitionOf(
      name,
      [navigate(site.url), click('Load'), collect('orders', 'Orders', { as: 'table' })],
      { account: name },
    );
    const orders = { orders: [{ Order: 'A-1', Town: 'Leeds' }] };
    expect((await wbt.tryOut(definition)).data).toEqual(orders);
    await wbt.stop();
    expect([(await wbt.run(name)).data, site.sent('/token').length]).toEqual([orders, 1]);
    site.token = 'another';
    expect([(await wbt.run(name)).data, site.sent('/token').length]).toEqual([orders, 2]);
  });

  test('a cookie that the site changes at every visit is saved', async () => {
    let turn = 0;
    const site = await gatehouse(() => ({
      'POST /in': ({ redirect }) => redirect('/home', { 'set-cookie': `turn=${turn}` }),
      'GET /home': (request) => {
        if (cookieOf(request, 'turn') !== String(turn)) return request.redirect('/login');
        turn += 1;
        return request.reply(200, page('<p>User: Ada</p><a href="/out">Sign out</a>'), {
          'set-cookie': `turn=${turn}`,
        });
      },
    }));
    await setUp('rotating', site);
    expect(await wbt.run('rotating')).toMatchObject(ADA);
    await wbt.stop();
    expect([await wbt.run('rotating'), site.sent('/in').length]).toMatchObject([ADA, 1]);
  });

  test('a code that the site wants again before one page is asked for there', async () => {
    let isConfirmed = false;
    const site = await gatehouse(() => ({
      'GET /pay': () => page(isConfirmed ? '<p>Balance: 12</p>' : `${codeForm()}<a href="/out">Sign out</a>`),
      'POST /code': ({ redirect }) => {
        isConfirmed = true;
        redirect('/pay');
      },
    }));
    await setUp('step_up', site);
    const run = await wbt.tryOut(
      definitionOf('step_up', [navigate(`${site.origin}/pay`), collect('balance', 'Balance')], { account: 'step_up' }),
    );
    expect(await agent.finished(await giveCode(run, '123456'))).toMatchObject({ data: { balance: '12' } });
    expect(site.sent('/in')).toHaveLength(1);
  });
});
