import { isAccepted } from './answer.js';
import type { Evidence } from './evidence.js';
import { type Knowledge, type PageReading, readPage } from './page-reading.js';
import { showsValues } from './page-signs.js';
import { hasSentAll, isAnsweredOtherwise, knownRequests } from './patterns.js';
import { decoded, holdsText } from './request-parts.js';
import { readCall } from './tool-answer.js';
import { mainRequests, type Transport, transportOf } from './transport.js';
import { type Ending, endingOf } from './verdict-table.js';
import { endingInWords, type Wording } from './verdict-words.js';

export type { Written } from './verdict-table.js';
export type Verified = 'read_back' | 'confirmation' | 'page_change';

export interface Verdict extends Ending, Wording {
  verified?: Verified;
  cause?: 'unanswered_dialog' | 'other_value';
  /** What it was made from. Absent when the page could not be watched to the end. */
  readings?: { transport: Transport; page: PageReading };
  /** For how long more watching could still change it. */
  open?: 'briefly' | 'patiently' | 'until_answered';
}

export function unknown(message: string): Verdict {
  return { status: 'unknown', written: 'maybe', message };
}

function isGood({ state }: PageReading): boolean {
  return ['fits', 'confirms', 'shows_record', 'as_taught'].includes(state);
}

/** The page that a write leads to is a read-back of its own, if the server drew it from what it has stored. */
function isReadBack(evidence: Evidence): boolean {
  const { isFreshFromServer = false, furtherSubmit, url, values, form } = evidence;
  const isEchoed = values.some((value) => holdsText(decoded(url), value));
  return isFreshFromServer && !furtherSubmit && !isEchoed && form !== 'kept' && showsValues(evidence);
}

function verifiedBy(evidence: Evidence, page: PageReading): Verified {
  if (isReadBack(evidence)) return 'read_back';
  return page.said === undefined ? 'page_change' : 'confirmation';
}

function openness(evidence: Evidence, transport: Transport, page: PageReading, knowledge: Knowledge): Verdict['open'] {
  const { requests, hasTimers, isNewDocument } = evidence;
  const { patterns = [] } = knowledge;
  const main = mainRequests(requests);
  const isKnown = hasSentAll(patterns, requests);
  if (transport === 'lost') return main.some(({ answer }) => answer === 'pending') ? 'until_answered' : undefined;
  if (page.state === 'declined' || page.state === 'refuses' || transport === 'failed') return undefined;
  if (transport === 'invalid' || transport === 'refused') return page.state === 'other' ? 'briefly' : undefined;
  // Some pages say "sent" first, and send when the time to undo has passed.
  const isFormOut = main.some(({ rank }) => rank === 'form' || rank === 'write');
  if (isGood(page) && hasTimers && !isFormOut && !isKnown && !isNewDocument)
    return transport === 'accepted' && evidence.values.length === 0 ? 'patiently' : 'until_answered';
  if (transport !== 'accepted' && page.state !== 'fits') return page.state === 'fails' ? 'briefly' : 'patiently';
  if (page.state === 'remarks') return isNewDocument ? undefined : 'patiently';
  if (page.state === 'fails' || page.state === 'reviews') return undefined;
  if (!isGood(page) && !(page.state === 'moved' && knowledge.isTeaching)) return 'patiently';
  if (isNewDocument) return undefined;
  if (!isKnown && knownRequests(patterns).length > 0) return 'patiently';
  // A single-page app can replace its form first, and report a failure a moment later.
  return page.said !== undefined || (isKnown && evidence.newLines.length > 0) ? undefined : 'briefly';
}

function judgeCall(evidence: Evidence, wire: Transport): Verdict | undefined {
  const call = evidence.declinedDialog ? undefined : readCall(evidence, wire);
  if (!call) return undefined;
  const { transport, page } = call;
  const ending = endingOf(transport, page.state);
  const wording = endingInWords(evidence, { transport, page, ending }, undefined);
  const readings = { transport, page };
  if (ending.status === 'succeeded') return { ...ending, ...wording, readings, verified: 'confirmation' };
  const hasWireTrouble = transport === wire && !['none', 'faint', 'accepted'].includes(wire);
  const parts =
    page.state === 'confirms' ? [wording.message, 'Even so:', call.message] : [call.message, wording.message];
  const message = hasWireTrouble ? parts.join(' ') : call.message;
  const open = transport === wire && wire === 'lost' ? openness(evidence, wire, page, {}) : undefined;
  return { ...ending, ...wording, message, readings, open };
}

/** What a write came to, short of a read-back by `verify` steps. Only what is new since the click counts. */
export function judge(evidence: Evidence, knowledge: Knowledge = {}): Verdict {
  const { objection, requests } = evidence;
  const wire = transportOf(requests);
  const transport = wire === 'accepted' && isAnsweredOtherwise(knowledge.patterns ?? [], requests) ? 'unproven' : wire;
  if (objection) return { ...endingOf(transport, 'declined'), message: objection, cause: 'other_value' };
  const ofCall = judgeCall(evidence, transport);
  if (ofCall) return ofCall;
  const page = readPage(evidence, knowledge);
  const isUntroubled = transport !== 'faint' || requests.every(({ answer }) => isAccepted(answer));
  const isTaught = knowledge.isTeaching && isUntroubled && (isGood(page) || ['moved', 'reviews'].includes(page.state));
  const ending = endingOf(transport, isTaught ? 'fits' : page.state);
  return {
    ...ending,
    ...endingInWords(evidence, { transport, page, ending }, knowledge.expected),
    verified: ending.status === 'succeeded' ? verifiedBy(evidence, page) : undefined,
    cause: page.state === 'declined' ? 'unanswered_dialog' : undefined,
    readings: { transport, page },
    open: openness(evidence, transport, page, knowledge),
  };
}
