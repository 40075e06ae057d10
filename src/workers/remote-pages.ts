import { newId } from '../base/ids.js';
import type { Watch, Watcher } from '../browser/live/watch.js';
import type { WorkerRow } from '../store/workers/roster.js';
import type { ServerCalls, WorkerCalls } from './protocol.js';
import type { Rpc } from './rpc.js';

/** The server's end of the live view of pages that are open on workers. */
export class RemotePages implements Pick<ServerCalls, 'report' | 'picture'> {
  private readonly watches = new Map<string, { worker: string; watcher: Watcher }>();

  watch(
    rpc: Rpc<ServerCalls, WorkerCalls>,
    worker: string,
    pageId: string,
    watcher: Watcher,
  ): Pick<Watch, 'hear' | 'stop'> {
    const watchId = newId('watch');
    this.watches.set(watchId, { worker, watcher });
    rpc.tell(worker, 'watch', { watchId, pageId });
    return {
      hear: (json) => rpc.tell(worker, 'hear', { watchId, json }),
      stop: () => this.watches.delete(watchId) && rpc.tell(worker, 'unwatch', { watchId }),
    };
  }

  readonly report: ServerCalls['report'] = ({ watchId, report }) => {
    const watcher = this.watches.get(watchId)?.watcher;
    watcher?.tell(report);
    if (report.type === 'ended') watcher?.dismiss();
  };

  readonly picture: ServerCalls['picture'] = ({ watchId, jpeg }) =>
    this.watches.get(watchId)?.watcher.show(Buffer.from(jpeg, 'base64'));

  endAllBut(workers: readonly WorkerRow[]): void {
    for (const [watchId, { worker }] of this.watches)
      if (!workers.some(({ id }) => id === worker)) this.report({ watchId, report: { type: 'ended' } });
  }
}
