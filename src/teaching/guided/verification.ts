import { stepsOf } from '../../definition/definition.js';
import { verifiedLoop } from '../../definition/order.js';
import { stepInWords } from '../../definition/sentences.js';
import { type ReadBack, readRecordBack } from '../../engine/verify.js';
import { type ActionContext, FailedCheck } from './action.js';
import type { Work } from './draft.js';
import { requireExamples } from './examples.js';
import { setback } from './guidance.js';
import { wayInto } from './nesting.js';
import { reach } from './replay.js';
import { valuesOfRow } from './tested-rows.js';

/** Tries the `verify` steps on the record of the test submission, and marks them. */
export async function testVerify(context: ActionContext, work: Work): Promise<void> {
  const { draftBrowser, checks } = context;
  const { definition } = work;
  if (definition.verify.length === 0) return;
  requireExamples(definition, definition.verify);
  const loop = verifiedLoop(definition);
  const { problem, checks: tried } = await draftBrowser.accountSession.signedIn(async (): Promise<ReadBack> => {
    const barrier = await reach(context, work, loop ? wayInto(definition, loop, 'steps') : stepsOf(definition));
    draftBrowser.leave();
    if (barrier) return { checks: [], collected: {} };
    const { execution, rows } = draftBrowser;
    const written = rows.at(-1)?.standsInFor;
    const values = { ...execution.values, ...(written && valuesOfRow(written)) };
    return readRecordBack({ ...execution, values, loop: {} }, definition.verify);
  });
  // With no test submission there is no record, and getting as far as looking for it is all that can be asked.
  const isExcused = problem?.status === 'not_found' && Object.keys(work.submissions).length === 0;
  for (const step of definition.verify) {
    const check = tried.find(({ step_id }) => step_id === step.id);
    work.marks[step.id] = check?.ok ? 'passed' : 'skipped';
    if (!check) continue;
    const seen =
      !check.ok && isExcused ? `${check.seen} That is to be expected, as this draft has sent nothing.` : check.seen;
    checks.push({ step_id: step.id, ok: check.ok || isExcused, tested: stepInWords(step), seen });
  }
  if (problem && !isExcused)
    throw new FailedCheck(setback('verify_failed', { cause: problem.details.cause }), problem.details);
}
