import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { liveView, useOwnersBrowser } from '../support/console.js';
import { collect, definitionOf, fill, navigate, submit, useWbt } from '../support/fixtures.js';
import { CREDENTIALS, cookieOf, passwordForm, puzzle, startGatehouse } from '../support/gatehouse.js';
import { page } from '../support/site.js';

const wbt = useWbt({ settings: { step_seconds: 1, parallel_runs: 1 } });
const owner = await useOwnersBrowser(wbt);
const sites = [];
const ADA = { status: 'succeeded', data: { user: 'Ada' } };
const BY_SCRIPT = `<script>document.forms[0].onsubmit = async (event) => {
  event.preventDefault();
  document.body.innerHTML = await (await fetch(location, { method: 'POST', body: new FormData(event.target) })).text();
}</script>`;
let agent;
let site;

beforeAll(async () => {
  agent = await wbt.agent();
  site = await gatehouse();
});
afterAll(() => sites.map((open) => open.close()));

async function gatehouse(routesOf) {
  sites.push(await startGatehouse(routesOf));
  return sites.at(-1);
}

/** Acts on a waiting page as the owner would, through the live view. */
async function asOwner({ request }, act) {
  expect(request?.kind).toBe('takeover');
  const tab = await owner.open(request.id);
  await act(await liveView(tab), tab);
  await tab
    .getByText(/WBT saw that you have finished|is going on|was approved/i)
    .or(tab.locator('[data-phase=ended]'))
    .first()
    .waitFor();
  await owner.closeTabs();
}

const PRESS_ME = 'style="position:fixed;left:500px;top:400px;width:200px;height:100px"';
const press = (view) => view.click(600, 450);
async function catchDot(view) {
  for (const left of [100, 200, 300]) {
    await view.shows(left + 10, 610, [200, 0, 0]);
    await view.click(left + 40, 640);
  }
}

async function whoAmI(name, gate, options) {
  const { origin, missing } = await wbt.operate('account_add', { name, url: gate.url, ...options });
  if (missing.length > 0) await wbt.operate('secret_set', { account: name, origin, ...CREDENTIALS });
  return wbt.tryOut(definitionOf(name, [navigate(gate.url), collect('user', 'User')], { account: name }));
}

describe('at the sign-in', () => {
  test('a form with a puzzle is filled in, and sent once the owner has solved it', async () => {
    const gate = await gatehouse(() => ({ 'GET /login': page(passwordForm('/in', puzzle(''))) }));
    const run = await whoAmI('guarded', gate);
    expect(gate.posts()).toEqual([]);
    await asOwner(run, catchDot);
    expect([await agent.finished(run), await wbt.run('guarded')]).toMatchObject([ADA, ADA]);
    expect(gate.sent('/in')).toEqual([{ u: 'ada', p: CREDENTIALS.password, 'captcha-response': 'caught' }]);
  });

  test('a passkey is left to the owner, on an account with no password; other runs go on meanwhile', async () => {
    const gate = await gatehouse((own) => ({
      'GET /login': page(
        `<h1>Sign in</h1><form method="post" action="/key"><button ${PRESS_ME}>Use your passkey</button></form>`,
      ),
      'POST /key': (request) => own.admit(request),
    }));
    const run = await whoAmI('keyed', gate);
    expect(run.request.message).toContain('passkey');
    const other = await wbt.tryOut(
      definitionOf('other', [navigate(site.serve('<p>Town: Leeds</p>').url), collect('town', 'Town')]),
    );
    expect(other.status).toBe('succeeded');
    await asOwner(run, press);
    await agent.finished(run);
    await wbt.stop();
    expect([await agent.finished(run), await wbt.run('keyed'), gate.posts().length]).toMatchObject([ADA, ADA, 1]);
  });

  test('so is a question that WBT cannot answer, after one try of the password', async () => {
    const gate = await gatehouse((own) => ({
      'POST /in': ({ redirect }) => redirect('/login/question'),
      'GET /login/question': page(
        `<form method="post" action="/answer"><p>Which was your first pet?</p><button ${PRESS_ME}>Cat</button></form>`,
      ),
      'POST /answer': (request) => own.admit(request),
    }));
    const run = await whoAmI('asked', gate);
    await asOwner(run, press);
    expect([await agent.finished(run), gate.sent('/in').length]).toMatchObject([ADA, 1]);
  });
});

