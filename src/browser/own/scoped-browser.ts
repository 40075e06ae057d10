import { randomUUID } from 'node:crypto';
import type { ConnectOverCDPTransport } from 'playwright-core';
import { ChangeSignal } from '../../base/change-signal.js';
import { Deadline } from '../../base/deadline.js';
import { headline } from '../../base/errors.js';
import { unlessClosed } from '../cdp.js';
import type { Attachment, Connection, TabGroup, TargetInfo } from './connection.js';
import { Downloads } from './downloads.js';
import type { TabShield } from './tab-shield.js';
import type { Message } from './transport.js';

type Fields = Record<string, unknown>;

const PATIENCE_MS = 5000;
const CLOSE_AGAIN_MS = 1000;
const SLIPPED =
  'Another extension took its tab from WBT for a moment, and the page then sent a request that WBT would have held back. Look at the site.';
/** A service worker is shared with the owner's tabs. */
const PARTS_OF_A_PAGE = [{ type: 'iframe' }, { type: 'worker' }];
/** Unless it is being filmed, a tab in the background draws once a second, which stalls animations and screenshots. */
const UNWATCHED_FILM = { maxWidth: 16, maxHeight: 16, everyNthFrame: 1000 };

/**
 * Shows Playwright only the tabs that one session has opened in the owner's Chrome, and their pop-ups, as if they were the
 * whole browser. A command for the browser is applied to those tabs or refused, so that none reaches the owner's own.
 */
export class ScopedBrowser implements ConnectOverCDPTransport, TabGroup {
  onmessage?: (message: object) => void;
  onclose?: () => void;
  /** The target ids of pages and frames, also those that have closed: a pop-up can outlive its opener. */
  private readonly targets = new Set<string>();
  /** The target of each open page, by its first DevTools session. */
  private readonly pages = new Map<string, string>();
  /** Each DevTools session, with the browser session through which it was opened, if any. */
  private readonly sessions = new Map<string, string | undefined>();
  /** Playwright's browser-level sessions. Their ids are made up here, and Chrome knows nothing of them. */
  private readonly browserSessions = new Set<string>();
  private readonly waiting = new Set<string>();
  private readonly loading = new Set<unknown>();
  private readonly changed = new ChangeSignal();
  private readonly downloads: Downloads;
  private gate?: { sessionId?: string; params: Fields };
  private ending?: Promise<void>;
  private isDisconnected = false;

  constructor(
    private readonly connection: Connection,
    readonly shield: TabShield,
    private readonly onEnded: () => void,
  ) {
    const report = (event: Message): void => this.deliver({ ...event, sessionId: this.gate?.sessionId });
    this.downloads = new Downloads(connection, (frameId) => this.hasTarget(frameId), report);
  }

  send(command: Message): void {
    const { id, method = '', params = {}, sessionId } = command;
    const reply = ({ result, error }: Message): void => this.deliver({ id, sessionId, result, error });
    if (sessionId === undefined || this.browserSessions.has(sessionId)) {
      this.answer(method, params, sessionId).then(
        (result) => reply({ result }),
        (error) => reply({ error: { message: headline(error) } }),
      );
      return;
    }
    const narrowed = method === 'Target.setAutoAttach' ? { ...params, filter: PARTS_OF_A_PAGE } : params;
    this.shield.post({ method, params: narrowed, sessionId }, reply);
    if (method === 'Runtime.runIfWaitingForDebugger' && this.waiting.delete(sessionId)) this.changed.emit();
  }

  close(): void {
    void this.end();
  }

  /** Closes the session's tabs, and nothing else. */
  end(): Promise<void> {
    this.ending ??= this.vacate();
    return this.ending;
  }

  hasSession(sessionId: string): boolean {
    return this.sessions.has(sessionId);
  }

  hasTarget(targetId: string): boolean {
    return this.targets.has(targetId);
  }

  hear(event: Message): void {
    const { method = '', params = {}, sessionId } = event;
    if (this.shield.hear(event)) return;
    if (/^(Browser|Page)\.download/.test(method)) {
      void this.downloads.hear(event);
    } else if (method.startsWith('Fetch.')) {
      const requestId = `${sessionId} ${params.requestId}`;
      this.deliver({ method, params: { ...params, requestId }, sessionId: this.gate?.sessionId });
    } else if (method === 'Target.detachedFromTarget') {
      const detached = String(params.sessionId);
      this.deliver({ method, params, sessionId: sessionId ?? this.sessions.get(detached) });
      this.sessions.delete(detached);
      if (this.pages.delete(detached)) this.changed.emit();
    } else {
      if (method === 'Target.attachedToTarget') this.adopt(params as unknown as Attachment, sessionId);
      if (method === 'Page.frameAttached') this.targets.add(String(params.frameId));
      this.deliver(event);
      this.finishDocument(event);
    }
  }

  async takePopUp(targetInfo: TargetInfo): Promise<void> {
    const sessionId = await this.takePage(targetInfo);
    this.waiting.add(sessionId);
    await this.changed.until(new Deadline(PATIENCE_MS), () => !this.waiting.has(sessionId), Boolean);
  }

  noteDisconnected(): void {
    if (this.isDisconnected) return;
    this.isDisconnected = true;
    this.onEnded();
    this.pages.clear();
    this.changed.emit();
    setImmediate(() => this.onclose?.());
  }

