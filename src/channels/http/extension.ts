import { once } from 'node:events';
import type { IncomingHttpHeaders } from 'node:http';
import type { WebSocket } from 'ws';
import { z } from 'zod';
import type { Addresses } from '../../access/addresses.js';
import { Deadline } from '../../base/deadline.js';
import type { ToExtension, Welcome } from '../../browser/extension/messages.js';
import type { Services } from '../../operations/operation.js';
import { ingressOf } from './guard.js';

const GREETING_MS = 5000;
/** Chrome stops a worker that has heard nothing for 30 seconds. */
const KEEP_AWAKE_MS = 20_000;

const challenge = z.object({ nonce: z.string().max(100) });
const credential = z.object({
  type: z.literal('credential'),
  token: z.string().max(100),
  epoch: z.string().max(100),
  agent: z.string().max(500),
  tabs: z.array(z.int()),
});

/** No web page can give itself such an origin. */
export function isFromExtension(addresses: Addresses, headers: IncomingHttpHeaders): boolean {
  return (
    /^chrome-extension:\/\/[a-p]{32}$/.test(headers.origin ?? '') &&
    ingressOf(addresses, { ...headers, origin: undefined }) === 'local'
  );
}

async function greet({ pairings, extension, ownerChanged }: Services, socket: WebSocket): Promise<void> {
  const deadline = new Deadline(GREETING_MS);
  const next = async (): Promise<unknown> => JSON.parse(String((await deadline.race(once(socket, 'message')))[0]));
  const send = (message: Welcome | ToExtension): void => socket.send(JSON.stringify(message));
  send({ type: 'proofs', proofs: await pairings.proofsFor(challenge.parse(await next()).nonce) });
  const greeting = credential.parse(await next());
  const fresh = await pairings.pair(greeting.token);
  const token = fresh ?? greeting.token;
  if (!(await pairings.isPaired(token))) throw new Error('It is not paired.');
  send({ type: 'welcome', token: fresh });
  if (fresh) ownerChanged.emit();
  const line = { send, close: () => socket.close() };
  if (socket.readyState !== socket.OPEN || !extension.connect(line, greeting)) return socket.close();
  const timer = setInterval(() => send({ type: 'acknowledge', number: 0 }), KEEP_AWAKE_MS).unref();
  const stopChecking = ownerChanged.listen(
    async () => (await pairings.isPaired(token).catch(() => false)) || extension.disconnect(line),
  );
  socket.on('message', (data) => {
    try {
      extension.hear(JSON.parse(String(data)));
    } catch {
      socket.terminate();
    }
  });
  socket.on('close', () => {
    clearInterval(timer);
    stopChecking();
    extension.disconnect(line);
  });
}

/** Until it has shown a pairing's code or token, it is told nothing and can ask for nothing. */
export function serveExtension(services: Services, socket: WebSocket): void {
  socket.on('error', () => socket.terminate());
  greet(services, socket).catch(() => socket.terminate());
}
