import { Deadline } from '../base/deadline.js';
import { StepFailure } from '../engine/failure.js';

/** A worker gives up this much of its lease early, so that it has stopped before the server takes its runs away. */
const MARGIN = 0.25;
const BEATS = 6;
/** A timer that fires this late means that the process stood still. */
const STALL_MS = 2000;

/** The steady clock stands still while a machine sleeps, and the other can be set back: the later of the two counts. */
function stopwatch(): () => number {
  const [steady, wall] = [performance.now(), Date.now()];
  return () => Math.max(performance.now() - steady, Date.now() - wall);
}

/** A worker's right to act, as far as it can know. Once over, it stays over. */
export class Lease {
  private readonly abort = new AbortController();
  readonly signal = this.abort.signal;
  private sinceRenewal = stopwatch();
  private sinceTick = stopwatch();
  private stallCount = 0;

  /** Make it before the lease is first written. */
  constructor(readonly seconds: number) {
    const timer = setInterval(() => this.tick(), STALL_MS / 4).unref();
    this.signal.addEventListener('abort', () => clearInterval(timer));
  }

  /** It looks at the clock: after a stall, what waited on a socket goes on before any timer fires. */
  get isOver(): boolean {
    if (this.sinceRenewal() > this.seconds * 1000 * (1 - MARGIN)) this.end();
    return this.signal.aborted;
  }

  /** How often the process has stood still. */
  get stalls(): number {
    this.tick();
    return this.stallCount;
  }

  end(): void {
    this.abort.abort(new StepFailure('failed', 'The worker has stopped.'));
  }

  /** Renews it until it is over. `renew` gives false when the database says that it is. */
  async keep(renew: () => Promise<boolean>, onFailure: (error: unknown) => void): Promise<void> {
    const beatMs = (this.seconds * 1000) / BEATS;
    while (!this.isOver) {
      try {
        await new Deadline(beatMs, this.signal).elapse();
        const sinceAsked = stopwatch();
        if (!this.isOver && (await new Deadline(this.seconds * 1000, this.signal).race(renew())))
          this.sinceRenewal = sinceAsked;
        else this.end();
      } catch (error) {
        if (!this.isOver) onFailure(error);
      }
    }
  }

  private tick(): void {
    if (!this.isOver && this.sinceTick() > STALL_MS) this.stallCount += 1;
    this.sinceTick = stopwatch();
  }
}
