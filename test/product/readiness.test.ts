import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { click, collect, definitionOf, fill, navigate, submit, useSharedWbt, useSite } from '../support/fixtures.js';
import { page, startSite } from '../support/site.js';

const wbt = useSharedWbt({ settings: { step_seconds: 3 } });
const site = await useSite(startSite());
const seed = Number(process.env.SEED ?? 1);
const delays = fc.sample(fc.integer({ min: 0, max: 3000 }), { seed, numRuns: 20, unbiased: true });
const nextDelay = () => delays.pop();

const HIVES = ['Linde', 'Akazie', 'Raps'];
const ENTER = { do: 'press', key: 'Enter' };
const NOTING = [fill('Notiz', 'Voll'), submit('Sichern')];
/** Sends an object to the page's own address, and says so. */
const SAVE = `<output id="said"></output><script>const save = (data) => fetch('', { method: 'POST',
  headers: { 'content-type': 'application/json' }, body: JSON.stringify(data) }).then(() => (said.textContent = 'Saved.'))</script>`;

new WebSocketServer({ server: site.server }).on('connection', (socket) => {
  const news = setInterval(() => socket.send('{"wind":3}'), 100);
  socket.on('close', () => clearInterval(news));
  socket.on('message', async (text) => {
    const { index, delay } = JSON.parse(text);
    if (index === undefined) return;
    await sleep(delay);
    socket.send(JSON.stringify({ title: HIVES[index] }));
  });
});

function slowly(path, html, headers) {
  site.routes[`GET ${path}`] = async ({ query, reply }) => {
    await sleep(Number(query.get('delay')));
    reply(200, html, headers);
  };
}
slowly('/slow', '');

async function tried(html, steps, hive) {
  const { url, sent } = site.serve(html + SAVE);
  const inputs = hive ? [{ name: 'hive', type: 'text' }] : [];
  const result = await wbt.tryOut(definitionOf('chore', [navigate(url), ...steps], { inputs }), hive && { hive });
  return { ...result, sent: sent() };
}

const stored = (record) => ({ status: 'succeeded', sent: [record] });

