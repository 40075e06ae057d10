import { TimedOut } from '../base/deadline.js';
import type { Secret } from '../base/secret.js';
import { unlessClosed } from '../browser/cdp.js';
import type { Session } from '../browser/session.js';
import { SignedOut, StepFailure } from '../engine/failure.js';
import { BrowserTurnedAway, type IsOver } from '../engine/sign-in/host.js';
import type { HeldPage, HeldPages } from '../requests/held-pages.js';
import type { Requests } from '../requests/requests.js';
import { accountNamed } from '../store/accounts.js';
import type { Db } from '../store/database.js';
import { endProvisionalGrants } from '../store/permissions.js';
import type { CodeVerdict, RequestKind, RequestSubject } from '../store/records.js';
import { type OwnerRequest, putSubject, requestById } from '../store/requests.js';
import type { SiteWaitListener } from './site-wait.js';

/** The run, draft or command whose page waits for the owner. */
export interface WaitListener {
  client: string;
  wbt?: string;
  /** Told of the request, and of undefined when it is over. It throws if the work must not go on. */
  waitsFor(request: OwnerRequest | undefined): Promise<void>;
  waitsForSite?: SiteWaitListener;
}

export interface OwnerHelpServices {
  db: Db;
  requests: Requests;
  heldPages: HeldPages;
}

export interface HelpRequest {
  kind: Extract<RequestKind, 'code' | 'takeover' | 'origin'>;
  why: string;
  subject: RequestSubject;
  place: HeldPage['place'];
  screenshot?: string;
  isOver: IsOver;
}

/** The owner has got past it in another window, whose login has been saved. */
export class SignedInElsewhere extends SignedOut {}

const LOOK_MS = 400;
const LONGEST_QUEUE_MS = 7 * 24 * 60 * 60 * 1000;

function howToHelp(
  { kind, place, subject: { account, demonstration } }: HelpRequest,
  { isOwn, isVisible }: Session,
): string {
  if (kind === 'code') return 'Give the code, and the sign-in goes on.';
  if (kind === 'origin') return '';
  if (demonstration === 'live_view') return 'The page is in the live view.';
  if (isOwn && place === 'sign_in') return 'Sign in from any tab of your Chrome; WBT notices when you are done.';
  if (isVisible)
    return `The page is open in ${isOwn ? 'a tab of your Chrome' : 'a window'}; WBT notices when you are done.`;
  const window = account && place !== 'form' ? `, or in a window with "wbt account login ${account}"` : '';
  return `If it needs your hand, finish it in the live view${window}. WBT notices when you are done.`;
}

/** Asks the owner for a code or a takeover, and holds the page open until they have dealt with it. */
export class OwnerHelp {
  /** The owner has begun this themselves, and waits for the page. */
  isAwaited = false;
  /** The request whose code the site has yet to judge. */
  private codeRequest?: OwnerRequest;
  private releaseTurn = (): void => undefined;

  constructor(
    private readonly services: OwnerHelpServices,
    private readonly session: Session,
    private readonly waitListener: WaitListener | undefined,
  ) {}

  get isPossible(): boolean {
    return this.waitListener !== undefined;
  }

