import { createHmac, randomBytes } from 'node:crypto';
import { newCredential, newId } from '../base/ids.js';
import { sha256 } from '../base/sha256.js';
import type { Pairing } from '../browser/extension/connection.js';
import { consoleLoginsNamed, putConsoleLogin } from '../store/console-logins.js';
import type { Db } from '../store/database.js';

const KIND = 'extension';
const CODE_MS = 10 * 60 * 1000;
const FOR_GOOD = new Date('2200-01-01');

/** The extensions that the owner has paired. They are listed and signed out with the console's browsers. */
export class Pairings {
  /** The hash of each unused code, and when it ends. */
  private readonly codes = new Map<string, number>();

  constructor(
    private readonly db: Db,
    private readonly port: number,
  ) {}

  /** The code begins with the port, which is all that the extension needs to find the server. */
  invite(): { code: string; expires_at: string } {
    const code = [this.port, ...(randomBytes(10).toString('hex').match(/.{5}/g) ?? [])].join('-');
    const endsAt = Date.now() + CODE_MS;
    this.codes.set(sha256(code), endsAt);
    return { code, expires_at: new Date(endsAt).toISOString() };
  }

  /** An extension goes on dialling the port at which it was paired. */
  async state(): Promise<Pairing> {
    const ports = (await consoleLoginsNamed(this.db, KIND)).map(({ label }) => Number(/\d+$/.exec(label) ?? this.port));
    if (ports.length === 0) return 'none';
    return ports.includes(this.port) ? 'paired' : 'other_port';
  }

  /** One for each code and token, which only a server that has its hash can make. */
  async proofsFor(nonce: string): Promise<string[]> {
    const hashes = [...this.codes.keys(), ...(await this.pairedHashes())];
    return hashes.map((hash) => createHmac('sha256', hash).update(nonce).digest('hex'));
  }

  async isPaired(token: string): Promise<boolean> {
    return (await this.pairedHashes()).includes(sha256(token));
  }

  /** Spends a code, and gives the token that stands for it from then on. */
  async pair(code: string): Promise<string | undefined> {
    const endsAt = this.codes.get(sha256(code)) ?? 0;
    this.codes.delete(sha256(code));
    if (endsAt <= Date.now()) return undefined;
    const token = newCredential();
    const times = { created_at: new Date(), expires_at: FOR_GOOD };
    await putConsoleLogin(this.db, {
      id: newId(KIND),
      token_hash: sha256(token),
      label: `The Chrome extension, on port ${this.port}`,
      ...times,
    });
    return token;
  }

  private async pairedHashes(): Promise<string[]> {
    return (await consoleLoginsNamed(this.db, KIND)).map(({ token_hash }) => token_hash);
  }
}
