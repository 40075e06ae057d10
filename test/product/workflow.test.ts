import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { homeAt } from '../../dist/base/home.js';
import { useSite, useWbt } from '../support/fixtures.js';
import { startLedger } from '../support/ledger.js';
import { page, startSite } from '../support/site.js';
import { movableTimers } from '../support/timers.js';
import { eventually } from '../support/wbt.js';

const TOOL = 'wbt_execute_field_workflow';
const timers = movableTimers();
const wbt = useWbt({ env: timers.env, settings: { step_seconds: 1 } });
const site = await useSite(startSite({ 'GET /results': page('<h1>Results</h1>'), 'GET /done': page('<h1>Done</h1>') }));
const ledger = await useSite(startLedger());
const SUBMIT = [{ type: 'submit' }];
const ENTER = [{ type: 'keyboard', target: 'Enter' }];
const NOTE = '<label>Note <input name="note"></label>';
const click = (target, rest) => ({ type: 'click', target, ...rest });
const form = (fields, onPost) =>
  site.serve(`<form method="post">${fields}<button type="submit">Send</button></form>`, onPost);
const searches = (name) => site.received.filter(({ path }) => path === '/results').map(({ query }) => query.get(name));
const POST_IT = `fetch(location.pathname, { method: 'POST', body: new URLSearchParams({ note: document.querySelector('input').value }) })
  .then((reply) => reply.text()).then((html) => document.body.insertAdjacentHTML('beforeend', html))`;
let agent;

function flow({ url, tab_id }, field_name, field_value, actions, rest) {
  return agent.call(TOOL, { url, tab_id, field_name, field_value, actions, ...rest });
}

const approve = ({ request }) => wbt.operate('wbt_answer', { request_id: request.id, decision: 'approve' });

beforeAll(async () => {
  await wbt.addAccount('ledger', ledger);
  agent = await wbt.agent();
  const first = form(NOTE);
  const asked = await flow(first, 'Note', 'a');
  expect(asked).toMatchObject({
    success: false,
    request: { kind: 'origin' },
    next: expect.stringContaining('same call'),
  });
  expect(site.received).toEqual([]);
  await approve(asked);
});

describe('finding the field', () => {
  const OTHER = '<div><label>Other <input name="other"></label></div>';

  test.each([
    ['enhanced_detection', 0.8, '<input name="txtFirstName">', 'txtFirstName', 1],
    ['label_analysis', 0.7, '<label for="f1">First name</label><input id="f1" name="f1">', 'f1', 2],
    ['content_analysis', 0.6, '<div><span>First name</span> <input name="f2"></div>', 'f2', 3],
  ])('by %s, and then by what was learnt', async (detection_method, confidence, field, name, missed) => {
    const served = form(field + OTHER);
    const result = await flow(served, 'First name', 'Ada', SUBMIT);
    expect(result).toMatchObject({ success: true, field_filled: true, detection_method, confidence, errors: [] });
    expect(result.field_selector).toContain(name);
    expect(result.misses).toEqual(
      ['cached_fields', 'enhanced_detection', 'label_analysis']
        .slice(0, missed)
        .map((method) => ({ method, reason: expect.stringMatching(/^No/) })),
    );
    expect(await flow(served, 'First name', 'Bea', SUBMIT)).toMatchObject({
      detection_method: 'cached_fields',
      confidence: 0.9,
      misses: [],
    });
    expect(served.sent().map((fields) => fields[name])).toEqual(['Ada', 'Bea']);
  });

  test('a field that is not there gives five reasons, and no action runs', async () => {
    const served = form(NOTE + OTHER);
    const result = await flow(served, 'Colour', 'red', SUBMIT, { max_retries: 0 });
    expect(result).toMatchObject({
      isError: true,
      status: 'not_found',
      field_filled: false,
      detection_method: null,
      actions_executed: [],
    });
    expect(result.misses).toHaveLength(5);
    expect(served.sent()).toEqual([]);
  });

  test('a late field is waited for, before the box that is there already is guessed', async () => {
    const late = `<script>setTimeout(() => document.forms[0].insertAdjacentHTML('afterbegin', '${NOTE}'), 1800)</script>`;
    const served = form(OTHER + late);
    expect(await flow(served, 'Note', 'late', SUBMIT)).toMatchObject({ success: true });
    expect(served.sent()).toEqual([{ note: 'late', other: '' }]);
  });
});

