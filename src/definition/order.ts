import { type Definition, stepsOf } from './definition.js';
import { isWrite, mayWrite, runsParts, type Step, type StepOf, unforked, unnested } from './steps.js';

/** Which steps come before and after one, whichever way each `if` goes. */

function holds(step: Step, id: string): boolean {
  return unnested([step]).some((inner) => inner.id === id);
}

function branchWith(step: Step | undefined, id: string): Step[] {
  if (step?.do !== 'if') return [];
  return [step.steps, step.otherwise ?? []].find((branch) => branch.some((inner) => holds(inner, id))) ?? [];
}

/** The rest of its branch, and all that follows. */
export function stepsAfter(steps: readonly Step[], id: string): Step[] {
  const at = steps.findIndex((step) => holds(step, id));
  return at < 0 ? [] : [...stepsAfter(branchWith(steps[at], id), id), ...steps.slice(at + 1)];
}

/** All that can have run by the end of that step. An `if` on the way into it stands there with its condition alone. */
export function stepsThrough(steps: readonly Step[], id: string): Step[] {
  const at = steps.findIndex((step) => holds(step, id));
  const holder = steps[at];
  if (holder?.do !== 'if' || holder.id === id) return steps.slice(0, at + 1);
  return [...steps.slice(0, at), { ...holder, steps: [], otherwise: [] }, ...stepsThrough(branchWith(holder, id), id)];
}

export function stepWithId(definition: Definition, id: string): Step | undefined {
  return unnested(stepsOf(definition)).find((step) => step.id === id);
}

/** Whether the step can write, and none after it can. */
export function isLastWrite(definition: Definition, id: string): boolean {
  const step = stepWithId(definition, id);
  return step !== undefined && mayWrite(step) && !stepsAfter(stepsOf(definition), id).some(mayWrite);
}

/** The loop whose rows the `verify` steps read back, one by one: that which holds the last write. */
export function verifiedLoop(definition: Definition): StepOf<'each'> | undefined {
  const last = unforked(stepsOf(definition)).findLast((step) => unnested([step]).some(isWrite));
  return last?.do === 'each' && runsParts(last) ? last : undefined;
}
