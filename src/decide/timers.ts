import { WAITS } from '../base/time-limits.js';

/** Tells the timers that an act has set off from those that a page sets all the time. Moments are `Date.now()`. */

/** A timeout, one tick of an interval, or the request for a frame or an idle period. */
export interface Timer {
  /** The start of its callback's source. Empty for a built-in function, such as a promise's `resolve`. */
  source: string;
  delay: number;
  dueAt: number;
  /** When the first timer of its chain was set. */
  origin: number;
  /** How many like it have come before it in that chain. */
  laps: number;
  /** Its chain began under the moving pointer, as a tooltip's does. */
  isByHover?: boolean;
}

export interface Occasion {
  now: number;
  /** What the page is reacting to as it sets the timer. */
  cause?: Timer | 'input' | 'hover';
  /** The timers that have fired lately, the latest last. */
  fired: readonly Timer[];
  lastInputAt: number;
}

/** Libraries use shorter ones to put anything off, so two of them that look alike have nothing in common. */
export const SHORTEST_POLL = 50;

function isLike(one: Timer, { source, delay }: Pick<Timer, 'source' | 'delay'>): boolean {
  const spread = source === '' ? 1 : 1.5;
  return one.source === source && one.delay <= delay * spread && delay <= one.delay * spread;
}

/** A poll sets its next timer when its reply has come, so that timer is known only by its likeness to the last. */
function lastLapOf(timer: Timer, { now, fired, lastInputAt }: Occasion): Timer | undefined {
  const last = timer.delay < SHORTEST_POLL ? undefined : fired.findLast((one) => isLike(one, timer));
  if (!last || now - last.dueAt > WAITS.loadRequest) return undefined;
  return last.dueAt > lastInputAt || last.laps >= 2 ? last : undefined;
}

export function timerSet(source: string, delay: number, occasion: Occasion): Timer {
  const { now, cause } = occasion;
  const fresh: Timer = { source, delay, dueAt: now + delay, origin: now, laps: 0 };
  if (typeof cause === 'string') return { ...fresh, isByHover: cause === 'hover' };
  const before = cause && isLike(cause, fresh) ? cause : lastLapOf(fresh, occasion);
  if (before) return { ...fresh, origin: before.origin, laps: before.laps + 1, isByHover: before.isByHover };
  return cause ? { ...fresh, origin: cause.origin, isByHover: cause.isByHover } : fresh;
}

export interface PageHistory {
  /** When the act began. */
  since: number;
  loadedAt: number;
  firstInputAt: number;
  lastInputAt: number;
}

/** Whether the act set it off, and it is no clock, poll or tooltip, and takes no more than `longest`. */
export function isAwaited(timer: Timer, page: PageHistory, longest: number): boolean {
  const { delay, dueAt, origin, laps, isByHover } = timer;
  if (origin < page.since || (isByHover && origin <= page.lastInputAt)) return false;
  const isOfLoading = page.loadedAt >= page.since && origin < page.firstInputAt;
  const limit = isOfLoading ? Math.min(longest, WAITS.loadTimer) : longest;
  const mayLast = [2 * limit, limit][laps] ?? Math.min(limit, WAITS.animation);
  return delay <= limit && (dueAt - origin <= mayLast || (laps === 0 && delay <= WAITS.quiet));
}
