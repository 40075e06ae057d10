import { AccountSession } from '../accounts/account-session.js';
import { homesOf, NeedsSecret } from '../accounts/accounts.js';
import type { WaitListener } from '../accounts/owner-help.js';
import { secretQuestion } from '../accounts/secret-request.js';
import { fingerprint } from '../base/json.js';
import { clip, unique } from '../base/text.js';
import { wasTaken } from '../decide/write-signs.js';
import { type Definition, originsOf, stepsOf } from '../definition/definition.js';
import { outputProblem } from '../definition/output.js';
import { referencesOfStep } from '../definition/rules.js';
import { stepInWords } from '../definition/sentences.js';
import { type Step, unnested } from '../definition/steps.js';
import { asLiteral } from '../definition/template.js';
import { type CollectedList, type Execution, optionsFor } from '../engine/execution.js';
import { asFailure, StepFailure, withAdvice } from '../engine/failure.js';
import { type Memory, memoryOf } from '../engine/memory.js';
import { runStep } from '../engine/run-step.js';
import { SITE_DATA } from '../engine/site-tools.js';
import { type Write, writeButtonsOf } from '../engine/write.js';
import { deliveredTest } from '../store/deliveries.js';
import type { Checkpoint, Outcome } from '../store/records.js';
import type { Run } from '../store/runs.js';
import { learntOf, putLearnt } from '../store/wbts.js';
import { withLists } from './collected-lists.js';
import { canBeSettled, confirmByReadBack, countBefore, settleByReadBack } from './read-back.js';
import { repairAdvice } from './result.js';
import { outcomeOfFailure, type RunRecorder, type RunSteps, type StepsResult } from './run-recorder.js';
import type { RunnerServices } from './services.js';

export async function accountSessionFor(
  services: RunnerServices,
  definition: Definition,
  { run, signal, waitListener }: { run: Run; signal: AbortSignal; waitListener?: WaitListener },
  memory?: Memory,
): Promise<AccountSession> {
  const account = definition.account === undefined ? undefined : await services.accounts.get(definition.account);
  const origins = [...originsOf(definition), ...(account ? homesOf(account) : [])];
  return AccountSession.begin(services, {
    account,
    bounds: services.sites.bounds(() => origins),
    ...services.filesOf(run),
    wantsWindow: services.settings().window === 'always',
    memory: memory ?? memoryOf(await learntOf(services.db, run.wbt_id, run.revision ?? 0)),
    signal,
    livePage: { id: run.id, title: run.wbt },
    waitListener,
    cookieOwner: run.wbt_id,
  });
}

export function wbtSteps(services: RunnerServices, definition: Definition): RunSteps {
  return (recorder) => new WbtRunner(services, definition, recorder).perform();
}

/** Runs the steps of a published WBT in a session of their own, and reads their write back. */
class WbtRunner {
  private readonly steps: Step[];
  private current?: Step;
  private execution?: Execution;
  private wasAnswered = false;
  private wasReadBack = false;
  /** The page refused a write that the server had answered with a 2xx or 3xx: only the page says "no". */
  private wasTakenAndRefused = false;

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

