import { unique } from '../base/text.js';
import { type Answer, answerOf, isAccepted, isReceipt, isRefusal } from './answer.js';
import type { Findings } from './lessons.js';
import { says } from './request-kind.js';
import { isInBody, isReading, keyOf, partsOf } from './request-parts.js';
import type { Written } from './verdict-table.js';
import type { SortedRequest } from './write-requests.js';

/** What is made of the requests that a step sent without being declared a write. */

/** Any two requests of one app share a token and an id. */
const FEWEST_SHARED_FIELDS = 5;

function answerTo({ request }: SortedRequest): Answer {
  return answerOf(request.reply, request.channel);
}

/** A write that the server did not take, so that the chore would be done only in part. */
export function isLostWrite(sorted: SortedRequest): boolean {
  const answer = answerTo(sorted);
  if (sorted.kind !== 'write' && sorted.carried.length === 0) return false;
  return (
    ['failed', 'broken'].includes(answer) || (sorted.kind === 'write' && sorted.carried.length > 0 && isRefusal(answer))
  );
}

/** Of one step. Once the declared write has succeeded, what was unclear no longer leaves the run in doubt. */
export function writtenBy(requests: readonly SortedRequest[], hasSucceeded: boolean): Written {
  const taken = requests.filter((sorted) => !isRefusal(answerTo(sorted)));
  const isSaved = (sorted: SortedRequest): boolean => sorted.kind === 'write' && isAccepted(answerTo(sorted));
  if (hasSucceeded) return taken.some(isSaved) ? 'yes' : 'no';
  if (taken.length === 0) return 'no';
  return taken.every(isSaved) ? 'yes' : 'maybe';
}

function fieldsOf({ request }: SortedRequest): string[] {
  return unique(partsOf(request).filter(isInBody).map(keyOf));
}

/** A click that opens a form can send that form, still empty, to have its defaults worked out. */
function hasSameFields(sorted: SortedRequest, write: readonly SortedRequest[]): boolean {
  const own = fieldsOf(sorted);
  const ofWrite = write.flatMap(fieldsOf);
  const shared = own.filter((field) => ofWrite.includes(field));
  return shared.length >= FEWEST_SHARED_FIELDS && shared.length * 2 > own.length;
}

/**
 * What a run that succeeded shows of an unclear request. One that is answered with content, and whose values the declared
 * write then sends again, has only checked or redrawn the form. `write` is undefined in a tool that only gets data.
 */
export function kindShown(
  sorted: SortedRequest,
  write: readonly SortedRequest[] | undefined,
): Findings['operations'][number][1] | undefined {
  const { request, operation, kind, act, carried } = sorted;
  const { reply } = request;
  if (kind !== 'unclear' || !reply || answerTo(sorted) !== 'accepted') return undefined;
  if (reply.status === 201 && !says(operation, 'drafts')) return 'write';
  if (isReading(request.method)) return 'read';
  if (!write) return isReceipt(reply) ? undefined : 'read';
  if (!carried.every((text) => write.some((again) => again.carried.includes(text)))) return undefined;
  const isOfForm = carried.length > 0 || act === 'typing' || act === 'choosing' || hasSameFields(sorted, write);
  return says(operation, 'drafts') || (isOfForm && !isReceipt(reply)) ? 'preparation' : undefined;
}
