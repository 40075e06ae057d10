import { ChangeSignal } from '../base/change-signal.js';
import { WbtError } from '../base/errors.js';
import { newId } from '../base/ids.js';
import { Secret } from '../base/secret.js';
import type { LivePages } from '../browser/live/live-pages.js';
import type { Session } from '../browser/session.js';
import type { Db } from '../store/database.js';
import type { HeldPlace } from '../store/records.js';
import { closeRequest, type OwnerRequest, pendingRequests } from '../store/requests.js';
import type { Question, Requests } from './requests.js';

/** A request for which a page is held open: a `code` to type into it, or a `takeover` of it. */
export interface HeldPage {
  request: OwnerRequest;
  session: Session;
  place: HeldPlace;
  isResolvedElsewhere?: boolean;
  /** The answer to a `code` request. It is never stored. */
  code?: Secret;
}

/** How the server passes on the owner's part to the worker that has the page. */
interface Relay {
  giveCode(worker: string, call: { requestId: string; code: string; by: string }): Promise<void>;
  resolveElsewhere(worker: string, call: { requestId: string; by: string }): Promise<void>;
}

/** The server's name among its workers. */
export const SERVER_HOLDER = 'server';

const TOPIC = 'page';
const CODE = /^[\p{L}\p{N}-]{3,40}$/u;

export function holdsPage({ topic }: OwnerRequest): boolean {
  return topic.startsWith(`${TOPIC}_`);
}

export function workerOf({ subject: { held } }: OwnerRequest): string | undefined {
  return held?.by === SERVER_HOLDER ? undefined : held?.by;
}

/** The pages that wait for the owner. They last no longer than this process. */
export class HeldPages {
  readonly changed = new ChangeSignal();
  private readonly open = new Map<string, HeldPage>();
  private holder?: string;
  private relay?: Relay;

  constructor(
    private readonly db: Db,
    private readonly requests: Requests,
    private readonly livePages: LivePages,
  ) {}

  of(account: string): HeldPage[] {
    return [...this.open.values()].filter(({ request }) => request.subject.account === account);
  }

  /** From now on other processes know of these pages, and this one of theirs. */
  share(holder: string, relay?: Relay): void {
    this.holder = holder;
    this.relay = relay;
  }

  /** As `of`, with those of other processes. */
  async anywhereOf(account: string): Promise<Pick<HeldPage, 'request' | 'place'>[]> {
    const others = (this.holder === undefined ? [] : await pendingRequests(this.db)).flatMap((request) => {
      const { held, account: name } = request.subject;
      return held && held.by !== this.holder && name === account ? [{ request, place: held.place }] : [];
    });
    return [...this.of(account), ...others];
  }

  async raise(question: Omit<Question, 'topic'>, session: Session, place: HeldPlace): Promise<HeldPage> {
    const held = { by: this.holder ?? SERVER_HOLDER, place };
    const request = await this.requests.ask({
      ...question,
      subject: { ...question.subject, held },
      topic: newId(TOPIC),
    });
    const heldPage = { request, session, place };
    const { id, subject } = heldPage.request;
    this.open.set(id, heldPage);
    this.livePages.show({ id, title: subject.wbt ?? `Signing in as ${subject.account}`, session });
    this.changed.emit();
    return heldPage;
  }

  /** Lets go of the page. A request that nobody has answered is closed as `status`. */
  async end({ request }: HeldPage, status: 'approved' | 'withdrawn'): Promise<void> {
    this.open.delete(request.id);
    this.livePages.hide(request.id);
    await closeRequest(this.db, request.id, status, 'wbt');
    this.requests.changed.emit();
    this.changed.emit();
  }

  /** The owner has done it in another window. */
  async resolveElsewhere(request: OwnerRequest, by: string): Promise<void> {
    const worker = workerOf(request);
    if (worker && this.relay) return this.relay.resolveElsewhere(worker, { requestId: request.id, by });
    const heldPage = this.open.get(request.id);
    if (heldPage) heldPage.isResolvedElsewhere = true;
    await closeRequest(this.db, request.id, 'approved', by);
    this.requests.changed.emit();
  }

  /** Takes a code as messages print it, with spaces or not. */
  async giveCode(request: OwnerRequest, text: string, by: string): Promise<void> {
    const worker = workerOf(request);
    if (worker && this.relay) return this.relay.giveCode(worker, { requestId: request.id, code: text, by });
    const code = text.replace(/\s/g, '');
    const heldPage = this.open.get(request.id);
    if (request.kind !== 'code' || !heldPage)
      throw new WbtError('invalid_arguments', `Request ${request.id} does not ask for a code.`, 'It still waits.');
    if (!CODE.test(code)) {
      const next = 'Give the code alone, without the words around it. The request still waits.';
      throw new WbtError('invalid_arguments', 'A code is 3 to 40 letters and digits.', next);
    }
    heldPage.code ??= new Secret(code);
    await this.requests.close(this.db, request, 'approved', by);
  }
}
