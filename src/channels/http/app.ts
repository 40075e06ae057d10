import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import { streamText } from 'hono/streaming';
import type { Caller } from '../../access/caller.js';
import { WbtError } from '../../base/errors.js';
import { VERSION } from '../../base/installation.js';
import { fingerprint } from '../../base/json.js';
import { LIMITS, REQUEST_TOO_LARGE } from '../../base/limits.js';
import { directoryPage } from '../../catalog/listing.js';
import { failureOf } from '../../operations/failure.js';
import { invoke } from '../../operations/invoke.js';
import type { Services } from '../../operations/operation.js';
import { listTools } from '../../operations/tools.js';
import { toWbtError } from '../../operations/unexpected-error.js';
import { consoleRoutes } from './console-routes.js';
import { addressGuard, bearerOf, credentialGuard, type Guarded, tunnelGuard } from './guard.js';
import { webMcpRoutes } from './web-mcp.js';

export type McpEndpoint = (request: Request, caller: Caller) => Promise<Response>;

/** The limit copies a request of unstated length, which Node's Request cannot do from the adapter's stand-in for one. */
const withPlainRequest: MiddlewareHandler = (context, next) => {
  const { url, method, headers } = context.req.raw;
  if (!headers.has('content-length') && context.req.raw.body) {
    const { body, signal } = context.req.raw;
    const settings = { method, headers, body, signal, duplex: 'half' };
    context.req.raw = new Request(url, settings);
  }
  return next();
};

function health(context: Context): Response {
  return context.json({ pid: process.pid, version: VERSION });
}

/** `/mcp` is for clients. The routes under `/api` carry this package's own commands, and may change with it. */
export function createApp(services: Services, mcp: McpEndpoint): Hono<Guarded> {
  const app = new Hono<Guarded>();
  const tooLarge = failureOf(new WbtError('too_large', REQUEST_TOO_LARGE));
  app.onError(async (error, { req, json }) => {
    if (error instanceof HTTPException) return error.getResponse();
    const trouble = await toWbtError(services, error, { name: req.method, signal: req.raw.signal });
    return json(failureOf(trouble).body, 500);
  });
  app.use(addressGuard(services.addresses));
  app.use(withPlainRequest);
  app.route('/', consoleRoutes(services));
  app.use(tunnelGuard);
  // A command must find the server, if only to stop it, also while the database is down.
  app.get('/api/health', (context, next) => (services.clients.isLocal(bearerOf(context)) ? health(context) : next()));
  app.use(credentialGuard(services));
  app.use(bodyLimit({ maxSize: LIMITS.requestBodyBytes, onError: (context) => context.json(tooLarge, 413) }));

  app.all('/mcp', (context) => mcp(context.req.raw, context.var.caller));
  app.get('/api/health', health);
  app.get('/api/tools', (context) => context.json(listTools(services)));
  app.get('/api/directory', (context) => context.json(directoryPage(services.catalog, context.req.query('after'))));
  app.post('/api/operations/:name', async (context) => {
    const args = await context.req.json().catch(() => 'not JSON');
    const call = { services, caller: context.var.caller, signal: context.req.raw.signal };
    return context.json(await invoke(call, context.req.param('name'), args));
  });
  app.route('/api/webmcp', webMcpRoutes(services));
  app.get('/api/changes', (context) =>
    streamText(context, async (stream) => {
      const announce = (): unknown =>
        stream.writeln(`${fingerprint(listTools(services))} ${services.catalog.feed.cursor()}`);
      const stopListening = services.catalog.changed.listen(announce);
      announce();
      await new Promise<void>((resolve) => stream.onAbort(resolve));
      stopListening();
    }),
  );
  return app;
}
