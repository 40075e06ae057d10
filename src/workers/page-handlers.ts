import { Watch } from '../browser/live/watch.js';
import type { RunnerServices } from '../runs/services.js';
import type { ServerCalls, WorkerCalls } from './protocol.js';

/** A worker's end of what the owner does with its pages: watching, steering and giving a code. */
export function pageHandlers(
  { livePages, requests, heldPages }: Pick<RunnerServices, 'livePages' | 'requests' | 'heldPages'>,
  server: Pick<ServerCalls, 'report' | 'picture'>,
): Omit<WorkerCalls, 'cancel'> {
  const watches = new Map<string, Watch>();
  return {
    giveCode: async ({ requestId, code, by }) => heldPages.giveCode(await requests.waiting(requestId), code, by),
    resolveElsewhere: async ({ requestId, by }) => heldPages.resolveElsewhere(await requests.waiting(requestId), by),
    watch({ watchId, pageId }) {
      const watch = new Watch(livePages, pageId, {
        tell: (report) => server.report({ watchId, report }),
        show: (picture) => server.picture({ watchId, jpeg: picture.toString('base64') }),
        dismiss: () => watches.delete(watchId),
        mayPoint: () => false,
      });
      watches.set(watchId, watch);
    },
    hear: ({ watchId, json }) => watches.get(watchId)?.hear(json),
    unwatch({ watchId }) {
      watches.get(watchId)?.stop();
      watches.delete(watchId);
    },
  };
}
