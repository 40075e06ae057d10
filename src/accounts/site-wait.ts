import { Deadline } from '../base/deadline.js';
import { siteOf } from '../base/site.js';
import type { Session } from '../browser/session.js';
import type { Exchange } from '../browser/traffic.js';
import { isReading } from '../decide/request-parts.js';
import { LONGEST_WAIT_MS } from '../decide/retry-after.js';
import { StepFailure } from '../engine/failure.js';
import type { Db } from '../store/database.js';
import { deleteMeta, readMeta, writeMeta } from '../store/meta.js';

/** Staying away for as long as a site has asked. A wait is stored under its holder: an account's name, or with none, the site. */

/** Told when a wait is to end, and of undefined once it has. */
export type SiteWaitListener = (until: Date | undefined) => Promise<void>;

/** Whose answers count: the tab's own page, also the data that it asks for, or also what it sends to other sites. */
type Reach = 'page' | 'data' | 'form';

/** How often one piece of work is begun again after a wait. */
export const MOST_WAITS = 5;
/** Timers stand still while the computer sleeps, so the clock is looked at instead. */
const LOOK_MS = 500;

const keyOf = (holder: string): string => `wait ${holder}`;

export async function endOfWait(db: Db, holder: string): Promise<Date | undefined> {
  const { until = 0 } = (await readMeta<{ until: number }>(db, keyOf(holder))) ?? {};
  // An end further off was set by a clock that has since been put right.
  return until > Date.now() && until <= Date.now() + LONGEST_WAIT_MS ? new Date(until) : undefined;
}

export function forgetWait(db: Db, holder: string): Promise<void> {
  return deleteMeta(db, keyOf(holder));
}

export function waitInWords(until: Date): string {
  const isToday = until.toDateString() === new Date().toDateString();
  const time = until.toLocaleString('en-GB', { dateStyle: isToday ? undefined : 'medium', timeStyle: 'long' });
  return `The site is busy, and has asked WBT to wait until ${time}.`;
}

/** Returns once the holder's wait is over, or the signal has aborted. */
export async function sitOut(db: Db, holder: string, listener: SiteWaitListener, signal?: AbortSignal): Promise<void> {
  let told: Date | undefined;
  for (let until = await endOfWait(db, holder); until && !signal?.aborted; until = await endOfWait(db, holder)) {
    if (until.getTime() !== told?.getTime()) await listener(until);
    told = until;
    await new Deadline(Math.min(LOOK_MS, until.getTime() - Date.now())).elapse();
  }
  if (told && !signal?.aborted) await listener(undefined);
}

/** Notices that the site turns one session's requests away, and has all the sessions of its holder wait. */
export class SiteWait {
  private since = 0;

  constructor(
    private readonly db: Db,
    private readonly session: Session,
    private readonly holder: string | undefined,
    /** Without one, nobody could see why the work stands still, so it fails instead. */
    private readonly listener: SiteWaitListener | undefined,
  ) {}

  /** Earlier answers have been dealt with. */
  beginAnew(): void {
    this.since = performance.now();
  }

  /** Stores the wait that an answer has asked for. False if none has. */
  async note(reach: Reach): Promise<boolean> {
    const { db, holder } = this;
    const until = Math.max(0, ...this.turnedAway(reach).map(({ retryAt = 0 }) => retryAt));
    if (until === 0 || holder === undefined) return false;
    if (until > ((await endOfWait(db, holder))?.getTime() ?? Date.now())) await writeMeta(db, keyOf(holder), { until });
    return true;
  }

  /** After a failure: whether the site has asked for a wait, after which the work is worth another try. */
  async explainsFailure(reach: Reach = 'data'): Promise<boolean> {
    return (await this.note(reach)) && this.listener !== undefined;
  }

  /** Returns once no wait is asked for, of this session or of another. */
  async pass(): Promise<void> {
    const { db, holder, listener } = this;
    const { signal } = this.session.rules;
    if (holder === undefined) return;
    await this.note('page');
    if (listener) await sitOut(db, holder, listener, signal);
    signal?.throwIfAborted();
    const until = listener ? undefined : await endOfWait(db, holder);
    if (until) throw new StepFailure('failed', waitInWords(until));
  }

  /** No step may take a page that says "come back later" for the site. */
  async beforeStep(usesPage: boolean): Promise<void> {
    const page = this.session.traffic.since(this.since).findLast(({ isTop }) => isTop);
    if (usesPage && page?.retryAt) throw new StepFailure('failed', `The site answered HTTP ${page.status}.`);
    await this.pass();
  }

  /** Other sites' limits are mostly those of visitor counters, and a page that has asked again with success needs no wait. */
  private turnedAway(reach: Reach): Exchange[] {
    const all = this.session.traffic.since(this.since);
    const isMadeGood = ({ method, url, startedAt }: Exchange): boolean =>
      all.some((next) => next.startedAt > startedAt && next.method === method && next.url === url && !next.retryAt);
    const asking = all.filter((one) => one.retryAt && !one.isBeacon && (one.isTop || !isMadeGood(one)));
    if (asking.length === 0 || reach === 'page' || !this.session.isAlive) return asking.filter(({ isTop }) => isTop);
    const own = asking.filter(({ isTop, url }) => isTop || siteOf(url) === siteOf(this.session.tab.url));
    if (own.length > 0) return own;
    return asking.filter(({ method, isDocument }) => reach === 'form' || (isReading(method) && !isDocument));
  }
}
