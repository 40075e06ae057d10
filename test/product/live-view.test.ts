import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { inspectScreen, liveView, PHONE, useOwnersBrowser } from '../support/console.js';
import { collect, definitionOf, navigate, useSite, useWbt } from '../support/fixtures.js';
import { CREDENTIALS, codeForm, cookieOf, startGatehouse } from '../support/gatehouse.js';
import { page, startSite } from '../support/site.js';
import { eventually } from '../support/wbt.js';

const wbt = useWbt();
const site = await useSite(startSite({ 'GET /saw': '' }));
const owner = await useOwnersBrowser(wbt);

afterEach(() => expect(owner.faults).toEqual([]));

const box = (left, top, width = 200, height = 40, more = '') =>
  `style="position:absolute;box-sizing:border-box;margin:0;left:${left}px;top:${top}px;width:${width}px;height:${height}px;${more}"`;
const REPORTER = `<script>const saw = (what) => fetch('/saw?' + new URLSearchParams({ what }), { keepalive: true });</script>`;
const seen = () => site.received.filter(({ path }) => path === '/saw').map(({ query }) => query.get('what'));
const sees = (what) => expect.poll(seen, { timeout: 30_000 }).toContain(what);

async function waitingRun(name, steps, rest) {
  const run = await wbt.tryOut(definitionOf(name, steps, rest));
  expect(run.status).toBe('waiting');
  return run;
}

async function ended({ run_id }) {
  const status = () => wbt.operate('wbt_run_status', { run_id, wait_seconds: 5 });
  return eventually(() => status().then((run) => !['waiting', 'queued', 'running'].includes(run.status) && run));
}

test('a local page with a puzzle that only a person can solve is finished through the live view in a real browser, and the next run needs nobody', async () => {
  const puzzle = `<div class="captcha"><p>Prove you are human: slide the square into the gap.</p>
    <div ${box(500, 200, 60, 60, 'background:#000')}></div><div id="piece" role="button" ${box(100, 200, 60, 60, 'background:#c80000')}></div></div>
    <script>
      piece.onpointerdown = ({ pointerId }) => piece.setPointerCapture(pointerId);
      piece.onpointermove = ({ buttons, clientX }) => { if (buttons) piece.style.left = clientX - 30 + 'px'; };
      piece.onpointerup = ({ isTrusted }) => {
        if (isTrusted && Math.abs(piece.offsetLeft - 500) < 5) fetch('/solved', { method: 'POST' }).then(() => location.reload());
      };
    </script>`;
  site.routes['POST /solved'] = ({ reply }) => reply(200, '', { 'set-cookie': 'pass=granted; Path=/' });
  const stock = site.serve((request) => page(cookieOf(request, 'pass') ? '<p>In stock: 12</p>' : puzzle));
  const run = await waitingRun('stock', [navigate(stock.url), collect('count', 'In stock')]);

  const tab = await owner.open(run.request.id, { viewport: { width: 1000, height: 760 } });
  const view = await liveView(tab);
  await view.shows(130, 230, [200, 0, 0]);
  await inspectScreen(tab, 'takeover');
  await tab.mouse.move(...(await view.at(130, 230)));
  await tab.mouse.down();
  await tab.mouse.move(...(await view.at(530, 230)), { steps: 8 });
  await view.shows(530, 230, [200, 0, 0]);
  await tab.mouse.up();

  await tab.getByText('WBT saw that you have finished').waitFor();
  await tab.getByText('succeeded').waitFor();
  expect((await ended(run)).data).toEqual({ count: '12' });
  expect(await wbt.run('stock')).toMatchObject({ status: 'succeeded', data: { count: '12' } });
  expect(site.posts('/solved')).toHaveLength(1);
  await owner.closeTabs();
});

