import { TimedOut } from '../base/deadline.js';
import { siteOf } from '../base/site.js';
import { HORIZONS, type Horizon, WAITS } from '../base/time-limits.js';
import { isPoll } from '../decide/polls.js';
import type { Patience, Rest } from '../injected/rest.js';
import { unlessGone } from './cdp.js';
import type { Session } from './session.js';
import type { Exchange } from './traffic.js';

/** The one way of waiting for what an act has set off. How far it looks ahead is its horizon. */

export interface Wait {
  since: number;
  horizon: Horizon;
  /** The signs of timers and socket frames that are known to lead to nothing. */
  passedOver?: readonly string[];
  /** A request that is known to be the act's own is never taken for a long poll. */
  isNeeded?(exchange: Exchange): boolean;
}

function requestEnds({ traffic, rules }: Session, { since, horizon, isNeeded }: Wait, dataUntil: number): number[] {
  const open = traffic.since(since).filter(({ done, isBeacon }) => !done && !isBeacon);
  const all = open.length > 0 ? traffic.since(0) : [];
  return open.map((exchange) => {
    const { isTop, startedAt, status } = exchange;
    if (isTop) return startedAt + rules.replyMs;
    if (isPoll(exchange, all, since)) return 0;
    if (status === undefined && isNeeded?.(exchange)) return Number.POSITIVE_INFINITY;
    // One that has been answered and stays open is a stream.
    const mayBeEndless = traffic.loadedAt > since || status !== undefined;
    return Math.min(startedAt + (mayBeEndless ? WAITS.loadRequest : horizon.request), dataUntil);
  });
}

function scriptEnds({ traffic, tab }: Session, { horizon }: Wait): number[] {
  return [...traffic.scripts].map(([request, startedAt]) => {
    const isOwn = siteOf(request.url()) === siteOf(tab.url);
    return startedAt + Math.min(horizon.script, isOwn ? horizon.script : WAITS.load);
  });
}

/** For how much longer the network is worth waiting for; 0 when it is idle. */
export function busyFor(session: Session, wait: Wait, dataUntil = Number.POSITIVE_INFINITY): number {
  const { since, horizon, passedOver = [] } = wait;
  const { traffic, tab, activity } = session;
  const frames = traffic.frames.unansweredSince(since).filter(({ sign }) => !passedOver.includes(sign));
  const announced = activity.blocked.some(({ isTop }) => isTop) ? [] : [tab.leavingSince, session.popUpExpectedSince];
  const ends = [
    ...requestEnds(session, wait, dataUntil),
    ...scriptEnds(session, wait),
    ...frames.map(({ sentAt }) => Math.min(sentAt + horizon.frame, dataUntil)),
    ...announced.flatMap((at) => (at === undefined ? [] : at + WAITS.announced)),
  ];
  return Math.max(0, ...ends.map((end) => end - performance.now()));
}

/** A document that went away meanwhile gives nothing. */
async function restOfFrames({ tab }: Session, patience: Patience): Promise<Rest[]> {
  const frames = await tab.frames();
  const rests = await Promise.all(frames.map((frame) => unlessGone(frame.call('rest', patience))));
  return rests.filter((rest) => rest !== undefined);
}

/** Waits until the documents and the network are at rest at the same time. Says what lies beyond the horizon. */
export async function waitOut(session: Session, wait: Wait): Promise<Omit<Rest, 'isBusy'>> {
  const { traffic } = session;
  const { horizon, passedOver = [] } = wait;
  const deadline = session.deadline(session.rules.replyMs);
  // A page can keep itself busy for ever.
  const dataUntil = performance.now() + horizon.request;
  const remaining = (): number => busyFor(session, wait, dataUntil);
  const since = Math.floor(Date.now() - (performance.now() - wait.since)) - 1;
  for (;;) {
    const { tab } = session;
    const lookedAt = performance.now();
    // The page cannot tell of a reply that it has yet to be given.
    const leastMs = traffic.repliedAt + WAITS.quiet - lookedAt;
    const rests = await restOfFrames(session, { since, horizon, leastMs, passedOver });
    const hasNews = traffic.hasNewsSince(lookedAt, wait.since) || rests.some(({ isBusy }) => isBusy);
    if (remaining() === 0 && tab === session.tab && (!hasNews || performance.now() > dataUntil || deadline.expired)) {
      const longTimers = rests.flatMap((rest) => rest.longTimers);
      return { longTimers, hasTransition: rests.some((rest) => rest.hasTransition) };
    }
    if (deadline.expired) throw new TimedOut();
    await session.changed.until(deadline.within(remaining()), remaining, (milliseconds) => milliseconds === 0);
  }
}

/** Waits within a step, for what that has set off so far. */
export async function waitUntilIdle(session: Session, horizon: keyof typeof HORIZONS = 'act'): Promise<void> {
  await waitOut(session, { since: session.activity.startedAt, horizon: HORIZONS[horizon] });
}

export async function nextChange(session: Session, limitMs: number = WAITS.lookAgain): Promise<void> {
  await unlessGone(session.tab.main.call('nextChange', limitMs));
}
