import { unlessClosed } from '../browser/cdp.js';
import { isSameLocale } from '../browser/locale.js';
import type { Session } from '../browser/session.js';
import type { Locale } from '../definition/patterns.js';

interface Warm {
  holder: string;
  session: Session;
  stamp: string;
  isReady: Promise<boolean | undefined>;
  timer: NodeJS.Timeout;
}

const WARM_MS = 60_000;
const MOST_KEPT = 12;
/** A session gathers history, and tokens to mask, for as long as it lives. */
const MOST_USES = 50;

/** Sessions that have ended well, kept a short while for the next run of the same holder: a new one costs more than most chores. */
export class WarmSessions {
  private kept: Warm[] = [];
  private readonly uses = new WeakMap<Session, number>();

  /** `stamp` says which login it has once `tidying` is done, for which its last run need not wait. */
  keep(holder: string, session: Session, stamp: string, tidying: Promise<void>): void {
    const uses = (this.uses.get(session) ?? 0) + 1;
    this.uses.set(session, uses);
    const timer = setTimeout(() => this.drop(warm), WARM_MS).unref();
    const warm = { holder, session, stamp, timer, isReady: unlessClosed(tidying.then(() => true)) };
    this.kept.push(warm);
    if (uses >= MOST_USES) this.drop(warm);
    for (const oldest of this.kept.slice(0, -MOST_KEPT)) this.drop(oldest);
    void warm.isReady.then((isReady) => isReady || this.drop(warm));
  }

  async take(holder: string, stamp: string, wanted?: Locale): Promise<Session | undefined> {
    for (const other of this.kept) if (other.holder === holder && other.stamp !== stamp) this.drop(other);
    const fits = ({ locale }: Session): boolean | undefined =>
      locale && (wanted ? isSameLocale(locale, wanted) : locale.isDefault);
    const warm = this.kept.findLast((other) => other.holder === holder && fits(other.session));
    if (!warm) return undefined;
    this.remove(warm);
    return (await warm.isReady) && warm.session.isAlive ? warm.session : undefined;
  }

  private remove(warm: Warm): void {
    clearTimeout(warm.timer);
    this.kept = this.kept.filter((other) => other !== warm);
  }

  private drop(warm: Warm): void {
    this.remove(warm);
    void warm.session.close();
  }
}
