import { createECDH } from 'node:crypto';
import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { findBrowser } from '../../dist/browser/executable.js';
import { collect, definitionOf, navigate, useSite, useWbt } from '../support/fixtures.js';
import { CREDENTIALS, codeForm, puzzle, startGatehouse } from '../support/gatehouse.js';
import { filesHolding, holds } from '../support/leaks.js';
import { startLedger } from '../support/ledger.js';
import { lightBrowser } from '../support/light-browser.js';
import { readSeal, sealByHand, token } from '../support/sealer.js';
import { page as pageOf } from '../support/site.js';
import { eventually } from '../support/wbt.js';

const wbt = useWbt();
const ledger = await useSite(startLedger());
const coded = await useSite(
  startGatehouse((site) => ({
    'POST /in': pageOf(codeForm()),
    'POST /code': (request) =>
      request.fields.code === '012345'
        ? site.admit(request)
        : pageOf(codeForm('<p role="alert">That code is not valid.</p>')),
  })),
);
const puzzling = await useSite(startGatehouse(() => ({ 'POST /in': pageOf(puzzle('')) })));
const [moving, provider] = [await useSite(startGatehouse()), await useSite(startGatehouse())];
const right = [ledger.username, ledger.password];
const SEED = 'JBSWY3DPEHPK3PXPJBSWY3DP';
const said = [];
let agent;
let browser;

beforeAll(async () => {
  agent = await wbt.agent();
  const call = agent.call.bind(agent);
  agent.call = async (...args) => said[said.push(await call(...args)) - 1];
  browser = await chromium.launch({ executablePath: await findBrowser(lightBrowser()) });
});
afterAll(() => browser.close());

const pass = ({ id }, sealed) => agent.call('wbt_answer', { request_id: id, sealed });
const decide = ({ id }, decision) => wbt.operate('wbt_answer', { request_id: id, decision });
const waitingIds = async () => (await wbt.operate('wbt_requests', {})).requests.map(({ id }) => id);
const accountNames = async () => (await wbt.operate('account_list', {})).accounts.map(({ name }) => name);

/** A draft that asks for an account which does not exist. */
async function proposal(account) {
  const chore = { description: 'A chore.', wbt_type: 'getting_data', wbt_automation_mode: 'autonomous' };
  await agent.teach('start', { ...chore, name: `${account}_draft`, url: ledger.url });
  return (await agent.create('sign_in', { account })).request;
}

/** A published WBT on an account of the owner's. */
async function chore(account, secrets) {
  await wbt.operate('account_add', { name: account, url: `${ledger.origin}/sign-in` });
  if (secrets) await wbt.operate('secret_set', { account, origin: ledger.origin, ...secrets });
  const definition = definitionOf(account, [navigate(ledger.url), collect('heading', 'css=h1')], { account });
  await wbt.operate('import', { definition });
}

async function gateChore(account, site) {
  await wbt.operate('account_add', { name: account, url: site.url });
  await wbt.operate('secret_set', { account, origin: site.origin, ...CREDENTIALS });
  await wbt.operate('import', {
    definition: definitionOf(account, [navigate(site.url), collect('user', 'User')], { account }),
  });
}

async function offlinePage(file, fragment = '') {
  const page = await (await browser.newContext({ offline: true, viewport: { width: 360, height: 700 } })).newPage();
  const requested = [];
  page.on('request', (request) => requested.push(request.url()));
  await page.goto(pathToFileURL(file).href + fragment);
  return { page, requested };
}

async function sealIn(page, [username, password]) {
  await page.getByLabel('User name').fill(username);
  await page.getByLabel('Password', { exact: true }).fill(password);
  await page.getByRole('button', { name: 'Seal' }).click();
  return page.getByLabel('Sealed text').inputValue();
}

