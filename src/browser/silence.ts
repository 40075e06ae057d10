import { Deadline, TimedOut } from '../base/deadline.js';

/** How long a page gets to show that it still answers, once it has let a wait run out. */
const GRACE_MS = 1500;
/** Whoever tries again and again must not spin. */
const LEAST_MS = 200;

/**
 * A page in an endless loop answers nothing, and each look at it would take the whole time limit anew. So when a wait
 * has been given up the page is pinged, and until it answers that, further waits are short.
 */
export class Silence {
  private doubt?: { answered: Promise<unknown>; grace: Deadline; isCertain?: boolean };

  /** `ping` settles when the page answers or has gone. */
  constructor(private readonly ping: () => Promise<unknown>) {}

  get isSuspected(): boolean {
    return this.doubt !== undefined;
  }

  suspect(): void {
    const doubt = { answered: this.ping(), grace: new Deadline(GRACE_MS) };
    this.doubt = doubt;
    void doubt.answered.then(() => {
      if (this.doubt === doubt) this.doubt = undefined;
    });
  }

  /** As `deadline.race`. Work that may get done without the page gets `ownMs`, until such work has failed once. */
  async race<T>(work: Promise<T>, deadline: Deadline, ownMs = 0): Promise<T> {
    const { doubt } = this;
    try {
      if (doubt) {
        const patience = deadline.within(Math.max(LEAST_MS, doubt.grace.remaining, doubt.isCertain ? 0 : ownMs));
        await patience.race(Promise.race([work, doubt.answered]));
      }
      return await deadline.race(work);
    } catch (error) {
      const isLate = error instanceof TimedOut || (error instanceof Error && error.name === 'TimeoutError');
      if (doubt && isLate && ownMs > 0) doubt.isCertain = true;
      if (!this.doubt && (isLate || deadline.signal?.aborted)) this.suspect();
      throw error;
    }
  }
}
