import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { afterAll, expect } from 'vitest';
import { launch } from '../../dist/browser/launch.js';
import { lightBrowser } from './light-browser.js';
import { eventually } from './wbt.js';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };

/** The owner's browser. Call it at the top of a file. */
export async function useOwnersBrowser(wbt) {
  const browser = await launch(lightBrowser(), false);
  afterAll(() => browser.close());
  /** What the console's pages threw, or were refused by their own policy. */
  const faults = [];

  async function signedOut(options) {
    const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
    context.setDefaultTimeout(30_000);
    context.on('weberror', (error) => faults.push(error.error().message));
    context.on('console', (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
    return context.newPage();
  }

  async function open(id, options) {
    const page = await signedOut(options);
    await page.goto((await wbt.operate('console_link', { id })).url);
    await page.getByRole('navigation', { name: 'Sections' }).waitFor();
    await page.getByRole('heading', { level: 1 }).waitFor();
    return page;
  }

  const closeTabs = () => Promise.all(browser.contexts().map((context) => context.close()));
  return { signedOut, open, closeTabs, faults };
}

export async function accessibilityViolations(page) {
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(AXE);
  // Describing every element that passes would take longer than the checks.
  const violations = await page.evaluate(async () => (await axe.run({ resultTypes: ['violations'] })).violations);
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

/**
 * Checks with axe, and that nothing sticks out: at the page's size in the light, and at a phone's in the dark.
 * With SHOTS set to a folder, it saves a picture of each.
 */
export async function inspectScreen(page, name) {
  const { SHOTS } = process.env;
  const size = page.viewportSize();
  await page.getByText('Loading…').first().waitFor({ state: 'detached' });
  for (const [viewport, colorScheme] of [
    [PHONE.viewport, 'dark'],
    [size, 'light'],
  ]) {
    const screen = `${name}-${viewport.width}-${colorScheme}`;
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    expect.soft(await accessibilityViolations(page), screen).toEqual([]);
    expect
      .soft(await page.evaluate(() => document.documentElement.scrollWidth), screen)
      .toBeLessThanOrEqual(viewport.width);
    if (SHOTS) await page.screenshot({ path: join(SHOTS, `${screen}.png`), fullPage: true });
  }
}

/** The live view in a console page, once it shows a picture. `at` turns a point of the site into one of the screen. */
export async function liveView(page) {
  await page.locator('[data-phase=live]').waitFor();
  const canvas = page.locator('canvas');
  const at = async (x, y) => {
    const { left, top, scale } = await canvas.evaluate((element) => {
      const { left, top, width } = element.getBoundingClientRect();
      return { left, top, scale: width / element.width };
    });
    return [left + x * scale, top + y * scale];
  };
  return {
    at,
    click: async (x, y) => page.mouse.click(...(await at(x, y))),
    /** Waits until a point of the picture has this colour, give or take what JPEG does to it. */
    shows: (x, y, colour) =>
      eventually(async () => {
        const pixel = await canvas.evaluate(
          (element, [left, top]) => [...element.getContext('2d').getImageData(left, top, 1, 1).data],
          [x, y],
        );
        return colour.every((value, index) => Math.abs(pixel[index] - value) < 30);
      }, `the colour ${colour} at ${x}, ${y}`),
  };
}
