import { quote } from '../base/text.js';
import { WAITS } from '../base/time-limits.js';
import { isWrite, type Step } from '../definition/steps.js';
import type { Target } from '../definition/target.js';
import type { Purpose } from '../injected/candidates.js';
import type { Query } from '../injected/query.js';
import { type Execution, textsOf } from './execution.js';
import { StepFailure } from './failure.js';
import { awaitMatch, type Located, outcomeOf, type Search, search } from './locate.js';
import { canLearn, note, noteRowKey, recall, recallRowKey } from './memory.js';
import { readTooltips } from './tooltips.js';
import { waitFor } from './waiting.js';

/** Throws unless the element is one that the step may go on with. */
function requireUsable({ staleRecord, needsConsent, healed, summary }: Located): void {
  if (staleRecord) {
    const { shown, wanted } = staleRecord;
    throw new StepFailure(
      'failed',
      `${quote(wanted)} was opened, but the ${summary} still belongs to ${quote(shown)}.`,
    );
  }
  if (!needsConsent || !healed) return;
  const message = `The button ${quote(healed.was)} now reads ${quote(healed.now)}. It may do more than was taught, so it was not pressed.`;
  throw new StepFailure('broken', message, { cause: 'reworded_write', candidates: [summary] });
}

/** What a step knows of its own target. */
export function knownOf(execution: Execution, step: Step): Partial<Query> {
  const learntKey = recallRowKey(execution, step);
  const learnt = recall(execution, step);
  return {
    learnt,
    learns: canLearn(execution, step),
    isWrite: isWrite(step),
    isForStep: true,
    isPlace: step.do === 'fill' && (step.recipe !== undefined || learnt?.kind === 'place'),
    given: textsOf(execution.values)
      .map(([, text]) => text)
      .join(' '),
    ...(learntKey && { rowKey: { learnt: learntKey } }),
  };
}

/** What is found only by trying: a field that is a place to click on, and an icon whose name is a tooltip. */
async function searchByTrying(
  execution: Execution,
  target: Target,
  missed: Search,
  patienceMs: number,
): Promise<Search> {
  const { purpose, find, isRecord, learnt } = missed.query;
  const again = (isPlace?: boolean): Promise<Search> =>
    search(execution, target, purpose, { ...missed.query, isPlace });
  // A field that is drawn late counts for more than a place that has its name.
  const fieldOrPlace = async (): Promise<Search> => {
    const asField = await again();
    const asPlace = asField.missing ? await again(true) : asField;
    return asPlace.missing ? asField : asPlace;
  };
  if (purpose === 'field')
    return learnt || missed.query.isPlace ? missed : awaitMatch(execution, fieldOrPlace, patienceMs);
  const isPressed = purpose === 'click' || purpose === 'submit';
  const mayBeIcon = isPressed && find !== undefined && !isRecord && (!learnt || learnt.by_tooltip);
  if (!mayBeIcon || missed.missing !== 'element') return missed;
  await readTooltips(execution, missed.query);
  return again();
}

/** Locates a step's own target with the help of its learnt description, and updates that description. */
export async function locateFor(execution: Execution, step: Step, target: Target, purpose: Purpose): Promise<Located> {
  const { patienceMs } = execution;
  const known = knownOf(execution, step);
  const look = (mayHeal: boolean) => async (): Promise<Search> => {
    const seen = await search(execution, target, purpose, { ...known, mayHeal });
    if (!seen.missing || !known.learnt?.by_tooltip) return seen;
    await readTooltips(execution, seen.query, 1);
    return search(execution, target, purpose, { ...known, mayHeal });
  };
  const soonMs = Math.min(WAITS.beforeHealing, patienceMs);
  // The absence of an optional element is expected, and is no sign that it has been renamed.
  const heals = known.learnt !== undefined && !step.optional;
  const mayBePlace = purpose === 'field' && !known.learnt && !known.isPlace && !step.optional;
  const firstMs = (heals && !isWrite(step)) || mayBePlace ? soonMs : patienceMs;
  let result = await awaitMatch(execution, look(false), firstMs);
  if (result.missing && !step.optional) result = await searchByTrying(execution, target, result, patienceMs - firstMs);
  if (heals && (result.missing || result.matches[0]?.staleRecord))
    result = await awaitMatch(execution, look(true), patienceMs - firstMs);
  // The dialog that the last click opened may have yet to draw a namesake.
  const isBehind = ({ matches }: Search): boolean => matches[0]?.dialog === 'asked';
  if (isBehind(result)) result = await waitFor(execution, look(heals), (seen) => !isBehind(seen), soonMs);
  const element = await outcomeOf(execution, result);
  requireUsable(element);
  note(execution, step, element);
  noteRowKey(execution, step, result.query.column === undefined ? result.place : undefined);
  return element;
}
