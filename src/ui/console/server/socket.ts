import { token } from './credential.js';

export interface SocketEvents {
  onOpen?(): void;
  onMessage(data: string | Blob): void;
  onBreak(): void;
}

export interface LastingSocket {
  /** What is sent while the connection is down is dropped. */
  send(message: object): void;
  close(): void;
}

const FIRST_RETRY_MS = 300;
const LAST_RETRY_MS = 5000;

/** A WebSocket to the server that connects again until it is closed. */
export function openSocket(path: string, events: SocketEvents): LastingSocket {
  let socket: WebSocket;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let retryMs = FIRST_RETRY_MS;

  function connect(): void {
    socket = new WebSocket(location.origin.replace(/^http/, 'ws') + path, ['wbt', token.value ?? 'none']);
    socket.onopen = () => {
      retryMs = FIRST_RETRY_MS;
      events.onOpen?.();
    };
    socket.onmessage = ({ data }) => events.onMessage(data);
    socket.onclose = () => {
      timer = setTimeout(connect, retryMs);
      retryMs = Math.min(retryMs * 2, LAST_RETRY_MS);
      events.onBreak();
    };
  }

  connect();
  return {
    send(message) {
      if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
    },
    close() {
      clearTimeout(timer);
      socket.onclose = null;
      socket.onmessage = null;
      socket.close();
    },
  };
}
