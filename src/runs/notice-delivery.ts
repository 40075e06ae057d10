import { Deadline } from '../base/deadline.js';
import { repeatForever } from '../base/retry.js';
import type { Dispatcher } from './dispatcher.js';

const GATHER_MS = 100;
const IDLE_MS = 60_000;

/** Has notices delivered after every change to a request or a run. `deliver` says whether more are left. */
export function deliverNotices(
  dispatcher: Dispatcher,
  signal: AbortSignal,
  deliver: () => Promise<boolean>,
  onFailure: (error: unknown) => void,
): Promise<never> {
  async function round(): Promise<void> {
    let stops: (() => void)[] = [];
    const changed = new Promise<void>((resolve) => {
      stops = [dispatcher.changed, dispatcher.services.requests.changed].map((changeSignal) =>
        changeSignal.listen(resolve),
      );
    });
    try {
      if (await deliver()) return;
      await new Deadline(IDLE_MS, signal).attempt(changed);
      await new Deadline(GATHER_MS, signal).elapse();
    } finally {
      for (const stop of stops) stop();
    }
  }
  return repeatForever(signal, round, onFailure);
}
