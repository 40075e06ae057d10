import { type Caller, OWNER } from '../../access/caller.js';
import { Pause } from '../../accounts/pause.js';
import { Deadline } from '../../base/deadline.js';
import { WbtError } from '../../base/errors.js';
import { IdlePool } from '../../base/idle-pool.js';
import { fingerprint } from '../../base/json.js';
import { LIMITS } from '../../base/limits.js';
import { type Definition, stepsOf } from '../../definition/definition.js';
import type { Execution } from '../../engine/execution.js';
import type { Dispatcher } from '../../runs/dispatcher.js';
import { keepGrantsInUse } from '../../runs/permission.js';
import type { RunServices } from '../../runs/services.js';
import { draftRow } from '../../store/drafts.js';
import type { OwnerRequest } from '../../store/requests.js';
import { demonstrate } from '../demonstration/demonstrate.js';
import { showField } from '../demonstration/show-field.js';
import type { Action, CreatorReply } from './action.js';
import { addSteps } from './actions/add-steps.js';
import { addPage, discard, edit, status, undo } from './actions/bookkeeping.js';
import { look } from './actions/look.js';
import { publicationFingerprint, publish, publishDraft, publishedReply } from './actions/publish.js';
import { set } from './actions/set.js';
import { signIn } from './actions/sign-in.js';
import { start } from './actions/start.js';
import { test } from './actions/test.js';
import { type ActionName, type CreatorArguments, checkArguments } from './arguments.js';
import { asDraft, type Draft, submissionsOf } from './draft.js';
import { DraftBrowser } from './draft-browser.js';
import { HOW_TO, STAGES } from './how-to-teach.js';
import { draftToEdit, draftToName, draftToStart, openDrafts } from './open-draft.js';
import { draftToRepair } from './repair.js';
import { replyTo, waitingFor } from './reply.js';

const ACTIONS: Record<Exclude<ActionName, 'guide'>, Action> = {
  start,
  edit,
  look,
  sign_in: signIn,
  add_page: addPage,
  add_steps: addSteps,
  set,
  undo,
  demonstrate,
  show_field: showField,
  test,
  publish,
  status,
  discard,
};

interface CallUnderWay {
  id: string;
  /** A digest of the caller and the arguments. */
  call: string;
  isDemonstration: boolean;
  draftBrowser: DraftBrowser;
  reply: Promise<CreatorReply>;
}

/** The guided conversation. A draft takes one call at a time. */
export class Creator {
  private readonly draftBrowsers = new IdlePool<DraftBrowser>();
  /** By draft: the calls that had to return before their work was done. Repeating one, or `status`, gives its reply. */
  private readonly late = new Map<string, CallUnderWay>();
  /** By draft: how many calls are under way or wait for their turn. */
  private readonly calls = new Map<string, number>();

  private readonly services: RunServices;

  constructor(private readonly dispatcher: Dispatcher) {
    this.services = dispatcher.services;
  }

  /** `inPlace` is done in place of the action's own work, for a demonstration that was made elsewhere. */
  async handle(caller: Caller, args: CreatorArguments, inPlace?: Action): Promise<CreatorReply> {
    checkArguments(args);
    const { action } = args;
    if (action === 'guide') {
      return {
        ok: true,
        checks: [],
        stages: STAGES,
        how_to: HOW_TO,
        next: "Ask the person the first stage's questions, then call start.",
      };
    }
    if (action === 'status' && args.draft_id === undefined) return this.listDrafts(caller);
    const call = await this.joinOrBegin(caller, args, inPlace ?? ACTIONS[action]);
    const { id, draftBrowser, reply } = call;
    this.late.delete(id);
    const { result, request } = await draftBrowser.pause.follow(reply, new Deadline(LIMITS.callMs));
    if (result) return result;
    this.late.set(id, call);
    if (request) return { draft_id: id, checks: [], ...waitingFor(this.services, request) };
    return {
      ok: false,
      draft_id: id,
      checks: [],
      running: true,
      next: 'The tests are still running. Do not repeat the call: action "status" waits for their result.',
    };
  }

  /** Publishes a draft on the owner's word, if it still is what they were shown. */
  approvePublication(request: OwnerRequest, caller: Caller): Promise<void> {
    const { services } = this;
    const id = request.subject.draft_id ?? '';
    return this.draftBrowsers.queue.run(id, async () => {
      const row = await draftRow(services.db, id);
      if (row?.status !== 'open' || publicationFingerprint(asDraft(row)) !== request.subject.fingerprint) {
        await services.requests.withdraw((other) => other.id === request.id);
        throw new WbtError(
          'conflict',
          'The draft has changed since this was asked, so it was not published.',
          'The agent must ask again.',
        );
      }
      await publishDraft(services, asDraft(row), (db) => services.requests.close(db, request, 'approved', caller.name));
      await this.draftBrowsers.close(id);
    });
  }

  /** The browser of one of the owner's drafts, between two calls. */
  idleBrowser(id: string): DraftBrowser | undefined {
    const draftBrowser = this.draftBrowsers.get(id);
    if (!draftBrowser?.isOpen || this.calls.has(id)) return undefined;
    return draftBrowser.pause.client === OWNER.name ? draftBrowser : undefined;
  }

