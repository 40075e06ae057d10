import { idlePeriod, later, newPendingWork } from './pending-timers.js';

export interface Patience {
  /** How long the document must not have changed. */
  quietMs: number;
  /** The least wait, whatever the page does. */
  leastMs: number;
  /** The least wait if the page has set a timer, whose length cannot be known. */
  timersMs: number;
}

const LOAD_MS = 3000;
const BUSY_MS = 200;
const RESTLESS_MS = 400;

let isNew = true;
let lastChange = Number.NEGATIVE_INFINITY;
const waiting = new Set<() => void>();

// Styles are left out: an animation changes them for as long as the page is open.
new MutationObserver(() => {
  lastChange = performance.now();
  for (const wake of waiting) wake();
}).observe(document, {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: ['class', 'hidden', 'disabled', 'open', 'aria-hidden', 'aria-busy', 'aria-invalid', 'aria-expanded'],
});

/** Resolves at the next change to the document, or after `limitMs`. */
export function nextChange(limitMs: number): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      waiting.delete(wake);
      clearTimeout(timer);
      resolve();
    };
    const timer = later(wake, limitMs);
    waiting.add(wake);
  });
}

/** A page hears of a scroll only with its next frame. A window that is not in view draws none. */
export function nextFrame(): Promise<unknown> {
  return new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, 100);
  });
}

/** Resolves when the page has no other task to run, such as the next slice of a framework's drawing. */
function endOfTasks(): Promise<void> {
  return new Promise((resolve) => {
    later(resolve, BUSY_MS);
    void scheduler.postTask(resolve, { priority: 'background' });
  });
}

/** A change of colour, as under the pointer or the focus, brings nothing into the page. */
function isTint(animation: Animation): boolean {
  return animation instanceof CSSTransition && /color$|shadow$/.test(animation.transitionProperty);
}

/** Resolves once the document has loaded and is at rest, or has been restless for a while. A page that has put nothing off costs no wait. */
export async function stillness({ quietMs, leastMs, timersMs }: Patience): Promise<void> {
  if (document.readyState !== 'complete') {
    await new Promise<void>((resolve) => {
      addEventListener('load', () => resolve(), { once: true });
      // One slow image or advertisement must not hold up the page.
      later(resolve, LOAD_MS);
    });
  }
  const start = performance.now();
  await endOfTasks();
  const pending = newPendingWork();
  // The timers that a page sets as it loads are no answer to anything.
  const forTimersMs = isNew ? quietMs : timersMs;
  isNew = false;
  // Pages put off work until they are idle, such as the script that takes over a form.
  if (pending.idle) await idlePeriod(BUSY_MS);
  const isMoving = pending.frames || pending.idle || !document.getAnimations().every(isTint);
  const earliest = Math.max(
    start + leastMs,
    pending.timers ? start + forTimersMs : 0,
    isMoving ? performance.now() + quietMs : 0,
  );
  const left = (): number =>
    Math.min(Math.max(earliest, lastChange + quietMs), start + quietMs + RESTLESS_MS) - performance.now();
  while (left() > 0) await new Promise<void>((resolve) => later(resolve, left()));
}
