import type { JSX } from 'preact';
import { Button } from './components/button.js';
import { Notice } from './components/states.js';
import { SharedValue, useShared } from './shared-value.js';

/** What the owner's last no has stopped. It outlasts the page, which can go with what was removed. */
const words = new SharedValue<string | undefined>(undefined);

export function tellStopped({ body }: { body: { message?: string } }): void {
  words.set(body.message);
}

export function StoppedNotice(): JSX.Element | null {
  const title = useShared(words);
  if (title === undefined) return null;
  return (
    <Notice tone="neutral" title={title}>
      <Button tone="quiet" onClick={() => words.set(undefined)}>
        Dismiss
      </Button>
    </Notice>
  );
}
