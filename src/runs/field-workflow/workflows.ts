import type { Caller } from '../../access/caller.js';
import type { Deadline } from '../../base/deadline.js';
import { WbtError } from '../../base/errors.js';
import { IdlePool, MOST_KEPT } from '../../base/idle-pool.js';
import { originOf } from '../../base/origin.js';
import { quote, unique } from '../../base/text.js';
import { passOnRefusal } from '../../requests/requests.js';
import type { WorkflowReport } from '../../store/records.js';
import { latestOnTopic, requestById } from '../../store/requests.js';
import { runHoldingKey } from '../../store/runs.js';
import { type Admitted, admitRun, repeatedRun } from '../admission.js';
import type { Dispatcher } from '../dispatcher.js';
import { howToAnswer, WaitsForOwner } from '../permission.js';
import { type KeyedCall, resendQuestion, restoreInDoubt } from '../restored/lost-writes.js';
import { REPEAT_ADVICE, type RunResult, resultOf } from '../result.js';
import type { RunSteps } from '../run-recorder.js';
import type { WorkflowArguments } from './arguments.js';
import { parametersOf, repeatRuleOf, WORKFLOW, workflowCallOf } from './call.js';
import type { FieldMemory } from './field.js';
import { emptyReport } from './report.js';
import { WorkflowRunner } from './runner.js';
import { type LentTab, WorkflowTab } from './tab.js';

/** A call that waits for the owner before anything is done has no run yet. */
export type WorkflowResult = WorkflowReport & Partial<RunResult> & Pick<RunResult, 'status' | 'written'>;

const LENT = 'lent';

function originsOf({ url, actions = [] }: WorkflowArguments, tab: WorkflowTab): string[] {
  const destinations = actions.filter(({ type }) => type === 'navigate').map(({ target }) => target);
  return unique([url ?? tab.origin ?? '', ...destinations].flatMap((address) => originOf(address) ?? []));
}

function noSuchTab(id = ''): WbtError {
  const lend = "Ask the person to lend one, in the pop-up of WBT's Chrome extension.";
  if (id === LENT) return new WbtError('not_found', 'No tab is lent to you.', lend);
  const message = `You have no open tab ${quote(id)}. A tab is closed when it lies idle, when many are open, and when the server stops.`;
  return new WbtError('not_found', message, 'Call again with url and no tab_id, and fill the earlier fields again.');
}

/** One-off field workflows. Each call is a run, in a tab that stays open for its client. */
export class FieldWorkflows {
  private readonly tabs = new IdlePool<WorkflowTab>();
  /** The tabs that were opened by a call that has not ended. The pool cannot close those to make room. */
  private readonly opening = new Set<WorkflowTab>();
  private readonly memory: FieldMemory = new Map();
  /** The lent tab goes to the first client that asks for it. */
  private lent?: { offer: LentTab; tab?: WorkflowTab };

  constructor(private readonly dispatcher: Dispatcher) {}

  async execute(caller: Caller, args: WorkflowArguments, deadline: Deadline): Promise<WorkflowResult> {
    if (args.url === undefined && args.tab_id === undefined) {
      const next = 'Give url to open a page, or the tab_id of an earlier result to go on with its page.';
      throw new WbtError('invalid_arguments', 'This needs url or tab_id.', next);
    }
    try {
      return await this.resultOf(caller, await this.begin(caller, args), deadline);
    } catch (error) {
      if (!(error instanceof WaitsForOwner)) throw error;
      const request = this.dispatcher.services.requests.viewOf(error.request);
      const waiting = { status: 'waiting', written: 'no', message: 'This waits for the owner.' } as const;
      return { ...waiting, ...emptyReport(), request, next: howToAnswer(request) };
    }
  }

  close(): Promise<void> {
    return this.tabs.closeAll();
  }

  /** Returns the function that takes the tab back. */
  lend(offer: LentTab): () => void {
    const lent: FieldWorkflows['lent'] = { offer };
    this.lent = lent;
    return () => {
      if (this.lent === lent) this.lent = undefined;
      void lent.tab?.close();
    };
  }

