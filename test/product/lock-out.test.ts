import { TOTP } from 'otpauth';
import { afterAll, describe, expect, inject, test } from 'vitest';
import { settableClock } from '../support/clock.js';
import { collect, definitionOf, navigate, useWbt } from '../support/fixtures.js';
import { CREDENTIALS, passwordForm } from '../support/gatehouse.js';
import { sealByHand } from '../support/sealer.js';
import { page } from '../support/site.js';
import { startStrictGate } from '../support/strict-gate.js';
import { eventually } from '../support/wbt.js';

const clock = settableClock(inject('scratch'), '2031-03-03T08:00:00Z');
const wbt = useWbt({ settings: { step_seconds: 1 }, env: clock.env });
const sites = [];
afterAll(() => sites.map((site) => site.close()));

const RIGHT = CREDENTIALS.password;
const ADA = { status: 'succeeded', data: { user: 'Ada' } };

async function setUp(name, routesOf, secrets = {}) {
  const gate = await startStrictGate(routesOf);
  sites.push(gate);
  await wbt.addAccount(name, { url: gate.url, ...CREDENTIALS, ...secrets });
  await wbt.import(definitionOf(name, [navigate(gate.url), collect('user', 'User')], { account: name }));
  return gate;
}

const accountOf = async (name) => (await wbt.operate('account_list')).accounts.find((one) => one.name === name);
const statusOf = ({ run_id }) => wbt.operate('wbt_run_status', { run_id });
const until = (run, isDone) => eventually(async () => ((now) => isDone(now) && now)(await statusOf(run)));
const ended = (run) => until(run, ({ status }) => !['queued', 'running', 'waiting'].includes(status));
const askedAgain = (run) => until(run, ({ request }) => request && request.id !== run.request.id);
const giveCode = ({ request }, code) => wbt.operate('wbt_answer', { request_id: request.id, code });
const cancel = ({ run_id }) => wbt.operate('wbt_run_cancel', { run_id });
const together = (name) => Promise.all([1, 2, 3].map(() => wbt.run(name)));

/** Presses "Sign in now", and gives the request that it comes to, after saying no to it. */
async function signInNow(name) {
  const { request } = await wbt.operate('account_login', { name });
  await wbt.reject(request);
  return request;
}

/** A page whose script sends the form, and blames the password for whatever goes wrong. */
const byScript = () => ({
  'GET /login': page(`${passwordForm()}<p role="alert"></p><script>document.forms[0].onsubmit = async (event) => {
    event.preventDefault();
    const reply = await fetch('/in', { method: 'POST', body: new URLSearchParams(new FormData(event.target)) }).catch(() => ({}));
    if (reply.redirected) location.assign('/home');
    else document.querySelector('p').textContent = 'Wrong password.';
  }</script>`),
});
const answering =
  (status, headers) =>
  ({ reply }) =>
    reply(status, page(passwordForm()), headers);

