import { stepsOf } from '../../definition/definition.js';
import { isWrite, type Step } from '../../definition/steps.js';
import { type ActionContext, type ActionResult, FailedCheck } from '../guided/action.js';
import { outline } from '../guided/actions/bookkeeping.js';
import { test } from '../guided/actions/test.js';
import { adviceOn } from '../guided/agent-advice.js';
import { saveDraft } from '../guided/draft.js';
import { progressOf } from '../guided/guidance.js';
import { testVerify } from '../guided/verification.js';
import { proposeVerify } from '../guided/verify-proposal.js';

const REVIEW =
  'Show the person the draft and any "notes". Improve the name, the description and the inputs from "evidence": set takes "rename", "constants" for values that never change, and "inputs". A second demonstrate shows which values vary.';

async function check(context: ActionContext): Promise<FailedCheck | undefined> {
  const { state } = context.draft;
  try {
    await test(context, { action: 'test' });
    await testVerify(context, state.work);
  } catch (error) {
    if (error instanceof FailedCheck) return error;
    throw error;
  }
  const { definition, demonstration } = state.work;
  if (demonstration?.landing && definition.verify.length === 0)
    state.proposal = await proposeVerify(context, definition, demonstration.landing);
  return undefined;
}

/** A field that WBT cannot fill by itself gets the recipe that the person's own moves make, if that does any better. */
async function checkWithRecipes(context: ActionContext): Promise<FailedCheck | undefined> {
  const { checks, draft } = context;
  const failed = await check(context);
  const id = failed?.guidance.step_id ?? '';
  const stepNow = (): Step | undefined => stepsOf(draft.state.work.definition).find((step) => step.id === id);
  const [step, shown] = [stepNow(), draft.state.work.demonstration?.recipes?.[id]];
  if (step?.do !== 'fill' || step.recipe || !shown) return failed;
  const { target } = step;
  const firstChecks = checks.splice(0);
  Object.assign(step, shown);
  const failedNext = await checkWithRecipes(context);
  if (failedNext?.guidance.step_id !== id) return failedNext;
  Object.assign(stepNow() ?? {}, { target, recipe: undefined });
  checks.splice(0, checks.length, ...firstChecks);
  return failed;
}

/** Tries a demonstrated draft on the live site, up to each write. The draft keeps its steps however that ends. */
export async function checkDemonstration(context: ActionContext): Promise<ActionResult> {
  const { services, draft } = context;
  const failed = await checkWithRecipes(context);
  const { work, proposal } = draft.state;
  if (work.demonstration) work.demonstration.isUnchecked = undefined;
  await saveDraft(services.db, draft);
  const sent = stepsOf(work.definition).some(isWrite) ? ' The write was not sent again.' : '';
  const verify = work.definition.verify.length === 0 ? proposal : undefined;
  const offer = verify ? ' The steps in "proposal" found the saved record: set them as verify.' : '';
  return {
    ok: !failed,
    message: `The demonstration is now the draft's steps. ${failed ? 'One of them did not pass on the live site.' : 'They were tried on the live site.'}${sent}`,
    draft: outline(work),
    evidence: work.demonstration?.evidence,
    notes: work.demonstration?.notes,
    proposal: verify && { verify },
    nearest: failed?.details.nearest,
    guidance: failed?.guidance ?? progressOf(work),
    next: failed
      ? `Do not demonstrate again for this. ${adviceOn(failed.guidance)}`
      : `${REVIEW}${offer} Then publish.`,
  };
}
