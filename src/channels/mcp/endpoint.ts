import { randomUUID } from 'node:crypto';
import {
  createMcpHandler,
  isLegacyRequest,
  type Server,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import type { Caller } from '../../access/caller.js';
import { directoryPage } from '../../catalog/listing.js';
import { invoke } from '../../operations/invoke.js';
import type { Services } from '../../operations/operation.js';
import { listTools } from '../../operations/tools.js';
import type { Backend } from './backend.js';
import { askInClient, PendingElicitations } from './elicitation.js';
import { createMcpServer } from './server.js';

interface Session {
  server: Server;
  transport: WebStandardStreamableHTTPServerTransport;
  /** As of the session's latest request, so that a change of rights holds at once. */
  caller: Caller;
  usedAt: number;
}

const SESSION_IDLE_MS = 24 * 60 * 60 * 1000;
const MOST_SESSIONS = 200;

function unknownSession(): Response {
  return Response.json(
    { jsonrpc: '2.0', id: null, error: { code: -32001, message: 'Session not found' } },
    { status: 404 },
  );
}

/** MCP over Streamable HTTP. Older protocol revisions get sessions, without which they would hear of no change. */
export function createMcpEndpoint(services: Services): (request: Request, caller: Caller) => Promise<Response> {
  const sessions = new Map<string, Session>();
  const pendingByClient = new Map<string, PendingElicitations>();
  const serverFor = (name: string, caller: () => Caller, isModern: boolean): Server => {
    const pending = pendingByClient.get(name) ?? new PendingElicitations();
    pendingByClient.set(name, pending);
    const backend: Backend = {
      tools: async () => listTools(services),
      directory: async (after) => directoryPage(services.catalog, after),
      invoke: (operation, args, signal) => invoke({ services, caller: caller(), signal }, operation, args),
    };
    return createMcpServer(backend, askInClient({ backend, isModern, pending }));
  };
  const modern = createMcpHandler(
    ({ authInfo }) => serverFor(authInfo?.clientId ?? '', () => authInfo?.extra?.caller as Caller, true),
    {
      legacy: 'reject',
    },
  );

  services.catalog.changed.listen(() => {
    modern.notify.toolsChanged();
    modern.notify.resourcesChanged();
    for (const { server } of sessions.values())
      void Promise.allSettled([server.sendToolListChanged(), server.sendResourceListChanged()]);
  });

  async function closeStaleSessions(): Promise<void> {
    const newestFirst = [...sessions].sort(([, first], [, second]) => second.usedAt - first.usedAt);
    for (const [index, [id, { usedAt, server }]] of newestFirst.entries()) {
      if (index < MOST_SESSIONS && Date.now() - usedAt < SESSION_IDLE_MS) continue;
      sessions.delete(id);
      await server.close();
    }
  }

  async function newSession(caller: Caller): Promise<Session> {
    await closeStaleSessions();
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, session),
      onsessionclosed: (id) => void sessions.delete(id),
    });
    const session: Session = {
      server: serverFor(caller.name, () => session.caller, false),
      transport,
      caller,
      usedAt: Date.now(),
    };
    await session.server.connect(transport);
    return session;
  }

  return async (request, caller) => {
    if (!(await isLegacyRequest(request.clone()))) {
      return modern.fetch(request, {
        authInfo: { token: '', clientId: caller.name, scopes: [...caller.rights], extra: { caller } },
      });
    }
    const id = request.headers.get('mcp-session-id');
    const session = id === null ? await newSession(caller) : sessions.get(id);
    if (session?.caller.name !== caller.name) return unknownSession();
    Object.assign(session, { caller, usedAt: Date.now() });
    return session.transport.handleRequest(request);
  };
}
