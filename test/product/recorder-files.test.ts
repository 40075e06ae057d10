import { expect, test } from 'vitest';
import { click, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { CREDENTIALS, startGatehouse } from '../support/gatehouse.js';
import { stepsIn } from '../support/person.js';
import { page, startSite } from '../support/site.js';

const wbt = useWbt();
const site = await useSite(startSite());
const FORM = `<h1>Add visit</h1><a href="/out">Sign out</a><form method="post" action="/visits"><label>Guest <input id="guest" name="guest" required></label>
  <label>Floor <select id="floor" name="floor"><option value="1">Ground<option value="2">First</select></label>
  <label><input type="checkbox" id="car" name="car"> By car</label> <button>Save</button></form>`;
const gate = await useSite(
  startGatehouse((own) => ({
    'GET /home': (request) =>
      own.isIn(request) ? page('<a href="/new">New visit</a> <a href="/out">Sign out</a>') : request.redirect('/login'),
    'GET /new': page(FORM),
  })),
);

const at = (name, css) => ({
  target: 'main',
  selectors: [...(name ? [[`aria/${name}`]] : []), ['xpath///*[1]'], [css], [`pierce/${css}`]],
});
const clicked = (name, css, url) => ({
  type: 'click',
  ...at(name, css),
  offsetX: 3,
  offsetY: 3,
  assertedEvents: url && [{ type: 'navigation', url }],
});
const changed = (name, css, value) => ({ type: 'change', value, ...at(name, css) });
const recording = (url, ...steps) => ({
  title: 'Recording 1',
  steps: [{ type: 'setViewport', width: 900, height: 700 }, { type: 'navigate', url }, ...steps],
});

async function imported(data) {
  const { code, stdout } = await wbt.cli(['import', wbt.file('recording.json', data), '--json']);
  return { code, stdout, ...JSON.parse(stdout) };
}

test('a file becomes a draft with no password in it, and nothing is sent until it is run', async () => {
  const file = recording(
    gate.url,
    clicked('User name', '[name=u]'),
    changed('User name', '[name=u]', CREDENTIALS.username),
    { type: 'keyDown', key: 'Tab' },
    { type: 'keyUp', key: 'Tab' },
    changed('Password', '[name=p]', 'marked-password'),
    clicked('Sign in', 'button', gate.url),
    clicked('New visit', 'a', `${gate.origin}/new`),
    clicked('Guest', '#guest'),
    changed('Guest', '#guest', 'A'),
    changed('Guest', '#guest', 'Ada {{x}}'),
    { type: 'scroll', x: 0, y: 40 },
    changed('Floor', '#floor', '2'),
    clicked(undefined, '#car'),
    clicked('Save', 'button', `${gate.origin}/visits`),
    clicked('Back', 'a'),
  );
  expect((await imported(file)).message).toContain('WBT has no one account for that site');
  await wbt.addAccount('desk', { url: gate.url, ...CREDENTIALS });
  const reply = await imported(file);
  expect(reply.code, reply.stdout).toBe(0);
  expect(stepsIn(reply)).toEqual([
    navigate(gate.url),
    click('New visit'),
    fill('Guest', '{{guest}}'),
    fill('Floor', '{{floor}}'),
    fill('By car', '{{by_car}}'),
    submit('Save'),
  ]);
  expect(reply.draft.inputs.map(({ example }) => example)).toEqual(['Ada {{x}}', 'First', true]);
  expect(reply.notes).toEqual([
    expect.stringMatching(/^The steps up to 8 sign in/),
    expect.stringMatching(/^Step 16 saves, so the steps from 17 on/),
  ]);
  expect(JSON.stringify([reply, gate.received])).not.toContain('marked-password');
  expect(gate.sent('/visits')).toEqual([]);
  await wbt.operate('wbt_creator', { action: 'publish', draft_id: reply.draft_id });
  expect(await wbt.run('add_visit', { guest: 'Bo', floor: 'Ground' })).toMatchObject({ status: 'succeeded' });
  expect(gate.sent('/visits')).toEqual([{ guest: 'Bo', floor: '1' }]);
});

test("a script's save behind a plain button is held back, and becomes the write", async () => {
  const form = site.serve(
    `<h1>Door</h1><label>Reason <input id="why"></label> <button onclick="fetch(location.pathname, { method: 'POST' })">Unlock</button>`,
  );
  const reply = await imported(recording(form.url, changed('Reason', '#why', 'Delivery'), clicked('Unlock', 'button')));
  expect(stepsIn(reply).at(-1)).toEqual(submit('Unlock'));
  expect(form.sent()).toEqual([]);
});

test.each([
  [{ type: 'waitForExpression', expression: 'fetch("/x")' }, 'Step 3 (waitForExpression) is raw JavaScript'],
  [{ type: 'customStep', name: 'x', parameters: {} }, 'Step 3 (customStep) is raw JavaScript'],
  [{ type: 'teleport' }, 'Step 3 has the type "teleport"'],
  [7, 'Step 3 is not a step'],
  [clicked('Nowhere', '#none'), 'Step 3 could not be played'],
  [changed('Secret word', '#word', 'marked-password'), 'Step 3 could not be played. It types a password'],
])('%j is refused by its number', async (step, words) => {
  const { url } = site.serve('<label>Secret word <input id="word" type="password"></label>');
  const { code, stdout, message } = await imported(recording(url, step));
  expect(message, stdout).toContain(words);
  expect([code > 0, stdout.includes('marked-password')]).toEqual([true, false]);
});
