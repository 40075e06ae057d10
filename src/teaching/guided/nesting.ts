import { type Definition, stepsOf } from '../../definition/definition.js';
import { innerSteps, mayWrite, runsParts, type Step, type StepOf, unforked, unnested } from '../../definition/steps.js';
import { wholeReference } from '../../definition/template.js';

/** Where a step stands among a draft's loops and branches, and which steps lead to it. */

export type Branch = 'steps' | 'otherwise';

/** A step on the way to a place. With `into` it is a loop or an `if` that is entered: the legs after it are inside. */
export type Leg = Step & { into?: Branch };

/** One of the lists that a step is in, from the outermost. All but the last go on `into` the step at `index`. */
export interface Level {
  list: Step[];
  index: number;
  step: Step;
  into?: Branch;
}

export function holds(step: Step, id: string | undefined): boolean {
  return unnested([step]).some((inner) => inner.id === id);
}

export function stepsIn(step: Step, branch: Branch): Step[] {
  if (branch === 'otherwise') return step.do === 'if' ? (step.otherwise ?? []) : [];
  return step.do === 'if' || step.do === 'each' ? step.steps : [];
}

export function branchWith(step: Step, id: string | undefined): Branch {
  return stepsIn(step, 'otherwise').some((inner) => holds(inner, id)) ? 'otherwise' : 'steps';
}

/** Empty if there is no such step. */
export function levelsOf(list: Step[], id: string): Level[] {
  const index = list.findIndex((step) => holds(step, id));
  const step = list[index];
  if (!step) return [];
  if (step.id === id) return [{ list, index, step }];
  const into = branchWith(step, id);
  return [{ list, index, step, into }, ...levelsOf(stepsIn(step, into), id)];
}

export function entered(step: Step, into: Branch): Leg {
  return { ...step, ...(step.do === 'if' && { otherwise: [] }), steps: [], into } as Leg;
}

export function wayTo(definition: Definition, id: string): Leg[] {
  return levelsOf(stepsOf(definition), id).flatMap(({ list, index, step, into }) => [
    ...list.slice(0, index),
    ...(into ? [entered(step, into)] : []),
  ]);
}

export function wayThrough(definition: Definition, step: Step): Leg[] {
  return [...wayTo(definition, step.id), step];
}

/** To the end of a loop's first row, or of a branch. */
export function wayInto(definition: Definition, step: Step, branch: Branch): Leg[] {
  return [...wayTo(definition, step.id), entered(step, branch), ...stepsIn(step, branch)];
}

/** The rest of its own list, and of each list around that. */
export function stepsBeyond(definition: Definition, id: string): Step[] {
  return levelsOf(stepsOf(definition), id)
    .toReversed()
    .flatMap(({ list, index }) => list.slice(index + 1));
}

/** Whether it is a loop that makes sense only with a write, and has none yet. */
export function awaitsWrite({ wbt_type, inputs }: Definition, step: Step): boolean {
  if (wbt_type !== 'submitting_form' || step.do !== 'each' || step.add !== undefined || runsParts(step)) return false;
  const { name, part } = wholeReference(step.of) ?? {};
  const opensPage = unforked(step.steps).some((inner) => inner.do === 'navigate');
  const isOverInput = inputs.some((input) => input.name === name);
  return (step.once_by ?? step.at_most ?? part) !== undefined || (isOverInput && opensPage);
}

/** A loop whose rows are runs of their own is taught on one row, step by step. The engine runs any other whole. */
export function isRowLoop(definition: Definition, step: Step): step is StepOf<'each'> {
  return step.do === 'each' && (runsParts(step) || unnested([step]).some((inner) => awaitsWrite(definition, inner)));
}

/** The definition as it will be once each loop has the write that it awaits, to hold it to the rules meanwhile. */
export function withAwaitedWrites(definition: Definition): Definition {
  const whole = structuredClone(definition);
  for (const step of unnested(stepsOf(whole)).toReversed())
    if (awaitsWrite(whole, step)) stepsIn(step, 'steps').push({ do: 'submit', id: `${step.id} write`, key: 'Enter' });
  return whole;
}

/** The steps that have testing points of their own. */
export function testedSteps(definition: Definition, steps: readonly Step[] = stepsOf(definition)): Step[] {
  return steps.flatMap((step) => {
    const isOpened = step.do === 'if' || isRowLoop(definition, step);
    return [step, ...(isOpened ? testedSteps(definition, innerSteps(step)) : [])];
  });
}

/** The steps of the branches that write nothing. A tool counts as tested without them. */
export function sideSteps(definition: Definition): Step[] {
  const onlyReads = (branch: Step[]): boolean => definition.wbt_type === 'getting_data' || !branch.some(mayWrite);
  return unnested(stepsOf(definition))
    .flatMap((step) => (step.do === 'if' ? [step.steps, step.otherwise ?? []] : []))
    .filter(onlyReads)
    .flatMap(unnested);
}

/** Whether the step itself acts on a page or looks at one, whatever the steps inside it do. */
export function isOfPage(definition: Definition, leg: Leg): boolean {
  if ([leg.when, leg.unless].some((condition) => condition && condition.value === undefined)) return true;
  return !(leg.into || ['use', 'if', 'stop'].includes(leg.do) || isRowLoop(definition, leg));
}

export function needPage(definition: Definition, steps: readonly Step[] = stepsOf(definition)): boolean {
  return unnested(steps).some((step) => isOfPage(definition, step));
}
