import { siteOf } from '../base/site.js';

/** Whether the requests behind a list have failed. A page makes many that have nothing to do with it. */

export interface Asked {
  url: string;
  isBeacon: boolean;
  isDocument: boolean;
  status?: number;
  failure?: string;
  done: boolean;
}

function failureOf({ failure, status = 200 }: Asked): string | undefined {
  if (failure && failure !== 'net::ERR_ABORTED' && status < 400) return `The request failed (${failure}).`;
  return status >= 400 ? `The site answered HTTP ${status}.` : undefined;
}

function isOverloaded({ status = 200 }: Asked): boolean {
  return status >= 500 || status === 429;
}

/** Another site's requests are mostly for counting visitors, and are often blocked. One that is overloaded may hold the data. */
function relevant(requests: readonly Asked[], pageUrl: string): Asked[] {
  return requests.filter((one) => !one.isBeacon && (siteOf(one.url) === siteOf(pageUrl) || isOverloaded(one)));
}

export function failureOfLast(requests: readonly Asked[], pageUrl: string): string | undefined {
  const last = relevant(requests, pageUrl).at(-1);
  return last && (last.done ? failureOf(last) : 'The site did not answer in time.');
}

/** With rows on show, a request is for their data if the like of it has been answered. With none, any may be, but one for what is not there. */
export function failureOfData(requests: readonly Asked[], pageUrl: string, isEmpty: boolean): string | undefined {
  const all = relevant(requests, pageUrl);
  const answered = all.filter((one) => one.done && !one.failure && !failureOf(one));
  const pathOf = ({ url }: Asked): string => url.replace(/[?#].*/, '');
  const isLost = (one: Asked): boolean => {
    if (!failureOf(one) || answered.some((other) => other.url === one.url && all.indexOf(other) > all.indexOf(one)))
      return false;
    if (isEmpty) return one.status !== 404 && !one.isDocument;
    return one.status !== 404 && answered.some((other) => other.url !== one.url && pathOf(other) === pathOf(one));
  };
  const lost = all.find(isLost);
  return lost && failureOf(lost);
}
