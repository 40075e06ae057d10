import { describe, expect, test } from 'vitest';
import { click, definitionOf, fill, navigate, submit, useSharedWbt, useSite } from '../support/fixtures.js';
import { startSite } from '../support/site.js';

const wbt = useSharedWbt({ settings: { step_seconds: 2 } });
const site = await useSite(startSite());

const NAME = '<label>Name <input name="a"></label>';
const TOWN = '<label>Town <input name="b"></label>';
const BOTH = [fill('Name', 'Ada'), fill('Town', 'Oslo')];

async function send(fields, steps, { after = '', button = '<button>Save</button>', lang } = {}) {
  const served = site.serve(`<form method="post">${fields}<p>${button}</p></form>${after}`, undefined, { lang });
  const result = await wbt.tryOut(definitionOf('chore', [navigate(served.url), ...steps, submit('Save')]));
  return { ...result, sent: served.sent() };
}

describe('a page as it is', () => {
  test('that steals the focus puts no text into another field', async () => {
    const thief =
      '<script>let thefts = 2; document.forms[0].b.onfocus = () => thefts-- > 0 && setTimeout(() => document.forms[0].a.focus())</script>';
    expect(await send(NAME + TOWN, BOTH, { after: thief })).toMatchObject({
      status: 'succeeded',
      sent: [{ a: 'Ada', b: 'Oslo' }],
    });
  });

  test('that draws its form anew, empty, has it filled again', async () => {
    const redraw = `<script>document.forms[0].b.addEventListener('input', () => setTimeout(() => { fields.innerHTML = fields.innerHTML }), { once: true })</script>`;
    expect(await send(`<div id="fields">${NAME}${TOWN}</div>`, BOTH, { after: redraw })).toMatchObject({
      status: 'succeeded',
      sent: [{ a: 'Ada', b: 'Oslo' }],
    });
  });

  test('whose button is enabled a while after the last box is left', async () => {
    const fields = '<label>Name <input name="a" onchange="setTimeout(() => { save.disabled = false }, 400)"></label>';
    expect(
      (await send(fields, [fill('Name', 'Ada')], { button: '<button id="save" disabled>Save</button>' })).sent,
    ).toEqual([{ a: 'Ada' }]);
  });

  test('with a menu that opens under the pointer', async () => {
    const menu = `<style>#menu ul { display: none } #menu:hover ul { display: block }</style><input type="hidden" name="a">
      <div id="menu"><span>More</span><ul><li><a href="#" onclick="document.forms[0].a.value = 'yes'">Express</a></li></ul></div>`;
    expect((await send(menu, [{ do: 'hover', target: 'More' }, click('Express')])).sent).toEqual([{ a: 'yes' }]);
  });

  test('with something to drag', async () => {
    const board = `<input type="hidden" name="a"><div draggable="true" style="cursor:pointer">Card</div>
      <div style="margin-top:80px;height:60px" ondragover="event.preventDefault()" ondrop="document.forms[0].a.value = 'moved'">Done</div>`;
    expect((await send(board, [{ do: 'drag', target: 'Card', to: 'Done' }])).sent).toEqual([{ a: 'moved' }]);
  });
});

describe('what lies over the target', () => {
  const overlay = (text, ...buttons) =>
    `<div id="over" style="position:fixed;inset:0;background:#fff">${text} ${buttons.map((name) => `<button type="button" onclick="document.forms[0].b.value = '${name}'; over.remove()">${name}</button>`).join('')}</div>`;
  const fields = `${NAME}<input type="hidden" name="b">`;

  test.each([
    ['a cookie banner', 'We use cookies.', ['Accept all', 'Reject all'], 'Reject all'],
    ['a cookie banner in German', 'Wir verwenden Cookies.', ['Alle akzeptieren', 'Nur notwendige'], 'Nur notwendige'],
    ['a tour', 'Welcome! Step 1 of 4', ['Next', 'Skip'], 'Skip'],
  ])('%s is closed by its neutral button, and that is logged', async (_what, text, buttons, neutral) => {
    const result = await send(fields, [fill('Name', 'Ada')], { after: overlay(text, ...buttons) });
    expect(result).toMatchObject({ status: 'succeeded', sent: [{ a: 'Ada', b: neutral }] });
    expect(JSON.stringify((await wbt.operate('run_record', { run_id: result.run_id })).steps)).toContain(
      `closed with \\"${neutral}\\"`,
    );
  });

  test.each([
    ['a banner that can only be accepted', 'We use cookies.', ['Accept all']],
    ['a warning', 'This order already exists.', ['OK', 'Close']],
  ])('%s stops the run', async (_what, text, buttons) => {
    const result = await send(fields, [fill('Name', 'Ada')], { after: overlay(text, ...buttons) });
    expect(result).toMatchObject({ status: 'broken', sent: [], message: expect.stringContaining(text) });
  });
});

