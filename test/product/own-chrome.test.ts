import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, describe, expect, inject, onTestFinished, test } from 'vitest';
import { Deadline } from '../../dist/base/deadline.js';
import { DownloadCapture } from '../../dist/browser/download-capture.js';
import { connectThroughPort } from '../../dist/browser/own/debugging-port.js';
import { browsersWith, credentialsFor, inPage, openRules } from '../support/browser-sessions.js';
import { useSite } from '../support/fixtures.js';
import { OwnersChrome } from '../support/own-chrome.js';
import { page, startSite } from '../support/site.js';
import { eventually } from '../support/wbt.js';

const chrome = await new OwnersChrome(inject('scratch')).start();
const browsers = browsersWith({ own_chrome_folder: chrome.folder });
afterAll(async () => {
  await browsers.close();
  await chrome.stop();
});
const site = await useSite(startSite());
const other = await useSite(startSite());
const otherOrigin = `http://localhost:${other.port}`;
const FILE = ({ reply }) =>
  reply(200, 'bytes', { 'content-type': 'text/plain', 'content-disposition': 'attachment; filename=a.txt' });

async function visitAt(url, rules) {
  const session = await browsers.openOwn();
  onTestFinished(() => session.close());
  session.rules = openRules(rules);
  await session.tab.goto(url, 30_000);
  return session;
}

async function tabAt(url) {
  const tab = await chrome.openTab(url);
  onTestFinished(() => tab.close());
  return tab;
}

const tabsComeBackTo = (before) => expect.poll(() => chrome.addresses(), { timeout: 30_000 }).toEqual(before);
const wasBlocked = (session) => eventually(() => session.activity.blocked[0]);

test("the owner's tabs post, download and open pop-ups while a session may do none of it", async () => {
  const { url, sent } = site.serve('<form method="post" target="_blank"><input name="by" value="owner"></form>');
  const file = site.serve(FILE);
  const tab = await tabAt(url);
  const size = await tab.run('[innerWidth, innerHeight]');
  const session = await visitAt(url);
  session.rules.mayLoad = async () => false;
  await tab.run('document.forms[0].submit()');
  await eventually(() => sent().length === 1);
  expect(await tab.run('popUp = open(location.href); !!popUp')).toBe(true);
  await eventually(() => tab.run('popUp.document.forms.length'));
  await tab.run(`location = '${file.url}'`);
  await eventually(() => readdirSync(chrome.downloads).includes('a.txt'));
  expect([session.addresses(), session.activity.blocked, session.traffic.since(0).length]).toEqual([[url], [], 1]);
  expect(await tab.run('[innerWidth, innerHeight]')).toEqual(size);
  const theirs = (await chrome.tabs()).filter(({ targetId }) => ![session.tab.id, tab.targetId].includes(targetId));
  expect(theirs.map(({ attached }) => attached)).toEqual([false, false, false]);
  await session.close();
  expect(await chrome.tabs()).toHaveLength(4);
});

test("the owner's pop-ups never hang, whenever a session begins or ends", async () => {
  const tab = await tabAt(site.serve('').url);
  const before = await chrome.addresses();
  let isBusy = true;
  const opening = (async () => {
    while (isBusy) await tab.run('open().close()');
  })();
  for (let round = 0; round < 6; round += 1) await (await browsers.openOwn()).close();
  isBusy = false;
  await opening;
  expect(await tab.run('open().close(), true')).toBe(true);
  await tabsComeBackTo(before);
});

test('two sessions keep their traffic, dialogs and pop-ups apart', async () => {
  const [first, second] = [site.serve('One'), site.serve('Two')];
  const before = await chrome.addresses();
  const [one, two] = await Promise.all([visitAt(first.url), visitAt(second.url)]);
  one.beginActivity(false, 'accept');
  expect(await Promise.all([inPage(one, 'confirm("1")'), inPage(two, 'confirm("2")')])).toEqual([true, false]);
  expect(one.activity.dialogs).toEqual([{ type: 'confirm', message: '1' }]);
  await inPage(two, 'void open(location.href)');
  await eventually(() => two.addresses().filter((url) => url === second.url).length === 2);
  expect([one.addresses(), one.traffic.since(0).map(({ url }) => url)]).toEqual([[first.url], [first.url]]);
  await two.close();
  expect([two.isAlive, await inPage(one, 'document.body.innerText')]).toEqual([false, 'One']);
  await one.close();
  await tabsComeBackTo(before);
});

test("the loading of a link's pop-up is seen to end", async () => {
  const { url } = site.serve('<a id="link" href="?again" target="_blank">Again</a>');
  const session = await visitAt(url);
  await inPage(session, 'link.click()');
  await eventually(() => session.traffic.since(0).some((exchange) => exchange.url.endsWith('?again') && exchange.done));
});

