import type { Definition } from '../../definition/definition.js';
import type { Parameter, Values } from '../../definition/inputs.js';
import { stepWithId } from '../../definition/order.js';
import type { Step, StepOf } from '../../definition/steps.js';
import { valuesWith } from '../../engine/loop-values.js';
import { type Row, rowsOf } from '../../runs/parts/rows.js';
import { definitionOfRun } from '../../runs/position.js';
import type { KeptList } from '../../store/records.js';
import { isRowLoop, testedSteps } from './nesting.js';

/** The one row that a loop is taught on. */

type Loop = StepOf<'each'>;

export interface TestRow {
  /** A digest of its loop and its cells when it was first seen. */
  id: string;
  /** Names its loop in a way that outlasts a change of the steps' ids. */
  loop: string;
  /** The id of that loop when the row was last seen. */
  step_id: string;
  /** The ids of the loops around that one. */
  within: string[];
  number: number;
  item: Parameter;
  isCollected: boolean;
  /** All that was known before its loop, with the secrets sealed. */
  values: Values;
  lists: KeptList[];
  /** Its key on an `only_new` list. */
  newKey?: string;
  /** Those of the test submissions that were sent for it. */
  keys: string[];
}

/** A loop that the draft's browser is inside. */
export interface RowInHand {
  /** The row that the page shows. */
  row: TestRow;
  /** The row that was written, where that has left its list and another shows the way to the write. */
  standsInFor?: TestRow;
  /** Why nothing may be written for it. */
  barred?: string;
}

export function subjectOf({ row, standsInFor }: RowInHand): TestRow {
  return standsInFor ?? row;
}

export function valuesOfRow({ values, item }: TestRow): Values {
  return valuesWith(values, item);
}

/** A loop inside another belongs to the run of that one's row. */
export function definitionWithin(definition: Definition, loopIds: readonly string[]): Definition {
  const step_id = loopIds.at(-1);
  return step_id ? definitionOfRun(definition, { part: { step_id, row: { number: 1 } } }) : definition;
}

/** It is the same before the loop has its write and after. */
export function nameOfLoop(definition: Definition, loop: Loop): string {
  const isAlike = (step: Step): boolean => step.id === loop.id || (isRowLoop(definition, step) && step.of === loop.of);
  const alike = testedSteps(definition).filter(isAlike);
  return `${loop.of} ${alike.findIndex(({ id }) => id === loop.id)}`;
}

/** The rows as a run would have them. */
export function rowsAsRun(
  definition: Definition,
  wbt_id: string,
  { step_id, within, values, lists }: Pick<TestRow, 'step_id' | 'within' | 'values' | 'lists'>,
): Row[] {
  const loop = stepWithId(definition, step_id);
  const run = { id: '', wbt_id, parameters: values, checkpoint: null, lists, part: null };
  return loop?.do === 'each' ? rowsOf(definitionWithin(definition, within), run, loop) : [];
}
