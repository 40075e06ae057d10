import { randomBytes } from 'node:crypto';
import { ChangeSignal } from '../base/change-signal.js';
import { WbtError } from '../base/errors.js';
import { Secret } from '../base/secret.js';
import type { Db } from '../store/database.js';
import { addressOf, setRecipient } from '../store/notices.js';
import { safeOriginOf, type Vault } from '../vault/vault.js';
import type { Sites } from './sites.js';

export const SECRET_PREFIX = 'whsec_';

/** Where the owner's own program is told of requests and runs, and the secret that signs what it is told. */
export class Webhook {
  /** Sending is to start anew. */
  readonly reset = new ChangeSignal();
  /** Why the last delivery failed. */
  problem?: string;

  constructor(
    private readonly db: Db,
    private readonly vault: Vault,
    private readonly sites: Sites,
  ) {}

  url(): Promise<string | undefined> {
    return addressOf(this.db, 'webhook');
  }

  async secretFor(url: string): Promise<Secret> {
    const secret = await this.vault.releaseOwn('webhook_secret', new URL(url).origin);
    if (secret) return secret;
    throw new WbtError('key_unavailable', 'Its secret is gone.', '"wbt webhook set URL" makes a new one.');
  }

  /** Gives the new secret. */
  async set(url: string): Promise<Secret> {
    const origin = safeOriginOf(url);
    const { username, password } = new URL(url);
    if (username || password)
      throw new WbtError(
        'invalid_arguments',
        'The address must hold no user name or password.',
        'Check the signature.',
      );
    await this.sites.refuseForbidden([origin]);
    const secret = new Secret(SECRET_PREFIX + randomBytes(32).toString('base64'));
    await this.vault.storeOwn('webhook_secret', origin, secret);
    await this.replace(url);
    return secret;
  }

  async remove(): Promise<void> {
    await this.vault.forgetOwn('webhook_secret');
    await this.replace(undefined);
  }

  private async replace(url: string | undefined): Promise<void> {
    if (url === undefined || url !== (await this.url())) await setRecipient(this.db, 'webhook', url);
    this.problem = undefined;
    this.reset.emit();
  }
}
