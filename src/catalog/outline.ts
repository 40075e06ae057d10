import { quote } from '../base/text.js';
import type { Definition } from '../definition/definition.js';
import { type Input, isRequired } from '../definition/inputs.js';
import { fitValue } from '../definition/parameters.js';
import { stepInWords } from '../definition/sentences.js';
import { isWrite, type Step } from '../definition/steps.js';
import { type Finder, type PartSummary, partSummariesOf, wholeOriginsOf } from './parts.js';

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
  /** With those of its parts. The mode and the account are its own. */
  origins: string[];
  uses?: PartSummary[];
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

function outlined(catalog: Finder, steps: readonly Step[]): OutlinedStep[] {
  return steps.map((step) => ({
    id: step.id,
    words: ownWordsOf(step),
    description: step.description,
    writes: step.do === 'use' ? catalog.find(step.wbt)?.definition.wbt_type === 'submitting_form' : isWrite(step),
    steps: 'steps' in step ? outlined(catalog, step.steps) : undefined,
    otherwise: step.do === 'if' && step.otherwise ? outlined(catalog, step.otherwise) : undefined,
  }));
}

/** With its default as a run would take it: `true` for "yes", and a date as YYYY-MM-DD. */
export function spelledOut(input: Input): Input {
  const fitted = input.default === undefined ? undefined : fitValue(input, input.default);
  const fallback = fitted && 'value' in fitted ? (fitted.value as Input['default']) : input.default;
  return { ...input, required: isRequired(input), default: fallback, inputs: input.inputs?.map(spelledOut) };
}

export function outlineOf(catalog: Finder, definition: Definition): Outline {
  const { name, description, wbt_type, wbt_automation_mode, account } = definition;
  return {
    name,
    description,
    wbt_type,
    wbt_automation_mode,
    account,
    origins: wholeOriginsOf(catalog, definition),
    uses: partSummariesOf(catalog, definition),
    inputs: definition.inputs.map(spelledOut),
    pages: definition.pages.map((page) => ({ ...page, steps: outlined(catalog, page.steps) })),
    verify: outlined(catalog, definition.verify),
  };
}
