import { z } from 'zod';
import { closed, refusal } from '../../base/schema.js';
import type { Definition } from '../../definition/definition.js';
import type { Input } from '../../definition/inputs.js';
import { valueNameSchema } from '../../definition/names.js';
import { problemsOfParts } from '../../definition/rules.js';
import { type StepOf, toolInputSchema, toolNameSchema } from '../../definition/steps.js';
import { asLiteral } from '../../definition/template.js';
import type { Share } from '../../store/shared-sites.js';

const MOST_STEPS = 50;

/** A plan's steps cannot say whether they write: that is the site's to say, and the owner's to allow. */
export const planSchema = z
  .array(
    closed({
      do: z.literal('call').optional(),
      tool: toolNameSchema,
      input: toolInputSchema.optional(),
      name: valueNameSchema.optional(),
      description: z.string().max(1000).optional(),
    }),
  )
  .min(1)
  .max(MOST_STEPS);

export type Plan = z.output<typeof planSchema>;

export function callsOf(plan: Plan): StepOf<'call'>[] {
  const name = plan.some((step) => step.name === 'result') ? 'final_result' : 'result';
  return plan.map((step, index) => ({
    ...(index === plan.length - 1 && { name }),
    ...step,
    do: 'call',
    id: `s${index + 2}`,
  }));
}

/** The WBT that does what a plan does. */
export function definitionOf({ url, account }: Share, calls: StepOf<'call'>[], inputs: Input[]): Definition {
  const isWriting = calls.some(({ writes }) => writes);
  return {
    format: 1,
    name: 'plan',
    description: `Calls ${calls.map(({ tool }) => tool).join(', ')} on ${new URL(url).host}.`,
    wbt_type: isWriting ? 'submitting_form' : 'getting_data',
    wbt_automation_mode: isWriting ? 'supervised' : 'autonomous',
    account: account ?? undefined,
    origins: [],
    inputs,
    pages: [{ name: "The site's tools", steps: [{ do: 'navigate', id: 's1', url: asLiteral(url) }, ...calls] }],
    verify: [],
  };
}

export function requireSoundPlan(definition: Definition): void {
  const steps = definition.pages[0]?.steps ?? [];
  const problems = problemsOfParts(definition, (_place, step) => `plan[${steps.indexOf(step) - 1}]`);
  if (problems.length > 0) throw refusal('invalid_arguments', problems, 'Nothing was called. Mend it and call again.');
}
