import type { Passage, Watcher } from '../browser/rules.js';
import type { Session } from '../browser/session.js';
import type { PageRequest } from '../browser/traffic.js';
import { knownWrite } from '../decide/lessons.js';
import { isSafeToTry } from '../decide/list-requests.js';
import { type MeantValue, objectionTo } from '../decide/meant-values.js';
import { knownRequests } from '../decide/patterns.js';
import { signOfAsk } from '../decide/polls.js';
import { type Act, type Gate, mayWrite, passageOf } from '../decide/request-kind.js';
import { isReading } from '../decide/request-parts.js';
import type { Verdict } from '../decide/verdict.js';
import { isKnownWrite, type SortedRequest } from '../decide/write-requests.js';
import { isWrite, type Step } from '../definition/steps.js';
import type { Host } from './host.js';
import { RequestSorter, type SiteKnowledge } from './request-sorter.js';
import { TypedTexts } from './typed-texts.js';

/** The last thing that was done on the page. Whatever the page sends is taken for its consequence. */
interface LatestAct {
  step?: Step;
  act: Act;
  at: number;
  /** It is a click or key that WBT chose, and no step names. */
  isByItself?: boolean;
}

export interface WatchedRequest extends SortedRequest, Pick<LatestAct, 'step' | 'isByItself'> {
  request: PageRequest;
  /** `declared` belongs to a write step, and `vouched` to one with `"writes": false`. */
  fate: 'declared' | 'vouched' | 'passed' | 'recorded' | 'stopped';
  objection?: string;
}

/** Whoever runs the steps says what may go, and what is known of the site. */
export interface WatchRules extends SiteKnowledge {
  gate: Gate;
  host: Pick<Host, 'mayAct' | 'beforeUndeclared'>;
  /** The steps whose elements have changed. */
  healed?: readonly { step_id: string }[];
}

const MOST_KEPT = 2000;

/** The id under which an undeclared request is on record. A write step's own id is that of its verdict. */
export function recordIdOf({ step }: WatchedRequest): string {
  return step && isWrite(step) ? `${step.id}.late` : (step?.id ?? 'page');
}

/** Ties each request of a session to the step that set it off, and lets it go, has its intent recorded first, or stops it. */
export class RequestWatch implements Watcher {
  readonly typed = new TypedTexts();
  requests: WatchedRequest[] = [];
  /** The steps that have acted while a socket was open. */
  stepsBesideSocket: Step[] = [];
  /** The timers and socket frames that have turned out to lead to nothing. */
  readonly idleWork: string[] = [];
  rules?: WatchRules;
  /** While a guess is being tried, the first thing that the page asks for must be one of these. */
  taughtAsks?: readonly string[];
  /** A control is being tried whose words are not known, so it may post only what the page posts by itself. */
  isGuessing = false;
  /** A step has found its way by trying. */
  hasDetoured = false;
  private latest: LatestAct = { act: 'none', at: 0 };
  private askedAt = 0;
  private readonly sorter: RequestSorter;

  constructor(private readonly session: Session) {
    this.sorter = new RequestSorter(session, this.typed);
  }

  /** What the steps themselves were kept from sending. */
  get stopped(): WatchedRequest[] {
    return this.requests.filter(({ fate, isByItself }) => fate === 'stopped' && !isByItself);
  }

  get lastStep(): Step | undefined {
    return this.latest.step;
  }

  /** The requests that have been stopped since this was last asked. */
  newlyStopped(): WatchedRequest[] {
    const fresh = this.stopped.filter(({ request, objection }) => !objection && request.startedAt > this.askedAt);
    this.askedAt = fresh.at(-1)?.request.startedAt ?? this.askedAt;
    return fresh;
  }

  /** What the page sends from now on is this step's doing. A write step's own acts are all part of the write. */
  noteAct(step: Step, act: Act): void {
    const { latest, session } = this;
    if (act !== 'writing' && this.isWriting) return;
    // A click or a choice may be saved late, while the next box is being typed in.
    const staysOpen =
      act === 'typing' && latest.at > session.traffic.loadedAt && !['typing', 'none'].includes(latest.act);
    this.latest = { step, act: staysOpen ? 'choosing' : act, at: performance.now() };
    session.unsettledSince ??= this.latest.at;
    if (session.traffic.hasOpenSocket) this.stepsBesideSocket.push(step);
  }

  /** Scrolling asks a list for more, as its pager does. */
  noteScroll(): void {
    if (this.latest.act !== 'writing') this.latest = { ...this.latest, act: 'paging', at: performance.now() };
  }

  /** A click or key that no step names is held as a dry run is. Gives what it was kept from sending. */
  async byItself(act: Act, work: () => Promise<void>, step = this.latest.step): Promise<WatchedRequest[]> {
    const before = this.latest;
    const at = performance.now();
    if (!this.isWriting) this.latest = { step, act, at, isByItself: true };
    try {
      await work();
    } finally {
      if (this.latest.at === at) this.latest = before;
    }
    return this.requests.filter(({ fate, request }) => fate === 'stopped' && request.startedAt >= at);
  }

  /** What follows a write that went through is the rest of it. After any other, the page must not try again unseen. */
  endWrite({ status }: Pick<Verdict, 'status'>): void {
    this.typed.clear();
    // The page that a write leads to has yet to get ready, but no toast is waited out.
    this.session.unsettledSince = performance.now();
    this.session.passedOverSince = undefined;
    if (status === 'succeeded') return;
    this.latest = { ...this.latest, act: 'pressing', isByItself: true };
    this.session.mayHoldQueuedWrite ||= status !== 'validation_error';
  }

