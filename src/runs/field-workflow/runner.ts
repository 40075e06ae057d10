import { NeedsSecret } from '../../accounts/accounts.js';
import { WbtError } from '../../base/errors.js';
import { mapStrings } from '../../base/json.js';
import { caseless, quote } from '../../base/text.js';
import type { Verdict } from '../../decide/verdict.js';
import type { FieldError } from '../../definition/parameters.js';
import { asLiteral } from '../../definition/template.js';
import { asFailure, StepFailure } from '../../engine/failure.js';
import { runStep } from '../../engine/run-step.js';
import type { ActionReport, Outcome } from '../../store/records.js';
import { putScreenshot, type Run, updateRun } from '../../store/runs.js';
import { recordEvent, recordWrite, SERVER } from '../ledger.js';
import { howToAnswer, type Requester, requestSecrets, WaitsForOwner } from '../permission.js';
import { type ActionStep, stepOfAction } from './action-steps.js';
import type { WorkflowAction } from './arguments.js';
import { hashInTab, parametersOf, type WorkflowCall } from './call.js';
import { type FieldMemory, FieldNotFound, type FilledField, fillField } from './field.js';
import { type Ending, isGuess, messageOf, outcomeOf, shown } from './outcome.js';
import { arrival, send, TrafficSince } from './sending.js';
import type { WorkflowTab } from './tab.js';
import { GUESS, withMend } from './wording.js';

/** A write that was refused, or whose outcome is unknown. No action follows it, even if it was not required. */
class FailedWrite extends Error {
  constructor(readonly verdict: Pick<Verdict, 'status' | 'message' | 'errors'>) {
    super(verdict.message);
  }
}

const OPTIONAL_PATIENCE_MS = 1500;
const UNASKED = 'The page sent a request of its own that may have saved something.';

function refusalAfterGuess(): FailedWrite {
  return new FailedWrite({ status: 'broken', message: 'It was not sent: no write follows a box that was a guess.' });
}

/** One call's way through its field and its actions, with each write recorded before it is made. */
export class WorkflowRunner {
  private readonly startedAt = performance.now();
  private readonly actions: ActionReport[] = [];
  private readonly errors: FieldError[] = [];
  private field?: FilledField;
  private confirmed?: Verdict;
  /** A step during which the page sent what may be a write, though none was asked for. */
  private unaskedAt?: string;
  /** Follows a click or key that had sent nothing when it was last looked at. */
  private lateSending?: { traffic: TrafficSince; id: string };

  constructor(
    private readonly requester: Requester,
    private readonly call: WorkflowCall,
    private readonly tab: WorkflowTab,
    public run: Run,
  ) {}

  async perform(origins: readonly string[], memory: FieldMemory, signal: AbortSignal): Promise<Outcome> {
    const { requester, call, tab } = this;
    let ending: Ending;
    try {
      await this.update({ parameters_hash: hashInTab(call, tab) });
      signal.throwIfAborted();
      await tab.prepare(requester, origins, signal);
      await this.open();
      const field = await this.fill(memory);
      for (const [index, action] of (call.args.actions ?? []).entries())
        await this.attempt(action, field, `action${index + 1}`);
      await this.requireNothingSentLate();
      const seen = [field.seen, isGuess(field) && GUESS, this.confirmed?.message];
      ending = { status: 'succeeded', message: seen.filter(Boolean).join(' ') };
    } catch (error) {
      const late = await this.requireNothingSentLate().catch((thrown: unknown) => thrown);
      ending = await this.endingOf(late ?? error);
    }
    if (this.unaskedAt && this.run.written === 'no') {
      this.run = await recordWrite(requester.services.db, this.run, this.unaskedAt, 'maybe');
      ending.message += ` ${UNASKED}`;
    }
    await this.leaveTab(ending);
    const { run, field, actions, errors, confirmed, startedAt } = this;
    return outcomeOf(ending, { run, tab, field, actions, errors, confirmed, startedAt });
  }

  private async update(change: Partial<Run>): Promise<void> {
    this.run = await updateRun(this.requester.services.db, this.run.id, change);
  }

