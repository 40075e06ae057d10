import { useCallback, useEffect, useRef, useState } from 'preact/hooks';
import { type LastingSocket, openSocket } from '../server/socket.js';
import type { PageState, Report, WatcherMessage } from '../server/types.js';

export type Send = (message: WatcherMessage) => void;

export type Outlined = NonNullable<Extract<Report, { type: 'outline' }>['thing']>;

export interface LivePage {
  phase: 'connecting' | 'live' | 'ended';
  state?: PageState;
  /** What lies under the pointer, on a page that is pointed at. */
  outlined?: Outlined;
  send: Send;
}

/** Follows the page that is shown under `id`, and hands each picture to `draw`. */
export function useLivePage(id: string, draw: (picture: ImageBitmap) => void): LivePage {
  const [phase, setPhase] = useState<LivePage['phase']>('connecting');
  const [state, setState] = useState<PageState>();
  const [outlined, setOutlined] = useState<Outlined>();
  const socket = useRef<LastingSocket | undefined>(undefined);
  const send = useCallback<Send>((message) => socket.current?.send(message), []);

  useEffect(() => {
    let hasEnded = false;
    async function show(jpeg: Blob): Promise<void> {
      try {
        const picture = await createImageBitmap(jpeg);
        draw(picture);
        picture.close();
        if (!hasEnded) setPhase('live');
      } finally {
        send({ type: 'drawn' });
      }
    }
    function hear(report: Report): void {
      hasEnded = report.type === 'ended';
      if (report.type === 'state') setState(report);
      else if (report.type === 'outline') setOutlined(report.thing);
      else setPhase('ended');
    }
    // It goes on trying after the end, since a draft's page comes back under the same id.
    socket.current = openSocket(`/api/watch/${id}`, {
      onMessage: (data) => (typeof data === 'string' ? hear(JSON.parse(data)) : show(data)),
      onBreak: () => setPhase(hasEnded ? 'ended' : 'connecting'),
    });
    return socket.current.close;
  }, [id, draw, send]);

  return { phase, state, outlined, send };
}
