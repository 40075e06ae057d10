import { OWNER } from '../access/caller.js';
import type { Sites } from '../access/sites.js';
import type { Deadline } from '../base/deadline.js';
import { WbtError } from '../base/errors.js';
import { newId } from '../base/ids.js';
import { unique } from '../base/text.js';
import { asFailure, StepFailure } from '../engine/failure.js';
import { whereabouts } from '../engine/frames.js';
import type { FoundSignIn } from '../engine/sign-in/opening.js';
import type { SignInRecipe } from '../engine/sign-in/recipe.js';
import { open } from '../engine/steps/navigate.js';
import type { HeldPage } from '../requests/held-pages.js';
import type { Account } from '../store/accounts.js';
import { endProvisionalGrants } from '../store/permissions.js';
import type { OwnerRequest } from '../store/requests.js';
import { AccountSession, type SessionOptions } from './account-session.js';
import { homesOf, NeedsSecret } from './accounts.js';
import { Pause } from './pause.js';
import { requireSamePerson } from './same-person.js';
import type { AccountSessionServices } from './services.js';
import { objectionToPassword } from './tries.js';

export interface LoginProgress {
  /** Once it has ended. */
  message?: string;
  request?: OwnerRequest;
  /** Whether the page is in a window that the owner can use. */
  isInWindow?: boolean;
}

interface Attempt {
  done: Promise<string>;
  pause: Pause;
  abort: AbortController;
  accountSession?: AccountSession;
}

function adviceFor(error: unknown, account: Account | undefined): string | undefined {
  if (!account)
    return 'Give the address of the page with the form, or name its boxes. To sign in by hand instead, add --by-hand.';
  const byHand = `sign in yourself with "wbt account login ${account.name} --by-hand"`;
  if (!(error instanceof NeedsSecret)) return `You can ${byHand}.`;
  const { plan } = error.extra;
  if (plan)
    return `If that is right, run "wbt account add ${account.name} --url ${plan.sign_in.url} --password-origin ${plan.origin}".`;
  return `Store the right one with "wbt secret set ${account.name} password", or ${byHand}.`;
}

/** The sign-ins that the owner starts. Each goes on in the server, whatever becomes of the command. */
export class OwnerLogins {
  private readonly attempts = new Map<string, Attempt>();

  constructor(private readonly services: AccountSessionServices & { sites: Sites }) {}

  /** Looks at a sign-in page as an anonymous visitor. The owner's address vouches for those that it leads to. */
  async find(recipe: SignInRecipe, site: string): Promise<FoundSignIn> {
    const origins = [site];
    const widen = async (origin: string): Promise<void> => {
      await this.services.sites.allow([origin]);
      origins.push(origin);
    };
    await this.services.sites.allow(origins);
    const wantsWindow = this.services.settings().window === 'always';
    return this.inSession(origins, { wantsWindow }, (accountSession) => accountSession.findSignIn(recipe, widen));
  }

  /** Begins anew. `afterwards` runs once the login is saved. */
  async begin(account: Account, isByHand: boolean, afterwards: () => Promise<void>): Promise<void> {
    await this.end(account.name, 'It was begun anew.');
    const [pause, abort] = [new Pause(this.services.db, OWNER.name), new AbortController()];
    const options = {
      account,
      wantsWindow: this.services.settings().window !== 'never',
      waitListener: pause,
      signal: abort.signal,
      livePage: { id: newId('login'), title: `Signing in as ${account.name}` },
    };
    const signIn = async (accountSession: AccountSession): Promise<string> => {
      attempt.accountSession = accountSession;
      accountSession.ownerHelp.isAwaited = true;
      const message = await this.signIn(accountSession, account, isByHand);
      await afterwards();
      return message;
    };
    const held = this.services.heldPages.of(account.name).flatMap(({ request }) => request.subject.origins ?? []);
    const walls = this.wallOf(account) ? held : [];
    const attempt: Attempt = {
      pause,
      abort,
      done: this.inSession(unique([...homesOf(account), ...walls]), options, signIn),
    };
    this.attempts.set(account.name, attempt);
  }

  /** Stops the account's sign-in, if one is under way. */
  async end(name: string, why: string): Promise<void> {
    const attempt = this.attempts.get(name);
    attempt?.abort.abort(new StepFailure('cancelled', why));
    await Promise.allSettled([attempt?.done]);
  }

  async follow(name: string, deadline: Deadline, known?: string): Promise<LoginProgress> {
    const attempt = this.attempts.get(name);
    if (!attempt)
      throw new WbtError('not_found', `No sign-in of "${name}" is under way.`, `Run "wbt account login ${name}".`);
    const { result, request } = await attempt.pause.follow(attempt.done, deadline, known);
    return { message: result, request, isInWindow: attempt.accountSession?.session.isVisible };
  }

  async close(): Promise<void> {
    const all = [...this.attempts.values()];
    for (const { abort } of all) abort.abort(new StepFailure('failed', 'The server was stopped.'));
    await Promise.allSettled(all.map(({ done }) => done));
  }

  private wallOf({ name }: Account): HeldPage | undefined {
    return this.services.heldPages.of(name).find(({ place }) => place === 'wall');
  }

  private async signIn(accountSession: AccountSession, account: Account, isByHand: boolean): Promise<string> {
    const { heldPages, db } = this.services;
    const { session, loginState, renewal } = accountSession;
    const wall = this.wallOf(account);
    await endProvisionalGrants(db, account.id);
    if (wall && !session.isOwn) {
      // The run is signed in already: its page is brought to the owner, cookies and all.
      await session.setLogin(await wall.session.login());
      await accountSession.passing(() => open(accountSession.plainExecution(), wall.session.tab.url));
      await accountSession.passWall();
      await loginState?.saveNewLogin();
    } else {
      await renewal?.signInAfresh({ isByHand: isByHand || objectionToPassword(account) !== undefined });
    }
    if (isByHand) await loginState?.update({ by_hand: true });
    if (loginState && session.isOwn) {
      await loginState.update({ person: null });
      await requireSamePerson(session, loginState);
    }
    for (const { request, place } of await heldPages.anywhereOf(account.name))
      if (place === 'sign_in' || request === wall?.request) await heldPages.resolveElsewhere(request, OWNER.name);
    return session.redactor.clean(`Signed in. Now at ${await whereabouts(accountSession.plainExecution())}.`);
  }

  private async inSession<T>(
    origins: readonly string[],
    options: Omit<SessionOptions, 'bounds' | 'uploadPath'>,
    task: (accountSession: AccountSession) => Promise<T>,
  ): Promise<T> {
    const bounds = this.services.sites.bounds(() => origins);
    const uploadPath: SessionOptions['uploadPath'] = async () => ({ problem: 'A sign-in uploads no files.' });
    const accountSession = await AccountSession.begin(this.services, { ...options, bounds, uploadPath });
    try {
      return await task(accountSession);
    } catch (error) {
      if (error instanceof WbtError) throw error;
      const { message, details, status } = asFailure(error);
      const fields = details.nearest?.length ? ` It has: ${details.nearest.join(', ')}.` : '';
      const isMendable = status === 'broken' || error instanceof NeedsSecret;
      throw new WbtError(
        'sign_in_failed',
        accountSession.session.redactor.clean(message + fields),
        isMendable ? adviceFor(error, options.account) : undefined,
      );
    } finally {
      await accountSession.end(false);
    }
  }
}
