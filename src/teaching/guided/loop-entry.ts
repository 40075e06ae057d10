import { valueNamed } from '../../definition/inputs.js';
import { stepWithId } from '../../definition/order.js';
import { unforked } from '../../definition/steps.js';
import { referencesIn } from '../../definition/template.js';
import { valuesWith } from '../../engine/loop-values.js';
import { addStepOf } from '../../engine/memory.js';
import { isOverCollected } from '../../runs/parts/rows.js';
import type { ActionContext } from './action.js';
import type { Work } from './draft.js';
import { isRowLoop, type Leg } from './nesting.js';
import { reach, walk } from './replay.js';
import { comeBack } from './row-entry.js';

/** Whether the leg enters a loop that is gone into as a run of one row would, or is about to become one. */
function isOfRows({ definition }: Work, leg: Leg): boolean {
  const loop = stepWithId(definition, leg.id);
  if (loop?.do !== 'each') return true;
  const isForm = loop.add !== undefined || unforked(loop.steps).every((step) => step.do === 'fill');
  const mayComeToWrite = definition.wbt_type === 'submitting_form' && !isForm && isOverCollected(definition, loop);
  return mayComeToWrite || isRowLoop(definition, loop);
}

/** Brings up the page at the end of a way, which may lie in any loop. Says why, if the examples cannot get there. */
export async function showPageAt(context: ActionContext, work: Work, way: readonly Leg[]): Promise<string | undefined> {
  const { draftBrowser } = context;
  const at = way.findIndex((leg) => leg.into && !isOfRows(work, leg));
  const barrier = await reach(context, work, at < 0 ? way : way.slice(0, at));
  await comeBack(context, work);
  if (barrier || at < 0) return barrier;
  const { execution } = draftBrowser;
  for (const leg of way.slice(at)) {
    if (leg.do === 'each' && leg.into) {
      const [first] = [valueNamed(execution.values, referencesIn(leg.of)[0]?.name ?? '') ?? []].flat();
      if (first === undefined) break;
      execution.values = valuesWith(execution.values, first);
      await walk(context, work, [addStepOf(leg) ?? []].flat());
    }
    // Fields of a line are not found by their names alone, and need not be filled to be pointed at.
    else if (leg.do !== 'fill') await walk(context, work, [leg]);
  }
  draftBrowser.leave();
  return undefined;
}
