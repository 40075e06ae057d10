import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../base/files.js';
import type { Home } from '../base/home.js';
import { packageFile } from '../base/installation.js';
import { KeyedQueue } from '../base/keyed-queue.js';
import type { Db } from '../store/database.js';
import { type OwnerRequest, pendingRequests } from '../store/requests.js';
import { writeSeal } from '../vault/sealing/sealing.js';
import { readSealingKey } from '../vault/sealing-key.js';
import type { Vault } from '../vault/vault.js';

/** What a `secret` request offers for answering it away from the server. */
export interface Offer {
  /** The server's public key, the origin and the request's id, as a kept form takes them. */
  seal: string;
  /** The form with that seal filled in. */
  form_file: string;
}

/** Both values are letters and digits only. */
export function formPage({ publicKey, seal = '' }: { publicKey: string; seal?: string }): string {
  return readFileSync(packageFile('dist/sealing/form.html'), 'utf8').replace(
    '<main>',
    `<main data-key="${publicKey}" data-seal="${seal}">`,
  );
}

/** Keeps one form file for each `secret` request that waits. No request fails for want of its form. */
export class SecretForms {
  private publicKey?: string;
  private readonly offers = new Map<string, Offer>();
  private readonly queue = new KeyedQueue();
  private isClosed = false;

  constructor(
    private readonly db: Db,
    private readonly home: Home,
    private readonly vault: Vault,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  offerFor(requestId: string): Offer | undefined {
    return this.offers.get(requestId);
  }

  async prepare(): Promise<void> {
    try {
      this.publicKey = await this.vault.publicKey();
    } catch (error) {
      this.onFailure(error);
    }
  }

  /** It leaves the database alone, so it can be called inside a transaction. */
  async offer({ id, kind, subject }: OwnerRequest): Promise<void> {
    const { publicKey } = this;
    const [origin] = subject.origins ?? [];
    if (kind !== 'secret' || !publicKey || !origin) return;
    const seal = await writeSeal({ publicKey, origin, requestId: id });
    const form_file = join(this.home.forms, `${id}.html`);
    if (this.offers.get(id)?.seal === seal && existsSync(form_file)) return;
    this.offers.set(id, { seal, form_file });
    try {
      mkdirSync(this.home.forms, { recursive: true, mode: 0o700 });
      writeAtomically(form_file, formPage({ publicKey, seal }));
    } catch (error) {
      this.onFailure(error);
    }
  }

  /** Writes the forms that are missing, and removes those of closed requests. It never waits for the vault's key. */
  refresh(): Promise<void> {
    return this.queue.run('forms', () => this.matchRequests().catch(this.onFailure));
  }

  async close(): Promise<void> {
    await this.refresh();
    this.isClosed = true;
  }

  private async matchRequests(): Promise<void> {
    if (this.isClosed) return;
    // Listed first, so that the form of a request that is made meanwhile is not taken for a leftover.
    const names = existsSync(this.home.forms) ? readdirSync(this.home.forms) : [];
    const waiting = (await pendingRequests(this.db)).filter(({ kind }) => kind === 'secret');
    for (const name of names) {
      const id = /^(req_\w+)\.html$/.exec(name)?.[1];
      if (!id || waiting.some((request) => request.id === id)) continue;
      this.offers.delete(id);
      rmSync(join(this.home.forms, name), { force: true });
    }
    if (waiting.length === 0) return;
    this.publicKey = (await readSealingKey(this.db))?.public_key ?? this.publicKey;
    for (const request of waiting) await this.offer(request);
  }
}
