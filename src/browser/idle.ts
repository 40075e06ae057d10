import { TimedOut } from '../base/deadline.js';
import { unlessGone } from './cdp.js';
import type { Session } from './session.js';

const QUIET_MS = 30;
/** Long enough for the usual transition, or the pause that a page makes before it reacts. */
const TIMERS_MS = 200;
/** A data request that takes longer is taken for a long poll. Steps still wait for their own targets. */
const DATA_MS = 5000;
const SCRIPT_MS = 2000;
/** A navigation or pop-up that was announced can come to nothing, as a `mailto:` link does. */
const ANNOUNCED_MS = 2000;

/** For how much longer the session is worth waiting for; 0 when it is idle. */
export function busyFor(session: Session, since: number, dataUntil = Number.POSITIVE_INFINITY): number {
  const ends = session.traffic
    .since(since)
    .filter(({ done, isBeacon }) => !done && !isBeacon)
    .map(({ isTop, startedAt }) =>
      isTop ? startedAt + session.rules.replyMs : Math.min(startedAt + DATA_MS, dataUntil),
    );
  for (const startedAt of session.traffic.scripts.values())
    if (startedAt >= since) ends.push(Math.min(startedAt + SCRIPT_MS, dataUntil));
  for (const announced of [session.tab.leavingSince, session.popUpExpectedSince]) {
    if (announced !== undefined && !session.activity.blocked.some(({ isTop }) => isTop))
      ends.push(announced + ANNOUNCED_MS);
  }
  return Math.max(0, ...ends.map((end) => end - performance.now()));
}

/** The page cannot tell of a reply that has just come, nor of what its frames and sockets are doing. */
async function stillness(session: Session, quietMs: number, timersMs: number): Promise<void> {
  const { tab, traffic } = session;
  const leastMs = Math.max(
    quietMs > QUIET_MS ? quietMs : traffic.repliedAt + quietMs - performance.now(),
    tab.hasFrames || traffic.socketUsedAt >= session.activity.startedAt ? timersMs : 0,
  );
  await unlessGone(tab.main.call('stillness', { quietMs, leastMs, timersMs }));
}

/** Waits until what the current step set off has ended: navigations, requests, short timers and the page's redrawing. */
export async function waitUntilIdle(session: Session, quietMs = QUIET_MS, timersMs = TIMERS_MS): Promise<void> {
  const deadline = session.deadline(session.rules.replyMs);
  const dataUntil = performance.now() + DATA_MS;
  const remaining = (): number => busyFor(session, session.activity.startedAt, dataUntil);
  for (let isFirst = true; ; isFirst = false) {
    const { tab } = session;
    await stillness(session, quietMs, isFirst ? timersMs : quietMs);
    const isReplyUnread = isFirst && performance.now() - session.traffic.repliedAt < quietMs / 2;
    if (remaining() === 0 && tab === session.tab && !isReplyUnread) return;
    if (deadline.expired) throw new TimedOut();
    await session.changed.until(deadline.within(remaining()), remaining, (milliseconds) => milliseconds === 0);
  }
}

/** As `waitUntilIdle`, with little patience for timers: for a caller that goes on to wait for what it needs. */
export function waitBriefly(session: Session): Promise<void> {
  return waitUntilIdle(session, QUIET_MS, QUIET_MS);
}

/** Waits for the page to change, but not for long: frames and shadow roots change unseen. */
export async function nextChange(session: Session, limitMs = 100): Promise<void> {
  await unlessGone(session.tab.main.call('nextChange', limitMs));
}
