import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { Button } from '../components/button.js';
import { Form } from '../components/form.js';
import { ErrorNotice } from '../components/states.js';
import { ask } from '../server/client.js';
import { useAction } from '../server/use-action.js';
import type { AnswerProps } from './decision.js';
import { Verdicts } from './verdicts.js';

export function CodeAnswer({ request, screenshot }: AnswerProps): JSX.Element {
  const box = useRef<HTMLInputElement>(null);
  const { isBusy, error, perform } = useAction();
  useEffect(() => box.current?.focus(), []);
  const send = (): unknown => perform(() => ask('wbt_answer', { request_id: request.id, code: box.current?.value }));
  return (
    <>
      <Form class="card stack" onSubmit={send}>
        <p class="message">{request.message}</p>
        <label class="field">
          Code
          <input
            ref={box}
            class="code-box"
            required
            autocomplete="one-time-code"
            autocapitalize="none"
            spellcheck={false}
          />
        </label>
        <ErrorNotice error={error} />
        <Verdicts request={request}>
          <Button type="submit" tone="primary" disabled={isBusy}>
            Send code
          </Button>
        </Verdicts>
      </Form>
      {screenshot && (
        <figure class="screenshot">
          <figcaption>What the site shows</figcaption>
          <img class="card" src={`data:image/jpeg;base64,${screenshot}`} alt="The page that asks for the code" />
        </figure>
      )}
    </>
  );
}
