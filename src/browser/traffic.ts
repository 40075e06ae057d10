import type { BrowserContext, Frame, Request, Response, WebSocket } from 'playwright-core';
import type { ChangeSignal } from '../base/change-signal.js';
import { siteOf } from '../base/site.js';
import { HORIZONS } from '../base/time-limits.js';
import { answersFrame, type Reply } from '../decide/answer.js';
import { isPoll } from '../decide/polls.js';
import { isReading, type Outgoing } from '../decide/request-parts.js';
import { waitAskedBy } from '../decide/retry-after.js';
import { SocketTalk } from '../decide/socket-talk.js';

/** A request as the gate holds it, or a frame that a socket has sent. */
export interface PageRequest extends Outgoing {
  startedAt: number;
  frameId?: string;
  networkId?: string;
  /** An earlier request was redirected to this one. */
  isRedirected?: boolean;
  /** Filled in only for one that is followed. */
  reply?: Reply;
  wasResent?: boolean;
}

/** One request that a page made for a document or for data, and how it went. */
export interface Exchange {
  method: string;
  url: string;
  isDocument: boolean;
  /** It loads the tab itself, not a frame. */
  isTop: boolean;
  isBeacon: boolean;
  startedAt: number;
  status?: number;
  /** By the wall clock: until when its answer asks us to stay away. */
  retryAt?: number;
  failure?: string;
  done: boolean;
  endedAt?: number;
  body(): string;
}

const WATCHED = ['document', 'xhr', 'fetch', 'ping'];
const MOST_KEPT = 1000;
/** The gate and the page report one request at about the same time. */
const SAME_MOMENT_MS = 500;

/** Only a pop-up's first request has no frame yet. */
function frameOf(request: Request): Frame | undefined {
  try {
    return request.frame();
  } catch {
    return undefined;
  }
}

function loadsTab(request: Request): boolean {
  const frame = frameOf(request);
  return !frame || (request.isNavigationRequest() && frame.parentFrame() === null);
}

/** A shared worker's script never reports its end. Chromium reports a worker's request with `Accept` and no `Referer`, and a page's the other way round. */
function isPageScript(request: Request): boolean {
  const headers = request.headers();
  return request.resourceType() === 'script' && ('referer' in headers || !('accept' in headers));
}

function bringsDocument(status: number | undefined): boolean {
  return status !== undefined && status !== 204 && (status < 300 || status >= 400);
}

function answerIn(response: Response): Pick<Exchange, 'status' | 'retryAt'> {
  const [status, now] = [response.status(), Date.now()];
  const waitMs = waitAskedBy({ method: response.request().method(), status, headers: response.headers() }, now);
  return { status, retryAt: waitMs && now + waitMs };
}

/** What the pages of one session have sent. */
export class Traffic {
  frames = new SocketTalk();
  /** When a page last got data or a script, to which it has yet to react. */
  repliedAt = Number.NEGATIVE_INFINITY;
  /** When each script that is still loading was asked for. Pages fetch a widget's code when it is first used. */
  readonly scripts = new Map<Request, number>();
  /** When a script or a socket's answer last came. */
  private arrivedAt = Number.NEGATIVE_INFINITY;
  /** When a tab last got a new document. */
  loadedAt = Number.NEGATIVE_INFINITY;
  /** The requests whose answers are wanted. */
  private followed: PageRequest[] = [];
  private readonly exchanges = new Map<Request, Exchange>();
  private readonly framesLoadedAt = new Map<string, number>();
  private readonly sockets = new Set<WebSocket>();

  constructor(
    context: BrowserContext,
    private readonly changed: ChangeSignal,
    private readonly onFrame: (frame: PageRequest) => void,
  ) {
    const update = (request: Request, change: Partial<Exchange>): void => {
      const exchange = this.exchanges.get(request);
      if (change.done && this.scripts.delete(request)) this.noteArrival();
      if (!exchange) return;
      Object.assign(exchange, change);
      if (change.done) exchange.endedAt = performance.now();
      if (change.done && !exchange.isTop) this.repliedAt = performance.now();
      if (exchange.isTop && bringsDocument(change.status)) this.loadedAt = performance.now();
      if (change.failure) this.noteLoss(exchange);
      changed.emit();
    };
    context.on('request', (request) => {
      if (WATCHED.includes(request.resourceType())) this.add(request);
      if (isPageScript(request)) this.scripts.set(request, performance.now());
      update(request, {});
    });
    context.on('response', (response) => update(response.request(), answerIn(response)));
    context.on('requestfinished', (request) => update(request, { done: true }));
    context.on('requestfailed', (request) => update(request, { done: true, failure: request.failure()?.errorText }));
    context.on('page', (page) => {
      const own = new Set<WebSocket>();
      page.on('websocket', (socket) => {
        if (siteOf(socket.url()) === siteOf(page.url())) this.sockets.add(socket);
        own.add(socket);
        this.listenTo(socket);
      });
      // A socket that goes with its document reports no end.
      page.on('response', (response) => {
        if (!loadsTab(response.request()) || !bringsDocument(response.status())) return;
        for (const socket of own) {
          this.sockets.delete(socket);
          this.frames.noteClosed(socket.url());
        }
        for (const script of this.scripts.keys()) if (frameOf(script)?.page() === page) this.scripts.delete(script);
      });
      // A pop-up that closes itself as it loads never reports the end of its requests. One with no answer stays in doubt.
      page.on('close', () => {
        for (const [request, { method, status, done }] of this.exchanges)
          if (!done && (status !== undefined || isReading(method)) && (frameOf(request)?.page() ?? page) === page)
            update(request, { done: true });
      });
    });
  }

