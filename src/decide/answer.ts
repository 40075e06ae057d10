import { isRecord } from '../base/json.js';
import { clip, unique } from '../base/text.js';
import { saysBreakdown } from './message-words.js';
import { dataIn, type Outgoing } from './request-parts.js';

/** Reads what the server said to one request, from its status and its body. */

export interface Reply {
  /** Absent for a socket's frame, and when the connection broke. */
  status?: number;
  body?: string;
  isBroken?: boolean;
  /** Where a redirect leads. */
  location?: string;
  /** The request had been redirected to this address with its body, so an earlier one may have acted on it. */
  isAfterRedirect?: boolean;
}

/**
 * `invalid` and `refused` say that the server did not act: for the values, or for another reason. `mixed` has errors beside
 * data. `silent` is a frame with no answer yet, which some sockets never give.
 */
export type Answer =
  'accepted' | 'redirected' | 'invalid' | 'refused' | 'mixed' | 'failed' | 'broken' | 'pending' | 'silent';

const ERROR_KEY = /^(\w*errors?|error_?messages?|exception|fault)$/i;
const VERDICT_KEY = /^(ok|success|succeeded|saved|valid)$/i;
const STATE_KEY = /^(status|result|type|outcome)$/i;
const BAD_STATE = /^(error|fail(ed|ure)?|invalid|rejected|denied|nack)$/i;
const DATA_KEY = /^(data|result|record|item|id|uuid)$/i;
const WORDS_KEY = /message|msg|error|detail|reason|title|description|text/i;
const TRACE_KEY = /^(stack\w*|trace\w*|extensions|locations|path|code|error_code)$/i;

function isFilled(value: unknown): boolean {
  if (typeof value === 'object' && value !== null) return Object.values(value).some(isFilled);
  return Boolean(value) && !/^(0|false|none|ok|no error)$/i.test(String(value));
}

function isComplaint([key, value]: [string, unknown]): boolean {
  if (VERDICT_KEY.test(key)) return value === false;
  return STATE_KEY.test(key)
    ? typeof value === 'string' && BAD_STATE.test(value)
    : ERROR_KEY.test(key) && isFilled(value);
}

/** A GraphQL error whose path goes below the mutation was raised after the mutation had run. */
function failedLate({ errors }: Record<string, unknown>): boolean {
  return Array.isArray(errors) && errors.some((error) => isRecord(error) && [error.path].flat().length > 1);
}

type Stance = 'accepted' | 'invalid' | 'mixed';

function together(stances: readonly Stance[]): Stance {
  const [only = 'accepted', other] = unique(stances);
  return other ? 'mixed' : only;
}

/** `isPayload` is what a mutation returns, where any key beside the errors is data. */
function stanceOf(data: unknown, depth = 0, isPayload = false): Stance {
  if (Array.isArray(data)) return together(data.filter(isRecord).map((item) => stanceOf(item, depth + 1)));
  if (!isRecord(data)) return 'accepted';
  const entries = Object.entries(data);
  if (entries.some(isComplaint)) {
    // In an RPC's answer `id` is the number of the call.
    const isEnvelope = 'jsonrpc' in data || ('error' in data && entries.length === 2) || 'ok' in data;
    const isData = (key: string): boolean =>
      isPayload ? !/^__|message/i.test(key) : DATA_KEY.test(key) && !(key === 'id' && isEnvelope);
    const hasData = entries.some((entry) => !isComplaint(entry) && isData(entry[0]) && isFilled(entry[1]));
    const isDenied = entries.some(([key, value]) => VERDICT_KEY.test(key) && value === false);
    return (hasData && !isDenied) || failedLate(data) ? 'mixed' : 'invalid';
  }
  const inner = data.data ?? data.result;
  if (depth > 1 || !isRecord(inner)) return 'accepted';
  if (Object.entries(inner).some(isComplaint)) return stanceOf(inner, 2, true);
  const payloads = Object.values(inner);
  return payloads.every(isRecord) ? together(payloads.map((payload) => stanceOf(payload, 2, true))) : 'accepted';
}

function sentencesIn(data: unknown, isWanted = false): string[] {
  if (typeof data === 'string') return isWanted && /\p{L}[\s\p{Lo}]/u.test(data) ? [data] : [];
  if (typeof data !== 'object' || data === null) return [];
  return Object.entries(data).flatMap(([key, value]) =>
    TRACE_KEY.test(key) ? [] : sentencesIn(value, isWanted || WORDS_KEY.test(key)),
  );
}

/** The server's own words for a failure. */
export function complaintIn({ body = '' }: Reply): string {
  return clip(
    unique(sentencesIn(dataIn(body)))
      .slice(0, 3)
      .join(' '),
    500,
  );
}

export function answerOf(reply: Reply | undefined, channel: Outgoing['channel']): Answer {
  if (!reply) return channel === 'socket' ? 'silent' : 'pending';
  const { status = 200, body = '', isBroken, isAfterRedirect, location = '' } = reply;
  if (isBroken || status === 408) return 'broken';
  if (status >= 500 || status === 409 || (status >= 400 && isAfterRedirect)) return 'failed';
  if (status >= 400) return status === 400 || status === 422 ? 'invalid' : 'refused';
  // A script follows a redirect to the sign-in page unawares, and takes that page for its success.
  if (status >= 300) return channel !== 'document' && /log.?[io]n|sign.?in/i.test(location) ? 'mixed' : 'redirected';
  const stance = stanceOf(dataIn(body));
  return stance === 'invalid' && saysBreakdown(complaintIn(reply)) ? 'failed' : stance;
}

export function isWholePage(reply: Reply | undefined): boolean {
  return /^\s*<(!doctype html|html)/i.test(reply?.body ?? '');
}

export function isAccepted(answer: Answer): boolean {
  return answer === 'accepted' || answer === 'redirected';
}

export function isRefusal(answer: Answer): boolean {
  return answer === 'invalid' || answer === 'refused';
}

/** Whether it says no more than "got it", as the answer to a save does. A lookup or a redrawn form has content. */
export function isReceipt({ status = 200, body }: Reply): boolean {
  if (status !== 200 || body === undefined) return true;
  const data = dataIn(body);
  if (!data) return body.length < 100;
  const isBookkeeping = (key: string): boolean =>
    /^(ok|success|status|saved|message|jsonrpc|version|rev\w*|\w*id|\w*_?at|time\w*)$/i.test(key);
  return !Array.isArray(data) && Object.keys(data).every(isBookkeeping);
}

/** A socket also pushes news. The answer to a frame repeats its number, or else gives a verdict or repeats one of its texts. */
export function answersFrame(sent: string, received: string): boolean {
  const numberOf = (frame: string): unknown => {
    const data = dataIn(frame);
    if (Array.isArray(data)) return /^4[23](?:\/[^,]*,)?(\d+)/.exec(frame)?.[1];
    return isRecord(data) ? (data.requestId ?? data.request_id ?? data.invocationId ?? data.ref ?? data.id) : undefined;
  };
  const [asked, answered] = [numberOf(sent), numberOf(received)];
  if (asked !== undefined && asked === answered) return true;
  if (asked !== undefined && answered !== undefined) return false;
  const texts = sent.match(/(?<=[:,[]")[^"]{6,}(?="[,}\]])/g) ?? [];
  const hasVerdict = /(\b|_)(ok|success|status|errors?|result|reply|n?ack|saved|created|updated|done|failed)\b/i;
  return hasVerdict.test(received) || texts.some((text) => received.includes(text));
}
