import type { Secret } from '../../base/secret.js';
import { StepFailure } from '../failure.js';

/** Says whether there is still a reason to wait. It is asked again and again. */
export type IsOver = () => Promise<boolean>;

/** What a sign-in is handed by whoever keeps the account: its only way to the vault and to the owner. */
export interface SignInHost {
  /** The one origin that the password is for. */
  passwordOrigin: string;
  has(name: 'username' | 'password'): boolean;
  /** Whether a form that the browser has filled in may be sent. */
  mayUseAutofill: boolean;
  /** Gives a function that loads the site anew if the owner has meanwhile signed in from another tab. */
  followOtherTabs(): () => Promise<void>;
  /** Whether an origin is the site itself, and not its provider. */
  isHome(origin: string): Promise<boolean>;
  /** A code that has not been used, if a TOTP secret is stored. It may have to wait for the next. */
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