describe('a right password is not blamed', () => {
  test('for a 429, which is waited out, or for errors of the server', async () => {
    const gate = await setUp('shaky', byScript);
    gate.state.troubles.push(answering(429, { 'retry-after': '1' }), answering(503), answering(503), answering(500));
    for (const status of [503, 503, 500]) {
      expect(await wbt.run('shaky')).toMatchObject({ status: 'failed', message: expect.stringContaining(`${status}`) });
      expect((await accountOf('shaky')).state).toBe('ready');
    }
    expect([await wbt.run('shaky'), gate.passwords().length]).toMatchObject([ADA, 5]);
  });

  test('for a wrong code, after which the site starts over or leads nowhere', async () => {
    const answers = [({ redirect }) => redirect('/login'), () => page('Väärä koodi.')];
    const gate = await setUp('coded', (own) => ({
      'POST /code': (request) => (request.fields.code === '333333' ? own.letIn(request) : answers.shift()(request)),
    }));
    gate.state.code = '333333';
    let run = await wbt.run('coded');
    for (const code of ['111111', '111111', '222222']) {
      expect((await giveCode(run, code)).status).toBe('rejected');
      run = await askedAgain(run);
      expect(run.request).toMatchObject({
        kind: 'code',
        message: expect.stringMatching(/last code|refused it already/),
      });
    }
    expect(run.request.message).toContain('2 tries in a row have failed');
    expect(await giveCode(run, '333333')).toMatchObject({ status: 'approved', message: 'The site took the code.' });
    expect(await ended(run)).toMatchObject(ADA);
    expect(gate.sent('/code').map(({ code }) => code)).toEqual(['111111', '222222', '333333']);
  });

  test('for a riddle that nothing marks as a puzzle, and tries that were never sent do not count', async () => {
    const form = (said = '') =>
      page(said + passwordForm('/in', '<label>Paljonko on 3 + 4? <input name="sum"></label>'));
    const gate = await setUp('riddle', () => ({
      'GET /login': form(),
      'POST /in': form('<p class="error">Väärä vastaus.</p>'),
    }));
    const run = await wbt.run('riddle');
    expect(run.request).toMatchObject({ kind: 'takeover', message: expect.stringMatching(/Väärä vastaus.*3 \+ 4/) });
    await cancel(run);
    await eventually(async () => (await accountOf('riddle')).state === 'ready');
    expect(gate.passwords()).toEqual([RIGHT]);
  });

  test('for the refusal of the one that it has just replaced', async () => {
    const gate = await setUp('replaced', undefined, { password: 'the old one' });
    gate.state.troubles.push(async () => {
      await wbt.setSecrets('replaced', { password: RIGHT });
      return page(`<p role="alert">Wrong password.</p>${passwordForm()}`);
    });
    expect([await wbt.run('replaced'), gate.passwords()]).toMatchObject([ADA, ['the old one', RIGHT]]);
  });
});

describe('a site that locks after three wrong tries', () => {
  test('gets a changed password once, from runs, a schedule, a restart and "Sign in now"', async () => {
    const gate = await setUp('changed');
    expect(await wbt.run('changed')).toMatchObject(ADA);
    gate.state.password = 'the new one';
    gate.sessions.clear();
    const [runs] = await Promise.all([
      together('changed'),
      wbt.operate('account_login', { name: 'changed' }).catch(String),
    ]);
    for (const run of runs) await until(run, ({ request }) => request?.kind === 'secret');
    await wbt.operate('schedule_add', { wbt: 'changed', cron: '0 9 * * *', time_zone: 'UTC', if_missed: 'run' });
    await wbt.crash();
    clock.set('2031-03-03T09:00:01Z');
    await eventually(async () => (await wbt.operate('runs', { only: 'unfinished' })).runs.length === 4);
    expect(await signInNow('changed')).toMatchObject({
      kind: 'takeover',
      message: expect.stringContaining('Wrong password.'),
    });
    await wbt.setSecrets('changed', { username: CREDENTIALS.username, totp: 'JBSWY3DPEHPK3PXP' });
    expect([(await accountOf('changed')).state, gate.state.wrong]).toEqual(['refused', 1]);

    // The owner insists on the old one.
    const first = await statusOf(runs[0]);
    await wbt.setSecrets('changed', { password: RIGHT });
    const { request } = await askedAgain(first);
    expect(request.message).toMatch(/2 tries in a row have failed.*The user name stays/);
    await expect(wbt.setSecrets('changed', { password: RIGHT })).rejects.toThrow('could lock the account');

    const sealed = sealByHand(request.seal, ['', 'the new one']);
    await wbt.operate('wbt_answer', { request_id: request.id, sealed });
    for (const run of runs) expect(await ended(run)).toMatchObject(ADA);
    expect(gate.passwords()).toEqual([RIGHT, RIGHT, RIGHT, 'the new one']);
    expect([gate.sent('/in').at(-1).u, gate.state.isLocked]).toEqual([CREDENTIALS.username, false]);
  });

  test('gets a wrong password twice where it shows no verdict, though the server dies at a try', async () => {
    const gate = await setUp('mute', undefined, { password: 'not the one' });
    gate.state.troubles.push(() => wbt.crash(), answering(500));
    await wbt.run('mute').catch(String);
    const runs = await together('mute');
    expect(runs.map(({ status }) => status).sort()).toEqual(['failed', 'waiting', 'waiting']);
    const waiting = runs.find(({ request }) => request);
    expect(waiting.request).toMatchObject({
      kind: 'secret',
      message: expect.stringMatching(/HTTP 500.*not known to be wrong/),
    });
    expect((await signInNow('mute')).kind).toBe('takeover');
    const { state, refusal } = await accountOf('mute');
    expect([state, refusal, gate.state.wrong]).toEqual(['held_back', undefined, 2]);
    await wbt.setSecrets('mute', { password: RIGHT });
    expect(await ended(waiting)).toMatchObject(ADA);
  });

  test('gets a wrong password once, though its refusal is a bare page in unknown words', async () => {
    const bare = (own) => ({ 'POST /in': ({ fields }) => page(own.checkPassword(fields.p) ? '' : 'Väärä tunnus.') });
    const gate = await setUp('bare', bare, { password: 'not the one' });
    await expect(wbt.operate('account_login', { name: 'bare' })).rejects.toThrow('still asks for a sign-in');
    expect([(await wbt.run('bare')).request.kind, gate.state.wrong]).toEqual(['secret', 1]);
  });

  test('gets two codes from a wrong authenticator key, however often the sign-in starts over', async () => {
    const gate = await setUp('keyed', undefined, { totp_secret: new TOTP({ period: 1 }).toString() });
    gate.state.code = 'abc123';
    await cancel(await wbt.run('keyed'));
    const run = await wbt.run('keyed');
    await wbt.stop();
    await giveCode(await askedAgain(run), 'abc123');
    expect([await ended(run), gate.sent('/code').length, gate.state.isLocked]).toMatchObject([ADA, 3, false]);
  });

  test('gets a changed HTTP password once from several runs at a time', async () => {
    const basic = (own) => ({
      'GET /home': ({ headers: { authorization }, reply }) =>
        authorization &&
        own.checkPassword(Buffer.from(authorization.slice(6), 'base64').toString().slice('ada:'.length))
          ? page('<p>User: Ada</p>')
          : reply(401, '', { 'www-authenticate': 'Basic realm="x", charset="UTF-8"' }),
    });
    const gate = await setUp('basic', basic);
    expect(await wbt.run('basic')).toMatchObject(ADA);
    gate.state.password = 'the new one';
    const runs = await together('basic');
    expect([runs.map(({ request }) => request.kind), gate.state.wrong]).toEqual([['secret', 'secret', 'secret'], 1]);
  });
});

