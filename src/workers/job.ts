import type { Logger } from 'pino';
import { ChangeSignal } from '../base/change-signal.js';
import { headline } from '../base/errors.js';
import { retryUntilDone } from '../base/retry.js';
import { StepFailure } from '../engine/failure.js';
import { SERVER_HOLDER } from '../requests/held-pages.js';
import { endRun } from '../runs/ledger.js';
import { waitListenerFor } from '../runs/owner-wait.js';
import { definitionOfRun } from '../runs/position.js';
import { isFailure } from '../runs/result.js';
import { RunRecorder } from '../runs/run-recorder.js';
import type { RunnerServices } from '../runs/services.js';
import { wbtSteps } from '../runs/wbt-runner.js';
import { type Run, updateHeldRun } from '../store/runs.js';
import { revisionOf } from '../store/wbts.js';
import type { Lease } from './lease.js';
import { HANDED_BACK, type ServerCalls, type WorkerCalls } from './protocol.js';
import type { Rpc } from './rpc.js';

/** What a job needs of its worker. */
interface JobHost {
  readonly id: string;
  readonly lease: Lease;
  readonly rpc: Rpc<WorkerCalls, ServerCalls>;
  readonly setup: { log: Logger };
  readonly onFailure: (error: unknown) => void;
  servicesFor(runId: string, signal: AbortSignal): RunnerServices;
  tell(word: string): void;
}

/** One run on a worker, from its claim until its end is recorded or it is handed back. */
export class Job {
  /** Resolves when the run is recorded or handed back. It never rejects. */
  readonly done: Promise<void>;
  /** It is done, or its page waits for the owner, which can take a day. */
  readonly needsNoPlace: Promise<unknown>;
  private readonly abort = new AbortController();
  private readonly changed = new ChangeSignal();
  private readonly held = new ChangeSignal();
  private readonly services: RunnerServices;

  constructor(
    private readonly worker: JobHost,
    private readonly run: Run,
  ) {
    const { signal } = worker.lease;
    const stop = (): void => this.abort.abort(signal.reason);
    signal.addEventListener('abort', stop);
    this.services = worker.servicesFor(run.id, this.abort.signal);
    this.changed.listen(() => worker.tell(run.id));
    this.changed.emit();
    this.done = this.carryOut()
      .catch((error) => this.handBack(error))
      .catch(worker.onFailure)
      .finally(() => {
        signal.removeEventListener('abort', stop);
        this.changed.emit();
      });
    this.needsNoPlace = Promise.race([this.done, new Promise<void>((resolve) => this.held.listen(resolve))]);
  }

  cancel(): void {
    this.abort.abort(new StepFailure('cancelled', 'It was cancelled.'));
  }

  private async carryOut(): Promise<void> {
    const { worker, run, services, changed } = this;
    const { lease, rpc, setup } = worker;
    const { stalls } = lease;
    const definition = await revisionOf(services.db, run.wbt_id, run.revision ?? 0);
    if (!definition) throw new Error('The run has no definition.');
    const waitListener = waitListenerFor(
      { services, changed, noteHeld: (_id, isHeld) => isHeld && this.held.emit() },
      run,
    );
    const recorder = new RunRecorder(services.db, run, this.abort.signal, waitListener);
    const result = await recorder.record(wbtSteps(services, definitionOfRun(definition, run)));
    if (lease.isOver) return;
    if ('isHandedOn' in result) return recorder.handOn();
    if ('question' in result) {
      const call = { runId: run.id, worker: worker.id, question: result.question };
      return rpc.ask(SERVER_HOLDER, 'awaitSecret', call, lease.signal);
    }
    const { outcome, lists = [] } = result;
    // Time limits that ran out while the process stood still say nothing about the site.
    const mayBeStall = lease.stalls > stalls && isFailure(outcome.status) && !this.abort.signal.aborted;
    if (mayBeStall && recorder.run.writes.length === 0) throw new Error('The worker stood still.');
    await retryUntilDone(lease.signal, () => endRun(services.db, recorder.run, outcome, lists), worker.onFailure);
    setup.log.info({ run: run.id, wbt: run.wbt, status: outcome.status }, 'A run has ended.');
  }

  private async handBack(error: unknown): Promise<void> {
    const { worker, run, services } = this;
    worker.setup.log.warn({ run: run.id, error: headline(error) }, 'A run is handed back.');
    await retryUntilDone(
      worker.lease.signal,
      () => updateHeldRun(services.db, run, { holder: HANDED_BACK }),
      worker.onFailure,
    );
  }
}