  /** For steps that start over, on a page that is loaded anew. */
  reset(): void {
    this.requests = this.requests.filter(({ fate }) => fate === 'recorded');
    this.stepsBesideSocket = [];
    this.typed.clear();
    this.latest = { act: 'none', at: 0 };
  }

  /** The values that the next write is meant to send: those typed, and the parameters that can name a record. */
  meantValues(): MeantValue[] {
    return this.typed.meant(this.rules?.parameters ?? []);
  }

  async admits(request: PageRequest): Promise<Passage> {
    const { rules, latest, session, sorter } = this;
    if (!rules || rules.gate === 'open' || this.isAnothers) return 'go';
    const { step, isByItself } = latest;
    if (this.taughtAsks && request.channel !== 'beacon') {
      if (!this.taughtAsks.includes(signOfAsk(request))) return 'stop';
      this.taughtAsks = undefined;
    }
    if (this.isGuessing && isReading(request.method) && !isSafeToTry(request, session.tab.url)) return 'stop';
    if (isReading(request.method) && latest.act !== 'writing' && request.channel !== 'document') {
      sorter.noteGet(request);
      return 'go';
    }
    const act = session.traffic.loadOf(request.frameId) > latest.at ? 'none' : latest.act;
    const sorted = await sorter.sort(request, act, rules);
    const watched: WatchedRequest = { ...sorted, request, step, isByItself, fate: 'passed' };
    if (latest.act === 'writing') return this.admitToWrite(watched, rules);
    const isNew = act !== 'none' && !sorted.isHabitual && !sorted.isForeign;
    if (this.isGuessing && isNew && sorted.kind === 'likely_read') watched.kind = 'unclear';
    return watched.kind === 'read' || watched.kind === 'likely_read' ? 'go' : this.admitUndeclared(watched, rules);
  }

  private get isWriting(): boolean {
    const { activity } = this.session;
    return activity.isWrite === true && activity.mayPost;
  }

  /** A sign-in's page, or one that a person has taken over, sends what it likes. */
  private get isAnothers(): boolean {
    const { activity, isTakenOver } = this.session;
    return isTakenOver || (activity.mayPost && !activity.isWrite && this.latest.step?.writes !== false);
  }

  private admitToWrite(watched: WatchedRequest, { patterns, healed = [] }: WatchRules): Passage {
    const { request, operation, kind, act, isForeign, isHabitual, step } = watched;
    const { outcomes, encodings } = knownWrite(patterns, step?.id ?? '');
    const earlier = this.requests.filter((one) => one.fate === 'declared' && one.request.startedAt >= this.latest.at);
    // What comes again and again is a poll.
    const isSame = (one: WatchedRequest): boolean =>
      one.operation.name === operation.name && one.request.body === request.body;
    for (const other of earlier.filter(isSame)) other.isRepeat = watched.isRepeat = true;
    if (mayWrite(kind) && act === 'writing' && !isForeign) {
      const unsent = this.meantValues().filter(({ text }) => !earlier.some(({ carried }) => carried.includes(text)));
      watched.objection = objectionTo(request, operation.name, unsent, encodings);
      const isInDoubt = this.hasDetoured || healed.some(({ step_id }) => step_id === step?.id);
      const isTaught =
        knownRequests(outcomes).length === 0 || [...earlier, watched].some((one) => isKnownWrite(one, outcomes));
      if (isInDoubt && kind === 'write' && !isTaught)
        watched.objection ??= `The page has changed, and was about to send something else than was taught (${operation.name}). That was stopped.`;
    }
    if (watched.objection && request.channel !== 'socket') return this.stop(watched);
    this.keep(watched, 'declared');
    if (mayWrite(kind)) return 'once';
    if (act !== 'writing' || (kind === 'read' && !isReading(request.method))) return 'go';
    const isFirstPage = request.channel === 'document' && earlier.every((other) => other.kind === 'read');
    const mayBeIt = isFirstPage || isKnownWrite(watched, outcomes) || (kind !== 'read' && !isHabitual);
    return mayBeIt ? 'once' : 'follow';
  }

  private async admitUndeclared(watched: WatchedRequest, { gate, host }: WatchRules): Promise<Passage> {
    const { request, kind, step, isByItself } = watched;
    const passage = step?.writes === false ? 'go' : passageOf(isByItself ? 'holding' : gate, kind);
    const hasGone = request.channel === 'socket';
    if (passage === 'go' || (hasGone && gate === 'reading')) {
      this.keep(watched, step?.writes === false ? 'vouched' : 'passed');
      return watched.fate === 'vouched' ? 'go' : 'follow';
    }
    if (passage === 'stop' && !hasGone) return this.stop(watched);
    this.keep(watched, 'recorded');
    const [intent] = await Promise.allSettled([host.beforeUndeclared?.(recordIdOf(watched))]);
    return intent.status === 'fulfilled' || hasGone ? 'once' : this.stop(watched);
  }

  private keep(watched: WatchedRequest, fate: WatchedRequest['fate']): void {
    watched.fate = fate;
    if (!this.requests.includes(watched)) this.requests.push(watched);
    const oldest = this.requests.length > MOST_KEPT ? this.requests.findIndex((one) => one.fate !== 'recorded') : -1;
    if (oldest >= 0) this.requests.splice(oldest, 1);
  }

  private stop(watched: WatchedRequest): Passage {
    this.keep(watched, 'stopped');
    if (mayWrite(watched.kind)) {
      this.sorter.noteStopped(watched);
      this.session.mayHoldQueuedWrite = true;
    }
    return 'stop';
  }
}
