import { quote } from '../base/text.js';
import { errorsInWords, type FieldError } from '../definition/parameters.js';
import type { Expectation } from '../definition/steps.js';
import { isRefusal } from './answer.js';
import type { Evidence, Message } from './evidence.js';
import type { PageReading } from './page-reading.js';
import { inWords, pageErrors } from './page-signs.js';
import { mainRequests, type SentRequest, type Transport } from './transport.js';
import type { Ending, Written } from './verdict-table.js';

/** Says what was seen of a write. It decides nothing. */

export interface Wording {
  message: string;
  errors?: FieldError[];
}

export function refusalInWords(messages: readonly Message[], written: Written): Wording {
  const errors = messages.slice(0, 30).map(({ field, text, unfilled }) => ({ field, message: text, unfilled }));
  const lead =
    written === 'no'
      ? 'The form refused the values.'
      : 'The site took the form and has remarks on it, which may or may not be a refusal.';
  return { message: `${lead} ${errorsInWords(errors)}`, errors };
}

function placeOf({ headline, url }: Evidence): string {
  return headline ? `${quote(headline)} (${url})` : url;
}

function faultOf({ requests }: Evidence): SentRequest | undefined {
  const main = mainRequests(requests);
  return main.findLast(({ answer }) => answer === 'failed') ?? main.findLast(({ answer }) => isRefusal(answer));
}

/** The site's own words for a failure: the page's, or else those of the answer. */
function reasonsOf(evidence: Evidence, page: PageReading): Message[] {
  const shown = evidence.newMessages.filter(
    ({ field, tone }) => tone !== 'success' && (!field || evidence.form !== 'gone'),
  );
  const marked = page.errors ?? pageErrors(evidence);
  const text = faultOf(evidence)?.complaint || inWords(shown) || page.said || evidence.headline || evidence.newLines[0];
  return marked.length > 0 || !text ? marked : [{ text, tone: 'error' }];
}

function lossInWords({ requests }: Evidence): string {
  const main = mainRequests(requests);
  if (main.some(({ wasResent }) => wasResent))
    return 'The connection broke, and the browser sent the form again by itself. It may have been saved twice.';
  return main.some(({ answer }) => answer === 'pending')
    ? 'The form was sent, and the site did not answer in time.'
    : 'The form was sent, and the connection broke before the site answered.';
}

function faultInWords(evidence: Evidence, page: PageReading): string {
  const { answer = 'failed', status = 200 } = faultOf(evidence) ?? {};
  const lead = `The site ${isRefusal(answer) ? 'refused it' : 'failed'}${status >= 400 ? ` with HTTP ${status}` : ''}`;
  const said = inWords(reasonsOf(evidence, page));
  return said ? `${lead}: ${said}` : `${lead}.`;
}

function silenceInWords(evidence: Evidence, transport: Transport, expected: Expectation | undefined): string {
  const { newMessages, newLines } = evidence;
  const sent: Partial<Record<Transport, string>> = {
    none: 'No request left the browser',
    faint: 'Nothing that looks like a save left the browser',
  };
  const missing = expected
    ? `${quote(expected.text ?? expected.url ?? '')} did not newly appear`
    : 'the site did not confirm it';
  const said = inWords(newMessages) || newLines.slice(0, 3).join(' ');
  const shown = said ? `The page now says ${quote(said)}.` : 'The page shows nothing new.';
  return `${sent[transport] ?? 'The form was sent'}, and ${missing}. ${shown}`;
}

function doubtInWords(evidence: Evidence, transport: Transport, page: PageReading, expected?: Expectation): string {
  const { state, said = '' } = page;
  const { pageStatus = 200, furtherSubmit } = evidence;
  if (state === 'blocked') return said;
  if (state === 'declined') return `The page asked ${said}, which was declined, as no answer to that dialog was given.`;
  if (state === 'fails')
    return pageStatus >= 400 ? `The form led to an error page (HTTP ${pageStatus}). ${said}` : `The site says: ${said}`;
  if (state === 'reviews')
    return `It only led to ${placeOf(evidence)}, where ${quote(furtherSubmit?.button ?? '')} has yet to be pressed.`;
  if (state === 'moved' && transport === 'accepted')
    return `The form was sent, and led to ${placeOf(evidence)}, a page that has not been seen after this write before.`;
  if (said === '') return silenceInWords(evidence, transport, expected);
  const lacking: Partial<Record<Transport, string>> = {
    none: 'no request left the browser',
    faint: 'nothing that looks like a save left the browser',
  };
  return `The page says ${quote(said)}, but ${lacking[transport] ?? "the site's answer does not bear that out"}.`;
}

export function endingInWords(
  evidence: Evidence,
  { transport, page, ending }: { transport: Transport; page: PageReading; ending: Ending },
  expected: Expectation | undefined,
): Wording {
  const { status, written } = ending;
  if (status === 'succeeded' && page.state !== 'reviews')
    return { message: page.said ?? `The site took the form and went on to ${placeOf(evidence)}.` };
  const reasons = status === 'validation_error' ? reasonsOf(evidence, page) : [];
  if (reasons.length > 0) return refusalInWords(reasons, written);
  if (transport === 'lost') return { message: lossInWords(evidence) };
  if (['invalid', 'refused', 'failed'].includes(transport)) return { message: faultInWords(evidence, page) };
  return { message: doubtInWords(evidence, transport, page, expected) };
}

/** One sentence for a teacher to accept: how later runs will know that the write has worked. */
export function successInWords(evidence: Evidence, page: PageReading): string {
  const { url, urlBefore } = evidence;
  const moves = url === urlBefore ? '' : `goes on to ${placeOf(evidence)}`;
  const shows = page.state === 'shows_record' ? 'shows the record' : '';
  const signs = [moves, page.said ? `says ${quote(page.said)}` : shows].filter(Boolean);
  const [line] = evidence.newProse;
  const otherwise = line ? `says ${quote(line)}` : 'shows no error';
  return `A run counts as saved when the site accepts it and the page ${signs.join(' and ') || otherwise}.`;
}