describe('an account that does not exist yet', () => {
  test('a secret sealed in a browser that cannot reach the server, and passed on by an agent, signs in', async () => {
    const request = await proposal('fresh');
    const { page, requested } = await offlinePage(request.form_file);
    expect(await page.locator('h2').textContent()).toBe(ledger.origin);
    const sealed = await sealIn(page, right);
    await page.getByRole('button', { name: 'Copy' }).click();
    await page.getByRole('button', { name: 'Copied' }).waitFor();
    expect(sealed).toMatch(/^wbtsealed1[a-z2-7]{200,260}0$/);
    expect(requested).toEqual([pathToFileURL(request.form_file).href]);
    expect(await page.evaluate(() => fetch('data:,').then(String, () => 'forbidden'))).toBe('forbidden');

    const asInChat = `Here you go:\n> \`${sealed.replace(/.{50}/g, '$&\n> ')}\` *thanks*`;
    expect(await pass(request, asInChat)).toMatchObject({ status: 'approved' });
    expect(existsSync(request.form_file)).toBe(false);
    expect(await agent.create('sign_in', { account: 'fresh' })).toMatchObject({ ok: true });
    expect(ledger.signIns().map(({ fields }) => [fields.user, fields.password])).toEqual([right]);
    expect(await pass(request, sealed)).toMatchObject({ error: 'conflict' });
  });

  test("the grant that came with it ends when the owner stores the account's secrets", async () => {
    await wbt.cli(['secret', 'set', 'fresh', 'totp'], { input: `${SEED}\n` });
    const { request } = await agent.create('sign_in', { account: 'fresh' });
    expect(request.kind).toBe('grant');
    await decide(request, 'reject');
  });

  test('a text that is not good changes nothing, and says why', async () => {
    const other = await proposal('other');
    const request = await proposal('picky');
    const good = sealByHand(request.seal, right);
    for (const [sealed, words] of [
      [ledger.password, 'not a sealed text'],
      [request.seal, 'not a sealed text'],
      [good.slice(0, -20), 'cut short'],
      [good.slice(0, 50) + (good[50] === 'a' ? 'b' : 'a') + good.slice(51), 'changed on its way'],
      [token('wbtsealed1', Buffer.alloc(3)), 'another request'],
      [sealByHand(other.seal, right), 'another request'],
      [sealByHand(request.seal, right, { origin: 'https://other.example' }), 'another request, site'],
      [sealByHand(request.seal, { password: ledger.password }), 'does not hold'],
      [sealByHand(request.seal, ['', ledger.password]), 'a user name too'],
      [sealByHand(request.seal, [...right, '123456']), 'not a TOTP secret'],
    ])
      expect(await pass(request, sealed)).toMatchObject({ isError: true, message: expect.stringContaining(words) });
    expect(await accountNames()).toEqual(['fresh']);
    await decide(other, 'reject');
    await eventually(() => !existsSync(other.form_file));

    const twice = await Promise.all([pass(request, good), pass(request, good)]);
    expect(twice.map(({ status, error }) => status ?? error).sort()).toEqual(['approved', 'conflict']);
  });

  test('from the owner it counts fully, and the grant lasts', async () => {
    const request = await proposal('owned');
    await wbt.operate('wbt_answer', { request_id: request.id, sealed: sealByHand(request.seal, [...right, SEED]) });
    await wbt.setSecrets('owned', { password: ledger.password });
    expect(await agent.create('sign_in', { account: 'owned' })).toMatchObject({ ok: true });
  });

  test('under a name that published WBTs sign in with, the owner is asked', async () => {
    await chore('gone');
    await wbt.operate('account_remove', { name: 'gone' });
    const request = await proposal('gone');
    const held = await pass(request, sealByHand(request.seal, right));
    expect([held.status, await accountNames()]).toEqual(['waiting', expect.not.arrayContaining(['gone'])]);
    await decide(request, 'reject');
    expect(await waitingIds()).toEqual([]);
    await expect(decide(held.request, 'approve')).rejects.toThrow('already rejected');
  });
});

