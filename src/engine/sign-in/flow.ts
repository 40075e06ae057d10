import type { Secret } from '../../base/secret.js';
import { quote } from '../../base/text.js';
import { WAITS } from '../../base/time-limits.js';
import { waitUntilIdle } from '../../browser/idle.js';
import { isSiteTrouble } from '../../decide/failed-sign-in.js';
import { isTurnedAway, UNAVAILABLE } from '../../decide/sign-in-words.js';
import type { Snapshot } from '../../injected/snapshot.js';
import type { Execution } from '../execution.js';
import { StepFailure } from '../failure.js';
import { runStep } from '../run-step.js';
import { enterSecret } from '../secrets.js';
import { takeSnapshot } from '../snapshots.js';
import { waitFor } from '../waiting.js';
import { hasSent, piecesOf, send, sendCode, tickRemember, typeCode } from './entering.js';
import { BrowserTurnedAway, PasswordElsewhere, type SignInHost } from './host.js';
import { carriersSince } from './judging.js';
import { boxAt, noForm, openSignIn, pressOn } from './opening.js';
import type { Box } from './page.js';
import { complaintsSince, type Given, type Look, readWithNames, type Stage, stageOf } from './reading.js';
import { partsOf, type SignInRecipe, secretOf } from './recipe.js';
import { SentSecrets, saying, siteFailure } from './sent-secrets.js';

const MOST_ROUNDS = 20;

/** One sign-in, from the page that is open: it gives what each page asks for, until none asks any more. */
export class SignInFlow {
  readonly given: Given = { username: false, password: false };
  /** Whether anything was done. If not, and no page asks, the login was good already. */
  hasActed = false;
  /** Where the site first asked for the user name or the password. */
  formUrl?: string;
  private readonly tried = new Set<string>();
  private last?: { stage: Stage; documentId: string; snapshot?: Snapshot };
  private readonly sent: SentSecrets;
  private isFinishedByHand = false;

  constructor(
    private readonly execution: Execution,
    private readonly recipe: SignInRecipe,
    private readonly signInHost: SignInHost,
  ) {
    this.sent = new SentSecrets(execution, signInHost);
  }

  /** `mayBeSignedIn` says that a page which asks for nothing is good news, and not a form that was missed. */
  async conduct(mayBeSignedIn: boolean): Promise<void> {
    for (let round = 0; round < MOST_ROUNDS && !this.isFinishedByHand; round += 1) {
      const look = await this.nextLook();
      if (await this.isDeadEnd(look)) await this.beginAgain();
      else if (look.stage !== 'inside') await this.answer(look);
      else if (this.hasActed || mayBeSignedIn || look.page.canSignOut) return;
      else throw await noForm(this.execution);
    }
    if (!this.isFinishedByHand) throw new StepFailure('broken', 'The sign-in goes round in circles.');
  }

  /** Takes the steps that enter secrets, if the owner has taught any. */
  async takeSteps(): Promise<void> {
    const { execution } = this;
    const { entering } = partsOf(this.recipe);
    if (entering.length === 0) return;
    const look = await this.look();
    if (look.page.canSignOut && look.stage === 'inside') return;
    this.formUrl = execution.session.tab.url;
    await this.note(look);
    for (const step of entering) {
      const secret = secretOf(step);
      if (secret === 'password') await this.sent.begin(look.page, { hasPassword: true });
      if (step.do === 'fill' && secret === 'code') await this.codeStep(await boxAt(execution, step.target));
      else await runStep(execution, step);
      if (secret === 'username' || secret === 'password') this.given[secret] = true;
    }
    execution.session.activity.mayPost = true;
  }

  /** The sign-in is given up. A password that never left the page was no try. */
  abandon(): Promise<void> {
    return this.sent.dropIfUnsent();
  }

