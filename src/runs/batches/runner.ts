import { OWNER } from '../../access/caller.js';
import { Deadline } from '../../base/deadline.js';
import { explain } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { type Batch, type BatchRow, linkRow, rowsUnderWay, rowsWithoutRun } from '../../store/batches.js';
import { type Run, runHoldingKey } from '../../store/runs.js';
import type { Admitted } from '../admission.js';
import { cancelRun } from '../cancellation.js';
import type { Dispatcher } from '../dispatcher.js';
import { checkAgain } from '../settlement.js';
import { admit } from '../wbt-admission.js';
import { wouldGoOn } from './half-done.js';
import { type Counts, kindOf } from './results.js';
import { parametersOf } from './rows.js';

const ROWS_AT_A_TIME = 200;
/** After this many failures in a row the site is taken to be down, and more tries would only leave more rows in doubt. */
const MOST_SITE_FAILURES = 3;

/** Runs the rows of one batch. A row becomes a run only when it is next, so a stopped batch leaves no queued runs. */
export class BatchRunner {
  /** Why no further row is begun. */
  reason?: string;
  /** The runs of the rows whose turn it is. */
  readonly underWay = new Map<number, Run>();
  private siteFailures = 0;

  constructor(
    private readonly dispatcher: Dispatcher,
    readonly batch: Batch,
    readonly counts: Counts,
    private readonly closing: AbortSignal,
  ) {}

  /** Writes keep the file's order. Reads go side by side. */
  async sendAll(): Promise<void> {
    const { catalog, settings } = this.dispatcher.services;
    const isReading = catalog.find(this.batch.wbt_id)?.definition.wbt_type === 'getting_data';
    const rows = this.rows();
    const lane = async (): Promise<void> => {
      try {
        for await (const row of rows) await this.send(row);
      } catch (error) {
        this.reason ??= `WBT itself failed: ${explain(error)}`;
      }
    };
    await Promise.all(Array.from({ length: isReading ? settings().parallel_runs : 1 }, lane));
  }

  /** A run that is at work ends by itself: to cancel it could leave its write in doubt. */
  stop(reason: string): void {
    this.reason ??= reason;
    this.dispatcher.changed.emit();
  }

  private async *rows(): AsyncGenerator<BatchRow> {
    yield* await rowsUnderWay(this.dispatcher.services.db, this.batch.id);
    for (let after = 0; ; ) {
      const rows = await rowsWithoutRun(this.dispatcher.services.db, this.batch.id, after, ROWS_AT_A_TIME);
      if (rows.length === 0) return;
      for (const row of rows) {
        if (this.reason !== undefined) return;
        after = row.number;
        yield row;
      }
    }
  }

  private async send(row: BatchRow): Promise<void> {
    const { dispatcher } = this;
    if (row.run_id) return this.follow(row, { run: await dispatcher.get(row.run_id), isRepeat: row.repeated });
    const admitted = await this.admitted(row);
    if (!admitted) return;
    const { run, isRepeat } = admitted;
    try {
      await linkRow(dispatcher.services.db, row, run.id, isRepeat);
    } catch (error) {
      if (!isRepeat) await cancelRun(dispatcher, run.id, OWNER);
      throw error;
    }
    if (isRepeat) await new Deadline(LIMITS.callMs, this.closing).attempt(checkAgain(dispatcher, run));
    else if (run.status === 'queued') dispatcher.start(run);
    await this.follow(row, admitted);
  }

  private async follow(row: BatchRow, { run, isRepeat }: Admitted): Promise<void> {
    const ended = await this.waitForEnd(row, run.id);
    // After a restore, a run can find that the site has its record already.
    const wasFound = ended.result?.repeated === true;
    if (wasFound) await linkRow(this.dispatcher.services.db, row, run.id, true);
    this.underWay.delete(row.number);
    this.counts.remaining -= 1;
    this.counts[kindOf({ ...ended, repeated: (isRepeat || wasFound) && ended.written !== 'no' })] += 1;
    if (ended.status === 'broken') await this.dispatcher.noteHealth(ended);
    if (!isRepeat || !run.finished_at) this.stopIfFailing(row, ended);
    this.dispatcher.changed.emit();
  }

  private async admitted({ parameters, idempotency_key: key }: BatchRow): Promise<Admitted | undefined> {
    const { services } = this.dispatcher;
    const { wbt_id, wbt: name, revision, folder, dry_run } = this.batch;
    const wbt = services.catalog.find(wbt_id);
    if (wbt?.revision !== revision) {
      this.stop(`${name} was ${wbt ? 'changed' : 'removed'} after the rows had been checked.`);
      return undefined;
    }
    // The key alone decides, although a default or the file's folder may have changed since it was spent.
    const holder = await runHoldingKey(services.db, wbt_id, key);
    const given = parametersOf(wbt.definition.inputs, parameters, folder);
    if (holder && (dry_run || !(await wouldGoOn(services, wbt, holder, given)))) return { run: holder, isRepeat: true };
    return admit(services, OWNER, { wbt, parameters: given, key, isDry: dry_run });
  }

  private async waitForEnd({ number }: BatchRow, id: string): Promise<Run> {
    const { dispatcher } = this;
    // A run that waits for its site takes a moment to end.
    let isCancelled = false;
    const isToBeCancelled = ({ status, resumes_at, writes }: Run): boolean =>
      !isCancelled &&
      this.reason !== undefined &&
      !this.closing.aborted &&
      (status !== 'running' || resumes_at !== null) &&
      writes.length === 0;
    const waitOf = (run?: Run): string => `${run?.request_id ?? ''} ${run?.resumes_at?.getTime() ?? ''}`;
    for (;;) {
      const known = this.underWay.get(number);
      const run = await dispatcher.changed.until(
        new Deadline(LIMITS.callMs, this.closing),
        () => dispatcher.get(id),
        (now) => now.status !== known?.status || waitOf(now) !== waitOf(known) || isToBeCancelled(now),
      );
      if (run.finished_at) return run;
      this.underWay.set(number, run);
      if (isToBeCancelled(run)) {
        isCancelled = true;
        await cancelRun(dispatcher, id, OWNER);
      } else if (run.status === 'waiting' || known?.status === 'waiting' || waitOf(run) !== waitOf(known))
        dispatcher.changed.emit();
    }
  }

  private stopIfFailing({ number }: BatchRow, { status, written, result }: Run): void {
    const isSiteFailure = status === 'failed' || status === 'unknown' || (status !== 'succeeded' && written !== 'no');
    this.siteFailures = isSiteFailure ? this.siteFailures + 1 : 0;
    // A row's own record may lack what the others have.
    const needsRepair = status === 'broken' && this.dispatcher.services.catalog.find(this.batch.wbt_id)?.needs_repair;
    if (needsRepair) this.stop(`At row ${number} the page no longer fits the WBT, which must be repaired.`);
    else if (status === 'denied' || status === 'cancelled') this.stop(`Row ${number} was ${status}.`);
    else if (this.siteFailures >= MOST_SITE_FAILURES && this.counts.remaining > 0)
      this.stop(`${MOST_SITE_FAILURES} rows in a row went wrong at the site. The last: ${result?.message}`);
  }
}
