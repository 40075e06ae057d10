import { WbtError } from '../base/errors.js';
import type { Db } from '../store/database.js';
import { readMeta, writeMeta } from '../store/meta.js';
import { seal, unseal } from './cipher.js';

/** The server's own secrets, which belong to no account. Like those, each is bound to one origin. */

export type OwnSecretName = 'telegram_token' | 'model_key' | 'webhook_secret' | 'parameter_key';
type Entry = { origin: string; sealed: string };
type Stored = Partial<Record<OwnSecretName, Entry>>;

const RECORD = 'own_secrets';

export async function readOwnSecrets(db: Db): Promise<Stored> {
  return (await readMeta<Stored>(db, RECORD)) ?? {};
}

export async function putOwnSecret(
  db: Db,
  key: Buffer,
  name: OwnSecretName,
  origin: string,
  plain: string,
): Promise<void> {
  const sealed = seal(key, [RECORD, origin, name], plain);
  await writeMeta(db, RECORD, { ...(await readOwnSecrets(db)), [name]: { origin, sealed } });
}

export async function deleteOwnSecret(db: Db, name: OwnSecretName): Promise<void> {
  await writeMeta(db, RECORD, { ...(await readOwnSecrets(db)), [name]: undefined });
}

export function openOwnSecret(key: Buffer, name: string, { origin, sealed }: Entry): string {
  const plain = unseal(key, [RECORD, origin, name], sealed);
  if (plain !== undefined) return plain;
  throw new WbtError('key_unavailable', `The stored ${name.replace('_', ' ')} does not open.`, 'Store it again.');
}

/** Without the old key they are deleted. Gives how many there were. */
export async function reencryptOwnSecrets(db: Db, key: Buffer, old: Buffer | undefined): Promise<number> {
  const all = Object.entries(await readOwnSecrets(db)) as [OwnSecretName, Entry][];
  for (const [name, stored] of all) {
    if (old) await putOwnSecret(db, key, name, stored.origin, openOwnSecret(old, name, stored));
    else await deleteOwnSecret(db, name);
  }
  return all.length;
}
