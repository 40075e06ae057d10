import type { Secret } from '../../base/secret.js';
import { StepFailure } from '../failure.js';

/** Says whether there is still a reason to wait. It is asked again and again. */
export type IsOver = () => Promise<boolean>;

/**
 * What became of a form with a password or a code. `uncounted`: it was not sent, not looked at, or right. `cleared`: it
 * failed for something other than its password. `unclear`: it failed, and the password may be why.
 */
export type TryFate = 'uncounted' | 'cleared' | 'unclear';

/** What a sign-in is handed by whoever keeps the account: its only way to the vault and to the owner. */
export interface SignInHost {
  /** The one origin that the password is for. */
  passwordOrigin: string;
  has(name: 'username' | 'password'): boolean;
  /** Why the owner must give a password that is stored. */
  objection: string | undefined;
  /** A warning for the owner, with a space before it, once a further wrong try could lock the account. */
  caution: string;
  /** Counts a try that is about to be made without the stored password, which counts itself when it is released. */
  countTry(): Promise<void>;
  settleTry(fate: TryFate, seen: string): Promise<void>;
  /** The site has not taken the last code. */
  noteWrongCode(seen: string): Promise<void>;
  /** A digest of the cookies and storage, which a site changes when it lets someone in. */
  loginStamp(): Promise<string>;
  /** Whether a form that the browser has filled in may be sent. */
  mayUseAutofill: boolean;
  /** Gives a function that loads the site anew if the owner has meanwhile signed in from another tab. */
  followOtherTabs(): () => Promise<void>;
  /** Whether an origin is the site itself, and not its provider. */
  isHome(origin: string): Promise<boolean>;
  /** A code that has not been used, if a TOTP secret is stored and a try is left. It may have to wait for the next. */
  totp(): Promise<Secret | undefined>;
  /** Undefined when the page has stopped asking meanwhile. */
  askForCode(why: string, isOver: IsOver): Promise<Secret | undefined>;
  /** Returns once the owner has confirmed that the sign-in may go on there. */
  confirm(origin: string): Promise<void>;
  /** True when the owner has said that they have finished, false when the page has shown it. */
  handOver(why: string, isOver: IsOver): Promise<boolean>;
}

/** The credentials went out, and did not get us in. They must not be tried again unchanged. */
export class SignInRefused extends StepFailure {
  constructor(message: string) {
    super('failed', message);
  }
}

/** The sign-in lets no browser in that a program steers, whatever the password and whoever types it. */
export class BrowserTurnedAway extends StepFailure {
  constructor(advice = '') {
    super(
      'failed',
      `The sign-in does not let WBT's browser in, even by hand. Your own Chrome can be used instead. ${advice}`.trim(),
    );
  }
}

/** The password is asked for on another origin than the one that it was stored for. */
export class PasswordElsewhere extends StepFailure {
  constructor(
    readonly origin: string,
    passwordOrigin: string,
  ) {
    super(
      'broken',
      `The sign-in led to a form of ${origin}, which was given nothing: the password is for ${passwordOrigin} alone.`,
    );
  }
}
