import { caseless, holdsPhrase } from '../base/text.js';
import { WAITS } from '../base/time-limits.js';
import { showsValue } from '../decide/same-value.js';
import { valueAsText } from '../definition/inputs.js';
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

async function holds(execution: Execution, { text, target, value = '', equals }: Condition): Promise<boolean> {
  if (text === undefined && target === undefined) {
    const actual = renderValue(value, execution.values);
    if (equals === undefined) return actual !== false && valueAsText(actual) !== '';
    const shown = typeof actual === 'number' ? valueAsText(actual) : actual;
    return showsValue(shown, renderValue(equals, execution.values), 'en');
  }
  return waitFor(execution, () => pageShows(execution, target, text ?? ''), Boolean, WAITS.condition);
}

/** Whether the page has the target or, with no target, says the text. */
export async function pageShows(execution: Execution, target: Target | undefined, text: string): Promise<boolean> {
  return target ? !(await search(execution, target, 'presence')).missing : pageSays(execution, text);
}

export async function isCalledFor(execution: Execution, { when, unless }: Step): Promise<boolean> {
  if (when && !(await holds(execution, when))) return false;
  return !unless || !(await holds(execution, unless));
}