  /** Leaves all the rest to the owner. */
  async leaveToOwner(why: string): Promise<void> {
    const { execution, signInHost } = this;
    const { session } = execution;
    const { page } = await this.look();
    if (await execution.host.mayAct(page.origin)) await tickRemember(execution, page);
    const { startedAt } = session.beginActivity(true);
    let sightings = 0;
    const followOtherTabs = signInHost.followOtherTabs();
    await followOtherTabs();
    await signInHost.handOver(why, async () => {
      const { page: now, stage } = await this.look();
      if (['password', 'username', 'door'].includes(stage)) await followOtherTabs();
      else if (isTurnedAway(session.tab.url) && !session.isOwn) throw new BrowserTurnedAway();
      const isHome = await signInHost.isHome(session.tab.main.origin);
      const isThrough = now.canSignOut
        ? isHome || (!now.isOnTheWayIn && now.origin !== signInHost.passwordOrigin)
        : isHome && !now.isOnTheWayIn && hasSent(execution, startedAt) && !(now.isQuestion && now.hasControls);
      sightings = stage === 'inside' && isThrough ? sightings + 1 : 0;
      return sightings > 1;
    });
    const { stage } = await this.look();
    if (stage === 'password') return this.leaveToOwner('The page still asks for a sign-in.');
    this.hasActed = true;
    this.isFinishedByHand = true;
  }

  private async look(): Promise<Look> {
    const { execution, given, last } = this;
    const page = await readWithNames(execution, this.recipe, given);
    if (given.password && page.skip && !this.tried.has(page.origin + page.skip.label)) page.onward ??= page.skip;
    const isAway = !(await this.signInHost.isHome(execution.session.tab.main.origin));
    const said = complaintsSince(last?.snapshot, last && (await takeSnapshot(execution)));
    return { page, stage: stageOf(page, given, isAway), ...said };
  }

  /** Waits until the page has made something of what was last done. */
  private async nextLook(): Promise<Look> {
    const { execution, last, hasActed } = this;
    const startedAt = performance.now();
    const hasReacted = async ({ stage, page, complaint }: Look): Promise<boolean> => {
      const hasMoved = stage !== last?.stage || page.documentId !== last.documentId || complaint !== '';
      const hasLingered =
        hasActed && performance.now() - startedAt > WAITS.signInPause && (await this.signInHost.isHome(page.origin));
      if (stage === 'inside') return page.canSignOut || hasLingered;
      // These may pass by themselves, as a page behind a pop-up and a puzzle that only takes time do.
      const mayPass = ['question', 'puzzle'].includes(stage) || (stage === 'door' && this.given.username);
      return mayPass ? complaint !== '' : hasMoved;
    };
    return waitFor(execution, () => this.look(), hasReacted);
  }

  private async note({ stage, page }: Look): Promise<void> {
    this.hasActed = true;
    this.last = { stage, documentId: page.documentId, snapshot: await takeSnapshot(this.execution) };
  }

  /** True the first time that something is done. */
  private isNew(what: string): boolean {
    return !this.tried.has(what) && Boolean(this.tried.add(what));
  }

  /** Sees what the site has made of the last form. True where its page leads no further, and a fresh start may. */
  private async isDeadEnd(look: Look): Promise<boolean> {
    const { stage, page, complaint } = look;
    const { session } = this.execution;
    if (isTurnedAway(session.tab.url) && !session.isOwn) throw new BrowserTurnedAway();
    if (!this.last || stage === 'puzzle' || (page.canSignOut && stage === 'inside')) return false;
    const status = session.stepTraffic.findLast(({ isTop }) => isTop)?.status ?? 200;
    const isRejection =
      ['inside', 'question', 'door'].includes(stage) &&
      this.given.username &&
      (status === 401 || status === 403 || (complaint !== '' && (page.isQuestion || stage === 'door')));
    const isDown = isSiteTrouble(status) || UNAVAILABLE.test(complaint);
    if (!isRejection && !isDown && !this.isAskedAgain(look)) {
      if (stage === 'code' || stage === 'approval') await this.sent.notePassed();
      return stage === 'inside' && (await this.sent.mayHaveFailedUnseen(page));
    }
    if (await this.sent.judgeFailure(look)) return isRejection;
    if (isDown) throw siteFailure(complaint, status);
    if (!isRejection) return false;
    const what = this.last.stage === 'approval' ? 'The second step of the sign-in' : 'The sign-in';
    const advice = session.isOwn ? ' Sign in there in your Chrome, and run it again.' : '';
    throw new StepFailure('failed', `${what} did not go through.${saying(complaint || `HTTP ${status}`)}${advice}`);
  }

