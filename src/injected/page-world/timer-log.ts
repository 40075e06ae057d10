import { type Occasion, SHORTEST_POLL, type Timer, timerSet } from '../../decide/timers.js';
import { ANSWER, QUESTION } from './channel.js';

/**
 * This runs in the page's own world: an isolated one can see neither a timer's delay nor its cause.
 * It adds no name to the page, and passes on every argument, result and error. It keeps the built-ins that it needs
 * from before the page can replace them.
 */

type Callback = (...args: unknown[]) => unknown;
type Setter = 'setTimeout' | 'setInterval' | 'requestAnimationFrame' | 'requestIdleCallback';
type Canceller = 'clearTimeout' | 'clearInterval' | 'cancelAnimationFrame' | 'cancelIdleCallback';

const INPUT = /^(key|(before)?input|change|(dbl)?click|(mouse|pointer)(down|up)|focus|blur|submit|paste|drop)/;
const HOVER = /^(mouse|pointer)(over|enter|move|out|leave)/;
const FRAME_MS = 16;
const MOST_FIRED = 50;
/** What a callback's promises go on to do is still its doing, to this depth. */
const PROMISE_HOPS = 8;

const { now } = Date;
const { apply } = Reflect;
const { stringify } = JSON;
const { toString: sourceOf } = Function.prototype;
const { queueMicrotask, CustomEvent, performance } = window;
const { dispatchEvent } = EventTarget.prototype;

const timeouts = new Map<unknown, Timer>();
const frames = new Map<unknown, Timer>();
const idleCallbacks = new Map<unknown, Timer>();
const fired: Timer[] = [];
const page = { loadedAt: now(), firstInputAt: Number.MAX_SAFE_INTEGER, lastInputAt: 0 };
let running: Timer | undefined;

function occasion(cause: Occasion['cause'] = running): Occasion {
  const type = cause ? '' : String(window.event?.type);
  const byPerson = (INPUT.test(type) && 'input') || (HOVER.test(type) && 'hover') || undefined;
  return { now: now(), cause: cause ?? byPerson, fired, lastInputAt: page.lastInputAt };
}

function leave(timer: Timer, hops: number): void {
  if (hops > 0) queueMicrotask(() => leave(timer, hops - 1));
  else if (running === timer) running = undefined;
}

function logSetting(name: Setter, pending: Map<unknown, Timer>): void {
  function set(native: Callback, self: unknown, args: unknown[]): unknown {
    const callback = args[0];
    if (typeof callback !== 'function') return apply(native, self, args);
    const text = apply(sourceOf, callback, []).slice(0, 100);
    const asked = typeof args[1] === 'number' || typeof args[1] === 'string' ? Number(args[1]) : 0;
    const delay = pending === frames ? FRAME_MS : Math.max(asked || 0, 0);
    let timer = timerSet(text.includes('[native code]') ? '' : text, delay, occasion());
    args[0] = function (this: unknown, ...given: unknown[]): unknown {
      const due = timer;
      pending.delete(id);
      if (name === 'setInterval') {
        timer = timerSet(due.source, delay, occasion(due));
        pending.set(id, timer);
      } else if (delay >= SHORTEST_POLL && fired.push(due) > MOST_FIRED) fired.shift();
      running = due;
      try {
        return apply(callback, this, given);
      } finally {
        leave(due, PROMISE_HOPS);
      }
    };
    const id = apply(native, self, args);
    pending.set(id, timer);
    return id;
  }
  Object.assign(window, { [name]: new Proxy(window[name] as Callback, { apply: set }) });
}

function logCancelling(name: Canceller, pending: Map<unknown, Timer>): void {
  function cancel(native: Callback, self: unknown, args: unknown[]): unknown {
    pending.delete(args[0]);
    return apply(native, self, args);
  }
  Object.assign(window, { [name]: new Proxy(window[name] as Callback, { apply: cancel }) });
}

function noteInput(): void {
  if (running) return;
  page.lastInputAt = now();
  page.firstInputAt = Math.min(page.firstInputAt, page.lastInputAt);
}

/** A line of JSON for the page and for each timer. Some libraries give arrays a `toJSON` that garbles them. */
function answer(): void {
  let detail = stringify({ ...page, wantsIdlePeriod: idleCallbacks.size > 0 });
  for (const pending of [timeouts, frames, idleCallbacks])
    for (const timer of pending.values()) detail += `\n${stringify(timer)}`;
  apply(dispatchEvent, performance, [new CustomEvent(ANSWER, { detail })]);
}

logSetting('setTimeout', timeouts);
logSetting('setInterval', timeouts);
logSetting('requestAnimationFrame', frames);
logSetting('requestIdleCallback', idleCallbacks);
logCancelling('clearTimeout', timeouts);
logCancelling('clearInterval', timeouts);
logCancelling('cancelAnimationFrame', frames);
logCancelling('cancelIdleCallback', idleCallbacks);
for (const type of ['pointerdown', 'keydown', 'focusin', 'input', 'change']) addEventListener(type, noteInput, true);
performance.addEventListener(QUESTION, answer);
