import { stepInWords } from '../../../definition/sentences.js';
import type { Step } from '../../../definition/steps.js';
import { referencesIn } from '../../../definition/template.js';
import type { Offer, Use } from './offers.js';

/** The step as it was, with what was pointed at as its target; or why that cannot be. */
export type Replacement = { step: Step; words: string } | { problem: string };

const NOUNS: Partial<Record<Use, string>> = {
  fill: 'a field that can be filled in',
  tick: 'a tick box',
  submit: 'a button',
  value: 'a value',
  list: 'a list',
  table: 'a table',
};

function usesFor(step: Step, isTick: boolean): Use[] {
  if (step.do === 'fill') return isTick ? ['tick', 'fill'] : ['fill'];
  if (step.do === 'collect') return [step.as === 'list' || step.as === 'table' ? step.as : 'value'];
  if (step.do === 'check' && (step.equals !== undefined || step.contains !== undefined)) return ['value'];
  return [step.do === 'submit' ? 'submit' : 'click'];
}

function namesIn(data: unknown): string[] {
  return referencesIn(data).map(({ name }) => name);
}

/** A target that goes by an input must go on doing so, or every run would act on this one record. */
export function replacementOf(step: Step, offers: readonly Offer[], isTick: boolean): Replacement | undefined {
  if (!('target' in step) || step.target === undefined) return undefined;
  const uses = usesFor(step, isTick);
  const [offer] = uses.flatMap((use) => offers.filter((other) => other.use === use));
  if (!offer)
    return { problem: `This step needs ${NOUNS[uses[0] ?? 'click'] ?? 'something to click'}, and this is none.` };
  const needed = namesIn(step.target);
  const locator = offer.ways.find(({ target, input }) => !input && String(namesIn(target)) === String(needed));
  if (!locator)
    return { problem: `This step goes by ${needed.join(' and ')}. Point at it in the row that has that value.` };
  const mended = { ...step, target: locator.target };
  return { step: mended, words: stepInWords(mended) };
}