test('an account that is changed to "by hand" uses no stored secret until it is changed back', async () => {
  const gate = await setUp('manual');
  expect(await wbt.operate('account_add', { name: 'manual', url: gate.url, by_hand: true })).toMatchObject({
    by_hand: true,
  });
  const run = await wbt.run('manual');
  expect([run.request.kind, (await signInNow('manual')).kind, gate.posts()]).toEqual(['takeover', 'takeover', []]);
  await cancel(run);
  await wbt.operate('account_add', { name: 'manual', url: gate.url });
  expect(await wbt.run('manual')).toMatchObject(ADA);
});

test.each([
  ['secret', { password: 'not the one' }],
  ['code', {}],
])('removing an account ends its %s request and the runs that wait for it', async (kind, secrets) => {
  const name = `gone_${kind}`;
  const gate = await setUp(name, undefined, secrets);
  gate.state.code = '123456';
  const runs = await Promise.all([wbt.run(name), wbt.run(name)]);
  expect(runs.map(({ request }) => request.kind)).toEqual([kind, kind]);
  await wbt.operate('account_login', { name });
  await wbt.operate('account_remove', { name });
  for (const run of runs)
    expect(await ended(run)).toMatchObject({ status: 'cancelled', message: `The account "${name}" was removed.` });
  expect((await wbt.requests()).filter(({ account }) => account === name)).toEqual([]);
});

test('values that no sign-in could work with are refused', async () => {
  const { url } = await setUp('odd');
  const add = (values) => wbt.operate('account_add', { name: 'odd', url, ...values });
  await expect(add({ password_origin: 'the login page' })).rejects.toThrow('password_origin:');
  await expect(add({ password_origin: sites[0].origin.replace('127.0.0.1', 'localhost') })).rejects.toThrow(
    'would never be used',
  );
  await expect(add({ code_field: '  ' })).rejects.toThrow('code_field');
  for (const secrets of [{ username: '  ' }, { password: 'two\nlines' }])
    await expect(wbt.setSecrets('odd', secrets)).rejects.toThrow('Nothing was stored');
  expect(await wbt.run('odd')).toMatchObject(ADA);
});
