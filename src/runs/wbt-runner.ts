import type { AccountSession } from '../accounts/account-session.js';
import { NeedsSecret } from '../accounts/accounts.js';
import { secretQuestion } from '../accounts/secret-request.js';
import { fingerprint } from '../base/json.js';
import { clip, unique } from '../base/text.js';
import type { Gate } from '../decide/request-kind.js';
import { type Definition, stepsOf } from '../definition/definition.js';
import { outputProblem } from '../definition/output.js';
import { referencesOfStep } from '../definition/rules.js';
import { stepInWords } from '../definition/sentences.js';
import { type Step, unnested } from '../definition/steps.js';
import { asLiteral } from '../definition/template.js';
import { type CollectedList, type Execution, optionsFor } from '../engine/execution.js';
import { asFailure, isPageFailure, SomeoneElse, StepFailure, withAdvice } from '../engine/failure.js';
import type { Memory } from '../engine/memory.js';
import { previewOf } from '../engine/recheck-fields.js';
import { runStep } from '../engine/run-step.js';
import { SITE_DATA } from '../engine/site-tools.js';
import { requestsInWords, requireNothingLost } from '../engine/undeclared.js';
import { type Write, writeButtonsOf } from '../engine/write.js';
import { deliveredTest } from '../store/deliveries.js';
import type { Checkpoint, Outcome } from '../store/records.js';
import type { Run } from '../store/runs.js';
import { putLearning } from '../store/wbts.js';
import { withLists } from './collected-lists.js';
import { resolveDoubt } from './doubt.js';
import { learnFrom, lessonsOf, memoryFor } from './learning.js';
import { writtenOf } from './ledger.js';
import { confirmByReadBack, countBefore } from './read-back.js';
import { unlessSentBefore } from './restored/lost-writes.js';
import { repairAdvice } from './result.js';
import { outcomeOfFailure, type RunRecorder, type RunSteps, type StepsResult } from './run-recorder.js';
import { accountSessionFor } from './run-session.js';
import { noteSecretInput } from './secret-parameters.js';
import type { RunnerServices } from './services.js';
import { outlastingWaits } from './turned-away.js';
import { UndeclaredWrites } from './undeclared-writes.js';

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

  private get lists(): CollectedList[] {
    return [...(this.execution?.lists.values() ?? [])];
  }

  private get gate(): Gate {
    if (this.run.dry_run) return 'holding';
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
    if (!this.wasReadBack)
      outcome = await resolveDoubt({ definition, recorder, write: this.writes.at(-1), openSession }, outcome);
    outcome = await this.withUndeclared(outcome);
    if (outcome.status === 'succeeded' && fingerprint(memory.learnt) !== learntBefore)
      await putLearning(services.db, run.wbt_id, run.revision ?? 0, { learnt: memory.learnt });
    if (accountSession && !run.dry_run) await this.learn(accountSession, memory, outcome);
    if (memory.healed.length > 0) outcome = { ...outcome, healed: memory.healed };
    if (unnested(this.steps).some((step) => step.do === 'call')) outcome = { ...outcome, notice: SITE_DATA };
    return { outcome: accountSession?.session.redactor.clean(outcome) ?? outcome, lists: this.lists };
  }

  private async performWith(accountSession: AccountSession): Promise<Outcome> {
    const { definition, recorder } = this;
    if (definition.verify.length > 0 && !this.run.dry_run && this.run.writes.length === 0) {
      const records_before = (await countBefore(accountSession, definition, this.run.parameters)) ?? null;
      await recorder.update({ records_before });
    }
    const outcome = await outlastingWaits({ accountSession, definition, recorder, writes: this.writes }, () =>
      this.runSteps(accountSession),
    );
    const { checkpoint } = this.run;
    if (outcome.status !== 'succeeded' || this.current?.do === 'stop' || !checkpoint || definition.verify.length === 0)
      return outcome;
    const checked = await confirmByReadBack(accountSession, definition, this.run, outcome);
    this.wasReadBack = true;
    if (checked.status !== 'succeeded') await recorder.recordVerdict(checkpoint.after_step_id, 'maybe');
    return checked;
  }

  /** Settles what the steps sent undeclared, and says what of it, and of drafts and uploads, may be left on the site. */
  private async withUndeclared(outcome: Outcome): Promise<Outcome> {
    const hasWritten = this.run.writes.some(({ written }) => written === 'yes');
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

  /** The steps that are left: after a write, it goes on from the page that the write led to. */
  private remaining(checkpoint: Checkpoint | null): Step[] {
    if (!checkpoint) return this.steps;
    const rest = this.steps.slice(this.steps.findIndex(({ id }) => id === checkpoint.after_step_id) + 1);
    if (rest[0] === undefined || rest[0].do === 'navigate') return rest;
    if (checkpoint.url === undefined)
      throw new StepFailure('failed', 'The login ran out after a write, and its page cannot be opened again.');
    return [{ do: 'navigate', id: rest[0].id, url: asLiteral(checkpoint.url) }, ...rest];
  }

  private async runSteps(accountSession: AccountSession): Promise<Outcome> {
    const { checkpoint, parameters } = this.run;
    const steps = this.remaining(checkpoint);
    const doneAt = this.steps.findIndex(({ id }) => id === checkpoint?.after_step_id);
    await this.undeclared?.requireNoneAfter(this.steps.slice(0, doneAt + 1));
    const execution = accountSession.execution({ ...parameters, ...checkpoint?.collected }, (step) =>
      this.recorder.recordIntent(step.id),
    );
    execution.collected = { ...checkpoint?.collected };
    execution.lists = checkpoint ? (this.execution?.lists ?? execution.lists) : execution.lists;
    execution.host.delivered = (list) => deliveredTest(this.services.db, this.run.wbt_id, list);
    execution.host.noteSecret = (name) =>
      noteSecretInput(this.services, { id: this.run.wbt_id, definition: this.definition }, name);
    execution.host.writeButtons = () => writeButtonsOf(this.steps, execution.values);
    execution.host.beforeUndeclared = this.undeclared?.recordIntent;
    execution.options = { ...optionsFor(this.definition), gate: this.gate };
    execution.watch.reset();
    this.execution = execution;
    for (const [index, step] of steps.entries()) {
      this.current = step;
      execution.notes.nextStep = steps[index + 1] ?? this.definition.verify[0];
      const running = this.recorder.loggedStep(step, () => runStep(execution, step));
      const report = await running.catch((error) => this.unlessHeldBack(step, error));
      if ('status' in report) return report;
      const { write, seen, isSkipped } = report;
      if (step.do === 'stop' && !isSkipped) return this.success(seen);
      const outcome = write && (await this.afterWrite(step, write, execution));
      if (outcome) return outcome;
      if (write) accountSession.noteProgress();
    }
    requireNothingLost(execution);
    if (this.heldBack) return { status: 'previewed', message: `Every step was tried. ${this.heldBack}` };
    this.current = undefined;
    const names = Object.entries(execution.collected).map(([name, value]) =>
      execution.lists.has(name) ? `${name} (${[value].flat().length})` : name,
    );
    const nothing =
      this.definition.wbt_type === 'submitting_form'
        ? 'No write was called for, so nothing was sent.'
        : 'Every check passed.';
    return this.success(
      this.run.checkpoint?.message ?? (names.length > 0 ? `Collected ${names.join(', ')}.` : nothing),
    );
  }

  /** What a dry run has kept the page from sending, in words. */
  private get heldBack(): string | undefined {
    const stopped = this.run.dry_run ? (this.execution?.watch.stopped ?? []) : [];
    return stopped.length > 0 ? `What the page sent by itself was held back (${requestsInWords(stopped)}).` : undefined;
  }

  /** A page may not go on without what a dry run holds back, and that is no fault of the WBT. */
  private unlessHeldBack(step: Step, error: unknown): Outcome {
    if (!isPageFailure(error) || !(this.heldBack || error.details.cause === 'open_socket')) throw error;
    const message = [`The dry run could go no further than: ${stepInWords(step)}.`, error.message, this.heldBack];
    return { status: 'previewed', message: message.filter(Boolean).join(' '), step_id: step.id, data: this.data() };
  }

  /** The run's outcome, if this write ends it. */
  private async afterWrite(step: Step, write: Write, execution: Execution): Promise<Outcome | undefined> {
    const { verdict, evidence, fields } = write;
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
    const checkpoint = {
      after_step_id: step.id,
      url: evidence?.returnUrl,
      collected: { ...execution.collected },
      message,
      verified,
    };
    this.writes.push(write);
    await this.recorder.recordVerdict(step.id, written, status === 'succeeded' ? { checkpoint } : {});
    return status === 'succeeded' ? undefined : { status, message, errors, step_id: step.id, data: this.data() };
  }

  private forgetCollected(): void {
    this.execution?.lists.clear();
    if (this.execution) this.execution.collected = {};
  }

  private data(): Outcome['data'] {
    const collected = this.execution?.collected ?? {};
    return Object.keys(collected).length > 0 ? collected : undefined;
  }

  private success(message: string): Outcome {
    const data = this.data();
    const problem = data && outputProblem(this.definition, data);
    if (problem)
      return { status: 'broken', message: `What was collected does not fit the WBT's contract, at ${problem}` };
    return withLists({ status: 'succeeded', message, verified: this.run.checkpoint?.verified, data }, this.lists);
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
    const before = steps.slice(0, current ? steps.indexOf(current) : 0);
    const way = before.slice(0, before.findLastIndex((step) => ['navigate', 'click', 'press'].includes(step.do)) + 1);
    const names = unique(way.flatMap(referencesOfStep).map(({ name }) => name));
    if (names.length === 0) return undefined;
    return `Nothing was written. The way to this page depends on ${names.join(' and ')}, so check that value first. If it is right, the site has changed; ${repairAdvice(run.wbt, current?.id)}.`;
  }
}
