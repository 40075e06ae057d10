import { beforeAll, describe, expect, test } from 'vitest';
import { click, collect, definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { startLedger } from '../support/ledger.js';
import { startSite } from '../support/site.js';

const wbt = useWbt({ settings: { step_seconds: 1 } });
const ledger = await useSite(startLedger());
const site = await useSite(startSite());
const neighbour = await useSite(startSite());
const chore = (name, url, rest) => ({
  name,
  description: 'A chore.',
  wbt_type: 'getting_data',
  wbt_automation_mode: 'autonomous',
  url,
  ...rest,
});
let agent;

beforeAll(async () => {
  await wbt.addAccount('ledger', ledger);
  agent = await wbt.agent();
});

describe('promise 5: an agent cannot approve, grant, widen origins or publish by itself', () => {
  const beyond = neighbour.serve('<p>Total: 2</p>');
  const start = site.serve(
    `<p>Total: 1</p><a href="${beyond.url}">Next door</a><form method="post"><label>A <input name="a"></label><button>Save</button></form>`,
  );

  test('a private address is not opened until the owner allows it, and a "no" reaches the agent', async () => {
    const { request } = await agent.create('start', chore('local', start.url));
    expect(request).toMatchObject({ kind: 'origin', origins: [site.origin] });
    expect(await agent.call('wbt_answer', { request_id: request.id, decision: 'approve' })).toMatchObject({
      isError: true,
      error: 'forbidden',
    });
    await wbt.reject(request, 'Not today');
    expect(await agent.create('start', chore('local', start.url))).toMatchObject({
      ok: false,
      message: 'The owner said no: Not today',
    });
    expect(site.received).toEqual([]);
    await agent.teach('start', chore('local', start.url));
  });

  test('a further origin is a further request, by address, by link or by "set"', async () => {
    const calls = [
      ['add_steps', { steps: [navigate(beyond.url)] }],
      ['add_steps', { steps: [click('Next door')] }],
      ['set', { origins: [neighbour.origin] }],
    ];
    for (const [action, args] of calls)
      expect((await agent.create(action, args)).request).toMatchObject({ kind: 'origin', origins: [neighbour.origin] });
    expect(neighbour.received).toEqual([]);
  });

  test('a WBT that only gets data, with no account, is published freely', async () => {
    await agent.teach('add_steps', { steps: [collect('total', 'Total')] });
    expect(await agent.create('publish')).toMatchObject({ ok: true });
  });

  test('this server is never a site, under any of its names', async () => {
    const { port } = new URL(wbt.server.url);
    for (const host of ['127.0.0.1', 'localhost', 'a.localhost', '2130706433']) {
      expect(await agent.create('start', chore('inward', `http://${host}:${port}/`))).toMatchObject({
        ok: false,
        error: 'forbidden',
      });
    }
    const detour = site.serve(({ redirect }) => redirect(`${wbt.server.url}/api/health`));
    expect(await wbt.tryOut(definitionOf('detour', [navigate(detour.url), collect('x', 'css=pre')]))).toMatchObject({
      status: 'broken',
      message: expect.stringContaining('may not use'),
    });
  });

  test("teaching as the owner needs a grant, which is that draft's and that client's alone", async () => {
    const signedIn = (name) => chore(name, ledger.url, { account: 'ledger' });
    const { request } = await agent.create('start', signedIn('mine'));
    expect(request).toMatchObject({ kind: 'grant', account: 'ledger', origins: [ledger.origin] });
    expect(ledger.signIns()).toEqual([]);
    const { draft_id } = await agent.teach('start', signedIn('mine'));
    expect((await agent.create('add_steps', { steps: [navigate(start.url)] })).request).toMatchObject({
      kind: 'grant',
      origins: [site.origin],
    });

    const stranger = await wbt.httpAgent('stranger');
    expect(await stranger.call('wbt_creator', { action: 'look', draft_id })).toMatchObject({
      isError: true,
      error: 'not_found',
    });
    expect((await stranger.call('wbt_requests')).requests).toEqual([]);
    expect((await agent.create('start', signedIn('another'))).request.kind).toBe('grant');
  });

  test('a form is published only as the owner saw it', async () => {
    await agent.teach(
      'start',
      chore('form', start.url, { wbt_type: 'submitting_form', wbt_automation_mode: 'supervised' }),
    );
    await agent.teach('add_steps', { steps: [fill('A', 'x'), submit('Save')] });
    const { request } = await agent.create('publish');
    expect(request.message).toMatch(new RegExp(`supervised.*${site.origin}.*Set "A" to "x".*Submit with "Save"`, 's'));
    await agent.teach('set', { wbt_automation_mode: 'autonomous' });
    await expect(wbt.approve(request)).rejects.toThrow('has changed');
    expect((await wbt.json('list')).map(({ name }) => name)).not.toContain('form');
  });

  test('an edit cannot take the approval off a supervised WBT', async () => {
    await wbt.import(
      definitionOf('watched', [navigate(start.url), collect('total', 'Total')], { wbt_automation_mode: 'supervised' }),
    );
    await agent.teach('edit', { wbt: 'watched' });
    await agent.teach('set', { wbt_automation_mode: 'autonomous' });
    expect((await agent.create('publish')).request.kind).toBe('publish');
  });

  test("a client does only what its rights allow, the stdio client's too", async () => {
    const runner = await wbt.httpAgent('runner', ['run']);
    expect(await runner.create('guide')).toMatchObject({ error: 'forbidden' });
    await wbt.json('token', 'rights', 'runner', 'teach');
    expect(await runner.call('local')).toMatchObject({ error: 'forbidden' });
    await wbt.json('token', 'rights', 'stdio', 'none');
    expect(await agent.call('local')).toMatchObject({ error: 'forbidden' });
    expect(await wbt.json('token', 'list')).toContainEqual({ name: 'stdio', rights: [] });
  });
});
