import type { Caller } from '../../access/caller.js';
import type { Deadline } from '../../base/deadline.js';
import { WbtError } from '../../base/errors.js';
import { IdlePool, MOST_KEPT } from '../../base/idle-pool.js';
import { originOf } from '../../base/origin.js';
import { quote, unique } from '../../base/text.js';
import type { RequestView } from '../../requests/requests.js';
import type { WorkflowReport } from '../../store/records.js';
import { requestById } from '../../store/requests.js';
import type { Admitted } from '../admission.js';
import type { Dispatcher } from '../dispatcher.js';
import { waiterFor } from '../owner-wait.js';
import { howToAnswer, WaitsForOwner } from '../permission.js';
import { type RunResult, resultOf } from '../result.js';
import { requesterFor } from './access.js';
import type { WorkflowArguments } from './arguments.js';
import { beginRun, earlierRun, workflowCallOf } from './call.js';
import { FieldMemory } from './field.js';
import { WorkflowRunner } from './runner.js';
import { type LentTab, WorkflowTab } from './tab.js';

/** A call that waits for the owner before anything is done has no run yet. */
export type WorkflowResult = WorkflowReport & Partial<RunResult> & Pick<RunResult, 'status' | 'written'>;

const LENT = 'lent';

const NOTHING_YET = {
  field_filled: false,
  field_selector: null,
  detection_method: null,
  confidence: 0,
  misses: [],
  actions_executed: [],
  errors: [],
  execution_time: 0,
};

function waitingFor(request: RequestView): WorkflowResult {
  const message = 'This waits for the owner.';
  return {
    success: false,
    status: 'waiting',
    written: 'no',
    message,
    ...NOTHING_YET,
    request,
    next: howToAnswer(request),
  };
}

function originsOf({ url, actions = [] }: WorkflowArguments, tab: WorkflowTab): string[] {
  const destinations = actions.filter(({ type }) => type === 'navigate').map(({ target }) => target);
  return unique([url ?? tab.origin ?? '', ...destinations].flatMap((address) => originOf(address) ?? []));
}

/** One-off field workflows. Each call is a run, in a tab that stays open for its client. */
export class FieldWorkflows {
  private readonly tabs = new IdlePool<WorkflowTab>();
  /** The tabs that were opened by a call that has not ended. The pool cannot close those to make room. */
  private readonly opening = new Set<WorkflowTab>();
  private readonly memory = new FieldMemory();
  /** It is the tab of the first client that asks for it. */
  private lent?: { lentTab: LentTab; tab?: WorkflowTab };

  constructor(private readonly dispatcher: Dispatcher) {}

  async execute(caller: Caller, args: WorkflowArguments, deadline: Deadline): Promise<WorkflowResult> {
    if (args.url === undefined && args.tab_id === undefined) {
      const next = 'Give url to open a page, or the tab_id of an earlier result to go on with its page.';
      throw new WbtError('invalid_arguments', 'This needs url or tab_id.', next);
    }
    try {
      return await this.resultOf(caller, await this.admit(caller, args), deadline);
    } catch (error) {
      if (error instanceof WaitsForOwner) return waitingFor(this.dispatcher.services.requests.viewOf(error.request));
      throw error;
    }
  }

  close(): Promise<void> {
    return this.tabs.closeAll();
  }

  /** Returns the function that ends the loan. */
  lend(lentTab: LentTab): () => void {
    const lent: FieldWorkflows['lent'] = { lentTab };
    this.lent = lent;
    return () => {
      if (this.lent === lent) this.lent = undefined;
      void lent.tab?.close();
    };
  }

  private ownTab(caller: Caller, id: string | undefined): WorkflowTab | undefined {
    const { lent } = this;
    if (id === LENT && lent) lent.tab ??= new WorkflowTab(caller.name, undefined, lent.lentTab);
    const tab = id === LENT ? lent?.tab : this.tabs.get(id ?? '');
    return tab?.client === caller.name && !tab.isClosed ? tab : undefined;
  }

