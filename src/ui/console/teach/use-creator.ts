import { useEffect, useRef, useState } from 'preact/hooks';
import { ask } from '../server/client.js';
import type { CreatorCall, CreatorReply } from './types.js';

/** A request that a call waits on. */
export interface Waiting {
  requestId: string;
  onClosed(): void;
}

export interface Creator {
  waiting?: Waiting;
  /** Follows a call to its end, through whatever the owner is asked on the way. */
  call(args: CreatorCall, isFarEnough?: (reply: CreatorReply) => boolean): Promise<CreatorReply>;
}

export function useCreator(): Creator {
  const [waiting, setWaiting] = useState<Waiting>();
  const isShown = useRef(true);
  useEffect(
    () => () => {
      isShown.current = false;
    },
    [],
  );

  async function call(args: CreatorCall, isFarEnough?: (reply: CreatorReply) => boolean): Promise<CreatorReply> {
    let { body } = await ask('wbt_creator', args);
    while (isShown.current && (body.running || body.request) && !isFarEnough?.(body)) {
      const { request, draft_id } = body;
      if (request) await new Promise<void>((onClosed) => setWaiting({ requestId: request.id, onClosed }));
      setWaiting(undefined);
      ({ body } = await ask('wbt_creator', request ? args : { action: 'status', draft_id }));
    }
    return body;
  }
  return { waiting, call };
}
