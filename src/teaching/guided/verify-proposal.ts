import { likeness } from '../../base/text.js';
import { showsValue } from '../../decide/same-value.js';
import type { Definition } from '../../definition/definition.js';
import { type Input, isPlain, valueNamed } from '../../definition/inputs.js';
import { type WrittenStep, withIds } from '../../definition/steps.js';
import { asLiteral } from '../../definition/template.js';
import type { Execution } from '../../engine/execution.js';
import { StepFailure } from '../../engine/failure.js';
import { survey } from '../../engine/frames.js';
import { runStep } from '../../engine/run-step.js';
import type { ActionContext } from './action.js';
import { examplesOf } from './examples.js';

async function perform(execution: Execution, steps: readonly WrittenStep[]): Promise<void> {
  for (const step of withIds(steps, new Set())) await runStep({ ...execution, memory: undefined }, step);
}

/** The address with the example taken out again, if it is one whole part of it. */
function asTemplate(url: string, name: string, example: string): string | undefined {
  const parts = asLiteral(url).split(/([/=&?#])/);
  const spellings = [encodeURIComponent(example), new URLSearchParams({ v: example }).toString().slice(2)];
  const index = parts.findLastIndex((part) => spellings.includes(part));
  return index < 3 ? undefined : parts.with(index, `{{${name}}}`).join('');
}

/** A list is paged, so its search is the way that will still find a record next year. */
async function stepsToRecord(execution: Execution, url: string, { name }: Input): Promise<WrittenStep[]> {
  const example = String(execution.values[name]);
  const steps: WrittenStep[] = [{ do: 'navigate', url: asTemplate(url, name, example) ?? asLiteral(url) }];
  await perform(execution, steps);
  const [page] = await survey(execution, (frame) => frame.call('overview'));
  const target = page?.answer.fields.findLast(
    (field) => field.isSearch && field.type === 'text_box' && field.target,
  )?.target;
  if (target === undefined || !page?.answer.tables.length) return steps;
  const searching: WrittenStep[] = [
    { do: 'fill', target, value: `{{${name}}}` },
    { do: 'press', key: 'Enter' },
  ];
  await perform(execution, searching);
  const direct = asTemplate(execution.session.tab.url, name, example);
  return direct ? [{ do: 'navigate', url: direct }] : [...steps, ...searching];
}

async function checksOfRecord(
  execution: Execution,
  inputs: readonly Input[],
  key: Input,
): Promise<WrittenStep[] | undefined> {
  const answers = await survey(execution, (frame) => frame.call('recordWith', String(execution.values[key.name])));
  const cells = answers.find(({ answer }) => answer)?.answer;
  if (!cells) return undefined;
  const row = `{{${key.name}}}`;
  const checks = inputs.flatMap((input): WrittenStep[] => {
    const value = valueNamed(execution.values, input.name);
    const matching = cells.filter(
      ([, text]) => input !== key && value !== undefined && isPlain(value) && showsValue(text, value, ''),
    );
    // One value can stand in a column by chance, so the heading has to sound like the input too.
    const [find] =
      matching.find(([heading]) =>
        [input.name, input.description ?? ''].some((name) => likeness(name, heading) >= 0.6),
      ) ?? [];
    return find ? [{ do: 'check', target: { find, row }, equals: `{{${input.name}}}` }] : [];
  });
  return checks.length > 0 ? checks : [{ do: 'check', target: { row } }];
}

/** Looks for the new record in the list that a test submission led to, and gives the steps that found it. */
export async function proposeVerify(
  context: ActionContext,
  definition: Definition,
  url: string,
): Promise<WrittenStep[] | undefined> {
  const examples = examplesOf(definition);
  const texts = definition.inputs.filter(
    ({ type, name, required }) => type === 'text' && required !== false && valueNamed(examples, name),
  );
  const key = texts.find(({ identity }) => identity) ?? texts[0];
  // An address with a number in it is this record's own page, which the next record will not be on.
  if (!key || /\/\d+(\/|$)/.test(new URL(url).pathname)) return undefined;
  const account =
    definition.account === undefined ? undefined : await context.services.accounts.get(definition.account);
  await context.draftBrowser.accountSession.save();
  const accountSession = await context.draftBrowser.sessionAs(context, account);
  try {
    const execution = accountSession.execution(examples);
    const steps = await stepsToRecord(execution, url, key);
    const checks = await checksOfRecord(execution, definition.inputs, key);
    return checks && [...steps, ...checks];
  } catch (error) {
    if (error instanceof StepFailure) return undefined;
    throw error;
  } finally {
    await accountSession.end(false);
  }
}