  private isAskedAgain({ stage, page }: Look): boolean {
    const { hasPassword, hasCode } = this.sent.form ?? {};
    if (stage === 'username') return hasCode || this.tried.has(`username ${page.origin}`);
    if (stage === 'password')
      return Boolean(hasCode || (hasPassword && page.origin === this.signInHost.passwordOrigin));
    return stage === 'code' && hasCode === true;
  }

  private async beginAgain(): Promise<void> {
    await openSignIn(this.execution, this.recipe);
    this.last = { stage: 'inside', documentId: '', snapshot: await takeSnapshot(this.execution) };
  }

  private async answer(look: Look): Promise<void> {
    const { page, stage } = look;
    if (stage === 'password' || stage === 'username') this.formUrl ??= this.execution.session.tab.url;
    if (stage === 'password' && page.password) return this.givePassword(look, page.password);
    if (stage === 'puzzle')
      return this.awaitOwner(
        look,
        `The site shows a puzzle that only a person may solve (${quote(page.puzzle?.words ?? '')}).`,
      );
    if (stage === 'approval') {
      const number = page.approval?.number ? ` The page shows the number ${page.approval.number}.` : '';
      return this.awaitOwner(
        look,
        `Approve the sign-in on your other device.${number} The site says: ${page.approval?.words}`,
      );
    }
    if (stage === 'passkey') return this.leaveToOwner(`The site asks for a passkey (${quote(page.passkey ?? '')}).`);
    const button = [page.onward, page.entrance, page.provider].find(
      (box) => box && !this.tried.has(page.origin + box.label),
    );
    if (stage === 'question' || (!button && (stage === 'door' || stage === 'onward')))
      return this.leaveToOwner('The sign-in has come to a page that WBT cannot answer.');
    if (!(await this.execution.host.mayAct(page.origin))) return this.signInHost.confirm(page.origin);
    if (stage === 'username' && page.username) return this.giveUsername(look, page.username);
    if (stage === 'code') return this.giveCode(look);
    if (!button) return undefined;
    this.tried.add(page.origin + button.label);
    await tickRemember(this.execution, page);
    await this.note(look);
    return pressOn(this.execution, button);
  }

  /** Waits while the page stays at this stage, and then goes on by itself. */
  private async awaitOwner(look: Look, why: string): Promise<void> {
    const { execution } = this;
    if (await execution.host.mayAct(look.page.origin)) await tickRemember(execution, look.page);
    await this.note(look);
    if (look.stage === 'puzzle') this.sent.noteHandOver();
    execution.session.beginActivity(true);
    await this.signInHost.handOver(why, async () => (await this.look()).stage !== look.stage);
    await waitUntilIdle(execution.session);
  }

  private async giveUsername(look: Look, box: Box): Promise<void> {
    if (!this.signInHost.has('username')) return this.sendAutofilled(look, box);
    this.tried.add(`username ${look.page.origin}`);
    await this.sent.begin(look.page, {});
    await enterSecret(this.execution, box, 'username');
    this.given.username = true;
    return this.sendForm(look, box);
  }

  /** With no secret of ours, a form that the owner's Chrome has filled in is sent, once. */
  private async sendAutofilled(look: Look, box: Box): Promise<void> {
    const { execution, signInHost } = this;
    const { page, stage } = look;
    const mayTry = signInHost.mayUseAutofill && page.origin === signInHost.passwordOrigin && !page.code;
    const isFilled = async (): Promise<boolean> => (await this.look()).page.isFilled;
    if (!mayTry || !this.isNew(`autofilled ${stage}`) || !(await waitFor(execution, isFilled, Boolean, WAITS.autofill)))
      return this.leaveToOwner(
        signInHost.objection
          ? `${signInHost.objection} Sign in yourself.`
          : `The site asks you to sign in.${saying(look.complaint)}`,
      );
    if (stage === 'password') await signInHost.countTry();
    this.given.username = true;
    return this.sendForm(look, box);
  }

