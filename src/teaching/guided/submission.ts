import { fingerprint } from '../../base/json.js';
import { lessonOf, withLesson } from '../../decide/lessons.js';
import { judge, unknown, type Verdict } from '../../decide/verdict.js';
import { successInWords } from '../../decide/verdict-words.js';
import { isWrite, type Step } from '../../definition/steps.js';
import { longForm } from '../../definition/target.js';
import { renderValue } from '../../definition/template.js';
import type { FieldToSend } from '../../engine/host.js';
import type { StepReport } from '../../engine/run-step.js';
import { knowledgeOf } from '../../engine/write.js';
import { beginTestSubmission, correctTestSubmission } from '../../runs/test-submission.js';
import type { TestSubmission } from '../../store/records.js';
import type { Run } from '../../store/runs.js';
import type { ActionContext } from './action.js';
import { submissionsOf, type Work } from './draft.js';
import { courseInRow, landingOf, returnTo } from './landings.js';
import { alreadySent, claimRows, holdsKey, noteWrite, requireUnsent } from './test-claims.js';
import { subjectOf, valuesOfRow } from './tested-rows.js';

export interface Submission {
  /** Absent when the step's condition passed it over. */
  verdict?: Verdict;
  runId?: string;
  seen: string;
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

/** The same values on the same form are the same submission, whichever button sends them. So is the same collected row. */
function keyOf(context: ActionContext, work: Work, step: Step, fields: readonly FieldToSend[]): string {
  const { execution, rows } = context.draftBrowser;
  const page = execution.session.tab.url;
  const writesBefore = courseInRow(context, work, step).filter(isWrite).length;
  const hand = rows.at(-1);
  if (hand?.row.isCollected) return fingerprint([subjectOf(hand).id, writesBefore]);
  if (fields.length === 0) return fingerprint([page, buttonOf(step, context), writesBefore]);
  return fingerprint([new URL(page).pathname, fields.map((field) => JSON.stringify(field)).sort()]);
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
    const written = draftBrowser.rows.at(-1)?.standsInFor;
    if (written) draftBrowser.execution.values = { ...draftBrowser.execution.values, ...valuesOfRow(written) };
    key = keyOf(context, work, step, fields);
    const isHeld = holdsKey((await submissionsOf(services.db, draft)).get(key));
    const isTwin = Object.values(work.submissions).includes(key);
    const values = isHeld && !isTwin ? undefined : await requireUnsent(context, work, key);
    await noteWrite(context, work, key);
    if (!values) return 'hold';
    const submission = { draft_id: draft.id, key, button: buttonOf(step, context) };
    const test = { ...values, wbtId, definition, client: caller.name, submission, step, report, browser: draftBrowser };
    ({ ended } = await beginTestSubmission(dispatcher, test, (db) => claimRows(db, draft, definition)));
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
