import { NeedsSecret } from '../../accounts/accounts.js';
import { clip } from '../../base/text.js';
import type { StepOf } from '../../definition/steps.js';
import { asLiteral } from '../../definition/template.js';
import type { Execution } from '../../engine/execution.js';
import { asFailure } from '../../engine/failure.js';
import { runStep, type StepReport } from '../../engine/run-step.js';
import { SITE_DATA, toolNamed } from '../../engine/site-tools.js';
import type { Write } from '../../engine/write.js';
import type { Question } from '../../requests/requests.js';
import type { Outcome } from '../../store/records.js';
import type { Run } from '../../store/runs.js';
import { outcomeOfFailure, type RunRecorder, type StepsResult } from '../run-recorder.js';
import type { RunServices } from '../services.js';
import { callOf } from './call.js';
import { callsBeforeAsking, openQuestion } from './consent.js';
import { withCall } from './page-history.js';
import { shareOfRun } from './shares.js';
import type { SiteTab } from './site-tab.js';

/** A call of a site's tool is a run of one `call` step, in its client's tab of that site. */

const NEXT_IF_UNWRITTEN: Partial<Record<Outcome['status'], string>> = {
  not_found: 'Nothing was called. wbt_list_site_tools shows what the page offers now.',
  invalid_input: 'Nothing was called. wbt_get_site_tool gives the schema; correct the input and call again.',
  broken: 'Nothing was written. A WBT taught with wbt_creator can answer a dialog, and use further origins.',
};

/** A page whose write is in doubt must send nothing more, and one whose login has run out is of no further use. */
function isSpent({ verdict, evidence }: Write): boolean {
  if (verdict?.written === 'maybe') return !evidence?.isNewDocument;
  return evidence?.requests.some(({ status }) => status === 401 || status === 403) ?? false;
}

function outcomeOfError(run: Run, error: unknown): Outcome {
  const outcome = outcomeOfFailure(run, error);
  if (outcome.status === 'unknown') return outcome;
  if (error instanceof NeedsSecret)
    return {
      ...outcome,
      message: `${outcome.message} The owner mends that with "wbt account login ${error.account.name}".`,
    };
  const { nearest } = asFailure(error).details;
  return nearest ? { ...outcome, status: 'not_found', candidates: nearest } : outcome;
}

export async function callSiteTool(services: RunServices, tab: SiteTab, recorder: RunRecorder): Promise<StepsResult> {
  const { db, writeQueue } = services;
  const { tool, input } = callOf(recorder.run);
  const step: StepOf<'call'> = { do: 'call', id: 'call', tool, input: asLiteral(input), name: 'result' };
  let question: Question | undefined;
  let report: StepReport | undefined;

  async function beforeWrite({ notes, session }: Execution): Promise<'send' | 'hold'> {
    const share = await shareOfRun(db, recorder.run);
    if (!notes.call) throw new Error('The step has no call.');
    const page = session.redactor.clean(session.tab.url);
    const use = {
      share,
      tool: notes.call.tool,
      page,
      chosen: await session.tab.main.call('selection'),
      history: tab.history,
    };
    question = session.redactor.clean(await openQuestion(db, recorder.run, use));
    return question ? 'hold' : recorder.recordIntent(step.id);
  }

  async function call(execution: Execution): Promise<Outcome> {
    if (tab.history.length === 0) await tab.repeat(execution, await callsBeforeAsking(db, recorder.run));
    await tab.reach(execution, tool);
    execution.options = { mayCallWriters: true };
    execution.host.beforeWrite = () => beforeWrite(execution);
    const act = (): Promise<StepReport> => recorder.loggedStep(step, () => runStep(execution, step));
    const { isReadOnly } = await toolNamed(execution, tool);
    const made = { hash: recorder.run.submitted_hash, tool, input, isReadOnly };
    const { activity } = execution.session;
    report = await (isReadOnly ? act() : writeQueue.run(tab.share.account ?? tab.share.origin, act)).finally(() => {
      const { activity: now } = execution.session;
      if (now !== activity && now.hasActed) tab.history = withCall(tab.history, made);
    });
    const { status = 'succeeded', verified, errors } = report.write?.verdict ?? {};
    if (report.write?.verdict) await recorder.recordSeen(step.id, report.write, { session: execution.session });
    const data = 'result' in execution.collected ? execution.collected : undefined;
    return { status, message: clip(report.seen, 2000), verified, errors, data };
  }

  const outcome = await tab.use(call, recorder).catch((error) => outcomeOfError(recorder.run, error));
  if (question) return { question };
  try {
    if (tab.accountSession) await recorder.keepScreenshot(tab.accountSession, outcome.status);
  } finally {
    if (report?.write && isSpent(report.write)) await tab.close();
  }
  const next = recorder.run.written === 'no' ? NEXT_IF_UNWRITTEN[outcome.status] : undefined;
  return { outcome: { ...outcome, notice: SITE_DATA, next } };
}
