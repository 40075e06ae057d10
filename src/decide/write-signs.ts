import { caseless, unique } from '../base/text.js';
import type { Expectation } from '../definition/steps.js';
import type { Evidence, Message } from './evidence.js';
import { isAccepted, isRedirect, mainRequests } from './http-status.js';
import { asksToConfirm, saysBusy, saysFailure, saysSuccess } from './message-words.js';

/** What the evidence of a write shows, sign by sign. `verdict.ts` weighs them. */

/** With more new lines than this it is another page, whose text is about other things. */
const FEW_LINES = 5;

export function inWords(messages: readonly Message[]): string {
  return unique(messages.map(({ text }) => text))
    .slice(0, 3)
    .join(' ');
}

export function wasTaken({ requests }: Evidence): boolean {
  return mainRequests(requests).some(isAccepted);
}

export function wasRedirected({ requests }: Evidence): boolean {
  return mainRequests(requests).some(isRedirect);
}

/** The page is the very answer to the form, which is how servers send a form back. */
export function isOwnAnswer(evidence: Evidence): boolean {
  return evidence.requests.some(({ isDocument }) => isDocument) && !wasRedirected(evidence);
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

export function failureLine({ headline, newLines, values }: Evidence): string | undefined {
  return [headline, ...(newLines.length <= FEW_LINES ? newLines : [])].find((line) => saysFailure(line, values));
}

/** The page wants a further answer, or says that it is still at work. */
export function isUnfinished(evidence: Evidence): boolean {
  const { hasNewDialog, newLines, newMessages, values } = evidence;
  const isAboutThis = !wasRedirected(evidence) || newLines.length <= FEW_LINES * 2;
  const lines = isAboutThis ? newLines : newMessages.map(({ text }) => text);
  return (
    hasNewDialog ||
    lines.some((line) => asksToConfirm(line, values)) ||
    (newLines.length <= FEW_LINES && newLines.some(saysBusy))
  );
}

function expectedLine({ newLines, newMessages, values }: Evidence, text: string): string | undefined {
  const refusals = newMessages.filter(
    ({ tone, text: said }) => tone === 'error' || (tone === 'warning' && !saysSuccess(said, values)),
  );
  // "saved" is also part of "could not be saved".
  const isRefusal = (line: string): boolean =>
    refusals.some((message) => message.text === line) || saysFailure(line, values);
  const lines = saysFailure(text, values) ? newLines : newLines.filter((line) => !isRefusal(line));
  const holdsText = (line: string): boolean => caseless(line).includes(caseless(text));
  return lines.find(holdsText) ?? (holdsText(lines.join(' ')) ? text : undefined);
}

/** The new words with which the site says that it has saved. */
export function confirmation(evidence: Evidence, expected: Expectation | undefined): string | undefined {
  const { newMessages, newLines, values, url, urlBefore, form } = evidence;
  if (expected?.url && !(url !== urlBefore && url.includes(expected.url))) return undefined;
  if (expected?.text) return expectedLine(evidence, expected.text);

  const isTaken = wasTaken(evidence);
  // The first banner after a redirect is the site's flash message, even where nothing marks it as good news.
  const flash = wasRedirected(evidence)
    ? newMessages.find(({ isBanner, tone }) => isBanner && tone !== 'plain')
    : undefined;
  const isPraise = (message: Message): boolean =>
    message.tone === 'success'
      ? !saysFailure(message.text, values)
      : message === flash && message.tone === 'neutral' && saysSuccess(message.text, values);
  const banners = newMessages.filter((message) => message.isBanner && isTaken && isPraise(message));
  // A success banner outweighs other news on the same page, but not a marked error that speaks of failure.
  const outweighs = banners.length > 0 && (form !== 'kept' || wasRedirected(evidence));
  const against = pageErrors(evidence).filter(
    ({ tone, text }) => !outweighs || (tone === 'error' && saysFailure(text, values)),
  );
  if (against.length > 0) return undefined;
  if (banners.length > 0) return inWords(banners);
  if (isUnfinished(evidence)) return undefined;
  const praise = newMessages.filter(({ tone, text, field }) => {
    const mayPraise = tone === 'error' ? field !== undefined : tone !== 'warning';
    return mayPraise && saysSuccess(text, values) && (tone !== 'plain' || (isTaken && form !== 'gone'));
  });
  if (praise.length > 0) return inWords(praise);
  const isWarning = (line: string): boolean =>
    newMessages.some(({ tone, text }) => tone === 'warning' && text === line);
  return isTaken && newLines.length <= FEW_LINES
    ? newLines.find((line) => saysSuccess(line, values) && !isWarning(line))
    : undefined;
}
