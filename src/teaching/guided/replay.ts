import { NeedsSecret } from '../../accounts/accounts.js';
import { clip } from '../../base/text.js';
import { stepWithId } from '../../definition/order.js';
import { stepInWords } from '../../definition/sentences.js';
import { isWrite, type Step } from '../../definition/steps.js';
import { SignedOut, StepFailure } from '../../engine/failure.js';
import { type ActionContext, type Check, FailedCheck } from './action.js';
import type { Work } from './draft.js';
import { requireExamples } from './examples.js';
import { setback } from './guidance.js';
import { courseOf, landingAfter, returnTo } from './landings.js';
import { follow, lackOfData, readyPageFor, runLeg } from './legs.js';
import { branchWith, entered, holds, isOfPage, isRowLoop, type Leg, stepsIn } from './nesting.js';
import { resumeRow } from './row-entry.js';

/** Going through a draft's steps again. No write is ever sent here. */

export const PAGE_UNSEEN = 'it needs the page after a submit that this draft has not sent';

export function isPageFailure(error: unknown): error is StepFailure {
  return error instanceof StepFailure && !(error instanceof SignedOut) && !(error instanceof NeedsSecret);
}

/** The testing point of a step that has just been tried in the draft's browser. */
export function checkOf({ draftBrowser, draft }: ActionContext, step: Step, ok: boolean, seen: string): Check {
  const isOpened = step.do === 'if' || isRowLoop(draft.state.work.definition, step);
  const check = { step_id: step.id, ok, tested: stepInWords(isOpened ? entered(step, 'steps') : step), seen };
  if (!ok || ['navigate', 'click', 'press'].includes(step.do)) return { ...check, url: draftBrowser.address };
  if (step.do !== 'collect' || (step.as !== 'list' && step.as !== 'table')) return check;
  const rows = [draftBrowser.execution.collected[step.name] ?? []].flat();
  const [first_row, last_row] = [...rows.slice(0, 1), ...rows.slice(1).slice(-1)].map((row) =>
    clip(JSON.stringify(row), 400),
  );
  return { ...check, first_row, last_row };
}

export interface Walk {
  /** One for each step that was tried; the last may have failed. */
  checks: Check[];
  failure?: StepFailure;
  /** Why the way could not go into one of its loops or branches. */
  barrier?: string;
  /** Why a step on the last page was left out, so that the page is not as a run would have it. */
  gap?: string;
}

/** Passes over a leg on the way to the write whose page the walk begins at. */
function passOver(context: ActionContext, work: Work, leg: Leg, write: Step): Step[] | undefined {
  const step = stepWithId(work.definition, leg.id) ?? leg;
  if (!holds(step, write.id)) return undefined;
  if (step.do === 'each') resumeRow(context, work, step);
  return stepsIn(step, branchWith(step, write.id));
}

/** A page may not go on without what a test holds back. */
function isExcused({ draftBrowser }: ActionContext, error: StepFailure): boolean {
  const { watch, options } = draftBrowser.execution;
  return (error.details.cause === 'open_socket' || watch.stopped.length > 0) && options.gate === 'holding';
}

/**
 * Runs steps up to each write, and goes on from the page that its test submission led to. Without such a page, the
 * steps that needed it are passed over. With `after`, it begins at the page of that write.
 */
export async function walk(
  context: ActionContext,
  work: Work,
  way: readonly Leg[],
  { after, manner = 'recall' }: { after?: Step; manner?: 'test' | 'recall' } = {},
): Promise<Walk> {
  const { definition } = work;
  const left = way.slice(
    Math.max(
      0,
      way.findIndex((leg) => holds(leg, after?.id)),
    ),
  );
  requireExamples(
    definition,
    left.filter((leg) => leg.do !== 'fill' && leg.id !== after?.id),
  );
  const result: Walk = { checks: [] };
  let ahead = after;
  let footing: 'firm' | 'unsure' | 'lost' = 'firm';

  async function attempt(leg: Leg): Promise<Step[] | undefined> {
    await readyPageFor(context, work, leg);
    const { seen, write, inner, isUntried } = await runLeg(context, work, leg, manner);
    if (!isUntried) result.checks.push(checkOf(context, leg, true, seen));
    if (write) footing = (await returnTo(context, work, landingAfter(context, work, leg))) ? 'firm' : 'unsure';
    if (leg.into && !inner)
      result.barrier = leg.do === 'if' ? 'the examples lead to the other branch' : 'its loop has no row to try now';
    return inner;
  }

  await follow(context, work, way, async (leg) => {
    if (result.failure || result.barrier) return undefined;
    if (ahead && ahead.id !== leg.id) return passOver(context, work, leg, ahead);
    if (ahead) {
      ahead = undefined;
      await returnTo(context, work, landingAfter(context, work, leg));
      return undefined;
    }
    if (leg.do === 'navigate' && !isWrite(leg)) [footing, result.gap] = ['firm', undefined];
    const needsPage = isOfPage(definition, leg);
    const lack = footing === 'lost' && needsPage ? PAGE_UNSEEN : lackOfData(context, work, leg);
    if (lack && leg.into) result.barrier = lack;
    if (lack && needsPage && footing !== 'lost') [footing, result.gap] = ['lost', lack];
    if (lack) return undefined;
    return attempt(leg).catch((error) => {
      if (!isPageFailure(error)) throw error;
      if (leg.do === 'use' || (footing === 'firm' && !(needsPage && isExcused(context, error)))) {
        result.checks.push(checkOf(context, leg, false, error.seen));
        result.failure = error;
      } else if (leg.into) result.barrier = PAGE_UNSEEN;
      footing = 'lost';
      return undefined;
    });
  });
  return result;
}

/** Brings the draft's browser to where this way ends, by the shortest route. Says why, if the examples cannot get there. */
export async function reach(context: ActionContext, work: Work, way: readonly Leg[]): Promise<string | undefined> {
  const { draftBrowser } = context;
  if (draftBrowser.isAt(work.definition, way)) return undefined;
  const after = courseOf(context, work, way, true).findLast((step) => landingAfter(context, work, step).url);
  draftBrowser.restart(work.definition);
  const { checks, failure, gap, barrier = gap } = await walk(context, work, way, { after });
  const failed = checks.at(-1);
  if (failure && failed) {
    context.checks.push(failed);
    const { details } = failure;
    throw new FailedCheck(setback('earlier_step_failed', { step_id: failed.step_id, cause: details.cause }), details);
  }
  // Where a row begins depends on its first step, which may be about to change.
  if (!barrier && !way.at(-1)?.into) draftBrowser.arriveAt(work.definition, way);
  return barrier;
}
