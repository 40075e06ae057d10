import PQueue from 'p-queue';
import { endOfWait, sitOut } from '../accounts/site-wait.js';
import { ChangeSignal } from '../base/change-signal.js';
import { Deadline } from '../base/deadline.js';
import { headline, WbtError } from '../base/errors.js';
import { retryUntilDone } from '../base/retry.js';
import { type Definition, stepsOf } from '../definition/definition.js';
import { unforked } from '../definition/steps.js';
import { StepFailure } from '../engine/failure.js';
import { type Db, isTransaction } from '../store/database.js';
import type { KeptList, Outcome } from '../store/records.js';
import { lockedRun, type Run, runById, updateRun } from '../store/runs.js';
import { revisionOf } from '../store/wbts.js';
import { noteHealth } from './health.js';
import { endRun } from './ledger.js';
import { awaitAnswer, waitListenerFor } from './owner-wait.js';
import { definitionOfRun } from './position.js';
import { outcomeOfFailure, RunRecorder, type RunSteps } from './run-recorder.js';
import type { RunServices } from './services.js';
import { dropFiles } from './taken-files.js';
import { wbtSteps } from './wbt-runner.js';

/** Waits until a run's turn has come, in whichever queue its kind uses, and then has its steps carried out. */
export type RunSource = (carryOut: (steps: RunSteps) => Promise<void>, signal: AbortSignal) => Promise<void>;

interface Active {
  abort: AbortController;
  done: Promise<void>;
  recorder?: RunRecorder;
  healthNoted?: Promise<void>;
}

const STOP_GRACE_MS = 10_000;

/** Takes runs of every kind from their admission to their end, and lets them be followed, cancelled and stopped. */
export class Dispatcher {
  /** Emits after any change to any run. */
  readonly changed = new ChangeSignal();
  /** By `wbt_id`, for the kinds of run that have no definition and can be queued again after a restart. */
  readonly sources = new Map<string, (run: Run) => RunSource>();
  /** Has a worker carry out a run whose turn has come. False if none can. */
  delegate?: (id: string, definition: Definition, signal: AbortSignal) => Promise<boolean>;
  private readonly browserQueue = new PQueue();
  private readonly active = new Map<string, Active>();
  /** The runs whose page waits for the owner, or for a busy site. They take up no place in the queue. */
  private readonly held = new Set<string>();
  private readonly stopper = new AbortController();
  /** Aborts when the server begins to stop. */
  readonly stopping = this.stopper.signal;

  /** `conduct` gives the steps of a run whose next ones need no browser. */
  constructor(
    readonly services: RunServices,
    private readonly conduct: (self: Dispatcher, run: Run, definition: Definition) => Promise<RunSteps | undefined>,
  ) {}

  /** Inside a transaction this locks the run, so that no worker changes it meanwhile. */
  async get(id: string, db: Db = this.services.db): Promise<Run> {
    const run = await (isTransaction(db) ? lockedRun : runById)(db, id);
    if (!run) throw new WbtError('not_found', `There is no run ${id}.`, 'Use the run_id that the call returned.');
    return run;
  }

  /** There is no definition for a draft's test submission, a field workflow and a call of a site's tool. */
  async definitionOf(run: Run, db: Db = this.services.db): Promise<Definition | undefined> {
    const { wbt_id, revision } = run;
    if (revision === null) return undefined;
    const current = this.services.catalog.find(wbt_id);
    const definition = current?.revision === revision ? current.definition : await revisionOf(db, wbt_id, revision);
    return definition && definitionOfRun(definition, run);
  }

  /** The run belongs to the server from here on, whatever becomes of its caller. Resolves when it has ended or waits. */
  start(run: Run, source = this.sources.get(run.wbt_id)?.(run) ?? this.wbtSource(run)): Promise<void> {
    const work = (signal: AbortSignal): Promise<void> =>
      source((steps) => this.carryOut(run.id, steps, signal), signal);
    const done = this.track(run, work, source);
    this.changed.emit();
    return done;
  }

  /** Runs a task for a WBT's run in its turn: writes on one account go one at a time, and reads side by side. */
  async inTurn(run: Run, task: (definition: Definition) => Promise<void>): Promise<void> {
    const definition = await this.definitionOf(run);
    if (!definition) return;
    const isWriting = definition.wbt_type === 'submitting_form';
    // Two runs side by side would both take the same rows for new.
    const takesNew = unforked(stepsOf(definition)).some((step) => step.do === 'collect' && step.only_new);
    const queue = isWriting ? (definition.account ?? run.site) : run.wbt_id;
    await (isWriting || takesNew ? this.services.writeQueue.run(queue, () => task(definition)) : task(definition));
  }

  /** Runs a task when this process's browser has room. */
  inBrowser(signal: AbortSignal, task: () => Promise<void>): Promise<void> {
    this.sizeQueue();
    return this.browserQueue.add(async () => (signal.aborted ? undefined : task()));
  }

  /** Does work for a run where it can be followed, cancelled and stopped, unless some is under way already. */
  track(run: Run, work: (signal: AbortSignal) => Promise<void>, source?: RunSource): Promise<void> {
    const underWay = this.active.get(run.id);
    if (this.stopping.aborted || underWay) return underWay?.done ?? Promise.resolve();
    const abort = new AbortController();
    const done = work(abort.signal)
      .catch((error) => this.giveUp(run, error))
      .finally(() => {
        this.active.delete(run.id);
        this.held.delete(run.id);
      })
      .then(async () => {
        // The owner can answer a waiting run before its task has let go.
        const now = await this.get(run.id);
        if (now.status === 'queued' && !abort.signal.aborted) void this.start(now, source);
        this.changed.emit();
        if (now.finished_at) await dropFiles(this.services.home, run.id);
      })
      .catch((error) =>
        this.services.log.error({ run: run.id, error: headline(error) }, 'The run could not be recorded.'),
      );
    this.active.set(run.id, { abort, done });
    return done;
  }

