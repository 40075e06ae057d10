import { useRef, useState } from 'preact/hooks';
import { asCallError, type CallError } from './client.js';

export interface Action {
  isBusy: boolean;
  error?: CallError;
  perform(work: () => Promise<unknown>): Promise<void>;
}

/** The state of something that a button does. While it is under way, a second press does nothing. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'perform'>>({ isBusy: false });
  const isUnderWay = useRef(false);
  async function perform(work: () => Promise<unknown>): Promise<void> {
    if (isUnderWay.current) return;
    isUnderWay.current = true;
    setState({ isBusy: true });
    const error = await new Promise((resolve) => resolve(work())).then(() => undefined, asCallError);
    isUnderWay.current = false;
    setState({ isBusy: false, error });
  }
  return { ...state, perform };
}
