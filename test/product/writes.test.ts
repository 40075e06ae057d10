import { describe, expect, test } from 'vitest';
import { CHANNELS, DESK_FAULTS, startDesk } from '../support/booking-desk.js';
import { click, collect, definitionOf, fill, navigate, submit, useSharedWbt, useSite } from '../support/fixtures.js';
import { page, startSite } from '../support/site.js';

const wbt = useSharedWbt({ settings: { step_seconds: 1, reply_seconds: 15 } });
const site = await useSite(startSite());
const desks = Object.fromEntries(
  await Promise.all(CHANNELS.map(async (channel) => [channel, await useSite(startDesk(channel))])),
);
const inputs = [{ name: 'plant', type: 'text', default: 'Sweet pea' }];
const JSON_TYPE = { 'content-type': 'application/json' };
const POST = `<script>const post = (url, data) => fetch(url, { method: 'POST', body: JSON.stringify(data) })</script>`;
const BOX = '<label for="p">Plant</label><input id="p" name="plant">';
const FORM = `<form method="post">${BOX}<button>Sow</button></form>`;
let tools = 0;

/** Publishes the steps after opening a page, and gives the function that runs them. */
async function toolOn({ url }, steps, rest) {
  tools += 1;
  const name = `garden_${tools}`;
  await wbt.import(definitionOf(name, [navigate(url), ...steps], { inputs, ...rest }));
  return Object.assign((plant, options) => wbt.run(name, { plant }, options), { tool: name });
}

/** An address that scripts post to, and what it has received. */
function endpoint(last, answer = {}) {
  tools += 1;
  const path = `/api/${tools}/${last}`;
  site.routes[`POST ${path}`] = (request) =>
    typeof answer === 'function' ? answer(request) : request.reply(200, JSON.stringify(answer), JSON_TYPE);
  return { path, bodies: () => site.posts(path).map(({ body }) => body) };
}

const sowing = [fill('Plant', '{{plant}}'), submit('Sow')];
const settle = ({ run_id }, written) => wbt.operate('settle', { run_id, written });

describe('after a write that went well', () => {
  test.each([
    ['form', 'maintenance_page', 'unknown', 'maybe'],
    ['form', 'notice_page', 'unknown', 'maybe'],
    ['form', 'refusal_above_list', 'unknown', 'maybe'],
    ['form', 'review_page', 'unknown', 'maybe'],
    ['form', 'stored_with_remark', 'validation_error', 'maybe'],
    ['form', 'refused_as_200', 'validation_error', 'no'],
    ['fetch', 'refused_as_200', 'submit_error', 'maybe'],
    ['fetch', 'maintenance_page', 'unknown', 'maybe'],
    ['fetch', 'nothing_sent', 'submit_error', 'no'],
    ['fetch', 'old_value', 'broken', 'no'],
    ['graphql', 'refused', 'submit_error', 'maybe'],
    ['socket', 'refused', 'submit_error', 'maybe'],
    ['socket', 'lost_unanswered', 'unknown', 'maybe'],
  ])('by %s, under an early toast: %s is %s, written %s', async (channel, fault, status, written) => {
    const desk = desks[channel];
    desk.plan = { isOptimistic: true };
    if (desk.bookings.length === 0)
      expect(await wbt.tryOut(desk.definition(channel), { guest: 'Ilona' })).toMatchObject({ status: 'succeeded' });
    desk.plan = { fault, isOptimistic: true };
    expect(await wbt.run(channel, { guest: fault })).toMatchObject({ status, written });
    expect([desk.stored(fault).length, desk.stored('Walk-in')]).toEqual([Number(DESK_FAULTS[fault].stores ?? 0), []]);
  });
});

test("a refusal in the answer's body frees the key for the corrected call", async () => {
  const desk = desks.graphql;
  desk.plan = { fault: 'refused' };
  const refused = await wbt.tryOut(desk.definition('corrected'), { guest: 'Nobody' }, { idempotency_key: 'k' });
  expect(refused).toMatchObject({ status: 'validation_error', written: 'no', errors: [{ message: 'Unknown guest' }] });
  desk.plan = {};
  expect(await wbt.run('corrected', { guest: 'Oona' }, { idempotency_key: 'k' })).toMatchObject({
    status: 'succeeded',
  });
  expect(desk.stored('Oona')).toHaveLength(1);
});

