import { siteOf } from '../base/site.js';
import { type Exchange, isReading } from '../browser/traffic.js';

/** A request that went out after a write's click, and could be that write. */
export interface SentRequest {
  /** Absent while there is no reply, and when the connection broke. */
  status?: number;
  isPending: boolean;
  /** It is the form itself, or holds the values that were filled in. */
  carriesForm: boolean;
  isDocument: boolean;
}

/** Statuses with which a server says that it did not act. 408 and 409 can follow an attempt that did. */
const REFUSALS = [400, 401, 403, 404, 405, 406, 411, 412, 413, 414, 415, 419, 422, 429];

function holdsAny(text: string, values: readonly string[]): boolean {
  return values.some((value) => {
    const spellings = [
      value,
      JSON.stringify(value).slice(1, -1),
      new URLSearchParams({ v: value }).toString().slice(2),
      encodeURIComponent(Buffer.from(value).toString()),
    ];
    // A short value is in any text by chance, so it has to stand there as a whole.
    const parts = value.length > 2 ? [] : text.split(/[=&":,{}[\]\s]/);
    return spellings.some((spelling) => (value.length > 2 ? text.includes(spelling) : parts.includes(spelling)));
  });
}

export function isRedirect({ status = 0 }: Pick<SentRequest, 'status'>): boolean {
  return status >= 300 && status < 400;
}

export function sentRequests(
  exchanges: readonly Exchange[],
  pageUrl: string,
  values: readonly string[],
): SentRequest[] {
  const firstPage = exchanges.find(({ isDocument }) => isDocument);
  const hasPost = exchanges.some(({ method, isBeacon }) => !isReading(method) && !isBeacon);
  return exchanges.flatMap((exchange) => {
    const { method, url, status, done, isDocument, isBeacon, isUpload } = exchange;
    // A form or a link can write by GET. Its values in the address, or a redirect after it, tell that from a visit.
    const writesByGet =
      !hasPost && exchange === firstPage && (isRedirect(exchange) || holdsAny(new URL(url).search, values));
    if (isReading(method) && !writesByGet) return [];
    const carriesForm = isDocument || isUpload || holdsAny(exchange.body(), values);
    if (!carriesForm && (isBeacon || siteOf(url) !== siteOf(pageUrl))) return [];
    return [{ status, isPending: !done && status === undefined, carriesForm, isDocument }];
  });
}

export function isAccepted({ status }: SentRequest): boolean {
  return status !== undefined && status < 400;
}

/**
 * The requests that are the write: the form that a page was loaded with, else those that carry its values. Where none
 * shows itself as the write, the first is taken for it, and a 4xx after that is noise.
 */
export function mainRequests(requests: readonly SentRequest[]): SentRequest[] {
  const documents = requests.filter((request) => request.isDocument);
  const carrying = requests.filter(
    (request) => request.carriesForm && (isAccepted(request) || documents.length === 0 || request.isDocument),
  );
  if (carrying.length > 0) return carrying;
  return requests.filter(({ status = 0 }, index) => index === 0 || status < 400 || status >= 500);
}

export function wereRefused(requests: readonly SentRequest[]): boolean {
  return requests.length > 0 && requests.every(({ status = 0 }) => REFUSALS.includes(status));
}
