import { randomUUID } from 'node:crypto';
import { headline } from '../../base/errors.js';
import type { TargetInfo } from '../own/connection.js';
import type { Message, Transport } from '../own/transport.js';
import type { ExtensionConnection } from './connection.js';
import type { ExtensionEvent, Fields, Place } from './messages.js';

interface CdpSession extends Place {
  targetId: string;
  /** The domains whose events a second session on one target gets. */
  domains?: Set<string>;
}

/**
 * Makes the extension look like a whole browser's debugging port. An extension has one session for each tab and no
 * browser session, so further sessions share that one, and commands for the browser are answered here.
 */
export class ExtensionRelay implements Transport {
  readonly isForWebPagesOnly = true;
  onmessage?: (message: Message) => void;
  onclose?: () => void;
  private readonly targets = new Map<string, Place & { info: TargetInfo }>();
  private readonly sessions = new Map<string, CdpSession>();
  /** The pop-ups that have been announced as new tabs, by the session made up for each. */
  private readonly popUps = new Map<string, TargetInfo>();
  private readonly stops: (() => void)[];

  /** With `lentTabId`, that tab is given in place of a new one. */
  constructor(
    private readonly link: ExtensionConnection,
    private readonly lentTabId?: number,
  ) {
    this.stops = [
      link.events.listen((note) => this.hear(note)),
      link.changed.listen(() => link.isConnected || this.close()),
    ];
  }

  send({ id, method = '', params = {}, sessionId }: Message): void {
    const reply = ({ result = {}, error }: { result?: Fields; error?: string }): void =>
      this.onmessage?.(error === undefined ? { id, sessionId, result } : { id, sessionId, error: { message: error } });
    const cdpSession = this.sessions.get(sessionId ?? '');
    if (!cdpSession) {
      this.answer(method, params, sessionId).then(
        (result) => reply({ result }),
        (error) => reply({ error: headline(error) }),
      );
      return;
    }
    cdpSession.domains?.add(method.split('.')[0] ?? '');
    const { tabId, sessionId: frameSession } = cdpSession;
    // Chrome keeps this domain from extensions. It serves only to mask stored tokens.
    const tolerant: typeof reply = (answer) => reply(method === 'DOMStorage.enable' ? {} : answer);
    this.link.post({ type: 'command', tabId, sessionId: frameSession, method, params }, tolerant);
  }

  close(): void {
    if (this.stops.length === 0) return;
    for (const stop of this.stops.splice(0)) stop();
    for (const { tabId } of this.targets.values()) this.link.release(tabId);
    this.onclose?.();
  }

  private async answer(method: string, params: Fields, from: string | undefined): Promise<Fields> {
    const { link } = this;
    const popUp = this.popUps.get(from ?? '');
    if (popUp && method === 'Target.setAutoAttach') this.announce(popUp, from, false);
    if (popUp || method === 'Target.setAutoAttach') return {};
    if (method === 'Browser.getVersion')
      return { protocolVersion: '1.3', product: /Chrome\/[\d.]+/.exec(link.userAgent)?.[0], userAgent: link.userAgent };
    if (method === 'Browser.setDownloadBehavior') return {};
    if (method === 'Browser.cancelDownload') return link.ask({ type: 'cancel_download', guid: String(params.guid) });
    if (method === 'Target.getTargets') return { targetInfos: [...this.targets.values()].map(({ info }) => info) };
    if (method === 'Target.createTarget') {
      const tabId = this.lentTabId ?? Number((await link.ask({ type: 'open' })).tabId);
      return { targetId: (await this.take(tabId)).targetId };
    }
    if (method === 'Target.detachFromTarget') {
      this.popUps.delete(String(params.sessionId));
      this.detach((id, { domains }) => id === params.sessionId && domains !== undefined);
      return {};
    }
    const targetId = String(params.targetId);
    const target = this.targets.get(targetId);
    if (!target) throw new Error(`No target with given id found for ${method}.`);
    const { info, ...place } = target;
    if (method === 'Target.getTargetInfo') return { targetInfo: info };
    if (method === 'Target.closeTarget') {
      link.release(place.tabId);
      return { success: true };
    }
    if (method !== 'Target.attachToTarget') throw new Error(`${method} cannot be done through the extension.`);
    const isFurther = [...this.sessions.values()].some((cdpSession) => cdpSession.targetId === targetId);
    const sessionId = randomUUID();
    this.sessions.set(sessionId, { ...place, targetId, domains: isFurther ? new Set() : undefined });
    return { sessionId };
  }

  private async take(tabId: number, openerId?: string): Promise<TargetInfo> {
    this.link.claimed.add(tabId);
    const { targetInfo } = await this.link.ask({ type: 'command', tabId, method: 'Target.getTargetInfo', params: {} });
    const info = { ...(targetInfo as TargetInfo), openerId };
    this.targets.set(info.targetId, { tabId, info });
    return info;
  }

  private announce(targetInfo: TargetInfo, within: string | undefined, waitingForDebugger: boolean): void {
    const sessionId = randomUUID();
    if (!within) this.popUps.set(sessionId, targetInfo);
    const shown = within ? targetInfo : { ...targetInfo, type: 'tab' };
    const params = { sessionId, targetInfo: shown, waitingForDebugger };
    this.onmessage?.({ method: 'Target.attachedToTarget', sessionId: within, params });
  }

  private detach(isEnded: (id: string, cdpSession: CdpSession) => boolean): void {
    for (const [sessionId, cdpSession] of this.sessions) {
      if (!isEnded(sessionId, cdpSession)) continue;
      this.sessions.delete(sessionId);
      this.onmessage?.({ method: 'Target.detachedFromTarget', params: { sessionId, targetId: cdpSession.targetId } });
    }
  }

  private hear(note: ExtensionEvent): void {
    if (note.type === 'opened') {
      const opener = [...this.targets.values()].find(({ tabId }) => tabId === note.openerId);
      if (opener)
        void Promise.allSettled([
          this.take(note.tabId, opener.info.targetId).then((info) => this.announce(info, undefined, true)),
        ]);
    } else if (note.type === 'gone') {
      for (const [targetId, { tabId }] of this.targets) if (tabId === note.tabId) this.targets.delete(targetId);
      this.detach((_id, { tabId }) => tabId === note.tabId);
    } else if (note.type === 'event' && note.method.startsWith('Browser.')) {
      this.onmessage?.({ method: note.method, params: note.params });
    } else if (note.type === 'event') {
      this.pass(note);
    }
  }

  private pass({ tabId, sessionId: from, method, params }: Extract<ExtensionEvent, { type: 'event' }>): void {
    const hearers = [...this.sessions].filter(
      ([, cdpSession]) => cdpSession.tabId === tabId && cdpSession.sessionId === from,
    );
    const inner = String(params.sessionId);
    if (hearers.length > 0 && method === 'Target.attachedToTarget') {
      const info = params.targetInfo as TargetInfo;
      this.targets.set(info.targetId, { tabId, sessionId: inner, info });
      this.sessions.set(inner, { tabId, sessionId: inner, targetId: info.targetId });
    }
    if (method === 'Target.detachedFromTarget') {
      this.sessions.delete(inner);
      this.detach((_id, cdpSession) => cdpSession.sessionId === inner);
    }
    const [domain = ''] = method.split('.');
    for (const [sessionId, { domains }] of hearers) {
      if (!domains || (domains.has(domain) && domain !== 'Target')) this.onmessage?.({ method, params, sessionId });
    }
  }
}
