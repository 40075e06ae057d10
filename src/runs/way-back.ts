import { type Definition, stepsOf } from '../definition/definition.js';
import { stepsThrough } from '../definition/order.js';
import type { Step } from '../definition/steps.js';
import type { Execution } from '../engine/execution.js';
import { StepFailure } from '../engine/failure.js';
import { ListReturner } from '../engine/lists/return-to-list.js';
import { testOfMark } from '../engine/lists/row-identity.js';
import { restoreValues } from '../engine/page-values.js';
import { runStep } from '../engine/run-step.js';
import type { Run } from '../store/runs.js';
import { needsPage, nextStep, pageStepId, routeOf, stepsLeft } from './position.js';

/** Brings a run that begins in the middle, or with one row of a list, to the page that its next step needs. */

/** Those that are over by the run's checkpoint. */
export function stepsDone(definition: Definition, { checkpoint }: Run): Step[] {
  const last = checkpoint?.parts?.step_id ?? checkpoint?.after_step_id;
  return last === undefined ? [] : stepsThrough(stepsOf(definition), last);
}

/** After such a step, targets are no longer meant in the row of the list. */
export function leavesRow(step: Step): boolean {
  return ['click', 'navigate', 'press', 'submit'].includes(step.do);
}

/** Gives the steps that it took. */
export async function returnToPage(
  execution: Execution,
  definition: Definition,
  run: Run,
): Promise<Step[] | undefined> {
  const route = routeOf(run);
  const values = await execution.host.unseal(execution.values);
  if (!needsPage(nextStep(stepsLeft(definition, run), values), values)) return route;
  if (!route)
    throw new StepFailure('failed', 'The steps had to start over after a write, and its page cannot be opened again.');
  const saved = route.find((step) => run.writes.some(({ step_id }) => step_id === step.id));
  if (saved) throw new StepFailure('failed', `The steps had to start over, and step ${saved.id} may have saved.`);
  const mark = run.part?.row?.mark;
  for (const [index, step] of route.entries()) {
    if (step.do === 'collect' && mark) {
      await new ListReturner(execution, { step, route: route.slice(0, index) }, runStep).toRow(testOfMark(mark), false);
      execution.loop = { ...execution.loop, isInRow: true };
    } else {
      await runStep(execution, step).catch((error) => {
        if (error instanceof StepFailure) error.details.stepId ??= step.id;
        throw error;
      });
      const { after_step_id, held } = run.checkpoint ?? {};
      if (held && step.id === pageStepId(after_step_id)) await restoreValues(execution, held, step.id, runStep);
      if (leavesRow(step)) execution.loop = { ...execution.loop, isInRow: false };
    }
  }
  return route;
}
