import type { Pattern } from '../definition/patterns.js';
import type { Expectation } from '../definition/steps.js';
import type { Evidence, Message } from './evidence.js';
import {
  confirmation,
  errorSummary,
  failureLine,
  fieldErrors,
  hasMovedOn,
  inWords,
  isFormBack,
  isReview,
  isUnfinished,
  meetsExpectation,
  pageErrors,
  showsValues,
  wordsByAField,
} from './page-signs.js';
import { isKnownAddress, knownAs, knownRequests, offersMore } from './patterns.js';
import { transportOf, wasRedirected } from './transport.js';

/** The second reading of a write: what the page makes of it. */

export const PAGE_STATES = [
  // It is as it is known to be after a success.
  'fits',
  // It says that it has saved, or what the step expects.
  'confirms',
  'shows_record',
  // It is at the address that was taught, or has what the next step needs.
  'as_taught',
  // It sends the form back as refused.
  'refuses',
  // It keeps the form, and adds what could be a warning.
  'remarks',
  'fails',
  // It asked a question that had no taught answer.
  'declined',
  // A sign-in, a puzzle or another site stands in its place.
  'blocked',
  // It shows the values, and offers to send them.
  'reviews',
  // It is another page, of which nothing is known.
  'moved',
  'other',
] as const;

export interface PageReading {
  state: (typeof PAGE_STATES)[number];
  /** The page's words for it. */
  said?: string;
  errors?: Message[];
}

/** What is known of a write before it is judged. */
export interface Knowledge {
  expected?: Expectation;
  patterns?: readonly Pattern[];
  /** A teacher is shown how the write ended and accepts it, so an outcome with no sign of trouble may be a new one. */
  isTeaching?: boolean;
}

function obstacle(evidence: Evidence, isConfirmed: boolean): string | undefined {
  const { asksForSignIn, showsPuzzle, isUnreadable, url } = evidence;
  // A page for a newly made user has a password box too, but says that all went well.
  if (asksForSignIn === 'surely' || (asksForSignIn && !isConfirmed))
    return 'The site answered the form with its sign-in page, which does not show whether it was saved.';
  if (showsPuzzle && !isConfirmed)
    return 'The site answered the form with a puzzle, which does not show whether it was saved.';
  return isUnreadable ? `The form led to ${url === 'null' ? 'no page' : url}, which this WBT cannot read.` : undefined;
}

function complaint(evidence: Evidence, isConfirmed: boolean): PageReading | undefined {
  const { form, requests, standingErrors, pageStatus = 200 } = evidence;
  const byField = fieldErrors(evidence);
  if (isConfirmed) {
    // A form that has saved can empty itself and mark its required fields at once, or show a remark in red.
    const isLeftOver = byField.length === 0 || form === 'cleared' || wasRedirected(requests);
    return isLeftOver ? undefined : { state: 'remarks', errors: byField };
  }
  const summary = errorSummary(evidence);
  // Beside the fields' own messages, a summary only repeats them or points to them.
  const errors = byField.length > 0 ? byField : summary;
  const isMarked = summary.length > 0 || byField.some(({ isMarkedInvalid }) => isMarkedInvalid);
  if (isMarked && isFormBack(evidence)) return { state: 'refuses', errors };
  if (byField.length > 0) return { state: 'remarks', errors };
  if (standingErrors.length > 0 && requests.length === 0) return { state: 'remarks', errors: standingErrors };
  const said = inWords(pageErrors(evidence)) || failureLine(evidence);
  const beside = wordsByAField(evidence);
  if (said) return { state: 'fails', said };
  if (beside.length > 0) return { state: 'remarks', errors: beside };
  return pageStatus >= 400 ? { state: 'fails', said: evidence.headline } : undefined;
}

function change(evidence: Evidence, { expected, patterns = [] }: Knowledge): PageReading['state'] {
  const { form, leadsOn, newMessages, call, requests } = evidence;
  const isWarned = newMessages.some(({ tone, isBanner }) => tone === 'warning' && isBanner);
  const hasMoved = hasMovedOn(evidence);
  if (!meetsExpectation(evidence, expected)) return 'other';
  if (leadsOn && hasMoved && form !== 'kept') return 'as_taught';
  if (isReview(evidence)) return 'reviews';
  if (isUnfinished(evidence)) return 'other';
  if (expected?.url && hasMoved) return 'as_taught';
  if (isWarned) return 'other';
  if (showsValues(evidence) && !offersMore(patterns, evidence) && (form !== 'kept' || hasMoved)) return 'shows_record';
  if (!hasMoved) return 'other';
  // A site's tool that is a GET form has the page that it leads to for its answer.
  const isAsked = call !== undefined && requests.every(({ operation }) => operation.startsWith('GET '));
  return isAsked || isKnownAddress(patterns, evidence) ? 'as_taught' : 'moved';
}

export function readPage(evidence: Evidence, knowledge: Knowledge): PageReading {
  const { expected, patterns = [] } = knowledge;
  if (evidence.declinedDialog) return { state: 'declined', said: evidence.declinedDialog };
  // Once a success has been seen, a page that was never seen needs more than a kind word.
  const isUntaught = knownRequests(patterns).length === 0;
  const said = confirmation(evidence, expected, isUntaught && transportOf(evidence.requests) === 'accepted');
  const blocked = obstacle(evidence, said !== undefined);
  if (blocked) return { state: 'blocked', said: blocked };
  const known = knownAs(patterns, evidence, expected);
  if (known === 'yes') return { state: 'fits', said: confirmation(evidence, expected, !evidence.isFreshFromServer) };
  const trouble = complaint(evidence, said !== undefined);
  if (said !== undefined) return trouble ?? { state: 'confirms', said };
  if (known !== 'no') return trouble ?? { state: change(evidence, knowledge) };
  const text = trouble?.said || evidence.newProse.join(' ') || evidence.headline;
  return { state: 'refuses', errors: trouble?.errors ?? [{ text, tone: 'error' }] };
}
