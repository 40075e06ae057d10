import { caseless, holdsPhrase, unique } from '../base/text.js';
import type { Expectation } from '../definition/steps.js';
import { isAccepted } from './answer.js';
import type { Evidence, Message } from './evidence.js';
import {
  asksToConfirm,
  isNegated,
  mentionsSuccess,
  saysBreakdown,
  saysBusy,
  saysFailure,
  saysSuccess,
  withoutValues,
} from './message-words.js';
import { isWorded, lettersAndDigits } from './same-value.js';
import { mainRequests, wasRedirected } from './transport.js';

/** What the page shows after a write, sign by sign. `page-reading.ts` weighs them. */

/** With more new lines than this it is another page, whose text is about other things. */
const FEW_LINES = 5;
/** A page says how a write went before it shows its content. */
const LEADING_LINES = 4;

export function inWords(messages: readonly Message[]): string {
  return unique(messages.map(({ text }) => text))
    .slice(0, 3)
    .join(' ');
}

/** The page is the very answer to the form, which is how servers send a form back. */
function isOwnAnswer({ requests }: Evidence): boolean {
  return requests.some(({ isDocument }) => isDocument) && !wasRedirected(requests);
}

export function isSentence(text: string, values: readonly string[]): boolean {
  // Scripts without spaces have about a word to every two letters.
  return (
    (withoutValues(text, values).match(/[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]{2}|\p{L}{2,}/gu) ?? []).length >=
    3
  );
}

function isError({ tone, text }: Message, values: readonly string[]): boolean {
  return tone === 'error' || (tone !== 'plain' && saysFailure(text, values));
}

export function fieldErrors({ form, newMessages, values }: Evidence): Message[] {
  if (form === 'gone') return [];
  const isRefusal = (message: Message): boolean =>
    isError(message, values) && (message.isMarkedInvalid || !saysSuccess(message.text, values));
  return newMessages.filter((message) => message.field !== undefined && isRefusal(message));
}

/** On a page that the write led to, red text is often just data, such as an overdue date. There it must be more. */
export function pageErrors({ newMessages, values, form, url, urlBefore }: Evidence): Message[] {
  const hasMovedOn = form === 'gone' || url !== urlBefore;
  const isMessage = ({ isBanner, text }: Message): boolean => !hasMovedOn || isBanner || saysFailure(text, values);
  return newMessages.filter((message) => !message.field && isError(message, values) && isMessage(message));
}

/** The form is still there to be corrected: kept as it was, or drawn again by the very answer to it. */
export function isFormBack(evidence: Evidence): boolean {
  const { form, url, urlBefore, requests } = evidence;
  if (mainRequests(requests).some(({ status }) => status === 201)) return false;
  if (form === 'cleared') return isOwnAnswer(evidence);
  return form === 'kept' && (url === urlBefore || !wasRedirected(requests));
}

/** The errors that are marked as such above a form. One that speaks of a breakdown, or of a save, is no refusal. */
export function errorSummary(evidence: Evidence): Message[] {
  const { values, requests } = evidence;
  // After a script's request, an error may be about something else, such as the list that it loads next.
  const isAboutWrite = mainRequests(requests).every(
    ({ isDocument, holdsError, rank, answer }) => isDocument || holdsError || rank === 'faint' || !isAccepted(answer),
  );
  const summary = pageErrors(evidence).filter(
    ({ tone, isBanner }) => isAboutWrite && isBanner && ['error', 'warning'].includes(tone),
  );
  const isDoubtful = ({ text }: Message): boolean => saysBreakdown(text) || mentionsSuccess(text, values);
  return summary.some(isDoubtful) ? [] : summary;
}

/** Unmarked words by a field could as well say "saved" in a language that is not known here. */
export function wordsByAField(evidence: Evidence): Message[] {
  const { form, newMessages, url, urlBefore } = evidence;
  return form === 'kept' && (url === urlBefore || isOwnAnswer(evidence))
    ? newMessages.filter(({ field }) => field)
    : [];
}

export function failureLine({ headline, newLines, newProse, values }: Evidence): string | undefined {
  const leading = newProse.filter((line) => isSentence(line, values)).slice(0, LEADING_LINES);
  return [headline, ...(newLines.length <= FEW_LINES ? newLines : leading)].find((line) => saysFailure(line, values));
}

/** The page wants a further answer, or says that it is still at work. */
export function isUnfinished(evidence: Evidence): boolean {
  const { hasNewDialog, newLines, newMessages, values, requests } = evidence;
  const isAboutThis = !wasRedirected(requests) || newLines.length <= FEW_LINES * 2;
  const lines = isAboutThis ? newLines : newMessages.map(({ text }) => text);
  return (
    hasNewDialog ||
    lines.some((line) => asksToConfirm(line, values)) ||
    (newLines.length <= FEW_LINES && newLines.some(saysBusy))
  );
}

