import { digest } from '../base/text.js';
import { HORIZONS, type Horizon, WAITS } from '../base/time-limits.js';
import type { Timer } from '../decide/timers.js';
import { unchangedFor } from './changes.js';
import { awaitedTimers } from './pending-timers.js';
import { CONTROLS, PRESSABLE } from './roles.js';
import { linesOf } from './text.js';
import { isVisible, selectAll } from './tree.js';

/** The part of waiting that only the document can do: its loading, tasks, timers, transitions and redrawing. */

export interface Patience {
  /** When the act began, as `Date.now()`. */
  since: number;
  horizon: Horizon;
  /** The least wait, for a reply that has just come. */
  leastMs: number;
  /** The signs of timers that are known to change nothing. */
  passedOver: readonly string[];
}

export interface Rest {
  /** It has yet to come to rest, and is to be asked again. */
  isBusy: boolean;
  /** The timers that only a step's horizon would wait for. */
  longTimers: { sign: string; delay: number }[];
  hasTransition: boolean;
}

const MOVING = /opacity|visibility|transform|translate|scale|top|left|bottom|right|height|width|margin|grid|display/i;
/** The share of the window from which an empty box is a veil, and no ripple or spinner. */
const LARGE = 0.2;

let isLoadGivenUp = false;

function signOf({ source, delay }: Timer): string {
  return digest(`${delay} ${source}`);
}

function loaded(): Promise<void> {
  return new Promise((resolve) => {
    addEventListener('load', () => resolve(), { once: true });
    setTimeout(resolve, WAITS.load);
  });
}

/** Resolves when the page has no other task to run, such as the next slice of a framework's drawing. */
function endOfTasks(): Promise<void> {
  return new Promise((resolve) => {
    setTimeout(resolve, WAITS.busy);
    void scheduler.postTask(resolve, { priority: 'background' });
  });
}

/** Whether it brings in or takes away something that a step could mean, or something that would cover that. */
function matters(effect: KeyframeEffect): boolean {
  const { target, pseudoElement } = effect;
  const properties = effect.getKeyframes().flatMap(Object.keys);
  if (!target || pseudoElement || !properties.some((name) => MOVING.test(name))) return false;
  const { width, height } = target.getBoundingClientRect();
  return (
    width * height > LARGE * innerWidth * innerHeight || target.querySelector(`${CONTROLS}, ${PRESSABLE}`) !== null
  );
}

function hasTransition(since: number, longest: number): boolean {
  if (longest === 0 || performance.timeOrigin >= since) return false;
  return document.getAnimations().some(({ effect, playState, currentTime }) => {
    if (playState !== 'running' || !(effect instanceof KeyframeEffect)) return false;
    const isOfAct = Date.now() - Number(currentTime) >= since - WAITS.quiet;
    return isOfAct && Number(effect.getComputedTiming().endTime) <= longest && matters(effect);
  });
}

/** Waits for what the act has set off in this document, but never for long at a time. A page that has put nothing off costs no wait. */
export async function rest({ since, horizon, leastMs, passedOver }: Patience): Promise<Rest> {
  if (document.readyState !== 'complete' && !isLoadGivenUp) await loaded();
  isLoadGivenUp = true;
  const start = performance.now();
  const timers = (longest: number): Timer[] =>
    awaitedTimers(since, longest).filter((timer) => !passedOver.includes(signOf(timer)));
  for (;;) {
    await endOfTasks();
    const waited = performance.now() - start;
    const dueIn = timers(horizon.timer).map(({ dueAt }) => Math.max(dueAt - Date.now(), 1));
    if (hasTransition(since, horizon.transition)) dueIn.push(WAITS.quiet);
    const drawing = Math.max(leastMs - waited, WAITS.quiet - unchangedFor());
    if (waited > WAITS.restless || (dueIn.length === 0 && drawing <= 0)) {
      const longTimers = timers(HORIZONS.step.timer).map((timer) => ({ sign: signOf(timer), delay: timer.delay }));
      return { isBusy: dueIn.length > 0, longTimers, hasTransition: hasTransition(since, HORIZONS.step.transition) };
    }
    // A timer may be cancelled long before it is due.
    const pause = Math.min(Math.max(drawing, ...dueIn), WAITS.quiet);
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

/** Equal for as long as the document shows the same. */
export function appearance(): string {
  const controls = selectAll(`${CONTROLS}, ${PRESSABLE}`).filter(isVisible) as HTMLInputElement[];
  const states = controls.map(({ value, checked, disabled }) => `${value} ${checked} ${disabled}`);
  return digest([location.href, ...(document.body ? linesOf(document.body) : []), ...states].join('\n'));
}
