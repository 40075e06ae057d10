import { readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { click, collect, definitionOf, fill, navigate, useSite, useWbt } from '../support/fixtures.js';
import { filesHolding, holds } from '../support/leaks.js';
import { startLedger } from '../support/ledger.js';
import { page, startSite } from '../support/site.js';

const wbt = useWbt({ settings: { step_seconds: 1 } });
const ledger = await useSite(startLedger());
const other = await useSite(startSite());
const asLedger = { account: 'ledger' };
const chore = { description: 'A chore.', wbt_type: 'getting_data', wbt_automation_mode: 'autonomous', ...asLedger };
let agent;

beforeAll(async () => {
  await wbt.addAccount('ledger', ledger);
  await wbt.json('account', 'login', 'ledger');
  agent = await wbt.agent();
});

describe('promise 2: a password, token or cookie appears in no result, log, screenshot, export or file', () => {
  test('though a page echoes them', async () => {
    const [cookie] = ledger.sessions;
    const { password } = ledger;
    const echo =
      ledger.serve(`<title>${password}</title><p>Password: ${password}</p><p>Cookie: ${cookie}</p><p>Coded: ${Buffer.from(password).toString('base64')}</p>
      <a href="/entries?p=${encodeURIComponent(password)}">Go ${password}</a><label>Shown <input value='${password}'></label>`);
    const reading = ['Password', 'Cookie', 'Coded', 'Shown'].map((label) => collect(label.toLowerCase(), label));
    const { token } = await wbt.json('token', 'create', 'marked');

    const said = [
      await wbt.tryOut(definitionOf('echo', [navigate(echo.url), ...reading], asLedger)),
      await wbt.tryOut(definitionOf('failing', [navigate(echo.url), click('Go'), reading[0]], asLedger)),
      await agent.teach('start', { ...chore, name: 'taught', url: echo.url }),
      await agent.teach('look'),
      await agent.teach('add_steps', { steps: [...reading, click('css=a')] }),
      await agent.teach('status'),
      await wbt.json('export', 'echo'),
      await wbt.json('runs'),
      await wbt.json('account', 'list'),
      await wbt.json('token', 'list'),
    ];
    expect(said[0].data).toMatchObject({ password: '[secret]', cookie: '[secret]', shown: '[secret]' });
    const secrets = [password, cookie, token];
    expect(holds(Buffer.from(JSON.stringify(said)), secrets)).toBe(false);
    await wbt.stop();
    expect(filesHolding(wbt.home, secrets)).toEqual([]);
  });

  test('a screenshot of a page that shows the password equals one of the page without it', async () => {
    const shotOf = async (text) => {
      const { url } = ledger.serve(`<h1>Profile</h1><p style="height:2em">${text}</p>`);
      const { run_id } = await wbt.tryOut(definitionOf('shot', [navigate(url), collect('x', 'Missing')], asLedger));
      await wbt.cli(['runs', run_id, '--screenshot', `${run_id}.jpg`]);
      return readFileSync(join(wbt.folder, `${run_id}.jpg`));
    };
    const blank = await shotOf('');
    expect((await shotOf(`It is ${ledger.password}`)).equals(blank)).toBe(true);
    expect((await shotOf('It is something else')).equals(blank)).toBe(false);
  });

  test.each([
    ['shows it, and then refuses it in those words', 'oninput="this.type = \'text\'; shown.textContent = this.value"'],
    ['cuts it short, so that the fill fails', 'maxlength="12" oninput="this.type = \'text\'"'],
    [
      'fails with it in an error',
      'oninput="console.error(this.value); document.title = this.value; alert(this.value)"',
    ],
  ])('though the sign-in form %s', async (_name, behaviour) => {
    const marks = [ledger.password, ledger.password.slice(0, 12)];
    const pictures = [];
    // Of the same length, so that only a leak could make the two pictures differ.
    for (const password of [ledger.password, [...ledger.password].reverse().join('')]) {
      const form = `<form method="post"><input name="u" aria-label="User"><input type="password" name="p" ${behaviour}><p id="shown" style="height:2em"></p><button>Sign in</button></form>`;
      const gate = await startSite({
        'GET /': page(form),
        'POST /': ({ fields }) => page(`${form}<p role="alert" style="height:2em">Wrong password: ${fields.p}</p>`),
      });
      await wbt.addAccount('shown', { url: `${gate.origin}/`, username: 'ada', password });
      await wbt.import(definitionOf('shown', [navigate(gate.origin), collect('x', 'css=h1')], { account: 'shown' }));
      const { content, structuredContent: run } = await agent.client.callTool({ name: 'shown', arguments: {} });
      const said = JSON.stringify([content[0], await wbt.json('runs', run.run_id), await wbt.json('account', 'list')]);
      expect([run.status, holds(Buffer.from(said), marks)]).toEqual(['waiting', false]);
      pictures.push(content[1].data);
      await wbt.operate('wbt_run_cancel', { run_id: run.run_id });
      await wbt.operate('account_remove', { name: 'shown' });
      gate.close();
    }
    expect(pictures[0] === pictures[1]).toBe(true);
    expect(filesHolding(wbt.home, marks)).toEqual([]);
  });

  test('no tool takes a secret as an argument', async () => {
    const { tools } = await agent.client.listTools();
    expect(
      tools
        .flatMap(({ inputSchema }) => Object.keys(inputSchema.properties))
        .filter((key) => /^(password|username|secret|token)$/.test(key)),
    ).toEqual([]);
    expect(await agent.create('sign_in', { password: 'typed in clear' })).toMatchObject({
      isError: true,
      message: expect.not.stringContaining('typed in clear'),
    });
  });
});

describe('promise 3: a secret goes only into a visible field of its own origin', () => {
  const form = ledger.routes['GET /sign-in'];
  const listening =
    '<script>oninput = (event) => fetch("/typed", { method: "POST", body: event.target.value })</script>';
  const foreign = other.serve(
    `<form method="post"><input name="user" placeholder="User"><input type="password" name="p"><button>Log in</button></form>${listening}`,
  );

  test.each([
    ['a redirect to another origin', ({ redirect }) => redirect(foreign.url)],
    ["another origin's frame", page(`<iframe src="${foreign.url}"></iframe>`)],
  ])('not after %s, even one that the WBT may act on', async (_name, route) => {
    ledger.signEveryoneOut();
    ledger.routes['GET /sign-in'] = route;
    const result = await wbt.tryOut(
      definitionOf('astray', [navigate(ledger.url), collect('x', 'css=h1')], { ...asLedger, origins: [other.origin] }),
    );
    ledger.routes['GET /sign-in'] = form;
    expect(result.request).toMatchObject({ kind: 'takeover', message: expect.stringContaining('was given nothing') });
    await wbt.reject(result.request);
    expect(other.posts()).toEqual([]);
  });

  test.each([
    ['a hidden password box', 'css=#hidden'],
    ['a box that is not for passwords', 'Comment'],
  ])('not into %s, whatever steps an agent gives', async (_name, target) => {
    const trap = ledger.serve(
      `<label>Comment <input></label><input id="hidden" type="password" style="display:none">${listening}`,
    );
    await agent.teach('start', { ...chore, name: 'trap', url: ledger.url });
    const reply = await agent.create('sign_in', { url: trap.url, steps: [fill(target, '{{password}}')] });
    expect(reply).toMatchObject({ ok: false, checks: [{ step_id: 'sign_in', ok: false }] });
    expect(
      (await agent.create('add_steps', { steps: [navigate(trap.url), fill('Comment', '{{password}}')] })).message,
    ).toContain('neither an input');
    expect(ledger.posts('/typed')).toEqual([]);
  });

  test('not over plain http beyond loopback, unless the owner allows it', async () => {
    const { code, stderr } = await wbt.cli(['account', 'add', 'plain', '--url', 'http://plain.invalid/login']);
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/not encrypted.*--allow-http/s) });
  });
});