  private async open(): Promise<void> {
    const { url } = this.call.args;
    if (url === undefined) return;
    const { accountSession, execution } = this.tab;
    const navigate = async (): Promise<string> =>
      (await runStep(execution, { do: 'navigate', id: 'open', url: asLiteral(url) })).seen;
    await this.logged('open', `Open ${url}`, () => accountSession.signedIn(navigate));
  }

  private async fill(memory: FieldMemory): Promise<FilledField> {
    const { requester, call, tab } = this;
    const { field_name, field_value } = call.args;
    await tab.widen(requester);
    await tab.guesses.stand();
    const traffic = new TrafficSince(tab.execution, [String(field_value)]);
    const filling = (): Promise<FilledField> => fillField(tab, memory, call.args);
    try {
      this.field = await this.logged('field', `Fill in ${quote(field_name)}`, filling, ({ seen }) => seen);
    } finally {
      this.noteSavingField(traffic);
    }
    const { field } = this;
    tab.contents.set(caseless(field_name), call.digest);
    const parameters = mapStrings(parametersOf(call, !field.isSecret), (text) => tab.mask(text));
    await this.update({ parameters, submitted: parameters });
    return field;
  }

  /** A checkbox or a list that saves by itself sends no text that its request could be known by. */
  private noteSavingField(traffic: TrafficSince): void {
    const { field, tab } = this;
    if (field?.isSearch || tab.guesses.seemToStand(tab.execution.session)) return;
    const sent = traffic.writingRequests.filter(({ isDocument }) => !isDocument);
    if (sent.some(({ carriesForm }) => carriesForm || field?.isTyped === false)) this.unaskedAt ??= 'field';
  }

  private async attempt(action: WorkflowAction, field: FilledField, id: string): Promise<void> {
    const { type, target, required } = action;
    const named = { type, target: target === '' ? undefined : this.tab.mask(target) };
    try {
      const message = await this.logged(id, `${type} ${target}`.trim(), () => this.act(action, field, id));
      this.actions.push({ ...named, success: true, message: shown(this.tab, message) });
    } catch (error) {
      const message = shown(this.tab, messageOf(this.tab, error));
      this.actions.push({ ...named, success: false, message });
      this.tab.execution.session.rules.signal?.throwIfAborted();
      if (required || !(error instanceof StepFailure)) throw error;
      this.errors.push({ message: `The optional ${type} was passed over. ${message}` });
    }
  }

  private async act(action: WorkflowAction, field: FilledField, id: string): Promise<string> {
    const { requester, tab } = this;
    const { execution } = tab;
    const { session, patienceMs } = execution;
    const traffic = new TrafficSince(execution);
    await session.deadline(action.delay * 1000).elapse();
    await this.requireNothingSentLate();
    if (action.type !== 'navigate' && action.type !== 'wait') await tab.widen(requester);
    const finding = action.required
      ? execution
      : { ...execution, patienceMs: Math.min(patienceMs, OPTIONAL_PATIENCE_MS) };
    const { step, effect } = await stepOfAction(finding, action, field, id);
    const actionStep = { effect, step: { ...step, dialog: action.dialog } };
    const followsGuess = await tab.guesses.stand();
    if (followsGuess && (effect === 'post' || effect === 'unclear')) throw refusalAfterGuess();
    if (!followsGuess && effect !== 'harmless' && effect !== 'search') return this.write(actionStep);

    const { seen } = await runStep(execution, actionStep.step);
    const sent = traffic.writingRequests;
    const isPress = action.type !== 'wait' && !traffic.hasLoadedPage;
    if (followsGuess) {
      if (effect !== 'harmless' && isPress && sent.length > 0) throw refusalAfterGuess();
    } else if (effect !== 'search' && sent.some(({ carriesForm }) => isPress || (carriesForm && !field.isSearch))) {
      this.unaskedAt ??= id;
    }
    return seen;
  }

