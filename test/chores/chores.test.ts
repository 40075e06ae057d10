import { setTimeout } from 'node:timers/promises';
import { TOTP } from 'otpauth';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launcher } from '../apps/real-app.js';
import { collect, definitionOf, navigate, useWbt } from '../support/fixtures.js';
import { APPS } from './chores.js';
import { LISTS } from './lists.js';

const wbt = useWbt({ settings: { step_seconds: 10 } });
const file = (name, content) => wbt.file(name, content);
const table = [];
/** The replays that cannot follow their redesign, by chore, old variant and new variant. */
const STOPPED = ['edit_page vector minerva', 'create_model 3.10 3.1'];

afterAll(() => console.table(table));

describe.each(Object.entries(APPS))('%s', (app, { variants, taughtOn = variants.slice(0, 1), signIn, chores }) => {
  const launch = launcher(app);
  const names = Object.keys(chores('', file, variants[0]));
  const account = signIn && app;
  const learnt = {};
  let site;

  async function bringUp(variant) {
    const isFirst = !site;
    site = launch('up', variant);
    if (account && isFirst) await wbt.addAccount(account, signIn(site));
  }
  afterAll(() => launch('down'));

  /** Imports a definition and runs it. Gives what it did, and what it should have. */
  async function attempt(definition, name, variant, how) {
    const { parameters, written = () => [], expected = [], data } = chores(site.url, file, variant)[name];
    const wbtName = `${name}_${table.length}`;
    await wbt.import({ ...definition, name: wbtName });
    const { status, step_id, message, candidates, ...result } = await wbt.run(wbtName, parameters);
    const healed = result.healed?.map(({ was, now }) => `${was} → ${now}`).join('; ');
    table.push({ app, variant, chore: name, how, status, step: step_id, healed });
    const done = { status, rows: written(launch('state')), data: data && result.data };
    return {
      wbtName,
      done,
      right: { status: 'succeeded', rows: expected, data },
      seen: `${message} ${candidates ?? ''}`,
    };
  }

  describe.each(taughtOn)('%s', (variant) => {
    beforeAll(() => bringUp(variant));

    test.each(names)('%s is done from visible labels', async (name) => {
      const { steps, inputs } = chores(site.url, file, variant)[name];
      const definition = definitionOf(name, steps, { account, inputs });
      const { wbtName, done, right, seen } = await attempt(definition, name, variant, 'from labels');
      expect(done, seen).toMatchObject(right);
      learnt[`${name} ${variant}`] = await wbt.json('export', wbtName);
    });
  });

  const redesigns = taughtOn.flatMap((from) => variants.filter((to) => to !== from).map((to) => [from, to]));
  describe.each(redesigns)('learnt on %s and replayed on %s', (from, to) => {
    beforeAll(() => bringUp(to));

    test.each(names)('%s', async (name) => {
      const { done, right, seen } = await attempt(learnt[`${name} ${from}`], name, to, `learnt on ${from}`);
      const stops = STOPPED.includes(`${name} ${from} ${to}`);
      expect(done, seen).toMatchObject(stops ? { status: 'broken', rows: [] } : right);
    });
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
      definitionOf('basic_models', LISTS.mlflow.chores(site.url).models.steps, { account: 'basic' }),
    );
    expect(listed.data?.rows, listed.message).toHaveLength(60);
    const { steps, inputs, parameters, written, expected } = APPS.mlflow.chores(site.url, file, '3.10').create_model;
    const made = await wbt.tryOut(definitionOf('basic_create', steps, { account: 'basic', inputs }), parameters);
    expect([made.status, written(launch('state'))], made.message).toMatchObject(['succeeded', expected]);
  });
});
