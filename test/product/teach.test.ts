import { afterEach, describe, expect, test } from 'vitest';
import { PHONE, useOwnersBrowser } from '../support/console.js';
import { click, collect, definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { CREDENTIALS, codeForm, startGatehouse } from '../support/gatehouse.js';
import { Pupil } from '../support/pupil.js';
import { page, startSite } from '../support/site.js';
import { eventually } from '../support/wbt.js';

const wbt = useWbt();
const site = await useSite(startSite());
const other = await useSite(startSite());
const gate = await useSite(
  startGatehouse((own) => ({
    'POST /in': (request) => (own.isRight(request) ? page(codeForm()) : page('<p role="alert">Wrong password.</p>')),
    'POST /code': (request) => (request.fields.code === '481516' ? own.admit(request) : page(codeForm())),
  })),
);
const owner = await useOwnersBrowser(wbt);

afterEach(async () => {
  await owner.closeTabs();
  expect(owner.faults).toEqual([]);
});

const exported = (name) => wbt.operate('export', { wbt: name });
const stepsOf = async (name) => (await exported(name)).pages.flatMap(({ steps }) => steps);

const INVOICES = [
  ['INV-1', 'Maple', '$12.50'],
  ['INV-2', 'Elm', '$7.00'],
  ['INV-3', 'Elm', '$90.25'],
];
const invoiceTable = (action = (number) => `<a href="/invoice?n=${number}">Open</a>`) => `<table>
  <tr><th>Number<th>Customer<th>Total<th></tr>
  ${INVOICES.map((cells) => `<tr><td>${cells.join('<td>')}<td>${action(cells[0])}`).join('')}</table>`;

describe('what is pointed at', () => {
  const create = (args) => wbt.operate('wbt_creator', args);

  test('is named as a person would, and as the finder finds it alone', async () => {
    const inner = site.serve('<label>Gift note <input></label>');
    const foreign = other.serve('<label>Card holder <input></label>');
    const { url } = site.serve(`<style>iframe { height: 50px; border: 4px solid }</style>
      <form method="post">
      <fieldset><legend>Billing</legend><label>City <input id="billing"></label><label>Zip <input></label></fieldset>
      <fieldset><legend>Shipping</legend><label>City <input id="shipping"></label><label>Zip <input></label></fieldset>
      <p><label>Phone <input></label> <label>Phone <input id="second-2"></label> <input id="pin" type="password" placeholder="PIN">
      <fieldset><legend>Size</legend><label><input type="radio" name="size" id="small" value="s">Small</label>
        <label><input type="radio" name="size" value="l">Large</label></fieldset>
      <label>{{odd}} <input id="odd"></label> <x-box></x-box> <button id="save"><b>Save</b></button></form>
      <iframe id="own" src="${inner.url}"></iframe> <iframe id="foreign" src="${foreign.url}"></iframe>
      <dl><dt id="term">Status</dt><dd id="status"><b>Open</b></dd></dl>
      <div><div>Balance</div><div id="balance">$5.00</div></div>
      ${invoiceTable((number) => `<button id="pay-${number}">Pay</button><input type="checkbox" id="tick-${number}">`)}
      <h2>News</h2><ul><li><b>Rain</b> <i class="when">Monday</i><li id="item"><b>Sun</b> <i class="when">Friday</i></ul>
      <script>document.querySelector('x-box').attachShadow({ mode: 'open' }).innerHTML = '<label>Voucher <input id="voucher"></label>';
      for (const name of ['click', 'mousedown', 'mousemove', 'focusin']) addEventListener(name, () => fetch('/touched'), true)</script>`);
    const chore = {
      name: 'naming',
      description: 'Names.',
      wbt_type: 'submitting_form',
      wbt_automation_mode: 'supervised',
    };
    const { draft_id } = await create({ action: 'start', ...chore, url });
    const twin = await owner.signedOut();
    await twin.goto(url);
    async function pointAt(element) {
      const { x, y, width, height } = await (typeof element === 'string'
        ? twin.locator(element)
        : element
      ).boundingBox();
      const at = { x: (x + Math.min(width / 2, 10)) / 1280, y: (y + height / 2) / 900 };
      return wbt.operate('draft_point', { draft_id, at });
    }
    const likeliest = async (element) => {
      const [{ use, ways }] = (await pointAt(element)).offers;
      return [use, ways[0].target];
    };
    const row = { row: 'INV-2', column: 'Number' };
    for (const [element, ...expected] of [
      ['#shipping', 'fill', { find: 'City', within: 'Shipping' }],
      ['#second-2', 'fill', { find: 'Phone', nth: 2 }],
      ['#small', 'fill', 'Size'],
      ['#odd', 'fill', '\\{{odd}}'],
      ['#voucher', 'fill', 'Voucher'],
      [twin.frameLocator('#own').locator('input'), 'fill', 'Gift note'],
      ['#save b', 'submit', 'Save'],
      ['#status b', 'value', 'Status'],
      ['#term', 'value', 'Status'],
      ['#balance', 'value', 'Balance'],
      ['#pay-INV-2', 'submit', { find: 'Pay', ...row }],
      ['#tick-INV-2', 'fill', { role: 'checkbox', ...row }],
      ['td:text("$7.00")', 'value', { find: 'Total', ...row }],
      ['th:text("Total")', 'table', 'Number'],
    ])
      expect.soft(await likeliest(element), String(element)).toEqual(expected);
    expect((await pointAt('#small')).offers[0].input).toMatchObject({
      name: 'size',
      type: 'choice',
      options: ['Small', 'Large'],
    });
    expect((await pointAt('#item b')).offers).toContainEqual(
      expect.objectContaining({ use: 'list', ways: [expect.objectContaining({ target: 'News' })] }),
    );
    expect(await pointAt('#pin')).toMatchObject({ is_secret: true, offers: [] });

    const card = twin.frameLocator('#foreign').locator('input');
    expect(await pointAt(card)).toMatchObject({ other_site: other.origin, offers: [] });
    await create({ action: 'set', draft_id, origins: [other.origin] });
    await create({ action: 'look', draft_id });
    expect(await likeliest(card)).toEqual(['fill', 'Card holder']);
    expect(site.received.filter(({ path, method }) => path === '/touched' || method === 'POST')).toEqual([]);

    await expect(wbt.operate('draft_point', { draft_id, ref: 'gone:1' })).rejects.toThrow('The page changed');
    await expect(wbt.operate('draft_point', { draft_id })).rejects.toThrow('Give one of');
    await create({ action: 'discard', draft_id });
    await expect(wbt.operate('draft_things', { draft_id })).rejects.toThrow('no draft');
  });
});

describe('the Teach section', () => {
  test('teaches a tool that reads, with a row picked by an input', async () => {
    const { url } = site.serve(`<h1>Invoices</h1>${invoiceTable()}`);
    site.routes['GET /invoice'] = ({ query }) =>
      page(`<p>Reference: R-${query.get('n')}</p><div style="height:1500px"></div><a href="/file.csv">Export</a>`);
    site.routes['GET /file.csv'] = ({ reply }) =>
      reply(200, 'a,b', { 'content-type': 'text/csv', 'content-disposition': 'attachment; filename=a.csv' });
    const pupil = await Pupil.of(owner);
    const { tab, twin } = pupil;
    await pupil.visit('/teach');
    await pupil.sees('A new tool');
    await pupil.inspect('start');
    await pupil.start(url, 'Read invoice', { reads: true });
    await twin.goto(url);

    await pupil.point(twin.getByText('Total'), 'Text “Total”');
    await pupil.answer({ 'Result name': 'invoices', Customer: false });
    await pupil.inspect('table');
    await pupil.press('Add and try');
    await pupil.added();

    const link = twin.getByText('Open').nth(1);
    await pupil.hover(link, 'Open');
    await pupil.point(link, 'Link “Open”');
    expect(site.received.filter(({ path }) => path === '/invoice')).toEqual([]);
    await pupil.now.getByLabel('"Number" is given for each run').check();
    await pupil.inspect('row');
    await pupil.press('Add and try');
    await pupil.added();
    await link.click();
    await pupil.add(twin.getByText('Reference'), 'Reference');
    await pupil.press('Undo');
    await pupil.sees('The last change was taken back.');

    await pupil.ready();
    await tab.getByRole('button', { name: 'Choose from a list' }).focus();
    await tab.keyboard.press('Enter');
    await tab.getByLabel('Find on the page').and(tab.locator(':focus')).waitFor();
    await tab.getByRole('button', { name: 'Link Export' }).waitFor();
    await pupil.inspect('list');
    await tab.keyboard.press('Tab');
    await tab.keyboard.press('Enter');
    await pupil.now.getByLabel('Result name').press('Enter');
    await pupil.added();

    await pupil.scrollTo(twin.getByText('Export'));
    await pupil.hover(twin.getByText('Export'), 'Export');
    await pupil.add(twin.getByText('Export'), 'Link “Export”');
    await pupil.publish();
    expect(await wbt.run('read_invoice', { number: 'INV-3' })).toMatchObject({
      status: 'succeeded',
      data: {
        invoices: INVOICES.map(([number, , total]) => ({ number, total: Number(total.slice(1)) })),
        reference: 'R-INV-3',
        export: { name: 'a.csv' },
      },
    });
  });

  test('sends a test once, after asking, through a double click and a reload; then edits the tool', async () => {
    const body =
      '<form method="post"><label>Note <input name="note"></label> <label>Team <select name="team"><option>Red<option>Blue</select></label> <button>Save</button></form>';
    let release;
    const held = new Promise((resolve) => {
      release = resolve;
    });
    const form = site.serve(body, async () => {
      await held;
      return page('<p role="status">The note was saved.</p>');
    });
    const pupil = await Pupil.of(owner);
    const { tab, twin } = pupil;
    await pupil.start(form.url, 'Add note');
    await twin.goto(form.url);
    await pupil.add(twin.getByLabel('Note'), 'Field “Note”', { Example: 'First' });

    await pupil.point(twin.getByText('Save'), 'Button “Save”');
    await pupil.answer({ 'Add it as': 'A click' });
    await pupil.press('Add and try');
    await pupil.sees('add it as the submit button');
    await pupil.ready();
    await pupil.inspect('refused');
    await pupil.answer({ 'Add it as': 'The submit button' });
    await pupil.press('Send a real test');
    await pupil.press('Cancel');
    expect(form.sent()).toEqual([]);
    await pupil.press('Send a real test');
    await tab.getByRole('button', { name: 'Send it for real' }).dblclick();
    await eventually(() => form.sent().length > 0);
    await tab.reload();
    await pupil.sees('May have been saved');
    release();
    await pupil.sees('Saved on the site');
    await pupil.publish();
    expect(form.sent()).toEqual([{ note: 'First', team: 'Red' }]);

    await pupil.visit('/teach/edit/add_note');
    await pupil.add(twin.getByLabel('Team'), 'Field “Team”', { 'Its value is': 'Always the same', Value: 'Blue' });
    await pupil.press('Edit note');
    await tab.getByLabel('Value when it is left out').fill('Nothing new');
    await pupil.inspect('input');
    await pupil.press('Save');
    await tab.getByRole('dialog').waitFor({ state: 'detached' });
    await pupil.press('New page');
    await tab.getByLabel('Name of the page').fill('Afterwards');
    await pupil.press('Add the page');
    await tab.getByRole('dialog').waitFor({ state: 'detached' });
    await pupil.press('Test');
    await pupil.sees('The test passed');
    await tab.locator('summary', { hasText: 'Set "Note"' }).click();
    await pupil.inspect('edit');
    await pupil.visit('/teach/edit/add_note');
    await pupil.sees('Set "Team" to "Blue"');
    await pupil.publish();
    expect(await wbt.run('add_note')).toMatchObject({ status: 'succeeded' });
    expect(form.sent().slice(1)).toEqual([{ note: 'Nothing new', team: 'Blue' }]);
  });

  test('on a phone, signs in with a password and a code, takes a tap, and discards a draft', async () => {
    const pupil = await Pupil.of(owner, PHONE);
    const { tab, twin } = pupil;
    await pupil.start(gate.url, 'Who am I', { reads: true });
    await pupil.press('Sign in');
    await tab.getByLabel('Name for this account').fill('gate');
    await pupil.press('Continue');
    await tab.getByLabel('User name', { exact: true }).fill(CREDENTIALS.username);
    await tab.getByLabel('Password', { exact: true }).fill(CREDENTIALS.password);
    await pupil.press('Save');
    await tab.getByLabel('Code', { exact: true }).waitFor();
    await tab.reload();
    await tab.getByLabel('Code', { exact: true }).fill('481516');
    await pupil.inspect('code');
    await pupil.press('Send code');
    await twin.setContent(page('<p>User: Ada</p>'));
    await tab.touchscreen.tap(...(await pupil.placeOf(twin.getByText('User'))));
    await pupil.now.getByText('Ada', { exact: true }).waitFor();
    await pupil.inspect('tap');
    expect(gate.sent('/in')).toHaveLength(1);

    const address = tab.url();
    await pupil.visit('/teach');
    await pupil.sees('Unfinished drafts');
    await pupil.inspect('drafts');
    await pupil.press('Discard the draft of who_am_i');
    await pupil.press('Discard', tab.getByRole('dialog'));
    await tab.getByRole('link', { name: 'who_am_i' }).waitFor({ state: 'detached' });
    await tab.goto(address);
    await pupil.sees('This draft has been discarded');
    await pupil.inspect('gone');
  });

  test('repairs a step behind a write, and a submit, sending nothing', async () => {
    const second = (label, button) =>
      page(
        `<form method="post"><label>Colour <input name="colour"></label> <label>${label} <input name="remark"></label> <button>${button}</button></form>`,
      );
    const last = site.serve(second('Comment', 'Finish'));
    const first = site.serve(
      '<form method="post"><label>Title <input name="title"></label><button>Create</button></form>',
      ({ redirect }) => redirect(last.path),
    );
    site.routes[`GET ${last.path}`] = `${second('Anything else', 'Finish')}<p role="status">Created.</p>`;
    const steps = [
      navigate(first.url),
      fill('Title', '{{title}}'),
      submit('Create'),
      fill('Comment', '{{title}}'),
      submit('Done'),
    ];
    await wbt.operate('import', {
      definition: definitionOf('two_forms', steps, { inputs: [{ name: 'title', type: 'text', example: 'Taught' }] }),
    });
    const run = await wbt.run('two_forms', { title: 'Private' });
    expect(run).toMatchObject({ status: 'broken', step_id: 's4' });

    const pupil = await Pupil.of(owner);
    const { tab, twin } = pupil;
    await twin.goto(last.url);
    await pupil.visit(`/teach/repair/${run.run_id}`);
    await tab.getByRole('list', { name: 'Nearest on the page' }).getByText('Anything else').waitFor();
    await pupil.ready();
    await pupil.inspect('repair');
    await pupil.point(twin.getByText('Finish'), 'Button “Finish”');
    await pupil.sees('This step needs a field');
    await pupil.point(twin.getByLabel('Anything else'), 'Field “Anything else”');
    await pupil.inspect('repair-chosen');
    await pupil.press('Repair and publish');

    await pupil.press('Replace that step');
    await pupil.point(twin.getByText('Finish'), 'Button “Finish”');
    await pupil.press('Repair and publish');
    await pupil.sees('two_forms is repaired and published');
    await pupil.inspect('repaired');
    expect([first.sent(), last.sent()]).toEqual([[{ title: 'Private' }], []]);
    expect((await exported('two_forms')).inputs[0].example).toBe('Taught');
    expect(await wbt.run('two_forms', { title: 'Next' })).toMatchObject({ status: 'succeeded' });
    expect(last.sent()).toEqual([{ colour: '', remark: 'Next' }]);
    await tab.reload();
    await pupil.sees('has been changed since this run');
  });

  test('repairs a step that goes by an input only in the row of that input, and a step in a loop', async () => {
    const { url } = site.serve(invoiceTable((number) => `<a href="/paid?n=${number}">Details</a>`));
    site.routes['GET /paid'] = ({ query }) => page(`<p>Settled: ${query.get('n')}</p>`);
    const inputs = [{ name: 'number', type: 'text' }];
    const steps = [navigate(url), click({ find: 'Open', row: '{{number}}' }), collect('paid', 'Settled')];
    const run = await wbt.tryOut(definitionOf('one_paid', steps, { inputs }), { number: 'INV-2' });
    const pupil = await Pupil.of(owner);
    await pupil.twin.goto(url);
    await pupil.visit(`/teach/repair/${run.run_id}`);
    await pupil.point(pupil.twin.getByText('Details').first(), 'Link “Details”');
    await pupil.sees('Point at it in the row that has that value');
    await pupil.point(pupil.twin.getByText('Details').nth(1), 'Link “Details”');
    await pupil.press('Repair and publish');
    await pupil.sees('one_paid is repaired and published');
    expect((await stepsOf('one_paid'))[1].target).toEqual({ find: 'Details', row: '{{number}}', column: 'Number' });

    const inner = [click({ find: 'Details', row: '{{item.Number}}' }), collect('paid', 'Paid')];
    const loop = [
      navigate(url),
      collect('rows', 'Number', { as: 'table' }),
      { do: 'each', of: '{{rows}}', steps: inner },
    ];
    await pupil.visit(`/teach/repair/${(await wbt.tryOut(definitionOf('all_paid', loop))).run_id}`);
    await pupil.press('Text Settled INV-1');
    await pupil.press('Repair and publish');
    await pupil.sees('all_paid is repaired and published');
    expect((await wbt.run('all_paid')).data.rows.map(({ paid }) => paid)).toEqual(['INV-1', 'INV-2', 'INV-3']);
  });
});
