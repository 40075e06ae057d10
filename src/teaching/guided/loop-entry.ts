import { valueNamed } from '../../definition/inputs.js';
import { type Step, unnested } from '../../definition/steps.js';
import { referencesIn } from '../../definition/template.js';
import { valuesWith } from '../../engine/loop-values.js';
import { addStepOf } from '../../engine/memory.js';
import type { ActionContext } from './action.js';
import type { Work } from './draft.js';
import { walk } from './replay.js';

export function holderOf(steps: readonly Step[], id: string): Step | undefined {
  return steps.find((step) => unnested([step]).some((inner) => inner.id === id));
}

/** From the page before a loop, goes as far as one of its steps, for the loop's first element. */
export async function enterLoop(context: ActionContext, work: Work, loop: Step, id: string): Promise<void> {
  const holder = loop.do === 'each' ? holderOf(loop.steps, id) : undefined;
  if (loop.do !== 'each' || !holder) return;
  const { draftBrowser } = context;
  const { execution } = draftBrowser;
  const [first] = [valueNamed(execution.values, referencesIn(loop.of)[0]?.name ?? '') ?? []].flat();
  if (first === undefined) return;
  execution.values = valuesWith(execution.values, first);
  // Fields of a line are not found by their names alone, and need not be filled to be pointed at.
  const leading = loop.steps.slice(0, loop.steps.indexOf(holder)).filter((step) => step.do !== 'fill');
  await walk(context, work, [addStepOf(loop) ?? [], leading].flat());
  await enterLoop(context, work, holder, id);
  draftBrowser.leave();
}