describe('a page that is taken over', () => {
  const select = (name, left, top) =>
    `<select ${box(left, top, 200, 40, 'appearance:none')} onchange="saw('${name} ' + this.value + ' ' + event.isTrusted)">
      <option>one<option style="height:80px;background:#0000c8">two</select>`;
  const frame = site.serve(
    `${REPORTER}<input ${box(0, 0)} oninput="saw('frame ' + this.value)">${select('frame', 0, 50)}`,
  );
  const popUp = site.serve(
    `${REPORTER}<body style="background:#00c800"><div class="captcha" style="height:60px"></div><button ${box(0, 0)} onclick="saw('pop-up').then(() => window.close())">OK</button>`,
  );
  const second = site.serve(
    `<body style="background:#c8c800"><div class="captcha"><button>Prove you are human</button></div>`,
  );
  site.routes[`POST ${second.path}`] = site.routes[`GET ${second.path}`];
  const controls = site.serve(`${REPORTER}<body style="height:3000px;background:#fff">
    <div class="captcha" style="height:60px"><p>Prove you are human.</p>
    <input ${box(20, 100)} oninput="saw('text ' + this.value)" onkeydown="if (event.key === 'Enter') saw('enter')">
    <input ${box(240, 100)} oninput="saw('next ' + this.value)">
    ${select('select', 20, 160)}
    <button ${box(460, 100)} onclick="saw('confirm ' + confirm('Sure <b>now</b>?')); saw('prompt ' + prompt('Name?', 'nobody'))">Ask</button>
    <button ${box(460, 160)} onclick="window.open('${popUp.path}', '', 'width=500,height=400')">Open</button>
    <form method="post" action="${second.path}"><button ${box(460, 220)}>On</button></form>
    <iframe ${box(700, 100, 300, 300, 'border:0')} src="${frame.url.replace('127.0.0.1', 'localhost')}"></iframe>
    <div ${box(20, 420, 80, 80, 'background:#c80000')} draggable="true" ondragstart="event.dataTransfer.setData('text', 'card')"></div>
    <div ${box(300, 420, 80, 80, 'background:#888')} ondragover="event.preventDefault()" ondrop="saw('drop ' + event.dataTransfer.getData('text'))"></div>
    <input type="range" ${box(440, 420)} value="0" onchange="saw('slider ' + this.value)">
    <button ${box(630, 560, 20, 20)} onclick="saw('tap')"></button></div>
    <script>onscroll = () => saw(scrollY > 0 ? 'scrolled' : 'top');</script>`);
  let run;
  let tab;
  let view;

  beforeAll(async () => {
    run = await waitingRun('controls', [navigate(controls.url), collect('count', 'In stock')], {
      origins: [`http://localhost:${site.port}`],
    });
    tab = await owner.open(run.request.id, { permissions: ['clipboard-read', 'clipboard-write'] });
    view = await liveView(tab);
  });
  afterAll(() => owner.closeTabs());

  test('takes keys, a paste and a composition, and none of it is logged', async () => {
    await view.click(100, 120);
    await tab.keyboard.type('wrong');
    await tab.keyboard.press('Control+a');
    await tab.keyboard.type('Hush-77x');
    await tab.keyboard.press('Backspace');
    await tab.keyboard.press('Enter');
    await sees('text Hush-77');
    await sees('enter');
    await tab.keyboard.press('Tab');
    await tab.evaluate(() => navigator.clipboard.writeText('pasted '));
    await tab.keyboard.press('ControlOrMeta+v');
    const cdp = await tab.context().newCDPSession(tab);
    await cdp.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
    await cdp.send('Input.insertText', { text: '日本' });
    await tab.keyboard.type('!');
    await sees('next pasted 日本!');
    await tab.keyboard.press('Shift+Escape');
    expect(await tab.evaluate(() => document.activeElement.ariaLabel)).toBe('The live page');
    expect(readFileSync(join(wbt.home, 'server.log'), 'utf8')).not.toMatch(/Hush|pasted/);
  });

  test('shows the list of a native select', async () => {
    await view.click(100, 180);
    await view.shows(180, 270, [0, 0, 200]);
    await view.click(180, 270);
    await sees('select two true');
  });

  test("reaches into another site's frame", async () => {
    await view.click(800, 120);
    await tab.keyboard.type('in');
    await sees('frame in');
    await view.click(800, 170);
    await view.shows(860, 260, [0, 0, 200]);
    await view.click(860, 260);
    await sees('frame two true');
  });

  test('leaves its dialogs to the person', async () => {
    await view.click(500, 120);
    await tab.getByRole('alertdialog').getByText('Sure <b>now</b>?').waitFor();
    await tab.getByRole('button', { name: 'Cancel' }).click();
    await tab.getByLabel('Your answer').fill('Ada');
    await tab.keyboard.press('Enter');
    await sees('confirm false');
    await sees('prompt Ada');
    await tab.getByRole('alertdialog').waitFor({ state: 'detached' });
  });

  test('is followed into a pop-up and back', async () => {
    for (const close of [
      () => view.click(100, 20),
      () => tab.getByRole('button', { name: 'Close the pop-up' }).click(),
    ]) {
      await view.click(500, 180);
      await view.shows(300, 200, [0, 200, 0]);
      await tab.getByText(popUp.path).waitFor();
      await close();
      await view.shows(60, 460, [200, 0, 0]);
    }
    expect(seen().filter((what) => what === 'pop-up')).toHaveLength(1);
  });

  test('takes drag and drop, and the wheel', async () => {
    await tab.mouse.move(...(await view.at(60, 460)));
    await tab.mouse.down();
    await tab.mouse.move(...(await view.at(340, 460)), { steps: 10 });
    await tab.mouse.up();
    await sees('drop card');
    await tab.mouse.wheel(0, 300);
    await sees('scrolled');
    await tab.mouse.wheel(0, -1000);
    await sees('top');
  });

  test('reloads without sending a form again, and goes back', async () => {
    await view.click(470, 230);
    await view.shows(600, 600, [200, 200, 0]);
    await tab.getByRole('button', { name: 'Reload' }).click();
    await eventually(() => site.received.filter(({ path }) => path === second.path).length === 2);
    expect(second.sent()).toHaveLength(1);
    await tab.getByRole('button', { name: 'Back' }).click();
    await view.shows(60, 460, [200, 0, 0]);
  });

  test("takes a phone's pinch, tap, drag, keyboard and swipe", async () => {
    site.received.length = 0;
    const phone = await owner.open(run.request.id, PHONE);
    const small = await liveView(phone);
    const cdp = await phone.context().newCDPSession(phone);
    const touch = (type, ...points) =>
      cdp.send('Input.dispatchTouchEvent', { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
    const slide = async (...points) => {
      for (const [index, [x, y]] of points.entries())
        await touch(index ? 'touchMove' : 'touchStart', await small.at(x, y));
      await touch('touchEnd');
    };
    await phone.locator('.live').scrollIntoViewIfNeeded();

    await phone.touchscreen.tap(...(await small.at(100, 120)));
    await phone.getByRole('button', { name: 'Keyboard' }).tap();
    await phone.keyboard.insertText('ab');
    await phone.evaluate(() => document.execCommand('delete'));
    await phone.keyboard.insertText('ç');
    await eventually(() => seen().some((what) => /^text .*aç$/.test(what)));

    await phone.getByRole('button', { name: 'Drag with one finger' }).tap();
    await slide([448, 440], [560, 440], [700, 440]);
    await sees('slider 100');
    await phone.getByRole('button', { name: 'Drag with one finger' }).tap();

    const [x, y] = await small.at(640, 570);
    await touch('touchStart', [x - 20, y], [x + 20, y]);
    await touch('touchMove', [x - 70, y], [x + 70, y]);
    await touch('touchEnd');
    await eventually(async () => (await phone.locator('canvas').boundingBox()).width > 1000);
    await phone.touchscreen.tap(...(await small.at(640, 570)));
    await sees('tap');

    for (let step = 0; step < 4; step += 1) await phone.getByRole('button', { name: 'Zoom out' }).tap();
    await slide([1100, 800], [1100, 600], [1100, 450]);
    await sees('scrolled');
  });

  test('is asked for again if "I have finished" comes too soon, and is given up with Reject', async () => {
    await tab.getByRole('button', { name: 'I have finished' }).click();
    await tab.getByText('WBT has the page again').waitFor();
    await tab.getByRole('link', { name: /Take over a page/ }).click();
    await tab.getByRole('button', { name: 'Reject' }).click();
    await tab.getByText('Rejected').waitFor();
    expect((await ended(run)).status).toBe('denied');
  });
});

test('a password and then a code are given in the console', async () => {
  const gate = await startGatehouse((gate) => ({
    'POST /in': (request) => page(gate.isRight(request) ? codeForm() : 'Wrong'),
    'POST /code': (request) => gate.admit(request),
  }));
  await wbt.operate('account_add', { name: 'gate', url: `${gate.origin}/login` });
  const run = await waitingRun('who', [navigate(gate.url), collect('user', 'User')], { account: 'gate' });
  const tab = await owner.open(run.request.id);
  await tab.getByLabel('User name').fill(CREDENTIALS.username);
  await tab.getByLabel('Password').fill(CREDENTIALS.password);
  await tab.getByText(`Give your user name and password for ${gate.origin}.`).waitFor();
  await inspectScreen(tab, 'request-secret');
  const answered = tab.waitForRequest('**/wbt_answer');
  await tab.getByRole('button', { name: 'Save' }).click();
  expect((await answered).postData()).not.toContain('sesame');

  await tab.getByRole('link', { name: /Enter a sign-in code/ }).click();
  await tab.getByAltText('The page that asks for the code').waitFor();
  await inspectScreen(tab, 'request-code');
  await tab.getByRole('textbox', { name: 'Code' }).fill('?');
  await tab.keyboard.press('Enter');
  await tab.getByRole('alert').getByText('A code is 3 to 40').waitFor();
  await tab.getByRole('textbox', { name: 'Code' }).fill('123 456');
  await tab.keyboard.press('Enter');
  await tab.getByText('succeeded').waitFor();
  expect(gate.sent('/code')).toEqual([{ code: '123456' }]);
  gate.close();
});
