import { describe, expect, test } from 'vitest';
import { click, collect, definitionOf, fill, navigate, submit, useSharedWbt, useSite } from '../support/fixtures.js';
import { page, startSite } from '../support/site.js';

const wbt = useSharedWbt({ settings: { step_seconds: 1 } });
const site = await useSite(startSite());

const box = (label, attributes) => `<p><label>${label} <input ${attributes}></label></p>`;
const form = (fields, buttons = '<button>Save</button>') =>
  `<h1>Order</h1><form method="post">${fields}${buttons}</form>`;
const QUANTITY = box('Quantity', 'name="qty"');
const PRICE = box('Price', 'name="price"');
const STEPS = [fill('Quantity', '3'), submit('Save')];

/** Runs a chore once on a page, so that it learns, and changes the page. */
async function redesigned(before, after, steps = STEPS) {
  const served = site.serve(before);
  const name = 'chore';
  const first = await wbt.tryOut(definitionOf(name, [navigate(served.url), ...steps]));
  expect(first.status, first.message).toBe('succeeded');
  const change = (html) => {
    site.routes[`GET ${served.path}`] = page(html);
  };
  change(after);
  const run = async (parameters, wbtName = name) => {
    const earlier = served.sent().length;
    const result = await wbt.run(wbtName, parameters);
    return { ...result, sent: served.sent().slice(earlier) };
  };
  return { name, run, change, served };
}

describe('a step heals', () => {
  test.each([
    [
      'a field with another label and the same name',
      form(box('Units', 'name="qty"') + PRICE),
      { qty: '3', price: '' },
      'Units',
    ],
    [
      'a field that was also moved and wrapped',
      form(`${PRICE}<div><div>${box('How many', 'name="qty" class="new"')}</div></div>`),
      { qty: '3', price: '' },
      'How many',
    ],
    ['a field that lost its label', form(`${PRICE}<input name="qty">`), { qty: '3', price: '' }, ''],
    [
      'a button that says the same in other words',
      form(QUANTITY + PRICE, '<button>Submit order</button>'),
      { qty: '3', price: '' },
      'Submit order',
    ],
    [
      'a field that got a twin in another section',
      form(`<fieldset><legend>Returns</legend>${box('Quantity', 'name="returned"')}</fieldset>${QUANTITY}${PRICE}`),
      { returned: '', qty: '3', price: '' },
      'Quantity',
    ],
  ])('%s', async (_what, after, sent, now) => {
    const { run } = await redesigned(form(QUANTITY + PRICE), after);
    const result = await run();
    expect(result).toMatchObject({ status: 'succeeded', sent: [sent], healed: [{ now }] });
    expect(result.healed[0].confidence).toBeGreaterThan(0.4);
  });

  test('a field with no marks at all, whose label says the same', async () => {
    const script =
      '<script>document.forms[0].onformdata = ({ formData }) => formData.set("all", [...document.querySelectorAll("input")].map((box) => box.value))</script>';
    const { run } = await redesigned(
      form(box('Name') + box('Zip code')) + script,
      form(box('Postcode') + box('Name')) + script,
      [fill('Zip code', '0150'), submit('Save')],
    );
    expect(await run()).toMatchObject({ status: 'succeeded', sent: [{ all: '0150,' }] });
  });

  test('fields that keep their labels, in new sections and with new names, need no healing', async () => {
    const section = (title, field) => `<fieldset><legend>${title}</legend>${field}</fieldset>`;
    const { run } = await redesigned(
      form(QUANTITY + PRICE),
      form(section('Cost', box('Price', 'name="p"')) + section('Goods', box('Quantity', 'name="q"'))),
    );
    expect(await run()).toMatchObject({ status: 'succeeded', sent: [{ p: '', q: '3' }] });
  });

  test('a link by its address, and a value by its id', async () => {
    const { path } = site.serve('<dl><dt>Total</dt><dd id="sum">12</dd><dt>Tax</dt><dd id="tax">2</dd></dl>');
    const { run } = await redesigned(
      `<a href="/a">Home</a> <a href="${path}">Bills</a>`,
      `<a href="${path}">Invoices</a> <a href="/a">Home</a>`,
      [click('Bills'), collect('total', 'Total')],
    );
    site.routes[`GET ${path}`] = page(
      '<dl><dt>Tax</dt><dd id="tax">3</dd><dt>Amount due</dt><dd id="sum">15</dd></dl>',
    );
    expect(await run()).toMatchObject({
      data: { total: '15' },
      healed: [
        { was: 'Bills', now: 'Invoices' },
        { was: 'Total', now: 'Amount due' },
      ],
    });
  });

  test('the second of two twins, when the sections swap places', async () => {
    const section = (name) => `<fieldset><legend>${name}</legend>${box('City', `name="${name}"`)}</fieldset>`;
    const { run } = await redesigned(
      form(section('billing') + section('shipping')),
      form(section('shipping') + section('billing')),
      [fill({ find: 'City', nth: 2 }, 'Oslo'), submit('Save')],
    );
    expect((await run()).sent).toEqual([{ shipping: 'Oslo', billing: '' }]);
  });
});

