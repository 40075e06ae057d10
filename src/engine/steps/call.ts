import { headline } from '../../base/errors.js';
import { fingerprint, jsonBytes, stringsIn } from '../../base/json.js';
import { checkerOf, type Mismatch, UnusableSchema } from '../../base/json-schema.js';
import { LIMITS } from '../../base/limits.js';
import { clip, quote } from '../../base/text.js';
import { waitUntilIdle } from '../../browser/idle.js';
import type { PageTool, ToolReply } from '../../browser/page-tools.js';
import { type Parameter, valueAsText, valueNamed } from '../../definition/inputs.js';
import { errorsInWords } from '../../definition/parameters.js';
import type { Step, StepOf } from '../../definition/steps.js';
import { dataAt, referencesIn, renderData } from '../../definition/template.js';
import type { Execution, Preparation } from '../execution.js';
import { StepFailure } from '../failure.js';
import type { ToolCall } from '../page-context.js';
import { masked } from '../secrets.js';
import { answerInWords, toolNamed, toolsOfPage, understood } from '../site-tools.js';
import { waitFor } from '../waiting.js';
import { aftermath } from './click.js';

/** An optional input may be left out. A part that an earlier answer lacks may not, or the call would mean something else. */
export function inputOf({ input = {} }: Pick<StepOf<'call'>, 'input'>, values: Execution['values']): ToolCall['input'] {
  for (const reference of referencesIn(input)) {
    const whole = valueNamed(values, reference.name);
    if (whole === undefined || dataAt(reference, values) !== undefined) continue;
    throw new StepFailure(
      'not_found',
      `${reference.name} has no part "${reference.part}". It is ${answerInWords(whole)}`,
    );
  }
  return renderData(input, values);
}

/** The browser checks nothing. A key that the schema does not list would be dropped in silence, so it is refused. */
async function requireFit({ name, inputSchema }: PageTool, input: object): Promise<void> {
  const isPlain =
    'properties' in inputSchema && !['allOf', 'anyOf', 'oneOf', '$ref', 'if'].some((key) => key in inputSchema);
  let errors: Mismatch[];
  try {
    errors = (await checkerOf(isPlain ? { additionalProperties: false, ...inputSchema } : inputSchema))(input);
  } catch (error) {
    if (!(error instanceof UnusableSchema)) throw error;
    throw new StepFailure(
      'failed',
      `The input of ${quote(name)} cannot be checked against its schema: ${error.message}.`,
    );
  }
  if (errors.length > 0)
    throw new StepFailure('invalid_input', `The input does not fit ${quote(name)}. ${errorsInWords(errors)}`, {
      errors,
    });
}

/** Whether a call has to be treated as a write: the site's mark decides, unless the step does. */
export async function callWrites(execution: Execution, step: Step): Promise<boolean> {
  if (step.do !== 'call' || step.writes !== undefined || (await toolNamed(execution, step.tool)).isReadOnly)
    return false;
  if (execution.options.mayCallWriters && execution.loop.item === undefined) return true;
  const message = `The site does not mark ${quote(step.tool)} as read-only, and nothing may be saved here. `;
  throw new StepFailure('broken', message, { cause: 'tool_may_write' });
}

/** The browser only fills in such a form. Whoever let the call through has agreed to send it. */
async function sendForm(execution: Execution, name: string): Promise<void> {
  const { tab } = execution.session;
  const isReady = async (): Promise<boolean> => !tab.tools.reply && tab.main.call('isToolFormReady', name);
  if (await waitFor(execution, isReady, (ready) => ready || tab.tools.reply !== undefined)) await tab.press('Enter');
}

async function invoke(execution: Execution, { tool, input }: ToolCall): Promise<ToolReply | undefined> {
  const { session } = execution;
  const { tab } = session;
  const isSame = (other: PageTool): boolean => fingerprint(other) === fingerprint(tool);
  if (!(await toolsOfPage(execution)).some(isSame))
    throw new StepFailure('failed', `The page changed its tool ${quote(tool.name)} just before it was called.`);
  session.activity.hasActed = true;
  try {
    await tab.tools.invoke(tool.name, input);
  } catch (error) {
    if (!/Tool not found/.test(headline(error))) throw error;
    return { kind: 'refused', words: 'The page has withdrawn the tool.' };
  }
  if (tool.form === 'filled') await sendForm(execution, tool.name);
  const isOver = (): boolean =>
    !tab.isOpen || tab.tools.reply !== undefined || session.activity.blocked.some(({ isTop }) => isTop);
  await session.changed.until(session.deadline(session.rules.replyMs), isOver, Boolean);
  return tab.isOpen ? tab.tools.reply : { kind: 'left' };
}

async function keep(execution: Execution, { name }: StepOf<'call'>, output: unknown): Promise<void> {
  if (name === undefined) return;
  const told = await masked(execution, output);
  const isTooLarge = jsonBytes(output) > LIMITS.answerBytes;
  execution.collected[name] = isTooLarge ? `${JSON.stringify(told).slice(0, 10_000)}…` : (told as Parameter);
  execution.values[name] = isTooLarge ? execution.collected[name] : (output as Parameter);
}

/** Words the result of a call that only reads, and throws if it failed. */
async function reading(execution: Execution, step: StepOf<'call'>, { tool, reply }: ToolCall): Promise<string> {
  const called = `The site's tool ${quote(tool.name)}`;
  if (!reply) throw new StepFailure('failed', `${called} did not answer.`);
  if ('words' in reply) {
    await waitUntilIdle(execution.session);
    const status = reply.kind === 'refused' && tool.form ? 'validation_error' : 'failed';
    throw new StepFailure(status, `${called} failed: ${quote(reply.words)}`);
  }
  const place = await aftermath(execution, step);
  if (reply.kind === 'left') {
    const message = `${called} left its page without an answer. ${place}`;
    if (step.name === undefined) return message;
    throw new StepFailure('failed', message);
  }
  if (jsonBytes(reply.output) > LIMITS.answerBytes)
    throw new StepFailure('failed', `${called} answered with more than 5 MB.`);
  return `${called} answered: ${answerInWords(await masked(execution, reply.output))}`;
}

function callOf(tool: PageTool, input: ToolCall['input']): ToolCall {
  const fields = Object.entries(input).map(([field, value]) => ({
    field,
    value: clip(valueAsText(value as Parameter), 2000),
  }));
  return { tool, input, fields, texts: stringsIn(input).filter(Boolean) };
}

export const call: Preparation<'call'> = async (execution, step) => {
  const { session } = execution;
  const made = callOf(await toolNamed(execution, step.tool), inputOf(step, execution.values));
  await requireFit(made.tool, made.input);
  execution.notes.call = made;
  return async () => {
    if (session.activity.isWrite) execution.watch.typed.addInput(made.texts);
    const reply = await invoke(execution, made);
    made.reply = reply && understood(reply);
    const seen = session.activity.isWrite ? '' : await reading(execution, step, made);
    if (made.reply?.kind === 'answered') await keep(execution, step, made.reply.output);
    return seen;
  };
};
