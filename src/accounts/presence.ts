import { filePlaceOf } from '../access/files.js';
import type { Bounds } from '../access/sites.js';
import type { UploadCheck } from '../access/uploads.js';
import type { Home } from '../base/home.js';
import { originOf, pageAddress } from '../base/origin.js';
import type { Settings } from '../base/settings.js';
import { quote } from '../base/text.js';
import { unlessClosed } from '../browser/cdp.js';
import { screenshot } from '../browser/screenshot.js';
import { settle } from '../browser/settle.js';
import type { Sight, Sights } from '../browser/sights.js';
import type { Visit } from '../browser/visit.js';
import type { Values } from '../definition/inputs.js';
import { type Execution, type FilePlace, type Host, newExecution } from '../engine/execution.js';
import { PageReplaced, SignedOut, StepFailure, WallShown } from '../engine/failure.js';
import type { Memory } from '../engine/memory.js';
import { PASSING_MS } from '../engine/puzzles.js';
import { type FoundSignIn, findSignIn } from '../engine/sign-in/opening.js';
import type { IsOver } from '../engine/sign-in/porter.js';
import type { SignInRecipe } from '../engine/sign-in/recipe.js';
import { persist } from '../engine/waiting.js';
import type { Account } from '../store/accounts.js';
import type { Vault } from '../vault/vault.js';
import type { Accounts } from './accounts.js';
import { Attendance, type AttendanceServices, type Need, SettledElsewhere, type Waiter } from './attendance.js';
import { type Logins, learnTokens, stampOf } from './logins.js';
import { Renewal } from './renewal.js';
import { Standing } from './standing.js';

export interface PresenceServices extends AttendanceServices {
  home: Home;
  vault: Vault;
  accounts: Accounts;
  logins: Logins;
  sights: Sights;
  settings(): Settings;
  /** On a worker: its lease is over, so its runs may be another's by now. */
  isCutOff?(): boolean;
}

export interface Purpose {
  account?: Account;
  bounds: Bounds;
  uploadPath: UploadCheck;
  files?: FilePlace;
  wantsWindow: boolean;
  patienceMs?: number;
  memory?: Memory;
  signal?: AbortSignal;
  /** The run or draft under which the owner can watch it. */
  sight?: Pick<Sight, 'id' | 'title'>;
  /** Without one, the owner is not asked for a code or a takeover. */
  waiter?: Waiter;
  /** With no account: whose cookies are kept once the owner has solved a puzzle. */
  passHolder?: string;
  /** Opens a tab that the owner has lent, in place of a browser. */
  borrow?(): Promise<Visit>;
}

const MOST_PUZZLES = 3;
const MOST_PROVIDERS = 3;

const holdWrites: Host['beforeWrite'] = async () => 'hold';

/** Being at a site, as an account or as nobody, and getting past what the site puts in the way. */
export class Presence {
  readonly attendance: Attendance;
  readonly renewal?: Renewal;
  private isPassing = false;
  private hasPass = false;
  private puzzles = 0;

  private constructor(
    readonly services: PresenceServices,
    private readonly purpose: Purpose,
    readonly visit: Visit,
    readonly standing: Standing | undefined,
  ) {
    const { bounds, signal, waiter } = purpose;
    this.attendance = new Attendance(services, visit, waiter);
    this.renewal = standing && new Renewal(this, standing);
    const mayPass = (url: string): boolean =>
      this.isPassing || visit.isTakenOver || (standing?.account.origins.includes(originOf(url) ?? '') ?? false);
    visit.rules = {
      mayConnect: bounds.mayConnect,
      mayLoad: (url) => (mayPass(url) ? bounds.mayPass(url) : bounds.mayLoad(url)),
      credentials: async (origin) =>
        standing?.account.sign_in.http_auth && !standing.account.refusal ? standing.credentialsFor(origin) : undefined,
      isCutOff: services.isCutOff,
      signal,
      replyMs: services.settings().reply_seconds * 1000,
    };
  }

  static async begin(services: PresenceServices, purpose: Purpose): Promise<Presence> {
    const { account, wantsWindow, passHolder = '', sight } = purpose;
    const { logins } = services;
    const pass = account ? undefined : logins.passes.get(passHolder);
    const login = account?.browser === 'managed' ? await logins.saved(account) : pass;
    const visit = await (purpose.borrow?.() ??
      logins.visitWith(account, login, wantsWindow, account?.id ?? passHolder));
    const standing = account && new Standing(services, visit, account, login);
    await standing?.maskSecrets().catch(async (error) => {
      await visit.close();
      throw error;
    });
    if (sight) services.sights.show({ ...sight, visit });
    const presence = new Presence(services, purpose, visit, standing);
    presence.hasPass = pass !== undefined;
    return presence;
  }

  /** For steps that are not to be interrupted, such as a sign-in's own. */
  plainExecution(values: Values = {}, beforeWrite = holdWrites): Execution {
    const { bounds, uploadPath, patienceMs = this.services.settings().step_seconds * 1000 } = this.purpose;
    const files = this.purpose.files ?? filePlaceOf(this.services);
    return newExecution(this.visit, { mayAct: bounds.mayAct, uploadPath, files, beforeWrite }, values, patienceMs);
  }

