import type { AccountSession } from '../accounts/account-session.js';
import { NeedsSecret } from '../accounts/accounts.js';
import { secretQuestion } from '../accounts/secret-request.js';
import { fingerprint } from '../base/json.js';
import { clip, unique } from '../base/text.js';
import { unlessClosed } from '../browser/cdp.js';
import type { Gate } from '../decide/request-kind.js';
import { type Definition, stepsOf } from '../definition/definition.js';
import { isLastWrite, stepsThrough } from '../definition/order.js';
import { referencesOfStep } from '../definition/rules.js';
import { stepInWords } from '../definition/sentences.js';
import { isGathering, runsParts, type Step, unforked, unnested } from '../definition/steps.js';
import { branchOf } from '../engine/conditions.js';
import { type Execution, optionsFor } from '../engine/execution.js';
import { asFailure, isPageFailure, SomeoneElse, type StepFailure, withAdvice } from '../engine/failure.js';
import type { Memory } from '../engine/memory.js';
import { valuesOnPage } from '../engine/page-values.js';
import { valuesSent } from '../engine/receipt.js';
import { previewOf } from '../engine/recheck-fields.js';
import { runStep, type StepReport } from '../engine/run-step.js';
import { SITE_DATA } from '../engine/site-tools.js';
import { requestsInWords, requireNothingLost } from '../engine/undeclared.js';
import { type Write, writeButtonsOf } from '../engine/write.js';
import { deliveredTest } from '../store/deliveries.js';
import type { KeptList, Outcome } from '../store/records.js';
import type { Run } from '../store/runs.js';
import { putLearning } from '../store/wbts.js';
import { approvalQuestion } from './approval-question.js';
import { keptList, liveList } from './collected-lists.js';
import { resolveDoubt } from './doubt.js';
import { learnFrom, lessonsOf, memoryFor } from './learning.js';
import { writtenOf } from './ledger.js';
import { ownWrites, routeAfter, routeOf, scopeOf, stepsLeft, valuesOf } from './position.js';
import { confirmByReadBack, countBefore } from './read-back.js';
import { unlessSentBefore } from './restored/lost-writes.js';
import { repairAdvice } from './result.js';
import { HANDED_ON, outcomeOfFailure, type RunRecorder, type RunSteps, type StepsResult } from './run-recorder.js';
import { accountSessionFor } from './run-session.js';
import { noteSecretInput } from './secret-parameters.js';
import type { RunnerServices } from './services.js';
import { dataOf, successOf } from './success.js';
import { outlastingWaits } from './turned-away.js';
import { UndeclaredWrites } from './undeclared-writes.js';
import { leavesRow, returnToPage, stepsDone } from './way-back.js';

export function wbtSteps(services: RunnerServices, definition: Definition): RunSteps {
  return unlessSentBefore(services, (recorder) => new WbtRunner(services, definition, recorder).perform(), definition);
}

/** Runs the steps of a published WBT in a session of their own, and reads their write back. */
class WbtRunner {
  private readonly steps: Step[];
  private current?: Step;
  private execution?: Execution;
  private readonly writes: Write[] = [];
  private undeclared?: UndeclaredWrites;
  private wasReadBack = false;
  /** What comes in place of its end: a step that runs parts, or a write that the owner has yet to approve. */
  private pause?: 'parts' | 'approval';

  constructor(
    private readonly services: RunnerServices,
    private readonly definition: Definition,
    private readonly recorder: RunRecorder,
  ) {
    this.steps = stepsOf(definition);
  }

  private get run(): Run {
    return this.recorder.run;
  }

  private get lists(): KeptList[] {
    return [...(this.execution?.lists.values() ?? [])].map((list) => keptList(this.definition, list));
  }

  private get gate(): Gate {
    if (this.run.dry_run || this.run.is_unapproved) return 'holding';
    return this.definition.wbt_type === 'getting_data' ? 'reading' : 'writing';
  }

