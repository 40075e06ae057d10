import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ChangeSignal } from '../base/change-signal.js';
import { Deadline } from '../base/deadline.js';
import { LIMITS } from '../base/limits.js';
import { originOf } from '../base/origin.js';
import { type Cdp, unlessClosed } from './cdp.js';
import type { Tab } from './tab.js';
import type { Exchange } from './traffic.js';

export interface PausedResponse {
  requestId: string;
  redirectedRequestId?: string;
  frameId: string;
  resourceType: string;
  request: { url: string };
  responseErrorReason?: string;
  responseStatusCode?: number;
  responseHeaders?: { name: string; value: string }[];
}

/** What a site said to one request. */
export interface SiteResponse {
  url: string;
  /** Absent when the connection failed. */
  status?: number;
  isPage: boolean;
  isAttachment: boolean;
  isRedirected: boolean;
  /** It was for a tab, not for a frame or a script. */
  isTop: boolean;
  length?: number;
  /** The body, read only for an error response to a script. */
  body?: Buffer;
}

export interface Download {
  id: string;
  url: string;
  name: string;
  path: string;
  frameId: string;
  state: 'inProgress' | 'completed' | 'canceled';
  receivedBytes: number;
  /** The most that was ever announced; 0 when nothing was. */
  totalBytes: number;
}

/** What a capture needs of the session that downloads. */
interface DownloadingSession {
  readonly browser: Cdp;
  readonly contextId: string | undefined;
  readonly tab: Tab;
  readonly frameIds: ReadonlySet<string>;
  readonly stepTraffic: Exchange[];
  readonly changed: ChangeSignal;
  readonly isAlive: boolean;
  downloadCapture?: DownloadCapture;
  forgetPopUp(): void;
  isTop(frameId: string): boolean;
  bounded<T>(work: Promise<T>): Promise<T>;
}

type Progress = Pick<Download, 'state' | 'receivedBytes' | 'totalBytes'> & { guid: string };

const PAGE_TYPE = /^(text\/html|application\/xhtml)/i;
const ERROR_BODY_MS = 2000;
const ATTACHING_MS = 5000;
const CLOSING_MS = 2000;

export function headerOf({ responseHeaders = [] }: PausedResponse, wanted: string): string | undefined {
  return responseHeaders.find(({ name }) => name.toLowerCase() === wanted)?.value;
}

export function isRefusal({ status }: SiteResponse): boolean {
  return status === undefined || status >= 400;
}

/** The browser reports every context's downloads alike, so each capture hears all and picks out its own. */
export function reportDownloads(cdp: Cdp, openSessions: ReadonlySet<DownloadingSession>): void {
  cdp.on('Browser.downloadWillBegin', (event) => {
    for (const { downloadCapture } of openSessions) downloadCapture?.noteBeginning(event);
  });
  cdp.on('Browser.downloadProgress', (event) => {
    for (const { downloadCapture } of openSessions) downloadCapture?.noteProgress(event);
  });
}

/**
 * Lets one session download, into one folder, for the length of one step. What the browser would show in place of the
 * page is turned into an attachment on its way in, so the page stays and nothing is asked for twice.
 */
export class DownloadCapture {
  readonly answers: SiteResponse[] = [];
  /** The requests that the site has not answered yet, and whether each is for a document. */
  readonly awaited = new Map<string, boolean>();
  /** The first download to begin. */
  download?: Download;
  private readonly downloads = new Map<string, Download>();
  private readonly frameIds = new Set<string>();
  private earlierTabs: string[] = [];

  constructor(
    private readonly session: DownloadingSession,
    private readonly folder: string,
    private readonly isOwnOrigin: (origin: string) => Promise<boolean>,
  ) {}

  async open(): Promise<void> {
    this.earlierTabs = await this.session.bounded(this.tabIds());
    this.session.downloadCapture = this;
    await this.session.bounded(this.setBehaviour('allowAndName'));
  }

  /** Refuses downloads again, and closes the tabs that were opened on the way. */
  async close(): Promise<void> {
    const { session } = this;
    session.downloadCapture = undefined;
    await unlessClosed(this.setBehaviour('deny'));
    const unfinished = [...this.downloads.values()].filter((other) => other.state === 'inProgress' && this.owns(other));
    await Promise.all(unfinished.map((download) => this.cancel(download)));
    const opened = (await unlessClosed(this.tabIds()))?.filter((id) => !this.earlierTabs.includes(id)) ?? [];
    await Promise.all(opened.map((targetId) => unlessClosed(session.browser.send('Target.closeTarget', { targetId }))));
    const isBack = (): boolean => !session.isAlive || this.earlierTabs.includes(session.tab.id);
    await session.changed.until(new Deadline(CLOSING_MS), isBack, Boolean);
    // A pop-up that became a download never appears, and its request is never reported to have ended.
    session.forgetPopUp();
    for (const exchange of session.stepTraffic) if (exchange.isDocument) exchange.done = true;
  }