/** A value that stands as data, in a cell, a heading or a line of its own. A sentence can hold it and refuse it. */
export function showsValues({ newLines, newProse, newMessages, values }: Evidence): boolean {
  const telling = values.filter((value) => lettersAndDigits(value).length >= 3);
  const sentences = [...newProse.filter((line) => isSentence(line, values)), ...newMessages.map(({ text }) => text)];
  const plain = (text: string): string => caseless(text).replace(/["'‘’“”„«»]/g, '');
  const data = newLines.filter((line) => !sentences.includes(line)).map(plain);
  const isShown = (value: string): boolean =>
    value.split('\n').some((part) => part.length > 2 && data.some((line) => holdsPhrase(line, plain(part))));
  const worded = telling.filter(isWorded);
  return (worded.length > 0 ? worded : telling).some(isShown);
}

/** The page shows the values and offers to send them, so nothing is saved yet. */
export function isReview(evidence: Evidence): boolean {
  const { furtherSubmit, isFreshFromServer, headline, newProse, values } = evidence;
  if (!furtherSubmit) return false;
  const asks = [headline, ...newProse].some((line) => asksToConfirm(line, values));
  return furtherSubmit.holdsValues || asks || (showsValues(evidence) && !isFreshFromServer);
}

function expectedLine({ newLines, newMessages, values }: Evidence, text: string): string | undefined {
  const refusals = newMessages.filter(
    ({ tone, text: said }) => tone === 'error' || (tone === 'warning' && !saysSuccess(said, values)),
  );
  // "saved" is also part of "could not be saved".
  const isRefusal = (line: string): boolean =>
    refusals.some((message) => message.text === line) || saysFailure(line, values);
  const lines = saysFailure(text, values) ? newLines : newLines.filter((line) => !isRefusal(line));
  const holdsText = (line: string): boolean => holdsPhrase(caseless(line), caseless(text)) && !isNegated(line, text);
  return lines.find(holdsText) ?? (holdsText(lines.join(' ')) ? text : undefined);
}

function reachedAddress({ url, urlBefore }: Evidence, { url: expected }: Expectation = {}): boolean {
  return expected === undefined || (url !== urlBefore && url.includes(expected));
}

/** The new words with which the site says that it has saved. `takesPlainWords` lets those count that nothing marks. */
export function confirmation(evidence: Evidence, expected?: Expectation, takesPlainWords = true): string | undefined {
  const { newMessages, newLines, values, form, requests } = evidence;
  if (!reachedAddress(evidence, expected)) return undefined;
  if (expected?.text) return expectedLine(evidence, expected.text);

  // The first banner after a redirect is the site's flash message, even where nothing marks it as good news.
  const isRedirected = wasRedirected(requests);
  const flash = isRedirected ? newMessages.find(({ isBanner, tone }) => isBanner && tone !== 'plain') : undefined;
  const isPraise = (message: Message): boolean =>
    message.tone === 'success'
      ? !saysFailure(message.text, values)
      : message === flash && message.tone === 'neutral' && saysSuccess(message.text, values);
  const banners = newMessages.filter((message) => message.isBanner && isPraise(message));
  // A success banner outweighs other news on the same page, but not a marked error that speaks of failure.
  const outweighs = banners.length > 0 && (form !== 'kept' || isRedirected);
  const against = pageErrors(evidence).filter(
    ({ tone, text }) => !outweighs || (tone === 'error' && saysFailure(text, values)),
  );
  if (against.length > 0) return undefined;
  if (banners.length > 0) return inWords(banners);
  if (isUnfinished(evidence) || evidence.furtherSubmit?.holdsValues) return undefined;
  const praise = newMessages.filter(({ tone, text, field }) => {
    const mayPraise = tone === 'error' ? field !== undefined : tone !== 'warning';
    return mayPraise && saysSuccess(text, values) && (tone !== 'plain' || (takesPlainWords && form !== 'gone'));
  });
  if (praise.length > 0) return inWords(praise);
  if (!takesPlainWords || newLines.length > FEW_LINES || failureLine(evidence)) return undefined;
  const isWarning = (line: string): boolean =>
    newMessages.some(({ tone, text }) => tone === 'warning' && text === line);
  return newLines.find((line) => saysSuccess(line, values) && !isWarning(line));
}

export function meetsExpectation(evidence: Evidence, expected: Expectation | undefined): boolean {
  return expected?.text ? confirmation(evidence, expected) !== undefined : reachedAddress(evidence, expected);
}

export function hasMovedOn(evidence: Evidence): boolean {
  const { url, urlBefore, form, newLines } = evidence;
  const isElsewhere = url !== urlBefore && (form !== 'kept' || !isOwnAnswer(evidence));
  return isElsewhere || (form === 'gone' && newLines.length > 0);
}
