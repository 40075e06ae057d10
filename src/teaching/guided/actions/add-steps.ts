import { WbtError } from '../../../base/errors.js';
import { fingerprint } from '../../../base/json.js';
import { withFindings } from '../../../decide/lessons.js';
import { originsOf, stepsOf } from '../../../definition/definition.js';
import { isWrite, type Step } from '../../../definition/steps.js';
import { findingsOf } from '../../../engine/undeclared.js';
import { requireSignedIn } from '../../../engine/waiting.js';
import { type Action, type ActionContext, type ActionResult, FailedCheck } from '../action.js';
import { guided } from '../agent-advice.js';
import { commit, copyOf, saveDraft, type Work } from '../draft.js';
import { mergeInputs, requireExamples, requireSound } from '../examples.js';
import { afterFailedStep, afterFailedSubmit, progressOf } from '../guidance.js';
import { checkOf, isPageFailure, reach, sentFor } from '../replay.js';
import { pinWriting } from '../site-tools.js';
import { endsInUnsentWrite, pinColumn, place, stepsBefore } from '../step-placement.js';
import { submitOnce } from '../submission.js';
import { proposeVerify } from '../verify-proposal.js';
import { replaceVerifyStep } from './set.js';

interface Trial {
  work: Work;
  added: Step[];
  /** How many of `added` are settled for good: those up to a write that went through. */
  kept: number;
  runId?: string;
}

async function tryStep(context: ActionContext, trial: Trial, step: Step, skipSubmit: boolean): Promise<void> {
  const { work } = trial;
  const report = (ok: boolean, seen: string): void => void context.checks.push(checkOf(context, step, ok, seen));
  if (
    step.do !== 'navigate' &&
    step.do !== 'click' &&
    endsInUnsentWrite(context, work, stepsBefore(work.definition, step, 0))
  ) {
    work.marks[step.id] = 'skipped';
    report(
      true,
      'Not tried: it needs the page after a submit that this draft has not sent. The WBT stays supervised until a run succeeds.',
    );
    return;
  }
  Object.assign(context.draftBrowser.execution.notes, { rowColumn: undefined, dateOrder: undefined });
  try {
    await pinWriting(context.draftBrowser.execution, work.definition, step);
    if (!isWrite(step) || skipSubmit) {
      const { seen, write } = await context.draftBrowser.run(context, work.definition, step);
      const ready =
        step.do === 'call'
          ? 'The tool is there and the input fits.'
          : 'The button is there and every field holds its value.';
      work.marks[step.id] = isWrite(step) ? 'skipped' : 'passed';
      report(true, write ? `${ready} Nothing was sent.` : seen);
      return;
    }
    const writer = work.definition.account ?? originsOf(work.definition)[0] ?? '';
    const { verdict, runId, seen } = await context.services.writeQueue.run(writer, () =>
      submitOnce(context, work, step),
    );
    const ok = verdict === undefined || verdict.status === 'succeeded';
    report(ok, seen);
    if (!ok) throw new FailedCheck(afterFailedSubmit(verdict, runId), { errors: verdict.errors });
    work.marks[step.id] = verdict ? 'passed' : 'skipped';
    if (verdict) Object.assign(trial, { kept: trial.added.indexOf(step) + 1, runId });
    context.draftBrowser.accountSession.noteProgress();
  } catch (error) {
    if (!isPageFailure(error)) throw error;
    report(false, error.seen);
    throw new FailedCheck(afterFailedStep(error.details, step), error.details);
  }
}