  async perform(): Promise<StepsResult> {
    const { services, definition, recorder } = this;
    let accountSession: AccountSession | undefined;
    let outcome: Outcome;
    const { db } = services;
    const { wbt_id, revision } = this.run;
    const learnt = await learntOf(db, wbt_id, revision ?? 0);
    const memory = memoryOf(learnt);
    try {
      accountSession = await accountSessionFor(services, definition, recorder, memory);
      outcome = await this.performWith(accountSession);
    } catch (error) {
      if (error instanceof NeedsSecret) {
        await accountSession?.end(false);
        return { question: secretQuestion(error.account, this.run.client, error.message, error.extra) };
      }
      outcome = this.outcomeOf(asFailure(error));
    }
    if (accountSession) await recorder.keepScreenshot(accountSession, outcome.status);
    await accountSession?.end(outcome.status === 'succeeded');
    if ((this.run.written === 'maybe' || this.wasTakenAndRefused) && !this.wasReadBack)
      outcome = await this.resolveDoubt(outcome, memory);
    if (outcome.status === 'succeeded' && fingerprint(memory.learnt) !== fingerprint(learnt))
      await putLearnt(db, wbt_id, revision ?? 0, memory.learnt);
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
    const outcome = await accountSession.signedIn(() => this.runSteps(accountSession));
    const hasStopped = this.current?.do === 'stop';
    if (outcome.status !== 'succeeded' || hasStopped || this.run.written !== 'yes' || definition.verify.length === 0)
      return outcome;
    const checked = await confirmByReadBack(accountSession, definition, this.run, outcome);
    this.wasReadBack = true;
    const last = this.run.writes.at(-1);
    if (checked.status !== 'succeeded' && last) await recorder.recordVerdict(last.step_id, 'maybe');
    return checked;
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
    const execution = accountSession.execution({ ...parameters, ...checkpoint?.collected }, (step) =>
      this.recorder.recordIntent(step.id),
    );
    execution.collected = { ...checkpoint?.collected };
    execution.lists = checkpoint ? (this.execution?.lists ?? execution.lists) : execution.lists;
    execution.host.delivered = (list) => deliveredTest(this.services.db, this.run.wbt_id, list);
    execution.host.writeButtons = () => writeButtonsOf(this.steps, execution.values);
    execution.options = optionsFor(this.definition);
    this.execution = execution;
    for (const step of this.remaining(checkpoint)) {
      this.current = step;
      const { write, seen, isSkipped } = await this.recorder.loggedStep(step, () => runStep(execution, step));
      if (step.do === 'stop' && !isSkipped) return this.success(seen);
      const outcome = write && (await this.afterWrite(step, write, execution));
      if (outcome) return outcome;
      if (write) accountSession.noteProgress();
    }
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

  /** The run's outcome, if this write ends it. */
  private async afterWrite(
    step: Step,
    { verdict, evidence, fields }: Write,
    { collected }: Execution,
  ): Promise<Outcome | undefined> {
    if (!verdict) {
      const message = `Everything was filled in, up to: ${stepInWords(step)}.`;
      return { status: 'previewed', message, step_id: step.id, preview: fields, data: this.data() };
    }
    const { status, written, verified, errors, cause } = verdict;
    const message = withAdvice(clip(verdict.message, 2000), cause);
    const checkpoint = {
      after_step_id: step.id,
      url: evidence?.returnUrl,
      collected: { ...collected },
      message,
      verified,
    };
    this.wasTakenAndRefused = written === 'no' && evidence !== undefined && wasTaken(evidence);
    this.wasAnswered = evidence?.requests.every((request) => request.status !== undefined) ?? false;
    await this.recorder.recordVerdict(step.id, written, status === 'succeeded' ? { checkpoint } : {});
    return status === 'succeeded' ? undefined : { status, message, errors, step_id: step.id, data: this.data() };
  }

  /** A write whose outcome the page did not show is looked up, in a new session, since the old one may be stuck or dead. */
  private async resolveDoubt(outcome: Outcome, memory: Memory): Promise<Outcome> {
    const { services, definition, recorder } = this;
    const { signal } = recorder;
    if (signal.aborted || !canBeSettled(definition, this.run)) return outcome;
    let accountSession: AccountSession | undefined;
    try {
      accountSession = await accountSessionFor(services, definition, { run: this.run, signal }, memory);
      const settled = await settleByReadBack(accountSession, definition, this.run);
      if ('status' in settled) {
        await recorder.recordVerdict(this.run.writes.at(-1)?.step_id ?? '', 'yes');
        return {
          ...settled,
          message: `${settled.message} Before that: ${outcome.message}`,
          data: settled.data ? { ...outcome.data, ...settled.data } : outcome.data,
        };
      }
      if (this.wasTakenAndRefused) return outcome;
      // A request that was never answered can still land, so its absence now settles nothing.
      const status =
        outcome.status === 'unknown' && settled.absent && this.wasAnswered ? 'submit_error' : outcome.status;
      return { ...outcome, status, message: `${outcome.message} ${settled.why}` };
    } catch (error) {
      return { ...outcome, message: `${outcome.message} It could not be read back: ${asFailure(error).message}` };
    } finally {
      await accountSession?.end(false);
    }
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
    const isAboutPage = current && ['broken', 'failed'].includes(status);
    return {
      ...outcomeOfFailure(this.run, failure),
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