describe(`with delays from seed ${seed}`, () => {
  /** `open` is a script that gets `index`, and calls `show` with the name of the hive. */
  const hivePanel = (open, script = '') => `
    <section>${HIVES.map((name, index) => `<div><span style="cursor: pointer" onclick="pick(${index})">${name}</span></div>`).join('')}</section>
    <section><b id="shown">Linde</b><p>Notiz <input id="note"></p>
      <button onclick="save({ hive: shown.textContent, note: note.value })">Sichern</button></section>
    <script>
      const names = ${JSON.stringify(HIVES)};
      const show = (name) => { shown.textContent = name; note.value = ''; };
      const pick = (index) => { ${open} };
      ${script}
    </script>`;
  const SOCKET = `const socket = new WebSocket('ws://' + location.host);
    const opened = new Promise((resolve) => (socket.onopen = resolve));
    socket.onmessage = ({ data }) => JSON.parse(data).title && show(JSON.parse(data).title);`;
  const WORKER = `const worker = new Worker(URL.createObjectURL(new Blob(['onmessage = ({ data }) => setTimeout(postMessage, data[1], data[0])'])));
    worker.onmessage = ({ data }) => show(data);`;

  test.each([
    [
      'over a socket that also pushes news',
      (delay) => [`opened.then(() => socket.send(JSON.stringify({ index, delay: ${delay} })))`, SOCKET],
    ],
    ['after a timer', (delay) => [`setTimeout(show, ${delay}, names[index])`]],
    [
      'after a reply and then a timer',
      (delay) => [`fetch('/slow?delay=${3000 - delay}').then(() => setTimeout(show, ${delay}, names[index]))`],
    ],
  ])('a panel that comes %s is waited for', async (_how, scripts) => {
    const result = await tried(hivePanel(...scripts(nextDelay())), [click('{{hive}}'), ...NOTING], 'Raps');
    expect(result, result.message).toMatchObject(stored({ hive: 'Raps', note: 'Voll' }));
  });

  test('a panel that comes by a way that cannot be watched is known by the record that it shows', async () => {
    const html = hivePanel('worker.postMessage([names[index], 500])', WORKER);
    const result = await tried(html, [click('{{hive}}'), ...NOTING], 'Raps');
    expect(result, result.message).toMatchObject(stored({ hive: 'Raps', note: 'Voll' }));
  });

  test('a panel that never comes is not written in', async () => {
    expect(await tried(hivePanel(''), [click('{{hive}}'), ...NOTING], 'Raps')).toMatchObject({
      status: 'failed',
      message: expect.stringContaining('still belongs to "Linde"'),
      sent: [],
    });
  });

  const filtered = (delay) => `<p>Stock <input id="wanted"></p>
    <table><tr><th>Name</th><th></th></tr>${HIVES.map((name) => `<tr><td>${name}</td><td><button onclick="save({ hive: '${name}' })">Ernten</button></td></tr>`).join('')}</table>
    <script>
      let timer;
      const narrow = () => [...document.querySelectorAll('td:first-child')].forEach((cell) => cell.textContent === wanted.value || cell.parentNode.remove());
      wanted.onkeyup = () => { clearTimeout(timer); timer = setTimeout(narrow, ${delay}); };
    </script>`;

  test('a debounced filter has done its work before the first row is used', async () => {
    const steps = [fill('Stock', '{{hive}}'), submit({ find: 'Ernten', nth: 1 })];
    expect(await tried(filtered(nextDelay()), steps, 'Raps')).toMatchObject(stored({ hive: 'Raps' }));
  });

  test('a debounced filter has done its work before the rows are read', async () => {
    const steps = [fill('Stock', '{{hive}}'), collect('rows', 'Name', { as: 'table' })];
    expect((await tried(filtered(nextDelay()), steps, 'Akazie')).data.rows).toMatchObject([{ Name: 'Akazie' }]);
  });

  test('a box that an earlier one overwrites late is filled again', async () => {
    const html = `<p>Stock <input id="hive" oninput="setTimeout(() => (note.value = 'Leer'), ${nextDelay()})"></p>
      <p>Notiz <input id="note"></p><button onclick="save({ note: note.value })">Sichern</button>`;
    const result = await tried(html, [fill('Stock', 'Raps'), ...NOTING]);
    expect(result, result.message).toMatchObject(stored({ note: 'Voll' }));
  });

  test('a dialog that comes when an animation has ended is waited for, though the page has the same field', async () => {
    const html = `<p>Notiz <input></p><button onclick="veil.hidden = false; veil.animate({ opacity: [0, 1] }, ${nextDelay()}).onfinish = () => box.showModal()">Neu</button>
      <div id="veil" hidden style="position: fixed; inset: 0; background: gray"></div>
      <dialog id="box">Notiz <input id="note"><button onclick="save({ note: note.value }); box.close(); veil.remove()">Sichern</button></dialog>`;
    expect(await tried(html, [click('Neu'), ...NOTING])).toMatchObject(stored({ note: 'Voll' }));
  });

  test('a button is not pressed at an edge that a shrinking menu has left free', async () => {
    const html = `<style>@keyframes shut { from { scale: 0.6 } to { scale: 0.5 } }</style>
      <button style="width: 400px; height: 40px" onclick="save({ isMenuShut: menu.hidden })">Sichern</button>
      <div id="menu" onanimationend="hidden = true"
        style="position: absolute; top: 0; width: 400px; height: 200px; background: gray; transform-origin: top; animation: shut 1.4s"></div>`;
    expect(await tried(html, [submit('Sichern')])).toMatchObject(stored({ isMenuShut: true }));
  });

  test('a form whose script comes late is filled once that has run', async () => {
    slowly(
      '/form.js',
      `let state = note.value = 'Alt'; note.oninput = () => (state = note.value); go.onclick = () => save({ note: state });`,
      {
        'content-type': 'text/javascript',
      },
    );
    const html = `<p>Notiz <input id="note"></p><button id="go">Sichern</button>
      <script>onload = () => import('/form.js?delay=${nextDelay() + 2000}')</script>`;
    expect(await tried(html, NOTING)).toMatchObject(stored({ note: 'Voll' }));
  });

  test('a late question is answered with its own button, and not with those of the rows', async () => {
    const html = `<ul>${HIVES.map((name) => `<li><b>${name}</b> <button onclick="ask('${name}')">Leeren</button></li>`).join('')}</ul>
      <div id="question" hidden style="position: absolute; top: 200px">Wirklich? <button id="yes">Leeren</button></div>
      <script>function ask(hive) { setTimeout(() => (question.hidden = false), ${nextDelay()}); yes.onclick = () => { question.hidden = true; save({ hive }); }; }</script>`;
    const result = await tried(html, [click({ find: 'Leeren', row: '{{hive}}' }), submit('Leeren')], 'Akazie');
    expect(result, result.message).toMatchObject(stored({ hive: 'Akazie' }));
  });

  test.each([
    ['a while after the typing', () => `note.oninput = () => setTimeout(() => other.focus(), ${nextDelay()})`],
    ['again and again', () => `note.oninput = () => setTimeout(() => setInterval(() => other.focus(), 1), 100)`],
  ])('a key goes to the box that was filled, though the page takes the focus %s', async (_when, stealing) => {
    const html = `<p>Notiz <input id="note" onkeydown="if (event.key === 'Enter') echo.textContent = value"></p><input id="other">
      <dl><dt>Gesucht</dt><dd id="echo">nichts</dd></dl><script>${stealing()}</script>`;
    const result = await tried(html, [fill('Notiz', 'Voll'), ENTER, collect('sought', 'Gesucht')]);
    expect(result.data, result.message).toEqual({ sought: 'Voll' });
  });
});

test('a key is not pressed when its box has gone', async () => {
  const html = `<p>Notiz <input oninput="setTimeout(() => { parentNode.remove(); go.focus(); }, 300)"></p>
    <button id="go" onclick="save({})">Löschen</button>`;
  expect(await tried(html, [fill('Notiz', 'Voll'), { do: 'submit', key: 'Enter' }])).toMatchObject({
    status: 'broken',
    sent: [],
  });
});

