import { useEffect, useRef, useState } from 'preact/hooks';
import { ask } from '../server/client.js';
import { type Action, useAction } from '../server/use-action.js';

export interface SigningIn extends Omit<Action, 'perform'> {
  /** Where it arrived. */
  message?: string;
  isInWindow: boolean;
  begin(isByHand: boolean): void;
}

/** Starts a sign-in and follows it to its end. It goes on in the server when the page is left. */
export function useSignIn(name: string, signedInAt: string | undefined): SigningIn {
  const signedInBefore = useRef(signedInAt);
  const { isBusy, error, perform } = useAction();
  const [progress, setProgress] = useState<{ message?: string; in_window?: boolean }>({});
  const isShown = useRef(true);
  useEffect(
    () => () => {
      isShown.current = false;
    },
    [],
  );
  async function follow(by_hand: boolean): Promise<void> {
    signedInBefore.current = signedInAt;
    setProgress({});
    let { body } = await ask('account_login', { name, by_hand });
    let known_request: string | undefined;
    while (!body.done && isShown.current) {
      setProgress(body);
      known_request = body.request?.id ?? known_request;
      ({ body } = await ask('account_login', { name, follow: true, known_request }));
    }
    setProgress(body);
  }
  return {
    isBusy,
    // A run may have signed in since.
    error: signedInAt === signedInBefore.current ? error : undefined,
    message: progress.message,
    isInWindow: isBusy && progress.in_window === true,
    begin: (isByHand) => perform(() => follow(isByHand)),
  };
}
