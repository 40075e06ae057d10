/**
 * Whether the page has put work off. Its calls cannot be seen from an isolated world, but a document numbers its timers,
 * frames and idle callbacks in one series for all worlds: a gap between two numbers of ours is the page's.
 */

export interface PendingWork {
  timers: boolean;
  frames: boolean;
  idle: boolean;
}

class Series {
  private last = 0;
  private hasGap = false;
  /** How many the page has made. */
  count = 0;

  constructor(
    private readonly request: (callback: () => void) => number,
    private readonly cancel: (id: number) => void,
  ) {}

  note(id: number): number {
    this.hasGap ||= id !== this.last + 1;
    this.count += id - this.last - 1;
    this.last = id;
    return id;
  }

  wasUsed(): boolean {
    this.cancel(this.note(this.request(() => undefined)));
    const { hasGap } = this;
    this.hasGap = false;
    return hasGap;
  }
}

const timers = new Series(setTimeout.bind(window), clearTimeout.bind(window));
const frames = new Series(requestAnimationFrame.bind(window), cancelAnimationFrame.bind(window));
const idle = new Series(requestIdleCallback.bind(window), cancelIdleCallback.bind(window));

/** A `setTimeout` that is not taken for the page's. */
export function later(callback: () => void, milliseconds: number): number {
  return timers.note(window.setTimeout(callback, milliseconds));
}

/** Resolves when the page's own idle callbacks have run. An idle period follows a frame, which input alone does not bring. */
export function idlePeriod(limitMs: number): Promise<void> {
  frames.note(requestAnimationFrame(() => undefined));
  return new Promise((resolve) => idle.note(requestIdleCallback(() => resolve(), { timeout: limitMs })));
}

/** How many timers the page has set in all. */
export function timersSet(): number {
  clearTimeout(later(() => undefined, 0));
  return timers.count;
}

/** What the page has asked for since this was last called. */
export function newPendingWork(): PendingWork {
  return { timers: timers.wasUsed(), frames: frames.wasUsed(), idle: idle.wasUsed() };
}
