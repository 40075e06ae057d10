import { fingerprint } from '../base/json.js';
import { unknown, type Verdict } from '../decide/verdict.js';
import { type Definition, originsOf } from '../definition/definition.js';
import type { Values } from '../definition/inputs.js';
import type { Step } from '../definition/steps.js';
import { StepFailure } from '../engine/failure.js';
import type { StepReport } from '../engine/run-step.js';
import type { Db } from '../store/database.js';
import type { Outcome, TestSubmission } from '../store/records.js';
import type { Run } from '../store/runs.js';
import { sealValues } from '../vault/sealed-values.js';
import { admitRun } from './admission.js';
import type { Dispatcher } from './dispatcher.js';
import { recordEnd, recordWrite } from './ledger.js';
import type { LiveBrowser } from './live-session.js';
import { outcomeOfFailure, type RunRecorder, type StepsResult } from './run-recorder.js';

/** A draft's test submission is a run of one step, in the draft's own browser. */

export interface TestCall {
  wbtId: string;
  definition: Definition;
  client: string;
  values: Values;
  submission: TestSubmission;
  browser: LiveBrowser;
  step: Step;
  /** The step's report to come. The step has reached its write, and waits there for the intent. */
  report: Promise<StepReport>;
}

export function testKeyOf({ draft_id, key }: Pick<TestSubmission, 'draft_id' | 'key'>): string {
  return `${draft_id} ${key}`;
}

function outcomeOf({ status, message, verified, errors }: Verdict): Outcome {
  return { status, message, verified, errors };
}

async function followStep(recorder: RunRecorder, test: TestCall, letGo: () => void): Promise<StepsResult> {
  const { accountSession, execution } = test.browser;
  const { rules } = accountSession.session;
  const draftSignal = rules.signal;
  try {
    await recorder.recordIntent(test.step.id);
    rules.signal = AbortSignal.any([recorder.signal, draftSignal ?? recorder.signal]);
    letGo();
    const { write } = await recorder.loggedStep(test.step, () => test.report);
    const verdict = write?.verdict ?? unknown('Its outcome was never seen.');
    const seen = { evidence: write?.evidence, lesson: write?.lesson, collected: execution.collected };
    const change = { test_submission: { ...test.submission, ...seen } };
    await recorder.recordSeen(test.step.id, { ...write, verdict }, { session: accountSession.session, change });
    await recorder.keepScreenshot(accountSession, verdict.status);
    return { outcome: outcomeOf(verdict) };
  } catch (error) {
    return { outcome: outcomeOfFailure(recorder.run, error) };
  } finally {
    rules.signal = draftSignal;
  }
}

/** Returns once the intent is on disk, so that the step may send. `ended` resolves when the run's end is recorded. */
export async function beginTestSubmission(dispatcher: Dispatcher, test: TestCall): Promise<{ ended: Promise<void> }> {
  const { wbtId, definition, client, values, submission } = test;
  const [site = ''] = originsOf(definition);
  const kept = await sealValues(dispatcher.services.vault, definition.inputs, values);
  const { run } = await dispatcher.services.db.transaction((db) =>
    admitRun(db, {
      wbtId,
      key: testKeyOf(submission),
      hash: fingerprint(values),
      run: { wbt: definition.name, client, site, submitted: kept, parameters: kept, test_submission: submission },
      problem: { text: definition.description },
      details: { test_submission: true },
    }),
  );
  return new Promise((resolve, reject) => {
    const letGo = (): void => resolve({ ended });
    const ended = dispatcher.start(run, (carryOut) => carryOut((recorder) => followStep(recorder, test, letGo)));
    void ended.then(() => reject(new StepFailure('failed', `Run ${run.id} ended before anything was sent.`)));
  });
}

/** Ends a test submission anew, once its evidence has been judged again. Call it inside a transaction. */
export async function correctTestSubmission(db: Db, run: Run, verdict: Verdict): Promise<void> {
  await recordEnd(db, await recordWrite(db, run, run.writes[0]?.step_id ?? '', verdict.written), outcomeOf(verdict));
}