describe('promise 5: sealed text grants nothing on an existing account, and replaces no secret without the owner', () => {
  test('an account without secrets takes it: the run goes on, and a draft must ask for its grant', async () => {
    await chore('empty');
    const forDraft = await proposal('empty');
    const run = await agent.call('empty');
    expect(await pass(forDraft, sealByHand(forDraft.seal, right))).toMatchObject({ status: 'approved' });
    expect(await agent.finished(run)).toMatchObject({ data: { heading: 'Ledger' } });
    const { request } = await agent.create('sign_in', { account: 'empty' });
    expect(request.kind).toBe('grant');
    await decide(request, 'reject');
  });

  test('a stored password stays until the owner says yes', async () => {
    await chore('stale', { username: ledger.username, password: 'an old password' });
    const run = await agent.call('stale');
    const { request } = run;
    const tried = ledger.signIns().length;
    const planted = sealByHand(request.seal, ['mallory', 'planted']);
    const first = await pass(request, planted);
    expect(first).toMatchObject({ status: 'waiting', request: { kind: 'change', sealed_for: request.id } });
    expect(await agent.call('wbt_answer', { request_id: first.request.id, decision: 'approve' })).toMatchObject({
      error: 'forbidden',
    });
    await decide(first.request, 'reject');
    expect(await pass(request, planted)).toMatchObject({ error: 'conflict' });

    const sealed = sealByHand(request.seal, right);
    const second = await pass(request, sealed);
    expect(second.request.message).toContain(sealed.slice(-16));
    expect(ledger.signIns()).toHaveLength(tried);
    expect(await decide(second.request, 'approve')).toMatchObject({ status: 'approved', run_id: run.run_id });
    expect(await agent.finished(run)).toMatchObject({ status: 'succeeded' });
    expect(ledger.signIns().slice(tried)).toMatchObject([{ fields: { password: ledger.password } }]);
    expect(await waitingIds()).toEqual([]);
  });

  test('an account does not move to another origin until the owner says yes', async () => {
    await gateChore('moving', moving);
    moving.routes['GET /login'] = ({ redirect }) => redirect(`${provider.origin}/login`);
    provider.routes['POST /in'] = ({ redirect }) => redirect(`${moving.origin}/back`);
    moving.routes['GET /back'] = (request) => moving.admit(request);
    let run = await agent.call('moving');
    while (run.request?.kind === 'origin') {
      await decide(run.request, 'approve');
      run = await agent.call('wbt_run_status', { run_id: run.run_id, wait_seconds: 30 });
    }
    expect(readSeal(run.request.seal).origin).toBe(provider.origin);
    const held = await pass(run.request, sealByHand(run.request.seal, ['ada', 'for the provider']));
    expect(held.request.message).toContain(`move it from ${moving.origin} to ${provider.origin}`);
    expect(provider.posts()).toEqual([]);
    await decide(held.request, 'approve');
    expect(await agent.finished(run)).toMatchObject({ data: { user: 'Ada' } });
    expect(provider.sent('/in')).toEqual([{ u: 'ada', p: 'for the provider' }]);
  });
});

describe('the form that the owner keeps', () => {
  const kept = join(wbt.folder, 'kept.html');
  let run;

  beforeAll(async () => {
    await wbt.json('secret', 'form', 'kept.html');
    await chore('later');
    run = await agent.call('later');
  });

  test('takes a seal in its address, and refuses one with another key or a disguised site', async () => {
    const { publicKey, requestId } = readSeal(run.request.seal);
    const forged = (key, origin) => token('wbtseal1', Buffer.concat([key, Buffer.from(`${origin} ${requestId}`)]));
    const { page } = await offlinePage(kept, `#${forged(createECDH('prime256v1').generateKeys(), ledger.origin)}`);
    await page.getByText('not from the WBT that made this form').waitFor();
    await page.getByRole('textbox').fill(forged(publicKey, 'https://bank.example@other.example'));
    await page.getByText('was changed on its way').waitFor();
    expect(await page.locator('input').count()).toBe(0);
    await page.goto(`${pathToFileURL(kept)}#${run.request.seal}`);
    await page.getByRole('heading', { name: ledger.origin }).waitFor();
  });

  test('a missing key stops no listing, and destroys nothing', async () => {
    await wbt.stop();
    renameSync(join(wbt.home, 'vault.key'), join(wbt.folder, 'vault.key'));
    expect((await agent.call('wbt_requests')).requests).toMatchObject([{ seal: run.request.seal }]);
    expect(await pass(run.request, sealByHand(run.request.seal, right))).toMatchObject({ error: 'key_unavailable' });
    expect(await wbt.cli(['secret', 'rotate'])).toMatchObject({ code: 1, stderr: expect.stringContaining('Put the') });
    renameSync(join(wbt.folder, 'vault.key'), join(wbt.home, 'vault.key'));
  });

  test('works after a rotation, as do the saved logins', async () => {
    const oldKey = readFileSync(join(wbt.home, 'vault.key'), 'utf8').trim();
    expect(await wbt.json('secret', 'rotate')).toMatchObject({ key_store: 'file', deleted: 0, kept_forms_work: true });
    const tried = ledger.signIns().length;
    expect([(await wbt.run('stale')).status, ledger.signIns().length]).toEqual(['succeeded', tried]);

    const { page } = await offlinePage(kept);
    await page.getByRole('textbox').fill(`The seal is "${run.request.seal}".`);
    expect(await pass(run.request, await sealIn(page, right))).toMatchObject({ run_id: run.run_id });
    expect(await agent.finished(run)).toMatchObject({ status: 'succeeded' });
    await wbt.stop();
    expect(filesHolding(wbt.home, [oldKey])).toEqual([]);
  });
});

test('promise 2: after all that, the secrets are in no result, log or file', async () => {
  await wbt.stop();
  expect(holds(Buffer.from(JSON.stringify(said)), [...right, SEED])).toBe(false);
  expect(filesHolding(wbt.folder, [...right, SEED])).toEqual([]);
});

