import PQueue from 'p-queue';
import { NeedsSecret } from '../accounts/accounts.js';
import { secretQuestion } from '../accounts/secret-request.js';
import { Deadline } from '../base/deadline.js';
import { headline, WbtError } from '../base/errors.js';
import { Pulse } from '../base/pulse.js';
import { type Definition, stepsOf } from '../definition/definition.js';
import type { CollectedList } from '../engine/execution.js';
import { StepFailure } from '../engine/failure.js';
import type { Db } from '../store/database.js';
import type { Outcome } from '../store/records.js';
import { type Run, runById, updateRun } from '../store/runs.js';
import { revisionOf } from '../store/wbts.js';
import { noteHealth } from './health.js';
import { recordDeliveries } from './lists.js';
import { Performance } from './performance.js';
import { recordEnd } from './record.js';
import type { RunServices } from './services.js';
import { waiterFor } from './waiter.js';

const STOP_GRACE_MS = 10_000;

/** Gives queued runs their turn: writes on one account one at a time, reads side by side, all under a limit. */
export class Dispatcher {
  /** Emits after any change to any run. */
  readonly changed = new Pulse();
  /** By `wbt_id`: who carries out the queued runs that have no definition. */
  readonly performers = new Map<string, (run: Run) => unknown>();
  private readonly browserQueue = new PQueue();
  private readonly active = new Map<
    string,
    { abort: AbortController; done: Promise<unknown>; hasWritten?(): boolean }
  >();
  /** The runs whose page waits for the owner. They take up no place in the queue. */
  private readonly held = new Set<string>();
  private isStopping = false;

  constructor(readonly services: RunServices) {}

  async get(id: string, db: Db = this.services.db): Promise<Run> {
    const run = await runById(db, id);
    if (!run) throw new WbtError('not_found', `There is no run ${id}.`, 'Use the run_id that the call returned.');
    return run;
  }

  /** Undefined for a draft's test submission, a field workflow and a call of a site's tool. */
  async definitionOf({ wbt_id, revision }: Run): Promise<Definition | undefined> {
    return revision === null ? undefined : revisionOf(this.services.db, wbt_id, revision);
  }

  /** The run belongs to the server from here on, whatever becomes of its caller. */
  start(run: Run): void {
    const performer = this.performers.get(run.wbt_id);
    if (performer) performer(run);
    else this.inBackground(run, (definition, signal) => this.perform(run.id, definition, signal));
    this.changed.emit();
  }

  /** Runs a task for a run when its turn has come, unless one is under way already. */
  inBackground(run: Run, task: (definition: Definition, signal: AbortSignal) => Promise<void>): Promise<unknown> {
    return this.attend(run, async (signal) => {
      const definition = await this.definitionOf(run);
      if (!definition) return;
      this.sizeQueue();
      const queued = (): Promise<void> =>
        this.browserQueue.add(async () => (signal.aborted ? undefined : task(definition, signal)));
      const isWriting = definition.wbt_type === 'submitting_form';
      // Two runs side by side would both take the same rows for new.
      const takesNew = stepsOf(definition).some((step) => step.do === 'collect' && step.only_new);
      const turn = isWriting ? (definition.account ?? run.site) : run.wbt_id;
      await (isWriting || takesNew ? this.services.writeTurns.take(turn, queued) : queued());
    });
  }

  /** Has work for a run go on where it can be followed, cancelled and stopped, unless some is under way already. */
  attend(run: Run, work: (signal: AbortSignal) => Promise<void>, hasWritten?: () => boolean): Promise<unknown> {
    const underWay = this.active.get(run.id);
    if (this.isStopping || underWay) return underWay?.done ?? Promise.resolve();
    const abort = new AbortController();
    const done = work(abort.signal)
      .catch((error) => this.giveUp(run, error))
      .then(async () => {
        this.active.delete(run.id);
        this.held.delete(run.id);
        // The owner can answer a waiting run before its task has let go.
        const now = await this.get(run.id);
        if (now.status === 'queued' && !abort.signal.aborted) this.start(now);
        this.changed.emit();
      })
      .catch((error) =>
        this.services.log.error({ run: run.id, error: headline(error) }, 'The run could not be recorded.'),
      );
    this.active.set(run.id, { abort, done, hasWritten });
    return done;
  }

