import { afterAll, expect, inject, test } from 'vitest';
import { recordSession } from '../../dist/browser/recording/in-session.js';
import { newExecution } from '../../dist/engine/execution.js';
import { RequestWatch } from '../../dist/engine/request-watch.js';
import { runStep } from '../../dist/engine/run-step.js';
import { interpret } from '../../dist/teaching/demonstration/interpret.js';
import { browsersWith, openRules } from '../support/browser-sessions.js';
import { definitionOf, submit, useSite, useWbt } from '../support/fixtures.js';
import { startSite } from '../support/site.js';
import { serveKit } from './build.js';
import { kitsWith } from './cases.js';

const wbt = useWbt({ settings: { step_seconds: 5 } });
const site = await useSite(startSite());
const browsers = browsersWith({});

afterAll(() => browsers.close());

/** The engine stands in for the person: it works a widget with real clicks and keys, of which the recorder knows nothing. */
async function recorded(url, steps) {
  const session = await browsers.open(false);
  session.rules = openRules();
  // Tall enough that the recorder's bar lies below the form.
  await session.tab.main.cdp.send('Emulation.setDeviceMetricsOverride', {
    width: 1280,
    height: 1600,
    deviceScaleFactor: 1,
    mobile: false,
  });
  await session.tab.goto(url, 30_000);
  const host = { mayAct: async () => true, beforeWrite: async () => 'send' };
  const execution = newExecution({ session, host, watch: new RequestWatch(session), patienceMs: 5000 }, {});
  const { entries } = await recordSession(session, async () => {
    for (const step of steps) {
      const show = () => runStep(execution, { ...step, id: 'shown' });
      // Recording holds each click up, and a list can redraw or open late under it. A person would click beside it and try again.
      await show().catch(async (error) => {
        if (step.do !== 'fill') throw error;
        await session.tab.pointer.moveTo({ x: 5, y: 5 });
        await session.tab.pointer.click({});
        await show();
      });
    }
  });
  await session.close();
  return entries;
}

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
