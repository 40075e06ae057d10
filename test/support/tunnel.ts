import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { request as plainRequest } from 'node:http';
import { createServer, request } from 'node:https';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';

const SELF_SIGNED = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=wbt.localhost -keyout -';

/** An HTTPS reverse proxy on loopback, as an owner's tunnel is. `portOf` gives the port that it leads to. */
export async function startTunnel(portOf) {
  const pem = execFileSync('openssl', SELF_SIGNED.split(' '), { stdio: 'pipe' });
  const forwarded = ({ headers }) => ({ ...headers, 'x-forwarded-proto': 'https', 'x-forwarded-for': '127.0.0.1' });
  const received = [];
  const sockets = new Set();
  const server = createServer({ key: pem, cert: pem }, (incoming, response) => {
    const { method, url: path } = incoming;
    received.push(path);
    const onward = plainRequest({ host: '127.0.0.1', port: portOf(), method, path, headers: forwarded(incoming) });
    onward.on('response', (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
    onward.on('error', () => response.destroy());
    incoming.pipe(onward);
  });
  server.on('upgrade', (incoming, socket) => {
    const onward = connect(portOf(), '127.0.0.1');
    const headers = Object.entries(forwarded(incoming)).map(([name, value]) => `${name}: ${value}\r\n`);
    onward.write(`GET ${incoming.url} HTTP/1.1\r\n${headers.join('')}\r\n`);
    socket.on('error', () => onward.destroy()).pipe(onward);
    onward.on('error', () => socket.destroy()).pipe(socket);
  });
  server.on('connection', (socket) => sockets.add(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const host = `wbt.localhost:${port}`;
  return {
    port,
    origin: `https://${host}`,
    received,
    /** The status and body of one request. With an `upgrade` header, 101 is a WebSocket that opened. */
    async send(path, headers, body) {
      const method = body === undefined ? 'GET' : 'POST';
      const target = { host: '127.0.0.1', port, path, method, rejectUnauthorized: false, agent: false };
      const sent = request({ ...target, headers: { host, ...headers } }).end(JSON.stringify(body));
      const [response, socket] = await Promise.race([once(sent, 'response'), once(sent, 'upgrade')]);
      socket?.destroy();
      return { status: response.statusCode, body: socket ? '' : await text(response) };
    },
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
