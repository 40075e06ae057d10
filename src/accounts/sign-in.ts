import { originOf, pageAddress } from '../base/origin.js';
import type { Secret } from '../base/secret.js';
import { unique } from '../base/text.js';
import type { Session } from '../browser/session.js';
import { isReading } from '../decide/request-parts.js';
import { isBusyStatus } from '../decide/retry-after.js';
import type { Execution } from '../engine/execution.js';
import { asFailure, SignedOut, StepFailure } from '../engine/failure.js';
import { offOrigin } from '../engine/frames.js';
import type { SecretName } from '../engine/host.js';
import { SignInFlow } from '../engine/sign-in/flow.js';
import {
  BrowserTurnedAway,
  type IsOver,
  PasswordElsewhere,
  type SignInHost,
  SignInRefused,
  type TryFate,
} from '../engine/sign-in/host.js';
import { openSignIn } from '../engine/sign-in/opening.js';
import type { SignInRecipe } from '../engine/sign-in/recipe.js';
import { secretNames } from '../store/accounts.js';
import { isSafeForSecrets } from '../vault/vault.js';
import { isByHandOnly, NeedsSecret, needsPassword, planOf, siteOf } from './accounts.js';
import type { LoginState } from './login-state.js';
import { stampOf, tokensStampOf } from './logins.js';
import type { HelpRequest, OwnerHelp } from './owner-help.js';
import type { AccountSessionServices } from './services.js';
import type { SiteWait } from './site-wait.js';
import { nextCode } from './totp.js';
import { cautionFor, objectionToPassword } from './tries.js';

const OWN_DOING_MS = 1500;

/** What a sign-in needs of the account's session. */
export interface SignInContext {
  readonly services: AccountSessionServices;
  readonly session: Session;
  readonly ownerHelp: OwnerHelp;
  readonly siteWait: SiteWait;
  plainExecution(): Execution;
  passing<T>(task: () => Promise<T>): Promise<T>;
  screenshot(): Promise<string | undefined>;
}

export interface SignInOptions {
  recipe?: SignInRecipe;
  /** A page that asks for nothing shows that the login is good. */
  mayBeSignedIn?: boolean;
  /** A form that is not found is reported, so that the recipe can be mended, and is not left to the owner. */
  isTrial?: boolean;
  /** No stored secret is used. */
  isByHand?: boolean;
  /** It goes on from the page that is open, and gives no password: that has just been given. */
  isContinued?: boolean;
}

/** The site has refused a password that the owner has replaced meanwhile. */
export class PasswordReplaced extends SignedOut {
  constructor() {
    super('The password was changed while the earlier one was being tried.');
  }
}

/** One sign-in to an account. It gives the sign-in pages the vault's secrets and the owner's codes, each only to its origin. */
export class AccountSignIn implements SignInHost {
  private stored: string[] = [];
  private sentPassword?: Secret;
  /** A try has been counted, and not yet settled. */
  private isCounted = false;
  private readonly execution: Execution;

  constructor(
    private readonly context: SignInContext,
    private readonly loginState: LoginState,
    private readonly options: SignInOptions,
  ) {
    const plain = context.plainExecution();
    const mayAct = async (origin: string): Promise<boolean> =>
      loginState.account.origins.includes(origin) || plain.host.mayAct(origin);
    this.execution = { ...plain, host: { ...plain.host, mayAct, secret: (name, origin) => this.secret(name, origin) } };
  }

  get passwordOrigin(): string {
    return this.loginState.account.origin;
  }

  has(name: 'username' | 'password'): boolean {
    const isHeldBack = name === 'password' && this.objection !== undefined && !this.options.isTrial;
    return this.stored.includes(name) && !this.isByHand && !this.options.isContinued && !isHeldBack;
  }

  get objection(): string | undefined {
    const { account } = this.loginState;
    return isByHandOnly(account) || this.isCounted ? undefined : objectionToPassword(account);
  }

  get caution(): string {
    return cautionFor(this.loginState.account);
  }

  countTry(): Promise<void> {
    this.isCounted = true;
    return this.loginState.tries.countOther();
  }

  async settleTry(fate: TryFate, seen: string): Promise<void> {
    const { tries } = this.loginState;
    if (!this.isCounted) return;
    this.isCounted = false;
    if (fate === 'uncounted') await tries.takeBack();
    else if (fate === 'cleared') await tries.clearPassword();
    else await tries.noteUnclear(this.context.session.redactor.clean(seen));
  }

  noteWrongCode(seen: string): Promise<void> {
    this.isCounted = false;
    return this.context.ownerHelp.tellOfCode({ fate: 'refused', message: seen });
  }

  async loginStamp(): Promise<string> {
    return stampOf(await this.context.session.shownLogin());
  }

