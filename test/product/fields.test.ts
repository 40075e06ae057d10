import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { click, definitionOf, fill, navigate, submit, useSharedWbt, useSite } from '../support/fixtures.js';
import { page, startSite } from '../support/site.js';

const wbt = useSharedWbt({ settings: { step_seconds: 1 } });
const site = await useSite(startSite());
const other = await useSite(startSite());

const form = (fields) =>
  `<form method="post" enctype="multipart/form-data">${fields}<p><button>Save</button></p></form>`;

/** Runs steps and a submit on a form, and gives the result with what the site received. */
async function send(fields, steps, { lang, parameters, ...rest } = {}) {
  const served = site.serve(form(fields), undefined, { lang });
  const result = await wbt.tryOut(
    definitionOf('chore', [navigate(served.url), ...steps, submit('Save')], rest),
    parameters,
  );
  return { ...result, sent: served.sent() };
}

const ARIA_DROPDOWN = `<span id="l">Fruit</span> <input type="hidden" name="fruit">
  <div role="combobox" tabindex="0" aria-labelledby="l" aria-controls="list" onclick="list.hidden = false">Choose</div>
  <ul id="list" role="listbox" hidden onclick="if (!window.ignores) this.previousElementSibling.textContent = document.forms[0].fruit.value = event.target.textContent; this.hidden = true">
    <li role="option">Pear juice</li><li role="option">Pear</li></ul>`;

const SEARCHING_DROPDOWN = `<label for="city">City</label> <input type="hidden" name="code">
  <input id="city" role="combobox" aria-controls="hits"><div id="hits" role="listbox"></div>
  <script>city.oninput = () => setTimeout(() => {
    hits.innerHTML = ['Bergen op Zoom', 'Bergen', 'Oslo'].filter((name) => name.includes(city.value)).map((name) => '<div role="option">' + name + '</div>').join('');
  }, 300);
  hits.onclick = ({ target }) => { city.value = target.textContent; document.forms[0].code.value = 'picked ' + city.value; hits.innerHTML = '' }</script>`;

/** Keeps a time only at its OK. `opening` runs as the picker is drawn. */
const timePicker = (opening) => `<label>At <input id="box"></label> <input type="hidden" name="at">
  <div id="picker" hidden><button id="ok" type="button">OK</button></div>
  <script>box.onclick = () => { picker.hidden = false; ${opening} };
  ok.onclick = () => { document.forms[0].at.value = box.value; picker.hidden = true }</script>`;

