import { Gone } from '../../browser/cdp.js';
import { waitUntilIdle } from '../../browser/idle.js';
import type { Click } from '../../browser/pointer.js';
import { isWrite, type Step } from '../../definition/steps.js';
import { longForm, type Target } from '../../definition/target.js';
import { referencesIn } from '../../definition/template.js';
import { clickOn, pointAt } from '../clicking.js';
import type { Action, Execution, Preparation } from '../execution.js';
import { StepFailure } from '../failure.js';
import { whereabouts } from '../frames.js';
import { locateFor } from '../locate.js';
import { requireSignedIn } from '../waiting.js';

/** Waits out a click or key that is not a write, and says where it led. */
export async function aftermath(execution: Execution, step: Step): Promise<string> {
  if (isWrite(step)) return '';
  const { session } = execution;
  await waitUntilIdle(session);
  // A search has done its work, and its box may be emptied now.
  execution.filled = execution.filled.filter(({ held }) => !held?.isSearch);
  execution.watch.typed.endSearch();
  const page = session.stepTraffic.findLast(({ isTop }) => isTop);
  if (page || session.activity.requests > 0) await requireSignedIn(execution);
  if (page?.failure && page.failure !== 'net::ERR_ABORTED') {
    throw new StepFailure('failed', `It led to ${page.url}, which could not be opened (${page.failure}).`);
  }
  const place = await whereabouts(execution);
  const status = page?.status ?? 200;
  if (status >= 400)
    throw new StepFailure(status >= 500 ? 'failed' : 'broken', `It led to ${place}, with HTTP ${status}.`);
  return `Now at ${place}.`;
}

export async function prepareClick(
  execution: Execution,
  step: Step,
  target: Target,
  click: Click = {},
): Promise<Action> {
  const purpose = step.do === 'submit' ? 'submit' : 'click';
  let element = await locateFor(execution, step, target, purpose);
  if (isWrite(step)) await pointAt(execution, element, `The ${element.summary}`);
  return async () => {
    // What a click on one record sends is about that record, though it names what was searched for.
    if (referencesIn(target).length > 0 || longForm(target).row !== undefined || isWrite(step))
      execution.watch.typed.endSearch();
    try {
      await clickOn(execution, element, `The ${element.summary}`, click);
    } catch (error) {
      // Reading the fields back can make a form redraw its button.
      if (!(error instanceof Gone) || execution.session.activity.hasActed) throw error;
      element = await locateFor(execution, step, target, purpose);
      await clickOn(execution, element, `The ${element.summary}`, click);
    }
    return `Clicked the ${element.summary}. ${await aftermath(execution, step)}`;
  };
}

export const click: Preparation<'click'> = (execution, step) => prepareClick(execution, step, step.target, step);

export const hover: Preparation<'hover'> = async (execution, step) => {
  const element = await locateFor(execution, step, step.target, 'click');
  return async () => {
    await pointAt(execution, element, `The ${element.summary}`);
    await waitUntilIdle(execution.session);
    return `The pointer is on the ${element.summary}.`;
  };
};