  private async answer(method: string, params: Fields, from: string | undefined): Promise<Fields> {
    const { connection } = this;
    if (method === 'Target.attachToBrowserTarget') {
      const sessionId = randomUUID();
      this.browserSessions.add(sessionId);
      return { sessionId };
    }
    if (method === 'Target.setAutoAttach') return {};
    if (method === 'Browser.getVersion') return connection.send(method);
    if (method === 'Target.getTargetInfo' && params.targetId === undefined) return {};
    if (method === 'Target.createTarget') return this.openTab();
    if (method === 'Target.getTargets') return this.listTabs();
    if (method === 'Browser.cancelDownload') return this.downloads.cancel(params.guid);
    if (method === 'Browser.setDownloadBehavior') {
      return this.downloads.allowInto(params.behavior === 'deny' ? undefined : String(params.downloadPath));
    }
    if (method === 'Fetch.enable') {
      this.gate = { sessionId: from, params };
      return {};
    }
    if (method.startsWith('Fetch.')) {
      const [sessionId, requestId] = String(params.requestId).split(' ');
      const { hasGone, ...result } = await connection.send(method, { ...params, requestId }, sessionId);
      if (hasGone && method === 'Fetch.failRequest') this.shield.disturbed.emit(SLIPPED);
      return result;
    }
    const isOurs = this.hasTarget(String(params.targetId)) || this.hasSession(String(params.sessionId));
    if (!method.startsWith('Target.') || !isOurs) throw new Error(`${method} would reach the owner's other tabs.`);
    const result = await connection.send(method, params);
    if (method === 'Target.attachToTarget') this.sessions.set(String(result.sessionId), from);
    return result;
  }

  private async listTabs(): Promise<Fields> {
    const { targetInfos } = await this.connection.send('Target.getTargets');
    return { targetInfos: (targetInfos as TargetInfo[]).filter(({ targetId }) => this.hasTarget(targetId)) };
  }

  private async openTab(): Promise<Fields> {
    const { targetId } = await this.connection.send('Target.createTarget', { url: 'about:blank', background: true });
    const { targetInfo } = await this.connection.send('Target.getTargetInfo', { targetId });
    await this.takePage(targetInfo as TargetInfo);
    return { targetId };
  }

  private async takePage(targetInfo: TargetInfo): Promise<string> {
    const { targetId } = targetInfo;
    if (this.ending) {
      await this.connection.send('Target.closeTarget', { targetId });
      throw new Error('The session has been closed.');
    }
    const sessionId = String(
      (await this.connection.send('Target.attachToTarget', { targetId, flatten: true })).sessionId,
    );
    const attachment = { sessionId, targetInfo, waitingForDebugger: true };
    this.pages.set(sessionId, targetId);
    this.adopt(attachment);
    // A page that is loaded ahead of time would be out of the gate's sight.
    this.tell('Page.setPrerenderingAllowed', { isAllowed: false }, sessionId);
    this.tell('Page.startScreencast', UNWATCHED_FILM, sessionId);
    if (this.ending) this.tell('Target.closeTarget', { targetId });
    this.deliver({ method: 'Target.attachedToTarget', params: attachment });
    return sessionId;
  }

  /** Comes before Playwright hears of the page or frame, and so before it lets that run. */
  private adopt(attachment: Attachment, parent?: string): void {
    const { sessionId, targetInfo } = attachment;
    this.sessions.set(sessionId, undefined);
    this.targets.add(targetInfo.targetId);
    this.tell('Network.setBypassServiceWorker', { bypass: true }, sessionId);
    if (targetInfo.type === 'worker') return;
    if (this.gate) this.tell('Fetch.enable', this.gate.params, sessionId);
    this.shield.cover(attachment, parent);
  }

  /** A pop-up in a new process can load before that process reports to us, and its request would never seem to end. */
  private finishDocument({ method, params = {}, sessionId }: Message): void {
    const { requestId, loaderId, timestamp } = params;
    if (method === 'Network.responseReceived' && params.type === 'Document') this.loading.add(requestId);
    if (method === 'Network.loadingFinished' || method === 'Network.loadingFailed') this.loading.delete(requestId);
    if (method !== 'Page.lifecycleEvent' || params.name !== 'DOMContentLoaded' || !this.loading.delete(loaderId))
      return;
    const finished = { requestId: loaderId, timestamp, encodedDataLength: 0 };
    this.deliver({ method: 'Network.loadingFinished', params: finished, sessionId });
  }

  private async vacate(): Promise<void> {
    const deadline = new Deadline(PATIENCE_MS);
    // A tab that is between two documents may let one request to close go by.
    while (this.pages.size > 0 && !deadline.expired) {
      for (const targetId of this.pages.values()) this.tell('Target.closeTarget', { targetId });
      await this.changed.until(deadline.within(CLOSE_AGAIN_MS), () => this.pages.size === 0, Boolean);
    }
    await new Deadline(PATIENCE_MS).attempt(unlessClosed(this.connection.leave(this)));
    this.noteDisconnected();
  }

  private tell(method: string, params: Fields, sessionId?: string): void {
    void unlessClosed(this.connection.send(method, params, sessionId));
  }

  /** Playwright counts on having dealt with one message before the next arrives. */
  private deliver(message: Message): void {
    if (!this.isDisconnected) setImmediate(() => this.onmessage?.(message));
  }
}
