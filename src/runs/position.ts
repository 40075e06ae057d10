import { type Definition, originsOf, stepsOf } from '../definition/definition.js';
import type { Values } from '../definition/inputs.js';
import { stepsAfter, stepWithId, verifiedLoop } from '../definition/order.js';
import { isWrite, runsParts, type Step } from '../definition/steps.js';
import { asLiteral } from '../definition/template.js';
import { branchOf, isCalledForBy } from '../engine/conditions.js';
import type { DeliveryScope, WriteRecord } from '../store/records.js';
import type { Run } from '../store/runs.js';
import { overRows } from './call-rows.js';

/** Which steps a run has, where among them it stands, and how it gets its page back. */

type Placed = Pick<Run, 'checkpoint' | 'part'>;

/** With the account and the rows that it was called with. */
export function definitionOfRun(
  published: Definition,
  { part, account, is_of_rows }: Pick<Run, 'part'> & Partial<Run>,
): Definition {
  const definition = account ? { ...published, account } : published;
  return is_of_rows ? overRows(definition) : withOwnSteps(definition, part);
}

/** A row's run has the steps of its loop. The read-back goes to whichever makes the last write. */
function withOwnSteps(definition: Definition, part: Run['part']): Definition {
  const loop = part?.row && stepWithId(definition, part.step_id);
  const verified = verifiedLoop(definition);
  const verify = verified?.id === loop?.id ? definition.verify : [];
  if (loop?.do !== 'each') return { ...definition, verify };
  // The origins of the steps that lead to the list stay in bounds.
  const origins = originsOf(definition);
  return { ...definition, origins, verify, pages: [{ name: `Row ${part?.row?.number}`, steps: loop.steps }] };
}

export function valuesOf({ parameters, checkpoint }: Pick<Run, 'parameters' | 'checkpoint'>): Values {
  return { ...parameters, ...checkpoint?.collected };
}

export function ownWrites({ writes }: Pick<Run, 'writes'>): WriteRecord[] {
  return writes.filter(({ run_id }) => run_id === undefined);
}

export function scopeOf({ wbt_id, part, account }: Pick<Run, 'wbt_id' | 'part'> & Partial<Run>): DeliveryScope {
  return part?.scope ?? { wbt_id, prefix: account ? `${account}:` : '' };
}

/** The id of the step whose parts are under way, or were when the run ended. */
export function stepUnderWay({ checkpoint }: Pick<Run, 'checkpoint'>): string | undefined {
  return checkpoint?.parts?.is_done ? undefined : checkpoint?.parts?.step_id;
}

/** A step that is under way has been called for already, and so comes without its conditions. */
export function stepsLeft(definition: Definition, run: Placed): Step[] {
  const steps = stepsOf(definition);
  const last = run.checkpoint?.parts?.step_id ?? run.checkpoint?.after_step_id;
  if (last === undefined) return steps;
  const underWay = stepUnderWay(run) === undefined ? undefined : stepWithId(definition, last);
  return [...(underWay ? [{ ...underWay, when: undefined, unless: undefined }] : []), ...stepsAfter(steps, last)];
}

/** The first step that the values do not rule out. */
export function nextStep([first, ...rest]: readonly Step[], values: Values): Step | undefined {
  if (!first) return undefined;
  const isCalledFor = isCalledForBy(values, first);
  if (isCalledFor === undefined || (isCalledFor && first.do !== 'if')) return first;
  return nextStep([...branchOf(first, !isCalledFor), ...rest], values);
}

export function needsBrowser(step: Step, values: Values): boolean {
  return !(runsParts(step) || step.do === 'stop') || isCalledForBy(values, step) === undefined;
}

/** Whether the step acts on the page that those before it have left. */
export function needsPage(step: Step | undefined, values: Values): boolean {
  if (!step || !needsBrowser(step, values)) return false;
  return step.do !== 'navigate' || isCalledForBy(values, step) === undefined;
}

/** Of the step that opens again the page which a write has led to. */
export function pageStepId(writeId: string | undefined): string {
  return `${writeId}.page`;
}

/** The steps that bring the run's page back. Undefined where none can. */
export function routeOf({ checkpoint, part }: Placed): Step[] | undefined {
  if (checkpoint?.parts) return checkpoint.parts.route;
  const { after_step_id, url } = checkpoint ?? {};
  if (after_step_id === undefined) return part?.row?.route ?? [];
  return url === undefined ? undefined : [{ do: 'navigate', id: pageStepId(after_step_id), url: asLiteral(url) }];
}

/** The route once a step that is no write has been done. What only reads the page is no part of it. */
export function routeAfter(route: Step[] | undefined, step: Step, isOverList: boolean): Step[] | undefined {
  if (step.do === 'navigate' && !isWrite(step)) return [step];
  const onlyReads = ['collect', 'download', 'check', 'if', 'use'].includes(step.do) || isOverList || runsParts(step);
  return onlyReads ? route : route && [...route, step];
}
