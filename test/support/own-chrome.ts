import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findBrowser } from '../../dist/browser/executable.js';
import { eventually } from './wbt.js';

/** A Chromium that stands for the owner's. The test is the person, and works it through a pipe of its own. */
export class OwnersChrome {
  events = [];
  replies = new Map();

  constructor(scratch) {
    this.folder = mkdtempSync(join(scratch, 'chrome-'));
    this.downloads = join(this.folder, 'downloads');
    mkdirSync(this.downloads);
    mkdirSync(join(this.folder, 'Default'));
    const preferences = { download: { default_directory: this.downloads } };
    writeFileSync(join(this.folder, 'Default/Preferences'), JSON.stringify(preferences));
  }

  /** With no options, it starts as it did last. */
  async start(options = this.options ?? {}) {
    const { args = ['--headless', '--remote-debugging-port=0'], env } = options;
    this.options = options;
    const portFile = join(this.folder, 'DevToolsActivePort');
    rmSync(portFile, { force: true });
    const quiet = [
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--password-store=basic',
    ];
    this.process = spawn(
      await findBrowser(process.env.WBT_BROWSER ?? ''),
      [...args, ...quiet, '--no-sandbox', '--remote-debugging-pipe', `--user-data-dir=${this.folder}`, 'about:blank'],
      { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'], env: { ...process.env, ...env } },
    );
    let unread = '';
    this.process.stdio[3].on('error', () => undefined);
    this.process.stdio[4].setEncoding('utf8').on('data', (data) => {
      const texts = (unread + data).split('\0');
      unread = texts.pop();
      for (const message of texts.map((text) => JSON.parse(text))) {
        if (message.id) this.replies.get(message.id)(message.result ?? message.error);
        else this.events.push(message);
      }
    });
    await eventually(() => existsSync(portFile) && readFileSync(portFile, 'utf8').includes('/devtools'));
    return this;
  }

  send(method, params = {}, sessionId = undefined) {
    const id = this.replies.size + 1;
    this.process.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    return new Promise((resolve) => this.replies.set(id, resolve));
  }

  async tabs() {
    const { targetInfos } = await this.send('Target.getTargets');
    return targetInfos.filter(({ type }) => type === 'page');
  }

  async addresses() {
    return (await this.tabs()).map(({ url }) => url).sort();
  }

  async openTab(url) {
    return this.enter(await this.send('Target.createTarget', { url }));
  }

  async tabShowing(part) {
    return this.enter(await eventually(async () => (await this.tabs()).find(({ url }) => url.includes(part))));
  }

  async enter({ targetId }) {
    const { sessionId } = await this.send('Target.attachToTarget', { targetId, flatten: true });
    const send = (method, params) => this.send(method, params, sessionId);
    const run = async (expression) => {
      const options = { expression, awaitPromise: true, returnByValue: true, userGesture: true };
      return (await send('Runtime.evaluate', options)).result?.value;
    };
    await send('Page.enable');
    await eventually(() => run('location.protocol !== "about:" && document.readyState === "complete"'));
    const heard = (method) => this.events.some((event) => event.sessionId === sessionId && event.method === method);
    const close = async () => {
      await this.send('Target.closeTarget', { targetId });
      await eventually(async () => (await this.tabs()).every((tab) => tab.targetId !== targetId));
    };
    const click = async (x, y) => {
      for (const type of ['mousePressed', 'mouseReleased'])
        await send('Input.dispatchMouseEvent', { type, x, y, button: 'left', clickCount: 1 });
    };
    return { targetId, send, run, heard, click, close };
  }

  async stop() {
    if (this.process.exitCode !== null || this.process.signalCode) return;
    void this.send('Browser.close');
    await once(this.process, 'exit');
  }
}