async function tryAll(context: ActionContext, trial: Trial, at: number, skipSubmit: boolean): Promise<void> {
  const { draftBrowser, checks } = context;
  const { work, added } = trial;
  await draftBrowser.accountSession.signedIn(async () => {
    // After a new sign-in this starts over, from the last write that went through.
    checks.length = trial.kept;
    const before = stepsBefore(work.definition, added[trial.kept], at + added.length);
    const next = added[trial.kept];
    // The last box was filled before it was known that a key would follow.
    if (next && 'key' in next && draftBrowser.execution.filled.at(-1)?.held?.wasEntered) draftBrowser.leave();
    await reach(context, work, before);
    const filledBefore = [...draftBrowser.execution.filled];
    for (const step of added.slice(trial.kept)) {
      try {
        await tryStep(context, trial, step, skipSubmit);
        const findings = findingsOf(draftBrowser.execution.watch, work.definition.wbt_type === 'getting_data');
        draftBrowser.learn(work, (patterns) => withFindings(patterns, findings));
        if (step.do !== 'each') pinColumn(step, draftBrowser.execution.notes.rowColumn);
        // Today's dates have shown the order, and tomorrow's may not.
        if (step.do === 'collect') step.date_order ??= draftBrowser.execution.notes.dateOrder;
      } catch (error) {
        if (!(error instanceof FailedCheck) || isWrite(step)) throw error;
        await requireSignedIn(draftBrowser.execution);
        // A first step that found nothing has left the page as it was.
        if (step === added[0] && !draftBrowser.execution.session.activity.hasActed) {
          draftBrowser.execution.filled = filledBefore;
          draftBrowser.arriveAt(work.definition, before);
        }
        throw error;
      }
    }
  });
  draftBrowser.arriveAt(work.definition, stepsBefore(work.definition, undefined, at + added.length));
}

/** A write that went through cannot be taken back, so it stays in the draft although a later step failed. */
async function keepThroughWrite(context: ActionContext, { work, added, kept }: Trial): Promise<void> {
  const dropped = added.slice(kept);
  for (const page of work.definition.pages) page.steps = page.steps.filter((step) => !dropped.includes(step));
  for (const { id } of dropped) delete work.marks[id];
  await commit(context, work, `Added the steps up to ${added[kept - 1]?.id}.`);
}

async function offerVerify(context: ActionContext, { work, added, kept, runId }: Trial): Promise<ActionResult> {
  const write = added[kept - 1];
  const success = write && work.successes?.[write.id];
  if (success?.isReview) return { ok: true, run_id: runId, ...guided(progressOf(work)) };
  const url = write && sentFor(context, work, write)?.evidence?.returnUrl;
  const verify =
    url && work.definition.verify.length === 0 ? await proposeVerify(context, work.definition, url) : undefined;
  const told = runId
    ? 'Tell the person that the form was really sent, and what the site said; publishing accepts that as its "success".'
    : '';
  const sent = { ok: true, run_id: runId, success: success?.sentence };
  if (!verify) return { ...sent, ...guided(progressOf(work), told) };
  context.draft.state.proposal = verify;
  await saveDraft(context.services.db, context.draft);
  const next = `${told} Ask whether that is the end of the chore. If it is not, call add_page and go on. If it is, offer to have every run prove its write: the steps in "proposal" found the new record, so call set with them as verify. Then publish.`;
  return { ...sent, proposal: { verify }, guidance: progressOf(work), next };
}

export const addSteps: Action = async (context, args) => {
  const { draft, draftBrowser } = context;
  const call = fingerprint(args);
  if (draft.state.work.writingCall === call) {
    const message =
      'This very call has gone through already, so nothing was sent or added. If it is meant twice, give the step a "description".';
    return { ok: true, message, ...guided(progressOf(draft.state.work)) };
  }
  if (args.steps?.length === 0 && args.step_id === undefined)
    throw new WbtError('invalid_arguments', 'steps: This must not be empty.');
  if (draft.state.work.definition.verify.some(({ id }) => id === args.step_id)) return replaceVerifyStep(context, args);

  const work = copyOf(draft);
  const { definition } = work;
  mergeInputs(definition, args.inputs);
  const { added, at, change } = place(work, args);
  if (stepsOf(definition)[0]?.do !== 'navigate')
    throw new WbtError('invalid_arguments', 'The first step must stay a "navigate".');
  requireSound(definition);
  const willSend = added.some(isWrite) && !args.skip_submit;
  requireExamples(definition, willSend ? stepsBefore(definition, undefined, at + added.length) : added);

  const trial: Trial = { work, added, kept: 0 };
  if (added.length > 0) {
    await draftBrowser.prepare(context, work);
    draftBrowser.isForReal = !args.skip_submit;
    try {
      if (draftBrowser.isForReal) await draftBrowser.undoHolding();
      await tryAll(context, trial, at, args.skip_submit ?? false);
    } catch (error) {
      if (trial.kept === 0) throw error;
      await keepThroughWrite(context, trial);
      context.keptThrough = added[trial.kept - 1]?.id;
      throw error;
    } finally {
      draftBrowser.isForReal = false;
    }
  }
  await commit(context, { ...work, writingCall: trial.kept > 0 ? call : undefined }, change);
  return { message: change, ...(await offerVerify(context, trial)) };
};
