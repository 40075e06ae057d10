import { LIMITS } from '../base/limits.js';
import { type Definition, originsOf, stepsOf } from '../definition/definition.js';
import type { Input, Values } from '../definition/inputs.js';
import type { Step } from '../definition/steps.js';
import type { Run } from '../store/runs.js';

/** A call with `rows` is a run of one loop, whose rows are runs of the WBT just as single calls would make them. */

/** No step of a definition can have this id. */
export const ROWS_STEP = '(rows)';

export function rowsInput(inputs: readonly Input[]): Input {
  return { name: 'rows', type: 'rows', inputs: [...inputs] };
}

export function rowsGiven(parameters: Values): Values[] {
  return parameters.rows as Values[];
}

export function isRowOfCall({ part }: Pick<Run, 'part'>): boolean {
  return part?.step_id === ROWS_STEP;
}

/** The loop holds the WBT's steps, by which a half-written row is judged. Steps that only read would make no parts. */
export function overRows(definition: Definition): Definition {
  const { name, wbt_type, inputs } = definition;
  const steps: Step[] = wbt_type === 'getting_data' ? [{ do: 'use', id: name, wbt: name }] : stepsOf(definition);
  const loop: Step = { do: 'each', id: ROWS_STEP, of: '{{rows}}', at_most: LIMITS.rowsToWrite, steps };
  const pages = [{ name: 'Rows', steps: [loop] }];
  return { ...definition, origins: originsOf(definition), inputs: [rowsInput(inputs)], pages, verify: [] };
}
