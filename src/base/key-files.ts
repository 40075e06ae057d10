import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPresent } from './files.js';
import type { Home } from './home.js';
import { sha256 } from './sha256.js';

/** The entry of the table `meta` that names the vault's key. */
export const KEY_RECORD = 'vault_key';

export function idOf(key: Buffer): string {
  return sha256(key).slice(0, 16);
}

export function idInFile(path: string): string | undefined {
  const text = readIfPresent(path);
  return text === undefined ? undefined : idOf(Buffer.from(text, 'base64'));
}

/** The key files of other databases that this home has had, each with the time at which it was replaced. */
export function keysSetAside({ root }: Home): { path: string; at: number }[] {
  return readdirSync(root).flatMap((name) => {
    const at = /^vault\.key\.(\d+)$/.exec(name)?.[1];
    return at ? { path: join(root, name), at: Number(at) } : [];
  });
}