  async perform(): Promise<StepsResult> {
    const { services, definition, recorder } = this;
    let accountSession: AccountSession | undefined;
    let outcome: Outcome;
    let mayBePictured = true;
    const memory = await memoryFor(services.db, this.run, definition);
    const learntBefore = fingerprint(memory.learnt);
    try {
      accountSession = await accountSessionFor(services, definition, recorder, memory);
      this.undeclared = new UndeclaredWrites(recorder, accountSession.watch);
      outcome = await this.performWith(accountSession);
    } catch (error) {
      if (error instanceof NeedsSecret) {
        await accountSession?.end(false);
        await this.undeclared?.settle(false);
        return { question: secretQuestion(error.account, this.run.client, error.message, error.extra) };
      }
      if (error instanceof SomeoneElse) this.forgetCollected();
      outcome = this.outcomeOf(asFailure(error));
      mayBePictured = !(error instanceof SomeoneElse);
    }
    if (accountSession && mayBePictured) await recorder.keepScreenshot(accountSession, outcome.status);
    await accountSession?.end(outcome.status === 'succeeded');
    const { run, signal } = recorder;
    const openSession = (): Promise<AccountSession> => accountSessionFor(services, definition, { run, signal }, memory);
    if (!this.wasReadBack && !this.pause)
      outcome = await resolveDoubt({ definition, recorder, write: this.writes.at(-1), openSession }, outcome);
    outcome = await this.withUndeclared(outcome);
    if (outcome.status === 'succeeded' && fingerprint(memory.learnt) !== learntBefore)
      await putLearning(services.db, run.wbt_id, run.revision ?? 0, { learnt: memory.learnt });
    if (accountSession && this.gate !== 'holding') await this.learn(accountSession, memory, outcome);
    if (this.pause && outcome.status === 'succeeded')
      return this.pause === 'parts' ? HANDED_ON : { question: await approvalQuestion(services, run) };
    if (memory.healed.length > 0) outcome = { ...outcome, healed: memory.healed };
    if (unnested(this.steps).some((step) => step.do === 'call')) outcome = { ...outcome, notice: SITE_DATA };
    return { outcome: accountSession?.session.redactor.clean(outcome) ?? outcome, lists: this.lists };
  }

  private async performWith(accountSession: AccountSession): Promise<Outcome> {
    const { definition, recorder } = this;
    if (definition.verify.length > 0 && this.gate !== 'holding' && ownWrites(this.run).length === 0) {
      const records_before = (await countBefore(accountSession, definition, this.run.parameters)) ?? null;
      await recorder.update({ records_before });
    }
    const outcome = await outlastingWaits({ accountSession, definition, recorder, writes: this.writes }, () =>
      this.runSteps(accountSession),
    );
    const written = this.run.checkpoint?.after_step_id;
    const isCutShort = outcome.status !== 'succeeded' || this.current !== undefined;
    if (isCutShort || written === undefined || definition.verify.length === 0) return outcome;
    const checked = await confirmByReadBack(accountSession, definition, this.run, outcome);
    this.wasReadBack = true;
    if (checked.status !== 'succeeded') await recorder.recordVerdict(written, 'maybe');
    return checked;
  }

  /** Settles what the steps sent undeclared, and says what of it, and of drafts and uploads, may be left on the site. */
  private async withUndeclared(outcome: Outcome): Promise<Outcome> {
    const hasWritten = this.pause !== undefined || this.run.writes.some(({ written }) => written === 'yes');
    const sent = await this.undeclared?.settle(outcome.status === 'succeeded' && hasWritten);
    const requests = outcome.status === 'succeeded' ? [] : (this.execution?.watch.requests ?? []);
    const prepared = requests.filter(({ kind, fate }) => kind === 'preparation' && fate === 'passed');
    const left = prepared.length > 0 && `An upload or a draft may be left on the site (${requestsInWords(prepared)}).`;
    const message = [outcome.message, sent, left].filter(Boolean).join(' ');
    const isVerdict = ['succeeded', 'previewed', 'validation_error', 'submit_error'].includes(outcome.status);
    const isInDoubt = !isVerdict && this.run.written === 'maybe';
    return {
      ...outcome,
      message,
      status: isInDoubt ? 'unknown' : outcome.status,
      next: sent ? undefined : outcome.next,
    };
  }

  /** A run that ends in doubt keeps its lessons until that is settled. */
  private async learn(accountSession: AccountSession, { patterns }: Memory, { status }: Outcome): Promise<void> {
    const { run, services, recorder } = this;
    const lessons = lessonsOf(run, this.writes, accountSession, {
      onlyReads: this.gate === 'reading',
      hasSucceeded: status === 'succeeded',
    });
    if (run.written === 'maybe') await recorder.update({ lessons });
    else if (status === 'succeeded') await learnFrom(services.db, run, lessons, true, patterns);
  }

