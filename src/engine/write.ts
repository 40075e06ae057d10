import { mapStrings } from '../base/json.js';
import { Gone } from '../browser/cdp.js';
import { nextChange, waitUntilIdle } from '../browser/idle.js';
import type { Evidence } from '../decide/evidence.js';
import { judge, refusedByForm, unknown, type Verdict } from '../decide/verdict.js';
import type { Values } from '../definition/inputs.js';
import { type Expectation, isWrite, type Step } from '../definition/steps.js';
import { longForm } from '../definition/target.js';
import { render } from '../definition/template.js';
import type { Snapshot } from '../injected/snapshot.js';
import type { Action, Execution } from './execution.js';
import { asFailure, StepFailure } from './failure.js';
import { offOrigin } from './frames.js';
import { gatherEvidence, messageOf, takeSnapshot } from './gather-evidence.js';
import type { FieldToSend } from './host.js';
import { readFieldsBack } from './recheck-fields.js';
import { requireSignedIn } from './waiting.js';

export interface Write {
  fields: FieldToSend[];
  /** Absent when the host held the write back. */
  verdict?: Verdict;
  evidence?: Evidence;
}

/** A single-page app can replace its form first, and report a failure a moment later. */
const BRIEFLY_MS = 1200;

export function expectationOf(step: Step, { values }: Pick<Execution, 'values'>): Expectation | undefined {
  return step.do === 'submit' ? mapStrings(step.expect, (text) => render(text, values)) : undefined;
}

export function writeButtonsOf(steps: readonly Step[], values: Values): string[] {
  const targets = steps.flatMap((step) => (isWrite(step) && 'target' in step && step.target) || []);
  return targets.flatMap((target) => longForm(target).find ?? []).map((name) => render(name, values));
}

async function watch(
  execution: Execution,
  before: Snapshot,
  expected: Expectation | undefined,
): Promise<Omit<Write, 'fields'>> {
  const { session } = execution;
  const limit = session.deadline(session.rules.replyMs);
  let idleSince = performance.now();
  let evidence: Evidence | undefined;
  for (;;) {
    try {
      await waitUntilIdle(session);
      evidence = gatherEvidence(execution, before, await takeSnapshot(execution), evidence);
    } catch (error) {
      if (error instanceof Gone && !limit.expired) continue;
      throw error;
    }
    const verdict = judge(evidence, expected);
    if (evidence.requests.some((request) => request.isPending)) idleSince = performance.now();
    const patienceMs = verdict.open === 'briefly' ? BRIEFLY_MS : execution.patienceMs;
    if (!verdict.open || performance.now() - idleSince > patienceMs || limit.expired) return { verdict, evidence };
    await nextChange(session);
  }
}

/** A form that disables its button has usually said why. */
async function explainRefusal(execution: Execution, error: unknown): Promise<unknown> {
  if (!(error instanceof StepFailure) || error.details.cause !== 'disabled') return error;
  const notices = (await takeSnapshot(execution))?.notices.filter(({ tone, field }) => tone === 'error' && field) ?? [];
  if (notices.length === 0) return error;
  const { message, errors } = refusedByForm(
    notices.map((notice) => messageOf(notice, execution.filled)),
    'no',
  );
  return new StepFailure('validation_error', message, { errors });
}

/**
 * Reads the fields back, has the intent recorded, acts once and judges what follows.
 * It throws only while nothing has been sent; from then on, every ending is a verdict.
 */
export async function write(execution: Execution, step: Step, prepare: () => Promise<Action>): Promise<Write> {
  const { session, host } = execution;
  const act = await prepare().catch(async (error) => {
    throw await explainRefusal(execution, error);
  });
  const fields = [...(await readFieldsBack(execution)), ...(execution.notes.call?.fields ?? [])];
  const before = await takeSnapshot(execution, true);
  if (!before) throw offOrigin(session.tab.main.origin);
  if (before.asksForSignIn) await requireSignedIn(execution);
  if ((await host.beforeWrite(step, fields)) === 'hold') return { fields };

  const activity = session.beginActivity(true, step.dialog);
  activity.isWrite = true;
  try {
    // A field that saves by itself can take its page away before it has been seen to hold the value.
    await act().catch((error) => (error instanceof Gone && activity.hasActed ? undefined : Promise.reject(error)));
    return { fields, ...(await watch(execution, before, expectationOf(step, execution))) };
  } catch (error) {
    const { message } = asFailure(error);
    if (!activity.hasActed) return { fields, verdict: { status: 'broken', written: 'no', message } };
    return { fields, verdict: unknown(`The form was sent, and its outcome was not seen. ${message}`) };
  } finally {
    activity.mayPost = false;
    execution.filled = [];
  }
}
