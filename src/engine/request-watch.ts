import { originOf } from '../base/origin.js';
import { siteOf } from '../base/site.js';
import { digest } from '../base/text.js';
import type { Passage, Session, Watcher } from '../browser/session.js';
import type { PageRequest } from '../browser/traffic.js';
import { knownWrite } from '../decide/lessons.js';
import { type MeantValue, objectionTo } from '../decide/meant-values.js';
import { buildOf, type Operation, operationOf } from '../decide/operation.js';
import { type Act, type Circumstances, type Gate, kindOf, mayWrite, passageOf } from '../decide/request-kind.js';
import { isReading, textsCarried } from '../decide/request-parts.js';
import type { Verdict } from '../decide/verdict.js';
import type { SortedRequest } from '../decide/write-requests.js';
import type { Patterns } from '../definition/patterns.js';
import type { Step } from '../definition/steps.js';
import type { Host } from './host.js';
import { TypedTexts } from './typed-texts.js';

/** A request with the step that set it off, which is the last one that acted on the page. */
export interface WatchedRequest extends SortedRequest {
  request: PageRequest;
  step?: Step;
  /** `declared` belongs to a write step, and `vouched` to one with `"writes": false`. */
  fate: 'declared' | 'vouched' | 'passed' | 'recorded' | 'stopped';
  /** A click or key that WBT chose set it off. */
  isByItself: boolean;
  objection?: string;
}

/** Whoever runs the steps says what may go, and what is known of the site. */
export interface WatchRules {
  gate: Gate;
  host: Pick<Host, 'mayAct' | 'beforeUndeclared'>;
  patterns: Patterns;
  /** The run's parameters and collected values, as texts. */
  parameters: [name: string, text: string][];
}

const MOST_KEPT = 2000;

/** Sorts all that one session's pages send, and lets each request go, has its intent recorded first, or stops it. */
export class RequestWatch implements Watcher {
  readonly typed = new TypedTexts();
  requests: WatchedRequest[] = [];
  /** The steps that have acted while a socket was open. */
  stepsBesideSocket: Step[] = [];
  rules?: WatchRules;
  private askedAt = 0;
  private latest: { step?: Step; act: Act; at: number; isByItself?: boolean } = { act: 'none', at: 0 };
  /** The builds of what pages have sent as they loaded, and the very requests. */
  private readonly habits = new Set<string>();
  /** A page may queue what was stopped, and send it as it loads the next time. */
  private readonly stoppedOperations = new Set<string>();

  constructor(private readonly session: Session) {}

  get stopped(): WatchedRequest[] {
    return this.requests.filter(({ fate, isByItself }) => fate === 'stopped' && !isByItself);
  }

  private get isWriting(): boolean {
    const { isWrite = false, mayPost } = this.session.activity;
    return isWrite && mayPost;
  }

  /** What the page sends from now on is this step's doing. A write step's own acts are all part of the write. */
  noteAct(step: Step | undefined, act: Act): void {
    const { latest, session } = this;
    if (act !== 'writing' && this.isWriting) return;
    // A click or a choice may be saved late, while the next box is being typed in.
    const staysOpen = act === 'typing' && latest.at > session.traffic.loadedAt && latest.act !== 'typing';
    this.latest = { step, act: staysOpen ? 'choosing' : act, at: performance.now() };
    if (step && session.traffic.hasOpenSocket) this.stepsBesideSocket.push(step);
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
    if (status === 'succeeded') return;
    this.latest = { ...this.latest, act: 'pressing', isByItself: true };
    this.session.mayHoldQueuedWrite ||= status !== 'validation_error';
  }

  /** The requests that have been stopped since this was last asked. */
  newlyStopped(): WatchedRequest[] {
    const fresh = this.stopped.filter(({ request, objection }) => !objection && request.startedAt > this.askedAt);
    this.askedAt = fresh.at(-1)?.request.startedAt ?? this.askedAt;
    return fresh;
  }

  /** For steps that start over, on a page that is loaded anew. */
  reset(): void {
    this.requests = this.requests.filter(({ fate }) => fate === 'recorded');
    this.stepsBesideSocket = [];
    this.typed.clear();
    this.latest = { act: 'none', at: 0 };
  }

  async admits(request: PageRequest): Promise<Passage> {
    const { rules, latest } = this;
    if (!rules || rules.gate === 'open' || this.isAnothers()) return 'go';
    const isDeclared = latest.act === 'writing';
    if (isReading(request.method) && !isDeclared && request.channel !== 'document') return this.noteReading(request);
    const watched = await this.sort(request, rules, latest);
    if (isDeclared) return this.admitToWrite(watched, rules);
    if (watched.kind === 'read' || watched.kind === 'likely_read') return 'go';
    this.keep(watched);
    return latest.step?.writes === false ? this.vouchFor(watched) : this.admitUndeclared(watched, rules);
  }

  /** The values that the next write is meant to send: those typed, and the parameters that can name a record. */
  meantValues(): MeantValue[] {
    return this.typed.meant(this.rules?.parameters ?? []);
  }

