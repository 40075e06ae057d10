import { expect, inject, test } from 'vitest';
import { interpret } from '../../dist/teaching/demonstration/interpret.js';
import { definitionOf, submit, useSite, useWbt } from '../support/fixtures.js';
import { startSite } from '../support/site.js';
import { serveKit } from './build.js';
import { kitsWith } from './cases.js';
import { recorded } from './stand-in.js';

const wbt = useWbt({ settings: { step_seconds: 5 } });
const site = await useSite(startSite());

const kits = kitsWith({ receipt: 'a file' }).filter(({ page }) => inject('isInFull') || page === 'plain');

test.each(kits)('$kit: a demonstration of the whole form sends the same again', async ({ page, widgets }) => {
  const served = serveKit(site, page);
  const fills = widgets.flatMap(([, steps]) => steps).filter(({ value }) => value !== 'a file');
  const { pages, inputs } = interpret(await recorded(served.url, [...fills, submit('Save')]), false);
  const steps = pages.flatMap((one) => one.steps);
  const parameters = Object.fromEntries(inputs.map(({ name, example }) => [name, example]));
  const { status, message } = await wbt.tryOut(definitionOf('chore', steps, { inputs }), parameters);
  const [shown, repeated] = served.sent();
  expect({ status, repeated }, message).toEqual({ status: 'succeeded', repeated: shown });
  expect(steps.map((step) => step.do)).toEqual(['navigate', ...fills.map(() => 'fill'), 'submit']);
});
