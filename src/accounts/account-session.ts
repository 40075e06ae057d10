import { filePlaceOf } from '../access/downloads.js';
import type { Bounds } from '../access/sites.js';
import type { UploadCheck } from '../access/uploads.js';
import { originOf, pageAddress } from '../base/origin.js';
import { Secret } from '../base/secret.js';
import { quote } from '../base/text.js';
import { WAITS } from '../base/time-limits.js';
import { unlessClosed } from '../browser/cdp.js';
import { waitUntilIdle } from '../browser/idle.js';
import type { LivePage } from '../browser/live/live-pages.js';
import { screenshot } from '../browser/screenshot.js';
import type { Session } from '../browser/session.js';
import type { Values } from '../definition/inputs.js';
import type { Locale } from '../definition/patterns.js';
import { type Execution, newExecution } from '../engine/execution.js';
import { DraftSetAside, PageReplaced, SignedOut, SomeoneElse, StepFailure, WallShown } from '../engine/failure.js';
import type { FilePlace, Host } from '../engine/host.js';
import type { Memory } from '../engine/memory.js';
import { RequestWatch } from '../engine/request-watch.js';
import type { IsOver } from '../engine/sign-in/host.js';
import { type FoundSignIn, findSignIn } from '../engine/sign-in/opening.js';
import type { SignInRecipe } from '../engine/sign-in/recipe.js';
import { waitFor } from '../engine/waiting.js';
import type { Account } from '../store/accounts.js';
import { openValues } from '../vault/sealed-values.js';
import { NeedsSecret } from './accounts.js';
import { LoginRenewal } from './login-renewal.js';
import { LoginState } from './login-state.js';
import { learnTokens, stampOf, withStorageOf } from './logins.js';
import { type HelpRequest, OwnerHelp, SignedInElsewhere, type WaitListener } from './owner-help.js';
import { openOwnersChrome } from './owners-chrome.js';
import { requireSamePerson } from './same-person.js';
import type { AccountSessionServices } from './services.js';
import { MOST_WAITS, SiteWait } from './site-wait.js';

export interface SessionOptions {
  account?: Account;
  bounds: Bounds;
  uploadPath: UploadCheck;
  files?: FilePlace;
  wantsWindow: boolean;
  patienceMs?: number;
  memory?: Memory;
  /** Left out, it is that of the memory's patterns, or else the browser's own. */
  locale?: Locale;
  signal?: AbortSignal;
  /** The run or draft under which the owner can watch it. */
  livePage?: Pick<LivePage, 'id' | 'title'>;
  /** Without one, the owner is not asked for a code or a takeover. */
  waitListener?: WaitListener;
  /** With no account: whose cookies are kept once the owner has solved a puzzle. */
  cookieOwner?: string;
  /** With no account: the origin whose runs wait together when it is busy. */
  site?: string;
  /** Opens a tab that the owner has lent, in place of a browser. */
  borrow?(): Promise<Session>;
}

const MOST_PUZZLES = 3;
const MOST_PROVIDERS = 3;

/** Whether a failure can come of a site that is too busy to answer. */
function mayBeOfBusySite(error: unknown): boolean {
  const isOfOwner = [NeedsSecret, WallShown, SomeoneElse, SignedInElsewhere].some((kind) => error instanceof kind);
  return error instanceof StepFailure && error.status !== 'cancelled' && !isOfOwner;
}

const holdWrites: Host['beforeWrite'] = async () => 'hold';

/** A browser session with an account's login, or with none. It signs in again, and calls the owner to a puzzle, when it must. */
export class AccountSession {
  readonly ownerHelp: OwnerHelp;
  readonly renewal?: LoginRenewal;
  readonly watch: RequestWatch;
  readonly siteWait: SiteWait;
  private hasPass = false;
  private puzzles = 0;

  private constructor(
    readonly services: AccountSessionServices,
    private readonly options: SessionOptions,
    readonly session: Session,
    readonly loginState: LoginState | undefined,
  ) {
    const { bounds, signal, waitListener } = options;
    this.ownerHelp = new OwnerHelp(services, session, waitListener);
    const holder = options.account?.name ?? options.site;
    this.siteWait = new SiteWait(services.db, session, holder, waitListener?.waitsForSite);
    this.watch = new RequestWatch(session);
    this.renewal = loginState && new LoginRenewal(this, loginState);
    const mayPass = (url: string): boolean =>
      session.isSigningIn ||
      session.isTakenOver ||
      (loginState?.account.origins.includes(originOf(url) ?? '') ?? false);
    session.rules = {
      mayConnect: bounds.mayConnect,
      mayLoad: (url) => (mayPass(url) ? bounds.mayPass(url) : bounds.mayLoad(url)),
      credentials: async (origin) => loginState?.credentialsFor(origin),
      watcher: this.watch,
      isCutOff: services.isCutOff,
      signal,
      replyMs: services.settings().reply_seconds * 1000,
    };
  }

