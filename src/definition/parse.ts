import { WbtError } from '../base/errors.js';
import { jsonBytes } from '../base/json.js';
import { LIMITS } from '../base/limits.js';
import { originOf } from '../base/origin.js';
import { closed, parse, refusal } from '../base/schema.js';
import { type Definition, definitionSchema, everyStepOf } from './definition.js';
import { type Learnt, learntSchema } from './learnt.js';
import { type Patterns, patternsSchema } from './patterns.js';
import { GAPS, gapsOf, problemsOfParts } from './rules.js';
import { unnested, withIds } from './steps.js';

const fileSchema = closed({
  ...definitionSchema.shape,
  learnt: learntSchema.optional(),
  patterns: patternsSchema.optional(),
});

export function checkSize(definition: Definition): void {
  const steps = everyStepOf(definition).length;
  if (steps <= LIMITS.steps && jsonBytes(definition) <= LIMITS.definitionBytes) return;
  throw tooLarge();
}

function tooLarge(): WbtError {
  const message = `A definition may have at most ${LIMITS.steps} steps and 1 MB.`;
  return new WbtError('too_large', message, 'Split the chore into several WBTs.');
}

/** Turns written data into a definition that can be published, or says what is wrong and where. */
export function parseDefinition(data: unknown): Definition {
  if (jsonBytes(data) > LIMITS.definitionBytes) throw tooLarge();
  const { learnt: _learnt, patterns: _patterns, ...written } = parse(fileSchema, data, 'invalid_definition');
  const allSteps = unnested([...written.pages.flatMap((page) => page.steps), ...(written.verify ?? [])]);
  if (allSteps.length > LIMITS.steps) throw tooLarge();
  const taken = new Set(allSteps.flatMap((step) => step.id ?? []));
  const definition: Definition = {
    ...written,
    origins: (written.origins ?? []).flatMap((origin) => originOf(origin) ?? []),
    inputs: written.inputs ?? [],
    pages: written.pages.map((page) => ({ ...page, steps: withIds(page.steps, taken) })),
    verify: withIds(written.verify ?? [], taken),
  };
  const problems = [...problemsOfParts(definition), ...gapsOf(definition).map((gap) => GAPS[gap].join(': '))];
  if (problems.length > 0) throw refusal('invalid_definition', problems);
  return definition;
}

/** What an exported definition has learnt about its elements and its writes. */
export function parseLearning(data: unknown): { learnt?: Learnt; patterns?: Patterns } {
  const { learnt, patterns } = parse(fileSchema, data, 'invalid_definition');
  return { learnt, patterns };
}
