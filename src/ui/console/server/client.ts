import { dropToken, keepToken, token } from './credential.js';
import type { ArgumentsOf, BodyOf, Failure, OperationName, Reply } from './types.js';

/** What the server, or the way to it, had to say against a call. */
export class CallError extends Error {
  readonly code: Failure['error'];
  readonly next?: string;
  /** For showing beside the field that is at fault. */
  readonly problem: string;

  constructor({ error, message, next, problem }: Omit<Failure, 'ok'>) {
    super(message);
    this.code = error;
    this.next = next;
    this.problem = problem ?? message;
  }
}

export function asCallError(error: unknown): CallError {
  if (error instanceof CallError) return error;
  return new CallError({ error: 'internal', message: String(error), next: 'Reload this page.' });
}

function isFailure(body: object): body is Failure {
  return 'error' in body && 'message' in body;
}

export async function send(method: string, path: string, body?: object, signal?: AbortSignal): Promise<Response> {
  const headers = {
    'content-type': 'application/json',
    ...(token.value && { authorization: `Bearer ${token.value}` }),
  };
  const response = await fetch(path, {
    method,
    headers,
    body: JSON.stringify(body),
    credentials: 'omit',
    signal,
  }).catch(() => undefined);
  if (response && response.status < 500) return response;
  throw new CallError({
    error: 'server_unavailable',
    message: 'WBT is not answering.',
    next: 'Start it with "wbt open".',
  });
}

/** Calls an operation as the owner. A call that could not be carried out throws a `CallError`. */
export async function ask<Name extends OperationName>(
  name: Name,
  args: ArgumentsOf<Name>,
  signal?: AbortSignal,
): Promise<Reply<BodyOf<Name>>> {
  const sentToken = token.value;
  const response = await send('POST', `/api/operations/${name}`, args, signal);
  if (response.status === 401) dropToken(sentToken);
  const reply = await response.json();
  const body: object = reply.body ?? reply;
  if ((reply.isError || !response.ok) && isFailure(body)) throw new CallError(body);
  return reply;
}

export async function signIn(code: string): Promise<void> {
  const body: Failure | { token: string } = await (await send('POST', '/api/login', { code })).json();
  if (isFailure(body)) throw new CallError(body);
  keepToken(body.token);
}

export async function signOut(): Promise<void> {
  const sentToken = token.value;
  await send('DELETE', '/api/login');
  dropToken(sentToken);
}
