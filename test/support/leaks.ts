import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

export function spellingsOf(secret) {
  const bytes = Buffer.from(secret);
  // Inside a longer text, base64 spells a secret in one of three ways.
  const shifted = [0, 1, 2].map((shift) => bytes.subarray(shift));
  return [
    secret,
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(secret),
    String(new URLSearchParams({ s: secret })).slice(2),
    secret.replaceAll('&', '&amp;').replaceAll('"', '&quot;'),
    ...shifted.flatMap((part) => [part.toString('base64').slice(0, -4), part.toString('base64url').slice(0, -4)]),
    bytes.toString('hex'),
    Buffer.from(secret, 'utf16le'),
  ];
}

export function holds(content, secrets) {
  return secrets.flatMap(spellingsOf).some((spelling) => content.includes(spelling));
}

export function filesHolding(folder, secrets) {
  const files = readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
  return files.filter((name) => holds(readFileSync(join(folder, name)), secrets));
}
