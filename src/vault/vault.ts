import { randomBytes } from 'node:crypto';
import { WbtError } from '../base/errors.js';
import type { Home } from '../base/home.js';
import { KeyedQueue } from '../base/keyed-queue.js';
import { isLoopback, originOf } from '../base/origin.js';
import { Secret } from '../base/secret.js';
import type { Settings } from '../base/settings.js';
import { type Account, allAccounts, deleteSecret, putSecret, sealedSecret, secretNames } from '../store/accounts.js';
import type { Db } from '../store/database.js';
import { KEY_BYTES, seal, unseal } from './cipher.js';
import { changeKey, loadKey, type VaultKey } from './key.js';
import {
  deleteOwnSecret,
  type OwnSecretName,
  openOwnSecret,
  putOwnSecret,
  readOwnSecrets,
  reencryptOwnSecrets,
} from './own-secrets.js';
import { type Binding, type Credentials, type KeyPair, newKeyPair, openSealed } from './sealing/sealing.js';
import { openSealingKey, readSealingKey, writeSealingKey } from './sealing-key.js';

export type VaultEntry = 'username' | 'password' | 'totp' | 'login';

export function isSafeForSecrets({ origin, allow_http }: Pick<Account, 'origin' | 'allow_http'>): boolean {
  return origin.startsWith('https:') || isLoopback(origin) || allow_http;
}

/** The origin of a service that one of the server's own secrets may be sent to. */
export function safeOriginOf(url: string): string {
  const origin = originOf(url);
  if (!origin)
    throw new WbtError('invalid_arguments', 'That is not a web address.', 'Give it as https://example.com/path.');
  if (isSafeForSecrets({ origin, allow_http: false })) return origin;
  throw new WbtError('invalid_arguments', `${origin} is not encrypted.`, 'Use https, or an address on this machine.');
}

export interface Rotation {
  key: VaultKey;
  /** Secrets and saved logins: how many were encrypted anew, and how many went with a lost key. */
  reencrypted: number;
  deleted: number;
  isSealingKeyNew: boolean;
}

function openEntry(key: Buffer, account: Account, name: string, sealed: string): string {
  const plain = unseal(key, [account.id, account.origin, name], sealed);
  if (plain !== undefined) return plain;
  const next =
    name === 'login'
      ? `Run "wbt account remove ${account.name}", and add it again.`
      : `Store it again with "wbt secret set ${account.name} ${name}".`;
  throw new WbtError('key_unavailable', `The stored ${name} of "${account.name}" does not open.`, next);
}

function putEntry(db: Db, key: Buffer, account: Account, name: string, plain: string): Promise<void> {
  return putSecret(db, account.id, name, seal(key, [account.id, account.origin, name], plain));
}

/** Puts all that the vault guards under another key; without the old one it is deleted. Gives how many secrets there were. */
export async function reencryptAll(db: Db, key: Buffer, old: Buffer | undefined): Promise<number> {
  let count = await reencryptOwnSecrets(db, key, old);
  for (const account of await allAccounts(db)) {
    for (const name of await secretNames(db, account.id)) {
      const sealed = (await sealedSecret(db, account.id, name)) ?? '';
      if (old) await putEntry(db, key, account, name, openEntry(old, account, name, sealed));
      else await deleteSecret(db, account.id, name);
      count += 1;
    }
  }
  const record = await readSealingKey(db);
  if (record) await writeSealingKey(db, key, old ? openSealingKey(old, record) : await newKeyPair());
  return count;
}

export class Vault {
  private loaded?: VaultKey;
  private forParameters?: Buffer;
  private readonly queue = new KeyedQueue();

  constructor(
    private readonly db: Db,
    private readonly home: Home,
    private readonly settings: () => Settings,
    /** A worker's: it is given the server's key, and never makes one. */
    private readonly borrowKey?: () => Promise<VaultKey>,
  ) {}

  key(): Promise<VaultKey> {
    return this.withKey(async (key) => key);
  }

  store(account: Account, name: VaultEntry, secret: Secret): Promise<void> {
    return this.withKey(({ bytes }) => putEntry(this.db, bytes, account, name, secret.reveal()));
  }