  static async begin(services: AccountSessionServices, options: SessionOptions): Promise<AccountSession> {
    const { account, wantsWindow, cookieOwner = '', livePage, locale = options.memory?.patterns.locale } = options;
    const { logins } = services;
    const pass = account ? undefined : logins.passes.get(cookieOwner);
    const login = account?.browser === 'managed' ? await logins.saved(account) : pass;
    const session = await (options.borrow?.() ??
      (account?.browser === 'own'
        ? openOwnersChrome(services, account, options.waitListener)
        : logins.sessionWith(login, wantsWindow, account?.id ?? cookieOwner, locale)));
    const loginState = account && new LoginState(services, session, account, login);
    await loginState?.maskSecrets().catch(async (error) => {
      await session.close();
      throw error;
    });
    if (livePage) services.livePages.show({ ...livePage, session });
    const accountSession = new AccountSession(services, options, session, loginState);
    accountSession.hasPass = pass !== undefined;
    return accountSession;
  }

  /** To be kept with what is learnt in this session. */
  get locale(): Locale | undefined {
    const { locale } = this.session;
    return locale && { language: locale.language, time_zone: locale.time_zone };
  }

  /** An execution that neither signs in again nor hands a puzzle over. A sign-in's own steps need that. */
  plainExecution(values: Values = {}, beforeWrite = holdWrites): Execution {
    const { bounds, uploadPath, patienceMs = this.services.settings().step_seconds * 1000 } = this.options;
    const files = this.options.files ?? filePlaceOf(this.services);
    const { session } = this;
    const host: Host = {
      mayAct: bounds.mayAct,
      uploadPath,
      files,
      beforeWrite,
      unseal: (value) =>
        openValues(this.services.vault, value, (secret) => session.redactor.add(new Secret(String(secret)))),
      learnTokens: async () => learnTokens(session.redactor, await unlessClosed(session.shownLogin())),
    };
    const execution = newExecution({ session, host, watch: this.watch, patienceMs }, values);
    return { ...execution, options: { gate: 'open' } };
  }

  execution(values: Values, beforeWrite = holdWrites): Execution {
    const { renewal, loginState, session, siteWait } = this;
    const execution = { ...this.plainExecution(values, beforeWrite), memory: this.options.memory, options: {} };
    const { host } = execution;
    host.addressFor = (url) => this.addressFor(url);
    host.handOver = (why, isOver) => this.handOver('form', why, isOver);
    host.awaitSite = (usesPage) => siteWait.beforeStep(usesPage);
    host.isWorthAnotherTry = async () => {
      const isBusy = await siteWait.explainsFailure();
      siteWait.beginAnew();
      if (isBusy) await siteWait.pass();
      return isBusy;
    };
    host.setsDraftsAside = this.options.borrow === undefined;
    if (loginState && session.isOwn) host.requireSamePerson = () => requireSamePerson(session, loginState);
    if (renewal) host.isSignedOut = (isSuspicious) => renewal.isSignedOut(execution, isSuspicious);
    return execution;
  }

  /**
   * Runs a task; if the site wants a sign-in, a puzzle solved or a wait, sees to that and runs it again. The task must
   * know where to go on from.
   */
  async signedIn<T>(task: () => Promise<T>): Promise<T> {
    const { siteWait } = this;
    for (let waits = 0; ; waits += 1) {
      this.noteProgress();
      siteWait.beginAnew();
      try {
        await siteWait.pass();
        const result = await this.overcomingObstacles(task);
        await siteWait.note('page');
        return result;
      } catch (error) {
        if (!mayBeOfBusySite(error) || !(await siteWait.explainsFailure()) || waits === MOST_WAITS) throw error;
        await this.comeBackLater();
      }
    }
  }

  /** Leaves the page, so that it can neither ask nor send again, and returns when the site's wait is over. */
  async comeBackLater(): Promise<void> {
    await this.dropQueuedWrites();
    if (!this.options.borrow) await this.session.clear();
    await this.siteWait.pass();
  }

  /** A write went through, so a later loss of the login is a new one and earns a new sign-in. */
  noteProgress(): void {
    this.renewal?.reset();
    this.puzzles = 0;
  }

  /** For as long as a sign-in takes, the browser may be led through the site's neighbours. */
  async passing<T>(task: () => Promise<T>): Promise<T> {
    const { session } = this;
    session.isSigningIn = true;
    session.changed.emit();
    try {
      return await task();
    } finally {
      session.isSigningIn = false;
      session.changed.emit();
    }
  }

  /** `widen` is asked for each further origin on which something has to be clicked on the way to the form. */
  async findSignIn(recipe: SignInRecipe, widen?: (origin: string) => Promise<void>): Promise<FoundSignIn> {
    const passed: string[] = [];
    for (;;) {
      try {
        const found = await this.passing(() => findSignIn(this.plainExecution(), recipe));
        return { ...found, origins: [...found.origins, ...passed] };
      } catch (error) {
        const origin = error instanceof StepFailure ? error.details.origin : undefined;
        if (!widen || origin === undefined || passed.includes(origin) || passed.length === MOST_PROVIDERS) throw error;
        await widen(origin);
        passed.push(origin);
      }
    }
  }