  private get isByHand(): boolean {
    return this.options.isByHand || isByHandOnly(this.loginState.account);
  }

  /** The owner who asks to sign in may mean to be someone else than Chrome has saved. */
  get mayUseAutofill(): boolean {
    const { context, options, loginState } = this;
    return context.session.isOwn && !context.ownerHelp.isAwaited && !options.isContinued && loginState.tries.mayGuess;
  }

  followOtherTabs(): () => Promise<void> {
    const { session } = this.context;
    const { landing_url, sign_in } = this.loginState.account;
    let last: { stamp: string; ownSince: number } | undefined;
    return async () => {
      if (!session.isOwn) return;
      const [before, at] = [last, performance.now()];
      const ownSince = before ? Math.max(before.ownSince, at - OWN_DOING_MS) : at;
      last = { ownSince, stamp: tokensStampOf(await session.shownLogin()) };
      if (!before || before.stamp === last.stamp) return;
      // What the owner has set off in this tab is no news of another.
      if (session.traffic.since(before.ownSince).some(({ isTop, method }) => isTop || !isReading(method))) return;
      await session.tab.goto(landing_url ?? sign_in.url, session.rules.replyMs);
      last = undefined;
    };
  }

  async isHome(origin: string): Promise<boolean> {
    return origin === siteOf(this.loginState.account) || this.context.plainExecution().host.mayAct(origin);
  }

  async totp(): Promise<Secret | undefined> {
    const { loginState, context } = this;
    const { account } = loginState;
    if (this.options.isByHand || isByHandOnly(account) || !loginState.tries.mayGuess) return undefined;
    const seed = await context.services.vault.release(account, 'totp', account.origin);
    if (!seed) return undefined;
    const { code, from, until } = nextCode(seed, Date.now(), account.totp_used_until?.getTime());
    await loginState.update({ totp_used_until: new Date(until) });
    await context.session.deadline(Math.max(0, from - Date.now())).elapse();
    return code;
  }

  async askForCode(why: string, isOver: IsOver): Promise<Secret | undefined> {
    return (await this.waitForOwner({ kind: 'code', why, isOver })).code;
  }

  async confirm(origin: string): Promise<void> {
    const { loginState } = this;
    const { name, origins, allow_http } = loginState.account;
    if (!originOf(origin) || !isSafeForSecrets({ origin, allow_http })) throw offOrigin(origin);
    const why = `The sign-in of "${name}" goes on at ${origin}. If you allow it, that site may be given your user name and one-time codes, but not your password.`;
    await this.waitForOwner({ kind: 'origin', why, isOver: async () => false }, origin);
    await loginState.update({ origins: unique([...origins, origin]) });
  }

  async handOver(why: string, isOver: IsOver): Promise<boolean> {
    return (await this.waitForOwner({ kind: 'takeover', why, isOver })).isAnswered;
  }

  /** Signs in and saves the login. False if there was nothing to do, as the login was good. */
  async perform(): Promise<boolean> {
    const { context, loginState, execution, options } = this;
    const { account } = loginState;
    const recipe = { ...(options.recipe ?? account.sign_in) };
    this.stored = await secretNames(context.services.db, account.id);
    const flow = new SignInFlow(execution, recipe, this);
    try {
      await this.converse(flow, recipe);
    } catch (error) {
      await flow.abandon();
      await context.ownerHelp.tellOfCode({ fate: 'unseen', message: asFailure(error).message });
      throw await this.explain(error, recipe);
    }
    const hasActed = flow.hasActed || recipe.http_auth === true;
    if (hasActed || options.isContinued) await loginState.tries.noteSuccess();
    execution.session.beginActivity(false);
    const [form_url, landing_url] = execution.session.redactor.clean(
      [flow.formUrl, execution.session.tab.url].map((url = '') => (originOf(url) ? pageAddress(url) : null)),
    );
    await loginState.saveNewLogin();
    const places = flow.hasActed && !options.isContinued ? { form_url, landing_url } : {};
    // A password that was refused stays so, although the owner has got in by hand.
    const proven = this.sentPassword ? { refusal: null } : {};
    await loginState.update({ sign_in: recipe, ...places, ...proven, is_signed_in: true, signed_in_at: new Date() });
    await context.ownerHelp.tellOfCode({ fate: 'taken', message: 'The site took the code.' });
    return hasActed;
  }

  private async converse(flow: SignInFlow, recipe: SignInRecipe): Promise<void> {
    const { options, context } = this;
    try {
      if (!options.isContinued) await this.open(recipe);
      if (this.has('password')) await flow.takeSteps();
      await flow.conduct(Boolean(options.mayBeSignedIn || recipe.http_auth));
    } catch (error) {
      const isFirstMeeting = error instanceof PasswordElsewhere && !this.loginState.account.signed_in_at;
      const isUnmanageable = error instanceof StepFailure && error.status === 'broken' && !isFirstMeeting;
      if (!isUnmanageable || options.isTrial || !context.ownerHelp.isPossible) throw error;
      await flow.leaveToOwner(`WBT could not sign in by itself. ${error.message}`);
    }
  }

