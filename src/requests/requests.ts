import { ChangeSignal } from '../base/change-signal.js';
import { WbtError } from '../base/errors.js';
import { newId } from '../base/ids.js';
import { mapStrings } from '../base/json.js';
import { withoutSealed } from '../base/masking.js';
import { harmless } from '../base/text.js';
import type { Db } from '../store/database.js';
import type { RequestKind, RequestStatus, RequestSubject } from '../store/records.js';
import {
  closeRequest,
  insertRequest,
  latestOnTopic,
  type OwnerRequest,
  pendingRequests,
  requestById,
  retireTopic,
} from '../store/requests.js';
import type { Offer, SecretForms } from './secret-forms.js';

export interface Question extends Pick<OwnerRequest, 'kind' | 'topic' | 'client' | 'message' | 'subject'> {
  screenshot?: string;
}

export interface RequestView
  extends Omit<RequestSubject, 'plan' | 'fingerprint' | 'page_state' | 'sealed' | 'held'>,
    Partial<Offer> {
  id: string;
  kind: RequestKind;
  client: string;
  message: string;
  /** What the owner types to say yes. */
  command: string;
  /** Its page in the console. It opens only in a browser that the owner has signed in. */
  url: string;
  expires_at: string;
}

/** For the kinds that need more than a yes. */
const COMMANDS: Partial<Record<RequestKind, string>> = {
  secret: 'answer',
  code: 'answer',
  takeover: 'answer',
  chrome: 'open',
};
const LIFETIME_MS = 24 * 60 * 60 * 1000;

function isWaiting(request: OwnerRequest): boolean {
  return request.status === 'pending' && request.expires_at > new Date();
}

function alreadyClosed({ id, status }: OwnerRequest): WbtError {
  const fate = status === 'pending' || status === 'expired' ? 'has expired' : `was already ${status}`;
  return new WbtError(
    'conflict',
    `Request ${id} ${fate}. Nothing was changed.`,
    '"wbt requests" shows what still waits.',
  );
}

/** Throws the owner's "no", once: after that the question can be asked again. */
export async function passOnRefusal(db: Db, earlier: OwnerRequest | undefined): Promise<void> {
  if (earlier?.status !== 'rejected') return;
  await retireTopic(db, earlier.id);
  const message = `The owner said no${earlier.note ? `: ${earlier.note}` : '.'}`;
  throw new WbtError(
    'forbidden',
    message,
    'Ask the person what they want instead. Repeating the call asks the owner again.',
  );
}

/** The one way to ask the owner. A request is a row, and is answered once. */
export class Requests {
  /** Whoever opens or closes a request in a transaction emits this after it. */
  readonly changed = new ChangeSignal();

  constructor(
    private readonly db: Db,
    private readonly consoleUrl: () => string,
    /** A worker has none: it leaves asking for a secret to the server. */
    private readonly forms?: SecretForms,
  ) {}

  viewOf({ id, kind, client, message, subject, expires_at }: OwnerRequest): RequestView {
    const {
      plan: _plan,
      fingerprint: _fingerprint,
      page_state: _state,
      sealed: _sealed,
      held: _held,
      ...shown
    } = subject;
    const command = `wbt ${COMMANDS[kind] ?? 'approve'} ${id}`;
    const url = `${this.consoleUrl()}/#/requests/${id}`;
    return {
      id,
      kind,
      client,
      command,
      url,
      expires_at: expires_at.toISOString(),
      ...mapStrings(withoutSealed({ message, ...shown }), harmless),
      ...this.forms?.offerFor(id),
    };
  }

  /** Call it before a transaction that asks for a secret: the sealing key cannot be made inside one. */
  async prepareForms(): Promise<void> {
    await this.forms?.prepare();
  }

  /** The same question, while it waits, is the same request. */
  async ask(question: Question, db: Db = this.db): Promise<OwnerRequest> {
    if (question.kind === 'secret' && db === this.db) await this.prepareForms();
    const earlier = await latestOnTopic(db, question.topic);
    if (earlier && isWaiting(earlier)) {
      await this.forms?.offer(earlier);
      return earlier;
    }
    const created_at = new Date();
    const expires_at = new Date(created_at.getTime() + LIFETIME_MS);
    const unanswered = { status: 'pending', note: null, answered_by: null, answered_at: null } as const;
    const { screenshot = null } = question;
    const request: OwnerRequest = { ...question, ...unanswered, screenshot, id: newId('req'), created_at, expires_at };
    await insertRequest(db, request);
    await this.forms?.offer(request);
    this.changed.emit();
    return request;
  }

  /** A question about a sealed text lapses with the request that the text answers. */
  async pending(): Promise<OwnerRequest[]> {
    const all = await pendingRequests(this.db);
    return all.filter(({ subject }) => !subject.sealed_for || all.some(({ id }) => id === subject.sealed_for));
  }

  async get(id: string): Promise<OwnerRequest> {
    const request = await requestById(this.db, id);
    if (!request) throw new WbtError('not_found', `There is no request ${id}.`, '"wbt requests" shows what waits.');
    return request;
  }

  async waiting(id: string): Promise<OwnerRequest> {
    const request = await this.get(id);
    if (!isWaiting(request)) throw alreadyClosed(request);
    return request;
  }

  /** Throws when someone else was first, which undoes the transaction that it is part of. */
  async close(db: Db, request: OwnerRequest, status: RequestStatus, by: string, note?: string): Promise<void> {
    if (!(await closeRequest(db, request.id, status, by, note)))
      throw alreadyClosed((await requestById(db, request.id)) ?? request);
    this.changed.emit();
  }

  async withdraw(isConcerned: (request: OwnerRequest) => boolean): Promise<void> {
    for (const { id } of (await this.pending()).filter(isConcerned))
      await closeRequest(this.db, id, 'withdrawn', 'wbt');
    this.changed.emit();
  }
}
