import { WbtError } from '../../base/errors.js';
import { closed, parse } from '../../base/schema.js';
import { withoutEncodings } from '../../decide/lessons.js';
import { type Definition, everyStepOf, stepsOf } from '../../definition/definition.js';
import { stepWithId } from '../../definition/order.js';
import { isWrite, type Step, stepSchema, unnested, withIds } from '../../definition/steps.js';
import { asLiteral, referencesIn } from '../../definition/template.js';
import type { CreatorArguments } from './arguments.js';
import { testStatusOf, type Work } from './draft.js';
import { awaitsWrite, type Branch, isRowLoop, levelsOf, stepsBeyond, stepsIn, testedSteps } from './nesting.js';

export interface Placed {
  /** The steps to try: those that were added, or the loop that they went into, if that is tried only as a whole. */
  added: Step[];
  change: string;
}

/** A list of the draft, and the place in it. `holder` is the loop or the `if` that it belongs to. */
interface Slot {
  list: Step[];
  index: number;
  holder?: Step;
}

export function noSuchStep(id: string): WbtError {
  return new WbtError('not_found', `The draft has no step ${id}.`, 'Action "status" lists its steps with their ids.');
}

/** The loop or the branch that an `into` names. */
export function insideOf(definition: Definition, into: string): { holder: Step; branch: Branch } {
  const id = stepWithId(definition, into) ? into : into.replace(/\.(otherwise|steps)$/, '');
  const holder = stepWithId(definition, id);
  if (!holder) throw noSuchStep(id);
  const branch = into === `${id}.otherwise` ? 'otherwise' : 'steps';
  if (holder.do === 'if' || (holder.do === 'each' && branch === 'steps')) return { holder, branch };
  const message = `into: ${id} is a ${holder.do} step. Name an "each" or an "if", or ID.otherwise of an "if".`;
  throw new WbtError('invalid_arguments', message, 'Nothing was changed.');
}

/** Order 12 must not be found in a row whose quantity is 12, so a row by parameter keeps the column it was taught in. */
export function pinColumn(step: Step, column: string | undefined): void {
  const target = 'target' in step ? step.target : undefined;
  if (typeof target === 'object' && referencesIn(target.row).length > 0 && column) target.column ??= asLiteral(column);
}

function slotAt(definition: Definition, id: string): Slot {
  const levels = definition.pages.flatMap(({ steps }) => levelsOf(steps, id));
  const level = levels.at(-1);
  if (!level) throw noSuchStep(id);
  return { ...level, holder: levels.at(-2)?.step };
}

/** Steps after a loop that awaits its write are meant for it, and fields after an unsent submit for that form. */
function slotAtEnd({ definition, submissions }: Work, { steps = [], into }: CreatorArguments): Slot {
  const inside = into === undefined ? undefined : insideOf(definition, into);
  if (inside?.holder.do === 'if' && inside.branch === 'otherwise') inside.holder.otherwise ??= [];
  const own = inside ? stepsIn(inside.holder, inside.branch) : (definition.pages.at(-1)?.steps ?? []);
  const loop = own.slice(-1).find((step) => awaitsWrite(definition, step));
  const list = loop ? stepsIn(loop, 'steps') : own;
  const last = list.at(-1);
  const areFields = unnested(steps).find((step) => step.do !== 'each')?.do === 'fill' && !unnested(steps).some(isWrite);
  const isForForm = areFields && last?.do === 'submit' && !Object.hasOwn(submissions, last.id);
  return { list, index: list.length - Number(isForForm), holder: loop ?? inside?.holder };
}

function requireWellFormed(definition: Definition, holder: Step): void {
  if (holder.do === 'if' && holder.otherwise?.length === 0) delete holder.otherwise;
  if (stepsIn(holder, 'steps').length === 0)
    throw new WbtError(
      'invalid_arguments',
      `${holder.id} would have no steps left.`,
      `Remove or replace ${holder.id} itself.`,
    );
  const [outermost] = levelsOf(stepsOf(definition), holder.id);
  parse(closed({ step: stepSchema }), { step: outermost?.step }, 'invalid_arguments');
}

/** What was learnt may be the very thing that a replacement is to correct. */
function forget(work: Work, steps: readonly Step[]): void {
  const ids = unnested(steps).map(({ id }) => id);
  const isOfSteps = (key: string): boolean => ids.some((id) => key === id || key.startsWith(`${id}.`));
  for (const key of Object.keys(work.learnt).filter(isOfSteps)) delete work.learnt[key];
  for (const id of ids) {
    delete work.successes?.[id];
    delete work.submissions[id];
    delete work.marks[id];
  }
}

/** What follows a change may start from another page now. Beyond the next write, nothing can be tried again. */
function markLater({ definition, marks }: Work, { list, index, holder }: Slot, count: number): void {
  const onPage = definition.pages.findIndex(({ steps }) => steps === list);
  const beyond = holder
    ? stepsBeyond(definition, holder.id)
    : definition.pages.slice(onPage + 1).flatMap(({ steps }) => steps);
  for (const step of testedSteps(definition, [...list.slice(index + count), ...beyond])) {
    if (isWrite(step)) return;
    if (step.do !== 'use') marks[step.id] = 'untested';
  }
}

/** A loop that was tried as a whole can become one whose steps have marks of their own. */
function handDownMarks(work: Work, holder: Step | undefined): void {
  const loops = levelsOf(stepsOf(work.definition), holder?.id ?? '').filter(({ step }) => step.do === 'each');
  for (const { step: loop } of loops.filter(({ step }) => !isRowLoop(work.definition, step)))
    for (const { id } of stepsIn(loop, 'steps')) work.marks[id] = testStatusOf(work, loop.id);
}

/** Puts steps at the end of the draft, of a loop or of a branch; before a step; or in place of one. */
export function place(work: Work, args: CreatorArguments): Placed {
  const { definition } = work;
  const { steps: [first, ...rest] = [], step_id: replaced, before, into } = args;
  if ([replaced, before, into].filter((id) => id !== undefined).length > 1)
    throw new WbtError('invalid_arguments', 'Give only one of step_id, before and into.');
  const anchor = replaced ?? before;
  const slot = anchor === undefined ? slotAtEnd(work, args) : slotAt(definition, anchor);
  const { list, index, holder } = slot;
  const successor = list[index]?.id;
  const taken = new Set(everyStepOf(definition).map(({ id }) => id));
  const added = withIds(first ? [{ ...first, id: first.id ?? replaced }, ...rest] : [], taken);
  handDownMarks(work, holder);
  forget(work, [...list.splice(index, replaced === undefined ? 0 : 1, ...added), ...added]);
  if (replaced !== undefined) work.patterns = withoutEncodings(work.patterns ?? {});
  if (holder) requireWellFormed(definition, holder);
  markLater(work, slot, added.length);

  const around = levelsOf(stepsOf(definition), holder?.id ?? '').map(({ step }) => step);
  const whole = around.find((step) => step.do === 'each' && !isRowLoop(definition, step));
  if (whole) forget(work, [whole]);
  const ids = added.map(({ id }) => id).join(', ');
  const where = successor ? ` before ${successor}` : holder && ` into ${holder.id}`;
  const replacement = ids ? `Replaced ${replaced} with ${ids}.` : `Removed ${replaced}.`;
  return {
    added: whole ? [whole] : added,
    change: replaced === undefined ? `Added ${ids}${where ?? ''}.` : replacement,
  };
}
