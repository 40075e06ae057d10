import { fold, holdsPhrase } from '../base/text.js';
import type { Snapshot } from '../injected/snapshot.js';
import type { Filled } from './page-context.js';

/** The empty field that a message above the form names, where it names none that a step has filled. */
export function unfilledFieldIn(
  text: string,
  fields: Snapshot['fields'],
  filled: readonly Filled[],
): string | undefined {
  const words = fold(text);
  const own = filled.map(({ label }) => fold(label));
  return fields.find(({ identity, label, value }) => {
    const name = fold(label);
    const isLeftOut = !own.includes(name) && !filled.some(({ held }) => held?.identity === identity);
    const isEmpty = value === false || String(value) === '';
    const isNamed = holdsPhrase(words, name) && !own.some((other) => holdsPhrase(words.replace(name, ' '), other));
    return isLeftOut && isEmpty && isNamed && !own.some((other) => other.includes(name) && holdsPhrase(words, other));
  })?.label;
}
