import { type FailureCause, withAdvice } from '../../engine/failure.js';
import type { Guidance } from './guidance.js';

/** The guidance in words for an agent: what to ask the person next, and which action follows. */

const FIND_THE_PAGE =
  'Unless this is the page already, ask the person which menu item or link leads on, or for the direct address; then add_steps with a click or navigate step.';
const THE_END = 'Ask the person whether that is the end of the chore. If it is not, call add_page and go on.';

export const REAL_TEST =
  'Before a submit step, tell the person that the test really sends the form, and offer to use values that they need entered today anyway. If they cannot afford a real one, add it with skip_submit.';

export const OWN_CHROME =
  'If the sign-in will not work in this browser, offer the person their own Chrome, with the logins that it has: sign_in with browser "own" goes on with this draft.';

export const HOW_TO_FIND_SIGN_IN = `Ask the person for the address of the sign-in page, what they click to reach its form, or what its boxes are called (a label, placeholder or id). Then call sign_in again with url, with steps, or with username_field and password_field. ${OWN_CHROME}`;

const SHOW_FIELD =
  'If the person can fill this field by hand, offer to be shown once: call show_field with this one step and its inputs, after adding the steps before it. Or give the step a "recipe" such as [{"do":"click"},{"do":"type"},{"do":"choose"}]; it may also have {"do":"press","key":"Enter"} and {"do":"click","target":"OK"}.';

const STEP_ADVICE: Partial<Record<FailureCause, string>> = {
  ambiguous_date: 'Ask the person which of the two dates is meant. Then call again.',
  sends_something:
    'Ask the person: "This step sent something to the site. Does it save?" Then call again with that answer in the step.',
  covered:
    'Something lies over it that has no neutral button to close it. Add the steps that passed, call look to find the button that closes it, and add a click on that with "optional": true; then this step.',
};

const ADVICE: Record<Guidance['code'], string | ((guidance: Guidance) => string)> = {
  not_opened: 'The address has not been opened yet. Call start again.',
  sign_in_needed: 'This is a sign-in page. Call sign_in, and never ask for the password in the chat.',
  needs_test:
    'Make any further change, then call test: it tries the steps after the change again, and sends nothing. Then publish.',
  editing: 'Ask the person whether anything else should change; when nothing does, call publish.',
  find_data: `${FIND_THE_PAGE} Once the data is on the page, call look.`,
  data_read: `Show the person what was read, and ask whether it is right. ${THE_END} If it is, call publish.`,
  find_form: ({ moves }) =>
    `${FIND_THE_PAGE} Once the form is on the page, call look.${moves.includes('publish') ? ' If the chore ends here, call publish.' : ''}`,
  filling:
    'Ask the person whether there are more fields, and which button sends the form; then add_steps with fill steps or a submit step, which really sends it (skip_submit does not).',
  in_loop:
    'The loop is open on one row: look shows its page, and the next steps go inside. Add those for one row, up to its submit or "use"; the test really writes that row only.',
  composing:
    'This draft has no page. Add "use" steps for published tools (wbt_list), with "each" and "if" around them; a test really runs them (skip_submit only previews a write). For a chore on a site, add a navigate step. Call publish when it is whole.',
  review_reached:
    'The last submit only led to a review page, so nothing is saved yet. Call look, and add the submit that sends it. If the person says that this page is the saved record, replace the step with one that has "expect" set to words on it; that sends nothing.',
  written: `${THE_END} If it is, offer to have every run read the record back (set with verify: a navigate to where it shows, then check steps), and call publish.`,
  write_verified: `${THE_END} If it is, call publish.`,
  address_failed: 'Tell the person what was seen and ask for an address that works; then call start again with it.',
  sign_in_failed: HOW_TO_FIND_SIGN_IN,
  earlier_step_failed: ({ step_id }) =>
    `The earlier step ${step_id} no longer passes. Replace it (add_steps with step_id "${step_id}"), or change the example that it uses (set with inputs).`,
  test_failed: ({ step_id }) =>
    `Tell the person what was seen. Replace the step (add_steps with step_id "${step_id}"), or change the example that it uses (set with inputs); then test again.`,
  verify_failed:
    'Ask the person where the saved record shows, and call set with mended verify steps; an empty list does without them.',
  element_missing:
    'Tell the person that it was not found, and ask whether they mean one of "nearest". Then call again with the right target.',
  several_match: 'Ask the person which of the candidates they mean, and call again with a target that picks it.',
  value_refused:
    'Tell the person what was seen. Once they have mended the cause or given a value that fits (as the example in "inputs"), call again.',
  step_failed: ({ cause }) =>
    (cause && STEP_ADVICE[cause]) ??
    'Tell the person what was seen, and ask how they do this by hand. Then call again with the step mended.',
  form_refused:
    'Nothing was saved. Show the person the form\'s messages and ask for the missing or corrected values. Then add_steps again with any new fill steps, the changed examples in "inputs", and the submit.',
  not_saved: 'Nothing was saved. Tell the person what was seen, mend the step and call again.',
  write_in_doubt: ({ run_id }) =>
    `It may have been saved, so these values will not be sent again. Ask the person to look at the site. If it was saved, add the step again with "expect" set to words that the page showed (that sends nothing), or with skip_submit and then set verify. If it was not, the owner runs "wbt settle ${run_id} --written no", and you can call again.`,
  use_failed:
    'Tell the person what the other tool said. Call again with a mended "input" or example; it goes on without repeating what was saved.',
  use_in_doubt: ({ run_id }) =>
    `The other tool may have saved, so this is not sent again. Ask the person to look at the site. The owner runs "wbt settle ${run_id} --written yes" or "no"; then call again.`,
  interrupted: 'Tell the person, and try the same call again.',
};

export function adviceOn(guidance: Guidance): string {
  const advice = ADVICE[guidance.code];
  const told = withAdvice(typeof advice === 'string' ? advice : advice(guidance), guidance.cause);
  return guidance.moves.includes('show_field') ? `${told} ${SHOW_FIELD}` : told;
}

/** The two fields of a reply that say how to go on. `lead` comes before the advice. */
export function guided(guidance: Guidance, lead = ''): { guidance: Guidance; next: string } {
  return { guidance, next: `${lead} ${adviceOn(guidance)}`.trim() };
}