describe('a field takes its value', () => {
  test.each([
    ...[
      ['fades in', "picker.animate({ opacity: [0, 1] }, { delay: 600, duration: 100, fill: 'backwards' })"],
      ['unfolds', "picker.animate({ scale: [0, 1] }, { delay: 600, duration: 100, fill: 'backwards' })"],
      ['enables its button late', 'ok.disabled = true; setTimeout(() => { ok.disabled = false }, 600)'],
    ].map(([how, opening]) => [
      `a time, in a picker that ${how}`,
      timePicker(opening),
      fill('At', '14:30'),
      { at: '14:30' },
    ]),
    [
      'text, by a label with a colon and an asterisk',
      '<label for="a">Full  NAME: *</label><input id="a" name="a" value="old">',
      fill('full name', 'Zoë "Z" <b>'),
      { a: 'Zoë "Z" <b>' },
    ],
    ['text, by placeholder', '<input name="a" placeholder="Your town">', fill('Your town', 'Oslo'), { a: 'Oslo' }],
    ['text, by name', '<input name="zip_code">', fill('zip_code', '0150'), { zip_code: '0150' }],
    ['text, by selector', '<input name="a" class="x"><input name="b">', fill('css=input.x', 'v'), { a: 'v', b: '' }],
    [
      'text, by the words before it',
      '<table><tr><td>Street</td><td><input name="a"></td></tr><tr><td>Town</td><td><input name="b"></td></tr></table>',
      fill('Town', 'Oslo'),
      { a: '', b: 'Oslo' },
    ],
    [
      'the exact name, not a longer one or a hidden copy',
      '<label>Name of pet <input name="a"></label><label hidden>Name <input name="h"></label><label>Name <input name="b"></label>',
      fill('Name', 'Ada'),
      { a: '', h: '', b: 'Ada' },
    ],
    [
      'the field of one section',
      '<h2>Billing</h2><label>City <input name="a"></label><h2>Shipping</h2><label>City <input name="b"></label>',
      fill({ find: 'City', within: 'Shipping' }, 'Oslo'),
      { a: '', b: 'Oslo' },
    ],
    [
      'several lines',
      '<label>Notes <textarea name="a"></textarea></label>',
      fill('Notes', 'one\n\ntwo'),
      { a: 'one\r\n\r\ntwo' },
    ],
    ['an emptied box', '<label>Notes <input name="a" value="old"></label>', fill('Notes', ''), { a: '' }],
    [
      'a masked box',
      `<label>Phone <input name="a" oninput="value = value.replace(/\\D/g, '').replace(/(\\d{3})(\\d+)/, '($1) $2')"></label>`,
      fill('Phone', '5551234'),
      { a: '(555) 1234' },
    ],
    [
      'a checkbox, ticked',
      '<label><input type="checkbox" name="a"> Urgent</label>',
      fill('Urgent', 'checked'),
      { a: 'on' },
    ],
    [
      'a checkbox, unticked',
      '<input type="checkbox" name="a" checked> Urgent <input name="b">',
      fill('Urgent', false),
      { b: '' },
    ],
    [
      'a styled checkbox',
      '<input type="checkbox" id="a" name="a" style="display:none"><label for="a">Urgent</label>',
      fill('Urgent', true),
      { a: 'on' },
    ],
    [
      'a native dropdown',
      '<label>Size <select name="a"><option>Large tall<option value="l">Large</select></label>',
      fill('Size', 'large'),
      { a: 'l' },
    ],
    ['an ARIA dropdown', ARIA_DROPDOWN, fill('Fruit', 'Pear'), { fruit: 'Pear' }],
    ['a dropdown that searches slowly', SEARCHING_DROPDOWN, fill('City', 'Bergen'), { code: 'picked Bergen' }],
    [
      'radio buttons',
      '<fieldset><legend>Speed</legend><label><input type="radio" name="a" value="1" checked>Slow</label><label><input type="radio" name="a" value="2">Fast</label></fieldset>',
      fill('Speed', 'Fast', { field_type: 'radio' }),
      { a: '2' },
    ],
    [
      'radio buttons with no fieldset',
      '<p>Gift wrap? <input type="radio" name="a" value="y"> Yes <input type="radio" name="a" value="n"> No</p>',
      fill('Gift wrap?', false),
      { a: 'n' },
    ],
    [
      'exactly the named checkboxes of a group',
      '<div><b>Days</b><div><label><input type="checkbox" name="d" value="1" checked>Mon</label><label><input type="checkbox" name="d" value="2">Tue</label><label><input type="checkbox" name="d" value="3">Wed</label></div></div>',
      fill('Days', ['Wed', 'Tue'], { field_type: 'multi_selection_checkboxes' }),
      { d: ['2', '3'] },
    ],
    [
      'a list box',
      '<label>Tags <select multiple name="t"><option selected>a<option>b<option>c</select></label>',
      fill('Tags', ['b', 'c']),
      { t: ['b', 'c'] },
    ],
    [
      'a pair of list boxes',
      `<p><label>Tags</label></p><div><select multiple id="l"><option>a<option>b</select><button type="button">&gt;</button><button type="button">&lt;</button><select multiple id="r" name="t"><option>c</select></div><script>l.ondblclick = (e) => r.append(e.target); r.ondblclick = (e) => l.append(e.target); onsubmit = () => { for (const o of r.options) o.selected = true }</script>`,
      fill('Tags', ['b']),
      { t: 'b' },
    ],
    [
      'a native date',
      '<label>Due <input type="date" name="a"></label>',
      fill('Due', '2031-03-04'),
      { a: '2031-03-04' },
    ],
    [
      'a date in the format that the box asks for',
      '<label>Due <input name="a" placeholder="TT.MM.JJJJ"></label>',
      fill('Due', '2031-03-04'),
      { a: '04.03.2031' },
    ],
    [
      'a date in the format that its help asks for',
      '<p><label for="a">Due</label><input id="a" name="a"> <small>mm/dd/yyyy</small></p>',
      fill('Due', '2031-03-04'),
      { a: '03/04/2031' },
    ],
    [
      'a field in a shadow root',
      `<div id="h"></div><input type="hidden" name="a"><script>h.attachShadow({ mode: 'open' }).innerHTML = '<label>Inner <input></label>'; h.oninput = (event) => { document.forms[0].a.value = event.composedPath()[0].value }</script>`,
      fill('Inner', 'deep'),
      { a: 'deep' },
    ],
    [
      'the field of one row and column',
      '<table><tr><th>Item</th><th>Hours</th></tr><tr><td>A-10</td><td><input name="x"></td></tr><tr><td>A-1</td><td><input name="y"></td></tr></table>',
      fill({ find: 'Hours', row: 'A-1' }, 8),
      { x: '', y: '8' },
    ],
  ])('%s', async (_name, fields, step, expected) => {
    const { status, message, sent } = await send(fields, [step]);
    expect({ status, message, sent }).toEqual({ status: 'succeeded', message: 'Saved. Thank you.', sent: [expected] });
  });

  test("a number gets the page's decimal mark", async () => {
    const { sent } = await send('<label>Preis <input name="a"></label>', [fill('Preis', 12.5)], { lang: 'de' });
    expect(sent).toEqual([{ a: '12,5' }]);
  });

  test('an optional input that was left out leaves its field alone', async () => {
    const inputs = [{ name: 'note', type: 'text', required: false }];
    expect(
      (await send('<label>Note <input name="a" value="kept"></label>', [fill('Note', '{{note}}')], { inputs })).sent,
    ).toEqual([{ a: 'kept' }]);
  });

  test.each(['127.0.0.1', 'localhost'])('in a frame on %s, once its origin is named', async (host) => {
    const inner = other.serve(
      `<div style="height:1200px"></div>${form('<label>Name <input name="a"></label><label><input type="checkbox" name="b">Agree</label>')}`,
    );
    const url = inner.url.replace('127.0.0.1', host);
    const outer = site.serve(
      `<div style="height:1500px"></div><iframe src="${url}" style="margin-left:200px" width="600" height="300"></iframe>`,
    );
    const steps = [navigate(outer.url), fill('Name', 'Ada'), fill('Agree', true), submit('Save')];

    const refused = await wbt.tryOut(definitionOf('chore', steps));
    expect(refused.status).toBe('broken');
    expect(refused.message).toContain(new URL(url).origin);
    expect(await wbt.tryOut(definitionOf('chore', steps, { origins: [new URL(url).origin] }))).toMatchObject({
      status: 'succeeded',
    });
    expect(inner.sent()).toEqual([{ a: 'Ada', b: 'on' }]);
  });

  test('in a wizard that reuses one box for each question', async () => {
    const next = `document.forms[0].first.value = box.value; Object.assign(box, { name: 'second', value: '' }); words.textContent = 'Second'`;
    const fields = `<input type="hidden" name="first"><label for="box" id="words">First</label><input id="box" name="q"><button type="button" onclick="${next}">Next</button>`;
    expect((await send(fields, [fill('First', 'one'), click('Next'), fill('Second', 'two')])).sent).toEqual([
      { first: 'one', second: 'two' },
    ]);
  });

  test('in a pop-up, after which the steps return to the page', async () => {
    const popUp = site.serve(
      `<label>Code <input id="c"></label><button onclick="opener.document.forms[0].a.value = c.value; window.close()">Use</button>`,
    );
    const fields = `<input name="a" aria-label="Chosen"><button type="button" onclick="window.open('${popUp.url}')">Look up</button>`;
    expect(await send(fields, [click('Look up'), fill('Code', 'X1'), click('Use')])).toMatchObject({
      message: 'Saved. Thank you.',
      sent: [{ a: 'X1' }],
    });
  });
});

