import type { BrowserContext, Page } from 'playwright-core';
import { ChangeSignal } from '../base/change-signal.js';
import { Deadline } from '../base/deadline.js';
import { packageFile } from '../base/installation.js';
import { originOf } from '../base/origin.js';
import { Redactor } from '../base/redactor.js';
import type { StoredDraft } from '../decide/drafts.js';
import { isReading } from '../decide/request-parts.js';
import { type Cdp, unlessClosed } from './cdp.js';
import { Dialogs, type OpenDialog } from './dialogs.js';
import type { DownloadCapture } from './download-capture.js';
import { basicToken, type Challenge, type ChallengedRequest, Challenges, type Credentials } from './http-auth.js';
import type { SessionLocale } from './locale.js';
import { inOrder, type Login, type OriginStorage, withoutDrafts, withoutSessions } from './login.js';
import type { RequestGuard } from './request-gate.js';
import { noticeResends } from './resends.js';
import { newActivity, type Rules, type StepActivity, UNUSED } from './rules.js';
import { plainStorageOf } from './session-storage.js';
import { loginIn } from './shown-login.js';
import { Silence } from './silence.js';
import { SingleSend } from './single-send.js';
import { Relay, type Route } from './socks-relay.js';
import { Tab, type TabOwner } from './tab.js';
import { type Exchange, type PageRequest, Traffic } from './traffic.js';

/** Which browser a session is in: one of ours, or the owner's own Chrome. */
export type BrowserKind = 'hidden' | 'visible' | 'own';

class BrowserClosed extends Error {
  constructor() {
    super('The browser was closed or crashed.');
  }
}

/** While a navigation is under way the page answers nothing, and its login is read by a slower way. */
const LOGIN_MS = 2500;

/** One browser identity with its tabs, used by one run or draft at a time. Nothing of it is kept on disk. */
export class Session implements RequestGuard, TabOwner {
  readonly changed = new ChangeSignal();
  readonly frameIds = new Set<string>();
  /** The addresses that frames were not allowed to load, by frame id. */
  readonly unloadedFrames = new Map<string, string>();
  readonly redactor = new Redactor();
  readonly silence = new Silence(() => Promise.allSettled(this.openTabs.map((tab) => tab.ping())));
  readonly traffic: Traffic;
  rules: Rules = UNUSED;
  activity: StepActivity = newActivity(false);
  /** When the first act began whose consequences have not all been waited for. */
  unsettledSince?: number;
  /** The same, counting the timers that were passed over as idle. */
  passedOverSince?: number;
  /** Set while a step waits for a download; at any other time the browser refuses them. */
  downloadCapture?: DownloadCapture;
  /** A person has the page: its dialogs are theirs to answer, and a live view takes their input. */
  isTakenOver = false;
  /** A sign-in is under way, which may lead through the site's neighbours. */
  isSigningIn = false;
  /** How a tab in the owner's own Chrome got out of WBT's hands, if one did. No further step is taken. */
  disturbance?: string;
  /** Absent in the owner's own Chrome, which keeps its own. */
  locale?: SessionLocale;
  /** A write was stopped or has failed, and the page may keep it in its storage to send it later. */
  mayHoldQueuedWrite = false;
  /** The stored drafts that the pages no longer get to see, each by its origin and name. */
  readonly draftsAside = new Set<string>();
  /** The latest HTTP authentication challenge of this step that got no password. */
  challenge?: Challenge;
  /** Settles once no screenshot is under way. Parking and closing wait for that. */
  picturing: Promise<unknown> = Promise.resolve();
  /** The origins that can have storage in this session. */
  private readonly origins = new Set<string>();
  private readonly challenges = new Challenges();
  private readonly dialogs: Dialogs;
  private popUpAskedAt?: number;
  private readonly tabs: Tab[] = [];
  private readonly singleSend?: SingleSend;