test("an old value in a socket's frame is not called a success", async () => {
  const desk = desks.socket;
  desk.plan = { fault: 'old_value' };
  expect(await wbt.tryOut(desk.definition('stale'), { guest: 'Venla' })).toMatchObject({
    status: 'unknown',
    message: expect.stringContaining('sent "Walk-in" for "Guest"'),
  });
});

test('a write that waits out its time to undo is waited for, among polls and usage reports', async () => {
  const desk = desks.fetch;
  desk.plan = { hasUndo: true, isNoisy: true };
  expect(await wbt.tryOut(desk.definition('undoable'), { guest: 'Tuuli' })).toMatchObject({ status: 'succeeded' });
  expect(desk.stored('Tuuli')).toHaveLength(1);
});

test('a failure on another origin of the WBT counts against a toast, though its body cannot be read', async () => {
  const api = await startSite({ 'POST /v2': ({ reply }) => reply(503, '', { 'access-control-allow-origin': '*' }) });
  const origin = api.origin.replace('127.0.0.1', 'localhost');
  const sends = `out.textContent = 'Saved'; fetch('${origin}/v2', { method: 'POST', body: btoa(p.value.repeat(3)) })`;
  const served = site.serve(`${BOX}<button onclick="${sends}">Sow</button><p id="out" role="status"></p>`);
  const result = await (await toolOn(served, sowing, { origins: [origin] }))();
  api.close();
  expect(result).toMatchObject({ status: 'submit_error', written: 'maybe' });
});

test('a field that saves by itself succeeds, though its status ends on the words that it began with', async () => {
  const { path, bodies } = endpoint('sheet');
  const saves = `state.textContent = 'Pending'; post('${path}', [value]).then(() => (state.textContent = 'Everything is saved'))`;
  const served = site.serve(
    `${POST}<nav><a href="/">Home</a></nav><div id="state" aria-live="polite">Everything is saved</div><main><section><p><label>Plant <input onchange="${saves}"></label></p></section></main>`,
  );
  expect(await (await toolOn(served, [fill('Plant', '{{plant}}', { writes: true })]))()).toMatchObject({
    status: 'succeeded',
    verified: 'confirmation',
  });
  expect(bodies()).toEqual(['["Sweet pea"]']);
});

describe('a step that saves without being declared a write', () => {
  function bed({ hasButton = true, how = 'onchange' } = {}) {
    const saved = endpoint('bed');
    const saving = `post('${saved.path}', { plant: p.value })`;
    const control =
      how === 'click'
        ? `${BOX}<a role="button" onclick="${saving}">Plant it</a>`
        : `<label>Plant <input id="p" ${how}="${saving.replace('post', how === 'onblur' ? 'beacon' : 'post')}"></label>`;
    const beacon = '<script>const beacon = (url, data) => navigator.sendBeacon(url, JSON.stringify(data))</script>';
    const closing = hasButton ? '<form method="post"><button>Sow</button></form>' : '';
    return { ...site.serve(POST + beacon + control + closing), saved };
  }

  test('is on record when a later step fails, and its key is spent', async () => {
    const served = bed({ hasButton: false, how: 'click' });
    const run = await toolOn(served, [
      fill('Plant', '{{plant}}'),
      click('Plant it', { id: 'planting' }),
      submit('Sow'),
    ]);
    const first = await run('Dill', { idempotency_key: 'k' });
    expect(first).toMatchObject({ status: 'unknown', writes: [{ step_id: 'planting', written: 'maybe' }] });
    expect(await run('Dill', { idempotency_key: 'k' })).toMatchObject({ repeated: true });
    expect(served.saved.bodies()).toHaveLength(1);
  });

  test.each(['onchange', 'onblur'])('%s: is held back in a dry run, also after a run has succeeded', async (how) => {
    const served = bed({ how });
    const run = await toolOn(served, sowing);
    expect(await run('Dill')).toMatchObject({ status: 'succeeded', written: 'yes' });
    expect(await run('Kale', { dry_run: true })).toMatchObject({
      status: 'previewed',
      written: 'no',
      message: expect.stringContaining('held back'),
    });
    expect(served.saved.bodies()).toEqual(['{"plant":"Dill"}']);
  });

  test('what a page sends as it is closed is held back in a dry run too', async () => {
    const { path, bodies } = endpoint('bed');
    const flushes = `<script>onpagehide = () => navigator.sendBeacon('${path}', p.value)</script>`;
    const run = await toolOn(site.serve(FORM + flushes), sowing);
    expect(await run('Kale', { dry_run: true })).toMatchObject({ status: 'previewed' });
    await run('Dill');
    expect(bodies().filter((body) => body === 'Kale')).toEqual([]);
  });

  test('is stopped in a tool that only gets data', async () => {
    const { path, bodies } = endpoint('delete');
    const served = site.serve(`${POST}<button onclick="post('${path}')">Weeds</button><p>Count: 3</p>`);
    expect(await (await toolOn(served, [click('Weeds'), collect('count', 'Count')]))()).toMatchObject({
      status: 'broken',
      message: expect.stringContaining('"writes": false'),
    });
    expect(bodies()).toEqual([]);
  });

  test('over a socket, it ends a dry run before that step', async () => {
    const desk = desks.socket;
    desk.plan = { fault: 'saved_by_field' };
    expect(await wbt.tryOut(desk.definition('by_frame'), { guest: 'Saara' }, { dry_run: true })).toMatchObject({
      status: 'previewed',
      message: expect.stringContaining('cannot be held back'),
    });
    expect(desk.stored('Saara')).toEqual([]);
    expect(await wbt.run('by_frame', { guest: 'Saara' })).toMatchObject({ status: 'unknown', written: 'maybe' });
  });

  test('a request that only redraws the form is learnt, and no longer leaves a refusal in doubt', async () => {
    const { path } = endpoint('soil', { soils: ['Loam', 'Clay'] });
    const form = FORM.replace('<input', `<input onchange="post('${path}', { plant: value })"`);
    const served = site.serve(POST + form, ({ fields, reply }) =>
      fields.plant === 'Moss' ? reply(422, page('<p role="alert">No moss</p>')) : page('<p class="success">Sown</p>'),
    );
    const run = await toolOn(served, sowing);
    expect(await run('Dill')).toMatchObject({ status: 'succeeded', writes: [{ written: 'yes' }] });
    expect(await run('Moss')).toMatchObject({ status: 'validation_error', written: 'no' });
  });
});

