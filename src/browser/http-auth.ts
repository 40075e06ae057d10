import { ChangeSignal } from '../base/change-signal.js';
import { Deadline } from '../base/deadline.js';
import { fingerprint } from '../base/json.js';
import { KeyedQueue } from '../base/keyed-queue.js';
import { Secret } from '../base/secret.js';

export interface Credentials {
  username: Secret;
  password: Secret;
}

/** A site's demand for HTTP authentication that was not met. */
export interface Challenge {
  origin: string;
  /** The site has refused the credentials; otherwise there were none to give. */
  wasRefused: boolean;
  /** It was for a tab, not for a frame or something in a page. */
  isTop: boolean;
}

export interface ChallengedRequest {
  id: string;
  url: string;
  origin: string;
  isTop: boolean;
}

/** What the Authorization header carries, which a page may repeat. */
export function basicToken({ username, password }: Credentials): Secret {
  return new Secret(Buffer.from(`${username.reveal()}:${password.reveal()}`).toString('base64'));
}

/** Decides which HTTP challenges of one session get a password, so that a wrong one is not sent again. */
export class Challenges {
  /** The fingerprint of the credentials that each request was given. */
  private readonly given = new Map<string, string>();
  private readonly refused = new Set<string>();
  /** The address of each request that has been given credentials and has no reply yet. */
  private readonly onTrial = new Map<string, string>();
  private readonly decided = new ChangeSignal();
  private readonly queue = new KeyedQueue();

  /** A page asks for many things at once. Each waits to see how the one before it has fared. */
  async answer(
    request: ChallengedRequest,
    credentials: Credentials,
    replyMs: number,
  ): Promise<Credentials | undefined> {
    const { id, url, origin } = request;
    const stamp = fingerprint([origin, credentials.username.reveal(), credentials.password.reveal()]);
    return this.queue.run(origin, async () => {
      const isClear = (): boolean => ![...this.onTrial.values()].some((other) => other.startsWith(`${origin}/`));
      await this.decided.until(new Deadline(replyMs), isClear, Boolean);
      if (this.refused.has(stamp)) return undefined;
      this.given.set(id, stamp);
      this.onTrial.set(id, url);
      return credentials;
    });
  }

  /** Whether the request has had its answer already, which the site has then refused. */
  noteRepeat({ id }: ChallengedRequest): boolean {
    const stamp = this.given.get(id);
    if (stamp === undefined) return false;
    this.refused.add(stamp);
    this.onTrial.delete(id);
    this.decided.emit();
    return true;
  }

  noteReply(url: string): void {
    for (const [id, tried] of this.onTrial) if (tried === url.split('#')[0]) this.onTrial.delete(id);
    this.decided.emit();
  }

  forget(): void {
    this.given.clear();
    this.refused.clear();
    this.onTrial.clear();
  }
}
