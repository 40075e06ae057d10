import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

/**
 * A free port, for a program that listens later or listens again. From 32768 on, the kernel could meanwhile give it to
 * any other socket. The real apps and the fixtures have fixed ports outside this range.
 */
export async function freePort() {
  for (;;) {
    const port = randomInt(24_000, 28_000);
    const server = createServer().listen(port, '127.0.0.1');
    const [outcome] = await Promise.allSettled([once(server, 'listening')]);
    if (outcome.status === 'rejected' && outcome.reason.code === 'EADDRINUSE') continue;
    if (outcome.status === 'rejected') throw outcome.reason;
    await once(server.close(), 'close');
    return port;
  }
}