describe('promise 8: doubt about a field stops the run before the write', () => {
  const inputs = [{ name: 'value', type: 'text' }];

  test.each([
    ['a value that is cut short', '<label>A <input name="a" maxlength="3"></label>', 'abcdef', 'invalid_input'],
    [
      'a value that a money mask makes another',
      `<label>A <input name="a" oninput="value = (value.replace(/\\D/g, '') / 100).toFixed(2)"></label>`,
      '1250',
      'invalid_input',
    ],
    [
      'an option that is not there',
      '<label>A <select name="a"><option>Pear juice</select></label>',
      'Pear',
      'invalid_input',
    ],
    [
      'two options with the name',
      '<label>A <select name="a"><option value="1">Lee<option value="2">Lee</select></label>',
      'Lee',
      'ambiguous',
    ],
    [
      'a twin that a list shows only once it has narrowed',
      `<label for="a">A</label> <input id="a" role="combobox" aria-controls="hits"><div id="hits" role="listbox"></div>
      <script>const list = (...names) => { hits.innerHTML = names.map((name) => '<div role="option">' + name + '</div>').join('') };
      a.onclick = () => list('Kim', 'Lee');
      a.oninput = () => setTimeout(() => list('Lee', 'Lee'), 400);
      hits.onclick = ({ target }) => { a.value = target.textContent; list() }</script>`,
      'Lee',
      'ambiguous',
    ],
    [
      'a widget that ignores the click',
      `${ARIA_DROPDOWN.replace('Fruit', 'A')}<script>ignores = true</script>`,
      'Pear',
      'invalid_input',
    ],
    [
      'a value that is changed on leaving the box',
      `<label>A <input name="a" onblur="value = 'other'"></label>`,
      'mine',
      'invalid_input',
    ],
    ['two fields with the label', '<label>A <input name="a"></label><label>A <input name="b"></label>', 'x', 'broken'],
    ['only a longer label', '<label>A second thing <input name="b"></label>', 'x', 'broken'],
    ['a read-only field', '<label>A <input name="a" readonly></label>', 'x', 'broken'],
  ])('%s', async (_name, fields, value, status) => {
    expect(await send(fields, [fill('A', '{{value}}')], { inputs, parameters: { value } })).toMatchObject({
      status,
      written: 'no',
      sent: [],
    });
  });

  test.each([
    ['changes', `document.forms[0].a.value = 'reset'`],
    ['redraws and changes', `first.innerHTML = '<label>A <input name=a value=other></label>'`],
  ])('a later field that %s an earlier one', async (_name, script) => {
    const fields = `<p id="first"><label>A <input name="a"></label></p><label>B <input name="b" oninput="${script}"></label>`;
    const result = await send(fields, [fill('A', 'mine'), fill('B', 'x')]);
    expect(result).toMatchObject({ status: 'broken', sent: [], errors: [{ field: 'A' }] });
  });

  test('a value that lands in another field, because the page took the focus', async () => {
    const fields = `<label>A <input name="a"></label><label>B <input name="b" onfocus="if (!window.did) { did = true; setTimeout(() => document.forms[0].a.focus()) }"></label>`;
    const { sent } = await send(fields, [fill('A', 'title'), fill('B', 'body')]);
    expect(sent).toEqual([{ a: 'title', b: 'body' }]);
  });

  test('a field of another type than was taught', async () => {
    const result = await send('<label>A <input name="a" type="checkbox"></label>', [
      fill('A', 'x', { field_type: 'dropdown' }),
    ]);
    expect(result).toMatchObject({
      status: 'broken',
      sent: [],
      message: expect.stringContaining('is a checkbox, not a dropdown'),
    });
  });

  test('a button that is covered, or has only a longer name', async () => {
    const covered = await send('<div style="position:fixed;inset:0;background:#fff8">We use cookies</div>', []);
    expect(covered).toMatchObject({
      status: 'broken',
      sent: [],
      message: expect.stringContaining('covered by "We use cookies"'),
    });
    const served = site.serve('<form method="post"><button>Save and delete</button></form>');
    const renamed = await wbt.tryOut(definitionOf('chore', [navigate(served.url), submit('Save')]));
    expect(renamed).toMatchObject({ status: 'broken', candidates: ['button "Save and delete"'] });
    expect(served.sent()).toEqual([]);
  });
});

