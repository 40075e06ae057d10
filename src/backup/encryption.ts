import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { ReadableStream } from 'node:stream/web';
import { WbtError } from '../base/errors.js';
import { ENCRYPTED_START } from './format.js';

/** The age format (age-encryption.org) around a backup. Its library is loaded only when it is needed. */

type Bytes = AsyncIterable<Uint8Array>;

/** The cost of scrypt, as a power of two. The server stands still while it is worked out. */
const WORK_FACTOR = 17;
const HEADER_BYTES = 1024;

/** The library knows the DOM's type of the same class. */
function webStream(bytes: Bytes): globalThis.ReadableStream<Uint8Array> {
  return ReadableStream.from(bytes) as globalThis.ReadableStream<Uint8Array>;
}

export async function* encrypted(bytes: Bytes, passphrase: string): Bytes {
  const encrypter = new (await import('age-encryption')).Encrypter();
  // Keyboards differ in how they spell an accented letter.
  encrypter.setPassphrase(passphrase.normalize('NFKC'));
  encrypter.setScryptWorkFactor(WORK_FACTOR);
  yield Buffer.from(ENCRYPTED_START);
  yield* await encrypter.encrypt(webStream(bytes));
}

/** The key to a file's content, which takes a second to work out. Undefined if its header is damaged. */
export async function fileKeyOf(path: string, passphrase: string): Promise<Uint8Array | undefined> {
  const decrypter = new (await import('age-encryption')).Decrypter();
  decrypter.addPassphrase(passphrase.normalize('NFKC'));
  const header = await buffer(createReadStream(path, { start: ENCRYPTED_START.length, end: HEADER_BYTES }));
  return decrypter.decryptHeader(header).catch((error) => {
    if (!String(error).includes('no identity matched')) return undefined;
    const next = 'Try again. Nothing in this backup can be read without it.';
    throw new WbtError('unauthorized', "That is not the backup's passphrase. Nothing was changed.", next);
  });
}

/** Throws at the first piece that was changed, and at the end of a file that was cut. */
export async function* decrypted(path: string, fileKey: Uint8Array): Bytes {
  const decrypter = new (await import('age-encryption')).Decrypter();
  decrypter.addIdentity({ unwrapFileKey: () => fileKey });
  yield* await decrypter.decrypt(webStream(createReadStream(path, { start: ENCRYPTED_START.length })));
}
