import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, expect, inject } from 'vitest';
import { packageFile } from '../../dist/base/installation.js';
import { OwnersChrome } from './own-chrome.js';
import { Person } from './person.js';
import { eventually } from './wbt.js';

/** A Chromium with the extension loaded, and its owner. WBT is not told of its debugging port, which is the test's. */
export async function useChromeWithExtension(wbt, { display, others = [] } = {}) {
  const args = [
    ...(display ? [] : ['--headless']),
    '--enable-features=WebMCP',
    '--window-size=1280,1000',
    '--remote-debugging-port=0',
    `--load-extension=${[packageFile('dist/extension'), ...others]}`,
  ];
  const chrome = await new OwnersChrome(inject('scratch')).start({ args, env: display && { DISPLAY: display } });
  afterAll(() => chrome.stop());
  const worker = async () =>
    (await chrome.send('Target.getTargets')).targetInfos.find(({ url }) => url.endsWith('/worker.js'));
  const origin = (await eventually(worker)).url.replace('/worker.js', '');
  const [port] = readFileSync(join(chrome.folder, 'DevToolsActivePort'), 'utf8').split('\n');

  /** Uses a tab, with the pop-up beside it. Between two uses the test has no hand on any page. */
  async function inTab(url, use) {
    const { targetId } = await chrome.send('Target.createTarget', { url: `${origin}/popup.html` });
    const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`);
    const [context] = browser.contexts();
    context.setDefaultTimeout(60_000);
    context.on('dialog', () => undefined);
    const popUp = await eventually(() => context.pages().find((page) => page.url().startsWith(origin)));
    const tab = context.pages().find((page) => page.url() === url) ?? (await context.newPage());
    if (tab.url() !== url) await tab.goto(url);
    await tab.bringToFront();
    // A tab in the background gets few frames, so the pop-up's buttons are pressed by keyboard.
    const press = (name) => popUp.getByRole('button', { name }).press('Enter');
    try {
      return await use({ person: new Person(tab), popUp, press });
    } finally {
      await browser.close();
      await chrome.send('Target.closeTarget', { targetId });
    }
  }

  /** Any event of a taught tab wakes the worker again within a tenth of a second, so polling can miss the stop. */
  async function stopWorker() {
    const popUp = (await chrome.tabs()).find(({ url }) => url.startsWith(origin));
    const { sessionId } = await chrome.send('Target.attachToTarget', { targetId: popUp.targetId, flatten: true });
    const statuses = () =>
      chrome.events
        .filter((event) => event.sessionId === sessionId)
        .flatMap(({ params }) => params.versions ?? [])
        .filter(({ scriptURL }) => scriptURL.startsWith(origin))
        .map(({ runningStatus }) => runningStatus);
    await chrome.send('ServiceWorker.enable', {}, sessionId);
    await eventually(() => statuses().at(-1) === 'running');
    const before = statuses().length;
    const { targetId } = await worker();
    expect(await chrome.send('Target.closeTarget', { targetId })).toEqual({ success: true });
    await eventually(() => statuses().slice(before).includes('stopped'));
    await chrome.send('Target.detachFromTarget', { sessionId });
  }

  async function pair() {
    const { code } = await wbt.json('extension');
    await inTab('about:blank', async ({ popUp, press }) => {
      await popUp.getByLabel('Pairing code').fill(code);
      await press('Pair');
      await popUp.getByText('Nothing waits for you').waitFor();
    });
    return code;
  }

  /** Ends Teach Mode, and gives the id of the draft. */
  async function draftOf({ popUp, press }) {
    await press('Stop Teach Mode');
    const link = popUp.getByRole('link', { name: /^The draft/ });
    await link.waitFor({ timeout: 120_000 });
    return /drf_\w+/.exec(await link.getAttribute('href'))[0];
  }

  return { chrome, origin, inTab, stopWorker, pair, draftOf };
}
