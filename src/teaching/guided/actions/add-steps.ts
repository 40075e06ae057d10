import { WbtError } from '../../../base/errors.js';
import { fingerprint } from '../../../base/json.js';
import { unique } from '../../../base/text.js';
import { stepsOf } from '../../../definition/definition.js';
import { gapsOf } from '../../../definition/rules.js';
import { isWrite, type Step, unnested } from '../../../definition/steps.js';
import type { Action, ActionContext, ActionResult } from '../action.js';
import { guided } from '../agent-advice.js';
import { commit, copyOf, saveDraft } from '../draft.js';
import { mergeInputs, requireExamples, requireSound } from '../examples.js';
import { progressOf } from '../guidance.js';
import { sentFor } from '../landings.js';
import { levelsOf, wayThrough, withAwaitedWrites } from '../nesting.js';
import { place } from '../step-placement.js';
import { type Trial, tryAll } from '../trial.js';
import { proposeVerify } from '../verify-proposal.js';
import { replaceVerifyStep } from './set.js';

/** A write that went through cannot be taken back, so it stays in the draft although a later step failed. */
async function keepThroughWrite(context: ActionContext, { work, added }: Trial, write: Step): Promise<void> {
  const fresh = unnested(added);
  for (const { list, index } of work.definition.pages.flatMap(({ steps }) => levelsOf(steps, write.id))) {
    const dropped = list.splice(index + 1, list.slice(index + 1).filter((step) => fresh.includes(step)).length);
    for (const { id } of unnested(dropped)) delete work.marks[id];
  }
  context.draftBrowser.leave();
  await commit(context, work, `Added the steps up to ${write.id}.`);
  context.keptThrough = write.id;
}

/** The tool stays untested for as long as a write in a branch is. */
function branchAdvice({ work, added, skipsSubmit }: Trial): string {
  const forks = unnested(added).filter((step) => step.do === 'if');
  const unsent = unnested(forks).filter((step) => isWrite(step) && work.marks[step.id] !== 'passed');
  if (skipsSubmit || unsent.length === 0) return '';
  const ids = unique(unsent.map(({ id }) => id)).join(', ');
  return ` ${ids} was not tried. To test it too, replace it by itself (step_id) with examples in "inputs" that lead to its branch.`;
}

async function offerVerify(context: ActionContext, trial: Trial): Promise<ActionResult> {
  const { work } = trial;
  const { step: write, runId } = trial.kept ?? {};
  const success = write && work.successes?.[write.id];
  if (success?.isReview) return { ok: true, run_id: runId, ...guided(progressOf(work)) };
  const isInLoop = levelsOf(stepsOf(work.definition), write?.id ?? '').some(({ step }) => step.do === 'each');
  const url = write && !isInLoop && sentFor(context, work, write)?.evidence?.returnUrl;
  const verify =
    url && work.definition.verify.length === 0 ? await proposeVerify(context, work.definition, url) : undefined;
  const what = isInLoop ? 'one row' : 'the form';
  const accepted = success ? '; publishing accepts that as its "success"' : '';
  const really = runId ? `Tell the person that ${what} was really sent, and what the site said${accepted}.` : '';
  const told = `${really}${branchAdvice(trial)}`;
  const sent = { ok: true, run_id: runId, success: success?.sentence };
  if (!verify) return { ...sent, ...guided(progressOf(work), told) };
  context.draft.state.proposal = verify;
  await saveDraft(context.services.db, context.draft);
  const next = `${told} Ask whether that is the end of the chore. If it is not, call add_page and go on. If it is, offer to have every run prove its write: the steps in "proposal" found the new record, so call set with them as verify. Then publish.`;
  return { ...sent, proposal: { verify }, guidance: progressOf(work), next };
}

export const addSteps: Action = async (context, args) => {
  const { draft } = context;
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
  const hadAddress = stepsOf(definition)[0]?.do === 'navigate';
  const { added, change } = place(work, args);
  if ((hadAddress || stepsOf(definition).length > 0) && gapsOf(withAwaitedWrites(definition)).includes('start'))
    throw new WbtError('invalid_arguments', 'The first step on a page must be a "navigate".');
  requireSound(definition, context.services.catalog);
  const last = added.at(-1);
  const willSend = last && unnested(added).some(isWrite) && !args.skip_submit;
  requireExamples(definition, willSend ? wayThrough(definition, last) : added);

  const trial: Trial = { work, added, skipsSubmit: args.skip_submit ?? false };
  await tryAll(context, trial).catch(async (error) => {
    if (trial.kept) await keepThroughWrite(context, trial, trial.kept.step);
    throw error;
  });
  await commit(context, { ...work, writingCall: trial.kept && call }, change);
  return { message: change, ...(await offerVerify(context, trial)) };
};
