import { randomUUID } from 'node:crypto';
import {
  type ClientCapabilities,
  type ElicitResult,
  type InputRequiredResult,
  inputRequired,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { Deadline } from '../../base/deadline.js';
import { isRecord } from '../../base/json.js';
import { LIMITS } from '../../base/limits.js';
import type { ServerClient } from '../../client/server-client.js';
import { isFailure } from '../../operations/failure.js';
import type { Reply } from '../../operations/operation.js';
import type { RequestView } from '../../requests/requests.js';
import type { Backend } from './backend.js';
import { asOwnerSees, formFor, forwardAnswer } from './forms.js';
import type { ToolCallWrapper } from './server.js';

/** A request, and the reply that stands while it waits. */
interface Elicitation {
  request: RequestView;
  reply: Reply;
}

/** The forms and links that one client has open. They outlive a call, and over HTTP the MCP server object too. */
export class PendingElicitations {
  /** By request state. A state is ours, and is good once. */
  readonly open = new Map<string, Elicitation>();
  /** A link is offered once, however often the agent asks how things stand. */
  readonly links = new Map<string, Elicitation>();

  forgetExpired(): void {
    for (const kept of [this.open, this.links])
      for (const [key, { request }] of kept) if (Date.parse(request.expires_at) < Date.now()) kept.delete(key);
  }
}

interface Client {
  backend: Backend;
  isModern: boolean;
  pending: PendingElicitations;
  /**
   * Only for stdio: that client runs as the owner, on this machine, and shows a form to a person and not to the model.
   * Any client may be given a link, which opens nothing by itself.
   */
  owner?: ServerClient;
}

const CAPABILITIES_KEY = 'io.modelcontextprotocol/clientCapabilities';
const CANCELLED: ElicitResult = { action: 'cancel' };

/** A password may never be asked for in a form, and a page cannot be taken over in one. */
function needsLink({ kind }: RequestView): boolean {
  return kind === 'secret' || kind === 'takeover';
}

/** One tool call, with the questions that come up in it. */
class ElicitingCall {
  private readonly deadline = new Deadline(LIMITS.callMs);

  constructor(
    private readonly client: Client,
    private readonly server: Server,
    private readonly context: ServerContext,
    private readonly call: () => Promise<Reply>,
  ) {}

  async run(): Promise<Reply | InputRequiredResult> {
    const { pending, isModern } = this.client;
    const { mcpReq } = this.context;
    const state = mcpReq.requestState<string>() ?? '';
    const answer = mcpReq.inputResponses?.owner;
    let last = pending.open.get(state);
    pending.open.delete(state);
    pending.forgetExpired();
    let reply = last && isRecord(answer) ? await this.take(last, answer as ElicitResult) : await this.call();

    for (;;) {
      const { request } = reply.body as { request?: RequestView };
      if (!request || request.id === last?.request.id || !this.canShow(request)) return reply;
      const { owner } = this.client;
      const shown = owner ? await asOwnerSees(owner, request) : request;
      if (!shown) return reply;
      last = { request: shown, reply };
      if (needsLink(request)) pending.links.set(request.id, last);
      if (isModern) return this.askByReturning(last);
      reply = await (needsLink(request) ? this.showLink(last) : this.showForm(last));
    }
  }

  private canShow(request: RequestView): boolean {
    const { owner, pending } = this.client;
    const declared = (this.context.mcpReq.envelope as Record<string, ClientCapabilities> | undefined)?.[
      CAPABILITIES_KEY
    ];
    const elicitation = (declared ?? this.server.getClientCapabilities())?.elicitation;
    if (!elicitation || request.kind === 'chrome') return false;
    if (needsLink(request)) return elicitation.url !== undefined && !pending.links.has(request.id);
    return owner !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
  }

  private askByReturning(elicited: Elicitation): InputRequiredResult {
    const { request } = elicited;
    const requestState = randomUUID();
    this.client.pending.open.set(requestState, elicited);
    const owner = needsLink(request)
      ? inputRequired.elicitUrl({ message: request.message, url: request.url })
      : inputRequired.elicit(formFor(request));
    return inputRequired({ inputRequests: { owner }, requestState });
  }

  /** An older client counts the person's thinking against the call, so the call returns and the form stays open. */
  private async showForm(elicited: Elicitation): Promise<Reply> {
    const { request } = elicited;
    const { owner } = this.client;
    const answered = this.server
      .elicitInput(formFor(request), { timeout: Date.parse(request.expires_at) - Date.now() })
      .catch(() => CANCELLED);
    const inTime = await this.deadline.attempt(answered);
    if (inTime) return this.take(elicited, inTime);
    void Promise.allSettled([answered.then((late) => owner && forwardAnswer(owner, request, late))]);
    return elicited.reply;
  }

  /** Some clients keep their dialog open until they hear that the page is done, so the request is watched from the start. */
  private async showLink(elicited: Elicitation): Promise<Reply> {
    const { id, message, url, expires_at } = elicited.request;
    const related = { relatedRequestId: this.context.mcpReq.id };
    const refusal = new AbortController();
    void this.server
      .elicitInput(
        { mode: 'url', elicitationId: id, message, url },
        { ...related, timeout: Date.parse(expires_at) - Date.now() },
      )
      .catch(() => CANCELLED)
      .then(({ action }) => action === 'accept' || refusal.abort());
    if (!(await this.closes(id, refusal.signal))) return elicited.reply;
    await Promise.allSettled([this.server.createElicitationCompletionNotifier(id, related)()]);
    return this.resume(elicited);
  }

  private async closes(request_id: string, refusal?: AbortSignal): Promise<boolean> {
    const { owner, backend } = this.client;
    const signal = AbortSignal.any([this.context.mcpReq.signal, ...(refusal ? [refusal] : [])]);
    const wait_seconds = this.deadline.remaining / 1000;
    const reply = await (owner ?? backend)
      .invoke('wbt_requests', { request_id, wait_seconds }, signal)
      .catch(() => undefined);
    const { requests } = (reply?.body ?? {}) as { requests?: RequestView[] };
    return requests?.length === 0;
  }

  private async take(elicited: Elicitation, answer: ElicitResult): Promise<Reply> {
    const { request, reply } = elicited;
    const { owner } = this.client;
    // Opening a link answers nothing, and refusing to open it leaves the other ways.
    if (needsLink(request))
      return answer.action === 'accept' && (await this.closes(request.id)) ? this.resume(elicited) : reply;
    const passed = owner && (await forwardAnswer(owner, request, answer));
    if (!passed) return reply;
    if (isFailure(passed.body) && passed.body.error === 'invalid_arguments') {
      const message = `The owner's ${request.kind === 'code' ? 'code' : 'changes'} did not fit, so it still waits. ${passed.body.message}`;
      return { body: { ...reply.body, message } };
    }
    // The call that raised it passed on a sealed text, which is good once.
    return request.sealed_for ? passed : this.resume(elicited);
  }

  private async resume({ request, reply }: Elicitation): Promise<Reply> {
    const waiting = reply.body as { status?: string; run_id?: string; steps?: unknown };
    const isHeld = waiting.status === 'waiting' && request.draft_id === undefined;
    const run_id = request.run_id ?? (isHeld ? waiting.run_id : undefined);
    // A plan has more steps than the run that waited.
    if (run_id !== undefined && !waiting.steps)
      return this.client.backend.invoke('wbt_run_status', { run_id, wait_seconds: this.deadline.remaining / 1000 });
    const next = 'The owner has answered, and the work goes on. Repeat this same call.';
    return (
      (await this.deadline.attempt(this.call())) ?? {
        body: { ...reply.body, request: undefined, message: undefined, next },
      }
    );
  }
}

/** Lets the person answer a request in the middle of the call that raised it. */
export function askInClient(client: Client): ToolCallWrapper {
  return (server, context, call) => new ElicitingCall(client, server, context, call).run();
}