  /** Gives a secret out for one origin, and only if it is the one that the secret was stored for. */
  async release(account: Account, name: VaultEntry, origin: string): Promise<Secret | undefined> {
    if (origin !== account.origin) {
      throw new WbtError(
        'forbidden',
        `The secrets of "${account.name}" are for ${account.origin}, and the form is on ${origin}.`,
      );
    }
    return this.exclusively(async () => {
      const sealed = await sealedSecret(this.db, account.id, name);
      if (sealed === undefined) return undefined;
      if (!isSafeForSecrets(account))
        throw new WbtError('forbidden', `${origin} is not encrypted, so no secret is sent to it.`);
      return new Secret(openEntry((await this.load()).bytes, account, name, sealed));
    });
  }

  storeOwn(name: OwnSecretName, origin: string, secret: Secret): Promise<void> {
    return this.withKey(({ bytes }) => putOwnSecret(this.db, bytes, name, origin, secret.reveal()));
  }

  /** Undefined also where it was stored for another origin. */
  releaseOwn(name: OwnSecretName, origin: string): Promise<Secret | undefined> {
    return this.exclusively(async () => {
      const stored = (await readOwnSecrets(this.db))[name];
      if (stored?.origin !== origin) return undefined;
      return new Secret(openOwnSecret((await this.load()).bytes, name, stored));
    });
  }

  forgetOwn(name: OwnSecretName): Promise<void> {
    return this.exclusively(() => deleteOwnSecret(this.db, name));
  }

  /** It seals secret parameters, and stays the same through a rotation. Its first use cannot be inside a transaction. */
  async parameterKey(): Promise<Buffer> {
    this.forParameters ??= await this.withKey(async ({ bytes }) => {
      const stored = (await readOwnSecrets(this.db)).parameter_key;
      const key = stored ? openOwnSecret(bytes, 'parameter_key', stored) : randomBytes(KEY_BYTES * 2).toString('hex');
      if (!stored) await putOwnSecret(this.db, bytes, 'parameter_key', '', key);
      return Buffer.from(key, 'hex');
    });
    return this.forParameters;
  }

  /** What forms seal to. Only the first call ever needs the vault's key. */
  async publicKey(): Promise<string> {
    return (await readSealingKey(this.db))?.public_key ?? (await this.sealingKeys()).publicKey;
  }

  async openSealed(binding: Binding, text: string): Promise<Credentials> {
    return openSealed(await this.sealingKeys(), binding, text);
  }

  /** `mayDiscard`: if the key cannot be found, delete all that it guarded instead of failing. */
  rotate(mayDiscard: boolean): Promise<Rotation> {
    return this.exclusively(async () => {
      const old = await this.load().catch((error) => {
        if (mayDiscard && error instanceof WbtError) return undefined;
        throw error;
      });
      let count = 0;
      const reencrypt = async (db: Db, bytes: Buffer): Promise<void> => {
        count = await reencryptAll(db, bytes, old?.bytes);
      };
      // However it ends, the database says which key counts.
      this.loaded = this.forParameters = undefined;
      await changeKey(this.db, this.home, { mayUseKeyring: this.mayUseKeyring, old, reencrypt });
      return { key: await this.load(), reencrypted: old ? count : 0, deleted: old ? 0 : count, isSealingKeyNew: !old };
    });
  }

  private get mayUseKeyring(): boolean {
    return this.settings().key_store === 'auto';
  }

  private sealingKeys(): Promise<KeyPair> {
    return this.withKey(async ({ bytes }) => {
      const record = await readSealingKey(this.db);
      if (record) return openSealingKey(bytes, record);
      const pair = await newKeyPair();
      await writeSealingKey(this.db, bytes, pair);
      return pair;
    });
  }

  /** At first need, so that a locked keyring does not keep the server from starting. */
  private async load(): Promise<VaultKey> {
    if (this.borrowKey) return this.borrowKey();
    this.loaded ??= await loadKey(this.db, this.home, this.mayUseKeyring);
    return this.loaded;
  }

  /** One use at a time, so that nothing is read or written under a key that a rotation has just replaced. */
  private exclusively<T>(task: () => Promise<T>): Promise<T> {
    return this.queue.run('vault', task);
  }

  private withKey<T>(task: (key: VaultKey) => Promise<T>): Promise<T> {
    return this.exclusively(async () => task(await this.load()));
  }
}
