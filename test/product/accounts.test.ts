import { describe, expect, test } from 'vitest';
import { click, collect, definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { startLedger } from '../support/ledger.js';
import { page, startSite } from '../support/site.js';

const wbt = useWbt({ settings: { step_seconds: 1 } });
const ledger = await useSite(startLedger());
const add = (reference) => wbt.operate('wbt_executor', { wbt: 'entry', parameters: { reference } });
const stateOf = async (name) => (await wbt.json('account', 'list')).find((account) => account.name === name).state;

describe('staying signed in', () => {
  test('"account add" finds the form by itself, and says what is missing', async () => {
    expect(await wbt.json('account', 'add', 'ledger', '--url', ledger.url)).toMatchObject({
      found: { username_field: 'E-mail', password_field: 'Password', remember_field: 'Keep me logged in' },
      missing: ['username', 'password'],
    });
    expect(ledger.signIns()).toEqual([]);
  });

  test('a run waits for the secrets, and goes on by itself with "keep me logged in" ticked', async () => {
    await wbt.import(ledger.definition('entry', { verifies: false }));
    const { code, stdout } = await wbt.cli(['run', 'entry', '--set', 'reference=A', '--json']);
    expect([code, JSON.parse(stdout).request.kind]).toEqual([3, 'secret']);
    for (const name of ['username', 'password'])
      expect((await wbt.cli(['secret', 'set', 'ledger', name], { input: `${ledger[name]}\n` })).code).toBe(0);
    expect(await wbt.operate('wbt_run_status', { run_id: JSON.parse(stdout).run_id, wait_seconds: 30 })).toMatchObject({
      status: 'succeeded',
    });
    expect(ledger.signIns().map(({ fields }) => fields)).toEqual([
      { user: ledger.username, password: ledger.password, remember: 'on' },
    ]);
  });

  test('the login survives a restart, though its cookie has no expiry', async () => {
    await wbt.stop();
    expect((await add('B')).status).toBe('succeeded');
    expect(ledger.signIns()).toHaveLength(1);
    expect(await stateOf('ledger')).toBe('signed_in');
  });

  test('when the site has dropped it, concurrent runs renew it once', async () => {
    await wbt.import(
      definitionOf('heading', [navigate(ledger.url), collect('heading', 'css=h1')], { account: 'ledger' }),
    );
    ledger.signEveryoneOut();
    const results = await Promise.all([add('C'), ...[1, 2].map(() => wbt.operate('wbt_executor', { wbt: 'heading' }))]);
    expect(results.map(({ status }) => status)).toEqual(['succeeded', 'succeeded', 'succeeded']);
    expect(ledger.signIns()).toHaveLength(2);
  });

  test('a new sign-in between two writes repeats neither', async () => {
    ledger.faults.set('first', ({ save, confirm }) => {
      ledger.onList = () => {
        ledger.onList = undefined;
        ledger.signEveryoneOut();
      };
      confirm(save());
    });
    const steps = ['first', 'second'].flatMap((reference) => [
      click('New entry'),
      fill('Reference', reference),
      submit('Save'),
    ]);
    const result = await wbt.tryOut(definitionOf('both', [navigate(ledger.url), ...steps], { account: 'ledger' }));
    expect(result).toMatchObject({ status: 'succeeded', writes: [{ written: 'yes' }, { written: 'yes' }] });
    expect([ledger.attempts('first'), ledger.attempts('second'), ledger.signIns().length]).toEqual([1, 1, 3]);
  });

  test("a wrong password is tried once, comes back in the site's words, and waits for the owner", async () => {
    ledger.signEveryoneOut();
    ledger.password = 'changed at the site';
    const waiting = [await add('D'), await add('E')];
    expect(waiting[1]).toMatchObject({
      status: 'waiting',
      request: { id: waiting[0].request.id, message: expect.stringContaining('That password is not right.') },
    });
    expect([ledger.signIns().length, await stateOf('ledger')]).toEqual([4, 'refused']);

    await wbt.setSecrets('ledger', { password: ledger.password });
    for (const { run_id } of waiting)
      expect((await wbt.operate('wbt_run_status', { run_id, wait_seconds: 30 })).status).toBe('succeeded');
    expect(ledger.signIns()).toHaveLength(5);
  });
});

describe('other sign-in forms', () => {
  const credentials = { username: 'ada', password: 'sesame-1234' };
  const isIn = ({ headers }) => headers.cookie?.includes('in=1');
  const admit = ({ fields, redirect }) =>
    fields.p === credentials.password ? redirect('/home', { 'set-cookie': 'in=1' }) : page('Wrong password');
  const FORM =
    '<form method="post" action="/in"><input name="u" placeholder="User"><input name="p" type="password"><button>Sign in</button></form>';
  const home = (otherwise) => (request) =>
    page(isIn(request) ? '<p>User: Ada</p><a href="/out">Sign out</a>' : otherwise);

  async function whoAmI(name, routes, start = '/home') {
    const site = await startSite({ 'POST /in': admit, ...routes });
    await wbt.addAccount(name, { url: site.origin + start, ...credentials });
    const result = await wbt.tryOut(
      definitionOf(name, [navigate(site.origin + start), collect('user', 'User')], { account: name }),
    );
    site.close();
    return result;
  }

  test('the user name and the password on two pages', async () => {
    const routes = {
      'GET /home': home(
        '<form method="post" action="/name"><label>Email <input name="u"></label><button>Next</button></form>',
      ),
      'POST /name': page('<form method="post" action="/in"><input name="p" type="password"><button>Go</button></form>'),
    };
    expect((await whoAmI('two_pages', routes)).data).toEqual({ user: 'Ada' });
  });

  test('a page that only has a link to the form', async () => {
    const routes = { 'GET /home': home('<p>User: anonymous</p><a href="/form">Log in</a>'), 'GET /form': page(FORM) };
    expect((await whoAmI('linked', routes)).data).toEqual({ user: 'Ada' });
  });

  test('a WBT that starts at a sign-in page which always shows its form', async () => {
    expect((await whoAmI('stays', { 'GET /home': home(''), 'GET /form': page(FORM) }, '/form')).data).toEqual({
      user: 'Ada',
    });
  });

  test("the creator takes the person's own names for boxes that it cannot tell apart", async () => {
    const odd =
      '<form method="post" action="/in"><input id="who" name="u"><input name="tenant" placeholder="Branch"><input id="pin" name="p" type="password"><label><input type="checkbox" name="r">Pysy sisällä</label><button>Kirjaudu</button></form>';
    const site = await startSite({ 'GET /home': home(odd), 'POST /in': admit });
    const agent = await wbt.agent();
    await agent.teach('start', {
      name: 'odd',
      description: 'Odd.',
      wbt_type: 'getting_data',
      wbt_automation_mode: 'autonomous',
      url: `${site.origin}/home`,
    });
    const missed = await agent.create('sign_in', { account: 'odd', username_field: 'whom' });
    expect(missed).toMatchObject({ ok: false, nearest: expect.arrayContaining(['text box "Branch"']) });

    const boxes = { account: 'odd', username_field: 'who', password_field: 'pin', remember_field: 'Pysy sisällä' };
    expect((await agent.create('sign_in', boxes)).request.kind).toBe('secret');
    await wbt.setSecrets('odd', credentials);
    await agent.teach('sign_in', boxes);
    site.close();
    expect(site.posts('/in').map(({ fields }) => fields)).toEqual([
      { u: 'ada', tenant: '', p: credentials.password, r: 'on' },
    ]);
  });

  test('a sign-in that worked is not refused for a word on the next page', async () => {
    const routes = {
      'GET /home': (request) =>
        page(
          isIn(request)
            ? '<p>User: Ada</p><p role="alert">Last failed login: never</p><a href="/out">Log out</a>'
            : FORM,
        ),
    };
    expect((await whoAmI('worded', routes)).data).toEqual({ user: 'Ada' });
  });

  test('a page with no form adds no account', async () => {
    const site = await startSite({ 'GET /': page('<input aria-label="Town">') });
    const { code, stderr } = await wbt.cli(['account', 'add', 'none', '--url', `${site.origin}/`]);
    site.close();
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining('No sign-in form was found') });
    expect((await wbt.json('account', 'list')).map(({ name }) => name)).not.toContain('none');
  });
});