  private ownTab(caller: Caller, id = ''): WorkflowTab | undefined {
    const { lent } = this;
    if (id === LENT && lent) lent.tab ??= new WorkflowTab(this.dispatcher.services, caller, undefined, lent.offer);
    const tab = id === LENT ? lent?.tab : this.tabs.get(id);
    return tab?.requester.caller.name === caller.name && !tab.isClosed ? tab : undefined;
  }

  private async begin(caller: Caller, args: WorkflowArguments): Promise<Admitted> {
    const { dispatcher, tabs, opening } = this;
    const { services } = dispatcher;
    const { tab_id, account } = args;
    const call = await workflowCallOf(caller.name, args);
    const tab = tab_id === undefined ? new WorkflowTab(services, caller, account) : this.ownTab(caller, tab_id);
    const rule = repeatRuleOf(call, tab);
    // A resend is answered even though its tab has since been closed, or has gone where it may not act.
    const resent = tab_id === undefined ? undefined : await repeatedRun(services.db, { ...rule, client: caller.name });
    if (resent) return { run: resent, isRepeat: true };
    if (!tab) throw noSuchTab(tab_id);
    if (account !== undefined && account !== tab.account) {
      const message = `This tab is not signed in as ${quote(account)}.`;
      throw new WbtError('conflict', message, 'Give url and account with no tab_id, which opens a new tab.');
    }
    const origins = originsOf(args, tab);
    await tab.keepGrants();
    await tab.requireOrigins(origins);
    const [site = ''] = origins;
    const parameters = parametersOf(call);
    const run = { wbt: WORKFLOW, client: caller.name, site, submitted: parameters, parameters };
    await this.requireNotSentBefore({ ...run, wbt_id: WORKFLOW, idempotency_key: rule.key });
    const problem = { text: `Fill in ${quote(args.field_name)} on ${site}.` };
    const admitted = await services.db.transaction(async (db) => {
      const made = await admitRun(db, { ...rule, run, problem });
      if (made.isRepeat || tab_id !== undefined) return made;
      if (opening.size >= MOST_KEPT)
        throw new WbtError('too_large', `${MOST_KEPT} tabs are at work already.`, 'Call again when one has ended.');
      opening.add(tab);
      return made;
    });
    if (admitted.isRepeat) return admitted;

    const steps: RunSteps = async (recorder) => {
      if (!tab.isClosed) tabs.keep(tab.id, tab);
      const outcome = await new WorkflowRunner(call, tab, recorder).perform(origins, this.memory);
      if (tab.isClosed) await tabs.close(tab.id);
      return { outcome };
    };
    void dispatcher.start(admitted.run, (carryOut) =>
      tabs.queue.run(tab.id, () => carryOut(steps).finally(() => opening.delete(tab))),
    );
    return admitted;
  }

  /** A workflow's run cannot wait for an answer and begin later, so the question after a restore comes before it. */
  private async requireNotSentBefore(call: KeyedCall): Promise<void> {
    const { db, requests } = this.dispatcher.services;
    const restore = await restoreInDoubt(db, call);
    if (!restore || (await runHoldingKey(db, WORKFLOW, call.idempotency_key ?? ''))) return;
    const question = resendQuestion(restore, call, 'unknown');
    await passOnRefusal(db, await latestOnTopic(db, question.topic));
    throw new WaitsForOwner(await requests.ask(question));
  }

  private async resultOf(caller: Caller, admitted: Admitted, deadline: Deadline): Promise<WorkflowResult> {
    const { db, requests } = this.dispatcher.services;
    const run = await this.dispatcher.follow(admitted.run.id, deadline);
    const asked = run.request_id === null ? undefined : await requestById(db, run.request_id);
    const request = asked?.status === 'pending' ? requests.viewOf(asked) : undefined;
    const result = resultOf(run, request);
    const success = result.status === 'succeeded';
    return {
      ...emptyReport(),
      ...result,
      success,
      tab_id: this.ownTab(caller, result.tab_id)?.id,
      request,
      repeated: admitted.isRepeat || undefined,
      next: admitted.isRepeat && success && result.written !== 'no' ? REPEAT_ADVICE : result.next,
    };
  }
}