describe('a write needs exactly one record', () => {
  const row = (text, id) =>
    `<tr><td>${text}</td><td>Row ${id}</td><td><form method="post"><button name="id" value="${id}">Ship</button></form></td></tr>`;
  const ship = async (rows, reference) => {
    const served = site.serve(`<table>${rows.map(row).join('')}</table>`);
    const steps = [navigate(served.url), submit({ find: 'Ship', row: '{{reference}}' })];
    const result = await wbt.tryOut(definitionOf('chore', steps, { inputs: [{ name: 'reference', type: 'text' }] }), {
      reference,
    });
    return { ...result, sent: served.sent() };
  };

  test('ORD-1 is not ORD-10', async () => {
    expect((await ship(['ORD-10', 'ORD-1', 'XORD-1'], 'ORD-1')).sent).toEqual([{ id: '1' }]);
    expect(await ship(['ORD-10', '<mark>ORD-1</mark>1', '<b>ORD-1</b>2'], 'ORD-1')).toMatchObject({
      status: 'not_found',
      sent: [],
    });
  });

  test('a number is not found in another column than the one it was taught in', async () => {
    const line = (order, quantity) =>
      `<tr><td>${order}</td><td>${quantity}</td><td><form method="post"><button name="id" value="${order}">Ship</button></form></td></tr>`;
    const served = site.serve(
      `<table><tr><th>Order</th><th>Quantity</th><th>Action</th></tr>${line(30, 1)}${line(31, 12)}</table>`,
    );
    const agent = await wbt.agent();
    await agent.teach('start', {
      name: 'ship',
      description: 'Ship.',
      wbt_type: 'submitting_form',
      wbt_automation_mode: 'autonomous',
      url: served.url,
    });
    await agent.teach('add_steps', {
      steps: [submit({ find: 'Ship', row: '{{order}}' })],
      inputs: [{ name: 'order', type: 'text', example: '30' }],
    });
    await agent.teach('publish');
    expect(await agent.call('ship', { order: '12' })).toMatchObject({ status: 'not_found' });
    expect(await agent.call('ship', { order: '31' })).toMatchObject({ status: 'succeeded' });
    expect(served.sent()).toEqual([{ id: '30' }, { id: '31' }]);
  });

  test('twins are ambiguous, with their candidates', async () => {
    expect(await ship(['ORD-1', 'ORD-1'], 'ORD-1')).toMatchObject({
      status: 'ambiguous',
      sent: [],
      candidates: ['ORD-1 · Row 0 · Ship', 'ORD-1 · Row 1 · Ship'],
    });
  });
});

