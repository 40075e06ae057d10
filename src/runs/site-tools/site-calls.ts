import { type Caller, OWNER } from '../../access/caller.js';
import { explain, WbtError } from '../../base/errors.js';
import type { Db } from '../../store/database.js';
import type { Run } from '../../store/runs.js';
import { deleteShare, type Share } from '../../store/shared-sites.js';
import { type Admitted, admitRun } from '../admission.js';
import { cancelWaiting } from '../cancellation.js';
import type { Dispatcher, RunSource } from '../dispatcher.js';
import { unlessSentBefore } from '../restored/lost-writes.js';
import { proposalOf, SITE_CALL, type SiteCallRequest } from './call.js';
import { callSiteTool } from './runner.js';
import { requireShare, type Sharing, share, shareOfRun } from './shares.js';
import { SiteTabs } from './site-tabs.js';

/** Calls of the tools of shared sites. Each is a run. */
export class SiteCalls {
  readonly tabs: SiteTabs;

  constructor(readonly dispatcher: Dispatcher) {
    this.tabs = new SiteTabs(dispatcher.services);
    dispatcher.sources.set(SITE_CALL, (run) => this.sourceOf(run));
  }

  /** `alongside` is recorded with the run, before that can begin. */
  async begin(
    caller: Caller,
    request: SiteCallRequest,
    alongside?: (db: Db, run: Run) => Promise<void>,
  ): Promise<Admitted> {
    const admitted = await this.dispatcher.services.db.transaction(async (db) => {
      const { origin } = await requireShare(db, caller, request.site);
      const made = await admitRun(db, proposalOf(caller.name, { ...request, site: origin }));
      await alongside?.(db, made.run);
      return made;
    });
    if (!admitted.isRepeat) this.dispatcher.start(admitted.run);
    return admitted;
  }

  async share(sharing: Sharing): Promise<Share> {
    const made = await share(this.dispatcher.services, sharing);
    this.tabs.forget(made.origin);
    return made;
  }

  /** Cancels the site's calls that wait for the owner. A call that is under way is stopped before it writes. */
  async unshare(origin: string): Promise<void> {
    await deleteShare(this.dispatcher.services.db, origin);
    await cancelWaiting(this.dispatcher, OWNER.name, ({ wbt_id, site }) =>
      wbt_id === SITE_CALL && site === origin ? { message: 'The owner stopped sharing the site.' } : undefined,
    );
    this.tabs.forget(origin);
  }

  /** A call has its turn in its client's tab. The site may have stopped being shared since it was admitted. */
  private sourceOf(run: Run): RunSource {
    const { services } = this.dispatcher;
    return async (carryOut) => {
      const shared = await shareOfRun(services.db, run).catch((error) => {
        if (!(error instanceof WbtError)) throw error;
        return this.dispatcher.end(run, { status: 'failed', message: explain(error) });
      });
      if (!shared) return;
      await this.tabs.inTurn(shared, run.client, (tab) =>
        carryOut(unlessSentBefore(services, (recorder) => callSiteTool(services, tab, recorder))),
      );
    };
  }
}
