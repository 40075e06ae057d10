import { WbtError } from '../../base/errors.js';
import {
  type Input,
  isRequired,
  type Parameter,
  type Values,
  valueAsText,
  valueNamed,
} from '../../definition/inputs.js';
import { nameFrom } from '../../definition/names.js';
import { errorsInWords, type FieldError, fitValue } from '../../definition/parameters.js';
import { putFilePart } from '../../runs/given-files.js';
import { parametersInWords } from '../../runs/parameter-words.js';
import type { Asker } from './bot-context.js';
import type { Heard, Option } from './dialogue.js';
import { lines, type Message } from './message.js';

/** Asking for the values of inputs. */

/** Telegram takes 100 buttons, and a phone shows far fewer. The other choices can be typed. */
export const MOST_BUTTONS = 24;

const HINTS: Partial<Record<Input['type'], string>> = {
  number: 'A number.',
  date: 'A date, such as 2031-03-15.',
  time: 'A time, such as 14:30.',
  choices: 'Press each one, or type them with commas between.',
  file: 'Send it as a file.',
};

const MOST_CHANGEABLE = 90;
const DONE = Symbol('done');

function dayOption(label: string, daysAhead: number): Option<string> {
  const day = new Date();
  day.setDate(day.getDate() + daysAhead);
  return [label, day.toLocaleDateString('sv')];
}

function optionsOf({ type, options = [] }: Input): Option<Parameter>[] {
  if (type === 'date') return [dayOption('Today', 0), dayOption('Tomorrow', 1)];
  const answers: Option<Parameter>[] = [
    ['Yes', true],
    ['No', false],
  ];
  return type === 'boolean' ? answers : options.slice(0, MOST_BUTTONS).map((option) => [option, option]);
}

function skipping(input: Input): Option<null>[] {
  if (isRequired(input)) return [];
  return [[input.default === undefined ? 'Leave it out' : `Default: ${valueAsText(input.default as Parameter)}`, null]];
}

/** A file is only ever one that was sent: a path in a chat must not reach into the computer. */
async function read({ bot }: Asker, input: Input, { text, file }: Heard): Promise<Parameter> {
  if ((input.type === 'file') !== (file !== undefined) || !(file || text))
    throw new WbtError('invalid_arguments', input.type === 'file' ? 'Send the file itself.' : 'Answer with a text.');
  if (file) {
    const content = await bot.chat.api.download(file.id);
    return (await putFilePart(bot.services.home, { name: file.name, content, offset: 0 })).path;
  }
  const fitted = fitValue(input, text);
  if ('problem' in fitted) throw new WbtError('invalid_arguments', fitted.problem);
  return fitted.value;
}

async function askChoices(asker: Asker, input: Input, message: Message): Promise<Parameter> {
  const chosen: string[] = [];
  for (;;) {
    const left = optionsOf({ ...input, options: input.options?.filter((option) => !chosen.includes(option)) });
    const ending: Option<typeof DONE | null>[] = chosen.length > 0 ? [['That is all', DONE]] : skipping(input);
    const body = lines(message.body, chosen.length > 0 && `So far: ${chosen.join(', ')}`);
    const options = [...left, ...ending];
    const answer = await asker.dialogue.ask<Parameter | typeof DONE>({ ...message, body }, options, (heard) =>
      read(asker, input, heard),
    );
    if (answer === null) return null;
    if (typeof answer !== 'string') return [...chosen, ...(Array.isArray(answer) ? answer.map(String) : [])];
    chosen.push(answer);
  }
}

async function askRows(asker: Asker, input: Input, message: Message): Promise<Parameter> {
  const rows: Values[] = [];
  const wantsMore = (): Promise<boolean> =>
    asker.dialogue.agrees({ ...message, foot: `Rows so far: ${rows.length}.` }, 'Add a row', 'That is all');
  while ((rows.length === 0 && isRequired(input)) || (await wantsMore()))
    rows.push(await askEach(asker, input.inputs ?? [], `Row ${rows.length + 1} of ${input.name}: `));
  return rows.length > 0 ? rows : null;
}

/** Null where an optional input is left out. */
export function askValue(asker: Asker, input: Input, title: string = input.name): Promise<Parameter> {
  const { type, description, example, options = [] } = input;
  const isPlain = ['text', 'number'].includes(type) && example !== undefined;
  const body = lines(
    nameFrom(description ?? '') !== title && description,
    isPlain && `For example: ${valueAsText(example as Parameter)}`,
  );
  const message = {
    title,
    body,
    foot: options.length > MOST_BUTTONS ? 'There are more: type the one you mean.' : HINTS[type],
  };
  if (type === 'rows') return askRows(asker, input, message);
  if (type === 'choices') return askChoices(asker, input, message);
  return asker.dialogue.ask(message, [...optionsOf(input), ...skipping(input)], (heard) => read(asker, input, heard));
}

export async function askEach(asker: Asker, inputs: readonly Input[], prefix = ''): Promise<Values> {
  const values: Values = {};
  for (const input of inputs) {
    const value = await askValue(asker, input, prefix + input.name);
    if (value !== null) values[input.name] = value;
  }
  return values;
}

/** One to a line, as they would be sent. */
export function valuesInWords(inputs: readonly Input[], values: Values): string {
  const shown = inputs.flatMap((input) => {
    const value = valueNamed(values, input.name) ?? (input.default as Parameter | undefined);
    return value === undefined ? [] : parametersInWords([input], { [input.name]: value });
  });
  return shown.join('\n') || 'No parameters.';
}

interface Review {
  title: string;
  inputs: readonly Input[];
  values: Values;
  errors: FieldError[];
  /** An agent's run takes files from the upload folders alone, so one from the chat would be refused. */
  keepsFiles?: boolean;
}

/** Shows values and lets the owner change them in place, until they press one of `endings`. */
export async function review<T extends string>(
  asker: Asker,
  { title, inputs, values, errors, keepsFiles }: Review,
  endings: readonly Option<T>[],
): Promise<T> {
  const changeable = inputs.filter(({ type }) => !keepsFiles || type !== 'file').slice(0, MOST_CHANGEABLE);
  const changes = changeable.map((input): Option<Input> => [`✎ ${input.name}`, input]);
  for (let problems = errorsInWords(errors); ; problems = '') {
    const body = lines(valuesInWords(inputs, values), problems && `\n${problems}`);
    const answer = await asker.dialogue.ask<T | Input>({ title, body }, [...endings, ...changes]);
    if (typeof answer === 'string') return answer;
    values[answer.name] = await askValue(asker, answer);
  }
}
