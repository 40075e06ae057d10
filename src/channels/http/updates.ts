import type { WebSocket } from 'ws';
import type { ChangeSignal } from '../../base/change-signal.js';
import type { Services } from '../../operations/operation.js';

export type Topic = 'requests' | 'runs' | 'catalog' | 'live_pages' | 'settings';

const GATHER_MS = 50;

/** Names the topics in which something has changed. The console then asks the operations what is so now. */
export function sendUpdates(services: Services, socket: WebSocket): void {
  const changeSignals: [Topic, ChangeSignal][] = [
    ['requests', services.requests.changed],
    ['runs', services.dispatcher.changed],
    ['catalog', services.catalog.changed],
    ['live_pages', services.livePages.changed],
    ['settings', services.ownerChanged],
  ];
  const changed = new Set<Topic>();
  const flush = (): void => {
    socket.send(JSON.stringify([...changed]));
    changed.clear();
  };
  for (const [topic, changeSignal] of changeSignals) {
    const note = (): void => {
      if (changed.size === 0) setTimeout(flush, GATHER_MS);
      changed.add(topic);
    };
    socket.on('close', changeSignal.listen(note));
    note();
  }
}