describe('in the middle of a chore', () => {
  const form = (extra = '') =>
    `<form method="post"><label>Note <input name="note"></label>${extra}<button ${PRESS_ME}>Save</button></form>`;
  const save = (url, note) => [navigate(url), fill('Note', note), submit('Save')];

  test('a puzzle between two writes repeats neither', async () => {
    site.routes['POST /solved'] = ({ reply }) => reply(200, '', { 'set-cookie': 'pass=1' });
    const wall = page(puzzle("fetch('/solved', { method: 'POST' }).then(() => location.reload())"));
    const first = site.serve(form());
    const second = site.serve((request) => (cookieOf(request, 'pass') ? page(form()) : request.reply(403, wall)));
    const run = await wbt.tryOut(definitionOf('twice', [...save(first.url, 'one'), ...save(second.url, 'two')]));
    expect(run).toMatchObject({ status: 'waiting', written: 'yes' });
    await asOwner(run, catchDot);
    expect((await agent.finished(run)).status).toBe('succeeded');
    expect([first.sent(), second.sent()]).toEqual([[{ note: 'one' }], [{ note: 'two' }]]);
  });

  test.each([
    ['the owner presses its button too', form(puzzle(''))],
    ['the puzzle sends it', form(puzzle('document.forms[0].submit()'))],
    [
      'the puzzle sends it by script',
      form(puzzle("fetch(location, { method: 'POST', body: new FormData(document.forms[0]) })")) + BY_SCRIPT,
    ],
  ])('a form with a puzzle is sent once, though %s', async (_name, html) => {
    const { url, sent } = site.serve(html);
    const run = await wbt.tryOut(definitionOf('inline', save(url, 'Hello there')));
    expect(run).toMatchObject({ status: 'waiting', written: 'no' });
    await asOwner(run, (view) => press(view).then(() => catchDot(view)));
    expect(await agent.finished(run)).toMatchObject({ status: 'succeeded', written: 'yes' });
    expect(sent()).toEqual([{ note: 'Hello there', 'captcha-response': 'caught' }]);
  });

  test("a puzzle in a neighbour's frame is loaded for the owner alone", async () => {
    const neighbour = await gatehouse(() => ({ 'GET /widget': page(puzzle("parent.postMessage('caught', '*')")) }));
    const { url, sent } = site.serve(
      form(`<input type="hidden" name="captcha-response">
        <iframe title="captcha" src="${neighbour.origin}/widget" style="position:fixed;left:0;top:0;width:450px;height:700px;border:0"></iframe>
        <script>onmessage = ({ data }) => { document.forms[0]['captcha-response'].value = data }</script>`).replace(
        '<form',
        '<form style="margin-left:460px"',
      ),
    );
    const run = await wbt.tryOut(definitionOf('framed', save(url, 'Hello there')));
    await asOwner(run, catchDot);
    expect((await agent.finished(run)).status).toBe('succeeded');
    expect(sent()).toEqual([{ note: 'Hello there', 'captcha-response': 'caught' }]);
  });

  test("a form is not sent after the owner's no", async () => {
    const { url, sent } = site.serve(form(puzzle('')));
    const run = await wbt.tryOut(definitionOf('refused', save(url, 'Hello there')));
    await wbt.reject(run.request);
    expect((await wbt.tryOut(definitionOf('after', save(site.serve(form()).url, 'Next')))).status).toBe('succeeded');
    expect([await agent.finished(run), sent()]).toMatchObject([{ status: 'denied', written: 'no' }, []]);
  });

  test('a puzzle in answer to a write is no success', async () => {
    const wall = site.serve(puzzle(''));
    const { url, sent } = site.serve(form(), ({ redirect }) => redirect(wall.path));
    expect(await wbt.tryOut(definitionOf('answered', save(url, 'Hello')))).toMatchObject({
      status: 'unknown',
      written: 'maybe',
    });
    expect(sent()).toHaveLength(1);
  });

  test('teaching waits for the owner too, and the same call then goes through', async () => {
    const { url, sent } = site.serve(form(puzzle('')));
    await agent.teach('start', {
      name: 'taught',
      description: 'Save a note.',
      wbt_type: 'submitting_form',
      wbt_automation_mode: 'autonomous',
      url,
    });
    const steps = { steps: save(url, 'Taught note').slice(1) };
    const waiting = await agent.create('add_steps', steps);
    expect((await agent.create('add_steps', steps)).request.id).toBe(waiting.request.id);
    await asOwner(waiting, catchDot);
    expect(await agent.create('add_steps', steps)).toMatchObject({ ok: true });
    expect(sent()).toHaveLength(1);
  });

  test.each([
    [
      'a notice',
      form('<p>This site is protected by reCAPTCHA.</p><div class="grecaptcha-badge" style="height:60px"></div>'),
    ],
    [
      "another form's puzzle",
      `${form()}<footer><form><label>Newsletter <input name="mail"></label>${puzzle('')}</form></footer>`,
    ],
    ['a record named after one', `<h1>CAPTCHA is broken</h1><a href="/out">Sign out</a>${form()}`],
    [
      'a puzzle that passes by itself',
      form(
        `${puzzle('')}<script>document.forms[0].oninput = () => setTimeout(() => { document.forms[0]['captcha-response'].value = 'ok' }, 200)</script>`,
      ),
    ],
  ])('nobody is troubled for %s', async (_name, html) => {
    expect((await wbt.tryOut(definitionOf('plain', save(site.serve(html).url, 'Hello')))).status).toBe('succeeded');
  });
});