describe('a step is broken, and nothing is sent', () => {
  test.each([
    ['the field is gone, and its neighbour has its place', form(PRICE)],
    ['a look-alike has its place', form(box('Quantity returned', 'name="returned"') + PRICE)],
    ['a look-alike with an aside has its place', form(box('Quantity (returned)', 'name="returned"') + PRICE)],
    ['the labels have changed places', form(box('Price', 'name="qty"') + box('Quantity', 'name="price"'))],
    [
      'only a namesake in another form is left',
      `${form(PRICE)}<form method="post" action="/stock">${box('Quantity', 'name="stock"')}</form>`,
    ],
    ['the button is now one that deletes', form(QUANTITY + PRICE, '<button>Delete</button>')],
    ['the button now saves a draft', form(QUANTITY + PRICE, '<button>Save draft</button>')],
    ['the button now does more', form(QUANTITY + PRICE, '<button>Save and invoice</button>')],
  ])('when %s', async (_what, after) => {
    const { run } = await redesigned(form(QUANTITY + PRICE), after);
    const result = await run();
    expect(result).toMatchObject({ status: 'broken', written: 'no', sent: [] });
    expect(result.candidates.length).toBeGreaterThan(0);
  });

  test.each([
    ['a button with the same id does the opposite', 'Approve', 'Revoke approval'],
    ['a button with the same id undoes it', 'Watch', 'Unwatch'],
    ['a button with the same id does something else', 'Close ticket', 'Escalate ticket'],
  ])('when %s', async (_what, was, now) => {
    const button = (label) => form('', `<button id="action" name="go">${label}</button>`);
    const { run } = await redesigned(button(was), button(now), [submit(was)]);
    expect(await run()).toMatchObject({ status: 'broken', sent: [] });
  });

  test.each([
    ['its unit has changed', box('Weight (kg)', 'name="weight"'), box('Weight (lb)', 'name="weight"'), 'Weight'],
    ['a counted name has passed to a new field', box('Phone', 'name="field1"'), box('Fax', 'name="field1"'), 'Phone'],
  ])('when %s', async (_what, before, after, target) => {
    const { run } = await redesigned(form(before), form(after), [fill(target, '3'), submit('Save')]);
    expect(await run()).toMatchObject({ status: 'broken', sent: [] });
  });

  test('when the one button of a list has become one of several', async () => {
    const rows = (...names) =>
      `<table>${names.map((name) => `<tr><td>${name}<td><form method="post"><button name="id" value="${name}">Ship</button></form>`).join('')}</table>`;
    const { run } = await redesigned(rows('A-1'), rows('A-2', 'A-3'), [submit('Ship')]);
    expect(await run()).toMatchObject({ status: 'broken', sent: [] });
  });
});

test('what was learnt never overrides a parameter', async () => {
  const links = (...names) => names.map((name) => `<a id="customer" href="/customer">${name}</a>`).join(' ');
  site.routes['GET /customer'] = page('<p>Town: Oslo</p>');
  const rest = { inputs: [{ name: 'name', type: 'text' }] };
  const served = site.serve(links('Maple'));
  const definition = definitionOf('by_name', [navigate(served.url), click('{{name}}'), collect('town', 'Town')], rest);
  expect((await wbt.tryOut(definition, { name: 'Maple' })).status).toBe('succeeded');
  expect((await wbt.tryOut(definition, { name: 'Maples' })).status).toBe('not_found');
});

test('a healing is remembered only once its run succeeds, and travels with an export', async () => {
  const { name, run, change, served } = await redesigned(
    form(QUANTITY),
    form(box('Units', 'name="qty"'), '<button>Delete</button>'),
  );
  expect(await run()).toMatchObject({ status: 'broken', healed: [{ now: 'Units' }] });
  change(form(box('Units', 'name="qty"')));
  expect(await run()).toMatchObject({
    status: 'succeeded',
    healed: [{ step_id: 's2', was: 'Quantity', now: 'Units' }],
  });
  expect((await run()).healed).toBeUndefined();

  await wbt.import({ ...(await wbt.json('export', name)), name: 'copy' });
  expect(await run({}, 'copy')).toMatchObject({ status: 'succeeded', sent: [{ qty: '3' }] });
  expect(served.sent()).toHaveLength(4);
});

test('teaching learns too, and one edit repairs a step that could not heal', async () => {
  const served = site.serve(form(QUANTITY + PRICE));
  const agent = await wbt.agent();
  await agent.teach('start', {
    name: 'taught',
    description: 'Order.',
    wbt_type: 'submitting_form',
    wbt_automation_mode: 'autonomous',
    url: served.url,
  });
  await agent.teach('add_steps', { steps: [fill('Quantity', '3'), fill('Price', '5'), submit('Save')] });
  await agent.teach('publish');
  site.routes[`GET ${served.path}`] = page(form(box('Units', 'name="qty"') + box('Cost', 'name="cost"')));

  const broken = await agent.call('taught', { idempotency_key: 'a' });
  expect(broken).toMatchObject({
    status: 'broken',
    step_id: 's3',
    candidates: expect.arrayContaining(['text box "Cost"']),
  });
  await agent.teach('edit', { wbt: 'taught' });
  await agent.teach('add_steps', { step_id: 's3', steps: [fill('Cost', '5')] });
  await agent.teach('publish');
  expect((await agent.call('taught', { idempotency_key: 'b' })).status).toBe('succeeded');
  expect(served.sent().at(-1)).toEqual({ qty: '3', cost: '5' });
});

test("a button under a heading that names the run's record is still itself in the next run for that record", async () => {
  const { url, sent } = site.serve(
    `<h1>Change part P-100</h1><form method="post">${QUANTITY}<button>Save</button></form>`,
  );
  const steps = [navigate(`${url}?part={{part}}`), ...STEPS];
  await wbt.tryOut(definitionOf('same_record', steps, { inputs: [{ name: 'part', type: 'text' }] }), { part: 'P-100' });
  expect([(await wbt.run('same_record', { part: 'P-100' })).status, sent().length]).toEqual(['succeeded', 2]);
});