  /** The password answers an HTTP challenge only for a site that is known to sign in that way, or does so now. */
  private async open(recipe: SignInRecipe): Promise<void> {
    const { execution, loginState } = this;
    const { session } = execution;
    if (recipe.http_auth && this.has('password')) await this.openWithCredentials(recipe);
    else await openSignIn(execution, recipe);
    const { challenge } = session;
    if (!challenge?.isTop) return;
    if (challenge.origin !== this.passwordOrigin) throw new PasswordElsewhere(challenge.origin, this.passwordOrigin);
    if (challenge.wasRefused) throw new SignInRefused('The site refused the sign-in: HTTP 401 Unauthorized.');
    if (recipe.http_auth)
      throw new NeedsSecret(
        loginState.account,
        `${challenge.origin} asks for a user name and password by HTTP authentication.`,
      );
    recipe.http_auth = true;
    await this.open(recipe);
  }

  /** A session gives the password to further challenges only once this one has let it pass. */
  private async openWithCredentials(recipe: SignInRecipe): Promise<void> {
    const { execution, loginState } = this;
    const { session } = execution;
    await this.secret('password', this.passwordOrigin);
    loginState.answersChallenges = true;
    const since = performance.now();
    const [opening] = await Promise.allSettled([openSignIn(execution, recipe)]);
    const isRefused = session.challenge?.isTop && session.challenge.wasRefused;
    const status = session.traffic.since(since).findLast(({ isTop }) => isTop)?.status;
    loginState.answersChallenges = opening.status === 'fulfilled' && !isRefused;
    // A site that was not reached has seen no password.
    const isUnjudged = status === undefined || isBusyStatus(status);
    if (opening.status === 'fulfilled') return isRefused ? undefined : this.settleTry('uncounted', '');
    await this.settleTry(isUnjudged ? 'uncounted' : 'unclear', asFailure(opening.reason).message);
    throw opening.reason;
  }

  private async explain(error: unknown, recipe: SignInRecipe): Promise<unknown> {
    const { context, loginState } = this;
    const { account } = loginState;
    if (error instanceof PasswordElsewhere && !account.signed_in_at) {
      const plan = { ...planOf(account), sign_in: recipe, origin: error.origin };
      const why = `The sign-in of "${account.name}" goes on at ${error.origin}, which asks for the password.`;
      return new NeedsSecret(account, why, { plan, screenshot: await context.screenshot() });
    }
    if (error instanceof BrowserTurnedAway)
      return new BrowserTurnedAway(`Run "wbt account add ${account.name} --url ${account.sign_in.url} --browser own".`);
    if (!(error instanceof SignInRefused)) {
      // Before the next sign-in has its turn.
      await context.siteWait.note('data');
      return error;
    }
    const stored = await context.services.vault.release(account, 'password', account.origin);
    if (this.sentPassword && stored?.reveal() !== this.sentPassword.reveal()) return new PasswordReplaced();
    const refusal = context.session.redactor.clean(error.message);
    await loginState.update({ refusal, doubt: null, is_signed_in: false });
    return needsPassword(loginState.account, await context.screenshot());
  }

  /** The password goes to one origin. The user name may go to any that the owner has confirmed for this sign-in. */
  private async secret(name: SecretName, origin: string): Promise<Secret> {
    const { account } = this.loginState;
    const isConfirmed = origin === account.origin || (name === 'username' && account.origins.includes(origin));
    if (!isConfirmed) throw new PasswordElsewhere(origin, account.origin);
    const found = await this.context.services.vault.release(account, name, account.origin);
    if (!found) throw new StepFailure('failed', `No ${name} is stored.`);
    if (name === 'username') return found;
    if (!(await this.loginState.tries.countPassword(this.options.isTrial === true)))
      throw needsPassword(this.loginState.account);
    this.isCounted = true;
    this.sentPassword = found;
    return found;
  }

  private async waitForOwner(
    need: Pick<HelpRequest, 'kind' | 'why' | 'isOver'>,
    origin = this.execution.session.tab.main.origin,
  ): Promise<{ isAnswered: boolean; code?: Secret }> {
    const { context, loginState } = this;
    await context.ownerHelp.tellOfCode({ fate: 'unseen', message: need.why });
    const subject = { account: loginState.account.name, origins: [origin] };
    return context.ownerHelp.waitForOwner({
      ...need,
      subject,
      place: 'sign_in',
      screenshot: await context.screenshot(),
    });
  }
}
