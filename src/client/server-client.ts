import { setTimeout as sleep } from 'node:timers/promises';
import { requireSameDatabase } from '../base/database-url.js';
import { headline, systemCode, WbtError } from '../base/errors.js';
import type { Home } from '../base/home.js';
import { jsonBytes } from '../base/json.js';
import { LIMITS, REQUEST_TOO_LARGE } from '../base/limits.js';
import type { Directory } from '../catalog/listing.js';
import { failureOf, orThrow } from '../operations/failure.js';
import type { ArgumentsOf, BodyOf, OperationName } from '../operations/list.js';
import type { Reply } from '../operations/operation.js';
import type { Tool } from '../operations/tools.js';
import { ensureServer } from './autostart.js';
import { type RequestOptions, type Role, readJson, send } from './http.js';
import { readServerFile, type ServerFile } from './server-file.js';
import { lastStop } from './stop-mark.js';

const RECONNECT_MS = 500;
const STOP_PATH = '/api/operations/stop';

/** How a light client talks to the one server. It starts one when there is none, unless that was stopped after it began. */
export class ServerClient {
  private connecting?: Promise<ServerFile>;
  private knownStop: number;

  constructor(
    readonly home: Home,
    private readonly role: Role,
  ) {
    this.knownStop = lastStop(home);
  }

  /** For a client that lives long: it has been asked for something new, for which it may start the server again. */
  beginAnew(): void {
    this.knownStop = lastStop(this.home);
  }

  /** Asked before every request, so that nothing is sent to a server that is on its way out. */
  server(): Promise<ServerFile> {
    this.connecting ??= ensureServer(this.home, this.knownStop).finally(() => {
      this.connecting = undefined;
    });
    return this.connecting;
  }

  async invoke(name: string, args: unknown, signal?: AbortSignal): Promise<Reply> {
    // The server would hang up in the middle of it, which looks like a broken connection.
    if (jsonBytes(args) > LIMITS.requestBodyBytes) return failureOf(new WbtError('too_large', REQUEST_TOO_LARGE));
    return this.request(`/api/operations/${encodeURIComponent(name)}`, { body: args ?? {}, signal });
  }

  /** As `invoke`, with types, and with an error in the call thrown. */
  async ask<Name extends OperationName>(name: Name, args: ArgumentsOf<Name>): Promise<Reply<BodyOf<Name>>> {
    return orThrow(await this.invoke(name, args));
  }

  async call<Name extends OperationName>(name: Name, args: ArgumentsOf<Name>): Promise<BodyOf<Name>> {
    return (await this.ask(name, args)).body;
  }

  tools(): Promise<Tool[]> {
    return this.request('/api/tools', {});
  }

  directory(after = ''): Promise<Directory> {
    return this.request(`/api/directory?${new URLSearchParams({ after })}`, {});
  }

  /** Calls back with stamps of the tools and the catalog, at first and at each change, across restarts. It never starts the server. */
  async watchCatalog(
    onStamps: (stamps: { tools: string; cursor: string }) => void,
    signal: AbortSignal,
  ): Promise<void> {
    while (!signal.aborted) {
      const server = readServerFile(this.home);
      const follow = async (running: ServerFile): Promise<void> => {
        const response = await send(running, this.role, '/api/changes', { signal });
        for await (const chunk of response) {
          const [tools, cursor] = String(chunk).trim().split('\n').at(-1)?.split(' ') ?? [];
          if (response.statusCode === 200 && tools && cursor) onStamps({ tools, cursor });
        }
      };
      await Promise.allSettled([server && follow(server)]);
      await sleep(RECONNECT_MS, undefined, { ref: false });
    }
  }

  /** Tries a second server only when the first cannot have acted: it refused the connection or the credential. */
  private async request<T>(path: string, options: RequestOptions, isRetry = false): Promise<T> {
    const server = await this.server();
    if (path !== STOP_PATH) requireSameDatabase(this.home);
    try {
      const response = await send(server, this.role, path, options);
      if (response.statusCode === 500) orThrow({ body: await readJson(response), isError: true });
      const isOtherServer = response.statusCode === 401 || response.statusCode === 503;
      if (!isOtherServer || isRetry) return await readJson(response);
      response.resume();
    } catch (error) {
      if (error instanceof WbtError) throw error;
      if (systemCode(error) !== 'ECONNREFUSED' || isRetry) {
        const next =
          'What was asked may have been done. A repeated call with the same parameters or key tells, and sends nothing twice.';
        throw new WbtError('server_unavailable', `The connection to the server broke: ${headline(error)}.`, next);
      }
    }
    return this.request(path, options, true);
  }
}
