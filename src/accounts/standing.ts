import type { Secret } from '../base/secret.js';
import { unlessClosed } from '../browser/cdp.js';
import type { Login, Visit } from '../browser/visit.js';
import { type Account, updateAccount } from '../store/accounts.js';
import { learnTokens, stampOf } from './logins.js';
import type { PresenceServices } from './presence.js';
import { seedOf } from './totp.js';

/** An account as one visit holds it: its row, and which saved login the visit's own comes from. */
export class Standing {
  stamp: string;

  constructor(
    private readonly services: PresenceServices,
    private readonly visit: Visit,
    public account: Account,
    login: Login | undefined,
  ) {
    this.stamp = stampOf(login);
    learnTokens(visit.redactor, login);
  }

  /** The owner's own Chrome keeps its logins itself. */
  get hasLogin(): boolean {
    return this.visit.isOwn || this.stamp !== stampOf(undefined);
  }

  async maskSecrets(): Promise<void> {
    const { account, visit } = this;
    const { vault } = this.services;
    const [password, totp] = await Promise.all([
      vault.release(account, 'password', account.origin),
      vault.release(account, 'totp', account.origin),
    ]);
    if (password) visit.redactor.add(password);
    if (totp) visit.redactor.add(seedOf(totp));
  }

  async credentialsFor(origin: string): Promise<{ username: Secret; password: Secret } | undefined> {
    const { account } = this;
    const { vault } = this.services;
    if (origin !== account.origin) return undefined;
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

  /** Takes up the saved login, if someone else has saved one since the visit's own. */
  async adoptNewerLogin(): Promise<boolean> {
    const { visit } = this;
    const saved = visit.isOwn ? undefined : await this.services.logins.saved(this.account);
    if (!saved || stampOf(saved) === this.stamp) return false;
    this.stamp = stampOf(saved);
    learnTokens(visit.redactor, saved);
    await visit.setLogin(saved);
    return true;
  }

  async saveNewLogin(): Promise<void> {
    const { logins } = this.services;
    const login = await this.visit.login();
    learnTokens(this.visit.redactor, login);
    if (!this.visit.isOwn) await logins.saves.take(this.account.id, () => this.store(login));
  }

  /** Keeps cookies that the site has rotated, unless someone else has saved a newer login meanwhile. */
  async saveChanges(): Promise<boolean> {
    const { account, visit } = this;
    const { logins } = this.services;
    const login = await unlessClosed(visit.login());
    learnTokens(visit.redactor, login);
    if (!login || visit.isOwn || !this.hasLogin) return false;
    if (stampOf(login) === this.stamp) return true;
    return logins.saves.take(account.id, async () => {
      const isLatest = stampOf(await logins.saved(account)) === this.stamp;
      if (isLatest) await this.store(login);
      return isLatest;
    });
  }

  private async store(login: Login): Promise<void> {
    await this.services.logins.save(this.account, login);
    this.stamp = stampOf(login);
  }
}
