import type { AccountSession } from '../accounts/account-session.js';
import type { WaitListener } from '../accounts/owner-help.js';
import { KeyedQueue } from '../base/keyed-queue.js';
import type { Session } from '../browser/session.js';
import type { Written } from '../decide/verdict.js';
import { stepInWords } from '../definition/sentences.js';
import type { Step } from '../definition/steps.js';
import { asFailure, DraftSetAside, SignedOut, StepFailure } from '../engine/failure.js';
import type { FieldToSend } from '../engine/host.js';
import type { StepReport } from '../engine/run-step.js';
import type { Write } from '../engine/write.js';
import type { Question } from '../requests/requests.js';
import type { Db } from '../store/database.js';
import { addEvents, type NewEvent } from '../store/problems.js';
import { putReceiptPicture } from '../store/receipts.js';
import type { KeptList, Outcome } from '../store/records.js';
import { type NewRun, putScreenshot, type Run } from '../store/runs.js';
import type { LoggedStep } from './history.js';
import { recordProgress, recordWrite, SERVER, writtenOf } from './ledger.js';
import { takePicture } from './receipts/pictures.js';
import { objectionTo } from './standing.js';

/** Its next steps are for another to take, the conductor of its parts or a browser, so it is queued again. */
export const HANDED_ON = { isHandedOn: true } as const;

/** Where a run's steps have led: to its end, to a question after whose answer it is queued again, or to other hands. */
export type StepsResult = { outcome: Outcome; lists?: readonly KeptList[] } | { question: Question } | typeof HANDED_ON;

/** What sets one kind of run apart from the others: its steps, and the browser session that they use. */
export type RunSteps = (recorder: RunRecorder) => Promise<StepsResult>;

type LogEntry = Pick<LoggedStep, 'did' | 'ok' | 'seen'>;

/** How a piece of work reads in the step log. It is left out of the log where `done` gives undefined. */
interface LogWording<T> {
  done(result: T): LogEntry | undefined;
  failed(error: unknown): LogEntry;
}

interface Seen {
  /** Where the receipt's picture is taken, if it may have one. */
  session?: Session;
  /** It is stored in the verdict's commit, so that a crash cannot part the two. */
  change?: Partial<NewRun>;
  /** No step will use the page any more, so the run need not wait for the picture. */
  isLastAct?: boolean;
}

/** How far the console may lag behind a run. */
const LOG_LAG_MS = 400;

/** Records a run of any kind while it is under way: each write's intent, verdict and receipt, its steps, and a screenshot. */
export class RunRecorder {
  /** Steps are logged several at a time: a commit for each would take longer than most steps. */
  private unlogged: NewEvent[] = [];
  private logTimer?: NodeJS.Timeout;
  private readonly changes = new KeyedQueue();

  constructor(
    private readonly db: Db,
    public run: Run,
    /** Aborts when the run is cancelled, or its process stops. */
    readonly signal: AbortSignal,
    readonly waitListener: WaitListener,
  ) {}

  record(steps: RunSteps): Promise<StepsResult> {
    return steps(this).finally(() => this.flushLog());
  }

  update(change: Partial<NewRun>, mustBeOpen = false): Promise<void> {
    return this.change(() => recordProgress(this.db, this.run, change, mustBeOpen));
  }

  handOn(): Promise<void> {
    return this.update({ status: 'queued', holder: null, request_id: null }, true);
  }

  /**
   * The one gate of every write of every run: nothing may be sent until this has answered `send`, by which time the
   * write is on disk as `maybe`. A write is known by its step's id, and is tried once.
   */
  async recordIntent(stepId: string, values?: FieldToSend[]): Promise<'send' | 'hold'> {
    if (this.run.dry_run || this.run.is_unapproved) return 'hold';
    if (this.run.writes.some(({ step_id }) => step_id === stepId))
      throw new StepFailure('failed', 'This write was tried already.');
    await this.recordUndeclared(stepId, values);
    return 'send';
  }

  /** The intent of a step that is no declared write. In a dry run it is for a socket's frame, which has gone already. */
  async recordUndeclared(stepId: string, values: FieldToSend[] = []): Promise<void> {
    this.signal.throwIfAborted();
    await this.change(() =>
      this.db.transaction(async (db) => {
        const objection = this.run.dry_run ? undefined : await objectionTo(db, this.run);
        if (objection) throw new StepFailure('cancelled', objection);
        await this.flushLog(db);
        return recordWrite(db, this.run, stepId, 'maybe', {}, { values });
      }),
    );
  }

