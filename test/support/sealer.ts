import { createCipheriv, createECDH, createHash, createHmac } from 'node:crypto';

/** docs/sealing.md and RFC 9180 on node:crypto, sharing no code with the product. */

const LETTERS = 'abcdefghijklmnopqrstuvwxyz234567';
const NOTHING = Buffer.alloc(0);
const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const checkOf = (body) => createHash('sha256').update(body).digest().subarray(0, 4);

export function token(prefix, body) {
  const all = bytes(body, checkOf(body));
  const count = Math.ceil((all.length * 8) / 5);
  const number = BigInt(`0x${all.toString('hex')}`) << BigInt(count * 5 - all.length * 8);
  const digits = [...number.toString(32).padStart(count, '0')];
  return `${prefix}${digits.map((digit) => LETTERS[Number.parseInt(digit, 32)]).join('')}0`;
}

export function readSeal(seal) {
  const [, letters] = /^wbtseal1([a-z2-7]+)0$/.exec(seal);
  const number = [...letters].reduce((sum, letter) => sum * 32n + BigInt(LETTERS.indexOf(letter)), 0n);
  const hex = (number >> BigInt((letters.length * 5) % 8)).toString(16);
  const all = Buffer.from(hex.padStart(Math.floor((letters.length * 5) / 8) * 2, '0'), 'hex');
  const body = all.subarray(0, -4);
  if (!checkOf(body).equals(all.subarray(-4))) throw new Error('The seal is damaged.');
  const [origin, requestId] = body.subarray(65).toString().split(' ');
  return { publicKey: body.subarray(0, 65), origin, requestId };
}

function labelled(suite) {
  const hmac = (key, data) => createHmac('sha256', key).update(data).digest();
  return {
    extract: (salt, label, material) => hmac(salt, bytes('HPKE-v1', suite, label, material)),
    expand: (key, label, info, length) =>
      hmac(key, bytes([0, length], 'HPKE-v1', suite, label, info, [1])).subarray(0, length),
  };
}

/** `changes` replaces parts of the seal. */
export function sealByHand(seal, values, changes = {}) {
  const { publicKey, origin, requestId } = { ...readSeal(seal), ...changes };
  const ephemeral = createECDH('prime256v1');
  const enc = ephemeral.generateKeys();
  const kem = labelled(bytes('KEM', [0, 0x10]));
  const agreed = kem.extract(NOTHING, 'eae_prk', ephemeral.computeSecret(publicKey));
  const shared = kem.expand(agreed, 'shared_secret', bytes(enc, publicKey), 32);

  const { extract, expand } = labelled(bytes('HPKE', [0, 0x10, 0, 1, 0, 1]));
  const info = `wbt-sealed-1 ${origin} ${requestId}`;
  const context = bytes([0], extract(NOTHING, 'psk_id_hash', NOTHING), extract(NOTHING, 'info_hash', info));
  const secret = extract(shared, 'secret', NOTHING);
  const cipher = createCipheriv(
    'aes-128-gcm',
    expand(secret, 'key', context, 16),
    expand(secret, 'base_nonce', context, 12),
  );

  const json = bytes(JSON.stringify(values));
  const plain = bytes(json, ' '.repeat((64 - (json.length % 64)) % 64));
  return token('wbtsealed1', bytes(enc, cipher.update(plain), cipher.final(), cipher.getAuthTag()));
}
