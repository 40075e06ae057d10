import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto';

const ALGORITHM = 'aes-256-gcm';
const VERSION = 'v1';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export const KEY_BYTES = 32;

/** `binding` is authenticated and not stored: the text opens only for the very same one. */
export function seal(
  key: Buffer,
  binding: readonly string[],
  plain: string,
  nonce: Buffer = randomBytes(NONCE_BYTES),
): string {
  const cipher = createCipheriv(ALGORITHM, key, nonce).setAAD(Buffer.from(JSON.stringify(binding)));
  const body = Buffer.concat([cipher.update(plain, 'utf8'), cipher.final()]);
  return `${VERSION}.${Buffer.concat([nonce, cipher.getAuthTag(), body]).toString('base64url')}`;
}

/** The same text is sealed to the same, so that sealed values can still be compared. */
export function sealAlike(key: Buffer, plain: string): string {
  const [forNonce, forText] = [key.subarray(0, KEY_BYTES), key.subarray(KEY_BYTES)];
  return seal(forText, [], plain, createHmac('sha256', forNonce).update(plain).digest().subarray(0, NONCE_BYTES));
}

export function unsealAlike(key: Buffer, sealed: string): string | undefined {
  return unseal(key.subarray(KEY_BYTES), [], sealed);
}

/** Undefined when the key or the binding is another, or the text was changed. */
export function unseal(key: Buffer, binding: readonly string[], sealed: string): string | undefined {
  const [version, encoded = ''] = sealed.split('.');
  if (version !== VERSION) return undefined;
  const bytes = Buffer.from(encoded, 'base64url');
  try {
    const decipher = createDecipheriv(ALGORITHM, key, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
    decipher.setAAD(Buffer.from(JSON.stringify(binding)));
    decipher.setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
    return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)), decipher.final()]).toString();
  } catch {
    return undefined;
  }
}
