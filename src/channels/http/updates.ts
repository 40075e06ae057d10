import type { WebSocket } from 'ws';
import type { Pulse } from '../../base/pulse.js';
import type { Services } from '../../operations/operation.js';

export type Topic = 'requests' | 'runs' | 'catalog' | 'sights' | 'settings';

const GATHER_MS = 50;

/** Names the topics in which something has changed. The console then asks the operations what is so now. */
export function sendUpdates(services: Services, socket: WebSocket): void {
  const pulses: [Topic, Pulse][] = [
    ['requests', services.requests.changed],
    ['runs', services.dispatcher.changed],
    ['catalog', services.catalog.changed],
    ['sights', services.sights.changed],
    ['settings', services.ownerChanged],
  ];
  const changed = new Set<Topic>();
  const flush = (): void => {
    socket.send(JSON.stringify([...changed]));
    changed.clear();
  };
  for (const [topic, pulse] of pulses) {
    const note = (): void => {
      if (changed.size === 0) setTimeout(flush, GATHER_MS);
      changed.add(topic);
    };
    socket.on('close', pulse.listen(note));
    note();
  }
}