  private async admit(caller: Caller, args: WorkflowArguments): Promise<Admitted> {
    const { dispatcher, tabs } = this;
    const { services } = dispatcher;
    const { tab_id, account } = args;
    const call = await workflowCallOf(caller.name, args);
    const tab = tab_id === undefined ? new WorkflowTab(caller.name, account) : this.ownTab(caller, tab_id);
    // A resend is answered even though its tab has since been closed, or has gone where it may not act.
    const resent = tab_id === undefined ? undefined : await earlierRun(services.db, call, tab);
    if (resent) return { run: resent, isRepeat: true };
    if (!tab && tab_id === LENT)
      throw new WbtError(
        'not_found',
        'No tab is lent to you.',
        "Ask the person to lend one, in the pop-up of WBT's Chrome extension.",
      );
    if (!tab) {
      const message = `You have no open tab ${quote(tab_id ?? '')}. A tab is closed when it lies idle, when many are open, and when the server stops.`;
      throw new WbtError('not_found', message, 'Call again with url and no tab_id, and fill the earlier fields again.');
    }
    if (account !== undefined && account !== tab.account) {
      const message = `This tab is not signed in as ${quote(account)}.`;
      throw new WbtError('conflict', message, 'Give url and account with no tab_id, which opens a new tab.');
    }
    const origins = originsOf(args, tab);
    const requester = await requesterFor(services, caller, tab.account);
    await tab.requireOrigins(requester, origins);
    const admitted = await services.db.transaction(async (db): Promise<Admitted> => {
      const earlier = await earlierRun(db, call, tab);
      if (earlier) return { run: earlier, isRepeat: true };
      if (tab_id === undefined && this.opening.size >= MOST_KEPT)
        throw new WbtError('too_large', `${MOST_KEPT} tabs are at work already.`, 'Call again when one has ended.');
      const run = await beginRun(db, call, origins[0] ?? '');
      if (tab_id === undefined) this.opening.add(tab);
      return { run, isRepeat: false };
    });
    if (admitted.isRepeat) return admitted;

    const runner = new WorkflowRunner(requester, call, tab, admitted.run);
    const perform = async (signal: AbortSignal): Promise<void> => {
      if (!tab.isClosed) tabs.keep(tab.id, tab);
      tab.waiter = waiterFor(dispatcher, admitted.run);
      const outcome = await runner.perform(origins, this.memory, signal);
      if (tab.isClosed) await tabs.close(tab.id);
      await dispatcher.end(runner.run, outcome);
    };
    const inTurn = (signal: AbortSignal): Promise<void> =>
      tabs.queue.run(tab.id, () => perform(signal).finally(() => this.opening.delete(tab)));
    void dispatcher.attend(admitted.run, inTurn, () => runner.run.writes.length > 0);
    return admitted;
  }

  private async resultOf(caller: Caller, admitted: Admitted, deadline: Deadline): Promise<WorkflowResult> {
    const run = await this.dispatcher.follow(admitted.run.id, deadline);
    const asked = run.request_id === null ? undefined : await requestById(this.dispatcher.services.db, run.request_id);
    const request = asked?.status === 'pending' ? this.dispatcher.services.requests.viewOf(asked) : undefined;
    const { status, written, message, ...rest } = resultOf(run, request);
    const success = status === 'succeeded';
    const isOld = admitted.isRepeat && success && written !== 'no';
    return {
      success,
      status,
      written,
      message,
      ...NOTHING_YET,
      ...rest,
      tab_id: this.ownTab(caller, rest.tab_id)?.id,
      request,
      repeated: admitted.isRepeat || undefined,
      next: isOld
        ? 'This is the earlier run; nothing was sent now. To send the same again on purpose, use a new idempotency_key.'
        : rest.next,
    };
  }
}
