import type { Context, MiddlewareHandler } from 'hono';
import { type Caller, OWNER } from '../../access/caller.js';
import { WbtError } from '../../base/errors.js';
import { failureOf } from '../../operations/failure.js';
import type { Services } from '../../operations/operation.js';

export interface Guarded {
  Variables: { caller: Caller };
}

/** The exact Host defeats DNS rebinding, and the exact Origin keeps other pages on this machine out. */
export function isOwnAddress(port: number, host: string | undefined, origin: string | undefined): boolean {
  const isOwnHost = host === `127.0.0.1:${port}` || host === `localhost:${port}`;
  return isOwnHost && (origin === undefined || origin === `http://${host}`);
}

export function bearerOf(context: Context): string | undefined {
  return /^Bearer +(\S+)$/i.exec(context.req.header('authorization') ?? '')?.[1];
}

export async function callerOf(services: Services, token: string | undefined): Promise<Caller | undefined> {
  if (token === undefined) return undefined;
  return (await services.clients.identify(token)) ?? ((await services.consoleLogins.identify(token)) && OWNER);
}

/** Stands before every route. */
export function addressGuard(port: number): MiddlewareHandler {
  return async (context, next) => {
    if (isOwnAddress(port, context.req.header('host'), context.req.header('origin'))) return next();
    const message = `This server answers only as http://127.0.0.1:${port}, and to no other page.`;
    return context.json(failureOf(new WbtError('forbidden', message)).body, 403);
  };
}

/** Stands before every route but the console's own files and the one that takes its one-time code. */
export function credentialGuard(services: Services): MiddlewareHandler<Guarded> {
  return async (context, next) => {
    const caller = await callerOf(services, bearerOf(context));
    if (!caller) {
      const error = new WbtError(
        'unauthorized',
        'The token is missing or not known.',
        'Send "Authorization: Bearer TOKEN"; "wbt token create NAME" makes one.',
      );
      return context.json(failureOf(error).body, 401, { 'www-authenticate': 'Bearer' });
    }
    context.set('caller', caller);
    return next();
  };
}