  /** A sign-in's page, or one that a person has taken over, sends what it likes. */
  private isAnothers(): boolean {
    const { activity, isTakenOver } = this.session;
    return isTakenOver || (activity.mayPost && !activity.isWrite && this.latest.step?.writes !== false);
  }

  private noteReading({ url }: PageRequest): Passage {
    this.habits.add(`GET ${url.split('?')[0]}`);
    return 'go';
  }

  private keep(watched: WatchedRequest): void {
    this.requests.push(watched);
    const oldest = this.requests.length > MOST_KEPT ? this.requests.findIndex(({ fate }) => fate !== 'recorded') : -1;
    if (oldest >= 0) this.requests.splice(oldest, 1);
  }

  private async sort(request: PageRequest, rules: WatchRules, latest: RequestWatch['latest']): Promise<WatchedRequest> {
    const { session, typed, habits } = this;
    const operation = operationOf(request, [...typed.values, ...rules.parameters.map(([, text]) => text)]);
    const act = session.traffic.loadOf(request.frameId) > latest.at ? 'none' : latest.act;
    const url = request.url.replace(/^ws/, 'http');
    const isOfSite = session.isAlive && siteOf(url) === siteOf(session.tab.url);
    const isForeign = !isOfSite && !(await rules.host.mayAct(originOf(url) ?? ''));
    const carried = textsCarried(request, typed.values);
    const isSearch = carried.length === 0 && textsCarried(request, typed.searches).length > 0;
    const build = buildOf(request, operation);
    const circumstances: Circumstances = {
      act: request.body === undefined && typed.hasFile && act === 'choosing' ? 'uploading' : act,
      learnt: this.learntKindOf(operation, rules),
      isHabitual: habits.has(build) || (act === 'paging' && habits.has(operation.name)),
      isForeign,
      carries: carried.length > 0 ? 'value' : (isSearch && 'search') || undefined,
    };
    const kind = kindOf(request, operation, circumstances);
    const same = isReading(request.method)
      ? `GET ${request.url.split('?')[0]}`
      : `${operation.name} ${digest(request.body ?? '')}`;
    const isRepeat = habits.has(same);
    if (act === 'none' && !mayWrite(kind)) habits.add(build).add(operation.name);
    if (act !== 'writing' && !mayWrite(kind)) habits.add(same);
    const { step, isByItself = false } = latest;
    return { request, operation, kind, act, carried, isForeign, isRepeat, step, isByItself, fate: 'passed' };
  }

  private learntKindOf({ name }: Operation, { patterns }: WatchRules): Circumstances['learnt'] {
    return patterns.operations?.[digest(name)] ?? (this.stoppedOperations.has(name) ? 'unclear' : undefined);
  }

  private admitToWrite(watched: WatchedRequest, { patterns }: WatchRules): Passage {
    const { request, operation, kind, act, isForeign, step } = watched;
    const ofWrite = this.requests.filter(
      (other) => other.fate === 'declared' && other.request.startedAt >= this.latest.at,
    );
    // A GET that comes again and again is a poll.
    for (const other of isReading(request.method) ? ofWrite : [])
      if (other.operation.name === operation.name) other.isRepeat = watched.isRepeat = true;
    if (mayWrite(kind) && act === 'writing' && !isForeign && request.channel !== 'socket') {
      const unsent = this.meantValues().filter(({ text }) => !ofWrite.some(({ carried }) => carried.includes(text)));
      watched.objection = objectionTo(request, operation.name, unsent, knownWrite(patterns, step?.id ?? '').encodings);
    }
    this.keep(watched);
    if (watched.objection) return this.stop(watched);
    watched.fate = 'declared';
    const isFirstPage = request.channel === 'document' && !ofWrite.some((other) => other.kind !== 'read');
    if (mayWrite(kind) || (act === 'writing' && (kind !== 'read' || isFirstPage))) return 'once';
    return act === 'writing' && isReading(request.method) && !watched.isRepeat ? 'follow' : 'go';
  }

  private vouchFor(watched: WatchedRequest): Passage {
    watched.fate = 'vouched';
    return 'go';
  }

  private async admitUndeclared(watched: WatchedRequest, { gate, host }: WatchRules): Promise<Passage> {
    const { request, kind, step, isByItself } = watched;
    const passage = passageOf(isByItself ? 'holding' : gate, kind);
    const isGone = request.channel === 'socket';
    if (passage === 'go' || (isGone && gate === 'reading')) return 'follow';
    if (passage === 'stop' && !isGone) return this.stop(watched);
    watched.fate = 'recorded';
    const [intent] = await Promise.allSettled([host.beforeUndeclared?.(step?.id ?? 'page')]);
    return intent.status === 'fulfilled' || isGone ? 'once' : this.stop(watched);
  }

  private stop(watched: WatchedRequest): Passage {
    watched.fate = 'stopped';
    if (mayWrite(watched.kind)) {
      this.stoppedOperations.add(watched.operation.name);
      this.session.mayHoldQueuedWrite = true;
    }
    return 'stop';
  }
}