describe('the gate', () => {
  test.each([
    ['the tab', ''],
    ['a pop-up', 'target="_blank"'],
    ['a pop-up that knows its opener', 'target="named" rel="opener"'],
  ])('lets a form be posted into %s only in a write', async (_where, attributes) => {
    const { url, sent } = site.serve(`<form method="post" ${attributes}><input name="a" value="1"></form>`);
    const stopped = await visitAt(url);
    await inPage(stopped, 'document.forms[0].submit()');
    expect([(await wasBlocked(stopped)).why, sent()]).toEqual(['post', []]);
    const writing = await visitAt(url);
    writing.beginActivity(true).isWrite = true;
    await inPage(writing, 'document.forms[0].submit()');
    await eventually(async () =>
      (await inPage(writing, 'document.body?.innerText').catch(() => ''))?.includes('Saved'),
    );
    expect(sent()).toEqual([{ a: '1' }]);
  });

  test.each([
    ['a script', (session) => inPage(session, 'void open(link.href)')],
    ['a link', (session) => inPage(session, 'link.target = "_blank"; link.click()')],
    ['a redirect', (session) => inPage(session, 'void open("/away")')],
    [
      'the middle button',
      (session) =>
        session.tab.pointer.moveTo({ x: 15, y: 15 }).then(() => session.tab.pointer.click({ button: 'middle' })),
    ],
  ])('keeps a pop-up opened by %s from a forbidden address', async (_how, open) => {
    site.routes['GET /away'] = ({ redirect }) => redirect(`${otherOrigin}/forbidden`);
    const before = await chrome.addresses();
    const { url } = site.serve(`<a id="link" href="${otherOrigin}/forbidden">Somewhere else</a>`);
    const session = await visitAt(url, { mayLoad: async (to) => to.startsWith(site.origin) });
    await open(session);
    expect((await wasBlocked(session)).why).toBe('address');
    await session.close();
    await tabsComeBackTo(before);
    expect(other.received.filter(({ path }) => path === '/forbidden')).toEqual([]);
  });

  test('holds in a frame of another site, and in its pop-up', async () => {
    const inner = other.serve(`<form method="post"></form>
      <script>onmessage = ({ data }) => { document.forms[0].target = data; document.forms[0].submit() }</script>`);
    const session = await visitAt(site.serve(`<iframe src="${otherOrigin}${inner.path}"></iframe>`).url);
    const frame = await eventually(async () => {
      const [main, child] = await session.tab.frames();
      const isReady =
        child &&
        child.cdp !== main.cdp &&
        (await child.cdp.send('Runtime.evaluate', { expression: '!!onmessage' })).result.value;
      return isReady && child;
    });
    for (const target of ['_self', '_blank']) {
      session.beginActivity(false);
      await frame.cdp.send('Runtime.evaluate', { expression: `onmessage({ data: '${target}' })`, userGesture: true });
      expect((await wasBlocked(session)).why).toBe('post');
    }
    expect(inner.sent()).toEqual([]);
  });

  test('judges the address of every request, also that of a worker', async () => {
    const session = await visitAt(site.serve('').url, { mayConnect: async (_address, port) => port === site.port });
    const to = `${other.origin}/inside`;
    await inPage(session, `new Promise((done) => Object.assign(new Image(), { onerror: done, src: '${to}' }))`);
    const work = `fetch('${to}', { mode: 'no-cors' }).finally(() => postMessage(1))`;
    await inPage(
      session,
      `new Promise((done) => { new Worker(URL.createObjectURL(new Blob([\`${work}\`]))).onmessage = done })`,
    );
    expect([other.received.filter(({ path }) => path === '/inside'), session.relay.failureFor(to)]).toEqual([
      [],
      'EACCES',
    ]);
  });

  test("goes round a service worker, which still serves the owner's tab", async () => {
    const app = await startSite({
      'GET /': page('From the site'),
      'GET /worker.js': ({ reply }) =>
        reply(
          200,
          'onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(new Response("From the worker"))',
          { 'content-type': 'text/javascript' },
        ),
    });
    onTestFinished(() => app.close());
    const tab = await tabAt(app.origin);
    await tab.run('navigator.serviceWorker.register("/worker.js")');
    await eventually(() => tab.run('!!navigator.serviceWorker.controller'));
    const session = await visitAt(app.origin);
    const fetching = 'fetch("/").then((response) => response.text())';
    expect(await inPage(session, 'document.body.innerText')).toBe('From the site');
    expect(await inPage(session, fetching)).toContain('From the site');
    expect(await tab.run(fetching)).toBe('From the worker');
  });
});

test.each([
  ['an attachment', (url) => `location = '${url}'`],
  ['a pop-up', (url) => `void open('${url}')`],
  [
    'a file made by a script',
    () =>
      `Object.assign(document.createElement('a'), { href: URL.createObjectURL(new Blob(['bytes'])), download: 'b.txt' }).click()`,
  ],
])("%s is downloaded, and the owner's download of the same moment stays theirs", async (_what, script) => {
  const [file, start] = [site.serve(FILE), site.serve('')];
  const tab = await tabAt(start.url);
  const session = await visitAt(start.url);
  const saved = () => readdirSync(chrome.downloads).filter((name) => name.endsWith('.txt')).length;
  const before = saved();
  const downloadCapture = new DownloadCapture(
    session,
    mkdtempSync(join(inject('scratch'), 'inbox-')),
    async () => true,
  );
  await downloadCapture.open();
  await tab.run(`location = '${file.url}'`);
  await eventually(() => saved() === before + 1);
  expect(downloadCapture.download).toBeUndefined();
  await inPage(session, script(file.url));
  await eventually(() => downloadCapture.download && downloadCapture.download.state !== 'inProgress');
  await downloadCapture.close();
  expect([readFileSync(downloadCapture.download.path, 'utf8'), saved()]).toEqual(['bytes', before + 1]);
  expect(await chrome.addresses()).toContain(start.url);
});

