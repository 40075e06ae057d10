import { type IncomingMessage, type Server, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import type { Ingress } from '../../access/addresses.js';
import { headline } from '../../base/errors.js';
import { Watch, type Watcher } from '../../browser/live/watch.js';
import type { Services } from '../../operations/operation.js';
import { isFromExtension, serveExtension } from './extension.js';
import { callerOf, ingressOf } from './guard.js';
import { sendUpdates } from './updates.js';

const PROTOCOL = 'wbt';
const MESSAGE_BYTES = 512 * 1024;
const RELAYED_BYTES = 64 * 1024 * 1024;
const CHECK_MS = 30_000;

/** A browser can set no header on a WebSocket but its list of protocols, so the token is the second of those. */
function tokenOf({ headers }: IncomingMessage): string | undefined {
  const [protocol, token] = headers['sec-websocket-protocol']?.split(/, */) ?? [];
  return protocol === PROTOCOL ? token : undefined;
}

function refuse(connection: Duplex, status: number): void {
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`;
  connection.end(head, () => connection.destroy());
}

/** Java's client offers HTTP/2 with an ordinary request. Node hands that over as an upgrade, so it is handed back. */
function answerPlainly(server: Server, request: IncomingMessage, connection: Duplex, rest: Buffer): void {
  const headers = Object.entries(request.headersDistinct)
    .filter(([name]) => name !== 'upgrade')
    .flatMap(([name, values = []]) => values.map((value) => `${name}: ${value}\r\n`));
  const head = `${request.method} ${request.url} HTTP/1.1\r\n${headers.join('')}\r\n`;
  connection.unshift(Buffer.concat([Buffer.from(head, 'latin1'), rest]));
  server.emit('connection', connection);
}

/** Cuts a socket whose credential has ended, or whose other end has gone without a word. */
function supervise(services: Services, socket: WebSocket, token: string | undefined, ingress: Ingress): void {
  let hasAnswered = true;
  const check = async (): Promise<void> => {
    const caller = await callerOf(services, token, ingress).catch(() => undefined);
    if (!caller) socket.terminate();
  };
  const timer = setInterval(() => {
    if (!hasAnswered) return socket.terminate();
    hasAnswered = false;
    socket.ping();
    check();
  }, CHECK_MS).unref();
  socket.on('pong', () => {
    hasAnswered = true;
  });
  socket.on('error', () => socket.terminate());
  socket.on('close', services.ownerChanged.listen(check));
  socket.on('close', () => clearInterval(timer));
  check();
}

function showPage(services: Services, socket: WebSocket, id: string): void {
  const watcher: Watcher = {
    tell: (report) => socket.send(JSON.stringify(report)),
    show: (picture) => socket.send(picture),
    dismiss: () => socket.close(),
    mayPoint: () => services.creator.idleBrowser(id) !== undefined,
  };
  const watch = services.workerPool?.watch(id, watcher) ?? new Watch(services.livePages, id, watcher);
  socket.on('message', (data) => watch.hear(String(data)));
  socket.on('close', () => watch.stop());
}

/** `/api/updates` and `/api/watch/ID` are for the owner alone, and `/api/extension` for a paired extension. */
export function acceptSockets(server: Server, services: Services): void {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MESSAGE_BYTES, handleProtocols: () => PROTOCOL });
  // Screenshots and large tables come this way.
  const extensionSockets = new WebSocketServer({ noServer: true, maxPayload: RELAYED_BYTES });

  async function accept(request: IncomingMessage, connection: Duplex, rest: Buffer): Promise<void> {
    const { headers, url = '' } = request;
    if (url === '/api/extension') {
      if (!isFromExtension(services.addresses, headers)) return refuse(connection, 403);
      return extensionSockets.handleUpgrade(request, connection, rest, (socket) => serveExtension(services, socket));
    }
    const ingress = ingressOf(services.addresses, headers);
    if (!ingress) return refuse(connection, 403);
    const token = tokenOf(request);
    const caller = await callerOf(services, token, ingress);
    if (!caller) return refuse(connection, 401);
    if (!caller.isOwner || !headers.origin) return refuse(connection, 403);
    const watched = /^\/api\/watch\/(\w+)$/.exec(url)?.[1];
    if (!watched && url !== '/api/updates') return refuse(connection, 404);
    if (watched) await services.workerPool?.readRoster();
    sockets.handleUpgrade(request, connection, rest, (socket) => {
      supervise(services, socket, token, ingress);
      if (watched) showPage(services, socket, watched);
      else sendUpdates(services, socket);
    });
  }

  server.on('upgrade', (request, connection, rest) => {
    if (request.headers.upgrade?.toLowerCase() !== 'websocket') return answerPlainly(server, request, connection, rest);
    connection.on('error', () => connection.destroy());
    accept(request, connection, rest).catch((error) => {
      services.log.error({ error: headline(error) }, 'A WebSocket could not be opened.');
      refuse(connection, 500);
    });
  });
}
