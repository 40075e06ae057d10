import { type Caller, OWNER } from '../../access/caller.js';
import { explain, WbtError } from '../../base/errors.js';
import type { Db } from '../../store/database.js';
import { type Run, unfinishedRuns } from '../../store/runs.js';
import { deleteShare, type Share } from '../../store/shared-sites.js';
import type { Admitted } from '../admission.js';
import { endUnstarted } from '../decisions.js';
import type { Dispatcher } from '../dispatcher.js';
import { admitCall, type CallOrder, SITE_CALL } from './admission.js';
import { CallRunner } from './runner.js';
import { requireShare, type Sharing, share } from './shares.js';
import { SitePages } from './site-pages.js';

/** Calls of the tools of shared sites. Each is a run. */
export class SiteCalls {
  readonly pages: SitePages;

  constructor(readonly dispatcher: Dispatcher) {
    this.pages = new SitePages(dispatcher.services);
    dispatcher.performers.set(SITE_CALL, (run) => this.perform(run));
  }

  /** `alongside` is recorded with the run, before that can begin. */
  async begin(caller: Caller, order: CallOrder, alongside?: (db: Db, run: Run) => Promise<void>): Promise<Admitted> {
    const admitted = await this.dispatcher.services.db.transaction(async (db) => {
      const { origin } = await requireShare(db, caller, order.site);
      const { run, isRepeat } = await admitCall(db, caller, { ...order, site: origin });
      await alongside?.(db, run);
      return { run, isRepeat };
    });
    if (!admitted.isRepeat) this.dispatcher.start(admitted.run);
    return admitted;
  }

  async share(sharing: Sharing): Promise<Share> {
    const made = await share(this.dispatcher.services, sharing);
    this.pages.forget(made.origin);
    return made;
  }

  /** The calls that wait for the owner end with it. One that is under way is stopped before it writes. */
  async unshare(origin: string): Promise<void> {
    const { dispatcher } = this;
    await dispatcher.services.db.transaction(async (db) => {
      await deleteShare(db, origin);
      for (const run of await unfinishedRuns(db, { wbt_id: SITE_CALL })) {
        if (run.site !== origin || run.status !== 'waiting') continue;
        await endUnstarted(
          db,
          run,
          { status: 'cancelled', message: 'The owner stopped sharing the site.' },
          OWNER.name,
        );
        dispatcher.abort(run.id);
      }
    });
    this.pages.forget(origin);
    dispatcher.changed.emit();
    dispatcher.services.requests.changed.emit();
  }

  private perform(run: Run): Promise<unknown> {
    const { dispatcher, pages } = this;
    const { client, site } = run;
    let performance: CallRunner | undefined;
    const work = async (signal: AbortSignal): Promise<void> => {
      try {
        const shared = await requireShare(
          dispatcher.services.db,
          { name: client, isOwner: client === OWNER.name },
          site,
        );
        const begun = new CallRunner(dispatcher, run, signal);
        performance = begun;
        await pages.inTurn(shared, client, (page) => begun.perform(page));
      } catch (error) {
        if (performance || !(error instanceof WbtError)) throw error;
        await dispatcher.end(run, { status: 'failed', message: explain(error) });
      }
    };
    return dispatcher.attend(run, work, () => (performance?.run.writes.length ?? 0) > 0);
  }
}
