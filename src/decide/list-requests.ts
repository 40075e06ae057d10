import { siteOf } from '../base/site.js';
import { operationOf } from './operation.js';
import { asksForMore, isOtherViewOf } from './page-address.js';
import { says } from './request-kind.js';
import type { Outgoing } from './request-parts.js';

/** The requests behind a list. A page makes many that have nothing to do with it. */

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

/** With rows on show, a request is for their data if it asks for more, or the like of it has been answered. With none, any may be, but one for what is not there. */
export function failureOfData(requests: readonly Asked[], pageUrl: string, rows: number): string | undefined {
  const all = relevant(requests, pageUrl);
  const answered = all.filter((one) => one.done && !one.failure && !failureOf(one));
  const pathOf = ({ url }: Asked): string => url.replace(/[?#].*/, '');
  const isLost = (one: Asked): boolean => {
    if (!failureOf(one) || answered.some((other) => other.url === one.url && all.indexOf(other) > all.indexOf(one)))
      return false;
    if (rows === 0) return one.status !== 404 && !one.isDocument;
    const hasLike = answered.some((other) => other.url !== one.url && pathOf(other) === pathOf(one));
    return one.status !== 404 && (hasLike || asksForMore(one.url, rows));
  };
  const lost = all.find(isLost);
  return lost && failureOf(lost);
}

/** Of a GET by a control that is only being tried. Old sites delete by going to an address. */
export function isSafeToTry(request: Outgoing, pageUrl: string): boolean {
  const leavesList = request.channel === 'document' && !isOtherViewOf(pageUrl, request.url);
  return !leavesList && !says(operationOf(request), 'writes');
}
