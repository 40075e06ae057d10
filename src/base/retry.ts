import type { ChangeSignal } from './change-signal.js';
import { Deadline } from './deadline.js';

/** Work in the background that outlasts failures. */

const LONGEST_WAIT_MS = 60_000;
const RETRY_MS = 4000;

/** Twice as long after each failure, from one second up to a minute. It rejects when the signal aborts. */
export function backOff(failures: number, signal: AbortSignal, longestMs = LONGEST_WAIT_MS): Promise<void> {
  return new Deadline(Math.min(500 * 2 ** failures, longestMs), signal).elapse();
}

/** Tries until it goes through. Only the signal ends it otherwise, by a rejection. */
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

/** Does a round again and again. Only the signal ends it, by a rejection. */
export async function repeatForever(
  signal: AbortSignal,
  round: () => Promise<unknown>,
  onFailure: (error: unknown) => void,
  longestMs = LONGEST_WAIT_MS,
): Promise<never> {
  for (;;) await retryUntilDone(signal, round, onFailure, longestMs);
}

/** Begins the work now, and anew at each change, when the earlier one has ended. Returns its stop. */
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
