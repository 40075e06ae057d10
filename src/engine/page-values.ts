import { fingerprint } from '../base/json.js';
import { quote } from '../base/text.js';
import { asLiteral } from '../definition/template.js';
import type { Execution, RunStep } from './execution.js';
import { isPageFailure, StepFailure } from './failure.js';
import { survey } from './frames.js';
import type { FieldToSend } from './host.js';
import { holdsMask, masked } from './secrets.js';

/**
 * A write in a pop-up, or by a script, leaves its form standing, with what was typed there and what the write has put
 * in. Its address brings none of that back.
 */

export async function valuesOnPage(execution: Execution): Promise<FieldToSend[]> {
  const found = await survey(execution, (frame) => frame.call('allValues'));
  return masked(
    execution,
    found.flatMap(({ answer }) => answer),
  );
}

/** A hidden value is made anew with each page, so it only has to be there. */
function firstLost(before: readonly FieldToSend[], now: readonly FieldToSend[]): FieldToSend | undefined {
  const alike = (all: readonly FieldToSend[], { field, from }: FieldToSend): FieldToSend[] =>
    all.filter((other) => other.field === field && other.from === from);
  const lost = before.filter((one) => {
    const value = alike(now, one)[alike(before, one).indexOf(one)]?.value;
    if (one.value === false || String(one.value) === '')
      return one.from !== 'hidden' && Boolean(value) && String(value) !== '';
    return one.from === 'hidden' ? !value : fingerprint(value ?? null) !== fingerprint(one.value);
  });
  return lost.find(({ from }) => from !== 'hidden') ?? lost[0];
}

/** Fills the page as it was, or stops: a later write must not go out with less. */
export async function restoreValues(
  execution: Execution,
  before: readonly FieldToSend[],
  id: string,
  runStep: RunStep,
): Promise<void> {
  const tried = new Set<FieldToSend>();
  for (;;) {
    const lost = firstLost(before, await valuesOnPage(execution));
    if (!lost) return;
    const { field, value, from } = lost;
    const failure = new StepFailure(
      'failed',
      `It cannot go on: the page that its last write left had a value in ${quote(field)}, which cannot be brought back.`,
    );
    if (from === 'hidden' || field === '' || tried.has(lost) || holdsMask(value)) throw failure;
    tried.add(lost);
    const step = asLiteral({ do: 'fill', id: `${id}.${tried.size}`, target: field, value } as const);
    await runStep(execution, step).catch((error) => Promise.reject(isPageFailure(error) ? failure : error));
  }
}
