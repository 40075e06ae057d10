import { filePlaceOf } from '../access/files.js';
import type { Bounds } from '../access/sites.js';
import type { UploadCheck } from '../access/uploads.js';
import type { Home } from '../base/home.js';
import { originOf, pageAddress } from '../base/origin.js';
import type { Settings } from '../base/settings.js';
import { unlessClosed } from '../browser/cdp.js';
import { screenshot } from '../browser/screenshot.js';
import type { Sight, Sights } from '../browser/sights.js';
import type { Visit } from '../browser/visit.js';
import type { Values } from '../definition/inputs.js';
import { type Execution, type FilePlace, type Host, newExecution } from '../engine/execution.js';
import { SignedOut, StepFailure } from '../engine/failure.js';
import type { Memory } from '../engine/memory.js';
import { completeSignIn, type FoundForm, findSignInForm, type SignInRecipe, SignInRefused } from '../engine/sign-in.js';
import { readSignInPage, signInShown } from '../engine/sign-in-page.js';
import type { Summonses } from '../requests/summons.js';
import { type Account, updateAccount } from '../store/accounts.js';
import type { Db } from '../store/database.js';
import type { Vault } from '../vault/vault.js';
import type { Accounts } from './accounts.js';
import { type Logins, learnTokens, stampOf } from './logins.js';

export interface PresenceServices {
  home: Home;
  db: Db;
  vault: Vault;
  accounts: Accounts;
  logins: Logins;
  sights: Sights;
  summonses: Summonses;
  settings(): Settings;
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
}

/** Only the owner can get us further: a secret is missing, or the site has refused it. */
export class NeedsSecret extends StepFailure {
  constructor(
    readonly account: Account,
    message: string,
  ) {
    super('failed', message);
  }
}

const holdWrites: Host['beforeWrite'] = async () => 'hold';

/** Being at a site, as an account or as nobody: a visit with the saved login, which is renewed when the site drops it. */
export class Presence {
  private hasSignedIn = false;
  private hasTakenOver = false;

  private constructor(
    private readonly services: PresenceServices,
    private readonly purpose: Purpose,
    readonly visit: Visit,
    private account: Account | undefined,
    /** Of the saved login that the visit started from. */
    private stamp: string,
  ) {}

  static async begin(services: PresenceServices, purpose: Purpose): Promise<Presence> {
    const { account, bounds, signal, wantsWindow } = purpose;
    const login = account && (await services.logins.saved(account));
    const password = account && (await services.vault.release(account, 'password', account.origin));
    const visit = await services.logins.visitWith(account, login, wantsWindow);
    visit.rules = { ...bounds, signal, replyMs: services.settings().reply_seconds * 1000 };
    if (password) visit.redactor.add(password);
    learnTokens(visit.redactor, login);
    if (purpose.sight) services.sights.show({ ...purpose.sight, visit });
    return new Presence(services, purpose, visit, account, stampOf(login));
  }

  execution(values: Values, beforeWrite = holdWrites): Execution {
    const { bounds, uploadPath, memory, patienceMs = this.services.settings().step_seconds * 1000 } = this.purpose;
    const files = this.purpose.files ?? filePlaceOf(this.services);
    const host: Host = {
      mayAct: bounds.mayAct,
      uploadPath,
      files,
      beforeWrite,
      addressFor: (url) => this.addressFor(url),
    };
    const execution = { ...newExecution(this.visit, host, values, patienceMs), memory };
    if (this.account) host.isSignedOut = () => this.isSignedOut(execution);
    return execution;
  }

  /** Runs a task; if the site wants a sign-in, signs in and runs it again. The task must know where to go on from. */
  async signedIn<T>(task: () => Promise<T>): Promise<T> {
    this.hasSignedIn = false;
    this.hasTakenOver = false;
    if (this.account && this.stamp === stampOf(undefined)) await this.renew(this.account);
    for (;;) {
      try {
        return await task();
      } catch (error) {
        if (!(error instanceof SignedOut) || !this.account) throw error;
        if (!this.hasSignedIn) await this.renew(this.account);
        else if (!(await this.learnThatFormStays(this.account))) throw error;
      }
    }
  }

  /** A write went through, so a later loss of the login is a new one and earns a new sign-in. */
  noteProgress(): void {
    this.hasSignedIn = false;
  }

  findForm(recipe: SignInRecipe): Promise<FoundForm> {
    return findSignInForm(this.signInExecution(), recipe);
  }

  /** Signs in from nothing, whatever was saved, and keeps the recipe if it works. */
  async signInAfresh(recipe: SignInRecipe): Promise<string> {
    const { account } = this;
    if (!account) throw new Error('There is no account to sign in as.');
    return this.services.logins.turns.take(account.id, async () => {
      await this.visit.setLogin({ cookies: [], origins: [] });
      return this.signIn(await this.services.accounts.get(account.name), recipe);
    });
  }

  async screenshot(): Promise<string | undefined> {
    const login = await unlessClosed(this.visit.login());
    learnTokens(this.visit.redactor, login);
    return login && screenshot(this.visit);
  }

