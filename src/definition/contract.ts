import { quoteAll } from '../base/text.js';
import { type Definition, type Page, stepsOf } from './definition.js';
import { type Input, isRequired } from './inputs.js';
import { fitValue } from './parameters.js';
import { innerSteps, isGathering, type Step, unforked } from './steps.js';
import { longForm } from './target.js';
import { referencesIn } from './template.js';

export type JsonSchema = Record<string, unknown>;

export interface ObjectSchema extends JsonSchema {
  type: 'object';
  properties: Record<string, JsonSchema>;
  required?: string[];
}

export interface FieldSummary {
  name: string;
  description?: string;
  /** The input that fills it. */
  input?: string;
  /** The key of `data` that it is read into. */
  output?: string;
}

export interface PageSummary {
  name: string;
  description?: string;
  fields: FieldSummary[];
}

const TYPE_HINTS: Partial<Record<Input['type'], string>> = {
  date: 'As YYYY-MM-DD.',
  time: 'As HH:MM.',
  file: 'The full path of a file in one of the upload folders.',
};

const GATHERED = { download: 'file', call: 'json', use: 'json' };

function typeSchema({ type, only_hints, inputs = [], ...input }: Input): JsonSchema {
  const options = only_hints ? undefined : input.options;
  if (type === 'rows') return { type: 'array', items: inputSchemaOf({ inputs }) };
  if (type === 'number' || type === 'boolean') return { type };
  if (type === 'choices') return { type: 'array', items: { type: 'string', enum: options } };
  return { type: 'string', enum: options, format: type === 'date' ? 'date' : undefined };
}

function propertySchema(input: Input): JsonSchema {
  const notes = [
    input.description?.replace(/(?<![.!?])$/, '.'),
    TYPE_HINTS[input.type],
    input.type === 'date' && !isRequired(input) && input.default === undefined && '"" clears it; left out, it stays.',
    input.only_hints && input.options && `The site decides; it has offered ${quoteAll(input.options)}.`,
    input.identity && 'Must name one record exactly.',
    input.example !== undefined &&
      input.type !== 'boolean' &&
      !input.secret &&
      `Example: ${JSON.stringify(input.example)}.`,
  ];
  const fallback = input.default === undefined ? undefined : fitValue(input, input.default);
  return {
    ...typeSchema(input),
    description: notes.filter(Boolean).join(' ') || undefined,
    default: fallback && 'value' in fallback ? fallback.value : undefined,
  };
}

export function inputSchemaOf({ inputs }: Pick<Definition, 'inputs'>): ObjectSchema {
  return {
    type: 'object',
    properties: Object.fromEntries(inputs.map((input) => [input.name, propertySchema(input)])),
    required: inputs.filter(isRequired).map((input) => input.name),
  };
}

export function outputsOf(definition: Definition): { name: string; type: string; description?: string }[] {
  const gathering = unforked([...stepsOf(definition), ...definition.verify]).filter(isGathering);
  return [...new Map(gathering.map((step) => [step.name, step])).values()].map((step) => ({
    name: step.name,
    type: step.do === 'collect' ? (step.as ?? 'text') : GATHERED[step.do],
    description: step.description,
  }));
}

function fieldOf(step: Step, inputs: readonly Input[]): FieldSummary[] {
  if (step.do === 'each') {
    const list = inputs.find(({ name }) => name === referencesIn(step.of)[0]?.name);
    const parts = (list?.inputs ?? []).map((input) => ({ ...input, name: `item.${input.name}` }));
    const fields = step.steps.flatMap((inner) => fieldOf(inner, [...inputs, ...parts]));
    return fields.map((field) => ({ ...field, input: field.input?.replace(/^item/, `${list?.name}[]`) }));
  }
  if (step.do === 'if') return innerSteps<Step>(step).flatMap((inner) => fieldOf(inner, inputs));
  if (step.do === 'call' || step.do === 'use') {
    const used = inputs.filter((input) => referencesIn(step.input).some(({ name }) => name === input.name));
    const fields = used.map(({ name, description }): FieldSummary => ({ name, description, input: name }));
    return step.name ? [...fields, { name: step.name, description: step.description, output: step.name }] : fields;
  }
  if (step.do !== 'fill' && !isGathering(step)) return [];
  const { find, role } = longForm(step.target);
  const label = find?.startsWith('css=') ? undefined : find;
  if (isGathering(step)) return [{ name: label ?? step.name, description: step.description, output: step.name }];
  const input = inputs.find(({ name }) => name === referencesIn(step.value)[0]?.name);
  const name = label ?? input?.name ?? role ?? 'field';
  return [{ name, description: step.description ?? input?.description, input: input?.name }];
}

/** What a client sees of a page: names and descriptions, never selectors. */
export function pageSummary(page: Page, inputs: readonly Input[]): PageSummary {
  return {
    name: page.name,
    description: page.description,
    fields: page.steps.flatMap((step) => fieldOf(step, inputs)),
  };
}
