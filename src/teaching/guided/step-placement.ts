import { WbtError } from '../../base/errors.js';
import { withoutEncodings } from '../../decide/lessons.js';
import { type Definition, everyStepOf, stepsOf } from '../../definition/definition.js';
import { isWrite, type Step, unnested, type WrittenStep, withIds } from '../../definition/steps.js';
import { asLiteral, referencesIn } from '../../definition/template.js';
import type { ActionContext } from './action.js';
import type { CreatorArguments } from './arguments.js';
import type { Work } from './draft.js';
import { landingAfter } from './replay.js';

export interface Placed {
  added: Step[];
  /** The index, among all the draft's steps, of the first that was added. */
  at: number;
  change: string;
}

export function noSuchStep(id: string): WbtError {
  return new WbtError('not_found', `The draft has no step ${id}.`, 'Action "status" lists its steps with their ids.');
}

export function stepsBefore(definition: Definition, step: Step | undefined, fallback: number): Step[] {
  const steps = stepsOf(definition);
  return steps.slice(0, step ? steps.indexOf(step) : fallback);
}

/** The browser then still shows the form, which is not the page that a run would be on. */
export function endsInUnsentWrite(context: ActionContext, work: Work, steps: readonly Step[]): boolean {
  const last = steps.findLast((earlier) => isWrite(earlier) || earlier.do === 'navigate' || earlier.do === 'click');
  if (!last || !isWrite(last)) return false;
  return !Object.hasOwn(work.submissions, last.id) && !landingAfter(context, work, last).url;
}

/** Order 12 must not be found in a row whose quantity is 12, so a row by parameter keeps the column it was taught in. */
export function pinColumn(step: Step, column: string | undefined): void {
  const target = 'target' in step ? step.target : undefined;
  if (typeof target === 'object' && referencesIn(target.row).length > 0 && column) target.column ??= asLiteral(column);
}

/** More fields, for a page that ends in a submit which was not sent, can only be meant for that form. */
function impliedSuccessor({ definition, submissions }: Work, { steps = [] }: CreatorArguments): string | undefined {
  const last = definition.pages.at(-1)?.steps.at(-1);
  const areFields = unnested(steps).find((step) => step.do !== 'each')?.do === 'fill' && !steps.some(isWrite);
  return areFields && last?.do === 'submit' && !Object.hasOwn(submissions, last.id) ? last.id : undefined;
}

function withInnerChange(step: Step, args: CreatorArguments): WrittenStep[] {
  const { steps: [first, ...rest] = [], step_id, before } = args;
  const given = first ? [{ ...first, id: first.id ?? step_id }, ...rest] : [];
  if (step.id === step_id) return given;
  if (step.id === before) return [...given, step];
  return [step.do === 'each' ? { ...step, steps: step.steps.flatMap((inner) => withInnerChange(inner, args)) } : step];
}

/** A change inside a loop is a change of the loop, which is tried again as a whole. */
function asChangeOfLoop({ definition }: Work, args: CreatorArguments): CreatorArguments {
  const anchor = args.step_id ?? args.before;
  const loop = stepsOf(definition).find(
    (step) => step.id !== anchor && unnested([step]).some(({ id }) => id === anchor),
  );
  return loop ? { ...args, steps: withInnerChange(loop, args), step_id: loop.id, before: undefined } : args;
}

/** Puts steps at the end, before a step, or in place of one. */
export function place(work: Work, given: CreatorArguments): Placed {
  const { definition } = work;
  if (given.step_id !== undefined && given.before !== undefined)
    throw new WbtError('invalid_arguments', 'Give step_id or before, not both.');
  const args = asChangeOfLoop(work, given);
  const { steps: [first, ...rest] = [], step_id: replaced } = args;
  const all = stepsOf(definition);
  const taken = new Set(everyStepOf(definition).map(({ id }) => id));
  const added = withIds(first ? [{ ...first, id: first.id ?? replaced }, ...rest] : [], taken);
  // What was learnt may be the very thing that a replacement is to correct.
  const isAdded = (key: string): boolean => unnested(added).some(({ id }) => key === id || key.startsWith(`${id}.`));
  for (const key of Object.keys(work.learnt).filter(isAdded)) delete work.learnt[key];
  if (replaced !== undefined) work.patterns = withoutEncodings(work.patterns ?? {});
  for (const { id } of added) delete work.successes?.[id];
  const ids = added.map(({ id }) => id).join(', ');
  const anchor = replaced ?? args.before ?? impliedSuccessor(work, args);
  if (anchor === undefined) {
    definition.pages.at(-1)?.steps.push(...added);
    return { added, at: all.length, change: `Added ${ids}.` };
  }

  const isAnchor = ({ id }: Step): boolean => id === anchor;
  const page = definition.pages.find(({ steps }) => steps.some(isAnchor));
  if (!page) throw noSuchStep(anchor);
  const at = all.findIndex(isAnchor);
  const removed = page.steps.splice(page.steps.findIndex(isAnchor), replaced === undefined ? 0 : 1, ...added);
  for (const { id } of removed) {
    delete work.submissions[id];
    delete work.marks[id];
  }
  // What follows may start from another page now. Beyond the next write, nothing can be tried again.
  const later = all.slice(at + removed.length);
  const nextWrite = later.findIndex(isWrite);
  for (const { id } of nextWrite < 0 ? later : later.slice(0, nextWrite)) work.marks[id] = 'untested';
  if (replaced === undefined) return { added, at, change: `Added ${ids} before ${anchor}.` };
  return { added, at, change: ids ? `Replaced ${anchor} with ${ids}.` : `Removed ${anchor}.` };
}
