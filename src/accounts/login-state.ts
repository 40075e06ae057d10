import type { Secret } from '../base/secret.js';
import { unlessClosed } from '../browser/cdp.js';
import type { Login } from '../browser/login.js';
import type { Session } from '../browser/session.js';
import { type Account, updateAccount } from '../store/accounts.js';
import { learnTokens, stampOf, withStorageOf } from './logins.js';
import type { AccountSessionServices } from './services.js';
import { seedOf } from './totp.js';
import { Tries } from './tries.js';

/** Keeps one session's cookies and storage in step with the account's saved login, which other sessions change too. */
export class LoginState {
  stamp: string;
  readonly tries: Tries;
  /** The site has let the password pass HTTP authentication in this session. */
  answersChallenges = false;

  constructor(
    private readonly services: AccountSessionServices,
    private readonly session: Session,
    public account: Account,
    login: Login | undefined,
  ) {
    this.stamp = stampOf(login);
    this.tries = new Tries(services.db, this);
    learnTokens(session.redactor, login);
  }

  /** The owner's own Chrome keeps its logins itself. */
  get hasLogin(): boolean {
    return this.session.isOwn || this.stamp !== stampOf(undefined);
  }

  /** With HTTP authentication each session sends the password, so each begins with a sign-in, one at a time. */
  get mustSignIn(): boolean {
    const { account, session } = this;
    return !this.hasLogin || (account.sign_in.http_auth === true && !this.answersChallenges && !session.isOwn);
  }

  async maskSecrets(): Promise<void> {
    const { account, session } = this;
    const { vault } = this.services;
    const [username, password, totp] = await Promise.all([
      vault.release(account, 'username', account.origin),
      vault.release(account, 'password', account.origin),
      vault.release(account, 'totp', account.origin),
    ]);
    if (username) session.redactor.notePublic(username.reveal());
    if (password) session.redactor.add(password);
    if (totp) session.redactor.addKey(seedOf(totp));
  }

  async credentialsFor(origin: string): Promise<{ username: Secret; password: Secret } | undefined> {
    const { account } = this;
    const { vault } = this.services;
    if (origin !== account.origin || !this.answersChallenges) return undefined;
    const username = await vault.release(account, 'username', origin);
    const password = await vault.release(account, 'password', origin);
    return username && password && { username, password };
  }

  async refresh(): Promise<void> {
    this.account = await this.services.accounts.get(this.account.name);
  }

  async update(change: Partial<Account>): Promise<void> {
    await updateAccount(this.services.db, this.account.id, change);
    this.account = { ...this.account, ...change };
  }

  /** Takes up the saved login, if someone else has saved one since the session's own. */
  async adoptNewerLogin(): Promise<boolean> {
    const { session } = this;
    const saved = session.isOwn ? undefined : await this.services.logins.saved(this.account);
    if (!saved || stampOf(saved) === this.stamp) return false;
    this.stamp = stampOf(saved);
    learnTokens(session.redactor, saved);
    await session.setLogin(saved);
    return true;
  }

  async saveNewLogin(): Promise<void> {
    const { logins } = this.services;
    const login = await this.session.login();
    learnTokens(this.session.redactor, login);
    if (!this.session.isOwn) await logins.saves.run(this.account.id, () => this.store(login));
  }

  /** Keeps cookies that the site has rotated, unless someone else has saved a newer login meanwhile. */
  async saveChanges(): Promise<boolean> {
    const { account, session } = this;
    const { logins } = this.services;
    const login = await unlessClosed(session.login());
    learnTokens(session.redactor, login);
    if (!login || session.isOwn || !this.hasLogin) return false;
    if (stampOf(login) === this.stamp) return true;
    return logins.saves.run(account.id, async () => {
      const saved = await logins.saved(account);
      const isLatest = stampOf(saved) === this.stamp;
      if (isLatest) await this.store(session.mayHoldQueuedWrite ? withStorageOf(saved, login) : login);
      return isLatest;
    });
  }

  private async store(login: Login): Promise<void> {
    await this.services.logins.save(this.account, login);
    this.stamp = stampOf(login);
  }
}
