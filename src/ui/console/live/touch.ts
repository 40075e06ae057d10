import type { Send } from './use-live-page.js';
import type { ScreenPoint, Viewport } from './viewport.js';

const HOLD_MS = 450;
const TAP_PIXELS = 8;

function distance(one: ScreenPoint, other: ScreenPoint): number {
  return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
}

/**
 * The page is a desktop's, so fingers become its mouse: a tap clicks, a swipe scrolls, a finger that rests first
 * drags, and two fingers zoom the picture. With `dragsAtOnce`, one finger always drags.
 */
export function forwardTouch(viewport: Viewport, send: Send, dragsAtOnce: boolean, signal: AbortSignal): void {
  let gesture: 'none' | 'undecided' | 'scroll' | 'drag' | 'pinch' = 'none';
  let start: ScreenPoint = { clientX: 0, clientY: 0 };
  let last = start;
  let spread = 0;
  let holdTimer: ReturnType<typeof setTimeout> | undefined;

  const mouse = (action: 'move' | 'down' | 'up', at: ScreenPoint): void =>
    send({ type: 'mouse', action, ...viewport.placeOf(at) });

  function press(): void {
    gesture = 'drag';
    mouse('move', start);
    mouse('down', start);
  }

  function pinch(first: Touch, second: Touch): void {
    const middle = { clientX: (first.clientX + second.clientX) / 2, clientY: (first.clientY + second.clientY) / 2 };
    if (gesture === 'drag') mouse('up', last);
    if (gesture === 'pinch' && spread > 0) {
      viewport.zoomBy(distance(first, second) / spread, middle);
      viewport.pan(last.clientX - middle.clientX, last.clientY - middle.clientY);
    }
    gesture = 'pinch';
    spread = distance(first, second);
    last = middle;
  }

  function begin(first?: Touch, second?: Touch): void {
    clearTimeout(holdTimer);
    if (first && second) {
      spread = 0;
      pinch(first, second);
    } else if (first) {
      gesture = 'undecided';
      start = { clientX: first.clientX, clientY: first.clientY };
      last = start;
      holdTimer = setTimeout(() => gesture === 'undecided' && press(), HOLD_MS);
    }
  }

  function slide(finger: Touch): void {
    if (gesture === 'undecided' && distance(finger, start) < TAP_PIXELS) return;
    if (gesture === 'undecided' && dragsAtOnce) press();
    if (gesture === 'undecided') gesture = 'scroll';
    if (gesture === 'drag') mouse('move', finger);
    if (gesture === 'scroll') {
      const rest = viewport.pan(last.clientX - finger.clientX, last.clientY - finger.clientY);
      if (rest.deltaX || rest.deltaY) send({ type: 'wheel', ...viewport.placeOf(start), ...rest });
    }
    last = { clientX: finger.clientX, clientY: finger.clientY };
  }

  function end(isTap: boolean): void {
    clearTimeout(holdTimer);
    if (gesture === 'undecided' && isTap) press();
    if (gesture === 'drag') mouse('up', last);
    gesture = 'none';
  }

  function handle(event: TouchEvent): void {
    // Otherwise the browser adds mouse events of its own, and takes the focus from the keyboard.
    if (event.cancelable) event.preventDefault();
    const [first, second] = event.targetTouches;
    if (event.type === 'touchstart') begin(first, second);
    else if (event.type !== 'touchmove') end(event.type === 'touchend');
    else if (first && second) pinch(first, second);
    else if (first) slide(first);
  }

  for (const name of ['touchstart', 'touchmove', 'touchend', 'touchcancel'] as const)
    viewport.canvas.addEventListener(name, handle, { signal, passive: false });
  signal.addEventListener('abort', () => clearTimeout(holdTimer));
}
