import { WbtError } from '../base/errors.js';
import { mapStrings } from '../base/json.js';
import { holdsSealed, isSealed, SEALED } from '../base/secret.js';
import type { Input } from '../definition/inputs.js';
import { mapSecrets, secretNamesOf } from '../definition/secret-inputs.js';
import { sealAlike, unsealAlike } from './cipher.js';
import type { Vault } from './vault.js';

/** Secret parameters, sealed in their places among the others. */

export async function sealerOf(vault: Vault): Promise<(secret: unknown) => string> {
  const key = await vault.parameterKey();
  return (secret) => SEALED + sealAlike(key, JSON.stringify(secret));
}

export async function sealValues<T>(vault: Vault, inputs: readonly Input[], values: T): Promise<T> {
  return secretNamesOf(inputs).length > 0 ? mapSecrets(inputs, values, await sealerOf(vault)) : values;
}

export async function openValues<T>(vault: Vault, values: T, noteOpened?: (secret: unknown) => void): Promise<T> {
  if (!holdsSealed(values)) return values;
  const key = await vault.parameterKey();
  return mapStrings(values, (text) => {
    if (!isSealed(text)) return text;
    const plain = unsealAlike(key, text.slice(SEALED.length));
    if (plain === undefined)
      throw new WbtError('key_unavailable', 'A secret parameter does not open.', 'Give its value again.');
    const secret = JSON.parse(plain);
    noteOpened?.(secret);
    return secret;
  });
}