  constructor(
    private readonly context: BrowserContext,
    readonly relay: Route,
    readonly browser: Cdp,
    private readonly browserKind: BrowserKind,
  ) {
    this.traffic = new Traffic(context, this.changed, (frame) => unlessClosed(this.noteFrame(frame)));
    if (relay.cut) this.singleSend = new SingleSend(relay, this.traffic, this.changed);
    if (relay instanceof Relay) relay.isCutOff = () => this.rules.isCutOff?.() ?? false;
    relay.mayConnect = (address, port) => this.rules.mayConnect(address, port);
    this.dialogs = new Dialogs(context, this);
    context.on('response', (response) => this.challenges.noteReply(response.url()));
    context.on('requestfailed', (request) => this.challenges.noteReply(request.url()));
  }

  async openFirstTab(login?: Login): Promise<void> {
    await this.context.addInitScript({ path: packageFile('dist/injected/timer-log-bundle.js') });
    await this.adopt(await this.context.newPage());
    await this.takeUp(login);
    this.context.on('page', (page) => unlessClosed(this.adopt(page)));
  }

  get contextId(): string | undefined {
    return this.tabs[0]?.contextId;
  }

  get dialog(): OpenDialog | undefined {
    return this.dialogs.open;
  }

  get isOwn(): boolean {
    return this.browserKind === 'own';
  }

  /** It has a window that a person can use. */
  get isVisible(): boolean {
    return this.browserKind !== 'hidden';
  }

  get isAlive(): boolean {
    return this.tabs.some((tab) => tab.isOpen);
  }

  get isInPopUp(): boolean {
    return this.tabs.filter((tab) => tab.isOpen).length > 1;
  }

  /** The newest tab that is still open: steps follow a pop-up, and return when it closes. */
  get tab(): Tab {
    const tab = this.tabs.findLast((candidate) => candidate.isOpen);
    if (!tab) throw new BrowserClosed();
    return tab;
  }

  readonly bounded = <T>(work: Promise<T>): Promise<T> => this.silence.race(work, this.deadline(this.rules.replyMs));

  deadline(milliseconds: number): Deadline {
    return new Deadline(milliseconds, this.rules.signal);
  }

  beginActivity(mayPost: boolean, dialogAnswer?: StepActivity['dialogAnswer']): StepActivity {
    this.activity = newActivity(mayPost, dialogAnswer);
    this.challenge = undefined;
    return this.activity;
  }

  /** The requests that the current step has set off. */
  get stepTraffic(): Exchange[] {
    return this.traffic.since(this.activity.startedAt);
  }

  expectPopUp(): void {
    this.popUpAskedAt = performance.now();
  }

  forgetPopUp(): void {
    this.popUpAskedAt = undefined;
  }

  /** When a page last asked for a pop-up that has not appeared yet. */
  get popUpExpectedSince(): number | undefined {
    return this.popUpAskedAt;
  }

  /** A frame that is not known yet is a pop-up's. */
  isTop(frameId: string): boolean {
    return this.tabs.some((tab) => tab.id === frameId) || !this.frameIds.has(frameId);
  }

  /** The address of every frame in every tab. */
  addresses(): string[] {
    return this.context.pages().flatMap((page) => page.frames().map((frame) => frame.url()));
  }