  private executionFor(accountSession: AccountSession): Execution {
    const { checkpoint, lists } = this.run;
    const execution: Execution = accountSession.execution(valuesOf(this.run), (step, fields) =>
      this.recorder.recordIntent(step.id, valuesSent(execution, step, fields)),
    );
    const { wbt_id, prefix } = scopeOf(this.run);
    const kept = new Map((lists ?? []).map((list) => [list.step.name, liveList(list)]));
    execution.collected = { ...checkpoint?.collected };
    execution.lists = checkpoint ? (this.execution?.lists ?? kept) : execution.lists;
    execution.host.delivered = (list) => deliveredTest(this.services.db, wbt_id, prefix + list);
    execution.host.noteSecret = (name) =>
      noteSecretInput(this.services, { id: this.run.wbt_id, definition: this.definition }, name);
    execution.host.writeButtons = () => writeButtonsOf(unforked(this.steps), execution.values);
    execution.host.beforeUndeclared = this.undeclared?.recordIntent;
    execution.options = { ...optionsFor(this.definition), gate: this.gate };
    execution.watch.reset();
    return execution;
  }

  /** It begins where its checkpoint is, so it can be called again after a new sign-in. */
  private async runSteps(accountSession: AccountSession): Promise<Outcome> {
    const { definition, recorder } = this;
    await this.undeclared?.requireNoneAfter(stepsDone(definition, this.run));
    const execution = this.executionFor(accountSession);
    this.execution = execution;
    const steps = stepsLeft(definition, this.run);
    [this.current] = steps;
    let route = await returnToPage(execution, definition, this.run);
    for (let step = steps.shift(); step; step = steps.shift()) {
      this.current = step;
      execution.notes.nextStep = steps[0] ?? definition.verify[0];
      const { tab } = execution.session;
      const report = await this.runOne(execution, step);
      if ('status' in report) return report;
      const { write, seen, isSkipped } = report;
      steps.unshift(...branchOf(step, isSkipped));
      if (isSkipped) continue;
      if (step.do === 'stop') return this.success(seen);
      if (runsParts(step)) return this.leaveForParts(execution, step, route);
      if (leavesRow(step)) execution.loop = { ...execution.loop, isInRow: false };
      const outcome = write && (await this.afterWrite(step, write, execution, tab.isOpen));
      if (outcome) return outcome;
      if (write) accountSession.noteProgress();
      const isOverList = step.do === 'each' && unnested(step.steps).some(isGathering);
      route = write ? routeOf(recorder.run) : routeAfter(route, step, isOverList);
    }
    requireNothingLost(execution);
    if (this.heldBack) return { status: 'previewed', message: `Every step was tried. ${this.heldBack}` };
    this.current = undefined;
    return this.success();
  }

  /** The conductor logs a step that runs parts. */
  private runOne(execution: Execution, step: Step): Promise<StepReport | Outcome> {
    const work = (): Promise<StepReport> => runStep(execution, step);
    const running = runsParts(step) ? work() : this.recorder.loggedStep(step, work);
    return running.catch((error) => this.unlessHeldBack(step, error));
  }

  /** Its parts may need this browser and this account's turn, so the run gives both up. */
  private async leaveForParts(execution: Execution, { id }: Step, route: Step[] | undefined): Promise<Outcome> {
    requireNothingLost(execution);
    const checkpoint = { ...this.run.checkpoint, collected: execution.collected, parts: { step_id: id, route } };
    await this.recorder.update({ checkpoint, lists: this.lists });
    return this.paused('parts');
  }

  private paused(pause: WbtRunner['pause']): Outcome {
    this.pause = pause;
    return { status: 'succeeded', message: '' };
  }

  /** What a dry run has kept the page from sending, in words. */
  private get heldBack(): string | undefined {
    const stopped = this.run.dry_run ? (this.execution?.watch.stopped ?? []) : [];
    return stopped.length > 0 ? `What the page sent by itself was held back (${requestsInWords(stopped)}).` : undefined;
  }

  /** A page may not go on without what a dry run holds back, and that is no fault of the WBT. */
  private unlessHeldBack(step: Step, error: unknown): Outcome {
    if (!isPageFailure(error)) throw error;
    const wasHeld = this.gate === 'holding' && (this.execution?.watch.stopped.length ?? 0) > 0;
    if (!wasHeld && error.details.cause !== 'open_socket') throw error;
    if (this.run.is_unapproved) return this.paused('approval');
    const message = [`The dry run could go no further than: ${stepInWords(step)}.`, error.message, this.heldBack];
    return { status: 'previewed', message: message.filter(Boolean).join(' '), step_id: step.id, data: this.data() };
  }

