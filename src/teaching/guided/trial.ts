import { withFindings } from '../../decide/lessons.js';
import { originsOf } from '../../definition/definition.js';
import { isWrite, type Step } from '../../definition/steps.js';
import type { Execution } from '../../engine/execution.js';
import { findingsOf } from '../../engine/undeclared.js';
import { requireSignedIn } from '../../engine/waiting.js';
import { type ActionContext, FailedCheck } from './action.js';
import type { Work } from './draft.js';
import { afterFailedStep, afterFailedSubmit, afterFailedUse } from './guidance.js';
import { endsInUnsentWrite } from './landings.js';
import { follow, lackOfData, readyPageFor, runLeg } from './legs.js';
import { branchWith, holds, isOfPage, stepsIn, testedSteps, wayThrough, wayTo } from './nesting.js';
import { checkOf, isPageFailure, PAGE_UNSEEN, reach } from './replay.js';
import { pinWriting } from './site-tools.js';
import { pinColumn } from './step-placement.js';
import { submitOnce } from './submission.js';
import { UseFailure } from './use-test.js';

/** The testing points of the steps that one call adds. */

export interface Trial {
  work: Work;
  added: Step[];
  skipsSubmit: boolean;
  /** The latest write that went through, and how many checks there were by then. The steps up to it are there for good. */
  kept?: { step: Step; checks: number; runId?: string };
}

function notTried(why: string): string {
  return `Not tried: ${why}. The WBT stays supervised until a run succeeds.`;
}

function obstacleTo(context: ActionContext, work: Work, step: Step): string | undefined {
  const needsLanding = isOfPage(work.definition, step) && step.do !== 'navigate' && step.do !== 'click';
  const isOnUnsentForm = needsLanding && endsInUnsentWrite(context, work, wayTo(work.definition, step.id));
  return isOnUnsentForm ? PAGE_UNSEEN : lackOfData(context, work, step);
}

async function send(context: ActionContext, trial: Trial, step: Step): Promise<undefined> {
  const { work } = trial;
  const writer = work.definition.account ?? originsOf(work.definition)[0] ?? '';
  const { verdict, runId, seen } = await context.services.writeQueue.run(writer, () => submitOnce(context, work, step));
  const ok = verdict === undefined || verdict.status === 'succeeded';
  context.checks.push(checkOf(context, step, ok, seen));
  if (!ok) throw new FailedCheck(afterFailedSubmit(verdict, runId), { errors: verdict.errors });
  work.marks[step.id] = verdict ? 'passed' : 'skipped';
  if (verdict) trial.kept = { step, checks: context.checks.length, runId };
  context.draftBrowser.accountSession.noteProgress();
}

async function run(context: ActionContext, trial: Trial, step: Step): Promise<Step[] | undefined> {
  const { work, skipsSubmit } = trial;
  const { seen, write, inner, isUntried, written } = await runLeg(
    context,
    work,
    step,
    skipsSubmit ? 'preview' : 'send',
  );
  const ready =
    step.do === 'call'
      ? 'The tool is there and the input fits.'
      : 'The button is there and every field holds its value.';
  work.marks[step.id] = isWrite(step) || isUntried ? 'skipped' : 'passed';
  context.checks.push(checkOf(context, step, true, write ? `${ready} Nothing was sent.` : seen));
  if (written) trial.kept = { step, checks: context.checks.length, runId: written.id };
  return inner;
}

/** Keeps what the step's page has shown. */
function learnFrom({ draftBrowser }: ActionContext, work: Work, step: Step): void {
  const { watch, notes } = draftBrowser.execution;
  const findings = findingsOf(watch, work.definition.wbt_type === 'getting_data');
  draftBrowser.learn(work, (patterns) => withFindings(patterns, findings));
  if (step.do !== 'each') pinColumn(step, notes.rowColumn);
  // Today's dates have shown the order, and tomorrow's may not.
  if (step.do === 'collect') step.date_order ??= notes.dateOrder;
}

