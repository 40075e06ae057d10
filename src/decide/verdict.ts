import { quote } from '../base/text.js';
import { errorsInWords, type FieldError } from '../definition/parameters.js';
import type { Expectation } from '../definition/steps.js';
import type { Evidence, Message } from './evidence.js';
import { isAccepted, mainRequests, wereRefused } from './http-status.js';
import { saysFailure } from './message-words.js';
import {
  confirmation,
  failureLine,
  fieldErrors,
  inWords,
  isOwnAnswer,
  isUnfinished,
  pageErrors,
  wasRedirected,
  wasTaken,
} from './write-signs.js';

export type Written = 'no' | 'yes' | 'maybe';
export type Verified = 'read_back' | 'confirmation' | 'page_change';

export interface Verdict {
  status: 'succeeded' | 'validation_error' | 'submit_error' | 'unknown' | 'broken';
  written: Written;
  verified?: Verified;
  message: string;
  errors?: FieldError[];
  cause?: 'unanswered_dialog';
  /** For how long more watching could still change it. */
  open?: 'briefly' | 'patiently';
}

type Rule = (evidence: Evidence, expected: Expectation | undefined) => Verdict | undefined;

export function unknown(message: string, open?: Verdict['open']): Verdict {
  return { status: 'unknown', written: 'maybe', message, open };
}

export function refusedByForm(messages: readonly Message[], written: Written): Verdict {
  const errors = messages.slice(0, 30).map(({ field, text }) => ({ field, message: text }));
  const lead =
    written === 'no'
      ? 'The form refused the values.'
      : 'The site took the form and has remarks on it, which may or may not be a refusal.';
  return { status: 'validation_error', written, message: `${lead} ${errorsInWords(errors)}`, errors };
}

const dialogDeclined: Rule = ({ declinedDialog, requests }) => {
  if (!declinedDialog) return undefined;
  const message = `The page asked ${declinedDialog}, which was declined, as no answer to that dialog was given.`;
  const verdict: Verdict = requests.length === 0 ? { status: 'broken', written: 'no', message } : unknown(message);
  return { ...verdict, cause: 'unanswered_dialog' };
};

const noReply: Rule = ({ requests }) => {
  const main = mainRequests(requests);
  if (main.some((request) => request.isPending))
    return unknown('The form was sent, and the site did not answer in time.', 'patiently');
  const isBroken = main.some(({ status }) => status === undefined || status === 408);
  return isBroken ? unknown('The form was sent, and the connection broke before the site answered.') : undefined;
};

const serverError: Rule = (evidence) => {
  const statuses = [...mainRequests(evidence.requests).map((request) => request.status), evidence.pageStatus];
  const status = statuses.find((code = 0) => code >= 500);
  if (!status) return undefined;
  const said = inWords(pageErrors(evidence)) || evidence.headline;
  return {
    status: 'submit_error',
    written: 'maybe',
    message: `The site failed with HTTP ${status}${said ? `: ${said}` : '.'}`,
  };
};

const refusedByServer: Rule = (evidence, expected) => {
  const main = mainRequests(evidence.requests);
  const refusal = main.findLast(({ status = 0 }) => status >= 400);
  if (!refusal) return undefined;
  // A page that renews its token and sends again has recovered. One that has saved may then fail to log that.
  const isFirstAccepted = main[0] !== undefined && isAccepted(main[0]);
  if (wasTaken(evidence) && (refusal.status === 401 || (isFirstAccepted && confirmation(evidence, expected))))
    return undefined;
  const written = wereRefused(main) && !confirmation(evidence, expected) ? 'no' : 'maybe';
  const byField = evidence.form === 'gone' ? [] : evidence.newMessages.filter(({ field }) => field);
  const general = evidence.newMessages.filter(({ field, tone }) => !field && tone !== 'success');
  if (byField.length > 0) return refusedByForm(byField, written);
  if (general.length > 0 && (refusal.status === 400 || refusal.status === 422)) return refusedByForm(general, written);
  const said = inWords(general) || evidence.headline || evidence.newLines[0];
  const message = `The site refused it with HTTP ${refusal.status}${said ? `: ${said}` : '.'}`;
  return { status: 'submit_error', written, message, open: said ? undefined : 'briefly' };
};