  /** The run's outcome, if this write ends it. */
  private async afterWrite(
    step: Step,
    write: Write,
    execution: Execution,
    isInSameTab: boolean,
  ): Promise<Outcome | undefined> {
    const { verdict, evidence, fields } = write;
    if (!verdict && this.run.is_unapproved) return this.paused('approval');
    if (!verdict) {
      const message = `Everything was filled in, up to: ${stepInWords(step)}. ${this.heldBack ?? ''}`.trim();
      return {
        status: 'previewed',
        message,
        step_id: step.id,
        preview: await previewOf(execution, fields),
        data: this.data(),
      };
    }
    const { written, verified, errors, cause } = verdict;
    const disturbance = verdict.status === 'broken' ? execution.session.disturbance : undefined;
    const status = disturbance ? 'failed' : verdict.status;
    const message = disturbance ?? withAdvice(clip(verdict.message, 2000), cause);
    const isLast = isLastWrite(this.definition, step.id);
    const hasStayed = !isLast && written !== 'no' && !(isInSameTab && evidence?.isNewDocument);
    const held = hasStayed ? await unlessClosed(valuesOnPage(execution)) : undefined;
    const saved = {
      held,
      rows: this.run.checkpoint?.rows,
      has_gaps: this.run.checkpoint?.has_gaps,
      after_step_id: step.id,
      url: hasStayed && !held ? undefined : evidence?.returnUrl,
      collected: { ...execution.collected },
      message,
      verified,
    };
    this.writes.push(write);
    const change: Partial<Run> = {};
    if (status === 'succeeded') change.checkpoint = saved;
    else if (written === 'maybe' && !isLast)
      change.checkpoint = { collected: {}, ...this.run.checkpoint, if_saved: { ...saved, message: undefined } };
    if (!isLast) change.lists = this.lists;
    const isLastAct = execution.notes.nextStep === undefined;
    await this.recorder.recordSeen(step.id, write, { session: execution.session, change, isLastAct });
    return status === 'succeeded' ? undefined : { status, message, errors, step_id: step.id, data: this.data() };
  }

  private forgetCollected(): void {
    this.execution?.lists.clear();
    if (this.execution) this.execution.collected = {};
  }

  private data(): Outcome['data'] {
    return dataOf(this.execution?.collected ?? {});
  }

  private success(words?: string): Outcome {
    return successOf(this.definition, this.run, this.execution?.collected ?? {}, this.lists, words);
  }

  private outcomeOf(failure: StepFailure): Outcome {
    const { status, message, seen, details } = failure;
    const current = unnested(this.steps).find(({ id }) => id === details.stepId) ?? this.current;
    // What was sent undeclared is settled later, and may turn out to be nothing.
    const declared = this.run.writes.filter(({ step_id }) => !this.undeclared?.has(step_id));
    const isAboutPage = current && ['broken', 'failed'].includes(status);
    return {
      ...outcomeOfFailure({ written: writtenOf(declared) }, failure),
      message: isAboutPage ? `Step ${current.id} (${stepInWords(current)}): ${message}` : message,
      // The message of a run in doubt is added to when it is read back or settled.
      seen: isAboutPage && this.run.written !== 'maybe' ? seen : undefined,
      step_id: current?.id,
      data: this.data(),
      next: status === 'broken' && this.run.written === 'no' ? this.doubtAboutParameters() : undefined,
    };
  }

  /** A name that does not exist leads to another page than the taught one, which looks just like a changed site. */
  private doubtAboutParameters(): string | undefined {
    const { current, steps, run } = this;
    const before = current ? stepsThrough(steps, current.id).slice(0, -1) : [];
    const way = before.slice(0, before.findLastIndex((step) => ['navigate', 'click', 'press'].includes(step.do)) + 1);
    const names = unique(way.flatMap(referencesOfStep).map(({ name }) => name));
    if (names.length === 0) return undefined;
    return `Nothing was written. The way to this page depends on ${names.join(' and ')}, so check that value first. If it is right, the site has changed; ${repairAdvice(run.wbt, current?.id)}.`;
  }
}
