import { stepsOf } from '../../../definition/definition.js';
import { isWrite } from '../../../definition/steps.js';
import type { Checkpoint } from '../../../store/records.js';
import { type Action, FailedCheck } from '../action.js';
import { guided } from '../agent-advice.js';
import { copyOf, saveDraft, testStatusOf, type Work } from '../draft.js';
import { progressOf, setback } from '../guidance.js';
import { returnTo, walk } from '../replay.js';
import { testVerify } from '../verification.js';

/** A broken run's write may have changed the pages before it, so a repair is tested from where that write led. */
function stepsDoneAt(work: Work, checkpoint: Checkpoint | undefined): number {
  const steps = stepsOf(work.definition);
  const count = checkpoint?.url ? steps.findIndex(({ id }) => id === checkpoint.after_step_id) + 1 : 0;
  return steps.slice(0, count).some(({ id }) => testStatusOf(work, id) === 'untested') ? 0 : count;
}

/** Goes through the whole draft from its first step, sending nothing, and marks each step by what it saw. */
export const test: Action = async (context) => {
  const { services, draft, draftBrowser } = context;
  const work = copyOf(draft);
  const { definition } = work;
  const steps = stepsOf(definition);
  const checkpoint = draft.state.repair?.checkpoint;
  const done = stepsDoneAt(work, checkpoint);
  await draftBrowser.prepare(context, work);
  const { checks, failure } = await draftBrowser.accountSession.signedIn(async () => {
    draftBrowser.restart(definition);
    if (done > 0 && checkpoint) await returnTo(context, work, checkpoint);
    return walk(context, work, steps.slice(done));
  });
  context.checks.push(...checks);
  for (const step of steps) {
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
  draftBrowser.arriveAt(definition, steps);
  if (Object.keys(work.submissions).length > 0) await testVerify(context, work);
  return { ok: true, message: 'Nothing was sent.', ...guided(progressOf(work)) };
};
