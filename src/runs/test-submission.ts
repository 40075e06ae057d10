import { unknown, type Verdict } from '../decide/verdict.js';
import { type Definition, originsOf } from '../definition/definition.js';
import type { Values } from '../definition/inputs.js';
import type { Step } from '../definition/steps.js';
import { StepFailure } from '../engine/failure.js';
import type { StepReport } from '../engine/run-step.js';
import type { Db } from '../store/database.js';
import type { Outcome, TestSubmission } from '../store/records.js';
import { type Run, updateRun } from '../store/runs.js';
import { sealValues } from '../vault/sealed-values.js';
import { admitRun } from './admission.js';
import type { Dispatcher } from './dispatcher.js';
import { recordEnd, recordWrite } from './ledger.js';
import type { LiveBrowser } from './live-session.js';
import { outcomeOfFailure, type RunRecorder, type StepsResult } from './run-recorder.js';

/** A draft's test submission is a run of one step, in the draft's own browser. */

interface TestRecord {
  wbtId: string;
  definition: Definition;
  values: Values;
  /** That of the call, or of the row, which it stands for. */
  hash: string;
  submission: TestSubmission;
}

export interface TestCall extends TestRecord {
  client: string;
  browser: LiveBrowser;
  step: Step;
  /** The step's report to come. The step has reached its write, and waits there for the intent. */
  report: Promise<StepReport>;
}

async function admitTest(db: Db, test: TestRecord, client: string, site: string): Promise<Run> {
  const { wbtId, definition, values, hash, submission } = test;
  const { run } = await admitRun(db, {
    wbtId,
    key: `${submission.draft_id} ${submission.key}`,
    hash,
    run: { wbt: definition.name, client, site, submitted: values, parameters: values, test_submission: submission },
    problem: { text: definition.description },
    details: { test_submission: true },
  });
  return run;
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

/**
 * Returns once the intent is on disk, so that the step may send. `ended` resolves when the run's end is recorded.
 * `alongside` is done in the transaction that admits it.
 */
export async function beginTestSubmission(
  dispatcher: Dispatcher,
  test: TestCall,
  alongside: (db: Db) => Promise<void>,
): Promise<{ ended: Promise<void> }> {
  const { definition, client } = test;
  const values = await sealValues(dispatcher.services.vault, definition.inputs, test.values);
  const run = await dispatcher.services.db.transaction(async (db) => {
    const admitted = await admitTest(db, { ...test, values }, client, originsOf(definition)[0] ?? '');
    await alongside(db);
    return admitted;
  });
  return new Promise((resolve, reject) => {
    const letGo = (): void => resolve({ ended });
    const ended = dispatcher.start(run, (carryOut) => carryOut((recorder) => followStep(recorder, test, letGo)));
    void ended.then(() => reject(new StepFailure('failed', `Run ${run.id} ended before anything was sent.`)));
  });
}

/**
 * Records the run of a WBT that a draft has used as that draft's test submission. One that has not succeeded becomes
 * its part, so that settling it settles both. Call it inside a transaction.
 */
export async function recordTestedUse(db: Db, test: TestRecord, step_id: string, used: Run): Promise<void> {
  const { id } = await admitTest(db, test, used.client, originsOf(test.definition)[0] ?? '');
  const { written, wrote_at, result } = used;
  const isPart = used.status !== 'succeeded';
  if (isPart) await updateRun(db, used.id, { parent_id: id, part: { ...used.part, step_id } });
  const writes = [{ step_id, written, run_id: isPart ? used.id : undefined }];
  const outcome = { status: result?.status ?? 'unknown', message: `${used.wbt} (${used.id}): ${result?.message}` };
  await recordEnd(db, await updateRun(db, id, { writes, written, wrote_at }), outcome);
}

/** Ends a test submission anew, once its evidence has been judged again. Call it inside a transaction. */
export async function correctTestSubmission(db: Db, run: Run, verdict: Verdict): Promise<void> {
  await recordEnd(db, await recordWrite(db, run, run.writes[0]?.step_id ?? '', verdict.written), outcomeOf(verdict));
}
