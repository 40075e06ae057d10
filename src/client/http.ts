import { type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import type { ServerFile } from './server-file.js';

export type Role = keyof ServerFile['credentials'];

export interface RequestOptions {
  body?: unknown;
  signal?: AbortSignal;
}

/** Each request has a connection of its own, so that a broken one always means that this request broke. */
export function send(
  server: ServerFile,
  role: Role,
  path: string,
  { body, signal }: RequestOptions = {},
): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const headers = { authorization: `Bearer ${server.credentials[role]}`, 'content-type': 'application/json' };
    request(
      new URL(path, server.url),
      { method: body === undefined ? 'GET' : 'POST', headers, agent: false, signal },
      resolve,
    )
      .on('error', reject)
      .end(body === undefined ? undefined : JSON.stringify(body));
  });
}

export async function readJson<T>(response: IncomingMessage): Promise<T> {
  return JSON.parse(await text(response));
}