describe('a guess', () => {
  const BOX = '<input name="zq">';
  const once = { max_retries: 0 };

  test('says so, and no write follows until the box is filled by name', async () => {
    const served = form(`${BOX}<label><input type="checkbox" name="ok"> Agree</label>`);
    const guess = await flow(served, 'Colour', 'red', [], once);
    expect(guess).toMatchObject({
      success: true,
      detection_method: 'fallback_patterns',
      confidence: 0.3,
      guessed: true,
      message: expect.stringContaining('guess'),
    });
    expect(guess.misses).toHaveLength(4);
    for (const actions of [SUBMIT, ENTER, [click('Send')]]) {
      expect(await flow(guess, 'Colour', 'red', actions, once)).toMatchObject({
        success: false,
        written: 'no',
        guessed: true,
      });
    }
    expect(await flow(guess, 'Agree', true, SUBMIT)).toMatchObject({ success: false, field_filled: true });
    expect(served.sent()).toEqual([]);
    expect(await flow(guess, `css=${guess.field_selector}`, 'blue', SUBMIT)).toMatchObject({ success: true });
    expect(served.sent()).toEqual([{ zq: 'blue', ok: 'on' }]);
  });

  test('may be searched for, and ends with its page', async () => {
    const guess = await flow(site.serve(`<form action="/results">${BOX}</form>`), 'Colour', 'teal', ENTER, once);
    expect(guess).toMatchObject({ success: true, guessed: true, written: 'no' });
    expect(searches('zq')).toContain('teal');
    const served = form(NOTE);
    expect(await flow({ ...guess, url: served.url }, 'Note', 'b', SUBMIT)).toMatchObject({ written: 'yes' });
  });

  test('is not saved by a script either', async () => {
    const served = site.serve(
      `<form onsubmit="${POST_IT}; return false"><input name="zq" oninput="${POST_IT}"></form>`,
    );
    expect(await flow(served, 'Colour', 'red', ENTER, once)).toMatchObject({ success: false, written: 'no' });
    expect(served.sent()).toEqual([]);
  });

  test('is never made for a password', async () => {
    expect(await flow(form(BOX), 'password', 'hunter22', [], once)).toMatchObject({ field_filled: false });
  });
});

