import { ChangeSignal } from '../../base/change-signal.js';
import { Deadline } from '../../base/deadline.js';
import { notifyDesktop } from '../../base/desktop-notification.js';
import { explain } from '../../base/errors.js';
import { KeyedQueue } from '../../base/keyed-queue.js';
import { repeatForever } from '../../base/retry.js';
import { errorsInWords } from '../../definition/parameters.js';
import { addNotices } from '../../store/notices.js';
import type { OwnerRequest } from '../../store/requests.js';
import { currentSchedules, openFirings, type Schedule, updateSchedule } from '../../store/schedules.js';
import type { Dispatcher } from '../dispatcher.js';
import { unlessChromeIsClosed } from './closed-chrome.js';
import { fire } from './fire.js';
import { type NewsSubject, newsOf } from './notices.js';
import { recordNews } from './notify-policy.js';
import { contractErrorsOf } from './plan.js';
import { comingFirings, dueAt } from './timing.js';
import { MINUTE_MS } from './wall-clock.js';

/** A timer stands still while the computer sleeps, and knows nothing of a clock that is set. So the clock is read. */
const CLOCK_POLL_MS = 1000;
const CHROME_POLL_MS = 3000;

/** Fires the schedules, and tells the owner what is news. The database is all its memory. */
export class Scheduler {
  private readonly queue = new KeyedQueue();
  private readonly edited = new ChangeSignal();
  private readonly stopping = new AbortController();
  private ended: Promise<unknown> = Promise.resolve();
  private hasOpenFirings = false;
  /** The ids of the schedules that wait for the owner's Chrome. */
  private readonly waitingForChrome = new Set<string>();

  constructor(readonly dispatcher: Dispatcher) {}

  async start(): Promise<void> {
    const { log } = this.dispatcher.services;
    const onFailure = (error: unknown): void =>
      log.error({ error: explain(error) }, 'A schedule could not be attended to, and will be tried again.');
    this.ended = Promise.allSettled([repeatForever(this.stopping.signal, () => this.round(), onFailure)]);
  }

  async close(): Promise<void> {
    this.stopping.abort();
    await this.ended;
  }

  /** No schedule fires while the work goes on. */
  edit<T>(work: () => Promise<T>): Promise<T> {
    return this.queue.run('', work).finally(() => {
      this.edited.emit();
      this.dispatcher.changed.emit();
    });
  }

  private async round(): Promise<void> {
    const { dispatcher } = this;
    let hasChanged = false;
    const noteChange = (): void => {
      hasChanged = true;
    };
    const stops = [
      this.edited.listen(noteChange),
      dispatcher.services.catalog.changed.listen(noteChange),
      dispatcher.changed.listen(() => this.hasOpenFirings && noteChange()),
    ];
    try {
      const began = Date.now();
      const next = await this.queue.run('', () => this.checkAll(new Date(began)));
      do await new Deadline(CLOCK_POLL_MS, this.stopping.signal).elapse();
      while (!hasChanged && Date.now() < next && Date.now() > began - MINUTE_MS);
    } finally {
      for (const stop of stops) stop();
    }
  }

  /** Gives the time at which to look again. One schedule's error does not keep the others from firing. */
  private async checkAll(now: Date): Promise<number> {
    const { db, requests } = this.dispatcher.services;
    const errors: unknown[] = [];
    const noteError = (error: unknown): number => errors.push(error);
    this.hasOpenFirings = true;
    const open = await openFirings(db);
    this.hasOpenFirings = open.length > 0;
    for (const { firing, run } of open.reverse()) {
      if (!run?.finished_at) continue;
      await recordNews(this.dispatcher, firing, run).then(
        (isNews) => isNews && this.notify({ kind: 'firing', subject_id: firing.id }),
        noteError,
      );
    }
    const times: number[] = [];
    this.waitingForChrome.clear();
    for (const schedule of await currentSchedules(db))
      await this.checkSchedule(schedule, now).then((time) => times.push(time), noteError);
    const isOver = ({ subject: { schedule_id } }: OwnerRequest): boolean =>
      schedule_id !== undefined && !this.waitingForChrome.has(schedule_id);
    if ((await requests.pending()).some(isOver)) await requests.withdraw(isOver);
    if (errors.length > 0) throw errors[0];
    return Math.min(...times);
  }

  private async checkSchedule(schedule: Schedule, now: Date): Promise<number> {
    if (schedule.paused || (await this.pauseIfUnfit(schedule))) return Number.POSITIVE_INFINITY;
    const due = dueAt(schedule, now);
    if (!due) return comingFirings(schedule, now, 1)[0]?.getTime() ?? Number.POSITIVE_INFINITY;
    const ready = await unlessChromeIsClosed(this.dispatcher.services, schedule, due);
    if (!ready) {
      this.waitingForChrome.add(schedule.id);
      return now.getTime() + CHROME_POLL_MS;
    }
    for (const subject_id of await fire(this.dispatcher, schedule, ready)) this.notify({ kind: 'firing', subject_id });
    return 0;
  }

  private problemOf(schedule: Schedule): string | undefined {
    const wbt = this.dispatcher.services.catalog.find(schedule.wbt_id);
    if (!wbt) return `${schedule.wbt} was removed.`;
    const errors = contractErrorsOf(wbt, schedule);
    if (errors.length === 0) return undefined;
    return `It does not fit revision ${wbt.revision} of ${wbt.name}. ${errorsInWords(errors)}`;
  }

  private async pauseIfUnfit(schedule: Schedule): Promise<boolean> {
    const problem = this.problemOf(schedule);
    if (problem === undefined) return false;
    await this.dispatcher.services.db.transaction(async (db) => {
      await updateSchedule(db, schedule.id, { paused: true, problem });
      await addNotices(db, 'schedule', schedule.id);
    });
    this.notify({ kind: 'schedule', subject_id: schedule.id });
    return true;
  }

  /** Wakes the Telegram and webhook senders, which read the notice from the database, and notifies the desktop. */
  private notify(subject: NewsSubject): void {
    const { db, log, settings } = this.dispatcher.services;
    this.dispatcher.changed.emit();
    if (settings().notifications === 'off') return;
    newsOf(db, subject)
      .then((news) => news && notifyDesktop(news.title, `Run: wbt schedule show ${news.schedule.id}`))
      .catch((error) => log.warn({ error: explain(error) }, 'The desktop could not be notified.'));
  }
}
