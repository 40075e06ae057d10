import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

export function page(body, { lang = 'en', title = 'Test site' } = {}) {
  return `<!doctype html><html lang="${lang}"><meta charset="utf-8"><title>${title}</title><body>${body}`;
}

async function fieldsOf(request, body) {
  const type = request.headers['content-type'] ?? '';
  if (type.includes('json')) return JSON.parse(body.toString());
  if (!/form/.test(type)) return {};
  const fields = {};
  for (const [name, value] of await new Response(body, { headers: { 'content-type': type } }).formData()) {
    const plain = typeof value === 'string' ? value : `${value.name}: ${await value.text()}`;
    fields[name] = name in fields ? [fields[name], plain].flat() : plain;
  }
  return fields;
}

/**
 * A site on loopback that notes all that it receives. `routes` maps "METHOD /path" to HTML or to a function, which
 * gets the request and may return HTML. A POST with no route is confirmed.
 */
export async function startSite(routes = {}, { create = createServer, scheme = 'http' } = {}) {
  const received = [];
  const sockets = new Set();
  const server = create(async (request, response) => {
    const url = new URL(request.url, 'http://site');
    const body = await buffer(request).catch(() => undefined);
    if (!body) return;
    const reply = (status, html, headers) => {
      response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(html);
    };
    const seen = {
      method: request.method,
      path: url.pathname,
      query: url.searchParams,
      headers: request.headers,
      body: body.toString(),
      fields: await fieldsOf(request, body),
    };
    received.push(seen);
    const confirmation = request.method === 'POST' ? page('<p role="status">Saved. Thank you.</p>') : undefined;
    const route = routes[`${request.method} ${url.pathname}`] ?? confirmation;
    if (route === undefined) return reply(404, page('<h1>Not found</h1>'));
    const redirect = (location, headers) => reply(303, '', { location, ...headers });
    const drop = () =>
      request.stream?.session ? [...sockets].map((socket) => socket.destroy()) : request.socket.destroy();
    const isAwaited = () => !request.socket.destroyed;
    const html = typeof route === 'function' ? await route({ ...seen, reply, redirect, drop, isAwaited }) : route;
    if (typeof html === 'string') reply(200, html);
  });
  server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const origin = `${scheme}://127.0.0.1:${port}`;
  let pages = 0;
  return {
    origin,
    port,
    server,
    routes,
    received,
    openConnections: () => sockets.size,
    posts: (path) => received.filter((request) => request.method === 'POST' && (!path || request.path === path)),
    /** Serves a page under a new path, and what answers its form. */
    serve(body, onPost, options) {
      pages += 1;
      const path = `/page-${pages}`;
      routes[`GET ${path}`] = typeof body === 'string' ? page(body, options) : body;
      routes[`POST ${path}`] = onPost;
      return { url: origin + path, path, sent: () => this.posts(path).map(({ fields }) => fields) };
    },
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
