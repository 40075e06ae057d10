import { once } from 'node:events';
import { readFile, stat } from 'node:fs/promises';
import { connect } from 'node:net';
import { join } from 'node:path';
import { WebSocket } from 'ws';
import { type Deadline, TimedOut } from '../../base/deadline.js';
import { headline, WbtError } from '../../base/errors.js';
import { unlessClosed } from '../cdp.js';
import { usualFolders } from './profile-folders.js';
import type { Transport } from './transport.js';

const PORT_FILE = /^(\d{1,5})\r?\n(\/devtools\/browser[\w/-]*)\s*$/;
const SWITCH_ON = 'Open Chrome, turn on the switch at chrome://inspect/#remote-debugging, and try again.';

async function endpointIn(folder: string): Promise<{ url: string; writtenAt: number } | undefined> {
  const path = join(folder, 'DevToolsActivePort');
  const [text = '', file] = (await unlessClosed(Promise.all([readFile(path, 'utf8'), stat(path)]))) ?? [];
  const [, port, route] = PORT_FILE.exec(text) ?? [];
  const url = `ws://127.0.0.1:${port}${route}`;
  return file && route && URL.canParse(url) ? { url, writtenAt: file.mtimeMs } : undefined;
}

function transportOf(socket: WebSocket): Transport {
  const transport: Transport = {
    send: (message) => socket.send(JSON.stringify(message)),
    close: () => socket.terminate(),
  };
  socket.on('message', (data) => {
    try {
      transport.onmessage?.(JSON.parse(String(data)));
    } catch {
      socket.terminate();
    }
  });
  socket.on('close', () => transport.onclose?.());
  return transport;
}

/** Chrome leaves the handshake unanswered while it asks the person. Undefined when no Chrome is at that address. */
async function dial(url: string, deadline: Deadline): Promise<Transport | undefined> {
  const socket = new WebSocket(url, { perMessageDeflate: false });
  socket.on('error', () => socket.terminate());
  try {
    await deadline.race(once(socket, 'open'));
    return transportOf(socket);
  } catch (error) {
    socket.terminate();
    deadline.signal?.throwIfAborted();
    if (error instanceof TimedOut) {
      const next = 'Try again, and press Allow when Chrome asks "Allow remote debugging?".';
      throw new WbtError('browser_unavailable', 'Your Chrome asked whether to let WBT in, and nobody answered.', next);
    }
    if (!/\b403\b/.test(headline(error))) return undefined;
    const next =
      'Try again, and press Allow when Chrome asks. The switch at chrome://inspect/#remote-debugging must be on.';
    throw new WbtError('browser_unavailable', 'Your Chrome did not let WBT in.', next);
  }
}

/** The file outlives its Chrome, so the newest is the likeliest. */
async function endpointsIn(configuredFolder: string): Promise<string[]> {
  const found = await Promise.all((configuredFolder ? [configuredFolder] : usualFolders()).map(endpointIn));
  const endpoints = found.filter((endpoint) => endpoint !== undefined);
  return endpoints.sort((one, other) => other.writtenAt - one.writtenAt).map(({ url }) => url);
}

export async function isSwitchOn(configuredFolder: string): Promise<boolean> {
  const knocks = (await endpointsIn(configuredFolder)).map((url) => {
    const socket = connect(Number(new URL(url).port), '127.0.0.1');
    return unlessClosed(once(socket, 'connect')).finally(() => socket.destroy());
  });
  return (await Promise.all(knocks)).some(Boolean);
}

/** Connects through the switch at chrome://inspect, which serves a WebSocket and notes its address in a file. */
export async function connectThroughPort(configuredFolder: string, deadline: Deadline): Promise<Transport> {
  const endpoints = await endpointsIn(configuredFolder);
  for (const url of endpoints) {
    const transport = await dial(url, deadline);
    if (transport) return transport;
  }
  if (endpoints.length > 0) {
    throw new WbtError('browser_unavailable', 'Your Chrome is closed, or its remote debugging is off.', SWITCH_ON);
  }
  throw new WbtError(
    'browser_unavailable',
    `No Chrome with remote debugging turned on was found in ${configuredFolder || 'the usual folders'}.`,
    `${SWITCH_ON} If it is on, set own_chrome_folder to the folder above the "Profile Path" at chrome://version.`,
  );
}
