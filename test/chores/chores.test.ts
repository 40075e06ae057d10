import { setTimeout } from 'node:timers/promises';
import { TOTP } from 'otpauth';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launcher } from '../apps/real-app.js';
import { collect, definitionOf, navigate, useWbt } from '../support/fixtures.js';
import { APPS, LISTS } from './chores.js';

const wbt = useWbt({ settings: { step_seconds: 10 } });
const file = (name, content) => wbt.file(name, content);
const table = [];

afterAll(() => console.table(table));

describe.each(Object.entries(APPS))('%s', (app, { variants, brokenOn, signIn, chores }) => {
  const launch = launcher(app);
  const [first] = variants;
  const names = Object.keys(chores('', file, first));
  const account = signIn && app;
  let taught;

  afterAll(() => launch('down'));

  describe.each(variants)('%s', (variant) => {
    let site;
    beforeAll(async () => {
      site = launch('up', variant);
      if (variant !== first) return;
      taught = chores(site.url, file, first);
      if (account) await wbt.addAccount(account, signIn(site));
    });

    async function attempt(name, chore, how) {
      const result = await wbt.run(name, chore.parameters);
      const healed = result.healed?.map(({ was, now }) => `${was} → ${now}`).join('; ');
      table.push({ app, variant, chore: name, how, status: result.status, step: result.step_id, healed });
      return { ...result, rows: chore.written(launch('state')) };
    }

    async function teachAndRun(name, chore) {
      await wbt.operate('import', { definition: definitionOf(name, chore.steps, { account, inputs: chore.inputs }) });
      const { status, rows, message, candidates } = await attempt(name, chore, 'from labels');
      expect({ status, rows }, `${message} ${candidates}`).toMatchObject({ status: 'succeeded', rows: chore.expected });
    }

    // Before the writes, which add rows.
    test.each(Object.keys(LISTS[app]('http://site/')))('the list %s comes back whole', async (name) => {
      const { steps, count, keyOf, keys } = LISTS[app](site.url, variant)[name];
      const wbtName = `${name}_${variants.indexOf(variant)}`;
      await wbt.operate('import', { definition: definitionOf(wbtName, steps, { account }) });
      const { status, message, complete, data, candidates } = await wbt.run(wbtName);
      const found = data?.rows.map(keyOf) ?? [];
      table.push({ app, variant, chore: name, how: 'from labels', status, rows: found.length });
      const seen = `${message} ${candidates ?? ''} ${JSON.stringify(data?.rows[0])}`;
      expect([status, complete, found.length, new Set(found).size], seen).toEqual(['succeeded', true, count, count]);
      if (keys) expect(found.toSorted()).toEqual(keys.toSorted());
    });

    if (variant === first) {
      test.each(names)('%s is done from visible labels', (name) => teachAndRun(name, taught[name]));
      return;
    }

    const isBroken = variant === brokenOn;
    test.each(names)(`%s, learnt on ${first}, ${isBroken ? 'is broken' : 'succeeds'}`, async (name) => {
      const { status, rows, message, written } = await attempt(name, taught[name], `learnt on ${first}`);
      const expected = isBroken
        ? { status: 'broken', written: 'no', rows: [] }
        : { status: 'succeeded', written: 'yes', rows: taught[name].expected };
      expect({ status, written, rows }, message).toMatchObject(expected);
      if (isBroken) console.log(`${app} ${variant} ${name}: ${message}`);
    });

    if (app === 'mlflow')
      test('create_model is done from its own labels', () =>
        teachAndRun('create_model', chores(site.url, file, variant).create_model));
  });
});

describe.each([
  ['gitea', '1.25', 'user/settings', 'Username'],
  ['django', '3.2-otp', '', 'css=#user-tools strong'],
])('a second factor: %s %s', (app, variant, path, target) => {
  const launch = launcher(app);
  afterAll(() => launch('down'));

  async function setUp(name, secrets) {
    const site = launch('up', variant);
    await wbt.addAccount(name, { ...site, ...secrets });
    await wbt.import(definitionOf(name, [navigate(site.url + path), collect('user', target)], { account: name }));
    return site;
  }
  const isUser = ({ username }) => ({
    status: 'succeeded',
    data: { user: expect.stringMatching(new RegExp(username, 'i')) },
  });

  test('from a stored secret; ten runs across a restart sign in once', async () => {
    const name = `${app}_stored`;
    const site = await setUp(name);
    const signIns = new Set();
    for (let run = 0; run < 10; run += 1) {
      if (run === 5) await wbt.stop();
      expect(await wbt.run(name)).toMatchObject(isUser(site));
      signIns.add(
        (await wbt.operate('account_list', {})).accounts.find((account) => account.name === name).signed_in_at,
      );
    }
    expect(signIns.size).toBe(1);
  });

  test('from a code given by hand, after a wrong one', async () => {
    const name = `${app}_by_hand`;
    const site = await setUp(name, { totp_secret: undefined });
    const agent = await wbt.agent();
    let run = await agent.call(name);
    for (const code of [() => '000000', () => new TOTP({ secret: site.totp_secret }).generate()]) {
      while (run.status === 'running')
        run = await agent.call('wbt_run_status', { run_id: run.run_id, wait_seconds: 30 });
      expect(run.request?.kind, run.message).toBe('code');
      console.log(run.request.message);
      // After a wrong code, django-otp takes none for a second.
      await setTimeout(1000);
      await wbt.json('answer', run.request.id, '--code', code());
      run = await agent.call('wbt_run_status', { run_id: run.run_id, wait_seconds: 30 });
    }
    expect(run, run.request?.message).toMatchObject(isUser(site));
  });
});

describe('HTTP Basic: mlflow 3.10-basic', () => {
  const launch = launcher('mlflow');
  afterAll(() => launch('down'));

  test('its models are listed, and one is created', async () => {
    const site = launch('up', '3.10-basic');
    await wbt.addAccount('basic', site);
    const listed = await wbt.tryOut(
      definitionOf('basic_models', LISTS.mlflow(site.url).models.steps, { account: 'basic' }),
    );
    expect(listed.data?.rows, listed.message).toHaveLength(60);
    const { steps, inputs, parameters, written, expected } = APPS.mlflow.chores(site.url, file, '3.10').create_model;
    const made = await wbt.tryOut(definitionOf('basic_create', steps, { account: 'basic', inputs }), parameters);
    expect([made.status, written(launch('state'))], made.message).toMatchObject(['succeeded', expected]);
  });
});