describe('files', () => {
  const shared = join(wbt.folder, 'shared');
  mkdirSync(shared);
  writeFileSync(join(shared, 'a.txt'), 'public');
  symlinkSync(wbt.file('private.txt', 'private'), join(shared, 'link.txt'));
  const served = site.serve(form('<label>Receipt <input type="file" name="f"></label>'));
  const definition = definitionOf('upload', [navigate(served.url), fill('Receipt', '{{receipt}}'), submit('Save')], {
    inputs: [{ name: 'receipt', type: 'file' }],
  });

  test('an agent uploads only from the folders that the owner has named', async () => {
    await wbt.import(definition);
    const agent = await wbt.agent();
    expect(await agent.call('upload', { receipt: join(shared, 'a.txt') })).toMatchObject({ status: 'invalid_input' });
    await wbt.json('config', 'set', 'upload_folders', 'shared');
    for (const path of ['link.txt', '../private.txt']) {
      expect(await agent.call('upload', { receipt: `${shared}/${path}` })).toMatchObject({ status: 'invalid_input' });
    }
    expect(await agent.call('upload', { receipt: join(shared, 'a.txt') })).toMatchObject({ status: 'succeeded' });
    expect(served.sent()).toEqual([{ f: 'a.txt: public' }]);
  });

  test("the owner uploads from anywhere but WBT's own folder", async () => {
    expect(await wbt.json('run', 'upload', '--set', 'receipt=home/server.json')).toMatchObject({
      status: 'invalid_input',
    });
    expect(await wbt.json('run', 'upload', '--set', 'receipt=private.txt')).toMatchObject({ status: 'succeeded' });
    expect(served.sent().at(-1)).toEqual({ f: 'private.txt: private' });
  });
});

test('promise 9: a parameter stays data in an address, a selector, a target and a value', async () => {
  site.routes['GET /find'] = page(form('<input name="a" data-key="x"><input name="b" data-key="y">'));
  const inputs = [
    { name: 'text', type: 'text' },
    { name: 'secret', type: 'text', default: 'other input' },
  ];
  const attempt = (steps, text) =>
    wbt.tryOut(definitionOf('chore', [navigate(`${site.origin}/find?q={{text}}`), ...steps], { inputs }), { text });

  await attempt([fill('a', '{{text}}'), submit('Save')], '{{secret}}&admin=1#');
  expect([...site.received.findLast(({ method, path }) => method === 'GET' && path === '/find').query]).toEqual([
    ['q', '{{secret}}&admin=1#'],
  ]);
  expect(await attempt([fill('css=[data-key="{{text}}"]', 'v'), submit('Save')], 'z"], [data-key="y')).toMatchObject({
    status: 'broken',
  });
  expect(await attempt([submit('{{text}}')], 'css=button')).toMatchObject({ status: 'not_found' });
  expect(site.posts('/find').map(({ fields }) => fields)).toEqual([{ a: '{{secret}}&admin=1#', b: '' }]);
});
