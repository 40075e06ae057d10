import { rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import type { Logger } from 'pino';
import { Addresses } from '../access/addresses.js';
import { Sites } from '../access/sites.js';
import { Accounts } from '../accounts/accounts.js';
import { Logins } from '../accounts/logins.js';
import { Deadline } from '../base/deadline.js';
import { headline } from '../base/errors.js';
import type { Home } from '../base/home.js';
import { newId } from '../base/ids.js';
import { VERSION } from '../base/installation.js';
import { readSettings, type Settings } from '../base/settings.js';
import { Browsers } from '../browser/browsers.js';
import { LivePages } from '../browser/live/live-pages.js';
import { HeldPages, SERVER_HOLDER } from '../requests/held-pages.js';
import { Requests } from '../requests/requests.js';
import type { RunnerServices } from '../runs/services.js';
import type { Postgres } from '../store/postgres.js';
import { channelOf, notify } from '../store/workers/messages.js';
import { claimRun, takeJobs } from '../store/workers/queue.js';
import { enrol, renewLease, serverFacts, updateWorker } from '../store/workers/roster.js';
import { addSender, removeSender } from '../store/workers/senders.js';
import type { ServerFacts } from '../store/workers/tables.js';
import type { VaultKey } from '../vault/key.js';
import { Vault } from '../vault/vault.js';
import { fetchedFiles } from './fetched-files.js';
import { Job } from './job.js';
import { Lease } from './lease.js';
import { thisMachine } from './machine.js';
import { pageHandlers } from './page-handlers.js';
import { NEWS, type ServerCalls, type WorkerCalls } from './protocol.js';
import { Rpc } from './rpc.js';
import { SharedQueue } from './shared-queue.js';

export interface WorkerSetup {
  home: Home;
  postgres: Postgres;
  log: Logger;
  leaseSeconds: number;
  parallelRuns?: number;
}

const FINISH_MS = 20_000;
const LET_GO_MS = 5000;

/** A worker under one lease. The next lease gets a new id and new browsers, so a run that stalled cannot act under it. */
export class LeasedWorker {
  readonly id = newId('worker');
  readonly lease: Lease;
  readonly rpc: Rpc<WorkerCalls, ServerCalls>;
  private readonly parts: Omit<RunnerServices, 'sites' | 'filesOf' | 'accounts'>;
  private readonly browsers: Browsers;
  private readonly jobs = new Map<string, Job>();
  private stopTaking?: () => Promise<void>;
  private stopListening?: () => Promise<void>;

  readonly onFailure = (error: unknown): void => {
    if (!this.lease.isOver) this.setup.log.error({ error: headline(error) }, 'The worker met an error.');
  };

  constructor(
    readonly setup: WorkerSetup,
    private facts: ServerFacts,
    key: VaultKey,
  ) {
    const { id, onFailure } = this;
    const { db } = setup.postgres;
    const lease = new Lease(setup.leaseSeconds);
    // It can share a home with the server, whose files it must leave alone.
    const home = { ...setup.home, files: join(setup.home.files, id) };
    const settings = (): Settings => {
      const { public_url, step_seconds, reply_seconds } = this.facts;
      return { ...readSettings(home), public_url, step_seconds, reply_seconds };
    };
    const vault = new Vault(db, home, settings, async () => key);
    const requests = new Requests(db, () => '');
    const livePages = new LivePages();
    const heldPages = new HeldPages(db, requests, livePages);
    heldPages.share(id);
    this.browsers = new Browsers(settings, onFailure, async () => 'none');
    lease.signal.addEventListener('abort', () => this.browsers.cutOff());
    const logins = new Logins(vault, this.browsers);
    const lockHolder = { db, holder: id, signal: lease.signal, onWait: () => heldPages.changed.emit(), onFailure };
    logins.shareQueues((purpose) => new SharedQueue(lockHolder, purpose));
    this.lease = lease;
    this.parts = { home, db, settings, vault, requests, livePages, heldPages, logins, isCutOff: () => lease.isOver };
    const handlers = pageHandlers(this.parts, {
      report: (call) => this.rpc.tell(SERVER_HOLDER, 'report', call),
      picture: (call) => this.rpc.tell(SERVER_HOLDER, 'picture', call),
    });
    const cancel: WorkerCalls['cancel'] = ({ runId }) => this.jobs.get(runId)?.cancel();
    this.rpc = new Rpc({ db, vault }, id, { ...handlers, cancel }, onFailure);
  }

  async begin(): Promise<void> {
    const { id, lease, setup, onFailure } = this;
    const { db, settings, requests, livePages } = this.parts;
    const machine = thisMachine();
    this.stopListening = await setup.postgres.listen(channelOf(id), () => this.rpc.collect());
    const worker = { id, host: hostname(), pid: process.pid, machine };
    await db.transaction((both) => enrol(both, worker, lease.seconds).then(() => addSender(both, worker)));
    void lease.keep(() => this.renew(), onFailure);
    requests.changed.listen(() => this.tell(NEWS.requests));
    livePages.changed.listen(() => {
      updateWorker(db, id, { pages: livePages.listed() }).catch(onFailure);
      this.tell(NEWS.roster);
    });
    this.stopTaking = await takeJobs(setup.postgres, {
      machine,
      concurrency: setup.parallelRuns ?? settings().parallel_runs,
      take: (runId) => this.take(runId),
      onPool: (pool) => updateWorker(db, id, { pool }).catch(onFailure),
      onFailure,
    });
    await notify(db, SERVER_HOLDER, NEWS.roster);
  }

  /** Runs under way get a while to finish, if the lease still holds. The server takes back the others. */
  async end(): Promise<void> {
    const { db, home } = this.parts;
    const stopped = this.stopTaking?.().catch(this.onFailure);
    if (stopped && !this.lease.isOver) await new Deadline(FINISH_MS).attempt(stopped);
    this.lease.end();
    await new Deadline(LET_GO_MS).attempt(Promise.all([...this.jobs.values()].map(({ done }) => done)));
    await this.browsers.close();
    await rm(home.files, { recursive: true, force: true });
    await new Deadline(LET_GO_MS).attempt(
      Promise.allSettled([removeSender(db, this.id), renewLease(db, this.id, 0), this.stopListening?.(), stopped]),
    );
  }

  tell(word: string): void {
    notify(this.parts.db, SERVER_HOLDER, word).catch(this.onFailure);
  }

  servicesFor(runId: string, signal: AbortSignal): RunnerServices {
    const { parts, rpc } = this;
    const sites = new Sites(parts.db, new Addresses(this.facts.port, parts.settings));
    const accounts = new Accounts(parts.db, parts.vault, sites, parts.heldPages);
    return {
      ...parts,
      sites,
      accounts,
      filesOf: () => fetchedFiles(parts, rpc, { runId, worker: this.id }, signal),
    };
  }

  private async renew(): Promise<boolean> {
    const { db } = this.parts;
    this.rpc.collect();
    return (await this.hasSameVersion()) && renewLease(db, this.id, this.lease.seconds);
  }

  private async hasSameVersion(): Promise<boolean> {
    this.facts = (await serverFacts(this.parts.db)) ?? this.facts;
    return this.facts.version === VERSION;
  }

  private async take(runId: string): Promise<void> {
    const { db, home } = this.parts;
    if (this.lease.isOver || !(await this.hasSameVersion())) return this.lease.end();
    const run = await claimRun(db, runId, this.id).catch((error) => {
      // The claim may have been committed, and then only the end of the lease frees the run.
      this.onFailure(error);
      this.lease.end();
    });
    if (!run) return;
    const job = new Job(this, run);
    this.jobs.set(runId, job);
    void job.done.then(() => {
      if (this.jobs.get(runId) !== job) return undefined;
      this.jobs.delete(runId);
      return rm(join(home.files, runId), { recursive: true, force: true });
    });
    await job.needsNoPlace;
  }
}