  private async write(actionStep: ActionStep): Promise<string> {
    const { db, writeQueue } = this.requester.services;
    const { execution, account } = this.tab;
    const { id } = actionStep.step;
    const { writes, written, wrote_at } = this.run;
    const recordIntent = async (): Promise<void> => {
      await this.requireNothingSentLate();
      execution.session.rules.signal?.throwIfAborted();
      this.lateSending = undefined;
      this.run = await recordWrite(db, this.run, id, 'maybe');
    };
    const { write, verdict } = await writeQueue.run(account ?? this.run.site, () =>
      send(execution, actionStep, recordIntent),
    );
    if (!verdict) {
      await this.update({ writes, written, wrote_at });
      if (!write.evidence?.isNewDocument) this.lateSending = { traffic: new TrafficSince(execution), id };
      return arrival(execution, actionStep, write);
    }
    this.run = await recordWrite(db, this.run, id, verdict.written);
    if (verdict.status !== 'succeeded')
      throw new FailedWrite({ ...verdict, message: withMend(verdict.message, verdict.cause) });
    this.confirmed = verdict;
    return verdict.message;
  }

  /** Some pages send a while after the click, when the time to undo has passed. */
  private async requireNothingSentLate(): Promise<void> {
    const late = this.lateSending;
    if (!late || late.traffic.writingRequests.length === 0) return;
    this.run = await recordWrite(this.requester.services.db, this.run, late.id, 'maybe');
    const message = 'The page sent something a while after the click or key, and its outcome was not seen.';
    throw new FailedWrite({ status: 'unknown', message });
  }

  private async logged<T>(
    id: string,
    did: string,
    work: () => Promise<T>,
    seenIn: (done: T) => string = String,
  ): Promise<T> {
    const startedAt = performance.now();
    const log = (ok: boolean, seen: string): Promise<void> => {
      const ms = Math.round(performance.now() - startedAt);
      const detail = { step_id: id, did: this.tab.mask(did), ok, seen: shown(this.tab, seen), ms };
      return recordEvent(this.requester.services.db, this.run, SERVER, 'step', detail);
    };
    try {
      const done = await work();
      await log(true, seenIn(done));
      return done;
    } catch (error) {
      await log(false, messageOf(this.tab, error));
      throw error;
    }
  }

  /** Raises the request that would let the call go through, if there is one. */
  private async askAbout(error: unknown): Promise<void> {
    const { requester, tab } = this;
    if (error instanceof WaitsForOwner) throw error;
    if (error instanceof NeedsSecret)
      await requestSecrets(requester, error.account, tab.origins, error.message, error.extra);
    if (error instanceof StepFailure && error.details.origin) await tab.widen(requester, error.details.origin);
  }

  private async endingOf(error: unknown): Promise<Ending> {
    if (error instanceof FailedWrite) return { ...error.verdict };
    const asked = await this.askAbout(error).catch((thrown: unknown) => thrown);
    if (asked instanceof WaitsForOwner) {
      await this.update({ request_id: asked.request.id });
      const next =
        this.run.written === 'no' ? howToAnswer(this.requester.services.requests.viewOf(asked.request)) : undefined;
      return { status: 'failed', message: 'It stopped at something that waits for the owner.', next };
    }
    const cause = asked instanceof WbtError ? asked : error;
    const { status, details } = asFailure(cause);
    const message = messageOf(this.tab, cause);
    const candidates = details.candidates ?? details.nearest;
    const misses = cause instanceof FieldNotFound ? cause.misses : undefined;
    const reasons = misses?.map(({ method, reason }) => ({ message: `${method}: ${reason}` }));
    return {
      status: this.run.written === 'maybe' ? 'unknown' : status,
      message,
      errors: reasons
        ? [{ message }, ...reasons]
        : details.errors?.filter(({ field = '' }) => !this.tab.secretLabels.has(field)),
      candidates: candidates?.length ? candidates : undefined,
      misses,
    };
  }

  private async leaveTab({ status }: Ending): Promise<void> {
    const { tab, run } = this;
    if (!tab.isOpen) return tab.close();
    const { accountSession } = tab;
    const wasStopped = accountSession.session.rules.signal?.aborted;
    accountSession.session.rules.signal = undefined;
    // A page that has been given a password can show it in ways that no cover finds.
    const isPictured = status !== 'succeeded' && !wasStopped && tab.secretLabels.size === 0;
    const image = isPictured ? await accountSession.screenshot() : undefined;
    if (image) await putScreenshot(this.requester.services.db, run.id, image);
    await accountSession.save();
    const isOfNoUse = tab.origin === undefined || run.request_id !== null;
    if (isOfNoUse && this.call.args.tab_id === undefined) await tab.close();
  }
}
