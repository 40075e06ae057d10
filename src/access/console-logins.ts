import { ChangeSignal } from '../base/change-signal.js';
import { WbtError } from '../base/errors.js';
import { newCredential, newId } from '../base/ids.js';
import { sha256 } from '../base/sha256.js';
import {
  type ConsoleLogin,
  consoleLoginByHash,
  deleteConsoleLogins,
  putConsoleLogin,
} from '../store/console-logins.js';
import type { Db } from '../store/database.js';
import type { Addresses, Ingress } from './addresses.js';
import { browserInWords } from './user-agent.js';

const LINK_MS = 5 * 60 * 1000;
const LOGIN_MS = 30 * 24 * 60 * 60 * 1000;

/** The browsers that speak as the owner, and the one-time codes that let one in. Both are kept only as hashes. */
export class ConsoleLogins {
  readonly ended = new ChangeSignal();
  /** When each unused code runs out. */
  private readonly codes = new Map<string, number>();

  constructor(
    private readonly db: Db,
    private readonly addresses: Addresses,
  ) {}

  /** The code is in the fragment, which a browser sends to nobody. */
  invite(path: string, ingress: Ingress): { url: string; expires_at: string } {
    for (const [hash, endsAt] of this.codes) if (endsAt <= Date.now()) this.codes.delete(hash);
    const code = newCredential();
    const endsAt = Date.now() + LINK_MS;
    this.codes.set(this.boundHash(code, ingress), endsAt);
    return { url: `${this.addresses.of(ingress)}/#${path}?login=${code}`, expires_at: new Date(endsAt).toISOString() };
  }

  /** Spends a code. A browser that is signed in already keeps its token, for another 30 days. */
  async admit(code: string, ingress: Ingress, userAgent: string, heldToken?: string): Promise<string> {
    const codeHash = this.boundHash(code, ingress);
    const endsAt = this.codes.get(codeHash) ?? 0;
    this.codes.delete(codeHash);
    if (endsAt <= Date.now())
      throw new WbtError('unauthorized', 'This link has been used or has expired.', '"wbt open" makes a new one.');
    const held = await this.identify(heldToken, ingress);
    const token = held && heldToken ? heldToken : newCredential();
    const through = ingress === 'tunnel' ? `, through ${new URL(this.addresses.of(ingress)).host}` : '';
    const login = held ?? {
      id: newId('login'),
      token_hash: this.boundHash(token, ingress),
      label: browserInWords(userAgent) + through,
      created_at: new Date(),
    };
    await putConsoleLogin(this.db, { ...login, expires_at: new Date(Date.now() + LOGIN_MS) });
    return token;
  }

  async identify(token: string | undefined, ingress: Ingress): Promise<ConsoleLogin | undefined> {
    return token === undefined ? undefined : consoleLoginByHash(this.db, this.boundHash(token, ingress));
  }

  async end(id: string): Promise<number> {
    const count = await deleteConsoleLogins(this.db, id);
    this.ended.emit();
    return count;
  }

  async endAll(): Promise<number> {
    this.codes.clear();
    const count = await deleteConsoleLogins(this.db);
    this.ended.emit();
    return count;
  }

  /** A credential is good at one address only: whoever gets a tunnel's old name can read what browsers kept under it. */
  private boundHash(credential: string, ingress: Ingress): string {
    return sha256(JSON.stringify([ingress, ingress === 'tunnel' && this.addresses.public, credential]));
  }
}
