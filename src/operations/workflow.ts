import { closed } from '../base/schema.js';
import { workflowKeys } from '../runs/field-workflow/arguments.js';
import { WORKFLOW } from '../runs/field-workflow/call.js';
import { isFailure } from '../runs/result.js';
import { operation } from './operation.js';
import { deadlineFor, idempotencyKey } from './runs.js';

export const fieldWorkflow = operation({
  name: WORKFLOW,
  description: `Fill one field of a web page in a real browser, then run actions. For a one-off; teach a chore that recurs with wbt_creator. Give url, or the tab_id of an earlier result to fill more fields of that page.
Actions, as {"type", "target"}: submit (no target: the field's form; or a form or button) · click (a label or CSS selector) · keyboard (a key, such as Enter) · wait (seconds) · navigate (an address).
Submissions are real: when "written" is not "no", never send it again. "guessed" means that the field was not found by name, and nothing can be saved after it. To sign in, give account; never ask for a password.`,
  input: closed({ ...workflowKeys, idempotency_key: idempotencyKey }),
  effect: 'acts',
  who: 'teach',
  command: false,
  async run(call, args) {
    const body = await call.services.workflows.execute(call.caller, args, deadlineFor(call));
    return { body, isError: isFailure(body.status) && body.request === undefined };
  },
});
