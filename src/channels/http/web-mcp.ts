import { Hono } from 'hono';
import { BROWSER_CLIENT } from '../../access/caller.js';
import { WbtError } from '../../base/errors.js';
import { isRecord } from '../../base/json.js';
import { callAs } from '../../operations/agent-call.js';
import { failureOf } from '../../operations/failure.js';
import type { Services } from '../../operations/operation.js';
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
    const call: [string, object] = [context.req.param('name'), isRecord(args) ? args : {}];
    return context.json(await callAs(services, BROWSER_CLIENT, call, context.req.raw.signal));
  });
  return routes;
}
