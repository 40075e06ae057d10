import { digest } from '../base/text.js';
import { HORIZONS, WAITS } from '../base/time-limits.js';
import { unlessGone } from '../browser/cdp.js';
import { busyFor, type Wait, waitOut } from '../browser/idle.js';
import type { Exchange } from '../browser/traffic.js';
import { type Outgoing, textsCarried } from '../decide/request-parts.js';
import type { SentFrame } from '../decide/socket-talk.js';
import { isWrite, type Step } from '../definition/steps.js';
import type { Rest } from '../injected/rest.js';
import type { Execution } from './execution.js';
import { isSpecific, keyOfStep, picksRecord } from './memory.js';

/** Waiting between steps, for all that the acts so far have set off, and learning what of that leads to nothing. */

const ACTING = ['navigate', 'click', 'hover', 'press', 'fill', 'submit'];

function keyOf(step: Step, { sign }: { sign: string }): string {
  return digest(`${keyOfStep(step)} ${sign}`);
}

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

function carriesValue({ watch }: Execution, request: Outgoing): boolean {
  const texts = [...watch.typed.values, ...watch.typed.searches].filter((text) => text.length > 2);
  return textsCarried(request, texts).length > 0;
}

/** A timer that changed nothing in one run's list may change the next run's, so these steps pass over none. */
function dependsOnList(step: Step): boolean {
  return !ACTING.includes(step.do) || ('target' in step && step.target !== undefined && picksRecord(step.target));
}

/** A timer that did nothing for one value may do something for the next, unless the form was ready to be saved. */
function couldBeIdle({ filled }: Execution, step: Step, delay: number): boolean {
  if (dependsOnList(step)) return false;
  if (!isWrite(step)) return delay > HORIZONS.act.timer && filled.length === 0 && !isSpecific(step);
  return delay > WAITS.beforeSaving && filled.length > 0 && !filled.some(({ held }) => held?.isSearch);
}

/** When the first act began whose work the step has to wait for. */
export function outstandingSince({ session }: Execution, step: Step): number | undefined {
  return (dependsOnList(step) ? session.passedOverSince : undefined) ?? session.unsettledSince;
}

/** Waits for the long work. Gives the keys of what changed nothing, among the timers and the frames that stayed unanswered. */
async function idleAmong(execution: Execution, step: Step, wait: Wait, timers: Rest['longTimers']): Promise<string[]> {
  const { session } = execution;
  const isOneWay = ({ frame, sign }: SentFrame): boolean =>
    !wait.passedOver?.includes(sign) && !dependsOnList(step) && !carriesValue(execution, frame);
  const frames = (): SentFrame[] => session.traffic.frames.unansweredSince(wait.since).filter(isOneWay);
  const suspects = timers.filter(({ delay }) => couldBeIdle(execution, step, delay));
  const before = suspects.length + frames().length > 0 ? await appearance(execution) : undefined;
  const lookedAt = performance.now();
  await waitOut(session, wait);
  const hasAsked = !isWrite(step) && session.traffic.since(lookedAt).some(({ isBeacon }) => !isBeacon);
  const keys = [...(hasAsked ? [] : suspects).map((timer) => keyOf(step, timer)), ...frames().map(({ sign }) => sign)];
  return before !== undefined && keys.length > 0 && before === (await appearance(execution)) ? keys : [];
}

/** `step` is the one that has just acted, or the one that is about to. */
export async function untilReady(execution: Execution, step: Step): Promise<void> {
  const { session, watch, memory } = execution;
  const { traffic } = session;
  const since = outstandingSince(execution, step);
  if (since === undefined) return;
  const known = [...(memory?.patterns.idle_work ?? []), ...watch.idleWork];
  const { longTimers, hasTransition } = await waitOut(session, { since, horizon: HORIZONS.glance });
  const idle = longTimers.filter((timer) => known.includes(keyOf(step, timer)));
  const timers = longTimers.filter((timer) => !idle.includes(timer));
  const isNeeded = ({ method, url, body }: Exchange): boolean =>
    traffic.loadedAt < since && carriesValue(execution, { channel: 'script', method, url, body: body() });
  const wait = { since, horizon: HORIZONS.step, passedOver: [...known, ...idle.map(({ sign }) => sign)], isNeeded };
  if (timers.length > 0 || hasTransition || busyFor(session, wait) > 0) {
    watch.idleWork.push(...(await idleAmong(execution, step, wait, timers)));
    for (const filled of execution.filled) filled.mayBeOvertaken ||= filled.wentAhead;
  }
  session.unsettledSince = undefined;
  if (dependsOnList(step)) session.passedOverSince = undefined;
  else if (idle.length > 0) session.passedOverSince ??= since;
}
