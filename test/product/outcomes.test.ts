import { describe, expect, test } from 'vitest';
import { click, collect, definitionOf, fill, navigate, submit, useSharedWbt, useSite } from '../support/fixtures.js';
import { page, startSite } from '../support/site.js';

const wbt = useSharedWbt({ settings: { step_seconds: 1 } });
const site = await useSite(
  startSite({
    'GET /list': page('<h1>Orders</h1><p style="color:red">Overdue</p><ul><li>Toner<li>Printer error</ul>'),
    'GET /oops': page('<h1>Something went wrong</h1>'),
  }),
);
const inputs = [
  { name: 'thing', type: 'text', default: 'Printer error' },
  { name: 'count', type: 'text', default: '7' },
];

function form({ attributes = '', note = '', script = '', before = '', values = ['', ''] } = {}) {
  return `${before}<form method="post">
    <div><label for="i">Item</label> <input id="i" name="item" value="${values[0]}"></div>
    <div><label for="c">Count</label> <input id="c" name="count" value="${values[1]}" ${attributes}> <span id="note">${note}</span></div>
    <button>Save</button></form><div id="out"></div><script>${script}</script>`;
}

/** A form that a script sends; `then` runs with the reply. */
function scripted(then, first = '') {
  const send = `fetch('', { method: 'POST', body: new URLSearchParams(new FormData(event.target)) })`;
  return form({
    script: `document.forms[0].onsubmit = async (event) => { event.preventDefault(); ${first}; const reply = await ${send}; ${then} }`,
  });
}

const again = (options) => page(form({ values: ['Printer error', '7'], ...options }));

async function send(body, onPost, step = submit('Save'), rest = []) {
  const served = site.serve(body, onPost);
  const steps = [navigate(served.url), fill('Item', '{{thing}}'), fill('Count', '{{count}}'), step, ...rest];
  return {
    ...(await wbt.tryOut(definitionOf('chore', steps, { inputs }))),
    posts: served.sent().length,
  };
}

describe('validation messages are found untaught, and tied to their input', () => {
  test.each([
    ['a native constraint', form({ attributes: 'pattern="[a-z]+"' }), undefined, expect.stringMatching(/format/), 0],
    [
      'aria-invalid with aria-describedby',
      form(),
      again({ attributes: 'aria-invalid="true" aria-describedby="why"', before: '<p id="why">Liian suuri</p>' }),
      'Liian suuri',
      1,
    ],
    [
      'an error class',
      form(),
      again({ note: '<i class="invalid-feedback">数量が多すぎます</i>' }),
      '数量が多すぎます',
      1,
    ],
    [
      'red text under a 400',
      form(),
      ({ reply }) => reply(400, again({ note: '<i style="color:#c00">Zu viele</i>' })),
      'Zu viele',
      1,
    ],
    ['plain text under a 422', form(), ({ reply }) => reply(422, again({ note: 'Trop' })), 'Trop', 1],
    [
      'an alert that a script adds',
      scripted(`note.innerHTML = '<b role=alert>Demasiado</b>'`),
      ({ reply }) => reply(400, ''),
      'Demasiado',
      1,
    ],
    [
      'a script that sends nothing',
      form({ script: `document.forms[0].onsubmit = () => { note.textContent = 'Слишком много'; return false }` }),
      undefined,
      'Слишком много',
      0,
    ],
    [
      'a button that the form disables',
      form({
        script: `c.oninput = () => { note.innerHTML = '<i class=error>Too many</i>'; document.querySelector('button').disabled = true }`,
      }),
      undefined,
      'Too many',
      0,
    ],
  ])('%s', async (_name, body, onPost, message, posts) => {
    expect(await send(body, onPost)).toMatchObject({
      status: 'validation_error',
      written: 'no',
      errors: [{ field: 'count', message }],
      posts,
    });
  });
});

