import { Aes128Gcm, CipherSuite, DhkemP256HkdfSha256, HkdfSha256 } from '@hpke/core';
import { type Bytes, fromBase32, fromToken, joined, SealingError, toBase32, toToken } from './token.js';

/** The construction of docs/sealing.md, for the browser and the server alike. */

export interface Credentials {
  /** Empty for a site that asks for a password alone. */
  username: string;
  password: string;
  totp?: string;
}

/** What a sealed text is good for. */
export interface Binding {
  origin: string;
  requestId: string;
}

/** All that is needed to seal an answer to one request. */
export interface Seal extends Binding {
  publicKey: string;
}

/** Both in base32. */
export interface KeyPair {
  publicKey: string;
  privateKey: string;
}

export const LONGEST_VALUE = 1024;
const POINT_BYTES = 65;
const PADDING_BYTES = 64;

/** P-256, since the Web Crypto of Node 20 and of older phones has no dependable X25519. */
function cipherSuite(): CipherSuite {
  return new CipherSuite({ kem: new DhkemP256HkdfSha256(), kdf: new HkdfSha256(), aead: new Aes128Gcm() });
}

function utf8(text: string): Bytes {
  return new TextEncoder().encode(text);
}

function infoOf({ origin, requestId }: Binding): Bytes {
  return utf8(`wbt-sealed-1 ${origin} ${requestId}`);
}

export async function newKeyPair(): Promise<KeyPair> {
  const { kem } = cipherSuite();
  const { publicKey, privateKey } = await kem.generateKeyPair();
  return {
    publicKey: toBase32(new Uint8Array(await kem.serializePublicKey(publicKey))),
    privateKey: toBase32(new Uint8Array(await kem.serializePrivateKey(privateKey))),
  };
}

export function writeSeal({ publicKey, origin, requestId }: Seal): Promise<string> {
  return toToken('seal', joined(fromBase32(publicKey), utf8(`${origin} ${requestId}`)));
}

export async function readSeal(text: string): Promise<Seal> {
  const body = await fromToken('seal', text);
  const named = new TextDecoder().decode(body.slice(POINT_BYTES));
  const [, origin, requestId] = /^(https?:\/\/[!-~]+) (\w+)$/.exec(named) ?? [];
  // Only an origin in its one spelling is shown to the owner: "https://bank.example@other.example" is none.
  if (!origin || !requestId || !isOrigin(origin)) throw new SealingError('malformed');
  return { publicKey: toBase32(body.slice(0, POINT_BYTES)), origin, requestId };
}

function isOrigin(text: string): boolean {
  try {
    return new URL(text).origin === text;
  } catch {
    return false;
  }
}

export async function sealCredentials(seal: Seal, { username, password, totp }: Credentials): Promise<string> {
  const suite = cipherSuite();
  const json = utf8(JSON.stringify(totp ? [username, password, totp] : [username, password]));
  const padded = utf8(' '.repeat(Math.ceil(json.length / PADDING_BYTES) * PADDING_BYTES));
  padded.set(json);
  const recipientPublicKey = await suite.kem.deserializePublicKey(fromBase32(seal.publicKey));
  const { enc, ct } = await suite.seal({ recipientPublicKey, info: infoOf(seal) }, padded);
  return toToken('sealed', joined(new Uint8Array(enc), new Uint8Array(ct)));
}

/** The token alone, in its one spelling. */
export async function tidySealed(text: string): Promise<string> {
  return toToken('sealed', await fromToken('sealed', text));
}

function credentialsIn(plain: ArrayBuffer): Credentials | undefined {
  const isValue = (value: unknown, index: number): boolean =>
    typeof value === 'string' && (value !== '' || index === 0) && value.length <= LONGEST_VALUE;
  try {
    const values = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(plain));
    if (!Array.isArray(values) || values.length < 2 || values.length > 3 || !values.every(isValue)) return undefined;
    const [username, password, totp] = values;
    return { username, password, totp };
  } catch {
    // The parser's message quotes the text.
    return undefined;
  }
}

export async function openSealed(keys: KeyPair, binding: Binding, text: string): Promise<Credentials> {
  const suite = cipherSuite();
  const body = await fromToken('sealed', text);
  const recipientKey = {
    privateKey: await suite.kem.deserializePrivateKey(fromBase32(keys.privateKey)),
    publicKey: await suite.kem.deserializePublicKey(fromBase32(keys.publicKey)),
  };
  const plain = await suite
    .open({ recipientKey, enc: body.slice(0, POINT_BYTES), info: infoOf(binding) }, body.slice(POINT_BYTES))
    .catch(() => undefined);
  const credentials = plain && credentialsIn(plain);
  if (!credentials) throw new SealingError(plain ? 'malformed' : 'foreign');
  return credentials;
}