/** Gives the steps that it leads into. */
async function tryStep(context: ActionContext, trial: Trial, step: Step): Promise<Step[] | undefined> {
  const { draftBrowser, checks } = context;
  const { work } = trial;
  const hasPage = isOfPage(work.definition, step);
  try {
    await readyPageFor(context, work, step);
    if (hasPage) {
      Object.assign(draftBrowser.execution.notes, { rowColumn: undefined, dateOrder: undefined });
      await pinWriting(draftBrowser.execution, work.definition, step);
    }
    const inner = await (isWrite(step) && !trial.skipsSubmit ? send : run)(context, trial, step);
    if (hasPage) learnFrom(context, work, step);
    return inner;
  } catch (error) {
    if (!isPageFailure(error)) throw error;
    checks.push(checkOf(context, step, false, error.seen));
    if (hasPage && !isWrite(step)) await requireSignedIn(draftBrowser.execution);
    const guidance = error instanceof UseFailure ? afterFailedUse(error.run) : afterFailedStep(error.details, step);
    throw new FailedCheck(guidance, error.details);
  }
}

/** After a new sign-in this starts over, from the last write that went through. */
async function tryRest(context: ActionContext, trial: Trial, first: Step): Promise<boolean> {
  const { draftBrowser, checks } = context;
  const { work, added } = trial;
  const { definition } = work;
  let ahead = trial.kept?.step;
  checks.length = trial.kept?.checks ?? 0;
  const way = ahead ? wayThrough(definition, ahead) : wayTo(definition, first.id);
  const filled = (): Execution['filled'] => (draftBrowser.isOpen ? draftBrowser.execution.filled : []);
  // The last box was filled before it was known that a key would follow.
  if ('key' in first && filled().at(-1)?.held?.wasEntered) draftBrowser.leave();
  const barrier = await reach(context, work, way);
  const filledBefore = [...filled()];
  const isOnPage = isOfPage(definition, first) && !isWrite(first) && !draftBrowser.wayBack && !way.at(-1)?.into;
  let lack: string | undefined;
  await follow(context, work, added, async (step) => {
    if (ahead) {
      const inner = step !== ahead && holds(step, ahead.id) ? stepsIn(step, branchWith(step, ahead.id)) : undefined;
      if (step === ahead) ahead = undefined;
      return inner;
    }
    const hasPage = isOfPage(definition, step);
    if (step.do === 'navigate') lack = undefined;
    const obstacle = barrier ?? (hasPage ? lack : undefined) ?? obstacleTo(context, work, step);
    if (hasPage && obstacle !== PAGE_UNSEEN) lack = obstacle;
    if (obstacle) {
      checks.push(checkOf(context, step, true, notTried(obstacle)));
      return undefined;
    }
    return tryStep(context, trial, step).catch((error) => {
      // A first step that found nothing has left the page as it was.
      const isFirstOnPage = error instanceof FailedCheck && step === first && isOnPage;
      if (isFirstOnPage && !draftBrowser.execution.session.activity.hasActed) {
        draftBrowser.execution.filled = filledBefore;
        draftBrowser.arriveAt(definition, way);
      }
      throw error;
    });
  });
  return !barrier && !lack;
}

export async function tryAll(context: ActionContext, trial: Trial): Promise<void> {
  const { draftBrowser } = context;
  const { work, added } = trial;
  const [first, last] = [added[0], added.at(-1)];
  if (!first || !last) return;
  for (const { id } of testedSteps(work.definition, added)) work.marks[id] = 'skipped';
  await draftBrowser.prepareIfNeeded(context, work);
  draftBrowser.isForReal = !trial.skipsSubmit;
  try {
    if (draftBrowser.isForReal) await draftBrowser.undoHolding();
    const hasArrived = await draftBrowser.signedIn(() => tryRest(context, trial, first));
    if (hasArrived) draftBrowser.arriveAt(work.definition, wayThrough(work.definition, last));
    else draftBrowser.leave();
  } finally {
    draftBrowser.isForReal = false;
  }
}
