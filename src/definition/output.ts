import { z } from 'zod';
import { columnsOf } from './columns.js';
import type { JsonSchema } from './contract.js';
import { type Definition, stepsOf } from './definition.js';
import type { Values } from './inputs.js';
import { isGathering, runsParts, type Step, type StepOf, unforked } from './steps.js';
import { wholeReference } from './template.js';

/** What a WBT returns in `data`. One schema both describes and checks it. */

type Shape = Record<string, z.ZodType>;

const date = z
  .string()
  .regex(/^\d{4}-\d\d-\d\d$/)
  .describe('As YYYY-MM-DD.');
const oneFile = z.looseObject({
  name: z.string(),
  bytes: z.number(),
  uri: z.string().optional(),
  path: z.string().optional(),
});
const file = oneFile.extend({ others: z.array(oneFile).optional().describe('Further files of the same click.') });
const CELLS = {
  text: z.string(),
  number: z.number().nullable(),
  date: date.nullable(),
  link: z.string().nullable(),
  boolean: z.boolean().nullable(),
};
const SINGLE = { ...CELLS, markdown: z.string(), text: z.union([z.string(), z.boolean(), z.array(z.string())]) };

function listSchema(step: StepOf<'collect'>, steps: readonly Step[]): z.ZodType {
  const loops = steps
    .filter((other) => other.do === 'each')
    .filter((loop) => wholeReference(loop.of)?.name === step.name);
  const joined = shapeOf(loops.flatMap((loop) => loop.steps));
  if (step.as === 'list' && Object.keys(joined).length === 0) return z.array(z.string());
  const own: Shape =
    step.as === 'list'
      ? { item: z.string() }
      : Object.fromEntries(columnsOf(step.columns).map(({ name, as }) => [name, CELLS[as]]));
  const error: Shape =
    loops.length > 0 ? { error: z.string().optional().describe('Why this row could not be opened or read.') } : {};
  const rows = z.array(z.looseObject({ ...error, ...own, ...joined }));
  // The items stay texts where no row of a loop that writes has collected anything.
  return step.as === 'list' && loops.some(runsParts) ? rows.or(z.array(z.string())) : rows;
}

/** Nothing is required: a step can be skipped, and a long result comes in pages. */
function shapeOf(nested: readonly Step[]): Shape {
  const steps = unforked(nested);
  const entries = steps.flatMap((step): [string, z.ZodType][] => {
    if (!isGathering(step)) return [];
    let schema: z.ZodType = step.do === 'download' ? file : z.unknown();
    if (step.do === 'collect')
      schema = step.as === 'list' || step.as === 'table' ? listSchema(step, steps) : SINGLE[step.as ?? 'text'];
    return [[step.name, (step.description ? schema.describe(step.description) : schema).optional()]];
  });
  // The two branches of an `if` may collect under one name.
  const shape = new Map<string, z.ZodType>();
  for (const [name, schema] of entries) shape.set(name, shape.get(name)?.or(schema) ?? schema);
  return Object.fromEntries(shape);
}

function dataSchema(definition: Definition): z.ZodType {
  return z.looseObject(shapeOf([...stepsOf(definition), ...definition.verify]));
}

export function outputSchemaOf(definition: Definition): JsonSchema {
  const schema = z.toJSONSchema(dataSchema(definition));
  const isLeftOut = (key: string, value: unknown): boolean =>
    (key === '$schema' && typeof value === 'string') ||
    (key === 'additionalProperties' && JSON.stringify(value) === '{}');
  return JSON.parse(JSON.stringify(schema), (key, value) => (isLeftOut(key, value) ? undefined : value));
}

/** Where the data does not fit the contract, if it does not. */
export function outputProblem(definition: Definition, data: Values): string | undefined {
  const [issue] = dataSchema(definition).safeParse(data).error?.issues ?? [];
  return issue && `${issue.path.join('.')}: ${issue.message}`;
}
