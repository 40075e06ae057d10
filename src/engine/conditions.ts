import { caseless, holdsPhrase } from '../base/text.js';
import { WAITS } from '../base/time-limits.js';
import { showsValue } from '../decide/same-value.js';
import { type Values, valueAsText } from '../definition/inputs.js';
import type { Condition, Step } from '../definition/steps.js';
import type { Target } from '../definition/target.js';
import { render, renderValue } from '../definition/template.js';
import type { Execution } from './execution.js';
import { pageText } from './frames.js';
import { search } from './locate.js';
import { waitFor } from './waiting.js';

export async function pageSays(execution: Execution, text: string): Promise<boolean> {
  return holdsPhrase(caseless(await pageText(execution)), caseless(render(text, execution.values)));
}

function valueHolds(values: Values, { value = '', equals }: Condition): boolean {
  const actual = renderValue(value, values);
  if (equals === undefined) return actual !== false && valueAsText(actual) !== '';
  const shown = typeof actual === 'number' ? valueAsText(actual) : actual;
  return showsValue(shown, renderValue(equals, values), 'en');
}

async function holds(execution: Execution, condition: Condition): Promise<boolean> {
  const { text = '', target, value } = condition;
  if (value !== undefined) return valueHolds(execution.values, condition);
  return waitFor(execution, () => pageShows(execution, target, text), Boolean, WAITS.condition);
}

/** Whether the page has the target or, with no target, says the text. */
export async function pageShows(execution: Execution, target: Target | undefined, text: string): Promise<boolean> {
  return target ? !(await search(execution, target, 'presence')).missing : pageSays(execution, text);
}

export async function isCalledFor(execution: Execution, { when, unless }: Step): Promise<boolean> {
  if (when && !(await holds(execution, when))) return false;
  return !unless || !(await holds(execution, unless));
}

/** Undefined where only the page can tell. */
export function isCalledForBy(values: Values, { when, unless }: Step): boolean | undefined {
  if (when?.value !== undefined && !valueHolds(values, when)) return false;
  if (unless?.value !== undefined && valueHolds(values, unless)) return false;
  return [when, unless].some((condition) => condition && condition.value === undefined) ? undefined : true;
}

/** The steps that an `if` leads to. Any other step leads to none. */
export function branchOf(step: Step, isSkipped: boolean | undefined): Step[] {
  if (step.do !== 'if') return [];
  return isSkipped ? (step.otherwise ?? []) : step.steps;
}
