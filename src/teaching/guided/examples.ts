import { WbtError } from '../../base/errors.js';
import { fingerprint } from '../../base/json.js';
import { refusal } from '../../base/schema.js';
import type { Catalog } from '../../catalog/catalog.js';
import { problemsOfUses } from '../../catalog/use-rules.js';
import { type Definition, everyStepOf } from '../../definition/definition.js';
import { type Input, isRequired, type Values } from '../../definition/inputs.js';
import { fitParameters } from '../../definition/parameters.js';
import { checkSize } from '../../definition/parse.js';
import { problemsOfParts, referencesOfStep } from '../../definition/rules.js';
import { keepingMasked, secretNamesOf, withSecrets } from '../../definition/secret-inputs.js';
import { stepInWords } from '../../definition/sentences.js';
import type { Step } from '../../definition/steps.js';
import { withAwaitedWrites } from './nesting.js';

/** Rows with no example of their own are tried with one row, made of their inputs' examples. */
function exampleOf({ example, inputs }: Input): unknown {
  if (example !== undefined || !inputs || inputs.some(lacksExample)) return example;
  return [Object.fromEntries(inputs.map((input) => [input.name, exampleOf(input)]))];
}

function lacksExample(input: Input): boolean {
  return isRequired(input) && exampleOf(input) === undefined;
}

/** The values that teaching tests with. */
export function examplesOf({ inputs }: Definition): Values {
  return fitParameters(inputs, Object.fromEntries(inputs.map((input) => [input.name, exampleOf(input)]))).values;
}

/** Equal for the same values, whatever their inputs are called. */
export function digestOfValues(values: Values): string {
  return fingerprint(
    Object.values(values)
      .map((value) => JSON.stringify(value))
      .sort(),
  );
}

export function inputsUsedBy(definition: Definition, steps: readonly Step[] = everyStepOf(definition)): Input[] {
  const names = steps.flatMap(referencesOfStep).map(({ name }) => name);
  return definition.inputs.filter(({ name }) => names.includes(name));
}

export function requireExamples(definition: Definition, steps: readonly Step[]): void {
  const lacking = inputsUsedBy(definition, steps).filter(lacksExample);
  if (lacking.length === 0) return;
  const message = `There is no example to test with for ${lacking.map(({ name }) => name).join(', ')}. Nothing was changed.`;
  throw new WbtError(
    'invalid_arguments',
    message,
    'Ask the person for real values, and give each as "example" in "inputs".',
  );
}

export function mergeInputs(definition: Definition, given: readonly Input[] = []): void {
  for (const input of given) {
    const index = definition.inputs.findIndex(({ name }) => name === input.name);
    const earlier = definition.inputs.slice(Math.max(index, 0), index + 1);
    const example = keepingMasked(input.example, earlier[0]?.example);
    const merged = withSecrets([{ ...input, example }], secretNamesOf(earlier));
    definition.inputs.splice(index < 0 ? definition.inputs.length : index, 1, ...merged);
  }
}

/** Holds a draft to the rules of a definition, as far as it has come. */
export function requireSound(definition: Definition, catalog?: Catalog): void {
  checkSize(definition);
  const placeOf = (_place: string, step: Step): string => stepInWords(step);
  const own = problemsOfParts(withAwaitedWrites(definition), placeOf);
  const problems = own.length === 0 && catalog ? problemsOfUses(catalog, definition, placeOf) : own;
  if (problems.length > 0) throw refusal('invalid_arguments', problems, 'Nothing was changed. Mend it and call again.');
}
