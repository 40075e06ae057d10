import { isWhole } from '../decide/list-end.js';
import { type Definition, everyStepOf } from '../definition/definition.js';
import { mayWrite } from '../definition/steps.js';
import { wholeReference } from '../definition/template.js';
import type { CollectedList } from '../engine/execution.js';
import { testOfMark } from '../engine/lists/row-identity.js';
import type { Db } from '../store/database.js';
import { addDeliveries } from '../store/deliveries.js';
import type { DeliveryScope, KeptList, Outcome } from '../store/records.js';

const MOST_ROW_ERRORS = 20;

/** The marks of its rows are worked out only where a loop may need them in another session. */
export function keptList(definition: Definition, { testOf: _testOf, markOf, ...list }: CollectedList): KeptList {
  const steps = everyStepOf(definition);
  const isLooped = steps.some((step) => step.do === 'each' && wholeReference(step.of)?.name === list.step.name);
  if (!isLooped || !steps.some(mayWrite)) return list;
  return { ...list, marks: Array.from({ length: list.rows }, (_row, index) => markOf(index) ?? null) };
}

export function liveList({ marks, ...list }: KeptList): CollectedList {
  const markOf: CollectedList['markOf'] = (index) => marks?.[index] ?? undefined;
  const testOf: CollectedList['testOf'] = (index) => {
    const mark = markOf(index);
    return mark && testOfMark(mark);
  };
  return { ...list, markOf, testOf };
}

/** Says of a run's lists whether they are whole, and if not, why. */
export function withLists(outcome: Outcome, lists: readonly KeptList[]): Outcome {
  if (lists.length === 0) return outcome;
  const remarks = lists.flatMap(({ step: { name }, ending, failures }) => [
    ...(isWhole(ending) ? [] : [`${name} is not complete. ${ending.message}`]),
    ...(failures.length > 0 ? [`${failures.length} of the rows of ${name} could not be done; "errors" says why.`] : []),
  ]);
  const errors = lists
    .flatMap(({ step, failures }) =>
      failures.map(({ index, message }) => ({ field: `${step.name}[${index}]`, message })),
    )
    .slice(0, MOST_ROW_ERRORS);
  return {
    ...outcome,
    message: [outcome.message, ...remarks].join(' '),
    complete: remarks.length === 0,
    lists: lists.map(({ step: { name }, rows, ending: { end, message, total } }) => ({
      name,
      rows,
      total,
      end,
      message,
    })),
    errors: errors.length > 0 ? errors : undefined,
  };
}

/** A row that failed has not been delivered, and comes again in the next run. */
export async function recordDeliveries(
  db: Db,
  { wbt_id, prefix }: DeliveryScope,
  lists: readonly KeptList[],
): Promise<void> {
  for (const { step, keys, failures } of lists) {
    const failed = new Set(failures.map(({ index }) => keys[index]));
    await addDeliveries(
      db,
      wbt_id,
      prefix + step.name,
      keys.filter((key) => key !== '' && !failed.has(key)),
    );
  }
}
