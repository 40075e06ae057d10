import { Gone } from '../../browser/cdp.js';
import type { Click } from '../../browser/pointer.js';
import { isWrite, type Step } from '../../definition/steps.js';
import type { Target } from '../../definition/target.js';
import { referencesIn } from '../../definition/template.js';
import { clickOn, pointAt } from '../clicking.js';
import { canDetour, detour, noteWay } from '../detour.js';
import type { Action, Execution, Preparation } from '../execution.js';
import { isPageFailure, StepFailure } from '../failure.js';
import { whereabouts } from '../frames.js';
import { queryOf } from '../locate.js';
import { locateFor } from '../locate-step.js';
import { recall } from '../memory.js';
import { untilReady } from '../readiness.js';
import { requireSignedIn } from '../waiting.js';

/** Waits out a click or key that is not a write, and says where it led. */
export async function aftermath(execution: Execution, step: Step): Promise<string> {
  if (isWrite(step)) return '';
  const { session } = execution;
  await untilReady(execution, step);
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
    const { row, find, isRecord } = queryOf(target, purpose, execution.values);
    const record = row ?? (isRecord ? find : undefined);
    if (referencesIn(target).length > 0 || row !== undefined || isWrite(step)) execution.watch.typed.endSearch();
    try {
      if (record !== undefined && !isWrite(step)) await element.frame.call('noteOpening', element.ref, record);
      await clickOn(execution, element, `The ${element.summary}`, click);
    } catch (error) {
      // Reading the fields back can make a form redraw its button.
      if (!(error instanceof Gone) || execution.session.activity.hasActed) throw error;
      element = await locateFor(execution, step, target, purpose);
      await clickOn(execution, element, `The ${element.summary}`, click);
    }
    const seen = await aftermath(execution, step);
    noteWay(execution, step, element);
    return `Clicked the ${element.summary}. ${seen}`;
  };
}

export const click: Preparation<'click'> = async (execution, step) => {
  // A link that has been gone before is not waited for again.
  const { patienceMs } = execution;
  if (recall(execution, step)?.by_address && canDetour(execution, step)) execution.patienceMs = 0;
  const [usual] = await Promise.allSettled([prepareClick(execution, step, step.target, step)]);
  execution.patienceMs = patienceMs;
  if (usual.status === 'fulfilled') return usual.value;
  const isMissing = isPageFailure(usual.reason) && usual.reason.status === 'broken' && usual.reason.details.nearest;
  if (!isMissing || !canDetour(execution, step)) throw usual.reason;
  return async () => {
    if (!(await detour(execution, step))) throw usual.reason;
    return aftermath(execution, step);
  };
};

export const hover: Preparation<'hover'> = async (execution, step) => {
  const element = await locateFor(execution, step, step.target, 'click');
  return async () => {
    execution.session.unsettledSince = performance.now();
    await pointAt(execution, element, `The ${element.summary}`);
    await untilReady(execution, step);
    return `The pointer is on the ${element.summary}.`;
  };
};
