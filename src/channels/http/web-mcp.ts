import { Hono } from 'hono';
import { BROWSER_CLIENT } from '../../access/caller.js';
import { WbtError } from '../../base/errors.js';
import { isRecord } from '../../base/json.js';
import { failureOf } from '../../operations/failure.js';
import { invoke } from '../../operations/invoke.js';
import type { Services } from '../../operations/operation.js';
import { operationFor, withinLimit } from '../../operations/tool-call.js';
import { everyTool } from '../../operations/tools.js';
import type { Guarded } from './guard.js';

/** Behind the tools that the console offers to an agent in the browser. The owner's sign-in lends that agent no right. */
export function webMcpRoutes(services: Services): Hono<Guarded> {
  const routes = new Hono<Guarded>();
  routes.use(async (context, next) => {
    if (context.var.caller.browser) return next();
    return context.json(failureOf(new WbtError('forbidden', 'This route is for the console.')).body, 403);
  });
  routes.get('/tools', (context) => context.json(everyTool(services)));
  routes.post('/tools/:name', async (context) => {
    const args: unknown = await context.req.json().catch(() => undefined);
    const call = { services, caller: await services.clients.builtIn(BROWSER_CLIENT), signal: context.req.raw.signal };
    const { body, isError } = await invoke(
      call,
      ...operationFor(context.req.param('name'), isRecord(args) ? args : {}),
    );
    return context.json({ ...withinLimit(body), isError: isError || undefined });
  });
  return routes;
}