  /** Returns when the owner has answered, or the page shows that the need is over. */
  async waitForOwner(need: HelpRequest): Promise<{ isAnswered: boolean; code?: Secret }> {
    const { session, waitListener } = this;
    const { db, heldPages } = this.services;
    const { kind, screenshot, place } = need;
    const why = session.redactor.clean(need.why);
    if (!waitListener) throw new StepFailure('failed', `${why} Nobody could be asked now.`);
    if (this.isAwaited) this.releaseTurn();
    const { account } = need.subject;
    const occasion = [waitListener.wbt, account && `account "${account}"`].filter(Boolean).join(', ');
    const message =
      `${why} ${howToHelp(need, session)}`.trim() + (occasion && ` (${occasion}, at ${need.subject.origins?.[0]})`);
    const subject = { ...need.subject, wbt: waitListener.wbt };
    // The owner may sign in as themselves, to an account that an agent has made with values of its own.
    const known = kind === 'takeover' && account !== undefined ? await accountNamed(db, account) : undefined;
    if (known) await endProvisionalGrants(db, known.id);
    session.isTakenOver = kind === 'takeover' || (kind === 'code' && session.isOwn);
    session.changed.emit();
    if (session.isTakenOver) await session.retryUnloadedFrames();
    if (session.isTakenOver && this.comesForward(need)) await unlessClosed(session.tab.bringToFront());
    const heldPage = await heldPages.raise(
      { kind, client: waitListener.client, message, subject, screenshot },
      session,
      place,
    );
    let isMet = false;
    try {
      await waitListener.waitsFor(heldPage.request);
      const isAnswered = await this.outcomeOf(heldPage, need.isOver);
      isMet = true;
      if (heldPage.isResolvedElsewhere) throw new SignedInElsewhere();
      if (heldPage.code) this.codeRequest = heldPage.request;
      return { isAnswered, code: heldPage.code };
    } finally {
      session.isTakenOver = false;
      session.changed.emit();
      await session.dialog?.answer(false);
      await heldPages.end(heldPage, isMet ? 'approved' : 'withdrawn');
      await waitListener.waitsFor(undefined);
    }
  }

  /** Lets whoever gave the last code know what became of it. */
  async tellOfCode(verdict: CodeVerdict): Promise<void> {
    const { codeRequest: request, services } = this;
    if (!request) return;
    this.codeRequest = undefined;
    const code_verdict = this.session.redactor.clean(verdict);
    await putSubject(services.db, request.id, { ...request.subject, code_verdict });
    services.requests.changed.emit();
  }

  /**
   * Runs a sign-in when its turn has come. While an earlier one waits for the owner, so does this one. The owner's own
   * neither queues behind such a wait, nor keeps others behind its own.
   */
  async inTurn(
    account: string,
    take: (hold: () => Promise<void>) => unknown,
    task: () => Promise<void>,
  ): Promise<void> {
    const { heldPages } = this.services;
    const { session, waitListener } = this;
    let isTurn = false;
    const released = new Promise<void>((resolve) => {
      this.releaseTurn = resolve;
    });
    take(() => {
      isTurn = true;
      heldPages.changed.emit();
      return released;
    });
    let shown: OwnerRequest | undefined;
    const follow = async (): Promise<boolean> => {
      const mayBegin = isTurn;
      const held = mayBegin ? [] : await heldPages.anywhereOf(account);
      const request = held.find(({ place }) => place === 'sign_in')?.request;
      if (request && this.isAwaited) return true;
      if (request && !waitListener) throw new StepFailure('failed', `The sign-in of "${account}" waits for the owner.`);
      if (request?.id !== shown?.id) await waitListener?.waitsFor(request);
      shown = request;
      return mayBegin;
    };
    try {
      if (!(await heldPages.changed.until(session.deadline(LONGEST_QUEUE_MS), follow, Boolean))) throw new TimedOut();
      await task();
    } finally {
      this.releaseTurn();
    }
  }

  /** In their own Chrome the owner may be typing somewhere else. */
  private comesForward({ subject }: HelpRequest): boolean {
    const { isOwn, isVisible } = this.session;
    return isOwn ? this.isAwaited || subject.demonstration !== undefined : isVisible;
  }

  private async outcomeOf({ request }: HeldPage, isOver: IsOver): Promise<boolean> {
    const { session } = this;
    const { db, requests } = this.services;
    const statusNow = async (): Promise<OwnerRequest['status'] | undefined> =>
      (await requestById(db, request.id))?.status;
    for (;;) {
      const status = await requests.changed.until(session.deadline(LOOK_MS), statusNow, (now) => now !== 'pending');
      if (status === 'approved') return true;
      if (status !== 'pending')
        throw new StepFailure('cancelled', status === 'rejected' ? 'The owner said no.' : 'The owner did not answer.');
      if (!session.isAlive) throw new StepFailure('failed', 'The page was closed while it waited for the owner.');
      // A page in a person's hands is often between two documents, and answers nothing while a dialog is open.
      const look = (): Promise<boolean> =>
        isOver().catch((error) => error instanceof BrowserTurnedAway && Promise.reject(error));
      if (!session.dialog && (await session.deadline(LOOK_MS * 5).attempt(look()))) return false;
    }
  }
}
