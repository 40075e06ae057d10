import { z } from 'zod';
import { LIMITS } from '../base/limits.js';
import { closed } from '../base/schema.js';
import { columnsSchema, DATE_ORDERS } from './columns.js';
import { FIELD_TYPES } from './field-types.js';
import { valueSchema } from './inputs.js';
import { nameSchema, valueNameSchema } from './names.js';
import { recipeSchema } from './recipe.js';
import { targetSchema } from './target.js';

const text = z.string().min(1);

/** The target of a `collect` that names none. */
export const WHOLE_PAGE = 'css=:root';

function hasOneOf(...keys: string[]): (value: Record<string, unknown>) => boolean {
  return (value) => keys.filter((key) => value[key] !== undefined).length === 1;
}

const conditionSchema = closed({
  text: text.optional(),
  target: targetSchema.optional(),
  value: text.optional(),
  equals: valueSchema.optional(),
})
  .refine(hasOneOf('text', 'target', 'value'), 'A condition has exactly one of "text", "target" and "value".')
  .refine((condition) => condition.equals === undefined || condition.value, '"equals" goes with "value".');

const expectationSchema = closed({ text: text.optional(), url: text.optional() }).refine(
  (expectation) => expectation.text ?? expectation.url,
  '"expect" needs "text" or "url".',
);

const anyStep = {
  id: z
    .string()
    .regex(/^[\w.-]{1,60}$/, 'A step id is up to 60 letters, digits, dots, dashes and underscores.')
    .optional(),
  description: z.string().max(1000).optional(),
  optional: z.boolean().optional(),
  dialog: z.enum(['accept', 'dismiss']).optional(),
  when: conditionSchema.optional(),
  unless: conditionSchema.optional(),
  writes: z.boolean().optional(),
};

export const toolNameSchema = z.string().min(1).max(128);
export const toolInputSchema = z.record(z.string(), z.unknown());

function stepOfKind<Kind extends string, Keys extends z.ZodRawShape>(
  kind: Kind,
  keys: Keys,
): z.ZodObject<{ do: z.ZodLiteral<Kind> } & Keys & typeof anyStep, z.core.$strict> {
  return closed({ do: z.literal(kind), ...keys, ...anyStep });
}

const plainSteps = [
  stepOfKind('navigate', { url: text }),
  stepOfKind('click', {
    target: targetSchema,
    button: z.enum(['left', 'right', 'middle']).optional(),
    count: z.int().min(1).max(3).optional(),
  }),
  stepOfKind('hover', { target: targetSchema }),
  stepOfKind('drag', { target: targetSchema, to: targetSchema }),
  stepOfKind('press', { key: text, target: targetSchema.optional() }),
  stepOfKind('wait', {
    target: targetSchema.optional(),
    text: text.optional(),
    seconds: z.number().positive().max(300).optional(),
  }).refine(hasOneOf('target', 'text', 'seconds'), 'A wait has exactly one of "target", "text" and "seconds".'),
  stepOfKind('fill', {
    target: targetSchema,
    value: valueSchema,
    field_type: z.enum(FIELD_TYPES).optional(),
    recipe: recipeSchema.optional(),
  }),
  stepOfKind('submit', {
    target: targetSchema.optional(),
    key: text.optional(),
    expect: expectationSchema.optional(),
  }).refine((step) => step.target ?? step.key, 'A submit needs the "target" to click or the "key" to press.'),
  stepOfKind('collect', {
    name: valueNameSchema,
    target: targetSchema.default(WHOLE_PAGE),
    as: z.enum(['text', 'number', 'date', 'link', 'list', 'table', 'markdown']).optional(),
    pattern: z.string().min(1).max(1000).optional(),
    columns: columnsSchema.optional(),
    next: z.union([targetSchema, z.literal(false)]).optional(),
    limit: z.int().min(1).max(LIMITS.rows).optional(),
    only_new: z.union([text, z.literal(true)]).optional(),
    date_order: z.enum(DATE_ORDERS).optional(),
  }),
  stepOfKind('download', {
    name: valueNameSchema,
    target: targetSchema,
    save_as: z.string().min(1).max(1000).optional(),
  }),
  stepOfKind('check', {
    target: targetSchema,
    equals: valueSchema.optional(),
    contains: text.optional(),
  }),
  stepOfKind('call', {
    tool: toolNameSchema,
    input: toolInputSchema.optional(),
    name: valueNameSchema.optional(),
  }),
  stepOfKind('use', {
    wbt: nameSchema,
    input: toolInputSchema.optional(),
    name: valueNameSchema.optional(),
  }),
  stepOfKind('stop', { message: z.string().optional() }),
] as const;

