import { mapStrings } from '../base/json.js';
import { Gone } from '../browser/cdp.js';
import type { Evidence } from '../decide/evidence.js';
import { knownWrite, type Lesson, lessonOf } from '../decide/lessons.js';
import { encodingsIn } from '../decide/meant-values.js';
import type { Knowledge } from '../decide/page-reading.js';
import { mayWrite } from '../decide/request-kind.js';
import { unknown, type Verdict } from '../decide/verdict.js';
import { refusalInWords } from '../decide/verdict-words.js';
import type { Values } from '../definition/inputs.js';
import { isWrite, type Step } from '../definition/steps.js';
import { longForm } from '../definition/target.js';
import { render } from '../definition/template.js';
import type { Snapshot } from '../injected/snapshot.js';
import { requireNoDraft } from './drafts.js';
import type { Action, Execution } from './execution.js';
import { asFailure, StepFailure } from './failure.js';
import { offOrigin } from './frames.js';
import { messageOf, requestsOfStep } from './gather-evidence.js';
import type { FieldToSend } from './host.js';
import { linksOnPage, type ReceiptFacts, seenAfter, valuesSent } from './receipt.js';
import { readFieldsBack } from './recheck-fields.js';
import { takeSnapshot } from './snapshots.js';
import { requireNothingLost, requireNothingStopped } from './undeclared.js';
import { requireSignedIn, requireUndisturbed } from './waiting.js';
import { watchOutcome } from './watch-outcome.js';

export interface Write {
  fields: FieldToSend[];
  /** Absent when the host held the write back. */
  verdict?: Verdict;
  evidence?: Evidence;
  lesson?: Lesson;
  receipt?: ReceiptFacts;
  /** The page that it was sent from, as it was then, if that can be loaded again without writing. */
  origin?: Pick<Snapshot, 'url' | 'lines'>;
}

export function knowledgeOf(step: Step, { values, memory, options }: Execution): Knowledge {
  return {
    expected: step.do === 'submit' ? mapStrings(step.expect, (text) => render(text, values)) : undefined,
    patterns: knownWrite(memory?.patterns ?? {}, step.id).outcomes,
    isTeaching: options.isTeaching,
  };
}

export function writeButtonsOf(steps: readonly Step[], values: Values): string[] {
  const targets = steps.flatMap((step) => (isWrite(step) && 'target' in step && step.target) || []);
  return targets.flatMap((target) => longForm(target).find ?? []).map((name) => render(name, values));
}

/** A form that disables its button has usually said why. */
async function explainRefusal(execution: Execution, error: unknown): Promise<unknown> {
  if (!(error instanceof StepFailure) || error.details.cause !== 'disabled') return error;
  const notices = (await takeSnapshot(execution))?.notices.filter(({ tone, field }) => tone === 'error' && field) ?? [];
  if (notices.length === 0) return error;
  const { message, errors } = refusalInWords(
    notices.map((notice) => messageOf(notice, execution.filled)),
    'no',
  );
  return new StepFailure('validation_error', message, { errors });
}

function isLoadedByReading({ session, watch }: Execution): boolean {
  const load = session.traffic.since(0).findLast(({ isTop }) => isTop);
  const wasWrite = watch.requests.some(
    ({ request, act }) => act !== 'none' && request.url === load?.url && request.method === 'GET',
  );
  return load?.method === 'GET' && !wasWrite;
}

async function send(execution: Execution, step: Step, act: Action, before: Snapshot): Promise<Omit<Write, 'fields'>> {
  const { session, watch } = execution;
  const knowledge = knowledgeOf(step, execution);
  const origin = isLoadedByReading(execution) ? { url: before.url, lines: before.lines } : undefined;
  // A field that saves by itself can take its page away before it has been seen to hold the value.
  await act().catch((error) =>
    error instanceof Gone && session.activity.hasActed ? undefined : Promise.reject(error),
  );
  const { verdict, evidence } = await watchOutcome(execution, step, before, knowledge);
  requireUndisturbed(execution);
  const encodings = requestsOfStep(execution).flatMap(({ request, operation, kind, isForeign }) =>
    mayWrite(kind) && !isForeign ? encodingsIn(request, operation.name, watch.meantValues()) : [],
  );
  return { verdict, evidence, origin, lesson: lessonOf(step.id, verdict, evidence, { ...knowledge, encodings }) };
}

/**
 * Reads the fields back, has the intent recorded, acts once and judges what follows.
 * It throws only while the step has sent nothing; from then on, every ending is a verdict.
 */
export async function write(execution: Execution, step: Step, prepare: () => Promise<Action>): Promise<Write> {
  const { session, host, watch } = execution;
  const act = await prepare().catch(async (error) => {
    throw await explainRefusal(execution, error);
  });
  const fields = [...(await readFieldsBack(execution, step)), ...(execution.notes.call?.fields ?? [])];
  const before = await takeSnapshot(execution, true);
  if (!before) throw offOrigin(session.tab.main.origin);
  if (before.asksForSignIn) await requireSignedIn(execution);
  requireNothingStopped(execution);
  requireNothingLost(execution);
  const [links] = await Promise.all([
    linksOnPage(execution),
    session.prepareToWrite(),
    requireNoDraft(execution),
    host.requireSamePerson?.(),
  ]);
  requireUndisturbed(execution);
  if ((await host.beforeWrite(step, fields)) === 'hold') return { fields };

  const activity = session.beginActivity(true, step.dialog);
  activity.isWrite = true;
  watch.noteAct(step, 'writing');
  const sent = await send(execution, step, act, before).catch((error): Omit<Write, 'fields'> => {
    const { message } = asFailure(error);
    if (!activity.hasActed) return { verdict: { status: 'broken', written: 'no', message } };
    return { verdict: unknown(`The form was sent, and its outcome was not seen. ${message}`) };
  });
  activity.mayPost = false;
  watch.endWrite(sent.verdict ?? { status: 'unknown' });
  const seen = await seenAfter(execution, sent, links);
  execution.filled = [];
  return { fields, ...sent, receipt: { values: valuesSent(execution, step, fields), ...seen } };
}
