import { basename } from 'node:path';
import type { Deadline } from '../../base/deadline.js';
import { headline, WbtError } from '../../base/errors.js';
import { newId } from '../../base/ids.js';
import { fingerprint } from '../../base/json.js';
import { KeyedQueue } from '../../base/keyed-queue.js';
import { retryUntilDone } from '../../base/retry.js';
import type { Input } from '../../definition/inputs.js';
import { secretNamesOf } from '../../definition/secret-inputs.js';
import type { RequestView } from '../../requests/requests.js';
import {
  acknowledgeBatch,
  type Batch,
  batchById,
  beginRounds,
  closeRounds,
  deleteBatches,
  endBatches,
  insertBatch,
  rowGroups,
  rowsUnderWay,
  runningBatches,
} from '../../store/batches.js';
import { requestById } from '../../store/requests.js';
import type { Wbt } from '../../store/wbts.js';
import { sealValues } from '../../vault/sealed-values.js';
import type { Dispatcher } from '../dispatcher.js';
import { DAY_MS } from '../schedules/wall-clock.js';
import { inputsOf } from '../secret-parameters.js';
import type { FileRows } from './check.js';
import { type Plan, type PlanOptions, planRows } from './plan.js';
import { type Counts, countsOf } from './results.js';
import { BatchRunner } from './runner.js';

export interface BatchView extends Pick<Batch, 'wbt' | 'file' | 'status' | 'dry_run' | 'again' | 'total'> {
  batch_id: string;
  counts: Counts;
  /** Why it has stopped, or is about to. */
  reason?: string;
  /** What the row whose turn it is waits for. */
  request?: RequestView;
  /** The end of a wait that the site has asked for. */
  resumes_at?: string;
  /** Of a preview: what `batch_check` and `batch_start` take, to run the same file. */
  options?: Partial<PlanOptions> & { path: string };
  created_at: string;
  finished_at?: string;
}

interface BatchOptions extends PlanOptions {
  revision?: number;
  dry_run?: boolean;
  at_most?: number;
}

interface Begun extends Pick<Plan, 'faults' | 'notes'> {
  id?: string;
}

const SERVER_STOPPED = 'The server stopped.';

/** What a preview keeps of its options. A secret value for all rows is asked for anew. */
function withoutSecrets(inputs: readonly Input[], options: BatchOptions): PlanOptions {
  const { dry_run: _dry, at_most: _most, revision: _revision, parameters = {}, ...kept } = options;
  const secrets = inputs.flatMap((input) => (secretNamesOf([input]).length > 0 ? input.name : []));
  return {
    ...kept,
    parameters: Object.fromEntries(Object.entries(parameters).filter(([name]) => !secrets.includes(name))),
  };
}

/** The batches of this server. One whose row waits for the owner outlasts a restart. Of any other, the owner runs the file again. */
export class Batches {
  private readonly running = new Map<string, { runner: BatchRunner; done: Promise<void> }>();
  private readonly startQueue = new KeyedQueue();
  private readonly closing = new AbortController();

  constructor(private readonly dispatcher: Dispatcher) {}

  /** Call it once the runs have been recovered. */
  async start(): Promise<void> {
    const { db } = this.dispatcher.services;
    for (const batch of await runningBatches(db)) {
      const goesOn = (await rowsUnderWay(db, batch.id)).length > 0;
      await (goesOn ? this.send(batch) : endBatches(db, SERVER_STOPPED, batch.id));
    }
    await this.dropOld();
  }

  /** The runs that are at work are left to the dispatcher. */
  async close(): Promise<void> {
    const all = [...this.running.values()];
    this.closing.abort();
    for (const { runner } of all) runner.stop(SERVER_STOPPED);
    await Promise.all(all.map(({ done }) => done));
  }

  /** A WBT has one batch at a time. To ask for the one that is running gives that one. */
  begin(wbt: Wbt, file: FileRows, options: BatchOptions): Promise<Begun> {
    const { rows } = file;
    const { services } = this.dispatcher;
    const { db } = services;
    const { again = false, dry_run = false, folder } = options;
    const digest = fingerprint([rows.map(({ number, values }) => [number, values]), again, dry_run]);
    return this.startQueue.run(wbt.id, async () => {
      const other = [...this.running.values()].find(({ runner }) => runner.batch.wbt_id === wbt.id);
      if (other?.runner.reason !== undefined && other.runner.underWay.size === 0) await other.done;
      else if (other) return { id: this.joined(other.runner, digest), faults: [], notes: [] };
      const plan = await planRows(services, wbt, file, options);
      const { faults, notes } = plan;
      if (faults.length > 0) return { faults, notes };
      if (plan.toSend > (options.at_most ?? plan.toSend))
        throw new WbtError('conflict', 'More rows would be sent than at the check.', 'Choose the file again.');
      await this.dropOld();
      const inputs = await inputsOf(services, wbt);
      for (const row of plan.rows) row.parameters = await sealValues(services.vault, inputs, row.parameters);
      const id = newId('batch');
      const of = { wbt_id: wbt.id, wbt: wbt.name, revision: wbt.revision, file: basename(options.path), folder };
      await db.transaction(async (transaction) => {
        const batch = { id, ...of, digest, dry_run, again, total: rows.length, status: 'running' } as const;
        const kept = dry_run ? withoutSecrets(inputs, options) : null;
        await insertBatch(transaction, { ...batch, options: kept, acknowledged: false }, plan.rows);
        if (!dry_run) await beginRounds(transaction, wbt.id, plan.rounds);
      });
      await this.send(await this.get(id));
      return { id, faults, notes };
    });
  }

