import { fingerprint, isRecord } from '../base/json.js';
import { checkerOf } from '../base/json-schema.js';
import type { Choice, ModelTool } from '../base/model/chat.js';
import { quote, suggestion } from '../base/text.js';
import type { Catalog } from '../catalog/catalog.js';
import { errorsInWords, fitParameters } from '../definition/parameters.js';

/** What the model may choose from, and whether its choice is one of those. */

/** It runs what has been taught. Teaching, answering and managing are left out, and so fit a small model's context. */
const BUILT_IN = [
  'wbt_list',
  'wbt_executor',
  'wbt_run_status',
  'wbt_list_site_tools',
  'wbt_get_site_tool',
  'wbt_call_site_tool',
];

/** With a key of its own choosing, a model could send one write twice. */
const KEPT_BACK = ['idempotency_key', 'problem_id'];

function propertiesOf({ inputSchema }: ModelTool): Record<string, unknown> {
  return 'properties' in inputSchema && isRecord(inputSchema.properties) ? inputSchema.properties : {};
}

export function choosable(tools: readonly ModelTool[]): ModelTool[] {
  return tools
    .filter(({ name }) => !name.startsWith('wbt_') || BUILT_IN.includes(name))
    .map((tool) => {
      const shown = Object.entries(propertiesOf(tool)).filter(([key]) => !KEPT_BACK.includes(key));
      const inputSchema = { ...tool.inputSchema, properties: Object.fromEntries(shown) };
      return { name: tool.name, description: tool.description, inputSchema };
    });
}

/** The input to call the tool with, or why the choice is refused. */
export async function checked(tools: readonly ModelTool[], choice: Choice): Promise<Record<string, unknown> | string> {
  const tool = tools.find(({ name }) => name === choice.tool);
  const names = tools.map(({ name }) => name);
  if (!tool) return `There is no tool ${quote(choice.tool)}.${suggestion(choice.tool, names)}`;
  if (!isRecord(choice.input)) return 'The arguments must be one JSON object.';
  // Models send null for what they mean to leave out.
  const input = Object.fromEntries(Object.entries(choice.input).filter(([, value]) => value !== null));
  const check = await checkerOf({ ...tool.inputSchema, additionalProperties: false });
  return errorsInWords(check(input)) || input;
}

/** Equal for the same write, however its WBT and its values are spelt. */
export function digestOf(catalog: Catalog, tool: string, input: Record<string, unknown>): string {
  const wbt = tool === 'wbt_executor' ? catalog.find(String(input.wbt)) : undefined;
  if (!wbt) return fingerprint([tool, input]);
  const { parameters = {} } = input;
  const given = Array.isArray(parameters)
    ? Object.fromEntries(parameters.map(({ key, value }) => [key, value]))
    : parameters;
  return fingerprint([wbt.id, fitParameters(wbt.definition.inputs, given).values]);
}
