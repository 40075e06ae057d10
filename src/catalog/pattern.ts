import { setImmediate as letOthersRun } from 'node:timers/promises';
import { RE2JS } from 're2js';
import { headline, WbtError } from '../base/errors.js';

const MOST_INSTRUCTIONS = 1000;
const SLICE_MS = 20;
const MOST_MS = 3000;

function tooCostly(): WbtError {
  const next = 'Use a simpler one, with smaller counts in {…}, or search with q.';
  return new WbtError('invalid_arguments', 'pattern: It is too costly to match.', next);
}

function compiled(pattern: string): RE2JS {
  try {
    return RE2JS.compile(pattern, RE2JS.CASE_INSENSITIVE);
  } catch (error) {
    const next = 'Use RE2 syntax, which has no look-around or back-references.';
    throw new WbtError('invalid_arguments', `pattern: ${headline(error)}`, next);
  }
}

/** RE2 takes linear time, but a large pattern times a large catalog is still long: so it works in slices, up to a limit. */
export async function matching<Item>(
  items: readonly Item[],
  pattern: string,
  textsOf: (item: Item) => string[],
): Promise<Item[]> {
  const expression = compiled(pattern);
  if (expression.programSize() > MOST_INSTRUCTIONS) throw tooCostly();
  const found: Item[] = [];
  const start = performance.now();
  let sliceStart = start;
  for (const item of items) {
    if (textsOf(item).some((text) => expression.test(text))) found.push(item);
    if (performance.now() - sliceStart < SLICE_MS) continue;
    if (performance.now() - start > MOST_MS) throw tooCostly();
    await letOthersRun();
    sliceStart = performance.now();
  }
  return found;
}
