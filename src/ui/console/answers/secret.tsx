import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { sealingForm } from '../../sealing-form/form.js';
import { Notice } from '../components/states.js';
import { ask } from '../server/client.js';
import type { AnswerProps } from './decision.js';
import { Verdicts } from './verdicts.js';

function SealingForm({ id, seal }: { id: string; seal: string }): JSX.Element {
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const onSealed = async (sealed: string): Promise<void> => {
      await ask('wbt_answer', { request_id: id, sealed });
    };
    place.current?.replaceChildren(sealingForm(seal, { button: 'Save', onSealed }));
  }, [id, seal]);
  return <div ref={place} />;
}

export function SecretAnswer({ request }: AnswerProps): JSX.Element {
  const { id, seal, command } = request;
  return (
    <div class="card stack">
      <p class="message">{request.message}</p>
      {seal ? (
        <SealingForm id={id} seal={seal} />
      ) : (
        <Notice tone="warning" title="The vault's key cannot be reached, so nothing can be sealed here.">
          <code>{command}</code> in a terminal says why.
        </Notice>
      )}
      <Verdicts request={request} />
    </div>
  );
}
