import type { Verdict } from '../../decide/verdict.js';
import { stepsOf } from '../../definition/definition.js';
import { isGathering, isWrite, unnested } from '../../definition/steps.js';
import type { FailedCheck } from './action.js';
import { testStatusOf, type Work } from './draft.js';

/** What to ask the person next, and which action follows. */

const FIND_THE_PAGE =
  'Unless this is the page already, ask the person which menu item or link leads on, or for the direct address; then add_steps with a click or navigate step.';
const THE_END = 'Ask the person whether that is the end of the chore. If it is not, call add_page and go on.';

export const REAL_TEST =
  'Before a submit step, tell the person that the test really sends the form, and offer to use values that they need entered today anyway. If they cannot afford a real one, add it with skip_submit.';

export const OWN_CHROME =
  'If the sign-in will not work in this browser, offer the person their own Chrome, with the logins that it has: sign_in with browser "own" goes on with this draft.';

export function nextFor(work: Work): string {
  const { definition } = work;
  const steps = stepsOf(definition);
  const last = definition.pages.at(-1)?.steps ?? [];
  if (steps.length === 0) return 'The address has not been opened yet. Call start again.';
  if (steps.some(({ id }) => testStatusOf(work, id) === 'untested')) {
    return 'Make any further change, then call test: it tries the steps after the change again, and sends nothing. Then publish.';
  }
  if (work.isEdit) return 'Ask the person whether anything else should change; when nothing does, call publish.';
  if (definition.wbt_type === 'getting_data') {
    if (last.some((step) => isGathering(step) || step.do === 'each')) {
      return `Show the person what was read, and ask whether it is right. ${THE_END} If it is, call publish.`;
    }
    return `${FIND_THE_PAGE} Once the data is on the page, call look.`;
  }
  const sinceWrite = last.slice(last.findLastIndex(isWrite) + 1);
  if (unnested(sinceWrite).at(-1)?.do === 'fill') {
    return `Ask the person whether there are more fields, and which button sends the form; then add_steps with fill steps or a submit step, which really sends it (skip_submit does not).`;
  }
  if (!last.some(isWrite) || sinceWrite.some((step) => step.do === 'click' || step.do === 'navigate')) {
    const finish = steps.some(isWrite) ? ' If the chore ends here, call publish.' : '';
    return `${FIND_THE_PAGE} Once the form is on the page, call look.${finish}`;
  }
  if (definition.verify.length > 0) return `${THE_END} If it is, call publish.`;
  return `${THE_END} If it is, offer to have every run read the record back (set with verify: a navigate to where it shows, then check steps), and call publish.`;
}

export function afterFailure({ failure: { details }, next }: FailedCheck): string {
  if (next) return next;
  if (details.asksDateOrder)
    return 'Ask the person which of the two dates is meant. Then call again with "date_order" in the step: "day_first" or "month_first".';
  if (details.isCovered) {
    return 'Something lies over it that has no neutral button to close it. Add the steps that passed, call look to find the button that closes it, and add a click on that with "optional": true; then this step.';
  }
  if (details.errors)
    return 'Tell the person what was seen. Once they have mended the cause or given a value that fits (as the example in "inputs"), call again.';
  if (details.candidates)
    return 'Ask the person which of the candidates they mean, and call again with a target that picks it.';
  if (details.nearest) {
    return 'Tell the person that it was not found, and ask whether they mean one of "nearest". Then call again with the right target.';
  }
  return 'Tell the person what was seen, and ask how they do this by hand. Then call again with the step mended.';
}

export function afterRefusedSubmit({ written, status }: Verdict, runId: string | undefined): string {
  if (written === 'no' && status === 'validation_error') {
    return 'Nothing was saved. Show the person the form\'s messages and ask for the missing or corrected values. Then add_steps again with any new fill steps, the changed examples in "inputs", and the submit.';
  }
  if (written === 'no') return 'Nothing was saved. Tell the person what was seen, mend the step and call again.';
  return `It may have been saved, so these values will not be sent again. Ask the person to look at the site. If it was saved, add the step again with "expect" set to words that the page showed (that sends nothing), or with skip_submit and then set verify. If it was not, the owner runs "wbt settle ${runId} --written no", and you can call again.`;
}
