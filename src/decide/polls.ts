import { digest } from '../base/text.js';
import { WAITS } from '../base/time-limits.js';

export interface TimedRequest {
  method: string;
  url: string;
  body(): string;
  startedAt: number;
  endedAt?: number;
}

/** A poll's requests differ in a time stamp, and a long poll's in a cursor. */
const TIME_STAMP = /\d{9,}(\.\d+)?/g;
const NUMBER = /\d+/g;

/** Equal for requests that ask the very same of the server, whenever they are made. */
export function signOfAsk({ method, url }: Pick<TimedRequest, 'method' | 'url'>): string {
  const { pathname, search } = new URL(url);
  return digest(`${method} ${(pathname + search).replace(TIME_STAMP, '')}`);
}

function isSame(one: TimedRequest, other: TimedRequest, apartFrom: RegExp): boolean {
  const areAlike = (first: string, second: string): boolean =>
    first.replace(apartFrom, '') === second.replace(apartFrom, '');
  return one.method === other.method && areAlike(one.url, other.url) && areAlike(one.body(), other.body());
}

/** Whether a request is one that the page makes all the time, and no consequence of the act at `since`. */
export function isPoll(request: TimedRequest, all: readonly TimedRequest[], since: number): boolean {
  const earlier = all.filter((other) => other.startedAt < request.startedAt);
  const wasUnderWay = (other: TimedRequest): boolean => {
    const { startedAt, endedAt = Number.POSITIVE_INFINITY } = other;
    if (startedAt >= since || endedAt < since) return false;
    const isLong = since - startedAt >= WAITS.loadRequest;
    return isSame(request, other, isLong ? NUMBER : TIME_STAMP);
  };
  const repeats = earlier.filter((other) => other.startedAt >= since && isSame(request, other, TIME_STAMP));
  return repeats.length >= 2 || earlier.some(wasUnderWay);
}
