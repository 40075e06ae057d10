import type { Deadline } from '../../base/deadline.js';
import { KeyedQueue } from '../../base/keyed-queue.js';
import { REPEAT_WINDOW_MS } from '../repeats.js';
import { type Extraction, extract, type Progress } from './extraction.js';
import type { SiteCalls } from './site-calls.js';

/** Plans that are under way. One client's plans on one site share a page, and so go one at a time. */
export class ExtractionQueue {
  private readonly queue = new KeyedQueue();
  /** The plans by a digest of their call, so that repeating a call that had to return early gives its result. */
  private readonly late = new Map<string, Promise<Progress>>();

  constructor(private readonly siteCalls: SiteCalls) {}

  /** Gives undefined if the plan is still running at the deadline. */
  async follow(digest: string, extraction: Extraction, deadline: Deadline): Promise<Progress | undefined> {
    const work = this.late.get(digest) ?? this.begin(digest, extraction);
    const [settled] = (await deadline.attempt(Promise.allSettled([work]))) ?? [];
    if (!settled) return undefined;
    this.forget(digest, work);
    return work;
  }

  private begin(digest: string, extraction: Extraction): Promise<Progress> {
    const work = this.queue.run(`${extraction.caller.name} ${extraction.site}`, () =>
      extract(this.siteCalls, extraction),
    );
    this.late.set(digest, work);
    void Promise.allSettled([work]).then(() => setTimeout(() => this.forget(digest, work), REPEAT_WINDOW_MS).unref());
    return work;
  }

  private forget(digest: string, work: Promise<Progress>): void {
    if (this.late.get(digest) === work) this.late.delete(digest);
  }
}
