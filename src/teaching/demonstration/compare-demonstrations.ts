import { fingerprint } from '../../base/json.js';
import { type Definition, stepsOf } from '../../definition/definition.js';
import type { Input } from '../../definition/inputs.js';
import { isWrite, type Step, type WrittenStep, withIds } from '../../definition/steps.js';
import { longForm, shortForm } from '../../definition/target.js';
import { referencesIn, wholeReference } from '../../definition/template.js';
import { makeConstant } from '../guided/input-changes.js';
import { namer } from '../guided/proposal.js';
import type { Interpretation } from './interpret.js';

/** A second demonstration of the same chore shows which values vary. The steps stay those of the first. */

function fieldOf(step: WrittenStep): string | undefined {
  const target = step.do === 'fill' ? longForm(step.target) : undefined;
  return target && fingerprint({ ...target, row: target.row !== undefined });
}

function inputOf(inputs: readonly Input[], step: WrittenStep | undefined): Input | undefined {
  const name = step?.do === 'fill' ? wholeReference(step.value)?.name : undefined;
  return inputs.find((input) => input.name === name);
}

function compareValues(definition: Definition, second: Interpretation, steps: readonly WrittenStep[]): string[] {
  const constants: string[] = [];
  for (const step of stepsOf(definition)) {
    const input = inputOf(definition.inputs, step);
    if (!input || input.identity) continue;
    const other = inputOf(
      second.inputs,
      steps.find((twin) => fieldOf(twin) === fieldOf(step)),
    );
    if (!other) input.required = false;
    else if (other.example !== undefined && fingerprint(other.example) === fingerprint(input.example ?? null))
      constants.push(input.name);
  }
  for (const name of constants) makeConstant(definition, name);
  return constants.map((name) => `${name} was the same both times, so it is no input any more.`);
}

/** Two clicks at the same point of the chore, on different words, picked a record by its name. */
function compareClicks(definition: Definition, steps: readonly WrittenStep[]): void {
  const clicks = stepsOf(definition).filter((step) => step.do === 'click');
  const others = steps.filter((step) => step.do === 'click');
  if (clicks.length !== others.length) return;
  const differing = clicks.filter(
    (step, index) => fingerprint(step.target) !== fingerprint(others[index]?.target ?? null),
  );
  const [step, another] = differing;
  if (!step || another || referencesIn(step.target).length > 0) return;
  const target = longForm(step.target);
  const part = target.row === undefined ? 'find' : 'row';
  const description = target.column ?? 'Name';
  const name = namer(definition)(description);
  if (target[part]?.startsWith('css=')) return;
  definition.inputs.push({ name, type: 'text', description, identity: true, example: target[part] });
  step.target = shortForm({ ...target, [part]: `{{${name}}}` });
}

function addFurtherFields(definition: Definition, second: Interpretation, steps: readonly WrittenStep[]): void {
  const page = definition.pages.findLast((one) => one.steps.some(isWrite));
  const known = stepsOf(definition).map(fieldOf);
  const lastPage = second.pages.findLast((one) => one.steps.some(isWrite))?.steps ?? [];
  for (const step of steps) {
    const input = inputOf(second.inputs, step);
    if (!page || !input || step.do !== 'fill' || !lastPage.includes(step) || known.includes(fieldOf(step))) continue;
    if (referencesIn(step.target).length > 0) continue;
    const name = namer(definition)(input.name);
    definition.inputs.push({ ...input, name, required: false });
    const taken = new Set([...stepsOf(definition), ...definition.verify].map(({ id }) => id));
    const added: Step[] = withIds([{ ...step, value: `{{${name}}}` }], taken);
    page.steps.splice(page.steps.findLastIndex(isWrite), 0, ...added);
  }
}

/** Whether both end in the same write, or read the same thing. Any other demonstration replaces the steps. */
export function isSameChore(definition: Definition, second: Interpretation): boolean {
  function endOf(steps: readonly WrittenStep[]): string {
    const step = steps.findLast(isWrite) ?? steps.at(-1);
    return JSON.stringify([step?.do, step && 'target' in step && step.target && longForm(step.target).find]);
  }
  return endOf(stepsOf(definition)) === endOf(second.pages.flatMap(({ steps }) => steps));
}

/** Changes the definition, and says what the person should know of that. */
export function compare(definition: Definition, second: Interpretation): string[] {
  const steps = second.pages.flatMap((page) => page.steps);
  compareClicks(definition, steps);
  const notes = compareValues(definition, second, steps);
  addFurtherFields(definition, second, steps);
  return notes;
}
