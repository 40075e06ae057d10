import { z } from 'zod';
import { originOf } from '../base/origin.js';
import { closed } from '../base/schema.js';
import { unique } from '../base/text.js';
import { type Input, inputSchema } from './inputs.js';
import { nameSchema, wbtNameSchema } from './names.js';
import { innerSteps, runsParts, type Step, stepSchema, unnested } from './steps.js';

export const originSchema = z
  .string()
  .refine(
    (text) => originOf(text) !== undefined && /^https?:\/\/[^/?#@*{]+\/?$/i.test(text),
    'An origin is a scheme and a host with no path, such as "https://forms.example.com".',
  );

const pageNameSchema = z.string().trim().min(1).max(200);

export const definitionSchema = closed({
  format: z.literal(1, 'This version reads definitions with "format": 1.'),
  name: wbtNameSchema,
  description: z.string().trim().min(1).max(2000),
  wbt_type: z.enum(['submitting_form', 'getting_data']),
  wbt_automation_mode: z.enum(['supervised', 'autonomous']),
  account: nameSchema.optional(),
  origins: z.array(originSchema).optional(),
  inputs: z.array(inputSchema).optional(),
  pages: z
    .array(closed({ name: pageNameSchema, description: z.string().max(2000).optional(), steps: z.array(stepSchema) }))
    .min(1),
  verify: z.array(stepSchema).optional(),
});

export interface Page {
  name: string;
  description?: string;
  steps: Step[];
}

/** A parsed definition: every step has its id, and every list is there. */
export interface Definition extends Omit<z.output<typeof definitionSchema>, 'origins' | 'inputs' | 'pages' | 'verify'> {
  origins: string[];
  inputs: Input[];
  pages: Page[];
  verify: Step[];
}

export function stepsOf(definition: Definition): Step[] {
  return definition.pages.flatMap((page) => page.steps);
}

/** Every step that there is: of the pages, of the read-back, and inside loops. */
export function everyStepOf(definition: Definition): Step[] {
  return unnested([...stepsOf(definition), ...definition.verify]);
}

/** The origins that the definition itself names; its account adds its own. */
export function originsOf(definition: Definition): string[] {
  const openedBy = (step: Step): string[] => {
    if (step.do === 'if' || runsParts(step)) return innerSteps(step).flatMap(openedBy);
    return (step.do === 'navigate' ? [originOf(step.url)] : []).filter((origin) => origin !== undefined);
  };
  return unique([...[...stepsOf(definition), ...definition.verify].flatMap(openedBy), ...definition.origins]);
}

/** The names of the WBTs that its steps use. */
export function namesUsedBy(definition: Definition): string[] {
  return unique(everyStepOf(definition).flatMap((step) => (step.do === 'use' ? step.wbt : [])));
}

/** The definition as a person would write it: keys in the format's order, and no empty lists. */
export function asWritten(definition: Definition): z.output<typeof definitionSchema> {
  const entries = Object.entries(definition).filter(([, value]) => !Array.isArray(value) || value.length > 0);
  return definitionSchema.parse(Object.fromEntries(entries));
}
