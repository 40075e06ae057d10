import type { JSX } from 'preact';
import { ConfirmButton } from '../components/dialog.js';
import { ask } from '../server/client.js';

export function Discard({ id, name, onDone }: { id: string; name: string; onDone(): void }): JSX.Element {
  return (
    <ConfirmButton
      label="Discard"
      name={`Discard the draft of ${name}`}
      question={`Discard the draft of ${name}?`}
      onConfirm={() => ask('wbt_creator', { action: 'discard', draft_id: id }).then(onDone)}
    >
      Its steps are lost. A published tool stays as it is, and so does whatever a test has sent to the site.
    </ConfirmButton>
  );
}