const signInPage: Rule = (evidence, expected) => {
  // A page for a newly made user has a password box too, but says that all went well.
  if (!evidence.asksForSignIn || (evidence.asksForSignIn === 'perhaps' && confirmation(evidence, expected)))
    return undefined;
  return unknown('The site answered the form with its sign-in page, which does not show whether it was saved.');
};

const puzzlePage: Rule = (evidence, expected) =>
  evidence.showsPuzzle && !confirmation(evidence, expected)
    ? unknown('The site answered the form with a puzzle, which does not show whether it was saved.')
    : undefined;

/** Whether a form that the site took came back the way that a refused one does, and not merely with a remark. */
function isSentBack(evidence: Evidence, errors: readonly Message[]): boolean {
  const { form, url, urlBefore, values } = evidence;
  if (form !== 'kept' || (wasRedirected(evidence) && url !== urlBefore)) return false;
  return (
    isOwnAnswer(evidence) || errors.some(({ isMarkedInvalid, text }) => isMarkedInvalid || saysFailure(text, values))
  );
}

const refusedFields: Rule = (evidence, expected) => {
  const errors = fieldErrors(evidence);
  const { standingErrors, wasSilent, requests, usedSocket, form } = evidence;
  if (errors.length === 0) {
    return standingErrors.length > 0 && wasSilent
      ? { ...refusedByForm(standingErrors, 'no'), open: 'patiently' }
      : undefined;
  }
  // A form that has saved can empty itself and mark its required fields at once, or show a remark in red.
  if (confirmation(evidence, expected))
    return form === 'cleared' || wasRedirected(evidence) ? undefined : refusedByForm(errors, 'maybe');
  const wasHeldBack = requests.length === 0 && !usedSocket && form !== 'cleared';
  return refusedByForm(errors, wasHeldBack || isSentBack(evidence, errors) ? 'no' : 'maybe');
};

const confirmed: Rule = (evidence, expected) => {
  const message = confirmation(evidence, expected);
  if (message === undefined) return undefined;
  // Some pages say "sent" first, and send when the time to undo has passed.
  if (evidence.wasSilent)
    return unknown(`The page says ${quote(message)}, but no request left the browser.`, 'patiently');
  const isBacked = evidence.requests.length > 0 || evidence.usedSocket;
  return {
    status: 'succeeded',
    written: 'yes',
    verified: 'confirmation',
    message,
    open: isBacked ? undefined : 'patiently',
  };
};

const failureShown: Rule = (evidence) => {
  const { pageStatus = 200, wasSilent } = evidence;
  const said = inWords(pageErrors(evidence)) || failureLine(evidence);
  if (said) return { status: 'submit_error', written: wasSilent ? 'no' : 'maybe', message: `The site says: ${said}` };
  return pageStatus >= 400 ? unknown(`The form led to an error page (HTTP ${pageStatus}).`) : undefined;
};

const wordsByAField: Rule = (evidence) => {
  const { form, newMessages, wasSilent, isNewDocument, url, urlBefore } = evidence;
  const beside =
    form === 'kept' && (url === urlBefore || isOwnAnswer(evidence)) ? newMessages.filter(({ field }) => field) : [];
  // Unmarked words could as well say "saved" in a language that is not known here.
  return beside.length > 0
    ? { ...refusedByForm(beside, wasSilent ? 'no' : 'maybe'), open: isNewDocument ? undefined : 'patiently' }
    : undefined;
};

