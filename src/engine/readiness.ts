import { digest } from '../base/text.js';
import { HORIZONS, WAITS } from '../base/time-limits.js';
import { unlessGone } from '../browser/cdp.js';
import { busyFor, type Wait, waitOut } from '../browser/idle.js';
import type { Exchange } from '../browser/traffic.js';
import { textsCarried } from '../decide/request-parts.js';
import type { SentFrame } from '../decide/socket-talk.js';
import { isWrite, type Step } from '../definition/steps.js';
import type { Execution } from './execution.js';
import { isSpecific, keyOfStep, picksRecord } from './memory.js';

/** Waiting between steps, for all that the acts so far have set off, and learning what of that leads to nothing. */

/** One box may follow another while the page catches up. One that is meant by its place could be another record's by then. */
export function canGoAhead({ filled }: Execution, step: Step): boolean {
  if (step.do === 'navigate') return !step.writes;
  if (step.do !== 'fill' || filled.length === 0) return false;
  if (step.writes !== undefined || step.when || step.unless || step.optional) return false;
  return !picksRecord(step.target);
}

async function appearance({ session }: Execution): Promise<string> {
  const frames = await session.tab.frames();
  return String(await Promise.all(frames.map((frame) => unlessGone(frame.call('appearance')))));
}

function carriesValue({ watch }: Execution, { method, url, body }: Exchange): boolean {
  const texts = [...watch.typed.values, ...watch.typed.searches].filter((text) => text.length > 2);
  return textsCarried({ channel: 'script', method, url, body: body() }, texts).length > 0;
}

/** A timer that did nothing for one value may do something for the next, unless the form was ready to be saved. */
function couldBeIdle({ filled }: Execution, step: Step, delay: number, hasAsked: boolean): boolean {
  if (isWrite(step))
    return delay > WAITS.beforeSaving && filled.length > 0 && !filled.some(({ held }) => held?.isSearch);
  return delay > HORIZONS.act.timer && !hasAsked && filled.length === 0 && !isSpecific(step);
}

/** `step` is the one that has just acted, or the one that is about to. */
export async function untilReady(execution: Execution, step: Step): Promise<void> {
  const { session, watch, memory } = execution;
  const { traffic, unsettledSince: since } = session;
  if (since === undefined) return;
  const keyOf = (sign: string): string => digest(`${keyOfStep(step)} ${sign}`);
  const isIdle = ({ sign }: { sign: string }): boolean =>
    [...(memory?.patterns.idle_work ?? []), ...watch.idleWork].includes(keyOf(sign));
  const { longTimers, hasTransition } = await waitOut(session, { since, horizon: HORIZONS.glance });
  const passedOver = [...longTimers, ...traffic.frames.unansweredSince(since)].filter(isIdle).map(({ sign }) => sign);
  const isNeeded = (exchange: Exchange): boolean => traffic.loadedAt < since && carriesValue(execution, exchange);
  const wait: Wait = { since, horizon: HORIZONS.step, passedOver, isNeeded };
  const timers = longTimers.filter((timer) => !isIdle(timer));
  if (timers.length > 0 || hasTransition || busyFor(session, wait) > 0) {
    const unanswered = (): SentFrame[] => traffic.frames.unansweredSince(since).filter((frame) => !isIdle(frame));
    const canLearn = unanswered().length > 0 || timers.some(({ delay }) => couldBeIdle(execution, step, delay, false));
    const before = canLearn ? await appearance(execution) : undefined;
    const lookedAt = performance.now();
    await waitOut(session, wait);
    for (const filled of execution.filled) filled.mayBeOvertaken ||= filled.wentAhead;
    const hasAsked = traffic.since(lookedAt).some(({ isBeacon }) => !isBeacon);
    const idle = timers.filter(({ delay }) => couldBeIdle(execution, step, delay, hasAsked));
    const signs = [...idle, ...unanswered()].map(({ sign }) => keyOf(sign));
    if (canLearn && signs.length > 0 && before === (await appearance(execution))) watch.idleWork.push(...signs);
  }
  session.unsettledSince = undefined;
}
