import { pageAddress } from '../base/origin.js';
import type { Execution } from '../engine/execution.js';
import { StepFailure } from '../engine/failure.js';
import { NeedsSecret } from './accounts.js';
import type { Presence } from './presence.js';
import { signOfLoss, unauthorized } from './signed-out.js';
import { type SignInOptions, Signing } from './signing.js';
import type { Standing } from './standing.js';

/**
 * How far the remedies for a lost login have gone, mildest first:
 * another's login was taken up; the sign-in page asked for nothing; a sign-in was made; it was carried on where the site asked again.
 */
type Remedy = 'none' | 'adopted' | 'looked' | 'signed_in' | 'continued';

/** Notices that the site has dropped a login, and gets a new one with as little trouble to the owner as will do. */
export class Renewal {
  private remedy: Remedy = 'none';

  constructor(
    private readonly presence: Presence,
    private readonly standing: Standing,
  ) {}

  /** Whatever happens from here on is a new loss, and earns every remedy again. */
  reset(): void {
    this.remedy = 'none';
  }

  async isSignedOut(execution: Execution, isSuspicious: boolean): Promise<boolean> {
    const { account } = this.standing;
    const habitual = this.presence.services.logins.habitualRefusals(account);
    const isFresh = this.remedy === 'signed_in' || this.remedy === 'continued';
    if (isFresh) for (const url of unauthorized(execution.visit)) habitual.add(url);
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

  /** Signs in from nothing, whatever was saved. `isInTurn` is false for the owner, who does not queue behind a wait for the owner. */
  async signInAfresh(options: SignInOptions, isInTurn: boolean): Promise<void> {
    const { presence, standing } = this;
    const signIn = async (): Promise<void> => {
      await presence.visit.setLogin({ cookies: [], origins: [] });
      await this.signIn({ ...options, mayBeSignedIn: presence.visit.isOwn });
    };
    await (isInTurn ? this.inTurn(signIn) : standing.refresh().then(signIn));
  }

  private inTurn(task: () => Promise<void>): Promise<void> {
    const { presence, standing } = this;
    const { id, name } = standing.account;
    return presence.attendance.inTurn(
      name,
      (hold) => presence.services.logins.signIns.take(id, hold),
      () => standing.refresh().then(task),
    );
  }

  private async nextRemedy(): Promise<void> {
    const { presence, standing, remedy } = this;
    if (remedy === 'none' && (await standing.adoptNewerLogin())) {
      this.remedy = 'adopted';
      return;
    }
    if (remedy === 'signed_in' || (remedy === 'looked' && presence.visit.isOwn)) {
      await this.signIn({ isContinued: true });
      this.remedy = 'continued';
      return;
    }
    await standing.update({ is_signed_in: false });
    const { refusal, by_hand } = standing.account;
    if (refusal && !by_hand) throw new NeedsSecret(standing.account, refusal);
    // A page can look signed in on the strength of a token that has run out.
    if (remedy === 'looked') await presence.visit.setLogin({ cookies: [], origins: [] });
    await this.signIn({ mayBeSignedIn: standing.hasLogin && remedy !== 'looked', isByHand: refusal !== null });
    if (remedy === 'looked') this.remedy = 'signed_in';
  }

  private async signIn(options: SignInOptions): Promise<void> {
    const { presence, standing } = this;
    const { name } = standing.account;
    const missing = options.isByHand ? [] : await presence.services.accounts.missingSecrets(standing.account);
    if (missing.length > 0)
      throw new NeedsSecret(standing.account, `The account "${name}" has no ${missing.join(' or ')} yet.`);
    try {
      const hasActed = await presence.passing(() => new Signing(presence, standing, options).perform());
      this.remedy = hasActed ? 'signed_in' : 'looked';
    } catch (error) {
      // What is broken here is the account, and no step of the WBT.
      if (options.isTrial || !(error instanceof StepFailure) || error.status !== 'broken') throw error;
      throw new StepFailure('failed', `The sign-in of "${name}" no longer works. ${error.message}`);
    }
  }

  /** A WBT may start at the sign-in page. Where that keeps showing its form, it starts where signing in leads instead. */
  private async learnThatFormStays(): Promise<boolean> {
    const { visit } = this.presence;
    const { form_stays, form_url, landing_url } = this.standing.account;
    const here = pageAddress(visit.tab.url);
    const loads = visit.traffic.since(visit.turn.startedAt).filter(({ isTop }) => isTop);
    if (
      form_stays ||
      loads.length !== 1 ||
      here !== pageAddress(form_url ?? '') ||
      here === pageAddress(landing_url ?? '')
    )
      return false;
    await this.standing.update({ form_stays: true });
    return true;
  }
}