test('HTTP authentication is answered', async () => {
  const { url } = other.serve(({ headers, reply }) =>
    headers.authorization === `Basic ${btoa('a:right')}`
      ? 'In'
      : reply(401, 'No', { 'www-authenticate': 'Basic realm="a"' }),
  );
  const session = await visitAt(url);
  expect(session.challenge).toEqual({ origin: other.origin, wasRefused: false, isTop: true });
  session.rules.credentials = credentialsFor(other.origin, 'a', 'right');
  expect(await session.tab.goto(url, 30_000)).toBe(200);
});

test('the login is that of the open pages only, and cannot be replaced', async () => {
  const storing = (name) =>
    `<script>document.cookie = '${name}=1'; localStorage.${name} = sessionStorage.${name} = 1</script>`;
  await tabAt(otherOrigin + other.serve(storing('theirs')).path);
  const session = await visitAt(site.serve(storing('ours')).url);
  const entries = [{ name: 'ours', value: '1' }];
  expect(await session.login()).toMatchObject({
    cookies: entries,
    origins: [{ origin: site.origin, localStorage: entries }],
    sessions: [{ origin: site.origin, entries }],
  });
  await session.setLogin({ cookies: [], origins: [] });
  const tab = await tabAt(site.serve('').url);
  expect(await tab.run('[document.cookie, localStorage.ours]')).toEqual(['ours=1', '1']);
});

test('going back finds a page that can be used', async () => {
  const first = site.serve('First');
  const session = await visitAt(first.url);
  const entry = await session.tab.historyEntry();
  await session.tab.main.call('whereabouts');
  await session.tab.goto(site.serve('Second').url, 30_000);
  await session.tab.main.call('whereabouts');
  await session.tab.goBackTo(entry);
  await eventually(() => session.tab.url === first.url && session.tab.leavingSince === undefined);
  await session.tab.main.call('whereabouts');
  expect((await session.tab.capture()).length).toBeGreaterThan(0);
});

describe('when Chrome cannot be reached, the error says what to do', () => {
  const unavailable = (message, next) => ({
    code: 'browser_unavailable',
    message: expect.stringContaining(message),
    next: expect.stringContaining(next),
  });

  async function standIn(onUpgrade) {
    const folder = mkdtempSync(join(inject('scratch'), 'chrome-'));
    const server = createServer().on('upgrade', (_request, socket) => onUpgrade(socket.on('error', () => undefined)));
    onTestFinished(() => void server.close());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    writeFileSync(join(folder, 'DevToolsActivePort'), `${server.address().port}\n/devtools/browser/a`);
    return folder;
  }

  const openIn = (folder) => browsersWith({ own_chrome_folder: folder }).openOwn();

  test('the switch was never on', async () => {
    await expect(openIn(chrome.downloads)).rejects.toMatchObject(unavailable('No Chrome', 'chrome://inspect'));
  });

  test('another program has the port by now', async () => {
    const folder = await standIn((socket) => socket.end('HTTP/1.1 404 Not Found\r\n\r\n'));
    await expect(openIn(folder)).rejects.toMatchObject(unavailable('is closed', 'Open Chrome'));
  });

  test('it says no, once for all who wait', async () => {
    let asked = 0;
    const folder = await standIn((socket) => {
      asked += 1;
      socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    });
    const refused = browsersWith({ own_chrome_folder: folder });
    const outcomes = await Promise.allSettled([refused.openOwn(), refused.openOwn()]);
    for (const { reason } of outcomes) expect(reason).toMatchObject(unavailable('did not let', 'Allow'));
    expect(asked).toBe(1);
  });

  test('nobody answers', async () => {
    const connecting = connectThroughPort(await standIn(() => undefined), new Deadline(200));
    await expect(connecting).rejects.toMatchObject(unavailable('nobody answered', 'Allow'));
  });

  test('it is closed, and is found again after a restart', async () => {
    const { url } = site.serve('Here');
    const session = await visitAt(url);
    await chrome.stop();
    await eventually(() => !session.isAlive);
    await expect(browsers.openOwn()).rejects.toMatchObject(unavailable('Chrome', 'Open Chrome'));
    await chrome.start();
    expect(await inPage(await visitAt(url), 'document.body.innerText')).toBe('Here');
  });
});

test('stopping closes our tabs and leaves Chrome and its own', async () => {
  const before = await chrome.addresses();
  await visitAt(site.serve('').url);
  await browsers.close();
  await tabsComeBackTo(before);
});
