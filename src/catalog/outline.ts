import { quote } from '../base/text.js';
import { type Definition, originsOf } from '../definition/definition.js';
import { type Input, isRequired } from '../definition/inputs.js';
import { fitValue } from '../definition/parameters.js';
import { stepInWords } from '../definition/sentences.js';
import { isWrite, type Step } from '../definition/steps.js';

export interface OutlinedStep {
  id: string;
  words: string;
  description?: string;
  writes: boolean;
  /** Of a loop or an `if`. */
  steps?: OutlinedStep[];
  otherwise?: OutlinedStep[];
}

/** A definition as its owner reads it. */
export interface Outline
  extends Pick<Definition, 'name' | 'description' | 'wbt_type' | 'wbt_automation_mode' | 'account'> {
  origins: string[];
  inputs: Input[];
  pages: { name: string; description?: string; steps: OutlinedStep[] }[];
  verify: OutlinedStep[];
}

/** One sentence for one step: that of a loop or an `if` is without the steps inside it. */
export function ownWordsOf(step: Step): string {
  if (step.do === 'each') return stepInWords({ ...step, steps: [] });
  if (step.do === 'if') return stepInWords({ ...step, steps: [], otherwise: [] });
  const { text, url } = (step.do === 'submit' && step.expect) || {};
  const signs = [text && `the words ${quote(text)}`, url && `an address with ${quote(url)}`].filter(Boolean);
  return `${stepInWords(step)}${signs.length > 0 ? `, and expect ${signs.join(' and ')}` : ''}`;
}

function outlined(step: Step): OutlinedStep {
  const steps = 'steps' in step ? step.steps.map(outlined) : undefined;
  const otherwise = step.do === 'if' ? step.otherwise?.map(outlined) : undefined;
  const { id, description } = step;
  return { id, words: ownWordsOf(step), description, writes: isWrite(step), steps, otherwise };
}

/** With its default as a run would take it: `true` for "yes", and a date as YYYY-MM-DD. */
export function spelledOut(input: Input): Input {
  const fitted = input.default === undefined ? undefined : fitValue(input, input.default);
  const fallback = fitted && 'value' in fitted ? (fitted.value as Input['default']) : input.default;
  return { ...input, required: isRequired(input), default: fallback, inputs: input.inputs?.map(spelledOut) };
}

export function outlineOf(definition: Definition): Outline {
  const { name, description, wbt_type, wbt_automation_mode, account } = definition;
  return {
    name,
    description,
    wbt_type,
    wbt_automation_mode,
    account,
    origins: originsOf(definition),
    inputs: definition.inputs.map(spelledOut),
    pages: definition.pages.map((page) => ({ ...page, steps: page.steps.map(outlined) })),
    verify: definition.verify.map(outlined),
  };
}
