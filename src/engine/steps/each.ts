import { valueNamed } from '../../definition/inputs.js';
import { runsParts, type Step, type StepOf, unforked } from '../../definition/steps.js';
import { longForm, targetInWords } from '../../definition/target.js';
import { referencesIn } from '../../definition/template.js';
import type { LineField, LineState } from '../../injected/form-lines.js';
import { branchOf } from '../conditions.js';
import type { Execution, RunStep } from '../execution.js';
import { SignedOut, StepFailure } from '../failure.js';
import { survey } from '../frames.js';
import { eachRow } from '../lists/each-row.js';
import { queryOf } from '../locate.js';
import { valuesWith } from '../loop-values.js';
import { addStepOf, recall } from '../memory.js';
import { waitFor } from '../waiting.js';

/** The fields by which a line is known: those that the steps fill, unless the element itself says where. */
function fieldsOfLine(execution: Execution, { steps }: StepOf<'each'>): LineField[] {
  const fields = unforked(steps).flatMap((step) => {
    if (step.do !== 'fill' || longForm(step.target).row !== undefined || referencesIn(step.target).length > 0)
      return [];
    const { find, css, within } = queryOf(step.target, 'field', execution.values);
    const isOptional = Boolean(step.optional || step.when || step.unless || !steps.includes(step));
    return [{ find, css, within, isOptional, learnt: recall(execution, step) }];
  });
  return fields.sort((first, second) => Number(first.isOptional) - Number(second.isOptional));
}

async function linesNow(execution: Execution, fields: LineField[]): Promise<LineState[]> {
  const answers = await survey(execution, (frame) => frame.call('linesOfForm', fields, execution.loop.line));
  return answers.find(({ answer }) => answer.length > 0)?.answer ?? [];
}

/** The index of the line to fill next. A line that holds something is never written over. */
async function nextLine(
  execution: Execution,
  step: StepOf<'each'>,
  fields: LineField[],
  used: Set<number>,
  runStep: RunStep,
): Promise<number> {
  const firstBlank = (lines: readonly LineState[]): number =>
    lines.findIndex(({ isBlank }, index) => isBlank && !used.has(index));
  const look = (): Promise<LineState[]> => linesNow(execution, fields);
  const before = await waitFor(
    execution,
    look,
    (lines) => firstBlank(lines) >= 0,
    step.add === undefined ? undefined : 0,
  );
  const blank = firstBlank(before);
  if (blank >= 0) return blank;
  const names = fields.map(({ find, css }) => `"${find ?? css ?? ''}"`).join(', ');
  const add = addStepOf(step);
  if (!add || step.add === undefined) {
    if (before.length === 0)
      throw new StepFailure('broken', `No line of the form has ${names}. `, { cause: 'no_line', nearest: [] });
    const message = `The form has no blank line left, after ${used.size}.`;
    throw new StepFailure('invalid_input', message, {
      errors: [{ field: execution.loop.item?.replace(/\[\d+\]$/, ''), message }],
    });
  }
  await runStep(execution, add);
  const newLine = (lines: readonly LineState[]): number => {
    const fresh = lines.filter(({ isNew }) => isNew);
    if (fresh.length === 1 && lines.length > before.length) return lines.findIndex(({ isNew }) => isNew);
    return firstBlank(lines);
  };
  const added = newLine(await waitFor(execution, look, (lines) => newLine(lines) >= 0));
  if (added >= 0) return added;
  throw new StepFailure('broken', `${targetInWords(step.add)} did not make a blank line with ${names}.`);
}

async function runInLine(execution: Execution, steps: readonly Step[], runStep: RunStep): Promise<void> {
  for (const step of steps) {
    try {
      await runInLine(execution, branchOf(step, (await runStep(execution, step)).isSkipped), runStep);
    } catch (error) {
      if (!(error instanceof StepFailure) || error instanceof SignedOut || error.details.stepId) throw error;
      throw new StepFailure(error.status, `For ${execution.loop.item}: ${error.seen}`, {
        ...error.details,
        stepId: step.id,
      });
    }
  }
}

/** Once for each element of a list. Over a form, each goes into the next blank line. */
export async function each(execution: Execution, step: StepOf<'each'>, runStep: RunStep): Promise<string> {
  if (runsParts(step)) return 'It is the turn of its rows.';
  const { values, loop } = execution;
  const name = referencesIn(step.of)[0]?.name ?? '';
  const list = execution.lists.get(name);
  const isForm = step.add !== undefined || unforked(step.steps).every((inner) => inner.do === 'fill');
  if (list && !isForm) return eachRow(execution, step, list, runStep);
  const elements = [valueNamed(values, name) ?? []].flat();
  const used = new Set<number>();
  try {
    for (const [position, element] of elements.entries()) {
      execution.values = valuesWith(values, element);
      execution.loop = { ...loop, item: `${name.replace(/^item/, loop.item ?? '')}[${position}]` };
      const fields = fieldsOfLine(execution, step);
      const index = fields.length > 0 ? await nextLine(execution, step, fields, used, runStep) : undefined;
      if (index !== undefined) execution.loop = { ...execution.loop, line: { fields, index, outer: loop.line } };
      const filledBefore = execution.filled.length;
      await runInLine(execution, step.steps, runStep);
      if (index === undefined) continue;
      // An entry line hands its values over to a list, and is blank again for the next.
      const wasHandedOver =
        step.steps.at(-1)?.do !== 'fill' && (await linesNow({ ...execution, loop }, fields))[index]?.isBlank !== false;
      if (wasHandedOver) execution.filled.length = Math.min(filledBefore, execution.filled.length);
      else used.add(index);
    }
  } finally {
    Object.assign(execution, { values, loop });
  }
  return `Done for each of ${name}, ${elements.length} in all.`;
}