const eachKeys = {
  do: z.literal('each'),
  of: text.overwrite((name) => (name.includes('{{') ? name : `{{${name}}}`)),
  add: targetSchema.optional(),
  once_by: text.optional(),
  at_most: z.int().min(1).max(LIMITS.mostRowsToWrite).optional(),
  ...anyStep,
};
const ifKeys = { do: z.literal('if'), ...anyStep };

type PlainStep = z.output<(typeof plainSteps)[number]>;
type Loop<Inner> = z.output<z.ZodObject<typeof eachKeys>> & { steps: Inner[] };
type Fork<Inner> = z.output<z.ZodObject<typeof ifKeys>> & { steps: Inner[]; otherwise?: Inner[] };
interface WrittenLoop extends Loop<WrittenStep> {}
interface WrittenFork extends Fork<WrittenStep> {}
interface IdentifiedLoop extends Loop<Step> {}
interface IdentifiedFork extends Fork<Step> {}

function stepsNested(depth: number): z.ZodType<WrittenStep> {
  const tooDeep = `At most ${LIMITS.nestedSteps} of "each" and "if" may stand inside one another.`;
  const steps = depth > 0 ? z.array(stepsNested(depth - 1)).min(1) : z.never(tooDeep);
  // Spelled out three times at each depth, the steps would make a JSON Schema of 44 MB.
  const branch = z.array(z.unknown()).pipe(steps);
  const fork = closed({ ...ifKeys, steps: branch, otherwise: branch.optional() }).refine(
    (step) => step.when ?? step.unless,
    'An "if" needs its condition: "when" or "unless".',
  );
  return z.discriminatedUnion('do', [...plainSteps, closed({ ...eachKeys, steps }), fork]);
}

export const stepSchema = stepsNested(LIMITS.nestedSteps);
export const STEP_KINDS = [...plainSteps.map((step) => step.shape.do.value), 'each', 'if'];

export type Condition = z.output<typeof conditionSchema>;
export type Expectation = z.output<typeof expectationSchema>;
/** A step as it is written, with or without an id. */
export type WrittenStep = PlainStep | WrittenLoop | WrittenFork;
export type Step = (PlainStep | IdentifiedLoop | IdentifiedFork) & { id: string };
export type StepOf<Kind extends Step['do']> = Extract<Step, { do: Kind }>;

export function isWrite(step: WrittenStep): boolean {
  return step.do === 'submit' || step.writes === true;
}

/** Whether a call writes is the site's to say, each time, unless its step does. Of a `use`, the other WBT says it. */
export function mayWrite(step: WrittenStep): boolean {
  if (step.do === 'if') return innerSteps<WrittenStep>(step).some(mayWrite);
  return isWrite(step) || runsParts(step) || (step.do === 'call' && step.writes === undefined);
}

/** Whether the step is carried out by runs of their own, its parts: a `use`, or a loop with one for each row. */
export function runsParts(step: WrittenStep): boolean {
  if (step.do !== 'each') return step.do === 'use';
  return unnested(step.steps).some((inner) => isWrite(inner) || inner.do === 'use');
}

/** Whether the step puts a value into the data, under its `name`. */
export function isGathering<Kind extends WrittenStep>(
  step: Kind,
): step is Extract<Kind, { do: 'collect' | 'download' | 'call' | 'use' }> & { name: string } {
  return 'name' in step && step.name !== undefined;
}

/** The steps of a loop, or of both branches of an `if`. */
export function innerSteps<Kind extends WrittenStep>(step: Kind): Kind[] {
  if (step.do === 'if') return [...step.steps, ...(step.otherwise ?? [])] as Kind[];
  return step.do === 'each' ? (step.steps as Kind[]) : [];
}

/** The steps, with those inside each loop and each `if` after it. */
export function unnested<Kind extends WrittenStep>(steps: readonly Kind[]): Kind[] {
  return steps.flatMap((step) => [step, ...unnested(innerSteps(step))]);
}

/** The steps, with those of its two branches in place of each `if`. */
export function unforked<Kind extends WrittenStep>(steps: readonly Kind[]): Kind[] {
  return steps.flatMap((step) => (step.do === 'if' ? unforked(innerSteps(step)) : [step]));
}

/** Gives each step that has no id the next free one of `s1`, `s2`…, and adds all ids to `taken`. */
export function withIds(steps: readonly WrittenStep[], taken: Set<string>): Step[] {
  for (const { id } of unnested(steps)) if (id) taken.add(id);
  let number = 1;
  return steps.map((step) => {
    while (taken.has(`s${number}`)) number += 1;
    const id = step.id ?? `s${number}`;
    taken.add(id);
    if (step.do === 'each') return { ...step, id, steps: withIds(step.steps, taken) };
    if (step.do !== 'if') return { ...step, id };
    const { otherwise, ...fork } = step;
    const steps = withIds(fork.steps, taken);
    return { ...fork, id, steps, ...(otherwise && { otherwise: withIds(otherwise, taken) }) };
  });
}