  /** Reads the page of one of the owner's drafts, with no step running meanwhile. */
  async onPage<T>(id: string, read: (execution: Execution, definition: Definition) => Promise<T>): Promise<T> {
    const { state } = await this.ownDraft(OWNER, id);
    const draftBrowser = this.idleBrowser(id);
    if (!draftBrowser)
      throw new WbtError(
        'conflict',
        'The page of this draft is busy, or has been closed.',
        'Wait for it, or open it again.',
      );
    return this.draftBrowsers.queue.run(id, () =>
      read(this.draftBrowsers.keep(id, draftBrowser).execution, state.work.definition),
    );
  }

  /** Repairs of one run take turns, so that asking twice gives one draft. */
  repair(runId: string): Promise<Draft> {
    return this.draftBrowsers.queue.run(runId, () => draftToRepair(this.services, OWNER, runId));
  }

  close(): Promise<void> {
    return this.draftBrowsers.closeAll();
  }

  private async joinOrBegin(caller: Caller, args: CreatorArguments, action: Action): Promise<CallUnderWay> {
    const { draftBrowsers, late } = this;
    const call = fingerprint([caller.name, args]);
    const same = [...late.values()].find((earlier) => earlier.call === call);
    if (same) return same;
    const { id } = await this.draftFor(caller, args);
    const earlier = late.get(id);
    if (earlier && (action === status || (action === look && earlier.draftBrowser.pause.request))) return earlier;
    if (earlier?.isDemonstration && [demonstrate, showField, look].includes(action)) return earlier;
    if (earlier?.draftBrowser.pause.request?.subject.demonstration && action !== discard)
      throw new WbtError(
        'conflict',
        'The person is still showing the chore.',
        'Action "status" gives the draft when they are done.',
      );
    const draftBrowser = draftBrowsers.get(id) ?? new DraftBrowser(new Pause(this.services.db, caller.name));
    if (draftBrowser.pause.request) {
      draftBrowser.interrupt();
      await Promise.allSettled([earlier?.reply]);
    }
    const reply = this.inTurn(id, () => this.perform(caller, id, draftBrowser, action, args));
    return { id, call, isDemonstration: action === demonstrate || action === showField, draftBrowser, reply };
  }

  private inTurn(id: string, call: () => Promise<CreatorReply>): Promise<CreatorReply> {
    const { calls } = this;
    calls.set(id, (calls.get(id) ?? 0) + 1);
    return this.draftBrowsers.queue.run(id, call).finally(() => {
      calls.set(id, (calls.get(id) ?? 1) - 1);
      if (calls.get(id) === 0) calls.delete(id);
    });
  }

  private async listDrafts(caller: Caller): Promise<CreatorReply> {
    const drafts = (await openDrafts(this.services, caller)).map(({ id, state: { work }, used_at }) => ({
      draft_id: id,
      name: work.definition.name,
      steps: stepsOf(work.definition).length,
      used_at: used_at.toISOString(),
    }));
    const next =
      drafts.length > 0
        ? 'Call status with a draft_id to go on with it, or start to begin another.'
        : 'Call start to begin one.';
    return { ok: true, checks: [], drafts, next };
  }

  private async draftFor(caller: Caller, args: CreatorArguments): Promise<Draft> {
    if (args.action === 'start') return draftToStart(this.services, caller, args);
    if (args.action === 'edit') return draftToEdit(this.services, caller, args.wbt ?? '');
    if (args.action === 'demonstrate' && args.draft_id === undefined)
      return draftToName(this.services, caller, args.url);
    return this.ownDraft(caller, args.draft_id);
  }

  async ownDraft(caller: Caller, id: string | undefined): Promise<Draft> {
    const next = 'Action "status" with no draft_id lists your drafts; "start" begins one.';
    if (id === undefined) throw new WbtError('invalid_arguments', 'This action needs draft_id.', next);
    const row = await draftRow(this.services.db, id);
    if (row?.client === caller.name && ['open', 'published'].includes(row.status)) return asDraft(row);
    throw new WbtError('not_found', `You have no draft ${id}.`, next);
  }

  private async perform(
    caller: Caller,
    id: string,
    fresh: DraftBrowser,
    action: Action,
    args: CreatorArguments,
  ): Promise<CreatorReply> {
    const { services } = this;
    const draft = await this.ownDraft(caller, id);
    if (draft.status === 'published') {
      const wbt = services.catalog.get(draft.state.wbt_id);
      if (action === publish || action === status)
        return { draft_id: id, checks: [], ...publishedReply(services.catalog, wbt) };
      throw new WbtError(
        'conflict',
        'This draft has been published.',
        `To change it, call edit with wbt "${wbt.name}".`,
      );
    }
    if (
      draft.state.work.definition.pages.length === 0 &&
      !['start', 'demonstrate', 'status', 'discard'].includes(args.action)
    ) {
      throw new WbtError('conflict', 'The address of this draft has not been opened yet.', 'Repeat the start call.');
    }
    await keepGrantsInUse(services.db, draft);
    const draftBrowser = this.draftBrowsers.keep(id, this.draftBrowsers.get(id) ?? fresh);
    const submissions = await submissionsOf(services.db, draft);
    const context = { services, dispatcher: this.dispatcher, caller, draft, draftBrowser, submissions, checks: [] };
    return replyTo(context, action, args);
  }
}
