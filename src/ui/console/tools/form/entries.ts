import { type Entries, entryNamed, type Input } from '../types.js';
import { labelOf, valueInWords } from '../words.js';

export function isOptional(input: Input): boolean {
  return input.default === undefined && input.required === false;
}

function firstEntry(input: Input): unknown {
  if (input.default !== undefined || isOptional(input)) return input.default;
  if (input.type === 'rows') return [completed(input.inputs ?? [], {})];
  return input.type === 'boolean' ? false : undefined;
}

/** What was entered for these inputs, with the value that a form starts with for each of the others. */
export function completed(inputs: readonly Input[], entries: Entries): Entries {
  return Object.fromEntries(
    inputs.map((input) => {
      const entry = entryNamed(entries, input.name);
      return [input.name, entry === undefined ? firstEntry(input) : entry];
    }),
  );
}

export function labelFor(input: Input): string {
  return `${labelOf(input.name)}${isOptional(input) ? ' (optional)' : ''}`;
}

export function hintFor({ type, description, example, identity, options, default: fallback }: Input): string {
  const isTyped = ['text', 'number', 'choice', 'choices'].includes(type) && !options;
  const canBeEmpty = !['boolean', 'choices', 'rows'].includes(type) && !options;
  const hints = [
    description?.replace(/(?<![.!?])$/, '.'),
    type === 'choices' && !options && 'One on each line.',
    identity && 'It must name one record exactly.',
    isTyped && example !== undefined && `For example: ${valueInWords(example)}.`,
    canBeEmpty && fallback !== undefined && fallback !== '' && `Left empty, it is ${valueInWords(fallback)}.`,
  ];
  return hints.filter(Boolean).join(' ');
}
