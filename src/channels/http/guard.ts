import type { IncomingHttpHeaders } from 'node:http';
import type { Context, MiddlewareHandler } from 'hono';
import type { Addresses, Ingress } from '../../access/addresses.js';
import { type Caller, OWNER } from '../../access/caller.js';
import { WbtError } from '../../base/errors.js';
import { failureOf } from '../../operations/failure.js';
import type { Services } from '../../operations/operation.js';

export interface Guarded {
  Variables: { ingress: Ingress; caller: Caller };
}

const FORWARDING_HEADERS = ['forwarded', 'x-forwarded-for', 'x-forwarded-host', 'x-forwarded-proto'];

/** The exact Host defeats DNS rebinding, and the exact Origin keeps other pages out. */
export function ingressOf(addresses: Addresses, headers: IncomingHttpHeaders): Ingress | undefined {
  const { host, origin } = headers;
  const isFrom = (page: string): boolean => origin === undefined || origin === page;
  if (host === `127.0.0.1:${addresses.port}` || host === `localhost:${addresses.port}`) {
    // A tunnel that rewrites the Host would make all of the internet look local.
    const isDisguised = FORWARDING_HEADERS.some((name) => name in headers) && addresses.public !== undefined;
    return isFrom(`http://${host}`) && !isDisguised ? 'local' : undefined;
  }
  const tunnel = addresses.public;
  const isEncrypted = !/^http\b/.test(String(headers['x-forwarded-proto']));
  return tunnel && `https://${host}` === tunnel && isFrom(tunnel) && isEncrypted ? 'tunnel' : undefined;
}

export function bearerOf(context: Context): string | undefined {
  return /^Bearer +(\S+)$/i.exec(context.req.header('authorization') ?? '')?.[1];
}

/** Through the tunnel, only a browser that signed in through it is anybody. */
export async function callerOf(
  { clients, consoleLogins }: Services,
  token: string | undefined,
  ingress: Ingress,
): Promise<Caller | undefined> {
  if (token === undefined) return undefined;
  const client = ingress === 'local' ? await clients.identify(token) : undefined;
  if (client) return client;
  const login = await consoleLogins.identify(token, ingress);
  return login && { ...OWNER, browser: { id: login.id, ingress } };
}

/** Stands before every route. */
export function addressGuard(addresses: Addresses): MiddlewareHandler<Guarded> {
  return async (context, next) => {
    const ingress = ingressOf(addresses, context.req.header());
    if (ingress) {
      context.set('ingress', ingress);
      return next();
    }
    const error = new WbtError(
      'forbidden',
      `This server answers only as ${addresses.local} or at its public_url, and to no other page.`,
      'A tunnel must be reached by https at the address in the setting public_url, and pass the Host header on unchanged.',
    );
    return context.json(failureOf(error).body, 403);
  };
}

/** The tunnel is for the console, which needs no routes but those of the operations and of its tools. */
export const tunnelGuard: MiddlewareHandler<Guarded> = async (context, next) => {
  if (context.var.ingress === 'local' || /^\/api\/(operations|webmcp)\//.test(context.req.path)) return next();
  return context.json(failureOf(new WbtError('not_found', 'Only the console is served at this address.')).body, 404);
};

async function refusalOf({ clients }: Services, token: string | undefined): Promise<WbtError> {
  if (token !== undefined && (await clients.isSuspended(token))) {
    const next = 'Ask the owner to confirm who may connect; "wbt requests" shows how.';
    return new WbtError('unauthorized', 'The token is suspended, since WBT was restored from a backup.', next);
  }
  const next = 'Send "Authorization: Bearer TOKEN"; "wbt token create NAME" makes one.';
  return new WbtError('unauthorized', 'The token is missing or not known.', next);
}

/** Stands before every route but the console's own files and the one that takes its one-time code. */
export function credentialGuard(services: Services): MiddlewareHandler<Guarded> {
  return async (context, next) => {
    const token = bearerOf(context);
    const caller = await callerOf(services, token, context.var.ingress);
    if (!caller) {
      const error = await refusalOf(services, context.var.ingress === 'local' ? token : undefined);
      return context.json(failureOf(error).body, 401, { 'www-authenticate': 'Bearer' });
    }
    context.set('caller', caller);
    return next();
  };
}
