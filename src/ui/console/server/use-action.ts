import { useEffect, useRef, useState } from 'preact/hooks';
import { SharedValue } from '../shared-value.js';
import { asCallError, type CallError } from './client.js';

export interface Action {
  isBusy: boolean;
  error?: CallError;
  perform(work: () => Promise<unknown>): Promise<void>;
}

const actionsBegun = new SharedValue(0);

/**
 * The state of something that a button does. While it is under way, a second press does nothing. Its error stays until
 * the owner moves on, by changing a value or doing something else.
 */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'perform'>>({ isBusy: false });
  const isUnderWay = useRef(false);
  useEffect(() => {
    if (!state.error) return undefined;
    const dropError = (): void => setState(({ isBusy }) => ({ isBusy }));
    addEventListener('input', dropError);
    const stopListening = actionsBegun.listen(dropError);
    return () => {
      removeEventListener('input', dropError);
      stopListening();
    };
  }, [state.error]);
  async function perform(work: () => Promise<unknown>): Promise<void> {
    if (isUnderWay.current) return;
    isUnderWay.current = true;
    actionsBegun.set(actionsBegun.value + 1);
    setState({ isBusy: true });
    const error = await new Promise((resolve) => resolve(work())).then(() => undefined, asCallError);
    isUnderWay.current = false;
    setState({ isBusy: false, error });
  }
  return { ...state, perform };
}
