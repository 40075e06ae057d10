import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { missingDesktopVariables } from '../base/desktop.js';
import { headline, systemCode, WbtError } from '../base/errors.js';
import { createHome, type Home } from '../base/home.js';
import { VERSION } from '../base/installation.js';
import { readSettings } from '../base/settings.js';
import { type ServerFile, writeServerFile } from '../link/server-file.js';
import { takeLock } from '../store/lock.js';

const notNow: RequestListener = (_request, response) => response.writeHead(503, { 'retry-after': '1' }).end('{}');

async function listen(server: Server, port: number): Promise<number> {
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    const reason =
      systemCode(error) === 'EADDRINUSE' ? 'is in use by another program' : `cannot be used (${headline(error)})`;
    throw new WbtError(
      'server_unavailable',
      `Port ${port} ${reason}.`,
      'Choose another with "wbt config set port NUMBER", or with WBT_PORT.',
    );
  }
  return (server.address() as AddressInfo).port;
}

/** Becomes the server of a home; undefined when another process is that already. It ends the process when stopped. */
export async function startServer(home: Home): Promise<ServerFile | undefined> {
  createHome(home);
  if (!takeLock(home.lock)) return undefined;
  rmSync(home.serverFile, { force: true });
  Object.assign(process.env, missingDesktopVariables(process.env));

  let answer = notNow;
  const server = createServer((request, response) => answer(request, response));
  const port = await listen(server, readSettings(home).port);

  // Loaded only now: a process that loses the race for the lock should cost next to nothing.
  const [{ openServices }, { createApp }, { acceptSockets }, { createMcpEndpoint }, { getRequestListener }] =
    await Promise.all([
      import('./services.js'),
      import('../channels/http/app.js'),
      import('../channels/http/sockets.js'),
      import('../channels/mcp/endpoint.js'),
      import('@hono/node-server'),
    ]);
  let isStopping = false;
  const stop = async (): Promise<void> => {
    if (isStopping) return;
    isStopping = true;
    answer = notNow;
    await close().catch((error) => services.log.error({ error: headline(error) }, 'The server did not stop cleanly.'));
    rmSync(home.serverFile, { force: true });
    process.exit(0);
  };
  const { services, close } = await openServices(home, port, () => setImmediate(stop));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
  process.on('unhandledRejection', (error) =>
    services.log.error({ error: headline(error) }, 'An error was not handled.'),
  );

  answer = getRequestListener(createApp(services, createMcpEndpoint(services)).fetch, {
    overrideGlobalObjects: false,
  });
  acceptSockets(server, services);
  const running = { url: services.addresses.local, pid: process.pid, credentials: services.clients.local };
  writeServerFile(home, running);
  services.log.info({ url: running.url, version: VERSION }, 'The server is ready.');
  return running;
}
