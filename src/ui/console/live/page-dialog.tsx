import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { Button } from '../components/button.js';
import type { PageState } from '../server/types.js';
import type { Send } from './use-live-page.js';

/** The page's alert, confirm or prompt, which no picture shows. It is marked as the site's, so it cannot pass for ours. */
export function PageDialog({ dialog, send }: { dialog: NonNullable<PageState['dialog']>; send: Send }): JSX.Element {
  const form = useRef<HTMLFormElement>(null);
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => form.current?.querySelector<HTMLElement>('input, button')?.focus(), []);
  function accept(event: Event): void {
    event.preventDefault();
    send({ type: 'dialog', isAccepted: true, text: box.current?.value });
  }
  return (
    <div class="live-cover" role="alertdialog" aria-label="The site says">
      <form ref={form} class="card stack" onSubmit={accept}>
        <h2>The site says</h2>
        <p class="message">{dialog.message}</p>
        {dialog.type === 'prompt' && (
          <label class="field">
            Your answer
            <input ref={box} defaultValue={dialog.defaultValue} autocomplete="off" spellcheck={false} />
          </label>
        )}
        <div class="actions">
          <Button type="submit" tone="primary">
            OK
          </Button>
          {dialog.type !== 'alert' && (
            <Button onClick={() => send({ type: 'dialog', isAccepted: false })}>Cancel</Button>
          )}
        </div>
      </form>
    </div>
  );
}
