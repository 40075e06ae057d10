import { NeedsSecret } from '../../accounts/accounts.js';
import { WbtError } from '../../base/errors.js';
import { mapStrings } from '../../base/json.js';
import { caseless, quote } from '../../base/text.js';
import { isReading } from '../../decide/request-parts.js';
import type { Verdict } from '../../decide/verdict.js';
import { asLiteral } from '../../definition/template.js';
import { requireNoDraft } from '../../engine/drafts.js';
import { StepFailure } from '../../engine/failure.js';
import { runStep } from '../../engine/run-step.js';
import type { Outcome } from '../../store/records.js';
import { howToAnswer, requestSecrets, WaitsForOwner } from '../permission.js';
import { outcomeOfFailure, type RunRecorder } from '../run-recorder.js';
import { UndeclaredWrites } from '../undeclared-writes.js';
import { type ActionStep, stepOfAction } from './action-steps.js';
import type { WorkflowAction } from './arguments.js';
import { hashInTab, parametersOf, type WorkflowCall } from './call.js';
import { type FieldMemory, FieldNotFound, type FilledField, fillField } from './field.js';
import { emptyReport, messageOf, reportedOutcome, shown, withGuess, withMend } from './report.js';
import { arrival, send } from './sending.js';
import type { WorkflowTab } from './tab.js';

/** A write that was refused, or whose outcome is unknown. No action follows it, even if it was not required. */
class FailedWrite extends Error {
  constructor(readonly outcome: Outcome) {
    super(outcome.message);
  }
}

const OPTIONAL_PATIENCE_MS = 1500;
const AFTER_GUESS: Outcome = { status: 'broken', message: 'It was not sent: no write follows a box that was a guess.' };

/** A field workflow is a run whose steps are made from its field and its actions as it goes, in its client's tab. */
export class WorkflowRunner {
  private readonly report = emptyReport();
  private confirmed?: Verdict;
  private undeclared?: UndeclaredWrites;
  /** A click or key that had sent nothing when it was last looked at. */
  private quietAction?: string;

  constructor(
    private readonly call: WorkflowCall,
    private readonly tab: WorkflowTab,
    private readonly recorder: RunRecorder,
  ) {}

  async perform(origins: readonly string[], memory: FieldMemory): Promise<Outcome> {
    const { call, tab, recorder, report } = this;
    const startedAt = performance.now();
    let end: Outcome;
    try {
      await recorder.update({ parameters_hash: hashInTab(call, tab) });
      await tab.prepare(origins, recorder);
      this.undeclared = new UndeclaredWrites(recorder, tab.execution.watch);
      tab.execution.host.beforeUndeclared = this.undeclared.recordIntent;
      if (call.url !== undefined) await this.open(call.url);
      const field = await this.fill(memory);
      for (const [index, action] of (call.actions ?? []).entries())
        await this.attempt(action, field, `action${index + 1}`);
      this.requireNothingSentLate();
      const message = [withGuess(report, field.seen), this.confirmed?.message].filter(Boolean).join(' ');
      end = { status: 'succeeded', message, verified: this.confirmed?.verified };
    } catch (error) {
      end = await this.outcomeOf(this.lateWrite ?? error);
    }
    await this.leaveTab(end);
    const sent = await this.undeclared?.settle(this.confirmed !== undefined && end.status === 'succeeded');
    if (sent) end = { ...end, message: `${end.message} ${sent}` };
    report.execution_time = Math.round(performance.now() - startedAt) / 1000;
    return reportedOutcome(recorder.run, tab, report, end);
  }

  private async open(url: string): Promise<void> {
    const { accountSession, execution } = this.tab;
    const step = { do: 'navigate', id: 'open', url: asLiteral(url) } as const;
    const arrive = async (): Promise<{ seen: string }> => {
      const report = await runStep(execution, step);
      await requireNoDraft(execution);
      return report;
    };
    await this.logged(step.id, `Open ${url}`, () => accountSession.signedIn(arrive));
  }

  private async fill(memory: FieldMemory): Promise<FilledField> {
    const { call, tab } = this;
    await tab.widen();
    await tab.guesses.stand();
    const field = await this.logged('field', `Fill in ${quote(call.field_name)}`, () => fillField(tab, memory, call));
    Object.assign(this.report, field.report);
    tab.contents.set(caseless(call.field_name), call.digest);
    const parameters = mapStrings(parametersOf(call, !field.isSecret), (text) => tab.mask(text));
    await this.recorder.update({ parameters, submitted: parameters });
    return field;
  }

  private async attempt(action: WorkflowAction, field: FilledField, id: string): Promise<void> {
    const { tab, report } = this;
    const { type, target, required } = action;
    const named = { type, target: target === '' ? undefined : tab.mask(target) };
    try {
      const { seen } = await this.logged(id, `${type} ${target}`.trim(), () => this.act(action, field, id));
      report.actions_executed.push({ ...named, success: true, message: shown(tab, seen) });
    } catch (error) {
      const message = shown(tab, messageOf(tab, error));
      report.actions_executed.push({ ...named, success: false, message });
      this.recorder.signal.throwIfAborted();
      if (required || !(error instanceof StepFailure)) throw error;
      report.errors.push({ message: `The optional ${type} was passed over. ${message}` });
    }
  }

