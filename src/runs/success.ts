import { withoutSealed } from '../base/masking.js';
import type { Definition } from '../definition/definition.js';
import type { Values } from '../definition/inputs.js';
import { outputProblem } from '../definition/output.js';
import type { KeptList, Outcome } from '../store/records.js';
import type { Run } from '../store/runs.js';
import { withLists } from './collected-lists.js';

/** The outcome of a run that has come to the end of its steps. */

export function dataOf(collected: Values): Outcome['data'] {
  return Object.keys(collected).length > 0 ? withoutSealed(collected) : undefined;
}

function summaryOf({ wbt_type }: Definition, collected: Values, lists: readonly KeptList[]): string {
  const names = Object.entries(collected).map(([name, value]) =>
    lists.some(({ step }) => step.name === name) ? `${name} (${[value].flat().length})` : name,
  );
  if (names.length > 0) return `Collected ${names.join(', ')}.`;
  return wbt_type === 'submitting_form' ? 'No write was called for, so nothing was sent.' : 'Every check passed.';
}

/** `words` are those of a `stop`. */
export function successOf(
  definition: Definition,
  { checkpoint }: Pick<Run, 'checkpoint'>,
  collected: Values,
  lists: readonly KeptList[],
  words?: string,
): Outcome {
  const data = dataOf(collected);
  const problem = data && outputProblem(definition, data);
  if (problem)
    return { status: 'broken', message: `What was collected does not fit the WBT's contract, at ${problem}` };
  const { verified, rows, has_gaps } = checkpoint ?? {};
  const message = words ?? checkpoint?.message ?? summaryOf(definition, collected, lists);
  const outcome = withLists({ status: 'succeeded', message, verified, data, rows }, lists);
  return has_gaps ? { ...outcome, complete: false } : outcome;
}
