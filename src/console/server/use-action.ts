import { useState } from 'preact/hooks';
import { asCallError, type CallError } from './client.js';

export interface Action {
  isBusy: boolean;
  error?: CallError;
  perform(work: () => Promise<unknown>): Promise<void>;
}

/** The state of something that a button does. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'perform'>>({ isBusy: false });
  async function perform(work: () => Promise<unknown>): Promise<void> {
    setState({ isBusy: true });
    const error = await work().then(() => undefined, asCallError);
    setState({ isBusy: false, error });
  }
  return { ...state, perform };
}
