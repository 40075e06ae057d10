import { everyStepOf } from '../../definition/definition.js';
import { valueNamed } from '../../definition/inputs.js';
import { stepWithId } from '../../definition/order.js';
import { referencesOfStep } from '../../definition/rules.js';
import type { Step } from '../../definition/steps.js';
import { isCalledForBy } from '../../engine/conditions.js';
import type { StepReport } from '../../engine/run-step.js';
import type { ActionContext } from './action.js';
import type { Work } from './draft.js';
import { entered, isOfPage, isRowLoop, type Leg, stepsIn } from './nesting.js';
import { comeBack, enterRow, leaveRow } from './row-entry.js';
import { type Manner, testUse, type UseReport } from './use-test.js';

/** Taking a draft's steps one by one, into the branch that the examples lead to and one row of each loop. */

export interface LegReport extends StepReport, UseReport {
  /** The steps that it leads into. Absent if it was to be entered, and cannot be. */
  inner?: Step[];
}

/** `take` gives the steps that a leg leads into, if it does. */
export async function follow(
  context: ActionContext,
  work: Work,
  legs: readonly Leg[],
  take: (leg: Leg) => Promise<readonly Step[] | undefined>,
): Promise<void> {
  for (const leg of legs) {
    const inner = await take(leg);
    if (!inner || leg.into) continue;
    await follow(context, work, inner, take);
    if (leg.do === 'each') leaveRow(context, work, leg);
  }
}

/** Why the step cannot be tried, if it names the data of a WBT that has not been run. */
export function lackOfData({ draftBrowser }: ActionContext, { definition }: Work, leg: Leg): string | undefined {
  const isOpened = leg.do === 'if' || isRowLoop(definition, leg);
  const names = referencesOfStep(isOpened ? entered(leg, 'steps') : leg).map(({ name }) => name);
  const isLacking = (name = ''): boolean =>
    names.includes(name) && valueNamed(draftBrowser.known.values, name) === undefined;
  const source = everyStepOf(definition).find((step) => step.do === 'use' && isLacking(step.name));
  return source?.do === 'use' ? `it needs the data of ${source.wbt}, which this draft has not run` : undefined;
}

export async function readyPageFor(context: ActionContext, work: Work, leg: Leg): Promise<void> {
  if (leg.do === 'navigate' && !leg.when && !leg.unless) context.draftBrowser.wayBack = undefined;
  if (isOfPage(work.definition, leg)) await comeBack(context, work);
}

async function isCalledFor(context: ActionContext, { definition }: Work, leg: Leg): Promise<boolean> {
  const { draftBrowser } = context;
  const { id, when, unless } = leg;
  // Of these two kinds, the engine only judges the condition.
  const probe: Step = leg.do === 'if' ? leg : { do: 'use', wbt: '', id, when, unless };
  return (
    isCalledForBy(draftBrowser.known.values, leg) ?? !(await draftBrowser.run(context, definition, probe)).isSkipped
  );
}

function takeBranch({ draftBrowser }: ActionContext, fork: Leg, holds: boolean): LegReport {
  const branch = holds ? 'steps' : 'otherwise';
  draftBrowser.branches.set(fork.id, branch);
  const seen = holds
    ? 'Its condition holds, so "otherwise" is not tried.'
    : 'Its condition does not hold, so its "steps" are not tried.';
  return { seen, inner: fork.into && fork.into !== branch ? undefined : stepsIn(fork, branch) };
}

/** Runs a leg. The draft's own writes are held back. */
export async function runLeg(context: ActionContext, work: Work, leg: Leg, manner: Manner): Promise<LegReport> {
  const { definition } = work;
  const step = stepWithId(definition, leg.id) ?? leg;
  const isEngines = leg.do === 'stop' ? context.draftBrowser.isOpen : leg.do !== 'if' && leg.do !== 'use';
  if (isEngines && !leg.into && !isRowLoop(definition, leg)) return context.draftBrowser.run(context, definition, leg);
  const holds = await isCalledFor(context, work, leg);
  if (leg.do === 'if') return takeBranch(context, leg, holds);
  if (!holds) return { seen: 'Skipped: its condition does not hold.', isUntried: leg.do !== 'stop' };
  if (leg.do === 'use') return testUse(context, work, leg, manner);
  if (step.do !== 'each') return { seen: 'A run stops here.' };
  const { seen, hasRow } = await enterRow(context, work, step);
  return { seen, inner: hasRow ? step.steps : undefined };
}
