import type { Sites } from '../access/sites.js';
import { WbtError } from '../base/errors.js';
import { newId } from '../base/ids.js';
import { fingerprint } from '../base/json.js';
import { originOf } from '../base/origin.js';
import type { Secret } from '../base/secret.js';
import { suggestion, unique } from '../base/text.js';
import { urlProblem } from '../definition/rules.js';
import { StepFailure } from '../engine/failure.js';
import type { SecretName } from '../engine/host.js';
import type { HeldPages } from '../requests/held-pages.js';
import {
  type Account,
  accountNamed,
  allAccounts,
  deleteSecret,
  insertAccount,
  secretNames,
  updateAccount,
} from '../store/accounts.js';
import type { Db } from '../store/database.js';
import { endProvisionalGrants } from '../store/permissions.js';
import type { AccountPlan, BrowserChoice } from '../store/records.js';
import { isSafeForSecrets, type Vault } from '../vault/vault.js';
import { requireTotp } from './totp.js';

export const SECRET_NAMES = ['username', 'password', 'totp'] as const;
export type StoredSecret = (typeof SECRET_NAMES)[number];
const CREDENTIALS: SecretName[] = ['username', 'password'];

export interface AccountSummary {
  name: string;
  origin: string;
  url: string;
  /** All that its sign-in may pass through. */
  origins: string[];
  browser: BrowserChoice;
  state: 'waiting' | 'needs_secrets' | 'signed_in' | 'refused' | 'signed_out' | 'ready';
  stored: StoredSecret[];
  missing: SecretName[];
  refusal?: string;
  signed_in_at?: string;
}

/** The origin that a sign-in address stands for, if a password may be sent there. */
export function signInOrigin(url: string, allowHttp = false): string {
  const origin = originOf(url);
  const problem = urlProblem(url);
  if (problem || !origin) throw new WbtError('invalid_arguments', `url: ${problem}`);
  if (isSafeForSecrets({ origin, allow_http: allowHttp })) return origin;
  const next = `Use its https:// address. If it has none, the owner can run "wbt account add NAME --url ${url} --allow-http".`;
  throw new WbtError('forbidden', `${origin} is not encrypted, so a password could be read on its way there.`, next);
}

/** The origin of the site itself. With single sign-on, the password goes to another. */
export function siteOf({ sign_in }: Pick<Account, 'sign_in'>): string {
  return originOf(sign_in.url) ?? '';
}

/** Where a WBT may act as this account: at the site and where signing in leads, but not at its provider. */
export function homesOf(account: Account): string[] {
  const landing = originOf(account.landing_url ?? '');
  return unique([siteOf(account), ...account.origins.filter((origin) => origin === landing)]);
}

export function planOf({ sign_in, origin, origins, browser, by_hand, allow_http }: Account): AccountPlan {
  return { sign_in, origin, origins, browser, by_hand, allow_http };
}

/** Only the owner can get us further: a secret is missing, or the site has refused it. */
export class NeedsSecret extends StepFailure {
  constructor(
    readonly account: Account,
    message: string,
    readonly extra: { screenshot?: string; plan?: AccountPlan } = {},
  ) {
    super('failed', message);
  }
}

/** One login at one site, and its secrets. */
export class Accounts {
  constructor(
    private readonly db: Db,
    private readonly vault: Vault,
    private readonly sites: Sites,
    private readonly heldPages: HeldPages,
  ) {}

  find(name: string): Promise<Account | undefined> {
    return accountNamed(this.db, name);
  }

  all(): Promise<Account[]> {
    return allAccounts(this.db);
  }

  async get(name: string): Promise<Account> {
    const account = await this.find(name);
    if (account) return account;
    const guess = suggestion(
      name,
      (await this.all()).map((other) => other.name),
    );
    throw new WbtError(
      'not_found',
      `There is no account "${name}".${guess}`,
      `The owner adds it with "wbt account add ${name} --url SIGN_IN_URL".`,
    );
  }

  /** Adds an account, or changes how it signs in. Secrets that were for another origin are dropped. */
  async put(name: string, plan: AccountPlan): Promise<Account> {
    const { sign_in, allow_http = false, browser = 'managed', by_hand = false } = plan;
    const site = signInOrigin(sign_in.url, allow_http);
    const origin = signInOrigin(plan.origin, allow_http);
    const origins = unique([site, origin, ...plan.origins]);
    await this.sites.refuseForbidden(origins);
    const earlier = await this.find(name);
    if (earlier && siteOf(earlier) !== site) {
      const next = `Choose another name, or run "wbt account remove ${name}" first.`;
      throw new WbtError('conflict', `The account "${name}" exists, for ${siteOf(earlier)}.`, next);
    }
    const settings = { sign_in, origin, origins, allow_http, browser, by_hand };
    await this.db.transaction(async (db) => {
      if (!earlier) return insertAccount(db, { id: newId('acc'), name, ...settings });
      if (earlier.origin !== origin)
        for (const secret of await secretNames(db, earlier.id)) await deleteSecret(db, earlier.id, secret);
      // A refusal may have been the fault of the way, but another browser makes no password right.
      const isSameWay = earlier.origin === origin && fingerprint(earlier.sign_in) === fingerprint(sign_in);
      if (earlier.browser !== browser) await endProvisionalGrants(db, earlier.id);
      return updateAccount(db, earlier.id, {
        ...settings,
        refusal: isSameWay ? earlier.refusal : null,
        form_stays: false,
      });
    });
    return this.get(name);
  }

  /** What a sign-in has to ask for. An account that the owner signs in to by hand needs nothing. */
  async missingSecrets(account: Account): Promise<SecretName[]> {
    const stored = await secretNames(this.db, account.id);
    const needed: readonly SecretName[] = account.sign_in.password_only ? ['password'] : CREDENTIALS;
    return account.by_hand ? [] : needed.filter((name) => !stored.includes(name));
  }

  async setSecret(account: Account, name: StoredSecret, secret: Secret): Promise<void> {
    if (name === 'totp') requireTotp(secret);
    const earlier = name === 'username' ? await this.vault.release(account, name, account.origin) : undefined;
    // The saved login is the earlier person's.
    if (earlier && earlier.reveal() !== secret.reveal()) await deleteSecret(this.db, account.id, 'login');
    await this.vault.store(account, name, secret);
    await updateAccount(this.db, account.id, { refusal: null });
  }

  async summaryOf(account: Account): Promise<AccountSummary> {
    const { name, origin, origins, browser, sign_in, refusal, signed_in_at, is_signed_in } = account;
    const missing = await this.missingSecrets(account);
    const names = await secretNames(this.db, account.id);
    const states: [AccountSummary['state'], unknown][] = [
      ['waiting', (await this.heldPages.anywhereOf(name)).length > 0],
      ['needs_secrets', missing.length > 0],
      ['signed_in', is_signed_in && (browser === 'own' || names.includes('login'))],
      ['refused', refusal],
      ['signed_out', signed_in_at],
    ];
    return {
      name,
      origin,
      origins,
      url: sign_in.url,
      browser,
      state: states.find(([, holds]) => holds)?.[0] ?? 'ready',
      stored: SECRET_NAMES.filter((secret) => names.includes(secret)),
      missing,
      refusal: refusal ?? undefined,
      signed_in_at: signed_in_at?.toISOString(),
    };
  }
}
