import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { missingDesktopVariables } from '../base/desktop.js';
import { diskFull } from '../base/disk.js';
import { headline, isDiskFull, systemCode, WbtError } from '../base/errors.js';
import { createHome, type Home } from '../base/home.js';
import { VERSION } from '../base/installation.js';
import { readSettings } from '../base/settings.js';
import { removeOrphanedProfiles } from '../browser/temporary-folder.js';
import { type ServerFile, writeServerFile } from '../client/server-file.js';
import { markStopped, unmarkStopped } from '../client/stop-mark.js';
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

async function serve(home: Home, server: Server): Promise<ServerFile> {
  let answer = notNow;
  server.on('request', (request, response) => answer(request, response));
  const port = await listen(server, readSettings(home).port);

  // Loaded only now: a process that loses the race for the lock should cost next to nothing.
  const [database, { openServices }, { createApp }, { acceptSockets }, { createMcpEndpoint }, { getRequestListener }] =
    await Promise.all([
      import('./database.js').then(({ openDatabase }) => openDatabase(home)),
      import('./services.js'),
      import('../channels/http/app.js'),
      import('../channels/http/sockets.js'),
      import('../channels/mcp/endpoint.js'),
      import('@hono/node-server'),
    ]);
  let isStopping = false;
  const stop = async (status = 0): Promise<void> => {
    if (isStopping) return;
    isStopping = true;
    answer = notNow;
    const complain = (error: unknown): void =>
      services.log.error({ error: headline(error) }, 'The server did not stop cleanly.');
    if (status === 0) await markStopped(home).catch(complain);
    await close().catch(complain);
    rmSync(home.serverFile, { force: true });
    process.exit(status);
  };
  const { services, close } = await openServices(home, database, port, () => setImmediate(stop));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop());
  process.on('unhandledRejection', (error) =>
    services.log.error({ error: headline(error) }, 'An error was not handled.'),
  );
  void services.database.failed?.then((error) => {
    const words = 'The database has given up, so the server stops. The next start recovers it.';
    services.log.error({ error: headline(error) }, words);
    if (process.stderr.isTTY) console.error(`${headline(error)}. ${words}`);
    // Whoever follows a run looks again, and so is told why.
    services.dispatcher.changed.emit();
    setImmediate(stop, 1);
  });

  answer = getRequestListener(createApp(services, createMcpEndpoint(services)).fetch, {
    overrideGlobalObjects: false,
  });
  acceptSockets(server, services);
  const running = { url: services.addresses.local, pid: process.pid, credentials: services.clients.local };
  try {
    writeServerFile(home, running);
  } catch (error) {
    await close();
    throw error;
  }
  services.log.info({ url: running.url, version: VERSION }, 'The server is ready.');
  return running;
}

/** Becomes the server of a home; undefined when another process is that already. It ends the process when stopped. */
export async function startServer(home: Home): Promise<ServerFile | undefined> {
  createHome(home);
  if (!takeLock(home.lock)) return undefined;
  rmSync(home.serverFile, { force: true });
  unmarkStopped(home);
  removeOrphanedProfiles(home);
  Object.assign(process.env, missingDesktopVariables(process.env));
  const server = createServer();
  return serve(home, server).catch((error) => {
    server.close();
    throw isDiskFull(error) && !(error instanceof WbtError) ? diskFull(home.root, 'The server did not start.') : error;
  });
}