const pageChanged: Rule = (evidence, expected) => {
  const { url, urlBefore, form, newLines, newMessages, values, isUnreadable, isNewDocument, headline } = evidence;
  const isWarned = newMessages.some(({ tone, isBanner }) => tone === 'warning' && isBanner);
  if (expected?.text || isUnreadable || isUnfinished(evidence) || (isWarned && !expected?.url)) return undefined;
  const isElsewhere = url !== urlBefore && (form !== 'kept' || !isOwnAnswer(evidence));
  const showsRecord = newLines.some((line) => values.some((value) => line.includes(value)));
  const hasChanged = isElsewhere || (form === 'gone' && newLines.length > 0) || (form === 'cleared' && showsRecord);
  const isSeen = expected?.url
    ? isElsewhere && url.includes(expected.url) && !evidence.wasSilent
    : hasChanged && wasTaken(evidence);
  if (!isSeen) return undefined;
  const message = `The site took the form and went on to ${headline ? `${quote(headline)} (${url})` : url}.`;
  return {
    status: 'succeeded',
    written: 'yes',
    verified: 'page_change',
    message,
    open: isNewDocument ? undefined : 'briefly',
  };
};

/**
 * A tool's answer is its confirmation, as long as its requests agree. A form that leads to a page, or that a script
 * sends without answering, is judged by the page like any other.
 */
const toolReplied: Rule = (evidence, expected) => {
  const { call, wasSilent, values, url } = evidence;
  if (!call || (call.isForm && (['left', 'silent'].includes(call.ending) || /preventDefault/.test(call.words))))
    return undefined;
  const { ending, words, isText } = call;
  const tool = `The site's tool ${quote(call.tool)}`;
  if (ending === 'left') return unknown(`${tool} left its page without an answer, for ${url}.`);
  if (ending === 'silent') return unknown(`${tool} did not answer.`);
  const trouble = noReply(evidence, expected) ?? serverError(evidence, expected) ?? refusedByServer(evidence, expected);
  if (ending === 'answered' && !(isText && saysFailure(words, values)) && words !== 'false') {
    const message = words ? `${tool} answered: ${words}` : `${tool} ended without an error, and gave no data.`;
    if (trouble) return { ...trouble, written: 'maybe', message: `${trouble.message} Even so: ${message}` };
    return { status: 'succeeded', written: 'yes', verified: 'confirmation', message };
  }
  const message = `${tool} failed: ${quote(words)}`;
  if (trouble) return { ...trouble, message: `${message} ${trouble.message}` };
  if (ending === 'refused' && call.isForm && wasSilent) return refusedByForm([{ text: words, tone: 'error' }], 'no');
  return { status: 'submit_error', written: wasSilent ? 'no' : 'maybe', message };
};

/** Doubt comes before success: each rule is asked only when none before it applied. */
const RULES = [
  dialogDeclined,
  toolReplied,
  noReply,
  serverError,
  refusedByServer,
  signInPage,
  puzzlePage,
  refusedFields,
  confirmed,
  failureShown,
  wordsByAField,
  pageChanged,
];

function nothingSeen(
  { isUnreadable, url, wasSilent, newLines, newMessages }: Evidence,
  expected?: Expectation,
): Verdict {
  if (isUnreadable)
    return unknown(`The form led to ${url === 'null' ? 'no page' : url}, which this WBT cannot read.`, 'patiently');
  const missing = expected
    ? `${quote(expected.text ?? expected.url ?? '')} did not newly appear`
    : 'the site did not confirm it';
  const said = inWords(newMessages) || newLines.slice(0, 3).join(' ');
  const shown = said ? `The page now says ${quote(said)}.` : 'The page shows nothing new.';
  return unknown(
    `${wasSilent ? 'No request left the browser' : 'The form was sent'}, and ${missing}. ${shown}`,
    'patiently',
  );
}

/** What a write came to. Success needs something that is new since the click. */
export function judge(evidence: Evidence, expected?: Expectation): Verdict {
  for (const rule of RULES) {
    const verdict = rule(evidence, expected);
    if (verdict) return verdict;
  }
  return nothingSeen(evidence, expected);
}
