import { digest, squeeze } from '../base/text.js';
import type { Pattern } from '../definition/patterns.js';
import { answerOf, complaintIn, isWholePage, type Reply } from './answer.js';
import { saysSuccess } from './message-words.js';
import type { Operation } from './operation.js';
import { knownRequests } from './patterns.js';
import { type Act, type Kind, mayWrite, says } from './request-kind.js';
import { dataIn, holdsText, isOpaque, isReading, keyOf, type Outgoing, type Part, partsOf } from './request-parts.js';
import type { SentRequest } from './transport.js';

/** Picks, from all that left the browser after a write's click, the requests that could be that write. */

export interface SortedRequest {
  request: Outgoing & { reply?: Reply; wasResent?: boolean };
  operation: Operation;
  kind: Kind;
  /** What had last been done on its page. */
  act: Act;
  /** The typed texts that it holds. */
  carried: string[];
  isForeign: boolean;
  /** The page sent the like of it as it loaded. */
  isHabitual: boolean;
  /** The page has sent the very same by itself, as a poll does. */
  isRepeat: boolean;
}

type Rank = SentRequest['rank'] | undefined;

interface Background {
  patterns: readonly Pattern[];
  /** Texts were typed, and no request has held any of them. */
  areValuesUnsent: boolean;
  /** The lines that are new on the page, and the errors among them. */
  shown: readonly string[];
  errors: readonly string[];
}

export function isKnownWrite({ operation }: SortedRequest, patterns: readonly Pattern[]): boolean {
  return knownRequests(patterns).some((request) => request.startsWith(digest(operation.name)));
}

/** It names a record, or is all in its address: what was typed may only have found that record, or confirmed the wish. */
function isCommand({ request, operation }: SortedRequest): boolean {
  const isId = (part: Part): boolean => /(^|_)(id|ids|key)$|[a-z]Ids?$/.test(keyOf(part));
  return request.body === '' || operation.name.includes('*') || partsOf(request).some(isId);
}

function rankOfPost(sorted: SortedRequest, background: Background): Rank {
  const { request, kind, act, carried, isForeign, isRepeat } = sorted;
  if (request.channel === 'document') return isForeign && act === 'none' ? undefined : 'form';
  if (kind === 'read' || (act === 'none' && !mayWrite(kind))) return undefined;
  if (!mayWrite(kind) && isRepeat) return undefined;
  const lacksValues = background.areValuesUnsent && !isOpaque(request) && !isCommand(sorted);
  const isKnown = isKnownWrite(sorted, background.patterns);
  if (!mayWrite(kind)) return isKnown && !lacksValues ? 'form' : 'faint';
  if (isKnown || carried.length > 0 || request.body === undefined) return 'form';
  if (isForeign) return 'faint';
  if (kind === 'write') return 'write';
  const isOtherThanKnown = background.areValuesUnsent && knownRequests(background.patterns).length > 0;
  return lacksValues || isOtherThanKnown || isRepeat ? 'faint' : 'unclear';
}

/** Some sites write by a link, a GET form or a script's GET. */
function rankOfGet(sorted: SortedRequest, background: Background, isFirstPage: boolean): Rank {
  const { request, operation, act, carried, isForeign, isRepeat } = sorted;
  if (act !== 'writing' || request.method !== 'GET' || (isForeign && carried.length === 0)) return undefined;
  if (request.channel === 'document') return isFirstPage ? 'form' : undefined;
  if (isKnownWrite(sorted, background.patterns) || says(operation, 'writes')) return 'form';
  if (isRepeat || says(operation, 'reports')) return undefined;
  return carried.length > 0 && !says(operation, 'looksUp') && !says(operation, 'checks') ? 'form' : 'faint';
}

/** A script that is answered with a whole page, as of maintenance, may not look at it and report its success all the same. */
function isUnreadPage({ body = '' }: Reply, { shown }: Background): boolean {
  const lines = body.split(/<[^<>]*>/).map(squeeze);
  const isDrawn = (line: string): boolean => line.length > 3 && shown.some((drawn) => drawn.includes(line));
  return !lines.some((line) => isDrawn(line) || (line.length < 200 && saysSuccess(line)));
}

function textsAnswered({ body = '' }: Reply = {}): string[] {
  // JSON escapes what is not ASCII, and spelling it again undoes that.
  return [body, JSON.stringify(dataIn(body) ?? '')];
}

function asSent({ request, operation }: SortedRequest, rank: SentRequest['rank'], background: Background): SentRequest {
  const { reply, channel, wasResent } = request;
  const answer = answerOf(reply, channel);
  const bringsPage = channel === 'script' && isWholePage(reply);
  return {
    operation: operation.name,
    rank,
    answer: answer === 'accepted' && reply && bringsPage && isUnreadPage(reply, background) ? 'mixed' : answer,
    status: reply?.status,
    isDocument: channel === 'document',
    bringsPage: bringsPage || undefined,
    complaint: (reply && complaintIn(reply)) || undefined,
    holdsError:
      background.errors.some((text) => textsAnswered(reply).some((said) => holdsText(said, text))) || undefined,
    wasResent,
  };
}

export function requestsOfWrite(all: readonly SortedRequest[], background: Background): SentRequest[] {
  // A 307 or 308 only passes the request on, and the next one has the answer.
  const hops = all.filter(({ request }) => ![307, 308].includes(request.reply?.status ?? 0));
  const posts = hops.map((sorted) => (isReading(sorted.request.method) ? undefined : rankOfPost(sorted, background)));
  const isOwnForm = ({ isForeign, act }: SortedRequest, index: number): boolean =>
    posts[index] === 'form' && !isForeign && act !== 'none';
  const hasOwnForm = hops.some(isOwnForm);
  const hasPost = posts.some((rank) => rank !== undefined && rank !== 'faint');
  const firstPage = hops.find(({ request, isForeign }) => request.channel === 'document' && !isForeign);
  return hops.flatMap((sorted, index) => {
    const { request, isForeign, act } = sorted;
    // Other sites, and the page that follows, hear of the values too when they count visitors.
    const isEcho = hasOwnForm && request.channel !== 'document' && (isForeign || act === 'none');
    const asGet =
      isReading(request.method) && !hasPost ? rankOfGet(sorted, background, sorted === firstPage) : undefined;
    const rank = isEcho ? undefined : (posts[index] ?? asGet);
    return rank ? [asSent(sorted, rank, background)] : [];
  });
}
