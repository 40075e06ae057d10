import { WbtError } from '../../base/errors.js';
import { mapStrings } from '../../base/json.js';
import { suggestion } from '../../base/text.js';
import { type Definition, everyStepOf } from '../../definition/definition.js';
import type { Input, Value } from '../../definition/inputs.js';
import { asLiteral, render, renderUrl, wholeReference } from '../../definition/template.js';

/** Changes to an input that reach into every step that uses it. */

function inputNamed({ inputs }: Definition, name: string): Input {
  const input = inputs.find((other) => other.name === name);
  if (input) return input;
  const guess = suggestion(
    name,
    inputs.map((other) => other.name),
  );
  throw new WbtError('not_found', `The draft has no input "${name}".${guess}`, 'Nothing was changed.');
}

function usesOf(name: string): RegExp {
  return new RegExp(`(?<!\\\\)\\{\\{\\s*${name}(\\.[^{}]*)?\\s*\\}\\}`, 'g');
}

function rewrite(definition: Definition, name: string, change: (use: string) => string): void {
  const { pages, verify } = definition;
  Object.assign(
    definition,
    mapStrings({ pages, verify }, (text) => text.replace(usesOf(name), change)),
  );
}

export function renameInput(definition: Definition, from: string, to: string): void {
  const input = inputNamed(definition, from);
  if (from !== to && definition.inputs.some(({ name }) => name === to))
    throw new WbtError('conflict', `The draft already has an input "${to}".`, 'Nothing was changed.');
  input.name = to;
  rewrite(definition, from, (use) => use.replace(from, to));
}

/** Every run then uses the input's example. */
export function makeConstant(definition: Definition, name: string): void {
  const input = inputNamed(definition, name);
  const example = input.example ?? input.default;
  if (example === undefined || input.type === 'rows')
    throw new WbtError(
      'invalid_arguments',
      `"${name}" has no single example that could stand in its place.`,
      'Nothing was changed.',
    );
  const values = { [name]: example as Value };
  for (const step of everyStepOf(definition)) {
    const whole = step.do === 'fill' ? wholeReference(step.value) : undefined;
    if (step.do === 'fill' && whole?.name === name && !whole.part) step.value = asLiteral(values[name] ?? '');
    if (step.do === 'navigate')
      step.url = step.url.replace(usesOf(name), (use) => renderUrl(`=${use}`, values)?.slice(1) ?? '');
  }
  rewrite(definition, name, (use) => asLiteral(render(use, values)));
  definition.inputs = definition.inputs.filter((other) => other !== input);
}