  private async act(action: WorkflowAction, field: FilledField, id: string): Promise<{ seen: string }> {
    const { tab } = this;
    const { execution } = tab;
    await execution.session.deadline(action.delay * 1000).elapse();
    this.requireNothingSentLate();
    if (action.type !== 'navigate' && action.type !== 'wait') await tab.widen();
    const patienceMs = action.required ? execution.patienceMs : Math.min(execution.patienceMs, OPTIONAL_PATIENCE_MS);
    const { step: bare, effect } = await stepOfAction({ ...execution, patienceMs }, action, field, id);
    const step = { ...bare, dialog: action.dialog };
    const followsGuess = await tab.guesses.stand();
    if (followsGuess && (effect === 'post' || effect === 'unclear')) throw new FailedWrite(AFTER_GUESS);
    if (!followsGuess && effect !== 'harmless' && effect !== 'search')
      return { seen: await this.write({ step, effect }) };

    const done = await runStep(execution, step);
    const isPress = effect !== 'harmless' && !execution.session.stepTraffic.some(({ isTop }) => isTop);
    if (followsGuess && isPress && execution.session.stepTraffic.some(({ method }) => !isReading(method)))
      throw new FailedWrite(AFTER_GUESS);
    return done;
  }

  private async write(actionStep: ActionStep): Promise<string> {
    const { recorder } = this;
    const { execution, account, requester } = this.tab;
    const { id } = actionStep.step;
    const beforeWrite = async (): Promise<'send' | 'hold'> => {
      this.requireNothingSentLate();
      this.quietAction = undefined;
      return recorder.recordIntent(id);
    };
    const { write, verdict } = await requester.services.writeQueue.run(account ?? recorder.run.site, () =>
      send(execution, actionStep, beforeWrite),
    );
    if (!verdict) {
      await recorder.withdrawIntent(id);
      if (!write.evidence?.isNewDocument) this.quietAction = id;
      return arrival(execution, actionStep, write);
    }
    const { status, message, errors, cause } = verdict;
    const receipt = mapStrings(write.receipt, (text) => this.tab.mask(text));
    const session = this.mayBePictured ? execution.session : undefined;
    await recorder.recordSeen(id, { ...write, verdict, receipt }, { session });
    if (status !== 'succeeded') await this.tab.accountSession.siteWait.note('data');
    if (status !== 'succeeded') throw new FailedWrite({ status, message: withMend(message, cause), errors });
    this.confirmed = verdict;
    return message;
  }

  /** A page that has been given a password can show it in ways that no cover finds. */
  private get mayBePictured(): boolean {
    return this.tab.secretLabels.size === 0;
  }

  /** Some pages send a while after the click, when the time to undo has passed. */
  private get lateWrite(): FailedWrite | undefined {
    const { quietAction: id, undeclared } = this;
    if (id === undefined || !(undeclared?.has(id) || undeclared?.has(`${id}.late`))) return undefined;
    const message = 'The page sent something a while after the click or key, and its outcome was not seen.';
    return new FailedWrite({ status: 'unknown', message });
  }

  private requireNothingSentLate(): void {
    if (this.lateWrite) throw this.lateWrite;
  }

  private logged<T extends { seen: string }>(id: string, did: string, work: () => Promise<T>): Promise<T> {
    const { tab } = this;
    return this.recorder.logged(id, work, {
      done: ({ seen }) => ({ did: tab.mask(did), ok: true, seen: shown(tab, seen) }),
      failed: (error) => ({ did: tab.mask(did), ok: false, seen: shown(tab, messageOf(tab, error)) }),
    });
  }

  /** Raises the request that would let the call go through, if there is one. */
  private async askAbout(error: unknown): Promise<void> {
    const { tab } = this;
    if (error instanceof WaitsForOwner) throw error;
    if (error instanceof NeedsSecret)
      await requestSecrets(tab.requester, error.account, tab.origins, error.message, error.extra);
    if (error instanceof StepFailure && error.details.origin) await tab.widen(error.details.origin);
  }

  private async outcomeOf(error: unknown): Promise<Outcome> {
    const { tab, recorder } = this;
    if (error instanceof FailedWrite) return error.outcome;
    const asked = await this.askAbout(error).catch((thrown: unknown) => thrown);
    if (asked instanceof WaitsForOwner) {
      await recorder.update({ request_id: asked.request.id });
      const request = tab.requester.services.requests.viewOf(asked.request);
      const next = recorder.run.written === 'no' ? howToAnswer(request) : undefined;
      return { status: 'failed', message: 'It stopped at something that waits for the owner.', next };
    }
    const cause = asked instanceof WbtError ? asked : error;
    const outcome = { ...outcomeOfFailure(recorder.run, cause), message: messageOf(tab, cause) };
    if (!(cause instanceof FieldNotFound))
      return { ...outcome, errors: outcome.errors?.filter(({ field = '' }) => !tab.secretLabels.has(field)) };
    const reasons = cause.misses.map(({ method, reason }) => ({ message: `${method}: ${reason}` }));
    return { ...outcome, errors: [{ message: outcome.message }, ...reasons], misses: cause.misses };
  }

  private async leaveTab({ status }: Outcome): Promise<void> {
    const { tab, recorder } = this;
    if (!tab.isOpen) return tab.close();
    const { accountSession } = tab;
    accountSession.session.rules.signal = undefined;
    // Between calls there is no run to record a request in. A page that failed to send stays held, unless the owner uses it.
    if (!accountSession.session.mayHoldQueuedWrite || accountSession.session.isOwn)
      accountSession.watch.rules = undefined;
    if (this.mayBePictured) await recorder.keepScreenshot(accountSession, status);
    await accountSession.save();
    const isOfNoUse = tab.origin === undefined || recorder.run.request_id !== null;
    if (isOfNoUse && this.call.tab_id === undefined) await tab.close();
  }
}