describe('actions', () => {
  test.each([
    ['q', ENTER],
    ['q', SUBMIT],
    ['term', ENTER],
    ['term', [{ type: 'submit', target: 'Go' }]],
  ])('a search in the box %s by %j is no write, and can be made again', async (name, actions) => {
    const served = site.serve(
      `<form action="/results"><input name="${name}" placeholder="Search"><button>Go</button></form>`,
    );
    for (const _time of [1, 2]) {
      const result = await flow(served, 'search', served.path, JSON.stringify(actions));
      expect(result).toMatchObject({ success: true, written: 'no', actions_executed: [{ success: true }] });
      expect(result.writes).toBeUndefined();
    }
    expect(searches(name).filter((sought) => sought === served.path)).toHaveLength(2);
  });

  test.each(['form#login', 'css=#login', 'form', 'Continue', "button[type='submit']"])(
    'submit with the target %s',
    async (target) => {
      const served = site.serve(`<form action="/results"><input name="q"><button type="submit">Go</button></form>
      <form id="login" method="post"><input type="email" name="e"><button type="submit" name="do" value="on">Continue</button></form>`);
      const result = await flow(served, 'email', 'user@example.com', [
        { type: 'wait', target: '0.1' },
        { type: 'submit', target },
      ]);
      expect(result).toMatchObject({ success: true, status: 'succeeded', written: 'yes', verified: 'confirmation' });
      expect(served.sent()).toEqual([{ e: 'user@example.com', do: 'on' }]);
    },
  );

  test('wait, click, wait and navigate are on record, and the value stays data', async () => {
    const served = form('<textarea name="message"></textarea>');
    const value = 'Hello {{x}} \\{{y}}';
    const result = await flow(served, 'message', value, [
      { type: 'wait', target: '0.5' },
      click("button[type='submit']", { delay: 0.5 }),
      { type: 'wait', target: 0.2 },
      { type: 'navigate', target: `${site.origin}/done` },
    ]);
    expect(result).toMatchObject({ success: true, written: 'yes' });
    // It is in seconds, and holds the waits.
    expect(result.execution_time).toBeGreaterThan(1.2);
    expect(result.execution_time).toBeLessThan(1200);
    expect(served.sent()).toEqual([{ message: value }]);
    expect(site.received.at(-1).path).toBe('/done');
    const record = await wbt.operate('run_record', { run_id: result.run_id });
    expect(record.parameters.field_value).toBe(value);
    expect(record.steps.map(({ ok }) => ok)).toEqual(Array(6).fill(true));
  });

  test('submit passes over a button that deletes', async () => {
    const served = form(`${NOTE}<button name="delete">Delete</button>`);
    await flow(served, 'Note', 7, SUBMIT);
    expect(served.sent()).toEqual([{ note: '7' }]);
  });

  test('an action that fails stops the rest, unless it is not required', async () => {
    const served = form(NOTE);
    expect(await flow(served, 'Note', 'a', [click('#none'), ...SUBMIT])).toMatchObject({
      success: false,
      field_filled: true,
      written: 'no',
      actions_executed: [{ success: false }],
    });
    expect(await flow(served, 'Note', 'b', [click('#none', { required: false }), ...ENTER])).toMatchObject({
      success: true,
      actions_executed: [{ success: false }, { success: true }],
      errors: [{ message: expect.stringContaining('#none') }],
    });
    expect(served.sent()).toEqual([{ note: 'b' }]);
  });

  test.each([
    ['[{"type": "submit"', 'JSON text'],
    [[{ type: 'sumbit' }], 'Did you mean "submit"'],
    [[...SUBMIT, { type: 'click' }], 'actions[1].target'],
    [[{ type: 'wait', target: 'soon' }], 'seconds'],
    [[{ type: 'keyboard', target: 'Entr' }], 'one key'],
    [[{ type: 'navigate', target: 'done.html' }], 'http'],
  ])('%j is refused before anything is done', async (actions, said) => {
    const served = form(NOTE);
    expect(await flow(served, 'Note', 'a', actions)).toMatchObject({
      error: 'invalid_arguments',
      message: expect.stringContaining(said),
    });
    expect(site.received.filter(({ path }) => path === served.path)).toEqual([]);
  });

  test('a call that outlasts its time gives a run to follow', async () => {
    const served = form(NOTE);
    const call = flow(served, 'Note', 'long', [{ type: 'submit', delay: 77 }]);
    await eventually(() => timers.isWaitingFor(77));
    await timers.skip(40);
    const running = await call;
    expect(running).toMatchObject({ status: 'running', success: false, isError: false });
    await timers.skip(37);
    expect(await agent.finished(running)).toMatchObject({ success: true, written: 'yes', tab_id: expect.any(String) });
    expect(served.sent()).toEqual([{ note: 'long' }]);
  });

  test('a long call can be cancelled before its write', async () => {
    const served = form(NOTE);
    const call = flow(served, 'Note', 'slow', [{ type: 'submit', delay: 88 }]);
    await eventually(() => timers.isWaitingFor(88));
    const [{ run_id }] = (await wbt.operate('runs', { limit: 1 })).runs;
    await agent.call('wbt_run_cancel', { run_id });
    expect(await call).toMatchObject({ status: 'cancelled', written: 'no', field_filled: true });
    expect(served.sent()).toEqual([]);
  });
});

