import { ChangeSignal } from '../base/change-signal.js';
import { Deadline } from '../base/deadline.js';
import { isOnThisMachine } from '../base/origin.js';
import { retryUntilDone } from '../base/retry.js';
import { type Definition, originsOf } from '../definition/definition.js';
import { StepFailure } from '../engine/failure.js';
import type { Dispatcher } from '../runs/dispatcher.js';
import { recordEnd } from '../runs/ledger.js';
import { stepUnderWay } from '../runs/position.js';
import { interruptedOutcome } from '../runs/recovery.js';
import { readBackAgain } from '../runs/settlement.js';
import { type Run, updateRun } from '../store/runs.js';
import { ON_OFFER, offerRun, withdrawOffer } from '../store/workers/queue.js';
import { isEnrolled } from '../store/workers/roster.js';
import { noteWriteTakenBack } from '../store/workers/senders.js';
import type { ServerCalls, WorkerCalls } from './protocol.js';
import type { Rpc } from './rpc.js';

type Next = 'look' | 'wait' | 'done' | 'here' | 'read_back';

/** What a delegation needs of the worker pool. */
interface Workers {
  readonly machine: string;
  readonly rpc: Rpc<ServerCalls, WorkerCalls>;
  readonly onFailure: (error: unknown) => void;
  hasWorker(machine: string | undefined): boolean;
}

const LOOK_MS = 5000;
/** A job can be lost with the connection of a worker that lives on. */
const OFFER_AGAIN_MS = 60_000;
/** A page that kills its worker must not go round them all. */
const MOST_LOSSES = 3;

/**
 * The server's side of one run whose turn has come: it offers the run, and follows it to its end. It holds the account's
 * turn meanwhile, which is why writes on one account go one at a time however many workers there are.
 */
export class Delegation {
  private readonly woken = new ChangeSignal();
  private offer = new Deadline(0);
  private losses = 0;
  private isCancelSent = false;

  constructor(
    private readonly workerPool: Workers,
    private readonly dispatcher: Dispatcher,
    private readonly id: string,
    private readonly definition: Definition,
    private readonly signal: AbortSignal,
  ) {}

  wake(): void {
    this.woken.emit();
  }

  /** A worker that has gone may have taken the job with it. */
  noteRoster(): void {
    this.offer = new Deadline(0);
    this.wake();
  }

  /** False if no worker can do it, so that it is left to the server's own browser. */
  async follow(): Promise<boolean> {
    const { workerPool, dispatcher, definition, signal } = this;
    const { account: name } = definition;
    const account = name === undefined ? undefined : await dispatcher.services.accounts.find(name);
    const origins = [...originsOf(definition), ...(account?.origins ?? [])];
    // To a worker elsewhere, 127.0.0.1 would be another site.
    const machine = (await Promise.all(origins.map(isOnThisMachine))).includes(true) ? workerPool.machine : undefined;
    const mayLeave = account?.browser !== 'own';
    signal.addEventListener('abort', () => this.wake());
    const { stopping } = dispatcher;
    const look = (): Promise<Next> =>
      retryUntilDone(stopping, () => this.look(mayLeave, machine), workerPool.onFailure);
    try {
      for (;;) {
        const next = await this.woken.until(new Deadline(LOOK_MS, stopping), look, (now) => now !== 'wait');
        if (next === 'read_back') await readBackAgain(dispatcher, await dispatcher.get(this.id), definition, signal);
        if (next !== 'look' && next !== 'wait') return next !== 'here';
      }
    } catch (error) {
      // The worker goes on without a server, and the next one takes the run up.
      if (stopping.aborted) return true;
      throw error;
    }
  }

  private get isCancelled(): boolean {
    const { reason } = this.signal;
    return reason instanceof StepFailure && reason.status === 'cancelled';
  }

  private async look(mayLeave: boolean, machine: string | undefined): Promise<Next> {
    const { workerPool, dispatcher, id } = this;
    const { db } = dispatcher.services;
    const run = await dispatcher.get(id);
    const worker = run.holder === null || run.holder === ON_OFFER ? undefined : run.holder;
    if (worker && this.isCancelled && !this.isCancelSent) {
      workerPool.rpc.tell(worker, 'cancel', { runId: id });
      this.isCancelSent = true;
    }
    if (run.finished_at) {
      await dispatcher.noteHealth(run);
      return 'done';
    }
    if (worker) return (await isEnrolled(db, worker)) ? 'wait' : this.takeBack(worker);
    if (run.status !== 'queued' || stepUnderWay(run) !== undefined) return 'done';
    if (!mayLeave || !workerPool.hasWorker(machine)) {
      if (run.holder === null) return 'here';
      await withdrawOffer(db, id);
      return 'look';
    }
    if (run.holder === null || this.offer.expired) {
      await offerRun(db, id, machine);
      this.offer = new Deadline(OFFER_AGAIN_MS);
    }
    return 'wait';
  }

  /** From this commit on the worker can record nothing. Only a run that has not begun to write is tried again. */
  private async takeBack(worker: string): Promise<Next> {
    const { dispatcher, id } = this;
    this.losses += 1;
    const run = await dispatcher.services.db.transaction(async (db): Promise<Run | undefined> => {
      const { holder, finished_at } = await dispatcher.get(id, db);
      if (holder !== worker || finished_at) return undefined;
      const taken = await updateRun(db, id, { holder: null, status: 'queued', request_id: null });
      const hasBegun = taken.writes.length > 0;
      if (hasBegun) await noteWriteTakenBack(db, worker, id);
      if (!hasBegun && this.isCancelled)
        return recordEnd(db, taken, { status: 'cancelled', message: 'It was cancelled.' });
      return hasBegun || this.losses >= MOST_LOSSES ? recordEnd(db, taken, interruptedOutcome(taken, 'worker')) : taken;
    });
    dispatcher.changed.emit();
    return run?.status === 'unknown' ? 'read_back' : 'look';
  }
}
