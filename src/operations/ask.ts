import { z } from 'zod';
import { isUnderWay, type Report } from '../assistant/report.js';
import { askToSave, savingSchema } from '../assistant/saving.js';
import type { AssistantTask } from '../assistant/task.js';
import { PageToolCaller } from '../assistant/tool-caller.js';
import { WbtError } from '../base/errors.js';
import { closed } from '../base/schema.js';
import { Secret } from '../base/secret.js';
import { safeOriginOf } from '../vault/vault.js';
import { type Call, ownerOperation, type Reply } from './operation.js';
import { deadlineFor } from './runs.js';

const data = z.record(z.string(), z.unknown());
const pageTools = z.array(closed({ name: z.string(), description: z.string(), inputSchema: data })).max(200);

async function reportOnce(call: Call, task: AssistantTask, isDue: (report: Report) => boolean): Promise<Reply<Report>> {
  return { body: await task.changed.until(deadlineFor(call), () => task.report, isDue) };
}

const ask = ownerOperation({
  name: 'ask',
  input: closed({
    text: z.string().trim().min(1, 'Say what you need.').max(10_000),
    problem_id: z.string().optional().describe('Go on from this earlier conversation.'),
    page_tools: pageTools.optional().describe("The console's WebMCP tools, where its page is to make the calls."),
  }),
  effect: 'acts',
  command: 'ask',
  async run({ services }, { text, problem_id, page_tools }) {
    return { body: (await services.assistant.begin(text, problem_id, page_tools)).report };
  },
});

/** Give the assistant's steps, once they have changed. */
const follow = ownerOperation({
  name: 'ask_status',
  input: closed({
    problem_id: z.string(),
    after: z.int().optional().describe('The "version" that the caller has.'),
    page_result: closed({ number: z.int(), result: data, tools: pageTools }).optional(),
  }),
  effect: 'reads',
  command: 'ask',
  async run(call, { problem_id, after = -1, page_result }) {
    const task = call.services.assistant.taskOf(problem_id);
    if (page_result && task.caller instanceof PageToolCaller)
      task.caller.report(page_result.number, page_result.result, page_result.tools);
    return reportOnce(call, task, (report) => report.version > after || !isUnderWay(report));
  },
});

const cancel = ownerOperation({
  name: 'ask_cancel',
  input: closed({ problem_id: z.string() }),
  effect: 'records',
  command: 'ask',
  async run(call, { problem_id }) {
    const task = call.services.assistant.taskOf(problem_id);
    task.cancel();
    return reportOnce(call, task, (report) => !isUnderWay(report));
  },
});

/** Ask the owner whether what a conversation has done is to be a WBT. */
const save = ownerOperation({
  name: 'ask_save',
  input: closed({ problem_id: z.string(), ...savingSchema.shape }),
  effect: 'records',
  command: 'ask',
  async run({ services }, { problem_id, ...saving }) {
    const { conversation, report } = services.assistant.taskOf(problem_id);
    if (isUnderWay(report))
      throw new WbtError('conflict', 'The assistant is still working on that.', 'Wait for it, or cancel it.');
    return { body: { request: services.requests.viewOf(await askToSave(services.dispatcher, conversation, saving)) } };
  },
});

/** Store the API key for the origin of model_url; without one, delete it. */
const modelKey = ownerOperation({
  name: 'model_key',
  input: closed({
    key: z
      .string()
      .trim()
      .regex(/^[!-~]{1,2000}$/, 'A key is one word of plain characters.')
      .optional(),
  }),
  effect: 'records',
  command: 'secret model-key',
  async run({ services: { vault, settings } }, { key }): Promise<{ body: { origin?: string } }> {
    if (key === undefined) return vault.forgetOwn('model_key').then(() => ({ body: {} }));
    const url = settings().model_url;
    if (!url)
      throw new WbtError('conflict', 'A key is stored for one address.', 'First run "wbt config set model_url URL".');
    const origin = safeOriginOf(url);
    await vault.storeOwn('model_key', origin, new Secret(key));
    return { body: { origin } };
  },
});

export const ASSISTANT_OPERATIONS = [ask, follow, cancel, save, modelKey] as const;