describe('writes', () => {
  test('one that fails is not retried, not followed and not sent by a resend', async () => {
    const served = form(NOTE, ({ reply }) => reply(500, page('<h1>Internal Server Error</h1>')));
    const actions = [
      { type: 'submit', required: false },
      { type: 'navigate', target: served.url },
    ];
    const result = await flow(served, 'Note', 'a', actions, { max_retries: 5 });
    expect(result).toMatchObject({ success: false, written: 'maybe', actions_executed: [{ success: false }] });
    expect(await flow(served, 'Note', 'a', actions)).toMatchObject({ run_id: result.run_id, repeated: true });
    expect(served.sent()).toHaveLength(1);
  });

  test('a form that the browser holds back is no success', async () => {
    const served = form(`${NOTE}<label>Town <input name="town" required></label>`);
    expect(await flow(served, 'Note', 'a', SUBMIT)).toMatchObject({
      status: 'validation_error',
      written: 'no',
      errors: [{ field: 'Town' }],
    });
  });

  test.each([
    ['a button', `${NOTE}<button onclick="${POST_IT}">Keep</button>`, [click('Keep')]],
    ['a form with no method', `<form onsubmit="${POST_IT}; return false">${NOTE}</form>`, ENTER],
  ])('%s that posts by script is a write', async (_what, body, actions) => {
    const served = site.serve(body);
    expect(await flow(served, 'Note', 'scripted', actions)).toMatchObject({ success: true, written: 'yes' });
    expect(served.sent()).toEqual([{ note: 'scripted' }]);
  });

  test.each([
    ['saves as it is typed in', `<label>Note <input oninput="${POST_IT}"></label>`, []],
    [
      'sends late',
      `${NOTE}<button onclick="setTimeout(() => ${POST_IT}, 2000)">Keep</button>`,
      [click('Keep'), { type: 'wait', target: 3 }],
    ],
  ])('a page that %s is not said to have written nothing', async (_what, body, actions) => {
    const served = site.serve(body);
    expect((await flow(served, 'Note', 'unasked', actions)).written).not.toBe('no');
    expect(served.sent()).toHaveLength(1);
  });

  test('a button that sends nothing is no write, and the field is still read back', async () => {
    const served = form(`${NOTE}<button type="button" onclick="note.value = 'other'">More</button>`);
    expect(await flow(served, 'Note', 'a', [click('More'), ...SUBMIT])).toMatchObject({
      written: 'no',
      actions_executed: [{ success: true }, { success: false, message: expect.stringContaining('The page changed') }],
    });
    expect(served.sent()).toEqual([]);
  });

  test('promise 7: a resent call sends nothing, and a new key sends it again', async () => {
    const served = form(NOTE);
    const send = (rest) => flow(served, 'Note', 'once', SUBMIT, rest);
    const results = [...(await Promise.all([send(), send()])), await send()];
    expect(new Set(results.map(({ run_id }) => run_id)).size).toBe(1);
    expect(results.filter(({ repeated, success }) => repeated && success)).toHaveLength(2);
    expect(served.sent()).toHaveLength(1);
    await send({ idempotency_key: 'k' });
    expect(await send({ idempotency_key: 'k' })).toMatchObject({ repeated: true });
    expect(await flow(served, 'Note', 'other', SUBMIT, { idempotency_key: 'k' })).toMatchObject({ error: 'conflict' });
    expect(served.sent()).toHaveLength(2);
  });

  test('the same last call is no resend once another field has changed', async () => {
    const served = form(`${NOTE}<label>Count <input name="count"></label>`);
    const { tab_id } = await flow(served, 'Note', 'first', '', { tab_id: '', account: '' });
    await flow({ tab_id }, 'Count', 1, SUBMIT);
    expect(await flow({ tab_id }, 'Count', 1, SUBMIT)).toMatchObject({ repeated: true });
    await flow({ tab_id, url: served.url }, 'Note', 'second');
    await flow({ tab_id }, 'Count', 1, SUBMIT);
    expect(served.sent()).toEqual([
      { note: 'first', count: '1' },
      { note: 'second', count: '1' },
    ]);
  });
});