  execution(values: Values, beforeWrite = holdWrites): Execution {
    const { renewal } = this;
    const execution = { ...this.plainExecution(values, beforeWrite), memory: this.purpose.memory };
    const { host } = execution;
    host.addressFor = (url) => this.addressFor(url);
    host.handOver = (why, isOver) => this.handOver('form', why, isOver);
    if (renewal) host.isSignedOut = (isSuspicious) => renewal.isSignedOut(execution, isSuspicious);
    return execution;
  }

  /** Runs a task; if the site wants a sign-in or a puzzle solved, sees to that and runs it again. The task must know where to go on from. */
  async signedIn<T>(task: () => Promise<T>): Promise<T> {
    this.noteProgress();
    let obstacle = this.standing?.hasLogin === false ? new SignedOut() : undefined;
    for (;;) {
      try {
        if (obstacle && !(await this.overcome(obstacle))) break;
        return await task();
      } catch (error) {
        if (!(error instanceof SignedOut)) throw error;
        obstacle = error;
      }
    }
    throw obstacle;
  }

  /** A write went through, so a later loss of the login is a new one and earns a new sign-in. */
  noteProgress(): void {
    this.renewal?.reset();
    this.puzzles = 0;
  }

  /** For as long as a sign-in takes, the browser may be led through the site's neighbours. */
  async passing<T>(task: () => Promise<T>): Promise<T> {
    this.isPassing = true;
    try {
      return await task();
    } finally {
      this.isPassing = false;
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
    const { visit } = this;
    const execution = this.plainExecution();
    const { tab } = visit;
    visit.beginTurn(true);
    const look = async (): Promise<{ value: string | undefined; isDone: boolean }> => {
      const value = (await (tab.isOpen ? tab : visit.tab).main.call('wall'))?.words;
      return { value, isDone: value === undefined };
    };
    const words = await persist(execution, look, Math.min(execution.patienceMs, PASSING_MS));
    if (words !== undefined) {
      const isOver = (): Promise<boolean> =>
        settle(visit)
          .then(look)
          .then(({ isDone }) => isDone);
      await this.handOver('wall', `The site shows a puzzle that only a person may solve (${quote(words)}).`, isOver);
    }
    await settle(visit);
    visit.beginTurn(false);
    await this.save();
  }

  async screenshot(): Promise<string | undefined> {
    const login = await unlessClosed(this.visit.login());
    learnTokens(this.visit.redactor, login);
    return login && screenshot(this.visit);
  }

  /** Keeps what the site has changed of the login. True if the saved one is now the visit's. */
  async save(): Promise<boolean> {
    const { visit, standing, purpose } = this;
    if (standing) return standing.saveChanges();
    const login = await unlessClosed(visit.login());
    learnTokens(visit.redactor, login);
    if (login && this.hasPass && purpose.passHolder) this.services.logins.passes.set(purpose.passHolder, login);
    return false;
  }

  /** After a doubtful ending the visit is closed, so that its page can send nothing more. */
  async end(mayReuse: boolean): Promise<void> {
    const { standing, visit } = this;
    this.services.sights.hideVisit(visit);
    const isSaved = await unlessClosed(this.save());
    const { wantsWindow, passHolder, borrow } = this.purpose;
    const { warm } = this.services.logins;
    const isSpent = !mayReuse || wantsWindow || borrow !== undefined;
    // The browser remembers an HTTP password, which the owner may change meanwhile.
    if (!isSpent && standing && isSaved && !standing.account.sign_in.http_auth)
      warm.keep(standing.account.id, visit, standing.stamp, visit.park());
    else if (!isSpent && !standing && passHolder && !this.hasPass)
      warm.keep(
        passHolder,
        visit,
        stampOf(undefined),
        visit.park().then(() => visit.wipe()),
      );
    else await visit.close();
  }

  private async overcome(obstacle: SignedOut): Promise<boolean> {
    if (obstacle instanceof SettledElsewhere) {
      await this.standing?.refresh();
      await this.standing?.adoptNewerLogin();
      return true;
    }
    if (!(obstacle instanceof WallShown || obstacle instanceof PageReplaced)) return this.renewal?.renew() ?? false;
    this.puzzles += 1;
    if (this.puzzles > MOST_PUZZLES)
      throw new StepFailure('failed', 'The site shows a new puzzle each time that one is solved.');
    if (obstacle instanceof WallShown) await this.passWall();
    return true;
  }

  private async handOver(place: Need['place'], why: string, isOver: IsOver): Promise<void> {
    const account = this.standing?.account;
    const subject = { account: account?.name, origins: [this.visit.tab.main.origin] };
    await this.attendance.summon({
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
    const { form_stays, form_url, landing_url } = this.standing?.account ?? {};
    return form_stays && form_url && landing_url && pageAddress(url) === pageAddress(form_url) ? landing_url : url;
  }
}
