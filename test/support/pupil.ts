import { expect } from 'vitest';
import { inspectScreen, liveView } from './console.js';

/**
 * The Teach section as a person uses it. A test cannot see the live picture, so it keeps a twin of the site's page, at
 * the same size, and points where the twin has an element.
 */
export class Pupil {
  constructor(tab, twin) {
    this.tab = tab;
    this.twin = twin;
    tab.setDefaultTimeout(90_000);
    this.now = tab.locator('.teach-now');
  }

  static async of(owner, options) {
    return new Pupil(await owner.open(undefined, options), await owner.signedOut());
  }

  visit(path) {
    return this.tab.goto(new URL(`#${path}`, this.tab.url()).href);
  }

  press(name, scope = this.tab) {
    return scope.getByRole('button', { name, exact: true }).click();
  }

  sees(text) {
    return this.tab.getByText(text).filter({ visible: true }).first().waitFor();
  }

  ready() {
    return this.tab.locator('.teach[data-busy=false] [data-pointing]').waitFor();
  }

  async start(url, name, { reads = false } = {}) {
    await this.visit(`/teach?url=${encodeURIComponent(url)}`);
    await this.tab.getByLabel('Name', { exact: true }).fill(name);
    await this.tab.getByLabel('What it does').fill(`The chore: ${name}.`);
    if (reads) await this.tab.getByLabel('Get data or files').check();
    await this.press('Start teaching');
    await this.ready();
  }

  /** Scrolls the live page, with the wheel, until it is where the twin is. */
  async scrollTo(element) {
    const depth = () => this.twin.evaluate(() => scrollY);
    const before = await depth();
    await element.evaluate((node) => node.scrollIntoView({ block: 'center', behavior: 'instant' }));
    await this.ready();
    const view = await liveView(this.tab);
    const [[x, y], [further]] = [await view.at(1200, 450), await view.at(1201, 450)];
    await this.tab.mouse.move(x, y);
    await this.tab.mouse.wheel(0, ((await depth()) - before) * (further - x));
  }

  async placeOf(element) {
    await this.ready();
    await this.tab.locator('canvas').scrollIntoViewIfNeeded();
    const { x, y, width, height } = await element.boundingBox();
    return (await liveView(this.tab)).at(x + Math.min(width / 2, 12), y + height / 2);
  }

  async hover(element, name) {
    await this.tab.mouse.move(...(await this.placeOf(element)));
    await this.tab.locator(`.live-outline[data-name="${name}"]`).first().waitFor();
  }

  async point(element, title) {
    await this.tab.mouse.click(...(await this.placeOf(element)));
    await this.now.getByRole('heading', { name: title }).waitFor();
  }

  /** Answers the form of what was pointed at, by its labels. */
  async answer(answers) {
    for (const [label, value] of Object.entries(answers)) {
      const control = this.now.getByLabel(label, { exact: true });
      if (typeof value === 'boolean') await control.setChecked(value);
      else if (await control.evaluate((node) => node.matches('select'))) await control.selectOption({ label: value });
      else await control.fill(value);
    }
  }

  async add(element, title, answers = {}) {
    await this.point(element, title);
    await this.answer(answers);
    await this.press('Add and try');
    await this.added();
  }

  async added() {
    await this.tab.locator('.teach[data-busy=false] .teach-now .notice:is(.good, .bad)').first().waitFor();
    expect(await this.now.innerText()).toContain('The step was added');
  }

  async publish() {
    await this.ready();
    await this.press('Publish');
    await this.sees(/ is published/);
  }

  inspect(name) {
    return inspectScreen(this.tab, `teach-${name}`);
  }
}
