import { unique } from '../base/text.js';
import { writtenBy } from '../decide/undeclared.js';
import { type Step, unnested } from '../definition/steps.js';
import { StepFailure } from '../engine/failure.js';
import { type RequestWatch, recordIdOf, type WatchedRequest } from '../engine/request-watch.js';
import { requestsInWords } from '../engine/undeclared.js';
import { ownWrites } from './position.js';
import type { RunRecorder } from './run-recorder.js';

/** Keeps a run's record of what its steps sent without being declared writes. */
export class UndeclaredWrites {
  private readonly intents = new Map<string, Promise<void>>();
  private readonly since = performance.now();

  constructor(
    private readonly recorder: RunRecorder,
    private readonly watch: RequestWatch,
  ) {}

  private get requests(): WatchedRequest[] {
    return this.watch.requests.filter(({ fate, request }) => fate === 'recorded' && request.startedAt >= this.since);
  }

  /** Resolves once the step is on disk as `maybe`, however many requests it sends. */
  readonly recordIntent = (stepId: string): Promise<void> => {
    const intent = this.intents.get(stepId) ?? this.recorder.recordUndeclared(stepId);
    this.intents.set(stepId, intent);
    return intent;
  };

  has(stepId: string): boolean {
    return this.intents.has(stepId);
  }

  /** Puts what the answers show in place of each intent. Gives a sentence about those that still count. */
  async settle(hasSucceeded: boolean): Promise<string | undefined> {
    await Promise.allSettled(this.intents.values());
    const counting: WatchedRequest[] = [];
    for (const stepId of unique(this.requests.map(recordIdOf))) {
      const ofStep = this.requests.filter((request) => recordIdOf(request) === stepId);
      const written = writtenBy(ofStep, hasSucceeded);
      if (written === 'no') this.intents.delete(stepId);
      else counting.push(...ofStep);
      await (written === 'no' ? this.recorder.withdrawIntent(stepId) : this.recorder.recordVerdict(stepId, written));
    }
    if (counting.length === 0 || hasSucceeded) return undefined;
    return `The page sent a request of its own that may have saved something (${requestsInWords(counting)}).`;
  }

  /** Steps start over after a new sign-in or a wait for the owner, and would send the same again. */
  async requireNoneAfter(done: readonly Step[]): Promise<void> {
    await this.settle(false);
    const isDone = (id: string): boolean =>
      unnested(done).some((step) => id === step.id || id.startsWith(`${step.id}.`));
    const sent = ownWrites(this.recorder.run).find(({ step_id }) => !isDone(step_id));
    if (sent) throw new StepFailure('failed', `The steps had to start over, and step ${sent.step_id} may have saved.`);
  }
}
