import { invoke } from './invoke.js';
import type { Services } from './operation.js';
import { operationFor, withinLimit } from './tool-call.js';

/** A tool's result as an agent gets it, for the agents that need no token. */
export async function callAs(
  services: Services,
  client: string,
  [tool, input]: [string, object],
  signal: AbortSignal,
): Promise<Record<string, unknown>> {
  const call = { services, caller: await services.clients.builtIn(client), signal };
  const { body, isError } = await invoke(call, ...operationFor(tool, { ...input }));
  return { ...withinLimit(body), isError: isError || undefined };
}