  recordVerdict(stepId: string, written: Written): Promise<void> {
    return this.change(() => recordWrite(this.db, this.run, stepId, written));
  }

  /** The verdict of a write that was watched, with its receipt. */
  async recordSeen(stepId: string, write: Partial<Write>, { session, change, isLastAct }: Seen): Promise<void> {
    const { verdict, evidence, receipt } = write;
    const written = verdict?.written ?? 'maybe';
    // A receipt has an address once the page's tokens are known, and so can be covered.
    const mayBePictured = written === 'yes' && receipt?.url !== undefined && !evidence?.isUnreadable;
    const picture = session && mayBePictured ? takePicture(this.db, this.run.id, stepId, session) : undefined;
    await this.change(() => recordWrite(this.db, this.run, stepId, written, change, receipt));
    if (!isLastAct) await picture;
  }

  /** Takes back the intent of a step that has shown itself to be no write. */
  withdrawIntent(stepId: string): Promise<void> {
    return this.change(() => {
      const writes = this.run.writes.filter(({ step_id }) => step_id !== stepId);
      const wrote_at = writes.length > 0 ? this.run.wrote_at : null;
      return recordProgress(this.db, this.run, { writes, written: writtenOf(writes), wrote_at });
    });
  }

  async logged<T>(step_id: string, work: () => Promise<T>, wording: LogWording<T>): Promise<T> {
    const startedAt = performance.now();
    const add = (entry?: LogEntry): void => {
      if (!entry) return;
      const { id: run_id, problem_id } = this.run;
      const detail = { step_id, ...entry, ms: Math.round(performance.now() - startedAt) };
      this.unlogged.push({ problem_id, run_id, at: new Date(), actor: SERVER, kind: 'step', detail });
      // A flush that fails here is tried again before a write and at the end, where a failure counts.
      this.logTimer ??= setTimeout(() => Promise.allSettled([this.flushLog()]), LOG_LAG_MS);
    };
    try {
      const result = await work();
      add(wording.done(result));
      return result;
    } catch (error) {
      add(wording.failed(error));
      throw error;
    }
  }

  /** A write that waits for the owner is not logged yet, since its step runs again once they have answered. */
  loggedStep(step: Step, work: () => Promise<StepReport>): Promise<StepReport> {
    const did = stepInWords(step);
    return this.logged(step.id, work, {
      done: ({ write, seen }) => {
        if (write?.verdict) return { did, ok: write.verdict.status === 'succeeded', seen };
        return write && !this.run.dry_run ? undefined : { did, ok: true, seen };
      },
      failed: (error) => {
        const seen = error?.constructor === SignedOut ? 'The site asked for a sign-in.' : asFailure(error).message;
        return { did, ok: error instanceof DraftSetAside, seen };
      },
    });
  }

  /** Keeps a picture of the page on which a run has ended without success, unless it was stopped from outside. */
  async keepScreenshot(accountSession: AccountSession, status: Outcome['status']): Promise<void> {
    if (status === 'succeeded' || this.signal.aborted) return;
    const image = await accountSession.screenshot();
    if (!image) return;
    await putScreenshot(this.db, this.run.id, image);
    const last = this.run.writes.at(-1);
    if (last?.written === 'maybe' && !last.run_id) await putReceiptPicture(this.db, this.run.id, last.step_id, image);
  }

  /** A page can send at any moment, and its intent must not be lost under another change of the run. */
  private change(work: () => Promise<Run>): Promise<void> {
    return this.changes.run('', async () => {
      this.run = await work();
    });
  }

  private async flushLog(db = this.db): Promise<void> {
    clearTimeout(this.logTimer);
    this.logTimer = undefined;
    const events = this.unlogged.splice(0);
    if (events.length === 0) return;
    await addEvents(db, events).catch((error) => {
      this.unlogged = [...events, ...this.unlogged];
      throw error;
    });
  }
}

/** Whatever stopped a run, it is `unknown` while one of its writes is in doubt. */
export function outcomeOfFailure({ written }: Pick<Run, 'written'>, error: unknown): Outcome {
  const { status, message, details } = asFailure(error);
  const candidates = details.candidates ?? details.nearest;
  return {
    status: written === 'maybe' ? 'unknown' : status,
    message,
    errors: details.errors,
    candidates: candidates?.length ? candidates : undefined,
  };
}
