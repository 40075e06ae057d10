import { unlessClosed } from '../cdp.js';
import type { Message, Transport } from './transport.js';

export interface TargetInfo {
  targetId: string;
  type: string;
  openerId?: string;
}

export interface Attachment {
  sessionId: string;
  targetInfo: TargetInfo;
  waitingForDebugger: boolean;
}

/** The tabs that one session has in the owner's Chrome. */
export interface TabGroup {
  hasSession(sessionId: string): boolean;
  hasTarget(targetId: string): boolean;
  hear(event: Message): void;
  /** Settles when the pop-up may begin to load. */
  takePopUp(target: TargetInfo): Promise<void>;
  noteDisconnected(): void;
}

const CLOSED = { message: 'The browser has been closed.' };

/** The one connection to the owner's Chrome. It passes each event to the tab group that it is from. */
export class Connection {
  private isOpen = true;
  private lastId = 0;
  private readonly replies = new Map<number, (reply: Message) => void>();
  private readonly groups = new Set<TabGroup>();
  /** The pages in each new tab that is being held, by the tab's session. */
  private readonly held = new Map<string, Attachment[]>();
  /** New tabs that slipped away as the holding ended. Their openers wait until they are let go. */
  private readonly stalled = new Set<string>();
  private readonly sorting = new Set<Promise<unknown>>();

  constructor(
    readonly transport: Transport,
    private readonly onClosed: () => void,
  ) {
    transport.onmessage = (message) => this.receive(message);
    transport.onclose = () => this.noteClosed();
  }

  /** With a callback, a reply keeps its place among the events. */
  post({ method, params, sessionId }: Message, onReply: (reply: Message) => void): void {
    if (!this.isOpen) {
      onReply({ error: CLOSED });
      return;
    }
    this.lastId += 1;
    this.replies.set(this.lastId, onReply);
    this.transport.send({ id: this.lastId, method, params, sessionId });
  }

  send(method: string, params: Message['params'] = {}, sessionId?: string): Promise<Record<string, unknown>> {
    return new Promise((resolve, reject) =>
      this.post({ method, params, sessionId }, ({ result = {}, error }) =>
        error ? reject(new Error(error.message)) : resolve(result),
      ),
    );
  }

  /**
   * A pop-up's first request can be stopped only if Chrome holds every new tab until it is known whose it is. Asking
   * for tabs, not pages, keeps us out of the pages that are open already.
   */
  async join(group: TabGroup): Promise<void> {
    this.groups.add(group);
    if (this.groups.size > 1) return;
    const holding = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter: [{ type: 'tab' }] };
    await this.send('Target.setAutoAttach', holding);
  }

  async leave(group: TabGroup): Promise<void> {
    while (this.sorting.size > 0) await Promise.all(this.sorting);
    if (!this.groups.delete(group) || this.groups.size > 0) return;
    await this.send('Target.setAutoAttach', { autoAttach: false, waitForDebuggerOnStart: false, flatten: true });
  }

  close(): void {
    this.transport.close();
    this.noteClosed();
  }

  private receive(message: Message): void {
    const { id, method, params = {}, sessionId } = message;
    if (id !== undefined) {
      this.replies.get(id)?.(message);
      this.replies.delete(id);
      return;
    }
    if (method === 'Target.attachedToTarget') {
      const attachment = params as unknown as Attachment;
      if (attachment.targetInfo.type === 'tab') this.sort(attachment);
      this.held.get(sessionId ?? '')?.push(attachment);
    }
    const about = sessionId ?? (method === 'Target.detachedFromTarget' ? String(params.sessionId) : '');
    const isForAll = sessionId === undefined && method?.startsWith('Browser.download');
    for (const group of this.groups) if (isForAll || group.hasSession(about)) group.hear(message);
  }

  private sort(attachment: Attachment): void {
    const { targetId } = attachment.targetInfo;
    const tab = { ...attachment, waitingForDebugger: this.stalled.delete(targetId) || attachment.waitingForDebugger };
    const sorted = unlessClosed(this.handOver(tab)).then(() => {
      this.release(tab);
      this.sorting.delete(sorted);
    });
    this.sorting.add(sorted);
  }

  /** Only the page in a tab says who opened it. */
  private async handOver({ sessionId, targetInfo: { targetId }, waitingForDebugger }: Attachment): Promise<void> {
    if (!waitingForDebugger) return;
    const pages: Attachment[] = [];
    this.held.set(sessionId, pages);
    const looking = { autoAttach: true, waitForDebuggerOnStart: false, flatten: true };
    if (!(await unlessClosed(this.send('Target.setAutoAttach', looking, sessionId)))) {
      this.stalled.add(targetId);
      await this.send('Target.attachToTarget', { targetId, flatten: true });
    }
    for (const { targetInfo } of pages) {
      const opener = [...this.groups].find((group) => group.hasTarget(targetInfo.openerId ?? ''));
      await opener?.takePopUp(targetInfo);
    }
  }

  /** A page that `window.open` made waits by itself, and its opener with it. */
  private release(tab: Attachment): void {
    const waiting = tab.waitingForDebugger ? [...(this.held.get(tab.sessionId) ?? []), tab] : [];
    this.held.delete(tab.sessionId);
    const resumed = waiting.map(({ sessionId }) => this.send('Runtime.runIfWaitingForDebugger', {}, sessionId));
    void Promise.allSettled(resumed).then(() =>
      unlessClosed(this.send('Target.detachFromTarget', { sessionId: tab.sessionId })),
    );
  }

  private noteClosed(): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.onClosed();
    for (const onReply of this.replies.values()) onReply({ error: CLOSED });
    this.replies.clear();
    for (const group of this.groups) group.noteDisconnected();
  }
}
