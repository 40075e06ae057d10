import { pageAddress } from '../base/origin.js';
import type { Execution } from '../engine/execution.js';
import { StepFailure } from '../engine/failure.js';
import { NeedsSecret, needsPassword } from './accounts.js';
import type { LoginState } from './login-state.js';
import { AccountSignIn, PasswordReplaced, type SignInContext, type SignInOptions } from './sign-in.js';
import { signOfLoss, unauthorized } from './signed-out.js';
import { objectionToPassword } from './tries.js';

/**
 * How far the remedies for a lost login have gone, mildest first:
 * another's login was taken up; the sign-in page asked for nothing; a sign-in was made; it was carried on where the site asked again.
 */
type Remedy = 'none' | 'adopted' | 'looked' | 'signed_in' | 'continued';

/** Notices that the site has dropped a login, and gets a new one with as little trouble to the owner as will do. */
export class LoginRenewal {
  private remedy: Remedy = 'none';

  constructor(
    private readonly context: SignInContext,
    private readonly loginState: LoginState,
  ) {}

  /** Treats the next lost login as a new one, for which every remedy is tried again. */
  reset(): void {
    this.remedy = 'none';
  }

  async isSignedOut(execution: Execution, isSuspicious: boolean): Promise<boolean> {
    const { account } = this.loginState;
    const habitual = this.context.services.logins.habitualRefusals(account);
    const isFresh = this.remedy === 'signed_in' || this.remedy === 'continued';
    if (isFresh) for (const url of unauthorized(execution.session)) habitual.add(url);
    const sign = await signOfLoss(execution, account, isSuspicious, habitual);
    return sign === 'form' || (sign !== undefined && !isFresh && (sign === 'hint' || this.remedy !== 'looked'));
  }

  /** False when every remedy has been tried. */
  async renew(): Promise<boolean> {
    if (this.remedy === 'continued') return false;
    if (this.remedy !== 'none' && this.remedy !== 'adopted' && (await this.learnThatFormStays())) return true;
    await this.inTurn(() => this.nextRemedy());
    return true;
  }

  /** Signs in from nothing, whatever was saved. */
  async signInAfresh(options: SignInOptions): Promise<void> {
    const { context } = this;
    await this.inTurn(async () => {
      await context.session.setLogin({ cookies: [], origins: [] });
      await this.signIn({ ...options, mayBeSignedIn: context.session.isOwn });
    });
  }

  private inTurn(task: () => Promise<void>): Promise<void> {
    const { context, loginState } = this;
    const { id, name } = loginState.account;
    return context.ownerHelp.inTurn(
      name,
      (hold) => context.services.logins.signIns.run(id, hold),
      () => loginState.refresh().then(task),
    );
  }

  private async nextRemedy(): Promise<void> {
    const { context, loginState, remedy } = this;
    if (remedy === 'none' && (await loginState.adoptNewerLogin()) && !loginState.mustSignIn) {
      this.remedy = 'adopted';
      return;
    }
    if (remedy === 'signed_in' || (remedy === 'looked' && context.session.isOwn)) {
      await loginState.tries.doubtSuccess();
      await this.signIn({ isContinued: true });
      this.remedy = 'continued';
      return;
    }
    await loginState.update({ is_signed_in: false });
    const isHeldBack = objectionToPassword(loginState.account) !== undefined;
    if (isHeldBack && !loginState.account.by_hand) throw needsPassword(loginState.account);
    // A page can look signed in on the strength of a token that has run out.
    if (remedy === 'looked') await context.session.setLogin({ cookies: [], origins: [] });
    await this.signIn({ mayBeSignedIn: loginState.hasLogin && remedy !== 'looked', isByHand: isHeldBack });
    if (remedy === 'looked') this.remedy = 'signed_in';
  }

  private async signIn(options: SignInOptions): Promise<void> {
    const { context, loginState } = this;
    const { name } = loginState.account;
    const missing = options.isByHand ? [] : await context.services.accounts.missingSecrets(loginState.account);
    // An earlier sign-in may have been told to wait while this one stood in line.
    if (!options.isByHand) await context.siteWait.pass();
    if (missing.length > 0)
      throw new NeedsSecret(loginState.account, `The account "${name}" has no ${missing.join(' or ')} yet.`);
    try {
      const hasActed = await context.passing(() => new AccountSignIn(context, loginState, options).perform());
      this.remedy = hasActed ? 'signed_in' : 'looked';
    } catch (error) {
      if (error instanceof PasswordReplaced) return loginState.refresh().then(() => this.signIn(options));
      // What is broken here is the account, and no step of the WBT.
      if (options.isTrial || !(error instanceof StepFailure) || error.status !== 'broken') throw error;
      throw new StepFailure('failed', `The sign-in of "${name}" no longer works. ${error.message}`);
    }
  }

  /** A WBT may start at the sign-in page. Where that keeps showing its form, it starts where signing in leads instead. */
  private async learnThatFormStays(): Promise<boolean> {
    const { session } = this.context;
    const { form_stays, form_url, landing_url } = this.loginState.account;
    const here = pageAddress(session.tab.url);
    const loads = session.stepTraffic.filter(({ isTop }) => isTop);
    if (
      form_stays ||
      loads.length !== 1 ||
      here !== pageAddress(form_url ?? '') ||
      here === pageAddress(landing_url ?? '')
    )
      return false;
    await this.loginState.update({ form_stays: true });
    return true;
  }
}
