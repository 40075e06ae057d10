import { WAITS } from '../base/time-limits.js';
import { isAwaited, type PageHistory, type Timer } from '../decide/timers.js';
import { ANSWER, QUESTION } from './page-world/channel.js';

/** Reads the log of timers that is kept in the page's own world. */

interface TimerLog {
  page?: Omit<PageHistory, 'since'> & { wantsIdlePeriod: boolean };
  timers: Timer[];
}

function timerLog(): TimerLog {
  let lines: string[] = [];
  const take = (event: Event): void => {
    lines = String((event as CustomEvent).detail).split('\n');
  };
  performance.addEventListener(ANSWER, take);
  performance.dispatchEvent(new Event(QUESTION));
  performance.removeEventListener(ANSWER, take);
  const [page, ...timers] = lines.map((line) => JSON.parse(line));
  return { page, timers };
}

/** The timers of no more than `longest` that the act at `since` has set off, and that have yet to fire. */
export function awaitedTimers(since: number, longest: number): Timer[] {
  const { page, timers } = timerLog();
  if (!page) return [];
  // An idle period follows a frame, which input alone does not bring.
  if (page.wantsIdlePeriod) requestAnimationFrame(() => undefined);
  // A window that is not in view draws no frames.
  const willFire = ({ dueAt, delay }: Timer): boolean => delay > WAITS.quiet || Date.now() < dueAt + WAITS.busy;
  return timers.filter((timer) => isAwaited(timer, { ...page, since }, longest) && willFire(timer));
}

/** When the newest chain of timers began that could be counting out a time to undo. */
export function newestTimerAt(): number {
  return timerLog().timers.reduce((newest, { origin, delay }) => Math.max(newest, delay <= WAITS.undo ? origin : 0), 0);
}