  since(moment: number): Exchange[] {
    return [...this.exchanges.values()].filter((exchange) => exchange.startedAt >= moment);
  }

  /** Whether something that the act at `since` asked for has come after `moment`. */
  hasNewsSince(moment: number, since: number): boolean {
    const all = this.since(0);
    const isNews = (exchange: Exchange): boolean =>
      exchange.startedAt >= since && (exchange.endedAt ?? 0) > moment && !exchange.isBeacon;
    return this.arrivedAt > moment || all.some((exchange) => isNews(exchange) && !isPoll(exchange, all, since));
  }

  /** Whether a page has a socket open to its own site. */
  get hasOpenSocket(): boolean {
    return this.sockets.size > 0;
  }

  get unanswered(): PageRequest[] {
    return this.followed.filter(({ reply }) => !reply);
  }

  /** When the frame, or the tab around it, last got a new document. */
  loadOf(frameId = ''): number {
    return Math.max(this.loadedAt, this.framesLoadedAt.get(frameId) ?? Number.NEGATIVE_INFINITY);
  }

  noteFrameLoad(frameId: string): void {
    this.framesLoadedAt.set(frameId, performance.now());
  }

  follow(request: PageRequest): void {
    this.followed = [...this.followed.slice(-MOST_KEPT), request];
  }

  noteResent(networkId: string): void {
    const request = this.followed.find((one) => one.networkId === networkId);
    if (request) request.wasResent = true;
  }

  forget(): void {
    this.exchanges.clear();
    this.scripts.clear();
    this.framesLoadedAt.clear();
    this.sockets.clear();
    this.followed = [];
    this.frames = new SocketTalk();
  }

  private noteArrival(): void {
    this.arrivedAt = this.repliedAt = performance.now();
    this.changed.emit();
  }

  /** The gate hears nothing more of a request that its page has given up. */
  private noteLoss({ method, url, startedAt }: Exchange): void {
    const isIt = (one: PageRequest): boolean => one.method === method && one.url === url && one.channel !== 'beacon';
    const request = this.unanswered.find((one) => isIt(one) && one.startedAt > startedAt - SAME_MOMENT_MS);
    if (request) request.reply = { isBroken: true };
  }

  private listenTo(socket: WebSocket): void {
    const url = socket.url();
    const waiting = (): PageRequest[] => this.unanswered.filter((one) => one.channel === 'socket' && one.url === url);
    const textOf = (payload: string | Buffer): string | undefined =>
      typeof payload === 'string' ? payload : undefined;
    socket.on('framesent', ({ payload }) => {
      const startedAt = performance.now();
      const frame: PageRequest = { channel: 'socket', method: 'SEND', url, body: textOf(payload), startedAt };
      this.frames.noteSent(frame, startedAt);
      this.onFrame(frame);
    });
    socket.on('framereceived', ({ payload }) => {
      const body = textOf(payload);
      const answered = waiting().filter((one) => one.body === undefined || answersFrame(one.body, body ?? ''));
      // Frames in a binary protocol cannot be paired, and may be answered together.
      for (const frame of body === undefined ? answered : answered.slice(0, 1)) frame.reply = { body };
      if (this.frames.noteReceived(url, body, performance.now() - HORIZONS.step.frame)) this.noteArrival();
      else if (answered.length > 0) this.changed.emit();
    });
    socket.on('close', () => {
      this.sockets.delete(socket);
      this.frames.noteClosed(url);
      for (const frame of waiting()) frame.reply = { isBroken: true };
      this.changed.emit();
    });
  }

  private add(request: Request): void {
    this.exchanges.set(request, {
      method: request.method(),
      url: request.url(),
      isDocument: request.resourceType() === 'document',
      isTop: loadsTab(request),
      isBeacon: request.resourceType() === 'ping',
      startedAt: performance.now(),
      done: false,
      body: () => request.postDataBuffer()?.toString() ?? '',
    });
    if (this.exchanges.size <= MOST_KEPT) return;
    const oldestRead = [...this.exchanges].find(([, exchange]) => isReading(exchange.method) && exchange.done);
    if (oldestRead) this.exchanges.delete(oldestRead[0]);
  }
}
