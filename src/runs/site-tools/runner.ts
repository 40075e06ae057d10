import { OWNER } from '../../access/caller.js';
import { NeedsSecret } from '../../accounts/accounts.js';
import { clip } from '../../base/text.js';
import { stepInWords } from '../../definition/sentences.js';
import type { StepOf } from '../../definition/steps.js';
import { asLiteral } from '../../definition/template.js';
import type { Execution } from '../../engine/execution.js';
import { asFailure } from '../../engine/failure.js';
import { runStep, type StepReport } from '../../engine/run-step.js';
import { SITE_DATA, toolNamed } from '../../engine/site-tools.js';
import type { Write } from '../../engine/write.js';
import type { Question } from '../../requests/requests.js';
import type { Outcome } from '../../store/records.js';
import { type Run, updateRun } from '../../store/runs.js';
import type { Dispatcher } from '../dispatcher.js';
import { recordEvent, recordWrite, SERVER } from '../ledger.js';
import { waiterFor } from '../owner-wait.js';
import { callOf } from './call.js';
import { openQuestion } from './consent.js';
import { requireShare } from './shares.js';
import type { SiteTab } from './site-tab.js';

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

/** One run of a site's tool: to its end, or up to the question for the owner. */
export class CallRunner {
  private readonly step: StepOf<'call'>;
  private question?: Question;

  constructor(
    private readonly dispatcher: Dispatcher,
    public run: Run,
    private readonly signal: AbortSignal,
  ) {
    const { tool, input } = callOf(run);
    this.step = { do: 'call', id: 'call', tool, input: asLiteral(input), name: 'result' };
  }

  async perform(page: SiteTab): Promise<void> {
    const { dispatcher, signal } = this;
    const begun = await dispatcher.begin(this.run.id);
    if (!begun) return;
    this.run = begun;
    const outcome = await page
      .use((execution) => this.call(page, execution), signal, waiterFor(dispatcher, begun))
      .catch((error) => this.failure(error));
    if (!outcome) return this.ask();
    const next = this.run.written === 'no' ? NEXT_IF_UNWRITTEN[outcome.status] : undefined;
    await dispatcher.end(this.run, { ...outcome, notice: SITE_DATA, next });
  }

  private async call(page: SiteTab, execution: Execution): Promise<Outcome | undefined> {
    const { step } = this;
    const { writeQueue, db } = this.dispatcher.services;
    const startedAt = performance.now();
    await page.reach(execution, step.tool);
    execution.options = { mayCallWriters: true };
    execution.host.beforeWrite = () => this.beforeWrite(execution);
    const act = (): Promise<StepReport> => runStep(execution, step);
    const { isReadOnly } = await toolNamed(execution, step.tool);
    const { seen, write } = await (isReadOnly ? act() : writeQueue.run(page.share.account ?? page.share.origin, act));
    if (write && !write.verdict) return undefined;
    const { status = 'succeeded', written, verified, errors } = write?.verdict ?? {};
    if (written) this.run = await recordWrite(db, this.run, step.id, written);
    const ms = Math.round(performance.now() - startedAt);
    await recordEvent(db, this.run, SERVER, 'step', {
      step_id: step.id,
      did: stepInWords(step),
      ok: status === 'succeeded',
      seen,
      ms,
    });
    if (write && isSpent(write)) await page.close();
    const data = 'result' in execution.collected ? execution.collected : undefined;
    return { status, message: clip(seen, 2000), verified, errors, data };
  }

  private async beforeWrite({ notes, session }: Execution): Promise<'send' | 'hold'> {
    const { call } = notes;
    const { db } = this.dispatcher.services;
    const { client, site } = this.run;
    const share = await requireShare(db, { name: client, isOwner: client === OWNER.name }, site);
    if (!call) throw new Error('The step has no call.');
    const question = await openQuestion(db, this.run, {
      share,
      tool: call.tool,
      page: session.redactor.clean(session.tab.url),
    });
    this.question = session.redactor.clean(question);
    if (question) return 'hold';
    this.signal.throwIfAborted();
    this.run = await recordWrite(db, this.run, this.step.id, 'maybe');
    return 'send';
  }

  private async ask(): Promise<void> {
    const { dispatcher, question, run, signal } = this;
    const { db: database, requests } = dispatcher.services;
    if (signal.aborted || !question) return dispatcher.end(run, this.failure(signal.reason));
    await database.transaction(async (db) => {
      await updateRun(db, run.id, { status: 'waiting', request_id: (await requests.ask(question, db)).id });
    });
  }

  private failure(error: unknown): Outcome {
    const { status, message, details } = asFailure(error);
    if (this.run.written === 'maybe') return { status: 'unknown', message };
    if (error instanceof NeedsSecret)
      return {
        status: 'failed',
        message: `${message} The owner mends that with "wbt account login ${error.account.name}".`,
      };
    return {
      status: details.nearest ? 'not_found' : status,
      message,
      errors: details.errors,
      candidates: details.nearest,
    };
  }
}
