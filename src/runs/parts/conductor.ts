import { withoutSealed } from '../../base/masking.js';
import type { Definition } from '../../definition/definition.js';
import { stepInWords } from '../../definition/sentences.js';
import type { Step } from '../../definition/steps.js';
import { render } from '../../definition/template.js';
import { asFailure } from '../../engine/failure.js';
import type { Checkpoint, Outcome } from '../../store/records.js';
import { putScreenshot, type Run, screenshotOf } from '../../store/runs.js';
import { openValues } from '../../vault/sealed-values.js';
import type { Dispatcher } from '../dispatcher.js';
import { needsBrowser, nextStep, ownWrites, routeOf, stepsLeft, stepUnderWay, valuesOf } from '../position.js';
import { unlessSentBefore } from '../restored/lost-writes.js';
import { HANDED_ON, outcomeOfFailure, type RunSteps, type StepsResult } from '../run-recorder.js';
import { dataOf, successOf } from '../success.js';
import type { Conducting, StepEnd } from './conducting.js';
import { PartRuns } from './part-runs.js';
import { RowLoop } from './row-loop.js';
import { conductUse } from './use-step.js';

/** Takes a run through the steps that need no browser of its own: those that run parts, and its end. */

/** The step that the conductor takes next, `end`, or undefined if it is the browser's turn. */
async function conductedStep(
  { services }: Dispatcher,
  definition: Definition,
  run: Run,
): Promise<Step | 'end' | undefined> {
  const values = await openValues(services.vault, valuesOf(run)).catch(() => valuesOf(run));
  const step = nextStep(stepsLeft(definition, run), values);
  if (step) return needsBrowser(step, values) ? undefined : step;
  return definition.verify.length > 0 && ownWrites(run).length > 0 ? undefined : 'end';
}

function conductStep(conducting: Conducting, step: Step): Promise<StepEnd> {
  if (step.do === 'use') return conductUse(conducting, step);
  if (step.do === 'each') return new RowLoop(conducting, step).conduct();
  throw new Error(`A ${step.do} step runs no parts.`);
}

async function ending({ parts }: Conducting, step: Step, outcome: Outcome, shown?: Run): Promise<StepsResult> {
  const { db } = parts.dispatcher.services;
  const picture = shown && (await screenshotOf(db, shown.id));
  if (picture) await putScreenshot(db, parts.parent.id, picture);
  const data = dataOf({ ...parts.parent.checkpoint?.collected, ...outcome.data });
  return { outcome: { ...outcome, step_id: outcome.step_id ?? step.id, data } };
}

/** Undefined when the step is done. */
async function take(conducting: Conducting, step: Step): Promise<StepsResult | undefined> {
  const { parts } = conducting;
  const { recorder } = parts;
  const before: Checkpoint = { collected: {}, ...parts.parent.checkpoint };
  if (stepUnderWay(parts.parent) !== step.id)
    await recorder.update({ checkpoint: { ...before, parts: { step_id: step.id, route: routeOf(parts.parent) } } });
  await parts.requireLeave();
  const did = stepInWords(step.do === 'each' ? { ...step, steps: [] } : step);
  const end = await recorder.logged(step.id, () => conductStep(conducting, step), {
    done: (result) => {
      if ('question' in result) return undefined;
      return 'outcome' in result
        ? { did, ok: result.outcome.status === 'previewed', seen: result.outcome.message }
        : { did, ok: true, seen: result.said?.message ?? 'It has succeeded.' };
    },
    failed: (error) => ({ did, ok: false, seen: asFailure(error).message }),
  });
  if ('question' in end) return end;
  if ('outcome' in end) return ending(conducting, step, end.outcome, end.shown);
  const place = { step_id: step.id, route: routeOf(parts.parent), is_done: true } as const;
  const checkpoint = { ...before, ...end.said, collected: { ...before.collected, ...end.collected }, parts: place };
  const { lists = [] } = end;
  const others = (parts.parent.lists ?? []).filter((old) => !lists.some(({ step }) => step.name === old.step.name));
  await recorder.update({ checkpoint, lists: [...others, ...lists] });
  return undefined;
}

async function conduct(conducting: Conducting): Promise<StepsResult> {
  const { definition, parts } = conducting;
  for (;;) {
    const run = parts.parent;
    const step = await conductedStep(parts.dispatcher, definition, run);
    if (step === undefined) return HANDED_ON;
    if (step === 'end' || step.do === 'stop') {
      const words =
        step === 'end' ? undefined : render(step.message ?? 'There was nothing to do.', withoutSealed(valuesOf(run)));
      const lists = run.lists ?? [];
      return { outcome: successOf(definition, run, run.checkpoint?.collected ?? {}, lists, words), lists };
    }
    const result = await take(conducting, step);
    if (result) return result;
  }
}

/** Undefined if it is the browser's turn. */
export async function conductedSteps(
  dispatcher: Dispatcher,
  run: Run,
  definition: Definition,
): Promise<RunSteps | undefined> {
  if (!(await conductedStep(dispatcher, definition, run))) return undefined;
  const steps: RunSteps = async (recorder) => {
    try {
      return await conduct({ definition, parts: new PartRuns(dispatcher, recorder) });
    } catch (error) {
      // The next server goes on with it.
      if (dispatcher.stopping.aborted) return HANDED_ON;
      const now = await dispatcher.get(run.id);
      const data = dataOf(now.checkpoint?.collected ?? {});
      return { outcome: { ...outcomeOfFailure(now, error), step_id: stepUnderWay(now), data } };
    }
  };
  return unlessSentBefore(dispatcher.services, steps, definition);
}
