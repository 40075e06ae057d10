import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { generateText, jsonSchema, type ModelMessage, type ToolSet } from 'ai';
import { headline, WbtError } from '../errors.js';
import { isRecord } from '../json.js';
import { requireShallow } from '../nesting.js';
import { MASK, type Secret } from '../secret.js';
import { clip } from '../text.js';
import type { ChatEntry, Completion, ModelTool, Question } from './chat.js';

/** One call of a model. It is loaded only when there is one. */

interface Endpoint {
  url: string;
  name: string;
  key?: Secret;
}

/** A model on a laptop's processor can take minutes over a long prompt. */
const ANSWER_MS = 240_000;

globalThis.AI_SDK_LOG_WARNINGS = false;

function messagesOf(entry: ChatEntry, index: number): ModelMessage[] {
  if ('person' in entry) return [{ role: 'user', content: entry.person }];
  if ('model' in entry) return [{ role: 'assistant', content: entry.model }];
  // Some servers take only ids of nine letters and digits.
  const call = { toolCallId: `call${String(index).padStart(5, '0')}`, toolName: entry.tool };
  const output = { type: 'text', value: JSON.stringify(entry.result) } as const;
  return [
    { role: 'assistant', content: [{ type: 'tool-call', ...call, input: isRecord(entry.input) ? entry.input : {} }] },
    { role: 'tool', content: [{ type: 'tool-result', ...call, output }] },
  ];
}

/** They have no `execute`, so the library calls none of them. */
function toolSetOf(tools: readonly ModelTool[]): ToolSet {
  return Object.fromEntries(
    tools.map(({ name, description, inputSchema }) => [name, { description, inputSchema: jsonSchema(inputSchema) }]),
  );
}

function unavailable({ url, name, key }: Endpoint, error: unknown): WbtError {
  // A server may quote the key that it refuses.
  const reason = key ? headline(error).replaceAll(key.reveal(), MASK) : headline(error);
  return new WbtError(
    'model_unavailable',
    `The model ${name} at ${url} gave no answer: ${clip(reason, 300)}`,
    'Check that it is running, that it can call tools, and the settings model_url and model. "wbt secret model-key" stores a key for it.',
  );
}

/** Of several calls in one answer only the first counts: the others were chosen without its result. */
export async function complete(
  endpoint: Endpoint,
  { instructions, chat, tools, signal }: Question,
): Promise<Completion> {
  const provider = createOpenAICompatible({ name: 'model', baseURL: endpoint.url, apiKey: endpoint.key?.reveal() });
  try {
    const { text, toolCalls, finishReason } = await generateText({
      model: provider(endpoint.name),
      system: instructions,
      messages: chat.flatMap(messagesOf),
      tools: tools && toolSetOf(tools),
      maxRetries: 1,
      timeout: ANSWER_MS,
      abortSignal: signal,
    });
    const [call] = toolCalls;
    requireShallow(call?.input);
    const said = text.replace(/^.*<\/think>/s, '').trim();
    if (finishReason === 'length' || !(call || said))
      throw new Error('What it wrote was empty or cut off. Its context may be too short.');
    return { text: said, choice: call && { tool: call.toolName, input: call.input } };
  } catch (error) {
    throw unavailable(endpoint, error);
  }
}
