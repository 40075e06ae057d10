import type { Greeting, Welcome } from '../../browser/extension/messages.js';
import type { Pairing, State } from './state.js';

const encoder = new TextEncoder();

function inHex(bytes: ArrayBuffer): string {
  return [...new Uint8Array(bytes)].map((byte) => byte.toString(16).padStart(2, '0')).join('');
}

async function proofOf(token: string, nonce: string): Promise<string> {
  const hash = inHex(await crypto.subtle.digest('SHA-256', encoder.encode(token)));
  const key = await crypto.subtle.importKey('raw', encoder.encode(hash), { name: 'HMAC', hash: 'SHA-256' }, false, [
    'sign',
  ]);
  return inHex(await crypto.subtle.sign('HMAC', key, encoder.encode(nonce)));
}

/** `onWelcome` is called before any later message of the socket can arrive. */
export function dial(
  { port, token }: Pairing,
  state: State,
  onWelcome: (socket: WebSocket, token?: string) => void,
): Promise<State['connection']> {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/api/extension`);
  const nonce = crypto.randomUUID();
  const send = (greeting: Greeting): void => socket.send(JSON.stringify(greeting));
  let failure: State['connection'] = 'no_server';
  let isProved = false;
  return new Promise((resolve) => {
    socket.onopen = () => send({ type: 'challenge', nonce });
    socket.onclose = () => resolve(failure);
    socket.onmessage = async ({ data }) => {
      const message: Welcome = JSON.parse(data);
      failure = 'unknown_here';
      if (isProved && message.type === 'welcome') {
        onWelcome(socket, message.token);
        return resolve('connected');
      }
      isProved = message.type === 'proofs' && message.proofs.includes(await proofOf(token, nonce));
      if (!isProved) return socket.close();
      const tabs = Object.keys(state.roles).map(Number);
      send({ type: 'credential', token, epoch: state.epoch, agent: navigator.userAgent, tabs });
    };
  });
}
