import type { ChangeSignal } from '../base/change-signal.js';
import { Deadline } from '../base/deadline.js';
import { KeyedQueue } from '../base/keyed-queue.js';
import { originOf } from '../base/origin.js';
import type { Route } from './socks-relay.js';
import type { Exchange, PageRequest, Traffic } from './traffic.js';

/** A page reports a request only at the end of the task that made it, which can be after the gate has seen it. */
const REPORTING_MS = 20;
/** A request that has been open for longer is taken for a long poll. */
const OTHERS_MS = 2000;

/**
 * Chromium sends a request again, unseen, when a connection that it had used or kept idle breaks with no reply or
 * answers 408. It never does on a connection made for that request. So before a write goes out, the site's
 * connections are cut, and the write has to make its own.
 */
export class SingleSend {
  private readonly paused: PageRequest[] = [];
  private readonly released = new WeakSet<PageRequest>();
  private readonly queue = new KeyedQueue();

  constructor(
    private readonly route: Route,
    private readonly traffic: Traffic,
    private readonly changed: ChangeSignal,
  ) {}

  /** False if the connections had to stay. */
  async clearTheWay(request: PageRequest): Promise<boolean> {
    const origin = originOf(request.url);
    const writesBeside = (): PageRequest[] =>
      this.traffic.unanswered.filter((other) => this.released.has(other) && originOf(other.url) === origin);
    this.paused.push(request);
    return this.queue.run(origin ?? '', async () => {
      if (request.channel !== 'document') await new Deadline(REPORTING_MS).elapse();
      const isClear = (): boolean => this.inFlightBeside(request).length + writesBeside().length === 0;
      await this.changed.until(new Deadline(OTHERS_MS), isClear, Boolean);
      // A poll that is cut is sent again, and does no harm. Another write would be sent twice.
      const mayCut = writesBeside().length === 0;
      if (mayCut) await this.route.cut?.(request.url);
      this.paused.splice(this.paused.indexOf(request), 1);
      this.released.add(request);
      return mayCut;
    });
  }

  private inFlightBeside(request: PageRequest): Exchange[] {
    const open = this.traffic
      .since(request.startedAt - OTHERS_MS)
      .filter(({ done, url, isBeacon }) => !done && !isBeacon && originOf(url) === originOf(request.url));
    for (const { method, url } of this.paused) {
      const own = open.findLastIndex((exchange) => exchange.method === method && exchange.url === url);
      if (own >= 0) open.splice(own, 1);
    }
    return open;
  }
}