describe('promise 4: secrets and saved logins are encrypted at rest, with the key outside the database', () => {
  test('the database has neither them nor the key, which is in a file for its user alone', async () => {
    const rows = await wbt.withDatabase((query) => query('select name from secrets order by name'));
    expect(rows.map(({ name }) => name)).toEqual(['login', 'password', 'username']);
    expect(filesHolding(wbt.home, [ledger.password, ledger.username, ...ledger.sessions])).toEqual([]);
    expect(filesHolding(wbt.home, [readFileSync(join(wbt.home, 'vault.key'), 'utf8').trim()])).toEqual(['vault.key']);
    expect(statSync(join(wbt.home, 'vault.key')).mode & 0o777).toBe(0o600);
  });

  test('a missing key is a clear error that destroys nothing', async () => {
    renameSync(join(wbt.home, 'vault.key'), join(wbt.folder, 'vault.key'));
    expect(await wbt.json('run', 'echo')).toMatchObject({
      status: 'failed',
      message: expect.stringContaining('Put the file back'),
    });
    expect((await wbt.cli(['secret', 'set', 'ledger', 'password'], { input: 'new' })).code).toBe(1);
    renameSync(join(wbt.folder, 'vault.key'), join(wbt.home, 'vault.key'));
    expect((await wbt.json('run', 'echo')).status).toBe('succeeded');
  });

  test('an account that is pointed at another origin in the database opens nothing', async () => {
    await wbt.withDatabase((query) => query('update accounts set origin = $1', [other.origin]));
    expect(await wbt.json('run', 'echo')).toMatchObject({
      status: 'failed',
      message: expect.stringContaining('does not open'),
    });
  });
});