  /** The run once it has ended or waits on a request that the caller does not know yet, or as it is at the deadline. */
  async follow(id: string, deadline: Deadline, knownRequest: string | null = null): Promise<Run> {
    const isAtRest = (run: Run): boolean =>
      run.finished_at !== null || (run.status === 'waiting' && run.request_id !== knownRequest);
    const run = await this.changed.until(deadline, () => this.get(id), isAtRest);
    // A caller who is told of the end may ask next whether the WBT needs repair.
    if (run.finished_at && this.active.has(id)) await Promise.allSettled([this.noteHealth(run)]);
    return run;
  }

  /** Updates the WBT's health once for each run that ends, however many callers see that end. */
  noteHealth(ended: Run): Promise<void> {
    const entry: Pick<Active, 'healthNoted'> = this.active.get(ended.id) ?? {};
    entry.healthNoted ??= noteHealth(this.services, ended).catch((error) => {
      entry.healthNoted = undefined;
      throw error;
    });
    return entry.healthNoted;
  }

  noteHeld(id: string, isHeld: boolean): void {
    if (isHeld) this.held.add(id);
    else this.held.delete(id);
    this.sizeQueue();
  }

  abort(id: string, why = 'It was cancelled.'): void {
    this.active.get(id)?.abort.abort(new StepFailure('cancelled', why));
  }

  /** A run that has begun to write is given time to see how that ends. */
  async stop(): Promise<void> {
    this.stopper.abort();
    const reason = new StepFailure('failed', 'The server was stopped.');
    const all = [...this.active.values()];
    const ended = Promise.all(all.map(({ done }) => done));
    for (const [id, { abort, recorder }] of this.active)
      if (!recorder?.run.writes.length || this.held.has(id)) abort.abort(reason);
    await new Deadline(STOP_GRACE_MS).attempt(ended);
    for (const { abort } of all) abort.abort(reason);
    await new Deadline(STOP_GRACE_MS / 2).attempt(ended);
  }

  async end(run: Run, outcome: Outcome, lists: readonly KeptList[] = []): Promise<void> {
    const ended = await endRun(this.services.db, run, outcome, lists);
    if (ended) await this.noteHealth(ended);
    this.changed.emit();
  }

  private sizeQueue(): void {
    this.browserQueue.concurrency = this.services.settings().parallel_runs + this.held.size;
  }

  /** A run holds no browser and no turn while its parts run, since they take their own. */
  private wbtSource({ id }: Run): RunSource {
    return async (carryOut, signal) => {
      const run = await this.get(id);
      const definition = await this.definitionOf(run);
      const steps = definition && (await this.conduct(this, run, definition));
      await (steps ? carryOut(steps) : this.browserSource(run)(carryOut, signal));
    };
  }

  private browserSource(run: Run): RunSource {
    return (carryOut, signal) =>
      this.inTurn(run, async (definition) => {
        const { db } = this.services;
        const holder = definition.account ?? run.site;
        for (let isBegun = false; !isBegun; isBegun ||= signal.aborted) {
          await sitOut(db, holder, (until) => this.showWait(run.id, until), signal);
          if (await this.delegate?.(run.id, definition, signal)) return;
          await this.inBrowser(signal, async () => {
            // The site may have asked for a wait while this run stood in line for the browser.
            isBegun = (await endOfWait(db, holder)) === undefined;
            if (isBegun) await carryOut(wbtSteps(this.services, definition));
          });
        }
      });
  }

  private async showWait(id: string, until: Date | undefined): Promise<void> {
    await updateRun(this.services.db, id, { resumes_at: until ?? null });
    this.changed.emit();
  }

  /** A run that was ended while it was queued is not begun. */
  private async carryOut(id: string, steps: RunSteps, signal: AbortSignal): Promise<void> {
    const { services } = this;
    const run = await services.db.transaction(async (db) =>
      (await this.get(id, db)).status === 'queued'
        ? updateRun(db, id, { status: 'running', resumes_at: null })
        : undefined,
    );
    this.changed.emit();
    if (!run) return;
    const recorder = new RunRecorder(services.db, run, signal, waitListenerFor(this, run, signal));
    const entry = this.active.get(id);
    if (entry) entry.recorder = recorder;
    const result = await recorder.record(steps);
    // A run that the stop finds waiting for the owner or for its site is left to `recover`.
    const left = this.stopping.aborted ? await this.get(id) : undefined;
    if (left?.status === 'waiting' || left?.resumes_at) return;
    if ('outcome' in result) await this.end(recorder.run, result.outcome, result.lists);
    else if ('isHandedOn' in result && (this.stopping.aborted || !signal.aborted)) await recorder.handOn();
    else if (signal.aborted) await this.end(recorder.run, outcomeOfFailure(recorder.run, signal.reason));
    else if ('question' in result) await awaitAnswer(services, run, result.question);
  }

  /** Ends a run after an error of WBT's own. The database may be what failed, so this is retried until it is back. */
  private async giveUp({ id }: Run, error: unknown): Promise<void> {
    const log = (cause: unknown): void =>
      this.services.log.error({ run: id, error: headline(cause) }, 'A run ended in an error of our own.');
    log(error);
    const record = async (): Promise<void> => {
      const run = await this.get(id);
      const failure = new StepFailure('failed', `WBT itself failed: ${headline(error)}`);
      if (!run.finished_at) await this.end(run, outcomeOfFailure(run, failure));
    };
    await record().catch(() => retryUntilDone(this.stopping, record, log));
  }
}
