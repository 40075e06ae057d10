import { fingerprint, isRecord } from '../base/json.js';
import { withoutSealed } from '../base/masking.js';
import { isSealed, MASK } from '../base/secret.js';
import type { Input } from './inputs.js';

/** Inputs whose values are secrets. One of a row goes by `item.NAME`, as it does in a step. */

export function withSecrets(inputs: readonly Input[], names: readonly string[], prefix = ''): Input[] {
  return inputs.map((input) => {
    if (input.inputs) return { ...input, inputs: withSecrets(input.inputs, names, 'item.') };
    return names.includes(prefix + input.name) ? { ...input, secret: true } : input;
  });
}

export function secretNamesOf(inputs: readonly Input[], prefix = ''): string[] {
  return inputs.flatMap(({ name, secret, inputs }) => (secret ? prefix + name : secretNamesOf(inputs ?? [], 'item.')));
}

/** `given` need not fit the inputs. */
export function mapSecrets<T>(inputs: readonly Input[], given: T, change: (secret: unknown) => unknown): T {
  if (Array.isArray(given)) return given.map((row) => mapSecrets(inputs, row, change)) as T;
  if (!isRecord(given)) return given;
  const entries = Object.entries(given).map(([name, value]) => {
    const input = inputs.find((one) => one.name === name);
    const isToChange =
      input?.secret && value !== undefined && value !== null && value !== '' && value !== MASK && !isSealed(value);
    return [name, isToChange ? change(value) : mapSecrets(input?.inputs ?? [], value, change)];
  });
  return Object.fromEntries(entries) as T;
}

export function mapExamples(inputs: readonly Input[], change: (secret: unknown) => unknown): Input[] {
  return inputs.map((input) => {
    const example = mapSecrets([input], { [input.name]: input.example }, change)[input.name];
    return { ...input, example, inputs: input.inputs && mapExamples(input.inputs, change) };
  });
}

export function withoutSecretExamples(inputs: readonly Input[]): Input[] {
  return inputs.map((input) => {
    if (secretNamesOf([input]).length === 0) return input;
    return { ...input, example: undefined, inputs: input.inputs && withoutSecretExamples(input.inputs) };
  });
}

/** A form that was shown a mask sends it back for a value that is to stay. */
export function keepingMasked<T>(given: T, stored: unknown): T {
  if (given === MASK && isSealed(stored)) return stored as T;
  // Rows can have been moved, so only those that are all as they were keep theirs.
  if (Array.isArray(given))
    return fingerprint(given) === fingerprint(withoutSealed(stored ?? null)) ? (stored as T) : given;
  if (!isRecord(given) || !isRecord(stored)) return given;
  return Object.fromEntries(
    Object.entries(given).map(([name, value]) => [name, keepingMasked(value, stored[name])]),
  ) as T;
}