  /** The run once it has ended or waits on a request that the caller does not know yet, or as it is at the deadline. */
  async follow(id: string, deadline: Deadline, knownRequest: string | null = null): Promise<Run> {
    const isAtRest = (run: Run): boolean =>
      run.finished_at !== null || (run.status === 'waiting' && run.request_id !== knownRequest);
    return this.changed.until(deadline, () => this.get(id), isAtRest);
  }

  noteHeld(id: string, isHeld: boolean): void {
    if (isHeld) this.held.add(id);
    else this.held.delete(id);
    this.sizeQueue();
  }

  abort(id: string): void {
    this.active.get(id)?.abort.abort(new StepFailure('cancelled', 'It was cancelled.'));
  }

  /** A run that has begun to write is given time to see how that ends. */
  async stop(): Promise<void> {
    this.isStopping = true;
    const reason = new StepFailure('failed', 'The server was stopped.');
    const all = [...this.active.values()];
    const ended = Promise.all(all.map(({ done }) => done));
    for (const [id, { abort, hasWritten }] of this.active)
      if (!hasWritten?.() || this.held.has(id)) abort.abort(reason);
    await new Deadline(STOP_GRACE_MS).attempt(ended);
    for (const { abort } of all) abort.abort(reason);
    await new Deadline(STOP_GRACE_MS / 2).attempt(ended);
  }

  /** Undefined for a run that was ended while it was queued. */
  async begin(id: string): Promise<Run | undefined> {
    const run = await this.services.db.transaction(async (db) =>
      (await this.get(id, db)).status === 'queued' ? updateRun(db, id, { status: 'running' }) : undefined,
    );
    this.changed.emit();
    return run;
  }

  async end(run: Run, outcome: Outcome, lists: readonly CollectedList[] = []): Promise<void> {
    const ended = await this.services.db.transaction(async (db) => {
      // A run that waited with its page open can have been ended by the owner's "no".
      if ((await this.get(run.id, db)).finished_at) return undefined;
      if (outcome.status === 'succeeded' && !run.dry_run) await recordDeliveries(db, run.wbt_id, lists);
      return recordEnd(db, run, outcome);
    });
    if (ended) await noteHealth(this.services, ended);
    this.changed.emit();
  }

  private sizeQueue(): void {
    this.browserQueue.concurrency = this.services.settings().parallel_runs + this.held.size;
  }

  private async perform(id: string, definition: Definition, signal: AbortSignal): Promise<void> {
    const { services } = this;
    const run = await this.begin(id);
    if (!run) return;
    const performance = new Performance(services, definition, run, signal, waiterFor(this, run));
    const entry = this.active.get(id);
    if (entry) entry.hasWritten = () => performance.run.writes.length > 0;
    try {
      const outcome = await performance.perform();
      await this.end(performance.run, outcome, performance.lists);
    } catch (error) {
      if (!(error instanceof NeedsSecret)) throw error;
      await services.requests.prepareForms();
      await services.db.transaction(async (db) => {
        const request = await services.requests.ask(
          secretQuestion(error.account, run.client, error.message, error.extra),
          db,
        );
        await updateRun(db, id, { status: 'waiting', request_id: request.id });
      });
    }
  }

  private async giveUp({ id }: Run, error: unknown): Promise<void> {
    this.services.log.error({ run: id, error: headline(error) }, 'A run ended in an error of our own.');
    const run = await this.get(id);
    if (run.finished_at) return;
    await this.end(run, {
      status: run.written === 'maybe' ? 'unknown' : 'failed',
      message: `WBT itself failed: ${headline(error)}`,
    });
  }
}
