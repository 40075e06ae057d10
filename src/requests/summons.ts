import { WbtError } from '../base/errors.js';
import { newId } from '../base/ids.js';
import { Pulse } from '../base/pulse.js';
import { Secret } from '../base/secret.js';
import type { Sights } from '../browser/sights.js';
import type { Visit } from '../browser/visit.js';
import type { Db } from '../store/database.js';
import { closeRequest, type OwnerRequest } from '../store/requests.js';
import type { Question, Requests } from './requests.js';

/** A request for which a page is held open: a `code` to type into it, or a `takeover` of it. */
export interface Summons {
  request: OwnerRequest;
  visit: Visit;
  /** A page of a sign-in, a puzzle in place of a page, or one in a form that is being filled. */
  place: 'sign_in' | 'wall' | 'form';
  isSettledElsewhere?: boolean;
  /** The answer to a `code` request. It is never stored. */
  code?: Secret;
}

const TOPIC = 'page';
const CODE = /^[\p{L}\p{N}-]{3,40}$/u;

export function holdsPage({ topic }: OwnerRequest): boolean {
  return topic.startsWith(`${TOPIC}_`);
}

/** The pages that wait for the owner. They last no longer than this process. */
export class Summonses {
  readonly changed = new Pulse();
  private readonly open = new Map<string, Summons>();

  constructor(
    private readonly db: Db,
    private readonly requests: Requests,
    private readonly sights: Sights,
  ) {}

  of(account: string): Summons[] {
    return [...this.open.values()].filter(({ request }) => request.subject.account === account);
  }

  async raise(question: Omit<Question, 'topic'>, visit: Visit, place: Summons['place']): Promise<Summons> {
    const summons = { request: await this.requests.ask({ ...question, topic: newId(TOPIC) }), visit, place };
    const { id, subject } = summons.request;
    this.open.set(id, summons);
    this.sights.show({ id, title: subject.wbt ?? `Signing in as ${subject.account}`, visit });
    this.changed.emit();
    return summons;
  }

  /** Lets go of the page. A request that nobody has answered is closed as `status`. */
  async end({ request }: Summons, status: 'approved' | 'withdrawn'): Promise<void> {
    this.open.delete(request.id);
    this.sights.hide(request.id);
    await closeRequest(this.db, request.id, status, 'wbt');
    this.requests.changed.emit();
    this.changed.emit();
  }

  /** The owner has done it in another window. */
  async settleElsewhere(summons: Summons, by: string): Promise<void> {
    summons.isSettledElsewhere = true;
    await closeRequest(this.db, summons.request.id, 'approved', by);
    this.requests.changed.emit();
  }

  /** Takes a code as messages print it, with spaces or not. */
  async giveCode(request: OwnerRequest, text: string, by: string): Promise<void> {
    const code = text.replace(/\s/g, '');
    const summons = this.open.get(request.id);
    if (request.kind !== 'code' || !summons)
      throw new WbtError('invalid_arguments', `Request ${request.id} does not ask for a code.`, 'It still waits.');
    if (!CODE.test(code)) {
      const next = 'Give the code alone, without the words around it. The request still waits.';
      throw new WbtError('invalid_arguments', 'A code is 3 to 40 letters and digits.', next);
    }
    summons.code ??= new Secret(code);
    await this.requests.close(this.db, request, 'approved', by);
  }
}