describe('a pager that WBT chooses', () => {
  const rows = (names) => names.map((name) => `<tr><td>${name}</td><td>2</td></tr>`).join('');
  const listWith = (onNext) =>
    site.serve(`${POST}<h2>Seeds</h2><table><thead><tr><th>Name</th><th>Bags</th></tr></thead>
      <tbody id="list">${rows(['Dill', 'Kale'])}</tbody></table><button onclick="${onNext}">Next</button>`);
  const reading = [collect('seeds', 'Seeds', { as: 'table' })];

  test('places no order', async () => {
    const { path, bodies } = endpoint('checkout');
    const { data, complete } = await (await toolOn(listWith(`post('${path}', { cart: 2 })`), reading))();
    expect([data.seeds.length, complete, bodies()]).toEqual([2, false, []]);
  });

  test('may post for the next page', async () => {
    const { path } = endpoint('seeds');
    const turns = `post('${path}', { page: 2 }).then(() => { list.innerHTML = '${rows(['Leek'])}'; disabled = true })`;
    const { data, complete } = await (await toolOn(listWith(turns), reading))();
    expect([data.seeds.length, complete]).toEqual([3, true]);
  });
});

describe('a bare change of page', () => {
  function bare() {
    site.routes['GET /kiitos'] = page('<h1>Kiitos</h1>');
    return site.serve(FORM, ({ redirect }) => redirect('/kiitos'));
  }

  test('is asked about once, and its pattern travels with an export', async () => {
    const served = bare();
    const run = await toolOn(served, sowing);
    const first = await run('Dill', { idempotency_key: undefined });
    expect(first).toMatchObject({ status: 'unknown', written: 'maybe', next: expect.stringContaining('held back') });
    await settle(first, 'yes');
    expect(await run('Kale')).toMatchObject({ status: 'succeeded', verified: 'page_change' });
    const exported = await wbt.operate('export', { wbt: run.tool });
    expect(JSON.stringify(exported.patterns)).not.toMatch(/kiitos|dill|kale/i);
    expect(await wbt.tryOut({ ...exported, name: 'copy' }, { plant: 'Leek' })).toMatchObject({ status: 'succeeded' });
    expect(served.sent()).toHaveLength(3);
  });

  test('succeeds where it has what the next step needs', async () => {
    const review = `<p>Kale</p><form method="post" action="/sown"><input type="hidden" name="plant" value="Kale"><button>Go ahead</button></form>`;
    const run = await toolOn(site.serve(FORM, page(review)), [...sowing, submit('Go ahead')]);
    expect(await run('Kale')).toMatchObject({ status: 'succeeded', writes: [{ written: 'yes' }, { written: 'yes' }] });
  });
});

