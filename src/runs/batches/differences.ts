import { basename, isAbsolute } from 'node:path';
import { withoutSealed } from '../../base/masking.js';
import { quote, unique } from '../../base/text.js';
import { type Values, valueAsText, valueNamed } from '../../definition/inputs.js';
import { textOf } from './keys.js';

/** A run has a file's full path, and a row the path from its folder. */
function isSameFile(sent: unknown, given: unknown): boolean {
  if (typeof sent !== 'string' || typeof given !== 'string') return false;
  return isAbsolute(sent) && !isAbsolute(given) && basename(sent) === basename(given);
}

/** What an earlier run was given, where a row now has something else: `amount "10", no note`. */
export function differencesInWords(submitted: Record<string, unknown>, values: Values): string {
  const differences = unique([...Object.keys(submitted), ...Object.keys(values)]).flatMap((name) => {
    const [sent, given] = [submitted as Values, values].map((each) => valueNamed(each, name));
    if (textOf(sent) === textOf(given) || isSameFile(sent, given)) return [];
    return sent === undefined ? `no ${name}` : `${name} ${quote(valueAsText(withoutSealed(sent)))}`;
  });
  return differences.join(', ');
}
