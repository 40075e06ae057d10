import { Deadline } from '../base/deadline.js';
import { headline } from '../base/errors.js';
import { VERSION } from '../base/installation.js';
import { fingerprint } from '../base/json.js';
import { KeyedQueue } from '../base/keyed-queue.js';
import { repeatForever } from '../base/retry.js';
import type { Watch, Watcher } from '../browser/live/watch.js';
import { SERVER_HOLDER } from '../requests/held-pages.js';
import type { Dispatcher } from '../runs/dispatcher.js';
import { awaitAnswer } from '../runs/owner-wait.js';
import type { Postgres } from '../store/postgres.js';
import { channelOf, deleteUnreadMessages } from '../store/workers/messages.js';
import { createQueue, unlockJobs } from '../store/workers/queue.js';
import {
  allWorkers,
  deleteLapsedWorkers,
  putServerFacts,
  releaseLocks,
  releaseOrphanedLocks,
  type WorkerRow,
} from '../store/workers/roster.js';
import { forgetSendersLostFor } from '../store/workers/senders.js';
import { createWorkerTables } from '../store/workers/tables.js';
import { Delegation } from './delegation.js';
import { fileHandlers, runHeldBy } from './file-handlers.js';
import { IN_TRANSIT_MINUTES, requireNothingInTransit } from './lost-writes.js';
import { thisMachine } from './machine.js';
import { NEWS, type ServerCalls, type WorkerCalls } from './protocol.js';
import { RemotePages } from './remote-pages.js';
import { Rpc } from './rpc.js';
import { SharedQueue } from './shared-queue.js';

const SWEEP_MS = 1000;

/** The workers, as their server knows them. It exists only on PostgreSQL. */
export class WorkerPool {
  private readonly abort = new AbortController();
  readonly signal = this.abort.signal;
  readonly machine = thisMachine();
  readonly rpc: Rpc<ServerCalls, WorkerCalls>;
  workers: WorkerRow[] = [];
  private readonly delegations = new Map<string, Delegation>();
  private readonly pages = new RemotePages();
  private readonly queue = new KeyedQueue();
  private toldFacts?: string;

  readonly onFailure = (error: unknown): void => {
    if (!this.signal.aborted)
      this.dispatcher.services.log.error({ error: headline(error) }, 'Workers could not be reached.');
  };

  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly postgres: Postgres,
    private readonly port: number,
  ) {
    const { report, picture } = this.pages;
    const handlers: ServerCalls = {
      ...fileHandlers(dispatcher),
      report,
      picture,
      awaitSecret: async ({ runId, worker, question }) => {
        await awaitAnswer(dispatcher.services, await runHeldBy(dispatcher, runId, worker), question);
        this.hear(runId);
      },
    };
    this.rpc = new Rpc(dispatcher.services, SERVER_HOLDER, handlers, this.onFailure);
  }

  /** Call it before any run is started or recovered. */
  async start(): Promise<void> {
    const { dispatcher, postgres, rpc, signal, onFailure } = this;
    const { db, vault, logins, heldPages } = dispatcher.services;
    await createWorkerTables(db);
    await createQueue(postgres, onFailure);
    await releaseLocks(db, SERVER_HOLDER);
    const lockHolder = { db, holder: SERVER_HOLDER, signal, onWait: () => heldPages.changed.emit(), onFailure };
    logins.shareQueues((purpose) => new SharedQueue(lockHolder, purpose));
    heldPages.share(SERVER_HOLDER, {
      giveCode: (worker, call) => rpc.ask(worker, 'giveCode', call),
      resolveElsewhere: (worker, call) => rpc.ask(worker, 'resolveElsewhere', call),
    });
    dispatcher.delegate = async (id, definition, runSignal) => {
      const delegation = new Delegation(this, dispatcher, id, definition, runSignal);
      this.delegations.set(id, delegation);
      return delegation.follow().finally(() => this.delegations.delete(id));
    };
    await postgres.listen(channelOf(SERVER_HOLDER), (word) => this.hear(word));
    await this.sweep();
    // Workers wait for there to be a key. A locked keyring must not hold up the start.
    vault.key().catch(onFailure);
    const round = (): Promise<void> => new Deadline(SWEEP_MS, signal).elapse().then(() => this.sweep());
    repeatForever(signal, round, onFailure, SWEEP_MS).catch(onFailure);
  }

  close(): void {
    this.abort.abort();
  }

  /** Call it before a run's key is freed on the owner's word. */
  requireNothingInTransit(runId: string): Promise<void> {
    return requireNothingInTransit(this.dispatcher.services.db, runId);
  }

  hasWorker(machine: string | undefined): boolean {
    return this.workers.some((worker) => worker.machine === (machine ?? worker.machine));
  }

  /** Undefined unless that page is open on a worker. */
  watch(pageId: string, watcher: Watcher): Pick<Watch, 'hear' | 'stop'> | undefined {
    const worker = this.workers.find(({ pages }) => pages.some(({ id }) => id === pageId));
    return worker && this.pages.watch(this.rpc, worker.id, pageId, watcher);
  }

  /** Brings `workers` up to date. */
  readRoster(): Promise<void> {
    return this.queue.run('roster', async () => {
      const { db, livePages, requests } = this.dispatcher.services;
      const before = this.workers;
      const now = await allWorkers(db);
      this.workers = now;
      const differIn = (part: (worker: WorkerRow) => unknown): boolean =>
        fingerprint(before.map(part)) !== fingerprint(now.map(part));
      if (differIn(({ pages }) => pages)) livePages.changed.emit();
      if (this.toldFacts !== undefined && !differIn(({ id }) => id)) return;
      this.pages.endAllBut(now);
      for (const delegation of this.delegations.values()) delegation.noteRoster();
      const holders = [SERVER_HOLDER, ...now.map(({ id }) => id)];
      await requests.withdraw(({ subject: { held } }) => held !== undefined && !holders.includes(held.by));
    });
  }

  private hear(word: string): void {
    const { changed, services } = this.dispatcher;
    if (word === '') this.rpc.collect();
    else if (word === NEWS.requests) services.requests.changed.emit();
    else if (word === NEWS.roster) this.readRoster().catch(this.onFailure);
    else {
      this.delegations.get(word)?.wake();
      changed.emit();
    }
  }

  private async sweep(): Promise<void> {
    const { db, settings, log } = this.dispatcher.services;
    for (const { id, host, pid, pool } of await deleteLapsedWorkers(db)) {
      log.info({ worker: id, host, process: pid }, 'A worker has gone.');
      if (pool) await unlockJobs(db, pool);
    }
    await forgetSendersLostFor(db, IN_TRANSIT_MINUTES);
    await releaseOrphanedLocks(db, SERVER_HOLDER);
    await deleteUnreadMessages(db);
    await this.readRoster();
    this.rpc.collect();
    const { public_url, step_seconds, reply_seconds } = settings();
    const facts = { version: VERSION, port: this.port, public_url, step_seconds, reply_seconds };
    if (fingerprint(facts) !== this.toldFacts) await putServerFacts(db, facts);
    this.toldFacts = fingerprint(facts);
  }
}