  /** Gives a pop-up the time to be attached, after which the session knows its frames. */
  async lookFor(frameId: string): Promise<void> {
    const { session } = this;
    const deadline = new Deadline(ATTACHING_MS);
    const isKnown = async (): Promise<boolean> => {
      await deadline.attempt(session.tab.frames());
      return session.frameIds.has(frameId);
    };
    await session.changed.until(deadline, isKnown, Boolean);
  }

  /** Forgets the download that came, so that the next one counts. */
  passOver(): void {
    this.downloads.delete(this.download?.id ?? '');
    this.download = [...this.downloads.values()].find((other) => this.owns(other));
  }

  noteBeginning(event: { guid: string; url: string; suggestedFilename: string; frameId: string }): void {
    const { guid: id, url, suggestedFilename: name, frameId } = event;
    const progress = { state: 'inProgress', receivedBytes: 0, totalBytes: 0 } as const;
    this.downloads.set(id, { id, url, name, frameId, path: join(this.folder, id), ...progress });
    this.noteProgress({ guid: id, ...progress });
  }

  noteProgress({ guid, state, receivedBytes, totalBytes }: Progress): void {
    const download = this.downloads.get(guid);
    if (!download) return;
    Object.assign(download, { state, receivedBytes, totalBytes: Math.max(totalBytes, download.totalBytes) });
    if (!this.owns(download)) return;
    this.download ??= download;
    if (state === 'inProgress' && Math.max(receivedBytes, totalBytes) > LIMITS.fileBytes) void this.cancel(download);
    this.session.changed.emit();
  }

  /** Lets a paused response go on: as it is, as an attachment, or not at all. */
  async pass(response: PausedResponse): Promise<void> {
    const { requestId, frameId, resourceType, responseStatusCode: status = 0 } = response;
    const { browser, changed } = this.session;
    const answer = this.answerOf(response);
    const isDocument = resourceType === 'Document';
    const isOwn = answer.isTop || (await this.isOwnOrigin(originOf(answer.url) ?? ''));
    if (!isDocument && status >= 400) answer.body = await this.bodyOf(requestId);
    if (isOwn || !isRefusal(answer) || answer.body) this.answers.push(answer);
    this.frameIds.add(frameId);
    this.awaited.delete(requestId);
    changed.emit();
    const type = headerOf(response, 'content-type') ?? '';
    // Another site's frame may well load a picture, to count visitors.
    const isShownFile = type !== '' && !answer.isPage && (isOwn || /pdf/i.test(type));
    if (answer.isTop && isRefusal(answer)) {
      await browser.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
    } else if (isDocument && status === 200 && isShownFile && !answer.isAttachment) {
      const others = response.responseHeaders?.filter(({ name }) => name.toLowerCase() !== 'content-disposition') ?? [];
      const naming = headerOf(response, 'content-disposition')?.replace(/^\s*inline\s*;?/i, '');
      const responseHeaders = [...others, { name: 'Content-Disposition', value: `attachment; ${naming ?? ''}` }];
      await browser.send('Fetch.continueResponse', { requestId, responseCode: status, responseHeaders });
    } else {
      await browser.send('Fetch.continueRequest', { requestId });
    }
  }

  private answerOf(response: PausedResponse): SiteResponse {
    const { request, frameId, resourceType, responseStatusCode, redirectedRequestId } = response;
    const length = headerOf(response, 'content-encoding') ? undefined : headerOf(response, 'content-length');
    return {
      url: request.url,
      status: responseStatusCode,
      isPage: PAGE_TYPE.test(headerOf(response, 'content-type') ?? ''),
      isAttachment: /^\s*attachment/i.test(headerOf(response, 'content-disposition') ?? ''),
      isRedirected: redirectedRequestId !== undefined,
      isTop: resourceType === 'Document' && this.session.isTop(frameId),
      length: length === undefined ? undefined : Number(length),
    };
  }

  private async bodyOf(requestId: string): Promise<Buffer | undefined> {
    const reading = unlessClosed(this.session.browser.send('Fetch.getResponseBody', { requestId }));
    const read = await new Deadline(ERROR_BODY_MS).attempt(reading);
    return read && Buffer.from(read.body, read.base64Encoded ? 'base64' : 'utf8');
  }

  private owns({ frameId, path }: Download): boolean {
    if (this.session.frameIds.has(frameId) || this.frameIds.has(frameId)) return true;
    // A pop-up can be gone before its frame is known.
    return existsSync(path) || existsSync(`${path}.crdownload`);
  }

  private async cancel({ id }: Download): Promise<void> {
    const { browser, contextId } = this.session;
    await unlessClosed(browser.send('Browser.cancelDownload', { guid: id, browserContextId: contextId }));
  }

  private async tabIds(): Promise<string[]> {
    const { targetInfos } = await this.session.browser.send('Target.getTargets');
    return targetInfos
      .filter(({ type, browserContextId }) => type === 'page' && browserContextId === this.session.contextId)
      .map(({ targetId }) => targetId);
  }

  private async setBehaviour(behavior: 'allowAndName' | 'deny'): Promise<void> {
    await this.session.browser.send('Browser.setDownloadBehavior', {
      behavior,
      browserContextId: this.session.contextId,
      downloadPath: this.folder,
      // This holds for the whole browser, where another session may be downloading.
      eventsEnabled: true,
    });
  }
}