  /** Has the owner solve the puzzle that stands in place of the page, unless it passes by itself. */
  async passWall(): Promise<void> {
    const { session } = this;
    const execution = this.plainExecution();
    const { tab } = session;
    session.beginActivity(true);
    const look = async (): Promise<string | undefined> =>
      (await (tab.isOpen ? tab : session.tab).main.call('wall'))?.words;
    const isGone = (words?: string): boolean => words === undefined;
    const words = await waitFor(execution, look, isGone, Math.min(execution.patienceMs, WAITS.puzzle));
    if (words !== undefined) {
      const isOver = (): Promise<boolean> => waitUntilIdle(session).then(look).then(isGone);
      await this.handOver('wall', `The site shows a puzzle that only a person may solve (${quote(words)}).`, isOver);
    }
    await waitUntilIdle(session);
    session.beginActivity(false);
    await this.save();
  }

  async screenshot(): Promise<string | undefined> {
    const login = await unlessClosed(this.session.login());
    learnTokens(this.session.redactor, login);
    return login && screenshot(this.session);
  }

  /** Keeps what the site has changed of the login. True if the saved one is now the session's. */
  async save(): Promise<boolean> {
    const { session, loginState, options } = this;
    if (loginState) return loginState.saveChanges();
    const login = await unlessClosed(session.login());
    learnTokens(session.redactor, login);
    const pass = login && session.mayHoldQueuedWrite ? withStorageOf(undefined, login) : login;
    if (pass && this.hasPass && options.cookieOwner) this.services.logins.passes.set(options.cookieOwner, pass);
    return false;
  }

  /** Puts the site's storage back as it was saved, if a page may have queued a write there. The tab is left blank. */
  async dropQueuedWrites(): Promise<void> {
    const { session, loginState } = this;
    if (!session.mayHoldQueuedWrite) return;
    session.mayHoldQueuedWrite = false;
    if (session.isOwn) return;
    const saved = loginState && (await this.services.logins.saved(loginState.account));
    await session.setLogin(withStorageOf(saved, await session.login()));
  }

  /** After a doubtful ending the session is closed, so that its page can send nothing more. */
  async end(mayReuse: boolean): Promise<void> {
    const { loginState, session } = this;
    this.services.livePages.hideSession(session);
    const isSaved = await unlessClosed(this.save());
    const { wantsWindow, cookieOwner, borrow } = this.options;
    const { warm } = this.services.logins;
    const isSpent = !mayReuse || wantsWindow || borrow !== undefined || session.mayHoldQueuedWrite;
    // The browser remembers an HTTP password, which the owner may change meanwhile.
    if (!isSpent && loginState && isSaved && !loginState.account.sign_in.http_auth)
      warm.keep(loginState.account.id, session, loginState.stamp, session.park());
    else if (!isSpent && !loginState && cookieOwner && !this.hasPass)
      warm.keep(
        cookieOwner,
        session,
        stampOf(undefined),
        session.park().then(() => session.wipe()),
      );
    else await session.close();
  }

  private async overcomingObstacles<T>(task: () => Promise<T>): Promise<T> {
    let obstacle = this.loginState?.mustSignIn ? new SignedOut() : undefined;
    for (;;) {
      try {
        if (obstacle && !(await this.overcome(obstacle))) break;
        return await task();
      } catch (error) {
        // A page whose data was turned away can look as if the login were lost.
        if (!(error instanceof SignedOut) || (mayBeOfBusySite(error) && (await this.siteWait.note('data'))))
          throw error;
        obstacle = error;
      }
    }
    throw obstacle;
  }

  private async overcome(obstacle: SignedOut): Promise<boolean> {
    if (obstacle instanceof DraftSetAside) return true;
    if (obstacle instanceof SignedInElsewhere) {
      await this.loginState?.refresh();
      await this.loginState?.adoptNewerLogin();
      return true;
    }
    if (!(obstacle instanceof WallShown || obstacle instanceof PageReplaced)) return this.renewal?.renew() ?? false;
    this.puzzles += 1;
    if (this.puzzles > MOST_PUZZLES)
      throw new StepFailure('failed', 'The site shows a new puzzle each time that one is solved.');
    if (obstacle instanceof WallShown) await this.passWall();
    return true;
  }

  private async handOver(place: HelpRequest['place'], why: string, isOver: IsOver): Promise<void> {
    const account = this.loginState?.account;
    const subject = { account: account?.name, origins: [this.session.tab.main.origin] };
    await this.ownerHelp.waitForOwner({
      kind: 'takeover',
      why,
      isOver,
      subject,
      place,
      screenshot: await this.screenshot(),
    });
    this.hasPass = true;
  }

  private addressFor(url: string): string {
    const { form_stays, form_url, landing_url } = this.loginState?.account ?? {};
    return form_stays && form_url && landing_url && pageAddress(url) === pageAddress(form_url) ? landing_url : url;
  }
}
