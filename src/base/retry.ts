import type { ChangeSignal } from './change-signal.js';
import { Deadline } from './deadline.js';

/** Retrying and restarting of background work. */

const LONGEST_WAIT_MS = 60_000;
const RETRY_MS = 4000;

/** Waits twice as long after each failure, from one second up to a minute. Rejects when the signal aborts. */
export function backOff(failures: number, signal: AbortSignal, longestMs = LONGEST_WAIT_MS): Promise<void> {
  return new Deadline(Math.min(500 * 2 ** failures, longestMs), signal).elapse();
}

/** Retries the work after any error until it succeeds. Rejects only when the signal aborts. */
export async function retryUntilDone<T>(
  signal: AbortSignal,
  work: () => Promise<T>,
  onFailure: (error: unknown) => void,
  longestMs = RETRY_MS,
): Promise<T> {
  for (let failures = 1; ; failures += 1) {
    try {
      signal.throwIfAborted();
      return await work();
    } catch (error) {
      signal.throwIfAborted();
      onFailure(error);
      await backOff(failures, signal, longestMs);
    }
  }
}

/** Runs one round after another, and backs off after a failed one. Rejects only when the signal aborts. */
export async function repeatForever(
  signal: AbortSignal,
  round: () => Promise<unknown>,
  onFailure: (error: unknown) => void,
  longestMs = LONGEST_WAIT_MS,
): Promise<never> {
  for (;;) await retryUntilDone(signal, round, onFailure, longestMs);
}

/** Starts the work, and at each change aborts it and starts it again once it has ended. Returns the function that stops it. */
export function restartOn(
  changed: ChangeSignal,
  work: (signal: AbortSignal) => Promise<unknown>,
): () => Promise<unknown> {
  let abort = new AbortController();
  let ended: Promise<unknown> = Promise.resolve();
  function restart(): void {
    abort.abort();
    abort = new AbortController();
    const { signal } = abort;
    ended = Promise.allSettled([ended.then(() => signal.aborted || work(signal))]);
  }
  const stopListening = changed.listen(restart);
  restart();
  return () => {
    stopListening();
    abort.abort();
    return ended;
  };
}
