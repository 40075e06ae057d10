import { CONSOLE_TOOL_NAMES, modelContext } from './registry.js';

/** Using this page's tools as an agent in the browser does. */

interface Listed {
  name: string;
  description: string;
  inputSchema?: string | Record<string, unknown>;
}

interface Caller {
  getTools(): Promise<Listed[]>;
  executeTool(tool: Listed, input: object): Promise<string>;
}

/** A model finds the others by searching. */
const MOST_WBTS = 40;

function caller(): Caller | undefined {
  const context = modelContext();
  return context && 'getTools' in context && 'executeTool' in context ? (context as unknown as Caller) : undefined;
}

/** Undefined where the browser cannot list them, or has not been given them. */
export async function toolsInPage(): Promise<(Listed & { inputSchema: Record<string, unknown> })[] | undefined> {
  const tools = (await caller()?.getTools()) ?? [];
  if (!tools.some(({ name }) => name === 'wbt_executor')) return undefined;
  const isBuiltIn = ({ name }: Listed): boolean =>
    name.startsWith('wbt_') || Object.values(CONSOLE_TOOL_NAMES).includes(name);
  return [...tools.filter(isBuiltIn), ...tools.filter((tool) => !isBuiltIn(tool)).slice(0, MOST_WBTS)].map(
    ({ name, description, inputSchema = {} }) => ({
      name,
      description,
      inputSchema: typeof inputSchema === 'string' ? JSON.parse(inputSchema) : inputSchema,
    }),
  );
}

export async function callInPage(name: string, input: object): Promise<Record<string, unknown>> {
  const context = caller();
  const tool = (await context?.getTools())?.find((listed) => listed.name === name);
  if (!context || !tool)
    return { isError: true, error: 'not_found', message: `The page no longer has the tool ${name}.` };
  try {
    return JSON.parse(await context.executeTool(tool, input));
  } catch (error) {
    return { isError: true, error: 'server_unavailable', message: `The browser gave no result: ${error}` };
  }
}
