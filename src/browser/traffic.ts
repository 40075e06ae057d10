import type { BrowserContext, Frame, Request } from 'playwright-core';
import type { ChangeSignal } from '../base/change-signal.js';

/** One request that a page made for a document or for data, and how it went. */
export interface Exchange {
  method: string;
  url: string;
  isDocument: boolean;
  /** It loads the tab itself, not a frame. */
  isTop: boolean;
  isBeacon: boolean;
  /** Its body may hold files, and then cannot be read. */
  isUpload: boolean;
  startedAt: number;
  status?: number;
  failure?: string;
  done: boolean;
  body(): string;
}

const WATCHED = ['document', 'xhr', 'fetch', 'ping'];
const MOST_KEPT = 1000;

export function isReading(method: string): boolean {
  return ['GET', 'HEAD', 'OPTIONS'].includes(method);
}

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

/** What the pages of one session have sent. */
export class Traffic {
  /** When a page last sent something over a WebSocket. */
  socketUsedAt = Number.NEGATIVE_INFINITY;
  /** When a page last got data or a script, to which it has yet to react. */
  repliedAt = Number.NEGATIVE_INFINITY;
  /** When each script that is still loading was asked for. Pages fetch a widget's code when it is first used. */
  readonly scripts = new Map<Request, number>();
  private readonly exchanges = new Map<Request, Exchange>();

  constructor(context: BrowserContext, changed: ChangeSignal) {
    const update = (request: Request, change: Partial<Exchange>): void => {
      const exchange = this.exchanges.get(request);
      if (change.done && (exchange ? !exchange.isTop : this.scripts.has(request))) this.repliedAt = performance.now();
      if (change.done && this.scripts.delete(request)) changed.emit();
      if (!exchange) return;
      Object.assign(exchange, change);
      changed.emit();
    };
    context.on('request', (request) => {
      if (WATCHED.includes(request.resourceType())) this.add(request);
      if (request.resourceType() === 'script') this.scripts.set(request, performance.now());
      update(request, {});
    });
    context.on('response', (response) => update(response.request(), { status: response.status() }));
    context.on('requestfinished', (request) => update(request, { done: true }));
    context.on('requestfailed', (request) => update(request, { done: true, failure: request.failure()?.errorText }));
    context.on('page', (page) => {
      page.on('websocket', (socket) =>
        socket.on('framesent', () => {
          this.socketUsedAt = performance.now();
        }),
      );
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

  forget(): void {
    this.exchanges.clear();
    this.scripts.clear();
  }

  private add(request: Request): void {
    this.exchanges.set(request, {
      method: request.method(),
      url: request.url(),
      isDocument: request.resourceType() === 'document',
      isTop: loadsTab(request),
      isBeacon: request.resourceType() === 'ping',
      isUpload: /^multipart\//.test(request.headers()['content-type'] ?? '') && !request.postDataBuffer(),
      startedAt: performance.now(),
      done: false,
      body: () => request.postDataBuffer()?.toString() ?? '',
    });
    if (this.exchanges.size <= MOST_KEPT) return;
    const oldestRead = [...this.exchanges].find(([, exchange]) => isReading(exchange.method) && exchange.done);
    if (oldestRead) this.exchanges.delete(oldestRead[0]);
  }
}
