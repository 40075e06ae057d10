import { chmodSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, inject } from 'vitest';
import { findBrowser } from '../../dist/browser/executable.js';
import { lightBrowser } from './light-browser.js';
import { freePort } from './ports.js';
import { eventually } from './wbt.js';

/** A program for WBT_BROWSER, whose pages a test can reach with a mouse and a keyboard as a person reaches a window. */
export async function reachableBrowser() {
  const port = await freePort();
  const path = join(mkdtempSync(join(inject('scratch'), 'browser-')), 'chromium');
  writeFileSync(path, `#!/bin/sh\nexec "${await findBrowser(lightBrowser())}" --remote-debugging-port=${port} "$@"\n`);
  chmodSync(path, 0o755);
  return { path, url: `http://127.0.0.1:${port}` };
}

async function barButton(page, name) {
  // The page may be an earlier draft's, which is closed to make room for this one.
  const cdp = await page
    .context()
    .newCDPSession(page)
    .catch(() => undefined);
  if (!cdp) return undefined;
  try {
    const { root } = await cdp.send('DOM.getDocument', { depth: 0 });
    const { nodes } = await cdp.send('Accessibility.queryAXTree', {
      nodeId: root.nodeId,
      accessibleName: name,
      role: 'button',
    });
    const { model } = await cdp.send('DOM.getBoxModel', { backendNodeId: nodes.at(-1).backendDOMNodeId });
    return [model.content[0] + 4, model.content[1] + 4];
  } catch {
    return undefined;
  } finally {
    await Promise.allSettled([cdp.detach()]);
  }
}

/** Shows a chore with real pointer and key events alone. */
export class Person {
  constructor(page) {
    this.page = page;
  }

  /** Sits down at the page that is being recorded. */
  static async at(browserUrl) {
    const browser = await chromium.connectOverCDP(browserUrl);
    const [context] = browser.contexts();
    context.setDefaultTimeout(30_000);
    // With no listener, Playwright would dismiss dialogs.
    context.on('dialog', () => undefined);
    const page = await eventually(async () => {
      for (const other of context.pages()) if (await barButton(other, 'Move the bar')) return other;
    });
    return Object.assign(new Person(page), { leave: () => browser.close() });
  }

  locate(what) {
    return typeof what === 'string' ? this.page.locator(what) : what;
  }

  async click(what, options) {
    await this.locate(what).first().click(options);
  }

  async follow(name, scope = this.page) {
    await Promise.all([this.page.waitForNavigation(), scope.getByRole('link', { name, exact: true }).first().click()]);
  }

  /** Clicks or presses a key, and waits for the next page. */
  async send(what) {
    await Promise.all([this.page.waitForNavigation(), what === 'Enter' ? this.press(what) : this.click(what)]);
  }

  async type(what, text) {
    await this.click(what);
    await this.press('Control+a');
    await this.page.keyboard.type(text);
  }

  /** A native list takes the first letters of an option. */
  async choose(what, letters) {
    await this.locate(what).focus();
    await this.page.keyboard.type(letters);
  }

  press(key) {
    return this.page.keyboard.press(key);
  }

  placeOfBar(name) {
    return eventually(() => barButton(this.page, name), `the bar has "${name}"`);
  }

  async bar(name) {
    await this.page.mouse.click(...(await this.placeOfBar(name)));
  }

  async mark(button, what) {
    await this.bar(button);
    await this.click(what);
  }
}

/** Has an agent ask for a demonstration, gives it with `show`, and returns the creator's reply. */
export async function demonstrated(agent, browser, args, show, action = 'demonstrate') {
  const answer = ({ id }) => agent.wbt.operate('wbt_answer', { request_id: id, decision: 'approve' });
  if (args.url) agent.draftId = undefined;
  let reply = await agent.create(action, args);
  while (reply.running || (reply.request && reply.request.kind !== 'takeover')) {
    if (reply.request) await answer(reply.request);
    reply = await agent.create(action, args);
  }
  expect(reply.request?.demonstration, JSON.stringify(reply)).toBe('live_view');
  const person = await Person.at(browser.url);
  await show(person);
  await person.bar('Done');
  await person.leave();
  await agent.call('wbt_requests', { request_id: reply.request.id, wait_seconds: 30 });
  do {
    if (reply.request && reply.request.kind !== 'takeover') await answer(reply.request);
    reply = await agent.create(action, args);
  } while (reply.running || reply.request);
  return reply;
}

export const stepsIn = ({ draft }) => draft.pages.flatMap(({ steps }) => steps).map(({ id, test, ...step }) => step);
