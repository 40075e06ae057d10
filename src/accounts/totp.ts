import { Secret as Seed, TOTP, URI } from 'otpauth';
import { WbtError } from '../base/errors.js';
import { Secret } from '../base/secret.js';

/** Anything shorter than 80 bits is a code or a typing slip, and no seed. */
const BASE32 = /^[A-Z2-7]{16,}$/;
/** A code this close to its end could run out on its way to the site. */
const LEAST_LIFE_MS = 3000;

function generatorOf(secret: Secret): TOTP | undefined {
  const text = secret.reveal().trim();
  if (!/^otpauth:/i.test(text)) {
    const seed = text.replace(/[\s-]|=+$/g, '').toUpperCase();
    return BASE32.test(seed) ? new TOTP({ secret: Seed.fromBase32(seed) }) : undefined;
  }
  try {
    const generator = URI.parse(text);
    return generator instanceof TOTP ? generator : undefined;
  } catch {
    // The library's message can quote the link.
    return undefined;
  }
}

export function requireTotp(secret: Secret): TOTP {
  const generator = generatorOf(secret);
  if (generator) return generator;
  throw new WbtError(
    'invalid_arguments',
    'That is not a TOTP secret. Nothing was stored.',
    'Give the key that the site shows beside its QR code (16 or more letters and the digits 2 to 7), or its otpauth://totp/ link; not a six-digit code.',
  );
}

/** The seed as a page could show it. */
export function seedOf(secret: Secret): Secret {
  return new Secret(requireTotp(secret).secret.base32);
}

/** The first code that has not been used and will live long enough, with the time in which it holds. */
export function nextCode(secret: Secret, now: number, usedUntil = 0): { code: Secret; from: number; until: number } {
  const generator = requireTotp(secret);
  const periodMs = generator.period * 1000;
  // A mark far ahead was set by a clock that has since been put right.
  const firstFree = usedUntil > now + 2 * periodMs ? 0 : usedUntil;
  const earliest = Math.max(now + Math.min(LEAST_LIFE_MS, periodMs / 4), firstFree);
  const from = earliest - (earliest % periodMs);
  return { code: new Secret(generator.generate({ timestamp: from })), from, until: from + periodMs };
}