  async get(id: string): Promise<Batch> {
    const batch = await batchById(this.dispatcher.services.db, id);
    if (batch) return batch;
    throw new WbtError('not_found', `There is no batch ${id}.`, '"wbt batches" lists them.');
  }

  async view(id: string): Promise<BatchView> {
    const { db, requests } = this.dispatcher.services;
    const runner = this.running.get(id)?.runner;
    const batch = runner?.batch ?? (await this.get(id));
    const { wbt, file, status, dry_run, again, total, created_at, finished_at } = batch;
    const underWay = [...(runner?.underWay.values() ?? [])];
    const waiting = underWay.find((run) => run.status === 'waiting');
    const request = waiting?.request_id ? await requestById(db, waiting.request_id) : undefined;
    return {
      ...{ batch_id: id, wbt, file, status, dry_run, again, total },
      counts: runner ? { ...runner.counts } : countsOf(await rowGroups(db, id)),
      reason: runner?.reason ?? batch.reason ?? undefined,
      request: request?.status === 'pending' ? requests.viewOf(request) : undefined,
      resumes_at: underWay.find((run) => run.resumes_at)?.resumes_at?.toISOString(),
      options: batch.options ?? undefined,
      created_at: created_at.toISOString(),
      finished_at: finished_at?.toISOString(),
    };
  }

  /** The batch once it has ended or is no longer as the caller knows it, or as it is at the deadline. */
  async follow(id: string, deadline: Deadline, known: { remaining?: number; request_id?: string }): Promise<BatchView> {
    const before = await this.view(id);
    const isNews = ({ status, counts, request, resumes_at }: BatchView): boolean =>
      status !== 'running' ||
      resumes_at !== before.resumes_at ||
      counts.remaining !== known.remaining ||
      request?.id !== known.request_id;
    return this.dispatcher.changed.until(deadline, () => this.view(id), isNews);
  }

  stop(id: string): void {
    this.running.get(id)?.runner.stop('It was cancelled.');
  }

  /** Only once the owner has seen all its rows sent is the same list a new one, and does sending them again begin anew. */
  async acknowledge(id: string): Promise<void> {
    const { status, again, total, counts } = await this.view(id);
    if (status !== 'finished' || counts.succeeded + counts.repeated < total) return;
    const { db } = this.dispatcher.services;
    const batch = await this.get(id);
    if (again && !batch.dry_run) await closeRounds(db, batch);
    await acknowledgeBatch(db, id);
  }

  private joined({ batch, reason }: BatchRunner, digest: string): string {
    if (batch.digest === digest && reason === undefined) return batch.id;
    throw new WbtError(
      'conflict',
      `${batch.wbt} is still at work on ${batch.file}. Nothing of this file was sent.`,
      `Wait for that batch, or end it with "wbt cancel ${batch.id}".`,
    );
  }

  private async send(batch: Batch): Promise<void> {
    const { db, log } = this.dispatcher.services;
    const { signal } = this.closing;
    const runner = new BatchRunner(this.dispatcher, batch, countsOf(await rowGroups(db, batch.id)), signal);
    if (signal.aborted) runner.stop(SERVER_STOPPED);
    const note = (error: unknown): void =>
      log.error({ batch: batch.id, error: headline(error) }, 'The end of a batch could not be recorded.');
    const isLeftWaiting = (): boolean =>
      runner.reason === SERVER_STOPPED && [...runner.underWay.values()].some(({ status }) => status === 'waiting');
    const record = async (): Promise<void> => (isLeftWaiting() ? undefined : endBatches(db, runner.reason, batch.id));
    const done = runner
      .sendAll()
      .then(() => record().catch(() => retryUntilDone(signal, record, note)))
      .catch(note)
      .finally(() => {
        this.running.delete(batch.id);
        this.dispatcher.changed.emit();
      });
    this.running.set(batch.id, { runner, done });
    this.dispatcher.changed.emit();
  }

  private dropOld(): Promise<void> {
    const { db, settings } = this.dispatcher.services;
    return deleteBatches(db, new Date(Date.now() - settings().keep_days * DAY_MS));
  }
}
