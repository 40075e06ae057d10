import { TimedOut } from '../base/deadline.js';
import { explain } from '../base/errors.js';
import { Gone } from '../browser/cdp.js';
import type { FieldError } from '../definition/parameters.js';

export type FailureStatus =
  'invalid_input' | 'validation_error' | 'not_found' | 'ambiguous' | 'broken' | 'failed' | 'cancelled';

/** What follows the facts in a failure's message, for whoever writes the steps. Other readers get other words by the code. */
const MENDS = {
  posts_form:
    'If it saves something, make it a "submit". If it only searches or turns a page, give it "writes": false.',
  pager_posts_form: 'If it only turns the page, give the step "writes": false.',
  sends_something:
    'Does it save? If so, give that step "writes": true. If it only looks something up or redraws the page, give it "writes": false.',
  other_value: 'If the page is right to send that, replace the step, and WBT learns it anew.',
  reworded_write: 'If the owner agrees that it does the same, give the step the new name.',
  open_socket: 'If the step saves nothing, give it "writes": false.',
  tool_may_write: 'If it only searches or filters, give the step "writes": false.',
  unanswered_dialog: 'Give the step "dialog": "accept" or "dismiss".',
  ambiguous_date: 'Give the step "date_order": "day_first" or "month_first".',
  ambiguous_target: 'Say which, with "within", "row", "role" or "nth" in the target.',
  ambiguous_list: 'Say which, with "within" or "nth" in the target.',
  foreign_frames: '"origins" can allow them.',
  foreign_focus: 'Give the step a "target".',
  no_line: 'If a button makes one, name it in "add".',
  already_sent: 'Give the inputs new examples to send a different one, or add the step with skip_submit.',
  unknown_field: undefined,
  covered: undefined,
  disabled: undefined,
};

export type FailureCause = keyof typeof MENDS;

export function withAdvice(text: string, cause: FailureCause | undefined): string {
  return [text, cause && MENDS[cause]].filter(Boolean).join(' ');
}

export interface FailureDetails {
  cause?: FailureCause;
  /** The things on the page that come closest to what was looked for. */
  nearest?: string[];
  candidates?: string[];
  errors?: FieldError[];
  /** What the site answered a navigation with. */
  httpStatus?: number;
  /** The step that is at fault, where that is one inside a loop or an earlier one. */
  stepId?: string;
  /** An origin that would have to be allowed. */
  origin?: string;
}

/** A step could not be done, and has written nothing. */
export class StepFailure extends Error {
  constructor(
    readonly status: FailureStatus,
    /** The facts, without the advice that `message` adds. */
    public seen: string,
    readonly details: FailureDetails = {},
  ) {
    super(withAdvice(seen, details.cause));
  }
}

/** The site wants a sign-in. Whoever runs the steps can renew the login and start over. */
export class SignedOut extends StepFailure {
  constructor(message = 'The site asks for a sign-in again, although the sign-in has just gone through.') {
    super('failed', message);
  }
}

/** A puzzle stands in place of the page. As after a sign-in, the steps start over once the owner has solved it. */
export class WallShown extends SignedOut {
  constructor() {
    super('The site shows a puzzle that only a person may solve.');
  }
}

export class PageReplaced extends SignedOut {
  constructor() {
    super('The form was left while its puzzle waited for the owner.');
  }
}

export class DraftSetAside extends SignedOut {
  constructor() {
    super(
      'The page restored an unsent draft into its form. That has been set aside, so the page must be opened again.',
    );
  }
}

/** The owner's Chrome is signed in as another person. Nothing that was seen may be passed on. */
export class SomeoneElse extends StepFailure {
  constructor(message: string) {
    super('failed', message);
  }
}

/** Whether a step failed on the page itself, and not by a lost login or a cancellation. */
export function isPageFailure(error: unknown): error is StepFailure {
  const isOfLogin = error instanceof SignedOut || error instanceof SomeoneElse;
  return error instanceof StepFailure && !isOfLogin && error.status !== 'cancelled';
}

export function asFailure(error: unknown): StepFailure {
  if (error instanceof StepFailure) return error;
  if (error instanceof TimedOut) return new StepFailure('failed', 'The site did not answer in time.');
  if (error instanceof Gone) return new StepFailure('failed', 'The page kept changing while it was being used.');
  const message = explain(error).replace(/^\w+\.\w+: /, '');
  return new StepFailure(
    'failed',
    /has been closed|crashed/.test(message) ? 'The browser was closed or crashed.' : message,
  );
}