  async admits(request: PageRequest & { frameId: string }): Promise<'stop' | 'go' | 'follow'> {
    const { url, method, frameId } = request;
    const { activity } = this;
    const isDocument = request.channel === 'document';
    const mayLoad = !isDocument || (await this.rules.mayLoad(url));
    if (!mayLoad || (isDocument && !isReading(method) && !activity.mayPost)) {
      const isTop = this.isTop(frameId);
      activity.blocked.push({ why: mayLoad ? 'post' : 'address', url, isTop });
      if (!mayLoad && !isTop) this.unloadedFrames.set(frameId, url);
      this.changed.emit();
      return 'stop';
    }
    if (this.rules.isCutOff?.() || (!isReading(method) && this.rules.withholdsWrites?.(request))) return 'stop';
    const passage = (await this.rules.watcher?.admits(request)) ?? 'go';
    if (passage === 'stop') return passage;
    if (request.channel !== 'beacon') activity.requests += 1;
    if (isDocument) this.origins.add(originOf(url) ?? url);
    if (isDocument) this.redactor.notePublic(url.replace(/[?#;].*/, ''));
    if (isDocument && !this.isTop(frameId)) this.traffic.noteFrameLoad(frameId);
    if (passage === 'go') return passage;
    this.traffic.follow(request);
    // A page that is leaving answers no command, so this one is not waited for.
    if (passage === 'once' && !(await this.singleSend?.clearTheWay(request))) void noticeResends(this);
    return 'follow';
  }

  noteReply(): void {
    this.changed.emit();
  }

  /** Only the relay is sure to keep the browser from sending a write again. Without it, that is at least noticed. */
  async prepareToWrite(): Promise<void> {
    if (!(this.relay instanceof Relay && this.relay.isInPath)) await this.bounded(noticeResends(this));
  }

  /** A puzzle can be in a frame that only a person may see. */
  async retryUnloadedFrames(): Promise<void> {
    const { main, url: referrer } = this.tab;
    const frames = [...this.unloadedFrames];
    this.unloadedFrames.clear();
    const loads = frames.map(([frameId, url]) => main.cdp.send('Page.navigate', { frameId, url, referrer }));
    await Promise.allSettled(loads.map(this.bounded));
  }

  async answerChallenge(request: ChallengedRequest): Promise<Credentials | 'person' | undefined> {
    const { origin, isTop } = request;
    const isRepeat = this.challenges.noteRepeat(request);
    const stored = isRepeat ? undefined : await unlessClosed(Promise.resolve(this.rules.credentials?.(origin)));
    const credentials = stored && (await this.challenges.answer(request, stored, this.rules.replyMs));
    if (credentials) {
      this.redactor.add(credentials.password);
      this.redactor.add(basicToken(credentials));
      if (this.challenge?.origin === origin) this.challenge = undefined;
      return credentials;
    }
    // The icon or the pictures of a 401 page must not hide that the page itself was refused.
    const wasTop = this.challenge?.origin === origin && this.challenge.isTop;
    this.challenge = { origin, wasRefused: isRepeat || stored !== undefined, isTop: isTop || wasTop };
    this.changed.emit();
    return this.isTakenOver && this.isVisible ? 'person' : undefined;
  }

  async setLogin(login: Login): Promise<void> {
    await this.clear();
    await this.bounded(this.context.setStorageState(withoutSessions(login)));
    await this.takeUp(login);
  }

  /** Keeps these drafts from the pages that are loaded from now on. Here they can only be left over from an earlier run. */
  async setAside(origin: string, drafts: readonly StoredDraft[]): Promise<void> {
    await this.setLogin(withoutDrafts(await this.login(), origin, drafts));
  }

  async login(): Promise<Login> {
    const reading = Promise.all([this.storage(), this.sessions()]);
    const [stored, sessions] = await this.evenIfCancelled(reading, LOGIN_MS);
    return inOrder({ ...stored, sessions });
  }

  /** The cookies and storage of the pages that are open. It is quick, and works in every kind of browser. */
  async shownLogin(): Promise<Login> {
    const logins = await this.evenIfCancelled(Promise.all(this.openTabs.map(loginIn)));
    return inOrder({
      cookies: logins.flatMap(({ cookies }) => cookies),
      origins: logins.flatMap(({ origins }) => origins),
      sessions: logins.flatMap(({ sessions }) => sessions),
    });
  }

  /** Back to one blank tab, with the login kept. */
  async clear(): Promise<void> {
    this.beginActivity(false);
    const [first, ...popUps] = this.openTabs;
    const sessions = popUps.length > 0 ? await this.sessions() : undefined;
    await Promise.all(popUps.map((tab) => tab.close()));
    await first?.goto('about:blank', this.rules.replyMs);
    this.tabs.splice(0, this.tabs.length, ...(first ? [first] : []));
    if (sessions) await this.setSessions(sessions);
    this.unsettledSince = this.passedOverSince = undefined;
    this.traffic.forget();
    this.challenges.forget();
    this.unloadedFrames.clear();
    this.frameIds.clear();
    if (first) this.frameIds.add(first.id);
  }

  /** Makes the session wait for its next run: it is blank, and may load nothing meanwhile. */
  async park(): Promise<void> {
    this.rules = UNUSED;
    this.draftsAside.clear();
    await this.picturing;
    await this.clear();
  }

  /** Clears a parked session's cookies, storage and cache, so that it is as good as new. */
  async wipe(): Promise<void> {
    const { cdp } = this.tab.main;
    const clearings = [...this.origins].map((origin) =>
      cdp.send('Storage.clearDataForOrigin', { origin, storageTypes: 'all' }),
    );
    await this.bounded(
      Promise.all([
        ...clearings,
        this.context.clearCookies(),
        cdp.send('Network.clearBrowserCache'),
        cdp.send('Runtime.evaluate', { expression: 'name = ""' }),
      ]),
    );
    await this.takeUp(undefined);
  }

  async close(): Promise<void> {
    await this.picturing;
    await unlessClosed(this.context.close());
  }

  get openTabs(): Tab[] {
    return this.tabs.filter((tab) => tab.isOpen);
  }

  /** A cancelled run still saves its login and masks its tokens, unless its page is silent. */
  private async evenIfCancelled<T>(work: Promise<T>, ownMs?: number): Promise<T> {
    const { replyMs, signal } = this.rules;
    return this.silence.race(work, this.deadline(replyMs), ownMs).catch((error) => {
      if (!signal?.aborted) throw error;
      return this.silence.race(work, new Deadline(replyMs), ownMs);
    });
  }

  /** Where tabs differ, the newest counts: it is the one that steps act in. */
  private async sessions(): Promise<OriginStorage[]> {
    const all = await Promise.all(this.openTabs.map((tab) => tab.sessionStorage.read()));
    return [...new Map(all.flat().map((storage) => [storage.origin, storage])).values()];
  }

  /** Playwright's way reaches every origin and IndexedDB, but runs a large script, and for each origin that is not shown a page. */
  private async storage(): Promise<Login> {
    const { url, main } = this.tab;
    const origin = originOf(url);
    const isOnlyOrigin = origin !== undefined && this.origins.size === 1 && this.origins.has(origin);
    const [cookies, origins] = isOnlyOrigin
      ? await Promise.all([this.context.cookies(), plainStorageOf(main.cdp, origin)])
      : [];
    return cookies && origins ? { cookies, origins } : this.context.storageState({ indexedDB: true });
  }

  private async noteFrame(frame: PageRequest): Promise<void> {
    // Its answer can come before it has been sorted.
    this.traffic.follow(frame);
    if (((await this.rules.watcher?.admits(frame)) ?? 'go') === 'go') frame.reply ??= {};
  }

  private takeUp(login: Login | undefined): Promise<void> {
    for (const { origin } of login?.origins ?? []) this.origins.add(origin);
    return this.setSessions(login?.sessions ?? []);
  }

  private async setSessions(sessions: OriginStorage[]): Promise<void> {
    await this.bounded(this.tab.sessionStorage.replace(sessions));
    this.traffic.forget();
  }

  private async adopt(page: Page): Promise<void> {
    page.on('close', () => this.changed.emit());
    page.on('crash', () => this.close());
    this.tabs.push(await Tab.attach(page, this));
    this.popUpAskedAt = undefined;
    this.changed.emit();
  }
}
