import type { Sites } from '../access/sites.js';
import { WbtError } from '../base/errors.js';
import { newId } from '../base/ids.js';
import { fingerprint } from '../base/json.js';
import { originOf } from '../base/origin.js';
import { Secret } from '../base/secret.js';
import { suggestion, unique } from '../base/text.js';
import { urlProblem } from '../definition/rules.js';
import { StepFailure } from '../engine/failure.js';
import type { SecretName } from '../engine/host.js';
import type { HeldPages } from '../requests/held-pages.js';
import {
  type Account,
  accountNamed,
  allAccounts,
  changeAccount,
  deleteSecret,
  insertAccount,
  secretNames,
  updateAccount,
} from '../store/accounts.js';
import type { Db } from '../store/database.js';
import { endProvisionalGrants } from '../store/permissions.js';
import type { AccountPlan, BrowserChoice } from '../store/records.js';
import { isSafeForSecrets, type Vault } from '../vault/vault.js';
import { endOfWait } from './site-wait.js';
import { requireTotp } from './totp.js';
import { cautionFor, doubtInWords, MOST_TRIES, objectionToPassword } from './tries.js';

export const SECRET_NAMES = ['username', 'password', 'totp'] as const;
export type StoredSecret = (typeof SECRET_NAMES)[number];
export type GivenSecrets = Partial<Record<StoredSecret, string>>;
const CREDENTIALS: SecretName[] = ['username', 'password'];

export interface AccountSummary {
  name: string;
  origin: string;
  url: string;
  /** All that its sign-in may pass through. */
  origins: string[];
  browser: BrowserChoice;
  state: 'waiting' | 'needs_secrets' | 'signed_in' | 'refused' | 'held_back' | 'signed_out' | 'ready';
  stored: StoredSecret[];
  missing: SecretName[];
  /** The owner signs in, and no stored secret is used. */
  by_hand: boolean;
  refusal?: string;
  /** Why the password is held back although the site has not refused it. */
  doubt?: string;
  /** The end of a wait that the site has asked for. */
  resumes_at?: string;
  signed_in_at?: string;
}

/** The origin that a sign-in address stands for, if a password may be sent there. */
export function signInOrigin(url: string, allowHttp = false, argument = 'url'): string {
  const origin = originOf(url);
  const problem = urlProblem(url);
  if (problem || !origin) throw new WbtError('invalid_arguments', `${argument}: ${problem}`);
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

/** In the owner's own Chrome `by_hand` says only that no secret is needed. One that is stored all the same is meant to be used. */
export function isByHandOnly({ by_hand, browser }: Account): boolean {
  return by_hand && browser === 'managed';
}

export function checkSecrets({ username, password, totp }: GivenSecrets): void {
  if (totp) requireTotp(new Secret(totp));
  if (/^\s+$/.test(username ?? '') || /[\r\n]/.test(`${username}${password}`))
    throw new WbtError('invalid_arguments', 'A user name or password is one line, and not blank. Nothing was stored.');
}

/** A refusal may have been the fault of the old way, but another browser makes no password right. */
function verdictAfter(earlier: Account, { origin, sign_in, by_hand }: AccountPlan): Partial<Account> {
  if (earlier.origin !== origin) return { refusal: null, doubt: null, failed_tries: 0 };
  const isSameWay = by_hand || fingerprint(earlier.sign_in) === fingerprint(sign_in);
  if (isSameWay || earlier.refusal === null) return {};
  return { refusal: null, doubt: earlier.failed_tries < MOST_TRIES ? null : 'The earlier way to sign in has failed.' };
}

export function planOf({ sign_in, origin, origins, browser, by_hand, allow_http }: Account): AccountPlan {
  return { sign_in, origin, origins, browser, by_hand, allow_http };
}

/** Only the owner can get us further: a secret is missing, or the site has refused it. */
export class NeedsSecret extends StepFailure {
  constructor(
    readonly account: Account,
    message: string,
    readonly extra: { screenshot?: string; plan?: AccountPlan; hasUsername?: boolean } = {},
  ) {
    super('failed', message);
  }
}

/** For an account whose stored password the site has refused, or that is held back. */
export function needsPassword(account: Account, screenshot?: string): NeedsSecret {
  const message = `${objectionToPassword(account)}${account.refusal === null ? '' : cautionFor(account)}`;
  return new NeedsSecret(account, message, { screenshot, hasUsername: !account.sign_in.password_only });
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
      if (earlier.browser !== browser) await endProvisionalGrants(db, earlier.id);
      return updateAccount(db, earlier.id, { ...settings, ...verdictAfter(earlier, settings), form_stays: false });
    });
    return this.get(name);
  }

  /** What a sign-in has to ask for. An account that the owner signs in to by hand needs nothing. */
  async missingSecrets(account: Account): Promise<SecretName[]> {
    const stored = await secretNames(this.db, account.id);
    const needed: readonly SecretName[] = account.sign_in.password_only ? ['password'] : CREDENTIALS;
    return account.by_hand ? [] : needed.filter((name) => !stored.includes(name));
  }

  /**
   * A password that the owner gives, or another user name, earns one try, and is used from then on. The password that
   * the site has refused twice earns none.
   */
  async setSecrets(account: Account, given: GivenSecrets): Promise<void> {
    const { db, vault } = this;
    checkSecrets(given);
    const differs = async (name: StoredSecret): Promise<boolean | undefined> => {
      const stored = given[name] ? await vault.release(account, name, account.origin) : undefined;
      return stored && stored.reveal() !== given[name];
    };
    const isOtherPerson = await differs('username');
    const isSpent = account.refusal !== null && account.failed_tries >= MOST_TRIES && !isOtherPerson;
    if (isSpent && (await differs('password')) === false)
      throw new WbtError(
        'conflict',
        'That is the password that the site has refused, and one more wrong try could lock the account. Nothing was stored.',
        `Give another. If you are sure of this one, sign in with it yourself first: "wbt account login ${account.name}".`,
      );
    // The saved login is the earlier person's.
    if (isOtherPerson) await deleteSecret(db, account.id, 'login');
    for (const name of SECRET_NAMES) {
      const value = given[name];
      if (value) await vault.store(account, name, new Secret(value));
    }
    if (!given.password && !given.username) return;
    const isComplete = (await this.missingSecrets({ ...account, by_hand: false })).length === 0;
    await changeAccount(db, account.id, () => ({
      ...((given.password || isOtherPerson) && { refusal: null, doubt: null }),
      ...(isComplete && account.browser === 'managed' && { by_hand: false }),
    }));
  }

  async summaryOf(account: Account): Promise<AccountSummary> {
    const { name, origin, origins, browser, sign_in, signed_in_at, is_signed_in } = account;
    const by_hand = isByHandOnly(account);
    const { refusal, doubt } = by_hand ? { refusal: null, doubt: null } : account;
    const missing = await this.missingSecrets(account);
    const names = await secretNames(this.db, account.id);
    const states: [AccountSummary['state'], unknown][] = [
      ['waiting', (await this.heldPages.anywhereOf(name)).length > 0],
      ['needs_secrets', missing.length > 0],
      ['signed_in', is_signed_in && (browser === 'own' || names.includes('login'))],
      ['refused', refusal],
      ['held_back', doubt],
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
      by_hand,
      refusal: refusal ?? undefined,
      doubt: doubt === null ? undefined : doubtInWords(doubt),
      resumes_at: (await endOfWait(this.db, name))?.toISOString(),
      signed_in_at: signed_in_at?.toISOString(),
    };
  }
}
