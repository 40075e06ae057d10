import { WAITS } from '../base/time-limits.js';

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

export function unchangedFor(): number {
  return performance.now() - lastChange;
}

/** Resolves at the next change to the document, or after `limitMs`. */
export function nextChange(limitMs: number): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      waiting.delete(wake);
      clearTimeout(timer);
      resolve();
    };
    const timer = setTimeout(wake, limitMs);
    waiting.add(wake);
  });
}

/** A page hears of a scroll only with its next frame. A window that is not in view draws none. */
export function nextFrame(): Promise<unknown> {
  return new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, WAITS.lookAgain);
  });
}
