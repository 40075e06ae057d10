import { fingerprint } from '../../base/json.js';
import { lessonOf, withLesson } from '../../decide/lessons.js';
import { judge, unknown, type Verdict } from '../../decide/verdict.js';
import { successInWords } from '../../decide/verdict-words.js';
import { stepsOf } from '../../definition/definition.js';
import { isWrite, type Step } from '../../definition/steps.js';
import { longForm } from '../../definition/target.js';
import { renderValue } from '../../definition/template.js';
import { StepFailure } from '../../engine/failure.js';
import type { FieldToSend } from '../../engine/host.js';
import type { StepReport } from '../../engine/run-step.js';
import { knowledgeOf } from '../../engine/write.js';
import { beginTestSubmission, correctTestSubmission, testKeyOf } from '../../runs/test-submission.js';
import type { TestSubmission } from '../../store/records.js';
import { type Run, runHoldingKey, runsWithParameters } from '../../store/runs.js';
import type { ActionContext } from './action.js';
import { submissionsOf, type Work } from './draft.js';
import { digestOfValues, examplesOf, inputsUsedBy } from './examples.js';
import { landingOf, returnTo } from './replay.js';

export interface Submission {
  /** Absent when the step's condition passed it over. */
  verdict?: Verdict;
  runId?: string;
  seen: string;
}

function alreadySent(fact: string): StepFailure {
  return new StepFailure('failed', `${fact}, so nothing was sent now.`, { cause: 'already_sent' });
}

function buttonOf(step: Step, { draftBrowser }: ActionContext): string {
  const target = 'target' in step && step.target && { ...longForm(step.target), column: undefined };
  const named = JSON.stringify([
    step.do,
    target,
    'key' in step && step.key,
    'url' in step && step.url,
    'tool' in step && step.tool,
  ]);
  return String(renderValue(named, draftBrowser.execution.values));
}

/** The same values on the same form are the same submission, whichever button sends them. */
function keyOf(context: ActionContext, work: Work, step: Step, fields: readonly FieldToSend[]): string {
  const page = context.draftBrowser.execution.session.tab.url;
  const steps = stepsOf(work.definition);
  if (fields.length === 0)
    return fingerprint([page, buttonOf(step, context), steps.slice(0, steps.indexOf(step)).filter(isWrite).length]);
  return fingerprint([new URL(page).pathname, fields.map((field) => JSON.stringify(field)).sort()]);
}

function valuesOf({ definition }: Work): Run['parameters'] {
  const used = inputsUsedBy(definition, stepsOf(definition)).map(({ name }) => name);
  return Object.fromEntries(Object.entries(examplesOf(definition)).filter(([name]) => used.includes(name)));
}

/** An edit starts from the examples that the WBT was first taught with, and those have been sent. */
async function refuseOldValues({ services, draft }: ActionContext, work: Work): Promise<void> {
  const values = valuesOf(work);
  if (draft.state.demonstrated?.includes(digestOfValues(values)))
    throw alreadySent(`The demonstration has sent these very values`);
  const [earlier] = (await runsWithParameters(services.db, draft.state.wbt_id, fingerprint(values))).filter(
    ({ test_submission }) => test_submission?.draft_id !== draft.id,
  );
  if (!earlier || Object.keys(values).length === 0) return;
  throw alreadySent(`These very values were sent before, in run ${earlier.id}`);
}

/** Judges an earlier submission by what was seen then, against the step as it is now. */
async function judgeAgain(context: ActionContext, work: Work, step: Step, run: Run): Promise<Verdict> {
  const sent = run.test_submission;
  if (sent?.button !== buttonOf(step, context))
    throw alreadySent(`These values were already sent with another button, in run ${run.id}`);
  const knowledge = knowledgeOf(step, context.draftBrowser.execution);
  const { expected } = knowledge;
  const settled: Verdict = { status: 'succeeded', written: 'yes', message: run.result?.message ?? '' };
  let verdict = sent.evidence ? judge(sent.evidence, knowledge) : unknown('Its outcome was never seen.');
  if (verdict.status !== 'succeeded' && run.written === 'yes' && (!expected || !sent.evidence)) verdict = settled;
  if (verdict.status !== 'succeeded') return verdict;
  if (run.written !== 'yes') await context.services.db.transaction((db) => correctTestSubmission(db, run, verdict));
  await returnTo(context, work, landingOf(sent));
  return verdict;
}

/** The draft takes the outcome of its test submission for what success looks like. */
function accept({ draftBrowser }: ActionContext, work: Work, step: Step, { evidence, lesson }: TestSubmission): void {
  if (!evidence) return;
  const knowledge = knowledgeOf(step, draftBrowser.execution);
  const verdict = judge(evidence, { ...knowledge, patterns: [] });
  const { page } = verdict.readings ?? {};
  const taught = lessonOf(step.id, verdict, evidence, { ...knowledge, encodings: lesson?.encodings });
  if (!page || !taught) return;
  draftBrowser.learn(work, (patterns) => withLesson(patterns, taught, true));
  const success = { sentence: successInWords(evidence, page), isReview: page.state === 'reviews' };
  work.successes = { ...work.successes, [step.id]: success };
}

/** Sends a write step for real, as a run, unless a run of this draft holds the key of the same submission. */
export async function submitOnce(context: ActionContext, work: Work, step: Step): Promise<Submission> {
  const { services, dispatcher, draft, draftBrowser, caller } = context;
  const { definition } = work;
  const wbtId = draft.state.wbt_id;
  let key = '';
  let ended: Promise<void> | undefined;
  const report: Promise<StepReport> = draftBrowser.run(context, definition, step, async (_step, fields) => {
    key = keyOf(context, work, step, fields);
    if (Object.values(work.submissions).includes(key)) {
      throw new StepFailure(
        'failed',
        'The draft already has a step that sends these values to this form, so nothing was sent.',
      );
    }
    const submission = { draft_id: draft.id, key, button: buttonOf(step, context) };
    if (await runHoldingKey(services.db, wbtId, testKeyOf(submission))) return 'hold';
    await refuseOldValues(context, work);
    const test = { wbtId, definition, client: caller.name, values: valuesOf(work), submission, step, report };
    ({ ended } = await beginTestSubmission(dispatcher, { ...test, browser: draftBrowser }));
    return 'send';
  });
  const { write, seen } = await report.finally(() => ended);
  context.submissions = await submissionsOf(services.db, draft);
  const run = context.submissions.get(key);
  if (!write || !run) return { seen };

  const verdict = write.verdict ?? (await judgeAgain(context, work, step, run));
  if (verdict.status === 'succeeded') {
    work.submissions[step.id] = key;
    if (run.test_submission) accept(context, work, step, run.test_submission);
  }
  const how = write.verdict ? '' : 'Not sent again, as an earlier test already sent these values. Then: ';
  return { verdict, runId: run.id, seen: `${how}${verdict.message}` };
}
