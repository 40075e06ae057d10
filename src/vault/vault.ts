import { WbtError } from '../base/errors.js';
import type { Home } from '../base/home.js';
import { isLoopback } from '../base/origin.js';
import { Secret } from '../base/secret.js';
import type { Settings } from '../base/settings.js';
import { type Account, putSecret, sealedSecret } from '../store/accounts.js';
import type { Db } from '../store/database.js';
import { seal, unseal } from './cipher.js';
import { loadKey, type VaultKey } from './key.js';

export type VaultEntry = 'username' | 'password' | 'totp' | 'login';

export function isSafeForSecrets({ origin, allow_http }: Pick<Account, 'origin' | 'allow_http'>): boolean {
  return origin.startsWith('https:') || isLoopback(origin) || allow_http;
}

export class Vault {
  private loading?: Promise<VaultKey>;

  constructor(
    private readonly db: Db,
    private readonly home: Home,
    private readonly settings: () => Settings,
  ) {}

  /** Loaded at first need, so that a locked keyring does not keep the server from starting. */
  key(): Promise<VaultKey> {
    this.loading ??= loadKey(this.db, this.home, this.settings().key_store === 'auto').catch((error) => {
      this.loading = undefined;
      throw error;
    });
    return this.loading;
  }

  async store(account: Account, name: VaultEntry, secret: Secret): Promise<void> {
    const { bytes } = await this.key();
    await putSecret(this.db, account.id, name, seal(bytes, [account.id, account.origin, name], secret.reveal()));
  }

  /** Gives a secret out for one origin, and only if it is the one that the secret was stored for. */
  async release(account: Account, name: VaultEntry, origin: string): Promise<Secret | undefined> {
    if (origin !== account.origin) {
      throw new WbtError(
        'forbidden',
        `The secrets of "${account.name}" are for ${account.origin}, and the form is on ${origin}.`,
      );
    }
    const sealed = await sealedSecret(this.db, account.id, name);
    if (sealed === undefined) return undefined;
    if (!isSafeForSecrets(account))
      throw new WbtError('forbidden', `${origin} is not encrypted, so no secret is sent to it.`);
    const plain = unseal((await this.key()).bytes, [account.id, origin, name], sealed);
    if (plain !== undefined) return new Secret(plain);
    const next = `Store it again with "wbt secret set ${account.name} password".`;
    throw new WbtError('key_unavailable', `The stored ${name} of "${account.name}" does not open.`, next);
  }
}
