import { OWNER } from '../../access/caller.js';
import { pathOfDownload } from '../../access/downloads.js';
import type { UploadCheck } from '../../access/uploads.js';
import { Deadline } from '../../base/deadline.js';
import { filesIn, readFileUri } from '../../base/downloaded-file.js';
import { newId } from '../../base/ids.js';
import { LIMITS } from '../../base/limits.js';
import { StepFailure } from '../../engine/failure.js';
import type { Db } from '../../store/database.js';
import { wholeOf } from '../../store/parts.js';
import { insertRun, type NewRun, type Run, runById } from '../../store/runs.js';
import { cancelRun } from '../cancellation.js';
import type { Dispatcher } from '../dispatcher.js';
import { recordEvent, SERVER } from '../ledger.js';
import type { RunRecorder } from '../run-recorder.js';
import { checkAgain } from '../settlement.js';
import { objectionTo } from '../standing.js';
import { takeFiles } from '../taken-files.js';
import { ownFiles } from '../uploads.js';

/** Begins the parts of a run, one at a time, and follows each to its end. The run holds no browser and no turn meanwhile. */

export type PartCall = Pick<
  NewRun,
  'wbt_id' | 'wbt' | 'revision' | 'account' | 'site' | 'parameters' | 'parameters_hash' | 'part' | 'idempotency_key'
>;

export class PartRuns {
  constructor(
    readonly dispatcher: Dispatcher,
    readonly recorder: RunRecorder,
  ) {}

  get parent(): Run {
    return this.recorder.run;
  }

  /** The columns of a part that follow from its call and from the run that it belongs to. */
  columnsOf(
    call: PartCall,
  ): PartCall & Pick<NewRun, 'client' | 'submitted' | 'submitted_hash' | 'parent_id' | 'is_unapproved'> {
    const { id: parent_id, client, is_unapproved } = this.parent;
    return {
      ...call,
      parent_id,
      client,
      is_unapproved,
      submitted: call.parameters,
      submitted_hash: call.parameters_hash,
    };
  }

  async insert(db: Db, call: PartCall): Promise<Run> {
    const { problem_id, dry_run } = this.parent;
    const idempotency_key = dry_run ? null : call.idempotency_key;
    const fresh = { id: newId('run'), status: 'queued', problem_id, dry_run, idempotency_key } as const;
    const part = await insertRun(db, { ...this.columnsOf(call), ...fresh, writes: [] });
    await recordEvent(db, part, SERVER, 'proposal', { wbt: part.wbt, parameters: part.parameters });
    return part;
  }

  /** A part may send the files that the run may, and those that the run or another of its parts has downloaded. */
  readonly uploads: UploadCheck = async (path) => {
    const { parent } = this;
    const { services } = this.dispatcher;
    const file = filesIn([parent.checkpoint?.collected, parent.parameters]).find((one) => one.path === path);
    const { run_id = '', name = '' } = readFileUri(file?.uri ?? '') ?? {};
    const source = await runById(services.db, run_id);
    const isKin = source && (await wholeOf(services.db, source)).id === (await wholeOf(services.db, parent)).id;
    const kept = isKin ? await pathOfDownload(services.home, run_id, name) : undefined;
    return kept ? { path: kept } : ownFiles(services, parent).uploadPath(path);
  };

  /** Throws if no further part may begin. */
  async requireLeave(): Promise<void> {
    this.dispatcher.stopping.throwIfAborted();
    this.recorder.signal.throwIfAborted();
    const objection = await objectionTo(this.dispatcher.services.db, this.parent);
    if (objection) throw new StepFailure('cancelled', objection);
  }

  /** Gives the part as it has ended. One in doubt has been looked for on the site. */
  async carryOut(part: Run): Promise<Run> {
    const { dispatcher } = this;
    if (part.status === 'queued') {
      await takeFiles(dispatcher.services.home, part.id, part.parameters, this.uploads);
      void dispatcher.start(part);
    }
    try {
      await this.follow(part.id);
    } catch (error) {
      if (dispatcher.stopping.aborted) throw error;
      await cancelRun(dispatcher, part.id, OWNER);
      await this.until(part.id, ({ finished_at }) => finished_at !== null, dispatcher.stopping);
      throw error;
    }
    const ended = await dispatcher.get(part.id);
    if (part.status !== 'queued') await checkAgain(dispatcher, ended);
    return dispatcher.get(part.id);
  }

  /** While a part waits for the owner, so does the run: its caller is told of the request. */
  private async follow(id: string): Promise<void> {
    const signal = AbortSignal.any([this.recorder.signal, this.dispatcher.stopping]);
    const requestOf = (part: Run): string | null => (part.status === 'waiting' ? part.request_id : null);
    for (let shown: string | null = null; ; ) {
      const isNews = (now: Run): boolean => now.finished_at !== null || requestOf(now) !== shown;
      const part = await this.until(id, isNews, signal);
      if (requestOf(part) !== shown) {
        shown = requestOf(part);
        await this.recorder.update({ status: shown ? 'waiting' : 'running', request_id: shown }, true);
        this.dispatcher.changed.emit();
      }
      if (part.finished_at) return;
    }
  }

  private async until(id: string, isDone: (part: Run) => boolean, signal: AbortSignal): Promise<Run> {
    const { dispatcher } = this;
    for (;;) {
      const part = await dispatcher.changed.until(
        new Deadline(LIMITS.callMs, signal),
        () => dispatcher.get(id),
        isDone,
      );
      if (isDone(part)) return part;
    }
  }
}
