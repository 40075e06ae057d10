import { afterAll } from 'vitest';
import { recordSession } from '../../dist/browser/recording/in-session.js';
import { newExecution } from '../../dist/engine/execution.js';
import { RequestWatch } from '../../dist/engine/request-watch.js';
import { runStep } from '../../dist/engine/run-step.js';
import { browsersWith, openRules } from '../support/browser-sessions.js';

const browsers = browsersWith({});

afterAll(() => browsers.close());

/** The engine stands in for the person: it works a widget with real clicks and keys, of which the recorder knows nothing. */
export async function recorded(url, steps, isOfOneField = false, before = []) {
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
  execution.options = { gate: 'open', steps: steps.map((step, index) => ({ ...step, id: `s${index}` })) };
  for (const step of before) await runStep(execution, { ...step, id: 'before' });
  async function showAll() {
    for (const step of execution.options.steps) {
      // Recording holds each click up, and a list can redraw or open late under it. A person would click beside it and try again.
      await runStep(execution, step).catch(async (error) => {
        if (step.do !== 'fill') throw error;
        await session.tab.pointer.moveTo({ x: 5, y: 5 });
        await session.tab.pointer.click({});
        await runStep(execution, step);
      });
    }
  }
  const { entries } = await recordSession(session, showAll, isOfOneField).finally(() => session.close());
  return entries;
}
