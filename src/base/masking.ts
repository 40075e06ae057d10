import { mapStrings } from './json.js';
import { holdsSealed, MASK, SEALED } from './secret.js';

const SEALED_TEXTS = new RegExp(`${SEALED}[\\w.-]*[\\w-]`, 'g');

/** For all that leaves the server. Whoever held a sealed text could have it typed anywhere. */
export function withoutSealed<T>(value: T): T {
  return holdsSealed(value) ? mapStrings(value, (text) => text.replace(SEALED_TEXTS, MASK)) : value;
}
