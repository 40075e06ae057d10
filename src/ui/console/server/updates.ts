import { SharedValue } from '../shared-value.js';
import { ask } from './client.js';
import { openSocket } from './socket.js';
import type { Topic } from './types.js';

/** The topics of the latest update. After every connection, that is all of them. */
export const changedTopics = new SharedValue<Topic[]>([]);
export const isCutOff = new SharedValue(false);

/** The console's one stream of updates. Returns the function that ends it. */
export function followUpdates(): () => void {
  const socket = openSocket('/api/updates', {
    onOpen: () => isCutOff.set(false),
    onMessage: (data) => changedTopics.set(JSON.parse(String(data))),
    // A socket does not say why it closed. A call does, and signs the browser out if that is the reason.
    onBreak: () => ask('live_pages', {}).catch(({ code }) => isCutOff.set(code === 'server_unavailable')),
  });
  return socket.close;
}