test('wbt_answer takes exactly one answer, and no code as a number', async () => {
  const refusalOf = async (answer) => (await agent.call('wbt_answer', { request_id: 'req_0', ...answer })).message;
  expect(await refusalOf({})).toContain('exactly one');
  expect(await refusalOf({ code: '012345', decision: 'approve' })).toContain('exactly one');
  expect(await refusalOf({ code: 12345 })).toMatch(/^\D*leading zeros\D*$/);
});

describe.each([
  ['an older protocol revision', 'old', {}],
  ['2026-07-28', 'new', { versionNegotiation: { mode: 'auto' } }],
])('elicitation on %s', (_name, era, options) => {
  async function client(elicitation, answer, connect = (all) => wbt.agent(all)) {
    const asked = [];
    const asking = await connect({ ...options, capabilities: { elicitation } });
    asking.client.setRequestHandler(
      'elicitation/create',
      ({ params }) => asked.push(params) && ([answer].flat()[asked.length - 1] ?? { action: 'cancel' }),
    );
    return { asked, asking };
  }

  test.each(['stdio', 'http'])('over %s gives the link, waits for the answer and goes on', async (transport) => {
    const name = `${era}_${transport}`;
    await chore(name);
    const connect = transport === 'http' ? (all) => wbt.httpAgent(name, undefined, all) : undefined;
    const { asked, asking } = await client({ url: {}, form: {} }, { action: 'accept' }, connect);
    const calling = asking.call(name);
    await eventually(() => asked.length > 0);
    const [request] = (await wbt.operate('wbt_requests', {})).requests;
    expect(asked).toMatchObject([{ mode: 'url', url: request.url }]);
    await wbt.operate('wbt_answer', { request_id: request.id, sealed: sealByHand(request.seal, right) });
    expect(await calling).toMatchObject({ status: 'succeeded', data: { heading: 'Ledger' } });
  });

  test('a declined link is no refusal and is not offered again; a secret is never a form', async () => {
    await chore(era);
    const { asked, asking } = await client({ url: {} }, { action: 'decline' });
    const { run_id, request } = await asking.call(era);
    expect(await asking.call('wbt_run_status', { run_id })).toMatchObject({ status: 'waiting' });
    const formsOnly = await client({ form: {} }, { action: 'accept', content: {} });
    expect(await formsOnly.asking.call('wbt_run_status', { run_id })).toMatchObject({ status: 'waiting' });
    expect([asked.length, formsOnly.asked.length]).toEqual([1, 0]);
    await decide(request, 'reject');
  });

  test('a code is a form with one box, shown again when the site refuses it', async () => {
    await gateChore(`${era}_code`, coded);
    const answers = ['999999', '012 345'].map((Code) => ({ action: 'accept', content: { Code } }));
    const { asked, asking } = await client({ url: {}, form: {} }, answers);
    expect(await asking.finished(await asking.call(`${era}_code`))).toMatchObject({ data: { user: 'Ada' } });
    expect(asked.map(({ requestedSchema }) => Object.keys(requestedSchema.properties))).toEqual([['Code'], ['Code']]);
    expect(coded.sent('/code').slice(-2)).toEqual([{ code: '999999' }, { code: '012345' }]);
  });

  test('a takeover is a link, and wbt_requests shows its page', async () => {
    await gateChore(`${era}_puzzle`, puzzling);
    const { asked, asking } = await client({ url: {}, form: {} }, { action: 'accept' });
    const calling = asking.call(`${era}_puzzle`);
    await eventually(() => asked.length > 0);
    const { content, structuredContent } = await agent.client.callTool({ name: 'wbt_requests', arguments: {} });
    const [request] = structuredContent.requests;
    expect([request.kind, content.at(-1).type, asked[0].url]).toEqual(['takeover', 'image', request.url]);
    await decide(request, 'reject');
    expect(await calling).toMatchObject({ status: 'denied' });
  });

  test('the yes to a text that replaces a secret is a form, in the call that passed it on', async () => {
    await chore(`${era}_held`, { password: 'an old password' });
    const { asked, asking } = await client({ form: {} }, { action: 'accept', content: { Decision: 'approve' } });
    const run = await asking.call(`${era}_held`);
    const sealed = sealByHand(run.request.seal, right);
    expect(await asking.call('wbt_answer', { request_id: run.request.id, sealed })).toMatchObject({
      status: 'approved',
    });
    expect([asked.length, (await asking.finished(run)).status]).toEqual([1, 'succeeded']);
  });
});
