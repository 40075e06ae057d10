import { NeedsSecret } from '../../accounts/accounts.js';
import { clip } from '../../base/text.js';
import { stepInWords } from '../../definition/sentences.js';
import { isWrite, type Step } from '../../definition/steps.js';
import { SignedOut, StepFailure } from '../../engine/failure.js';
import { open } from '../../engine/steps/navigate.js';
import { requireSignedIn } from '../../engine/waiting.js';
import type { Checkpoint, TestSubmission } from '../../store/records.js';
import { type ActionContext, type Check, FailedCheck } from './action.js';
import type { Work } from './draft.js';
import { requireExamples } from './examples.js';
import { setback } from './guidance.js';

/** Going through a draft's steps again. No write is ever sent here. */

export function isPageFailure(error: unknown): error is StepFailure {
  return error instanceof StepFailure && !(error instanceof SignedOut) && !(error instanceof NeedsSecret);
}

/** The testing point of a step that has just been tried in the draft's browser. */
export function checkOf({ draftBrowser }: ActionContext, step: Step, ok: boolean, seen: string): Check {
  const check = { step_id: step.id, ok, tested: stepInWords(step), seen };
  if (!ok || ['navigate', 'click', 'press'].includes(step.do)) return { ...check, url: draftBrowser.address };
  if (step.do !== 'collect' || (step.as !== 'list' && step.as !== 'table')) return check;
  const rows = [draftBrowser.execution.collected[step.name] ?? []].flat();
  const [first_row, last_row] = [...rows.slice(0, 1), ...rows.slice(1).slice(-1)].map((row) =>
    clip(JSON.stringify(row), 400),
  );
  return { ...check, first_row, last_row };
}

export function sentFor({ submissions }: ActionContext, work: Work, step: Step): TestSubmission | undefined {
  return submissions.get(work.submissions[step.id] ?? '')?.test_submission ?? undefined;
}

/** The page that a write has led to, and what had been collected by then. */
type Landing = Pick<Checkpoint, 'url' | 'collected'>;

export function landingOf(sent: TestSubmission | undefined): Landing {
  return { url: sent?.evidence?.returnUrl, collected: sent?.collected ?? {} };
}

export function landingAfter(context: ActionContext, work: Work, step: Step): Landing {
  const sent = sentFor(context, work, step);
  const checkpoint = context.draft.state.repair?.checkpoint;
  return !sent && checkpoint?.after_step_id === step.id ? checkpoint : landingOf(sent);
}

/** Opens the page that a test submission led to; false when there is none to go back to. */
export async function returnTo(
  { draftBrowser }: ActionContext,
  work: Work,
  { url, collected }: Landing,
): Promise<boolean> {
  if (!url) return false;
  draftBrowser.restart(work.definition, collected);
  draftBrowser.execution.session.beginActivity(false);
  await open(draftBrowser.execution, url);
  await requireSignedIn(draftBrowser.execution);
  return true;
}

/**
 * Runs steps up to each write, and goes on from the page that its test submission led to. Without such a page, the
 * steps that needed it are passed over. Returns a check for each step that was reached; the last may have failed.
 */
export async function walk(
  context: ActionContext,
  work: Work,
  steps: readonly Step[],
): Promise<{ checks: Check[]; failure?: StepFailure }> {
  requireExamples(
    work.definition,
    steps.filter((step) => step.do !== 'fill'),
  );
  const checks: Check[] = [];
  let footing: 'firm' | 'unsure' | 'lost' = 'firm';
  for (const step of steps) {
    if (step.do === 'navigate' && !isWrite(step)) footing = 'firm';
    if (footing === 'lost') continue;
    try {
      const { seen, write } = await context.draftBrowser.run(context, work.definition, step);
      checks.push(checkOf(context, step, true, seen));
      if (write) footing = (await returnTo(context, work, landingAfter(context, work, step))) ? 'firm' : 'unsure';
    } catch (error) {
      if (!isPageFailure(error)) throw error;
      // A page may not go on without what a test holds back.
      const { draftBrowser } = context;
      const wasHeld = error.details.cause === 'open_socket' || draftBrowser.execution.watch.stopped.length > 0;
      const isExcused = wasHeld && draftBrowser.execution.options.gate === 'holding';
      if (footing === 'firm' && !isExcused)
        return { checks: [...checks, checkOf(context, step, false, error.seen)], failure: error };
      footing = 'lost';
    }
  }
  return { checks };
}

/** Brings the draft's browser to where these steps end, by the shortest way. */
export async function reach(context: ActionContext, work: Work, steps: readonly Step[]): Promise<void> {
  const { draftBrowser } = context;
  if (draftBrowser.isAt(work.definition, steps)) return;
  const lastSent = steps.findLast((step) => landingAfter(context, work, step).url);
  draftBrowser.restart(work.definition);
  if (lastSent) await returnTo(context, work, landingAfter(context, work, lastSent));
  const { checks, failure } = await walk(context, work, steps.slice(lastSent ? steps.indexOf(lastSent) + 1 : 0));
  const failed = checks.at(-1);
  if (failure && failed) {
    context.checks.push(failed);
    const { details } = failure;
    throw new FailedCheck(setback('earlier_step_failed', { step_id: failed.step_id, cause: details.cause }), details);
  }
  draftBrowser.arriveAt(work.definition, steps);
}