  private async givePassword(look: Look, box: Box): Promise<void> {
    const { execution, signInHost, given } = this;
    const { page } = look;
    if (!signInHost.has('password')) return this.sendAutofilled(look, box);
    if (page.origin !== signInHost.passwordOrigin) throw new PasswordElsewhere(page.origin, signInHost.passwordOrigin);
    // Asked for first, so that the password does not stand in the page for as long as the owner takes.
    const pieces = page.code && (await this.obtainCode(look, page.code.boxes));
    if (page.code && !pieces) return undefined;
    if (page.username && signInHost.has('username')) await enterSecret(execution, page.username, 'username');
    await this.sent.begin(page, { hasPassword: true, hasCode: pieces !== undefined });
    await enterSecret(execution, box, 'password');
    Object.assign(given, { username: true, password: true });
    if (page.code && pieces) await typeCode(execution, page.code.boxes, pieces);
    return this.sendForm(look, box);
  }

  /** Sends a form that is filled in. A puzzle in it is the owner's, who may then send it themselves. */
  private async sendForm(look: Look, lastBox: Box): Promise<void> {
    const { execution, sent } = this;
    const { page, stage } = look;
    await tickRemember(execution, page);
    await this.note(look);
    // A box that was left empty may be why the form has come back.
    const spare = sent.setback && sent.form?.hasPassword && !page.code ? page.spare : undefined;
    const task = page.puzzle
      ? `a puzzle that only a person may solve (${quote(page.puzzle.words)})`
      : spare !== undefined && `a further box, which is yours to fill in (${quote(spare)})`;
    if (!task) return send(execution, page, lastBox);
    const { startedAt } = execution.session.beginActivity(true);
    const isStillThere = (now: Look): boolean => now.stage === stage && now.page.documentId === page.documentId;
    // The answer to a puzzle that has just failed can still stand in the page.
    const isSpent = sent.setback !== '' && page.puzzle?.isSolved === 'surely';
    const isOver = async (): Promise<boolean> => {
      const now = await this.look();
      if (!isStillThere(now) || carriersSince(execution, startedAt).some(({ done }) => done)) return true;
      if (!page.puzzle) return false;
      return now.page.puzzle === undefined || (now.page.puzzle.isSolved === 'surely' && !isSpent);
    };
    if (!(await waitFor(execution, isOver, Boolean, Math.min(execution.patienceMs, WAITS.puzzle)))) {
      sent.noteHandOver();
      await this.signInHost.handOver(`${sent.setback} The sign-in form is filled in, and has ${task}.`.trim(), isOver);
    }
    await waitUntilIdle(execution.session);
    const now = await this.look();
    if (isStillThere(now) && carriersSince(execution, startedAt).length === 0) await send(execution, now.page, lastBox);
  }

  private async giveCode(look: Look): Promise<void> {
    const boxes = look.page.code?.boxes ?? [];
    const pieces = await this.obtainCode(look, boxes);
    await this.note(look);
    if (!pieces) return;
    await this.sent.begin(look.page, { hasCode: true });
    await sendCode(this.execution, look.page, boxes, pieces);
  }

  private async codeStep(box: Box): Promise<void> {
    const { execution } = this;
    if (!(await execution.host.mayAct(box.frame.origin))) await this.signInHost.confirm(box.frame.origin);
    const look = await this.look();
    if (!look.page.password) await this.sent.notePassed();
    const pieces = await this.obtainCode(look, [box]);
    await this.note(look);
    if (!pieces) return;
    await this.sent.begin(look.page, { hasCode: true });
    await typeCode(execution, [box], pieces);
  }

  /** From the stored secret where that can be meant, and otherwise from the owner. Undefined if the page has moved on. */
  private async obtainCode({ page }: Look, boxes: readonly Box[]): Promise<string[] | undefined> {
    const { signInHost } = this;
    let code: Secret | undefined = page.code?.wasSent ? undefined : await signInHost.totp();
    let why =
      this.sent.setback ||
      `The site asks for a code (${quote(boxes.length > 1 ? `${boxes.length} characters` : (boxes[0]?.label ?? ''))}).${saying(page.code?.words ?? '')}${signInHost.caution}`;
    for (;;) {
      code ??= await signInHost.askForCode(why, async () => (await this.look()).page.documentId !== page.documentId);
      if (!code) return undefined;
      const pieces = piecesOf(code, boxes);
      if (pieces && this.sent.isNewCode(code)) return pieces;
      why = `That code was not tried: the site ${pieces ? 'has refused it already' : `wants one of ${boxes.length} characters`}.`;
      await signInHost.noteWrongCode(why);
      code = undefined;
    }
  }
}
