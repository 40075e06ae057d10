import { isReading } from './request-parts.js';

/** Reads how long a site that is overloaded, or limits its visitors, asks them to stay away. */

export const LONGEST_WAIT_MS = 24 * 60 * 60 * 1000;
/** "Retry-After: 0", or a date that is over, must not lead to a loop at full speed. */
const SHORTEST_WAIT_MS = 1000;
/** For a form that is turned away with no time given. Most limits are counted by the minute, which a few of these outlast. */
const USUAL_WAIT_MS = 15_000;

/** The site says that it has not dealt with the request, and may later. */
export function isBusyStatus(status: number | undefined): boolean {
  return status === 429 || status === 503;
}

/** An HTTP date is in GMT, although its oldest form does not say so. */
function httpDate(text = ''): number | undefined {
  const time = /\d:\d\d:\d\d/.test(text) ? Date.parse(/GMT|UTC|Z$|[+-]\d{4}$/.test(text) ? text : `${text} GMT`) : NaN;
  return Number.isNaN(time) ? undefined : time;
}

/** A date is measured against the answer's own, since the site's clock and ours may differ. */
function toldMs(headers: Record<string, string>, now: number): number | undefined {
  const text = headers['retry-after']?.trim() ?? '';
  // A proxy may add the header a second time.
  const seconds = /^(\d+(?:\.\d+)?)\s*(?:[,\n]|$)/.exec(text)?.[1];
  if (seconds !== undefined) return Number(seconds) * 1000;
  const until = httpDate(text);
  return until === undefined ? undefined : until - (httpDate(headers.date) ?? now);
}

/** In milliseconds; undefined if the answer asks for no wait. */
export function waitAskedBy(
  { method, status, headers }: { method: string; status: number; headers: Record<string, string> },
  now: number,
): number | undefined {
  if (!isBusyStatus(status)) return undefined;
  const waitMs = toldMs(headers, now) ?? (status === 429 && !isReading(method) ? USUAL_WAIT_MS : undefined);
  return waitMs === undefined ? undefined : Math.min(Math.max(waitMs, SHORTEST_WAIT_MS), LONGEST_WAIT_MS);
}
