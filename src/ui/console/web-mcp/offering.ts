import { asCallError, send } from '../server/client.js';
import { dropToken, token } from '../server/credential.js';
import type { AgentTool } from '../server/types.js';
import { changedTopics } from '../server/updates.js';
import { PAGE_TOOLS } from './page-tools.js';
import { modelContext, type PageTool, Registry } from './registry.js';

const ROUTE = '/api/webmcp/tools';
const IN_DOUBT =
  'The call may have been carried out all the same. Do not send a write again before the owner has looked at Runs.';

async function callAsAgent(name: string, input: object = {}): Promise<object> {
  const sentToken = token.value;
  try {
    const response = await send('POST', `${ROUTE}/${name}`, input);
    if (response.status === 401) dropToken(sentToken);
    // What an agent changes, such as a note or a draft, need not be announced by the server.
    changedTopics.set(['runs', 'requests']);
    return await response.json();
  } catch (error) {
    const { code, message } = asCallError(error);
    return { ok: false, isError: true, error: code, message, next: IN_DOUBT };
  }
}

function asPageTool({ name, description, inputSchema, annotations }: AgentTool): PageTool {
  return {
    name,
    description,
    inputSchema,
    // Any result can quote a website, if only in the name of a field.
    annotations: {
      readOnlyHint: annotations.readOnlyHint,
      consequentialHint: annotations.destructiveHint,
      untrustedContentHint: true,
    },
    execute: (input) => callAsAgent(name, input),
  };
}

/** Offers an agent in this browser what an MCP client has. Returns the function that withdraws it all. */
export function offerTools(): (() => void) | undefined {
  const context = modelContext();
  if (!context) return undefined;
  const registry = new Registry(context);
  let latest = 0;
  async function refresh(): Promise<void> {
    latest += 1;
    const turn = latest;
    const response = await send('GET', ROUTE);
    const tools: AgentTool[] | undefined = response.ok ? await response.json() : undefined;
    if (tools && turn === latest) registry.offer([...PAGE_TOOLS, ...tools.map(asPageTool)]);
  }
  // After every connection, the catalog counts as changed.
  const stopListening = changedTopics.listen(
    () => changedTopics.value.includes('catalog') && Promise.allSettled([refresh()]),
  );
  return () => {
    latest += 1;
    stopListening();
    registry.offer([]);
  };
}
