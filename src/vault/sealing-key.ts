import { WbtError } from '../base/errors.js';
import type { Db } from '../store/database.js';
import { readMeta, writeMeta } from '../store/meta.js';
import { seal, unseal } from './cipher.js';
import type { KeyPair } from './sealing/sealing.js';

/** The pair that forms seal to. Its public half is in clear, so that a form can be offered without the vault's key. */
export interface SealingKeyRecord {
  public_key: string;
  sealed_private_key: string;
}

const RECORD = 'sealing_key';

export function readSealingKey(db: Db): Promise<SealingKeyRecord | undefined> {
  return readMeta(db, RECORD);
}

export function writeSealingKey(db: Db, vaultKey: Buffer, { publicKey, privateKey }: KeyPair): Promise<void> {
  return writeMeta(db, RECORD, {
    public_key: publicKey,
    sealed_private_key: seal(vaultKey, [RECORD, publicKey], privateKey),
  });
}

export function openSealingKey(vaultKey: Buffer, { public_key, sealed_private_key }: SealingKeyRecord): KeyPair {
  const privateKey = unseal(vaultKey, [RECORD, public_key], sealed_private_key);
  if (privateKey !== undefined) return { publicKey: public_key, privateKey };
  const next = 'Put back the database folder from a backup. Until then, store secrets with "wbt secret set".';
  throw new WbtError('key_unavailable', 'The stored sealing key does not open. Nothing was changed.', next);
}
