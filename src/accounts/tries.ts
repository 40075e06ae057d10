import { type Account, changeAccount } from '../store/accounts.js';
import type { Db } from '../store/database.js';

/**
 * Many sites lock an account at the third wrong try in a row, so WBT makes no more than two of its own accord. A try is
 * counted on disk before it goes out, and taken back only once it is seen to have been no wrong one.
 */
export const MOST_TRIES = 2;

const CUT_OFF = 'The sign-in did not come to an end.';

export function doubtInWords(seen: string): string {
  return `${seen} The password is not known to be wrong, but WBT holds it back: one more wrong try could lock the account.`;
}

/** Why the stored password is not sent, if it is not. */
export function objectionToPassword({ refusal, doubt }: Account): string | undefined {
  if (refusal !== null) return refusal;
  return doubt === null ? undefined : doubtInWords(doubt);
}

/** A sentence for whoever is asked for the next try, with a space before it. */
export function cautionFor({ failed_tries }: Account): string {
  if (failed_tries < MOST_TRIES) return '';
  return ` ${failed_tries} tries in a row have failed, and many sites lock an account at the third, so check the next one well.`;
}

/** Keeps an account's count of failed tries, which all its sessions share, on every worker and across restarts. */
export class Tries {
  private beforeSuccess?: Pick<Account, 'failed_tries' | 'doubt'>;

  constructor(
    private readonly db: Db,
    private readonly holder: { account: Account },
  ) {}

  /** Whether a secret that nobody has just given may be tried: a code that WBT makes, or what Chrome has filled in. */
  get mayGuess(): boolean {
    return this.holder.account.failed_tries < MOST_TRIES;
  }

  /** False if the password must not be sent. `isNewWay` passes over a refusal, which may have been the old way's fault. */
  async countPassword(isNewWay: boolean): Promise<boolean> {
    let isAllowed = false;
    await this.change(({ refusal, doubt, failed_tries }) => {
      isAllowed = doubt === null && (refusal === null || (isNewWay && failed_tries < MOST_TRIES));
      if (!isAllowed) return undefined;
      return { failed_tries: failed_tries + 1, doubt: failed_tries + 1 < MOST_TRIES ? null : CUT_OFF };
    });
    return isAllowed;
  }

  countOther(): Promise<void> {
    return this.change(({ failed_tries }) => ({ failed_tries: failed_tries + 1 }));
  }

  /** The try did not go out, was not looked at, or was right. */
  takeBack(): Promise<void> {
    return this.change(({ failed_tries }) => ({ failed_tries: Math.max(0, failed_tries - 1), doubt: null }));
  }

  /** The try has failed, and not for its password. */
  clearPassword(): Promise<void> {
    return this.change(() => ({ doubt: null }));
  }

  /** The try has failed, and the site has not shown why. */
  noteUnclear(seen: string): Promise<void> {
    return this.change(({ doubt }) => (doubt === null ? undefined : { doubt: seen }));
  }

  noteSuccess(): Promise<void> {
    return this.change(({ failed_tries, doubt }) => {
      this.beforeSuccess = { failed_tries, doubt };
      return { failed_tries: 0, doubt: null };
    });
  }

  /** The site asks again at once, so what looked like a way in may have been a refusal. */
  async doubtSuccess(): Promise<void> {
    const { beforeSuccess } = this;
    if (beforeSuccess) await this.change(() => beforeSuccess);
  }

  private async change(changeOf: (account: Account) => Partial<Account> | undefined): Promise<void> {
    this.holder.account = (await changeAccount(this.db, this.holder.account.id, changeOf)) ?? this.holder.account;
  }
}