test('a button under a panel is no twin of the one in it', async () => {
  const html = `<button onclick="save({ from: 'page' })">Sichern</button>
    <aside style="position: absolute; inset: 0 50% 50% 0; background: white"><p>Notiz <input></p><button onclick="save({ from: 'panel' })">Sichern</button></aside>`;
  expect(await tried(html, NOTING)).toMatchObject(stored({ from: 'panel' }));
});

test('a field behind a dialog that stays open is not typed in', async () => {
  const html = `<p>Notiz <input oninput="save({})"></p><button>Sichern</button>
    <div role="dialog" aria-modal="true" style="position: fixed; inset: 0; background: white">Bitte warten</div>`;
  expect(await tried(html, NOTING)).toMatchObject({
    status: 'broken',
    message: expect.stringContaining('Bitte warten'),
    sent: [],
  });
});

describe('what is not waited for', () => {
  /** The page says whether its timer had fired by the time of the write. */
  const racing = (script) => `<button onclick="begin()">Neu</button><p>Notiz <input id="note"></p>
    <button onclick="save({ late })">Sichern</button><script>let late = false; const fire = () => (late = true); let begin = () => {}; ${script}</script>`;

  test.each([
    ['a timer that is too long', 'begin = () => setTimeout(fire, 60_000)'],
    ['a clock', 'setInterval(() => setTimeout(() => (note.title = Date.now()), 900), 100); setTimeout(fire, 9000)'],
    [
      'a poll that is always under way',
      `setInterval(() => fetch('/slow?delay=600&at=' + Date.now()), 300); begin = () => setTimeout(fire, 9000)`,
    ],
    ["a shared worker's script", `begin = () => { new SharedWorker('/slow'); setTimeout(fire, 9000); }`],
    [
      'a spinner',
      `begin = () => { document.body.animate({ opacity: [1, 0.9] }, { duration: 500, iterations: Infinity }); setTimeout(fire, 9000); }`,
    ],
  ])('%s', async (_what, script) => {
    expect(await tried(racing(script), [click('Neu'), ...NOTING])).toMatchObject(stored({ late: false }));
  });

  test.each([
    ['a click', 'begin = () => setTimeout(fire, 3000)'],
    ['typing', 'note.oninput = () => setTimeout(fire, 3000)'],
  ])('the timer of %s, once a run has shown that it changes nothing', async (_what, script) => {
    const { url, sent } = site.serve(racing(script) + SAVE);
    await wbt.import(definitionOf('learner', [navigate(url), click('Neu'), ...NOTING]));
    await wbt.run('learner');
    await wbt.run('learner');
    expect(sent()).toEqual([{ late: true }, { late: false }]);
    await wbt.operate('remove', { wbt: 'learner' });
  });
});

test('a timer that changed nothing in one list is still waited for before the next is read', async () => {
  let names = ['Linde'];
  const { url } = site.serve(() =>
    page(`<button onclick="setTimeout(() => [...document.querySelectorAll('td')].slice(1).forEach((cell) => cell.parentNode.remove()), 1500)">Neueste</button>
      <table><thead><tr><th>Name</th></tr></thead>${names.map((name) => `<tr><td>${name}</td></tr>`).join('')}</table>`),
  );
  await wbt.tryOut(definitionOf('newest', [navigate(url), click('Neueste'), collect('rows', 'Name', { as: 'table' })]));
  names = HIVES;
  expect((await wbt.run('newest')).data.rows).toEqual([{ Name: 'Linde' }]);
});

test("the page's timers behave as they do where nobody watches them", async () => {
  const probe = `(async () => {
    const seen = [Object.keys(window).filter((name) => /wbt|injected/i.test(name)).length];
    for (const set of [setTimeout, setInterval, requestAnimationFrame, clearTimeout])
      seen.push(set.name, set.length, /native code/.test(set), 'prototype' in set);
    seen.push(await new Promise((done) => setTimeout(function (...given) { done([this === window, given].join()); }, '1', 2, 3)));
    seen.push(await new Promise((done) => { window.done = done; setTimeout('done("text")'); }));
    seen.push(await new Promise((done) => { onerror = (message) => done(message); setTimeout(() => { throw 'oops'; }); }));
    seen.push(await new Promise((done) => { let ticks = 0; const id = setInterval(() => ++ticks === 2 && (clearTimeout(id), setTimeout(() => done(ticks), 20))); }));
    seen.push(await new Promise((done) => requestAnimationFrame((time) => done(typeof time))));
    try { setTimeout.call({}, () => {}); } catch (error) { seen.push(error.message); }
    out.textContent = seen.join(' ');
  })()`;
  const { url } = site.serve(() => page(`<dl><dt>Seen</dt><dd id="out"></dd></dl><script>${probe}</script>`));
  const { data } = await wbt.tryOut(definitionOf('probe', [navigate(url), collect('seen', 'Seen')]));
  expect(data.seen).toBe(
    '0 setTimeout 1 true false setInterval 1 true false requestAnimationFrame 1 true false clearTimeout 0 true false true,2,3 text Uncaught oops 2 number Illegal invocation',
  );
});
