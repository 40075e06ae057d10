import type { z } from 'zod';
import { ASSISTANT_CLIENT, clientInWords } from '../access/caller.js';
import { WbtError } from '../base/errors.js';
import { fingerprint } from '../base/json.js';
import type { ModelTool } from '../base/model/chat.js';
import { closed } from '../base/schema.js';
import { clip, squeeze } from '../base/text.js';
import { definitionInWords } from '../catalog/describe.js';
import { usersInWords } from '../catalog/users.js';
import { definitionSchema } from '../definition/definition.js';
import { wbtNameSchema } from '../definition/names.js';
import { fitParameters } from '../definition/parameters.js';
import { parseDefinition } from '../definition/parse.js';
import type { Dispatcher } from '../runs/dispatcher.js';
import type { OwnerRequest } from '../store/requests.js';
import { compose, type MadeCall } from './composition.js';
import { type Conversation, SAVE_TOOL_NAME, type Step } from './report.js';

/** Asks the owner whether what a conversation has done is to become a WBT. Their yes publishes it. */

export const savingSchema = closed({ name: wbtNameSchema, description: definitionSchema.shape.description.optional() });

export const SAVE_TOOL: ModelTool = {
  name: SAVE_TOOL_NAME,
  description:
    'Only if the person asks to keep this chore: save the calls that have succeeded in this conversation as one new tool, with their values as its inputs. The person is asked first.',
  inputSchema: {
    type: 'object',
    properties: {
      name: { type: 'string', description: 'Small letters and underscores, such as file_invoices.' },
      description: { type: 'string', description: 'What it does, in a sentence without example values.' },
    },
    required: ['name', 'description'],
  },
};

/** One for each run: a call that was answered with an earlier run adds nothing. */
export function stepsToSave(steps: readonly Step[]): Step[] {
  const done = steps.filter(({ run_id, status }) => run_id !== undefined && status === 'succeeded');
  return done.filter((step, index) => done.findIndex(({ run_id }) => run_id === step.run_id) === index);
}

async function callOf(dispatcher: Dispatcher, { tool, run_id = '' }: Step): Promise<MadeCall> {
  const run = await dispatcher.get(run_id);
  const part = dispatcher.services.catalog.find(run.wbt_id)?.definition;
  if (!part) {
    const next = 'Teach that step as a WBT, and ask again.';
    throw new WbtError('conflict', `A tool can use only published WBTs, and the step ${tool} is none.`, next);
  }
  const defaults = fitParameters(part.inputs, {}).values;
  const given = Object.entries(run.parameters).filter(
    ([name, value]) => fingerprint([value]) !== fingerprint([defaults[name]]),
  );
  return { part, parameters: Object.fromEntries(given), data: run.result?.data ?? {} };
}

export async function askToSave(
  dispatcher: Dispatcher,
  { problemId, chat, steps: taken }: Conversation,
  { name, description }: z.output<typeof savingSchema>,
): Promise<OwnerRequest> {
  const { catalog, requests } = dispatcher.services;
  const calls = await Promise.all(stepsToSave(taken).map((step) => callOf(dispatcher, step)));
  if (calls.length === 0)
    throw new WbtError('conflict', 'No tool has succeeded in that conversation.', 'Have the chore done once first.');
  if (catalog.find(name)) throw new WbtError('conflict', `A WBT named "${name}" exists.`, 'Choose another name.');
  const said = chat.flatMap((entry) => ('person' in entry ? entry.person : []));
  const { inputs, steps, notes } = compose(calls, said.join('\n'));
  const written = {
    format: 1,
    name,
    description: description ?? clip(squeeze(said[0] ?? name), 500),
    wbt_type: calls.some(({ part }) => part.wbt_type === 'submitting_form') ? 'submitting_form' : 'getting_data',
    // A supervised part makes the whole supervised.
    wbt_automation_mode: 'autonomous',
    inputs,
    pages: [{ name: 'Steps', description: clip(notes.join(' '), 2000) || undefined, steps }],
  };
  const definition = parseDefinition(JSON.parse(JSON.stringify(written)));
  catalog.requireFit(definition, '');
  const message = [
    `${clientInWords(ASSISTANT_CLIENT)} wants to save what it did as the tool ${definitionInWords(definition, undefined, catalog)}`,
    `It takes ${inputs.map((input) => input.name).join(', ') || 'no inputs'}.`,
    ...notes,
    ...usersInWords(catalog, definition),
  ].join('\n');
  const subject = { wbt: name, change: { action: 'publish', definition } } as const;
  const topic = fingerprint([problemId, definition]);
  return requests.ask({ kind: 'change', topic, client: ASSISTANT_CLIENT, message, subject });
}