describe('who may', () => {
  test("a tab is its client's alone, and the oldest of many is closed", async () => {
    const served = form(NOTE);
    const { tab_id } = await flow(served, 'Note', 'mine');
    const args = { tab_id, field_name: 'Note', field_value: 'theirs', actions: SUBMIT };
    expect(await (await wbt.httpAgent('stranger')).call(TOOL, args)).toMatchObject({ error: 'not_found' });
    expect(await (await wbt.httpAgent('runner', ['run'])).call(TOOL, args)).toMatchObject({ error: 'forbidden' });
    expect(await flow({}, 'Note', 'a')).toMatchObject({ error: 'invalid_arguments' });
    for (let count = 0; count < 6; count += 1) await flow(served, 'Note', count);
    expect(await agent.call(TOOL, args)).toMatchObject({ error: 'not_found', next: expect.stringContaining('url') });
    expect(served.sent()).toEqual([]);
  });

  test('a redirect to another private origin asks for that one', async () => {
    const neighbour = await startSite();
    const beyond = neighbour.serve(NOTE);
    const detour = site.serve(({ redirect }) => redirect(beyond.url));
    const asked = await flow(detour, 'Note', 'a');
    expect(asked.request).toMatchObject({ kind: 'origin', origins: [neighbour.origin] });
    expect(neighbour.received).toEqual([]);
    await approve(asked);
    expect(await flow(detour, 'Note', 'a')).toMatchObject({ success: true });
    neighbour.close();
  });

  test("an account needs a grant, which holds for that client's later calls and is no draft", async () => {
    const args = { url: `${ledger.origin}/new`, account: 'ledger', field_name: 'Reference', field_value: 'W-1' };
    const asked = await agent.call(TOOL, args);
    expect(asked.request).toMatchObject({ kind: 'grant', message: expect.stringMatching(/fill in fields.*are real/) });
    expect(ledger.signIns()).toEqual([]);
    await approve(asked);
    expect(await flow(await agent.call(TOOL, args), 'Amount', 12, SUBMIT)).toMatchObject({ written: 'yes' });
    ledger.signEveryoneOut();
    expect(await agent.call(TOOL, { ...args, field_value: 'W-2', actions: SUBMIT })).toMatchObject({ success: true });
    expect(ledger.entries).toMatchObject([{ reference: 'W-1', amount: '12' }, { reference: 'W-2' }]);

    const further = await agent.call(TOOL, { ...args, actions: [{ type: 'navigate', target: site.origin }] });
    expect(further.request).toMatchObject({ kind: 'grant', origins: [site.origin] });
    expect((await (await wbt.httpAgent('other')).call(TOOL, args)).request).toMatchObject({ kind: 'grant' });
    expect((await agent.call('wbt_creator', { action: 'status' })).drafts).toEqual([]);
    expect(await agent.call('wbt_creator', { action: 'status', draft_id: asked.request.draft_id })).toMatchObject({
      error: 'not_found',
    });
  });
});

test('promise 2: a password reaches the site, and no result, record or log', async () => {
  const secrets = ['swordfish-91', 'q7z', 'truncated-secret', 'unplaced-secret'];
  const echo = ({ fields }) => page(`<p role="status">Saved ${fields.k}. Thank you.</p>`);
  const served = form('<label>Key <input type="password" name="k" maxlength="12"></label>', echo);
  const results = [];
  for (const secret of secrets.slice(0, 3)) results.push(await flow(served, 'Key', secret, SUBMIT));
  results.push(await flow(form(NOTE + NOTE), 'Key', secrets[3], [], { max_retries: 0 }));
  expect(results.map(({ success }) => success)).toEqual([true, true, false, false]);
  expect(served.sent()).toEqual([{ k: secrets[0] }, { k: secrets[1] }]);

  const rows = await wbt.withDatabase((query) =>
    Promise.all(['runs', 'problems', 'problem_events'].map((table) => query(`select * from ${table}`))),
  );
  const everything = JSON.stringify([results, rows]) + readFileSync(homeAt(wbt.home).log, 'utf8');
  for (const secret of secrets) expect(everything).not.toContain(secret.slice(0, 11));
});
