import { stepsOf } from '../../../definition/definition.js';
import { stepsThrough, stepWithId } from '../../../definition/order.js';
import { isWrite, type Step } from '../../../definition/steps.js';
import type { Checkpoint } from '../../../store/records.js';
import { type Action, FailedCheck } from '../action.js';
import { guided } from '../agent-advice.js';
import { copyOf, saveDraft, testStatusOf, type Work } from '../draft.js';
import { progressOf, setback } from '../guidance.js';
import { testedSteps } from '../nesting.js';
import { walk } from '../replay.js';
import { testVerify } from '../verification.js';

/** A broken run's write may have changed the pages before it, so a repair is tested from where that write led. */
function writeDoneAt(work: Work, checkpoint: Checkpoint | undefined): Step | undefined {
  const id = (checkpoint?.url && checkpoint.after_step_id) || '';
  const isChanged = stepsThrough(stepsOf(work.definition), id).some(
    (step) => testStatusOf(work, step.id) === 'untested',
  );
  return isChanged ? undefined : stepWithId(work.definition, id);
}

/** Goes through the whole draft from its first step, sending nothing, and marks each step by what it saw. */
export const test: Action = async (context) => {
  const { services, draft, draftBrowser } = context;
  const work = copyOf(draft);
  const { definition } = work;
  const steps = stepsOf(definition);
  const after = writeDoneAt(work, draft.state.repair?.checkpoint);
  await draftBrowser.prepareIfNeeded(context, work);
  const { checks, failure } = await draftBrowser.signedIn(() => {
    draftBrowser.restart(definition);
    return walk(context, work, steps, { after, manner: 'test' });
  });
  context.checks.push(...checks);
  const tested = testedSteps(definition);
  for (const step of tested) {
    const check = checks.find(({ step_id }) => step_id === step.id);
    const wasUntested = testStatusOf(work, step.id) === 'untested';
    if (check && !check.ok) work.marks[step.id] = 'untested';
    else if (check && !isWrite(step)) work.marks[step.id] = 'passed';
    else if (wasUntested && (check || !failure)) work.marks[step.id] = work.submissions[step.id] ? 'passed' : 'skipped';
  }
  draft.state.work = work;
  await saveDraft(services.db, draft);
  if (failure) {
    const facts = { step_id: checks.at(-1)?.step_id, cause: failure.details.cause };
    throw new FailedCheck(setback('test_failed', facts), failure.details);
  }
  // Its own write can have turned a condition, so that this has taken another branch than the draft goes on from.
  if (!tested.some((step) => step.do === 'if')) draftBrowser.arriveAt(definition, steps);
  if (Object.keys(work.submissions).length > 0) await testVerify(context, work);
  return { ok: true, message: 'Nothing was sent.', ...guided(progressOf(work)) };
};
