import { type Answer, isAccepted, isRefusal } from './answer.js';

/** The first reading of a write: what left the browser, and how the server answered. */

/**
 * How surely a request is the write, the surest first: it is the form or holds its values; it changes something by its
 * method or name; nothing says what it is; it looks like a read or like another site's affair, and may not be.
 */
const RANKS = ['form', 'write', 'unclear', 'faint'] as const;

export interface SentRequest {
  operation: string;
  rank: (typeof RANKS)[number];
  answer: Answer;
  status?: number;
  /** It loaded a page. */
  isDocument: boolean;
  /** A script's request was answered with a whole page. */
  bringsPage?: boolean;
  /** What its answer's body says of a failure. */
  complaint?: string;
  /** An error that the page shows stands in its answer, and so is the server's word on it. */
  holdsError?: boolean;
  /** The browser sent it again by itself, so the answer is only the last one. */
  wasResent?: boolean;
}

export const TRANSPORTS = ['none', 'faint', 'invalid', 'refused', 'accepted', 'unproven', 'failed', 'lost'] as const;
export type Transport = (typeof TRANSPORTS)[number];

/** A page that renews its token and sends again has recovered from the refusal. */
function withoutRecovered(requests: readonly SentRequest[]): SentRequest[] {
  return requests.filter(
    ({ operation, answer }, index) =>
      answer !== 'refused' || !requests.slice(index + 1).some((later) => later.operation === operation),
  );
}

/** The requests that are the write: those of the surest rank, and the changes that went with them. */
export function mainRequests(requests: readonly SentRequest[]): SentRequest[] {
  // A page that has posted its form may tell its socket too, which need not answer.
  const isAnswered = requests.some(({ rank, answer }) => rank === 'form' && isAccepted(answer));
  const standing = withoutRecovered(requests).filter(({ answer }) => answer !== 'silent' || !isAnswered);
  const best = RANKS.find((rank) => standing.some((request) => request.rank === rank));
  // Beside a form, a change that finds no address is a page's broken bookkeeping.
  const goesWith = ({ rank, status }: SentRequest): boolean => rank === 'write' && status !== 404;
  return standing.filter((request) => request.rank === best || goesWith(request));
}

export function transportOf(requests: readonly SentRequest[]): Transport {
  const main = mainRequests(requests);
  const answers = main.map(({ answer }) => answer);
  if (main.length === 0) return 'none';
  if (main.every(({ rank }) => rank === 'faint')) return 'faint';
  if (main.some(({ wasResent }) => wasResent) || answers.includes('pending') || answers.includes('broken'))
    return 'lost';
  if (answers.every(isAccepted)) return 'accepted';
  if (!answers.some((answer) => isRefusal(answer) || answer === 'failed')) return 'unproven';
  const mayHaveStored = ({ rank, answer }: SentRequest): boolean => rank === 'unclear' && !isRefusal(answer);
  if (!answers.every(isRefusal) || requests.some(mayHaveStored)) return 'failed';
  return answers.includes('invalid') ? 'invalid' : 'refused';
}

export function wasRedirected(requests: readonly SentRequest[]): boolean {
  return mainRequests(requests).some(({ answer }) => answer === 'redirected');
}
