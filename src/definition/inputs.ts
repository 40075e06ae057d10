import { z } from 'zod';
import { LIMITS } from '../base/limits.js';
import { closed } from '../base/schema.js';
import { valueNameSchema } from './names.js';

export const valueSchema = z.union([z.string(), z.number(), z.boolean(), z.array(z.string())], {
  error: ({ input }) =>
    input === undefined ? undefined : 'A value is text, a number, true, false or a list of texts.',
});

const inputKeys = {
  name: valueNameSchema,
  type: z.enum(['text', 'number', 'boolean', 'date', 'time', 'choice', 'choices', 'file', 'rows']),
  description: z.string().max(1000).optional(),
  options: z.array(z.string()).min(1).optional(),
  only_hints: z.boolean().optional().meta({ outline: {} }),
  required: z.boolean().optional(),
  identity: z.boolean().optional().describe('It names one record exactly, as an order number does.'),
  secret: z.boolean().optional().meta({ outline: {} }),
};

export type Value = z.output<typeof valueSchema>;
/** A `rows` input and a table are lists of records, a download is one record, and an empty typed cell is null. */
export type Parameter = Value | Values | Values[] | null;
export interface Values {
  [name: string]: Parameter;
}

export interface Input extends z.output<z.ZodObject<typeof inputKeys>> {
  example?: Value | Record<string, unknown>[];
  default?: Value | Record<string, unknown>[];
  /** Of `rows`: what each record has. */
  inputs?: Input[];
}

const sampleSchema = z.union([...valueSchema.options, z.array(z.record(z.string(), z.unknown()))], {
  error: 'A value is text, a number, true, false, a list of texts, or for "rows" a list of objects.',
});

function inputsNested(depth: number): z.ZodType<Input, Input> {
  const inputs = depth > 0 ? z.array(inputsNested(depth - 1)).min(1) : z.never('Rows are nested too deeply here.');
  const outline = { type: 'array', items: { type: 'object' } };
  return closed({
    ...inputKeys,
    example: sampleSchema.meta({ outline: {} }).optional(),
    default: sampleSchema.meta({ outline: {} }).optional(),
    inputs: inputs.meta({ description: 'For "rows": the inputs of each row.', outline }).optional(),
  });
}

export const inputSchema = inputsNested(LIMITS.nestedLoops);

export function isPlain(parameter: Parameter): parameter is Value {
  return Array.isArray(parameter) ? parameter.every((item) => typeof item === 'string') : typeof parameter !== 'object';
}

export function isRequired(input: Input): boolean {
  return input.default === undefined && input.required !== false;
}

/** A value by name. A plain look-up would find `constructor` on every object. */
export function valueNamed(values: Values, name: string): Parameter | undefined {
  return Object.hasOwn(values, name) ? values[name] : undefined;
}

const PLAIN_DIGITS = new Intl.NumberFormat('en', { useGrouping: false, maximumFractionDigits: 20 });

export function valueAsText(value: Parameter): string {
  if (!isPlain(value)) return value === null ? '' : JSON.stringify(value);
  if (Array.isArray(value)) return value.join(', ');
  // String(1e21) and String(1e-7) use an exponent, which forms do not take.
  if (typeof value === 'number') return PLAIN_DIGITS.format(value);
  return String(value);
}
