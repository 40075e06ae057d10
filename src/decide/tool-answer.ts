import { quote } from '../base/text.js';
import type { Evidence } from './evidence.js';
import { saysFailure } from './message-words.js';
import type { PageReading } from './page-reading.js';
import type { Transport } from './transport.js';

/** Reads a call of the page's own tool: the call is its request, and the tool's answer stands in for the page. */

export interface CallReading {
  transport: Transport;
  page: PageReading;
  message: string;
}

/** Undefined for a form that leads to a page, or that a script sends without answering: the page judges that one. */
export function readCall({ call, values, url }: Evidence, wire: Transport): CallReading | undefined {
  if (!call) return undefined;
  const { ending, words, isText, isForm } = call;
  const isUnanswered = ending === 'left' || ending === 'silent';
  if (isForm && (isUnanswered || /preventDefault/.test(words))) return undefined;
  const tool = `The site's tool ${quote(call.tool)}`;
  if (isUnanswered) {
    const message =
      ending === 'left' ? `${tool} left its page without an answer, for ${url}.` : `${tool} did not answer.`;
    return { transport: 'lost', page: { state: 'other' }, message };
  }
  if (ending === 'answered' && !(isText && saysFailure(words, values)) && words !== 'false') {
    const message = words ? `${tool} answered: ${words}` : `${tool} ended without an error, and gave no data.`;
    const transport = wire === 'none' || wire === 'faint' ? 'accepted' : wire;
    return { transport, page: { state: 'confirms', said: message }, message };
  }
  const isRefused = ending === 'refused' && isForm && wire === 'none';
  const page: PageReading = { state: isRefused ? 'refuses' : 'fails', errors: [{ text: words, tone: 'error' }] };
  return { transport: wire, page, message: `${tool} failed: ${quote(words)}` };
}