  /** Keeps cookies that the site has rotated, unless someone else has saved a newer login meanwhile. */
  async save(): Promise<boolean> {
    const { account, visit } = this;
    const { logins } = this.services;
    const login = await unlessClosed(visit.login());
    learnTokens(visit.redactor, login);
    if (!account || !login || this.stamp === stampOf(undefined)) return false;
    if (stampOf(login) === this.stamp) return true;
    return logins.turns.take(account.id, async () => {
      if (stampOf(await logins.saved(account)) !== this.stamp) return false;
      await logins.save(account, login);
      this.stamp = stampOf(login);
      return true;
    });
  }

  /** After a doubtful ending the visit is closed, so that its page can send nothing more. */
  async end(mayReuse: boolean): Promise<void> {
    const { account, visit } = this;
    this.services.sights.hideVisit(visit);
    const isSaved = await unlessClosed(this.save());
    const isKept = account && isSaved && mayReuse && !this.purpose.wantsWindow;
    if (isKept && (await unlessClosed(visit.park().then(() => true))))
      await this.services.logins.keepWarm(account, visit, this.stamp);
    else await visit.close();
  }

  private async isSignedOut(execution: Execution): Promise<boolean> {
    try {
      const shown = await signInShown(execution, this.account?.form_url ?? undefined);
      return shown === 'form' || (shown === 'entrance' && !this.hasSignedIn);
    } catch (error) {
      if (!(error instanceof StepFailure)) throw error;
      return false;
    }
  }

  private addressFor(url: string): string {
    const { form_stays, form_url, landing_url } = this.account ?? {};
    return form_stays && form_url && landing_url && pageAddress(url) === pageAddress(form_url) ? landing_url : url;
  }

  /** A WBT may start at the sign-in page. Where that keeps showing its form, it starts where signing in leads instead. */
  private async learnThatFormStays(account: Account): Promise<boolean> {
    const { visit } = this;
    const loads = visit.traffic.since(visit.turn.startedAt).filter(({ isTop }) => isTop);
    const isAskedFor = loads.length === 1 && pageAddress(visit.tab.url) === pageAddress(account.form_url ?? '');
    if (account.form_stays || !isAskedFor || pageAddress(account.landing_url ?? '') === pageAddress(visit.tab.url))
      return false;
    await this.update(account, { form_stays: true });
    return true;
  }

  private renew({ id, name }: Account): Promise<void> {
    const { logins, accounts } = this.services;
    return logins.turns.take(id, async () => {
      const account = await accounts.get(name);
      const saved = await logins.saved(account);
      this.account = account;
      if (saved && stampOf(saved) !== this.stamp && !this.hasTakenOver) {
        // Another run has signed in meanwhile.
        this.hasTakenOver = true;
        this.stamp = stampOf(saved);
        learnTokens(this.visit.redactor, saved);
        return this.visit.setLogin(saved);
      }
      if (account.refusal) throw new NeedsSecret(account, account.refusal);
      try {
        await this.signIn(account, account.sign_in);
      } catch (error) {
        if (!(error instanceof StepFailure) || error.status !== 'broken') throw error;
        // With no form for us and a way to sign out, it was a false alarm.
        const page = saved && (await unlessClosed(readSignInPage(this.signInExecution())));
        if (!page?.canSignOut)
          throw new StepFailure('failed', `The sign-in of "${name}" no longer works. ${error.message}`);
        this.hasSignedIn = true;
      }
    });
  }

  private signInExecution(account?: Account): Execution {
    const execution: Execution = { ...this.execution({}), memory: undefined };
    const secret: Host['secret'] = async (name, origin) => {
      const found = account && (await this.services.vault.release(account, name, origin));
      if (!found) throw new StepFailure('failed', `No ${name} is stored.`);
      return found;
    };
    execution.host = { ...execution.host, secret, isSignedOut: undefined, addressFor: undefined };
    return execution;
  }

  private async signIn(account: Account, recipe: SignInRecipe): Promise<string> {
    const { visit, services } = this;
    const missing = await services.accounts.missingSecrets(account);
    if (missing.length > 0)
      throw new NeedsSecret(account, `The account "${account.name}" has no ${missing.join(' or ')} yet.`);
    const execution = this.signInExecution(account);
    const form = await findSignInForm(execution, recipe);
    try {
      const seen = await completeSignIn(execution, recipe, form);
      const login = await visit.login();
      learnTokens(visit.redactor, login);
      await services.logins.save(account, login);
      this.stamp = stampOf(login);
      this.hasSignedIn = true;
      const [form_url, landing_url] = visit.redactor.clean(
        [form.url, visit.tab.url].map((url) => (originOf(url) ? pageAddress(url) : null)),
      );
      await this.update(account, { sign_in: recipe, form_url, landing_url, refusal: null, signed_in_at: new Date() });
      return visit.redactor.clean(seen);
    } catch (error) {
      if (!(error instanceof SignInRefused)) throw error;
      const refusal = visit.redactor.clean(error.message);
      await this.update(account, { refusal });
      throw new NeedsSecret(account, refusal);
    }
  }

  private async update(account: Account, change: Partial<Account>): Promise<void> {
    await updateAccount(this.services.db, account.id, change);
    this.account = { ...account, ...change };
  }
}
