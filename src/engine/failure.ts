import { TimedOut } from '../base/deadline.js';
import { explain } from '../base/errors.js';
import { Gone } from '../browser/cdp.js';
import type { FieldError } from '../definition/parameters.js';

export type FailureStatus =
  'invalid_input' | 'validation_error' | 'not_found' | 'ambiguous' | 'broken' | 'failed' | 'cancelled';

export interface FailureDetails {
  /** The things on the page that come closest to what was looked for. */
  nearest?: string[];
  candidates?: string[];
  errors?: FieldError[];
  isCovered?: boolean;
  /** A date could be read in two ways. */
  asksDateOrder?: boolean;
  /** The step inside a loop that failed. */
  stepId?: string;
  /** An origin that would have to be allowed. */
  origin?: string;
}

/** A step could not be done, and has written nothing. */
export class StepFailure extends Error {
  constructor(
    readonly status: FailureStatus,
    message: string,
    readonly details: FailureDetails = {},
  ) {
    super(message);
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