describe('reading back with no verify steps', () => {
  test.each([
    ["the record's own page", '/plants/81', '', 'succeeded', 'read_back'],
    ['a page whose address holds the value', '/plants/82?name=Dill', '', 'succeeded', 'page_change'],
    [
      'a page that offers to send it',
      '/plants/83',
      '<form method="post"><button>Valmis</button></form>',
      'unknown',
      undefined,
    ],
  ])('%s', async (_what, address, more, status, verified) => {
    site.routes[`GET ${address.split('?')[0]}`] = page(`<h1>Dill</h1>${more}`);
    const result = await (
      await toolOn(
        site.serve(FORM, ({ redirect }) => redirect(address)),
        sowing,
      )
    )('Dill');
    expect([result.status, result.verified]).toEqual([status, verified]);
  });

  test.each([
    ['Dill', 'succeeded'],
    ['Old oak', 'submit_error'],
  ])('after a 502, the page that "%s" was sent from is loaded again: %s', async (plant, status) => {
    const { path, bodies } = endpoint('plants', ({ reply }) => reply(502, ''));
    const items = () => ['Old oak', 'Yew', ...bodies().map(JSON.parse)].map((name) => `<li>${name}</li>`).join('');
    const served = site.serve(() =>
      page(`${POST}<ul>${items()}</ul>${BOX}<button onclick="post('${path}', p.value)">Sow</button>`),
    );
    expect((await (await toolOn(served, sowing))(plant)).status).toBe(status);
    expect(bodies()).toHaveLength(1);
  });
});

test('a figure that the page garbles is not sent, once a write has shown how it is written', async () => {
  const { path, bodies } = endpoint('weights');
  const sends = `post('${path}', { grams: Number(p.value.replace(/\\.(?=\\d{3})/, '')) }).then(() => (out.textContent = 'Saved'))`;
  const run = await toolOn(
    site.serve(`${POST}${BOX}<button onclick="${sends}">Sow</button><p id="out" role="status"></p>`),
    sowing,
  );
  expect(await run('12.5')).toMatchObject({ status: 'succeeded' });
  expect(await run('1.125')).toMatchObject({
    status: 'broken',
    written: 'no',
    message: expect.stringContaining('"1125"'),
  });
  expect(bodies()).toEqual(['{"grams":12.5}']);
});

describe('with no key', () => {
  const keyless = { idempotency_key: undefined };

  test('a write in doubt holds the same call back past later writes, until it is settled', async () => {
    let isDown = true;
    const served = site.serve(FORM, ({ reply }) => (isDown ? reply(504, '') : page('<p class="success">Sown</p>')));
    const run = await toolOn(served, sowing);
    const first = await run('Dill', keyless);
    isDown = false;
    await run('Kale', keyless);
    expect(await run('Dill', keyless)).toMatchObject({ run_id: first.run_id, repeated: true, written: 'maybe' });
    await settle(first, 'no');
    expect(await run('Dill', keyless)).toMatchObject({ status: 'succeeded' });
    expect(served.sent().map(({ plant }) => plant)).toEqual(['Dill', 'Kale', 'Dill']);
  });

  test("another client's write does not make a retry a new write", async () => {
    const served = site.serve(FORM);
    const run = await toolOn(served, sowing);
    await run('Dill', keyless);
    await (await wbt.agent()).call(run.tool, { plant: 'Kale' });
    expect(await run('Dill', keyless)).toMatchObject({ repeated: true });
    expect(served.sent()).toHaveLength(2);
  });
});

test('a run has the language and the time zone of its revision', async () => {
  const served = site.serve(({ headers }) =>
    page(`<p>Asked: ${headers['accept-language'].slice(0, 5)}</p><p id="zone"></p>
      <script>zone.textContent = 'Zone: ' + Intl.DateTimeFormat().resolvedOptions().timeZone</script>`),
  );
  const patterns = { locale: { language: 'fi-FI', time_zone: 'Pacific/Auckland' } };
  const run = await toolOn(served, [collect('asked', 'Asked'), collect('zone', 'Zone')], { patterns });
  expect((await run()).data).toEqual({ asked: 'fi-FI', zone: 'Pacific/Auckland' });
});
