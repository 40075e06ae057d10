import type { Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { explain } from '../../base/errors.js';
import type { Home } from '../../base/home.js';
import { fingerprint } from '../../base/json.js';
import { toolsOfEmptyHome } from '../../client/built-in-tools.js';
import { ServerClient } from '../../client/server-client.js';
import { lastStop } from '../../client/stop-mark.js';
import type { Backend } from './backend.js';
import { askInClient, PendingElicitations } from './elicitation.js';
import { createMcpServer } from './server.js';

/** Answers the handshake by itself, at once, and passes all else on to the server, which it starts meanwhile. */
export function serveOverStdio(home: Home): void {
  const api = new ServerClient(home, 'stdio');
  const servers = new Set<Server>();
  const ended = new AbortController();
  let knownTools: string | undefined;
  let knownCursor: string | undefined;
  const lists = new Map<string, unknown>();

  /** Clients refresh their lists by themselves, and a stopped server's cannot have changed. */
  async function listed<T>(name: string, fetch: () => Promise<T>): Promise<T> {
    if (!lists.has(name) || lastStop(home) === 0) lists.set(name, await fetch());
    return lists.get(name) as T;
  }

  const backend: Backend = {
    invoke: (name, args, signal) => api.invoke(name, args, signal),
    tools: async () => {
      const tools = toolsOfEmptyHome(home) ?? (await listed('tools', () => api.tools()));
      knownTools ??= fingerprint(tools);
      return tools;
    },
    directory: async (after) => {
      const directory = await listed(`directory ${after ?? ''}`, () => api.directory(after));
      knownCursor ??= directory.cursor;
      return directory;
    },
  };
  const owner = new ServerClient(home, 'owner');
  serveStdio(({ era }) => {
    const server = createMcpServer(
      backend,
      askInClient({ backend, owner, isModern: era === 'modern', pending: new PendingElicitations() }),
    );
    servers.add(server);
    return server;
  });

  process.stdin.prependListener('data', () => {
    for (const client of [api, owner]) client.beginAnew();
  });
  // Starting a second process now would take a core from the handshake.
  process.stdin.once('data', () => setTimeout(() => api.server().catch((error) => console.error(explain(error))), 50));
  void api.watchCatalog(({ tools, cursor }) => {
    for (const server of servers) {
      if ((knownTools ?? tools) !== tools) void Promise.allSettled([server.sendToolListChanged()]);
      if ((knownCursor ?? cursor) !== cursor) void Promise.allSettled([server.sendResourceListChanged()]);
    }
    if (knownTools !== tools || (knownCursor ?? cursor) !== cursor) lists.clear();
    knownTools = tools;
    knownCursor = cursor;
  }, ended.signal);
  process.stdin.once('end', () => {
    ended.abort();
    process.exit(0);
  });
}
