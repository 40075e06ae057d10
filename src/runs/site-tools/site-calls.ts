import { type Caller, OWNER } from '../../access/caller.js';
import { explain, WbtError } from '../../base/errors.js';
import type { Db } from '../../store/database.js';
import { type Run, unfinishedRuns } from '../../store/runs.js';
import { deleteShare, type Share } from '../../store/shared-sites.js';
import type { Admitted } from '../admission.js';
import { endUnstarted } from '../cancellation.js';
import type { Dispatcher } from '../dispatcher.js';
import { admitCall, SITE_CALL, type SiteCallRequest } from './call.js';
import { CallRunner } from './runner.js';
import { requireShare, type Sharing, share } from './shares.js';
import { SiteTabs } from './site-tabs.js';

/** Calls of the tools of shared sites. Each is a run. */
export class SiteCalls {
  readonly tabs: SiteTabs;

  constructor(readonly dispatcher: Dispatcher) {
    this.tabs = new SiteTabs(dispatcher.services);
    dispatcher.performers.set(SITE_CALL, (run) => this.perform(run));
  }

  /** `alongside` is recorded with the run, before that can begin. */
  async begin(
    caller: Caller,
    request: SiteCallRequest,
    alongside?: (db: Db, run: Run) => Promise<void>,
  ): Promise<Admitted> {
    const admitted = await this.dispatcher.services.db.transaction(async (db) => {
      const { origin } = await requireShare(db, caller, request.site);
      const { run, isRepeat } = await admitCall(db, caller, { ...request, site: origin });
      await alongside?.(db, run);
      return { run, isRepeat };
    });
    if (!admitted.isRepeat) this.dispatcher.start(admitted.run);
    return admitted;
  }

  async share(sharing: Sharing): Promise<Share> {
    const made = await share(this.dispatcher.services, sharing);
    this.tabs.forget(made.origin);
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
    this.tabs.forget(origin);
    dispatcher.changed.emit();
    dispatcher.services.requests.changed.emit();
  }

  private perform(run: Run): Promise<unknown> {
    const { dispatcher, tabs } = this;
    const { client, site } = run;
    let runner: CallRunner | undefined;
    const work = async (signal: AbortSignal): Promise<void> => {
      try {
        const shared = await requireShare(
          dispatcher.services.db,
          { name: client, isOwner: client === OWNER.name },
          site,
        );
        const begun = new CallRunner(dispatcher, run, signal);
        runner = begun;
        await tabs.inTurn(shared, client, (page) => begun.perform(page));
      } catch (error) {
        if (runner || !(error instanceof WbtError)) throw error;
        await dispatcher.end(run, { status: 'failed', message: explain(error) });
      }
    };
    return dispatcher.attend(run, work, () => (runner?.run.writes.length ?? 0) > 0);
  }
}
