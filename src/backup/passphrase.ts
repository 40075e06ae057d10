import { createHmac, randomBytes, scrypt } from 'node:crypto';
import { WbtError } from '../base/errors.js';
import { KEY_BYTES, seal, unseal } from '../vault/cipher.js';
import type { End, Header } from './format.js';

/** Inside a backup, its passphrase gives two keys: one seals the vault's key, and the other signs the lines. */

type Locked = NonNullable<Header['passphrase']>;

export interface Lock {
  locked: Locked;
  sign(sha256: string): string;
}

const SHORTEST = 8;
const COST = { N: 2 ** 17, r: 8, p: 1, maxmem: 2 ** 28 };
const BINDING = ['wbt_backup'];

async function keysOf(passphrase: string, salt: string): Promise<{ sealing: Buffer; sign: Lock['sign'] }> {
  // Keyboards differ in how they spell an accented letter.
  const bytes = await new Promise<Buffer>((resolve, reject) =>
    scrypt(passphrase.normalize('NFKC'), Buffer.from(salt, 'base64'), 2 * KEY_BYTES, COST, (error, derived) =>
      error ? reject(error) : resolve(derived),
    ),
  );
  return {
    sealing: bytes.subarray(0, KEY_BYTES),
    sign: (sha256) => createHmac('sha256', bytes.subarray(KEY_BYTES)).update(sha256).digest('hex'),
  };
}

export function requireLong(passphrase: string): void {
  if ([...passphrase].length < SHORTEST) {
    const next = 'It guards every stored password, so take several words.';
    throw new WbtError('invalid_arguments', `The passphrase must have at least ${SHORTEST} characters.`, next);
  }
}

export async function lockKey(key: Buffer, passphrase: string): Promise<Lock> {
  const salt = randomBytes(16).toString('base64');
  const { sealing, sign } = await keysOf(passphrase, salt);
  return { locked: { salt, sealed_key: seal(sealing, BINDING, key.toString('base64')) }, sign };
}

/** The vault's key, if the passphrase is right and the file is as it was signed. */
export async function unlockKey({ salt, sealed_key }: Locked, end: End, passphrase: string): Promise<Buffer> {
  const { sealing, sign } = await keysOf(passphrase, salt);
  const key = unseal(sealing, BINDING, sealed_key);
  if (key === undefined) {
    const next = 'Try again. If it is lost, --without-secrets restores all but the passwords and saved logins.';
    throw new WbtError('unauthorized', "That is not the backup's passphrase. Nothing was changed.", next);
  }
  if (sign(end.sha256) === end.hmac) return Buffer.from(key, 'base64');
  throw new WbtError(
    'invalid_backup',
    'The backup was altered after it was made. Nothing was changed.',
    'Use another.',
  );
}
