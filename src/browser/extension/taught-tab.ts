import { EventEmitter } from 'node:events';
import { Deadline } from '../../base/deadline.js';
import { type Cdp, unlessClosed } from '../cdp.js';
import { Recording } from '../recording/recording.js';
import type { ExtensionConnection } from './connection.js';
import type { ExtensionEvent, Fields, Place } from './messages.js';

const FRAMES = { autoAttach: true, waitForDebuggerOnStart: false, flatten: true, filter: [{ type: 'iframe' }] };
const LONGEST_MS = 4 * 60 * 60 * 1000;

function keyOf({ tabId, sessionId = '' }: Place): string {
  return `${tabId} ${sessionId}`;
}

/** Recording's commands can be repeated, so one that a stopped worker has cut off is sent again. */
async function command(link: ExtensionConnection, place: Place, method: string, params: Fields = {}): Promise<Fields> {
  const send = (): Promise<Fields> =>
    link.whenConnected().then(() => link.ask({ type: 'command', ...place, method, params }));
  return send().catch((error) => (link.isConnected ? Promise.reject(error) : send()));
}

export async function infoOfTab(link: ExtensionConnection, tabId: number): Promise<{ targetId: string; url: string }> {
  return (await command(link, { tabId }, 'Target.getTargetInfo')).targetInfo as { targetId: string; url: string };
}

/** Records in one of the owner's tabs and its pop-ups, until they stop it or close the tab. */
export async function recordTab(link: ExtensionConnection, firstTabId: number): Promise<Recording> {
  const recording = new Recording();
  const emitters = new Map<string, EventEmitter>();
  const targetIds = new Map<number, string>();

  async function listen(place: Place): Promise<void> {
    const { tabId, sessionId } = place;
    link.claimed.add(tabId);
    const targetId = targetIds.get(tabId) ?? (await infoOfTab(link, tabId)).targetId;
    targetIds.set(tabId, targetId);
    const emitter = new EventEmitter();
    emitters.set(keyOf(place), emitter);
    const cdp = {
      send: (method: string, params?: Fields) => command(link, place, method, params),
      on: emitter.on.bind(emitter),
    };
    await recording.listenTo(cdp as unknown as Cdp, targetId, sessionId === undefined);
    await command(link, place, 'Target.setAutoAttach', FRAMES);
  }

  function hear(note: ExtensionEvent): void {
    if (note.type === 'opened' && targetIds.has(note.openerId)) void unlessClosed(listen({ tabId: note.tabId }));
    if ((note.type === 'stop' && targetIds.has(note.tabId)) || (note.type === 'gone' && note.tabId === firstTabId))
      recording.end();
    if (note.type !== 'event' || !targetIds.has(note.tabId)) return;
    emitters.get(keyOf(note))?.emit(note.method, note.params);
    if (note.method === 'Runtime.executionContextsCleared') void recording.catchUp();
    if (note.method === 'Target.attachedToTarget')
      void unlessClosed(listen({ tabId: note.tabId, sessionId: String(note.params.sessionId) }));
  }

  const stopListening = link.events.listen(hear);
  try {
    await listen({ tabId: firstTabId });
    await recording.changed.until(new Deadline(LONGEST_MS), () => recording.isDone, Boolean);
    await recording.finish();
  } finally {
    stopListening();
    for (const tabId of [firstTabId, ...targetIds.keys()]) link.release(tabId);
  }
  return recording;
}
