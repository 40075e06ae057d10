import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, readFileSync } from 'node:fs';
import { createSecureServer } from 'node:http2';
import { createServer as createHttpsServer } from 'node:https';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findBrowser } from '../../dist/browser/executable.js';
import { definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { startSite } from '../support/site.js';

const wbt = useWbt({ settings: { step_seconds: 1 } });
wbt.env.WBT_BROWSER = wbt.file(
  'browser',
  `#!/bin/sh\nexec "${await findBrowser(process.env.WBT_BROWSER ?? '')}" --ignore-certificate-errors "$@"\n`,
);
chmodSync(wbt.env.WBT_BROWSER, 0o755);
execFileSync(
  'openssl',
  'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem'.split(' '),
  { cwd: wbt.folder, stdio: 'ignore' },
);
const tls = { key: readFileSync(join(wbt.folder, 'key.pem')), cert: readFileSync(join(wbt.folder, 'cert.pem')) };

const SITES = {
  'HTTP/1.1': await useSite(startSite()),
  HTTPS: await useSite(startSite({}, { scheme: 'https', create: (listener) => createHttpsServer(tls, listener) })),
  'HTTP/2': await useSite(startSite({}, { scheme: 'https', create: (listener) => createSecureServer(tls, listener) })),
};
const FORM =
  '<form method="post" enctype="multipart/form-data"><label>File <input type="file" name="f"></label><button>Save</button></form>';
const IDLE_CONNECTIONS = '<script>for (let n = 0; n < 6; n += 1) fetch("/warm?" + n)</script>';
const BY_SCRIPT =
  '<script>onsubmit = (event) => { event.preventDefault(); fetch("", { method: "POST", body: new FormData(event.target) }) }</script>';
const dropping = ({ drop }) => void drop();

async function send(site, body, onPost) {
  const served = site.serve(body + IDLE_CONNECTIONS, onPost);
  const { status } = await wbt.tryOut(
    definitionOf('upload', [navigate(served.url), fill('File', wbt.file('a.txt', 'bytes')), submit('Save')]),
  );
  return { status, sent: served.sent() };
}

const once = { status: 'unknown', sent: [{ f: 'a.txt: bytes' }] };

describe.each(Object.keys(SITES))('over %s the browser does not resend a write, and leaves it as it is', (protocol) => {
  const site = SITES[protocol];

  test('when the connection drops under a form', async () => {
    expect(await send(site, FORM, dropping)).toEqual(once);
  });

  test("when it drops under a script's request", async () => {
    expect(await send(site, FORM + BY_SCRIPT, dropping)).toEqual(once);
  });

  test('when the site answers 408', async () => {
    expect(await send(site, FORM, ({ reply }) => reply(408, 'Too slow'))).toEqual(once);
  });

  test('when the page keeps a POST open, as a long poll', async () => {
    site.routes['POST /wait'] = () => undefined;
    const polling = '<script>fetch("/wait", { method: "POST" })</script>';
    expect(await send(site, FORM + polling, dropping)).toEqual(once);
  });

  test('when another request keeps a connection busy', async () => {
    site.routes['GET /events'] = () => undefined;
    expect(await send(site, `${FORM}<script>new EventSource("/events")</script>`, dropping)).toEqual(once);
  });
});

test("a page's WebSocket stays open through a write", async () => {
  const site = SITES['HTTP/1.1'];
  site.server.on('upgrade', ({ headers }, socket) => {
    const accept = createHash('sha1')
      .update(`${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`)
      .digest('base64');
    socket
      .on('error', () => undefined)
      .write(`HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`);
  });
  const script = `<p role="status" id="out"></p><script>const socket = new WebSocket('ws://' + location.host);
    socket.onopen = () => document.body.insertAdjacentHTML('beforeend', '<button>Save</button>');
    onclick = async () => { await fetch('', { method: 'POST' }); out.textContent = 'Saved, socket state ' + socket.readyState }</script>`;
  const { message } = await wbt.tryOut(definitionOf('live', [navigate(site.serve(script).url), submit('Save')]));
  expect(message).toBe('Saved, socket state 1');
});

test('without the relay the same drop is resent, which is what these tests guard against', async () => {
  await wbt.configure('network', 'system');
  expect((await send(SITES['HTTP/1.1'], FORM, dropping)).sent.length).toBeGreaterThan(1);
});

test.each([
  ['a form', FORM],
  [
    "a script's request",
    FORM + BY_SCRIPT.replace('})', '}).then(() => (document.body.innerHTML = "<p role=status>Saved</p>"))'),
  ],
])('without the relay, %s that was resent and then confirmed does not end as one clean write', async (_what, body) => {
  await wbt.configure('network', 'system');
  let attempts = 0;
  const failingOnce = ({ drop, redirect }) => {
    attempts += 1;
    if (attempts === 1) setTimeout(drop, 400);
    else redirect(SITES['HTTP/1.1'].serve('<p role="status">Saved</p>').path);
  };
  expect(await send(SITES['HTTP/1.1'], body, failingOnce)).toEqual({
    status: 'unknown',
    sent: [...once.sent, ...once.sent],
  });
  expect((await send(SITES['HTTP/1.1'], body)).status).toBe('succeeded');
});