describe('success is something new since the click', () => {
  test.each([
    ['a confirmation page', form(), page('<p class="alert-success">Tallennettu</p>'), 'confirmation'],
    [
      'a confirmation that repeats a value with "error" in it',
      form(),
      page('<div role="status">“Printer error” was added.</div>'),
      'confirmation',
    ],
    [
      'a redirect to a list with the record, though that has red text',
      form(),
      ({ redirect }) => redirect('/list'),
      'page_change',
    ],
    [
      'a toast that goes away',
      scripted(`out.innerHTML = '<p role=status>Saved</p>'; setTimeout(() => { out.innerHTML = '' }, 900)`),
      '',
      'confirmation',
    ],
    ['an alert box', scripted(`alert('Order saved')`), '', 'confirmation'],
    [
      'a form that empties itself and then marks its fields',
      scripted(
        `event.target.reset(); note.innerHTML = '<i class=error>Required</i>'; out.innerHTML = '<p class=success>Saved</p>'`,
      ),
      '',
      'confirmation',
    ],
    [
      'a 404 in the background',
      scripted(
        `await fetch('/missing'); await fetch('/ping', { method: 'PUT' }); out.innerHTML = '<p role=status>Saved</p>'`,
      ),
      '',
      'confirmation',
    ],
    [
      'the record joining a list on the page',
      scripted(`out.textContent = i.value; event.target.reset()`),
      '',
      'page_change',
    ],
  ])('%s', async (_name, body, onPost, verified) => {
    expect(await send(body, onPost)).toMatchObject({ status: 'succeeded', written: 'yes', verified, posts: 1 });
  });

  const leftover = form({ before: '<p class="success">Saved</p>' });
  const expecting = (text) => submit('Save', { expect: { text } });

  test.each([
    ['a banner that was there before', leftover, ({ redirect, path }) => redirect(path), undefined, 'unknown', 'maybe'],
    ['an expected banner that was there before', leftover, page(leftover), expecting('Saved'), 'unknown', 'maybe'],
    [
      'the sign-in page',
      form(),
      page('<h1>Welcome</h1><input name="u"><input type="password"><button>Log in</button>'),
      undefined,
      'unknown',
      'maybe',
    ],
    ['an error page under a 200', form(), ({ redirect }) => redirect('/oops'), undefined, 'submit_error', 'maybe'],
    ['a redirect to a missing page', form(), ({ redirect }) => redirect('/gone'), undefined, 'submit_error', 'maybe'],
    ['a 500', form(), ({ reply }) => reply(500, page('Saved')), undefined, 'submit_error', 'maybe'],
    ['a 403', form(), ({ reply }) => reply(403, page('<h1>Forbidden</h1>')), undefined, 'submit_error', 'no'],
    [
      '"could not be saved", when "saved" is expected',
      form(),
      page('<p>The order could not be saved.</p>'),
      expecting('saved'),
      'submit_error',
      'maybe',
    ],
    [
      'a banner that is shown before the request fails',
      scripted('', `out.innerHTML = '<p class=success>Saved</p>'`),
      ({ reply }) => void setTimeout(() => reply(500, ''), 400),
      undefined,
      'submit_error',
      'maybe',
    ],
    [
      '"Saving…" that stays',
      scripted('', `out.innerHTML = '<p role=status>Saving…</p>'`),
      '',
      undefined,
      'unknown',
      'maybe',
    ],
    [
      'another page than the expected one',
      form(),
      ({ redirect }) => redirect('/list'),
      submit('Save', { expect: { url: '/thanks' } }),
      'unknown',
      'maybe',
    ],
    [
      'a page that asks to confirm',
      form(),
      page('<p role="alert">Please confirm: this will be saved.</p>'),
      expecting('was saved'),
      'unknown',
      'maybe',
    ],
  ])('not: %s', async (_name, body, onPost, step, status, written) => {
    expect(await send(body, onPost, step)).toMatchObject({ status, written, posts: 1 });
  });
});