describe('a field is found', () => {
  test.each([
    [
      'by a variation of its name',
      '<input name="user[first_name]"><input name="user[last_name]">',
      'First name',
      { 'user[first_name]': 'x@y.no', 'user[last_name]': '' },
    ],
    ['by its type', '<input name="a"><input name="b" type="email">', 'Email', { a: '', b: 'x@y.no' }],
    ['by a wordier label', '<label>Your e-mail address <input name="a"></label>', 'Email', { a: 'x@y.no' }],
    [
      'by its label, before another field of that name',
      '<label>Firm <input name="name"></label><label>Name <input name="b"></label>',
      'Name',
      { name: '', b: 'x@y.no' },
    ],
    [
      'and not a trap for robots',
      '<label style="position:absolute;left:-999px">Email <input name="email"></label><label>Email <input name="b"></label>',
      'Email',
      { email: '', b: 'x@y.no' },
    ],
  ])('%s', async (_how, fields, target, sent) => {
    expect((await send(fields, [fill(target, 'x@y.no')])).sent).toEqual([sent]);
  });

  test.each([
    ['as the only box of the page', '<input name="a">'],
    ["as someone else's address", '<label>Email of your manager <input name="a" type="email"></label>'],
  ])('never %s', async (_how, fields) => {
    expect(await send(fields, [fill('Email', 'x@y.no')])).toMatchObject({ status: 'broken', sent: [] });
  });
});

describe('a widget with no library', () => {
  const options = (names) => names.map((name) => `<option>${name}`).join('');

  test.each([
    [
      'a date in the format of the one that it holds',
      '<label>Due date <input name="a" value="25/12/2030"></label>',
      fill('Due date', '2031-03-04'),
      { a: '04/03/2031' },
    ],
    [
      'a date with the name of its month',
      '<label>Due <input name="a" placeholder="DD MMM YYYY"></label>',
      fill('Due', '2031-03-04'),
      { a: '04 Mar 2031' },
    ],
    [
      'a date in three boxes',
      '<fieldset><legend>Born</legend><label>Day <input name="d"></label><label>Month <input name="m"></label><label>Year <input name="y"></label></fieldset>',
      fill('Born', '1990-03-04'),
      { d: '04', m: '03', y: '1990' },
    ],
    [
      'a date in three lists',
      `<p>Born <select name="day">${options([3, 4])}</select><select name="month">${options(['February', 'March'])}</select><select name="year">${options([1989, 1990])}</select></p>`,
      fill('Born', '1990-03-04'),
      { day: '4', month: 'March', year: '1990' },
    ],
    [
      'chips that Enter makes',
      `<label for="t">Topics</label><div class="tags"><input id="t" onkeydown="if (event.key === 'Enter') { this.insertAdjacentHTML('beforebegin', '<span>' + value + '<b onclick=parentNode.remove()>×</b><input type=hidden name=a value=' + value + '></span>'); value = '' }"></div>`,
      fill('Topics', ['red', 'blue']),
      { a: ['red', 'blue'] },
    ],
  ])('%s', async (_what, fields, step, sent) => {
    expect(await send(fields, [step])).toMatchObject({ status: 'succeeded', sent: [sent] });
  });

  test('lists, dates, times and sliders that the browser draws get trusted events', async () => {
    const fields = `<label>Size <select name="s">${options(['S', 'M', 'L'])}</select></label><label>Day <input type="date" name="d"></label>
      <label>Time <input type="time" name="t"></label><label>Level <input type="range" name="r"></label><input type="hidden" name="trusted">
      <script>document.forms[0].onchange = ({ target, isTrusted }) => { target.form.trusted.value += isTrusted + ' ' + target.value + ';' }</script>`;
    const { sent } = await send(fields, [
      fill('Size', 'L'),
      fill('Day', '2031-03-15'),
      fill('Time', '12:30'),
      fill('Level', 0),
    ]);
    expect(sent).toMatchObject([{ trusted: 'true L;true 2031-03-15;true 12:30;true 0;' }]);
  });

  const uploader = (path) =>
    `<input type="hidden" name="id"><label>Receipt <input type="file" hidden onchange="fetch('${path}', { method: 'POST', body: files[0] }).then((reply) => reply.text()).then((id) => { form.elements.id.value = id })"></label>`;

  test('an upload is awaited, however slow', async () => {
    site.routes['POST /slow'] = () => new Promise((resolve) => setTimeout(resolve, 6000, 'file-7'));
    expect((await send(uploader('/slow'), [fill('Receipt', wbt.file('a.txt', 'A'))])).sent).toEqual([{ id: 'file-7' }]);
  });

  test('an upload that the site refuses stops the run', async () => {
    site.routes['POST /full'] = ({ reply }) => reply(413, '');
    expect(await send(uploader('/full'), [fill('Receipt', wbt.file('a.txt', 'A'))])).toMatchObject({
      written: 'no',
      message: expect.stringContaining('413'),
      sent: [],
    });
  });
});
