import type { ChangeSignal } from '../base/change-signal.js';
import { Deadline } from '../base/deadline.js';
import { KeyedQueue } from '../base/keyed-queue.js';
import { originOf } from '../base/origin.js';
import type { PausedRequest } from './request-gate.js';
import type { Relay } from './socks-relay.js';
import { type Exchange, isReading, type Traffic } from './traffic.js';

/** A page reports a request only at the end of the task that made it, which can be after the gate has seen it. */
const REPORTING_MS = 20;
const OTHERS_MS = 2000;

/**
 * Chromium sends a request again, unseen, when a connection that it had used or kept idle breaks with no reply or
 * answers 408. It never does on a connection made for that request. So before a write goes out, the site's
 * connections are cut, and the write has to make its own.
 */
export class SingleSend {
  private readonly paused: PausedRequest[] = [];
  private readonly queue = new KeyedQueue();

  constructor(
    private readonly relay: Relay,
    private readonly traffic: Traffic,
    private readonly changed: ChangeSignal,
  ) {}

  async clearTheWay(request: PausedRequest): Promise<void> {
    this.paused.push(request);
    await this.queue.run(originOf(request.url) ?? '', async () => {
      if (!request.isDocument) await new Deadline(REPORTING_MS).elapse();
      const others = await this.changed.until(
        new Deadline(OTHERS_MS),
        () => this.inFlightBeside(request),
        (open) => open.length === 0,
      );
      // Cutting under another write would make the browser send that one twice.
      if (others.every(({ method }) => isReading(method))) this.relay.cut(request.url);
      this.paused.splice(this.paused.indexOf(request), 1);
    });
  }

  private inFlightBeside(request: PausedRequest): Exchange[] {
    const open = this.traffic
      .since(0)
      .filter(({ done, url, isBeacon }) => !done && !isBeacon && originOf(url) === originOf(request.url));
    for (const { method, url } of this.paused) {
      const own = open.findLastIndex((exchange) => exchange.method === method && exchange.url === url);
      if (own >= 0) open.splice(own, 1);
    }
    return open;
  }
}