describe('a page that looks like success, and is not', () => {
  const warning = (text) => page(`<div class="alert alert-warning">${text}</div>`);
  const landing =
    (html) =>
    ({ redirect }) =>
      redirect(site.serve(html).path);

  test.each([
    [
      'the form again, at the address that it was posted to',
      'unknown',
      form().replace('<form', '<form action="?create"'),
      again({ before: '<p class="alert">Dubbel</p>' }),
    ],
    [
      'a page that asks whether to go on',
      'unknown',
      form(),
      page('<h1>Possible duplicate</h1><p>Are you sure you want to continue?</p>'),
    ],
    [
      'a sign-in page that asks for the address first',
      'unknown',
      form(),
      landing('<h1>Sign in</h1><form><label>Email <input></label><button>Continue</button></form>'),
    ],
    [
      'a wait that ends in a refusal',
      'submit_error',
      scripted(
        `event.target.hidden = true; out.textContent = 'Processing…'; setTimeout(() => { out.textContent = 'Payment declined' }, 600)`,
      ),
      '',
    ],
    ['a label such as "Created by"', 'unknown', scripted(`out.textContent = 'Created by'`), ''],
    ['"already added"', 'submit_error', form(), warning('This has already been added by another user.')],
    [
      '"not saved" in another language',
      'submit_error',
      form(),
      page('<p role="status">De bestelling is niet opgeslagen.</p>'),
    ],
    [
      '"no records were updated", when "updated" is expected',
      'submit_error',
      form(),
      page('<p>No records were updated.</p>'),
      submit('Save', { expect: { text: 'updated' } }),
    ],
    [
      'a warning that repeats the expected value',
      'unknown',
      form(),
      warning('Printer error: kaksoiskappale'),
      submit('Save', { expect: { text: '{{thing}}' } }),
    ],
    [
      'a dialog that waits for an answer',
      'unknown',
      scripted(
        `out.innerHTML = '<div role=dialog>A copy is sent to the customer.<button>Cancel</button><button>Go on</button></div>'`,
      ),
      '',
    ],
  ])('%s is %s', async (_name, status, body, onPost = undefined, step = undefined) => {
    expect(await send(body, onPost, step)).toMatchObject({ status, written: 'maybe' });
  });

  test('"sent", with nothing sent, has written nothing', async () => {
    const script = `document.forms[0].onsubmit = () => { out.innerHTML = '<p role=status>Message sent</p>'; return false }`;
    expect(await send(form({ script }), '')).toMatchObject({ status: 'submit_error', written: 'no', posts: 0 });
  });

  test('"written" is not "no" when a saved form comes back with a remark in red', async () => {
    const remark = form({ values: ['Printer error', '7'], note: '<small class="text-danger">Only 2 left</small>' });
    expect((await send(form(), landing(remark))).written).toBe('maybe');
    expect((await send(scripted(`note.innerHTML = '<i role=alert>Muutettu</i>'`), '')).written).toBe('maybe');
  });

  test('but it is when a redirect brings the form back marked invalid', async () => {
    const back = ({ redirect, path }) => {
      site.routes[`GET ${path}`] = again({
        attributes: 'class="is-invalid"',
        note: '<i class="text-danger">Liikaa</i>',
      });
      redirect(path);
    };
    expect(await send(form(), back)).toMatchObject({ status: 'validation_error', written: 'no' });
  });

  test.each([
    ['"no further action is required"', '<p class="success">Order created. No further action is required.</p>'],
    [
      'other news in red',
      '<p class="alert-success">Order created.</p><p class="alert-danger">3 invoices are overdue</p>',
    ],
    [
      'a comment that says "failed"',
      '<p class="flash success">Ticket created.</p><div class="message">The pump failed.</div>',
    ],
  ])('a success banner stands beside %s', async (_name, html) => {
    expect(await send(form(), landing(html))).toMatchObject({ status: 'succeeded', verified: 'confirmation' });
  });

  test('a page that says "sent" first is watched until it does send', async () => {
    const late = form({
      script: `document.forms[0].onsubmit = () => { out.innerHTML = '<p role=status>Sent</p>'; setTimeout(() => fetch('', { method: 'POST' }), 500); return false }`,
    });
    expect(await send(late, '')).toMatchObject({ status: 'succeeded', posts: 1 });
  });
});

describe('dialogs', () => {
  const asking = form({ script: `document.forms[0].onsubmit = () => confirm('Really?')` });

  test('one that was not taught is declined, and nothing is sent', async () => {
    expect(await send(asking)).toMatchObject({
      status: 'broken',
      written: 'no',
      posts: 0,
      message: expect.stringMatching(/"Really\?".*"dialog": "accept"/),
    });
  });

  test('one that was taught is accepted', async () => {
    expect(await send(asking, undefined, submit('Save', { dialog: 'accept' }))).toMatchObject({
      status: 'succeeded',
      posts: 1,
    });
  });
});

describe('a step that is not a write cannot post a form', () => {
  test.each([
    ['a click', form(), click('Save')],
    ['Enter', form(), { do: 'press', key: 'Enter' }],
    [
      'a script that submits on change',
      `${form()}<label>Kind <select onchange="document.forms[0].submit()"><option>a<option>b</select></label>`,
      fill('Kind', 'b'),
    ],
    ['a form that opens a new tab', form().replace('<form', '<form target="_blank"'), click('Save')],
  ])('%s', async (_name, body, step) => {
    const result = await send(body, undefined, step, [collect('never', 'Item')]);
    expect(result).toMatchObject({
      status: 'broken',
      written: 'no',
      posts: 0,
      message: expect.stringContaining('"writes": false'),
    });
  });

  test('unless it says "writes": false', async () => {
    const result = await send(form(), page('<p>Hits: 3</p>'), click('Save', { writes: false }), [
      collect('hits', 'Hits'),
    ]);
    expect(result).toMatchObject({ status: 'succeeded', written: 'no', posts: 1, data: { hits: '3' } });
  });

  test('"writes": true makes a step a write', async () => {
    const served = site.serve(
      '<form method="post"><label>State <select name="s" onchange="form.submit()"><option>Open<option>Shut</select></label></form>',
    );
    const result = await wbt.tryOut(
      definitionOf('chore', [navigate(served.url), fill('State', 'Shut', { writes: true })]),
    );
    expect(result).toMatchObject({ status: 'succeeded', written: 'yes' });
    expect(served.sent()).toEqual([{ s: 'Shut' }]);
  });
});

describe('when, unless, stop and optional', () => {
  const served = site.serve(({ query }) =>
    page(
      `<p>State: ${query.get('state')}</p><form method="post"><input type="checkbox" name="rush" aria-label="Rush"><button>Save</button></form>`,
    ),
  );
  const steps = [
    navigate(`${served.url}?state={{state}}`),
    click('Accept cookies', { optional: true }),
    collect('now', 'State'),
    { do: 'stop', when: { text: 'State: done' }, message: 'It was {{now}} already.' },
    fill('Rush', true, { when: { value: '{{now}}', equals: 'late' } }),
    submit('Save', { unless: { target: 'State: locked' } }),
  ];
  const run = (state) =>
    wbt.tryOut(definitionOf('conditional', steps, { inputs: [{ name: 'state', type: 'text' }] }), { state });

  test('each decides what is sent', async () => {
    expect(await run('done')).toMatchObject({ status: 'succeeded', written: 'no', message: 'It was done already.' });
    expect(await run('locked')).toMatchObject({ status: 'succeeded', written: 'no' });
    await run('late');
    await run('open');
    expect(served.sent()).toEqual([{ rush: 'on' }, {}]);
  });
});

test('of several writes, the result says which were made', async () => {
  const second = site.serve('<form method="post"><button>Confirm</button></form>', ({ reply }) =>
    reply(403, page('<h1>Forbidden</h1>')),
  );
  const result = await send(form(), undefined, submit('Save', { id: 'first' }), [
    navigate(second.url),
    submit('Confirm', { id: 'second' }),
    submit('Never'),
  ]);
  expect(result).toMatchObject({
    status: 'submit_error',
    written: 'yes',
    writes: [
      { step_id: 'first', written: 'yes' },
      { step_id: 'second', written: 'no' },
    ],
  });
  expect(result.next).toContain('under the same idempotency_key: that goes on with what is missing');
});

test('a dry run shows what would be sent, with a screenshot, and spends no key', async () => {
  const served = site.serve(form());
  await wbt.import(
    definitionOf('dry', [navigate(served.url), fill('Item', '{{thing}}'), fill('Count', '{{count}}'), submit('Save')], {
      inputs,
    }),
  );
  const agent = await wbt.agent();
  const call = { wbt: 'dry', parameters: [{ key: 'thing', value: 'Ink' }], idempotency_key: 'k' };
  const { structuredContent, content } = await agent.client.callTool({
    name: 'wbt_executor',
    arguments: { ...call, dry_run: true },
  });
  expect(structuredContent).toMatchObject({
    status: 'previewed',
    written: 'no',
    preview: [
      { field: 'Item', value: 'Ink' },
      { field: 'Count', value: '7' },
    ],
  });
  expect(Buffer.from(content[1].data, 'base64').subarray(0, 2)).toEqual(Buffer.from([0xff, 0xd8]));
  expect(served.sent()).toEqual([]);
  expect(await agent.call('wbt_executor', call)).toMatchObject({ status: 'succeeded' });
});

test('a site that cannot be reached is "failed"', async () => {
  const closed = await startSite();
  closed.close();
  const result = await wbt.tryOut(definitionOf('away', [navigate(`${closed.origin}/`), submit('Save')]));
  expect(result).toMatchObject({
    status: 'failed',
    written: 'no',
    message: expect.stringContaining('nothing answers'),
  });
});

describe('a WBT shows as needing repair', () => {
  const health = async (name) => (await wbt.operate('wbt_get', { wbt: name })).health;

  test('when it is broken, until it runs again', async () => {
    const served = site.serve('<p>Sum: 1</p>');
    await wbt.tryOut(definitionOf('total', [navigate(served.url), collect('total', 'Total')]));
    expect(await health('total')).toMatchObject({
      status: 'needs_repair',
      problem: expect.stringContaining('"Total"'),
    });
    site.routes[`GET ${served.path}`] = page('<p>Total: 1</p>');
    await wbt.operate('wbt_executor', { wbt: 'total' });
    expect((await health('total')).status).toBe('ok');
  });

  test('when it keeps getting the same validation error', async () => {
    const served = site.serve(
      '<form method="post"><label>New field <input required></label><button>Save</button></form>',
    );
    const states = [];
    for (let run = 0; run < 3; run += 1) {
      await wbt.tryOut(definitionOf('stale', [navigate(served.url), submit('Save')]));
      states.push((await health('stale')).status);
    }
    expect(states).toEqual(['not_run', 'not_run', 'needs_repair']);
  });
});
