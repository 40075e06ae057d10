import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../components/button.js';
import { TextField } from '../components/fields.js';
import { Actions } from '../components/states.js';
import { ask } from '../server/client.js';
import type { RequestView } from '../server/types.js';
import { useAction } from '../server/use-action.js';
import { ifWhole } from '../tools/form/inputs-form.js';

const NOTE_CHARACTERS = 2000;

interface Props {
  request: RequestView;
  /** The words on the button that approves, where a yes is an answer. */
  approval?: string;
  /** Where a yes has more to it than the word. */
  onApprove?(): Promise<unknown>;
  /** Whether a no can come with a reason. */
  takesNote?: boolean;
  children?: ComponentChildren;
}

export function Verdicts({ request, approval, onApprove, takesNote, children }: Props): JSX.Element {
  const { isBusy, error, perform } = useAction();
  const [reason, setReason] = useState('');
  const request_id = request.id;
  const note = reason.trim().slice(0, NOTE_CHARACTERS) || undefined;
  const approve = onApprove ?? (() => ask('wbt_answer', { request_id, decision: 'approve' }));
  const reject = (): Promise<unknown> => ask('wbt_answer', { request_id, decision: 'reject', note });
  return (
    <>
      <Actions error={error}>
        {approval && (
          <Button tone="primary" disabled={isBusy} onClick={ifWhole(() => perform(approve))}>
            {approval}
          </Button>
        )}
        {children}
        <Button tone="danger" disabled={isBusy} onClick={() => perform(reject)}>
          Reject
        </Button>
      </Actions>
      {takesNote && (
        <details class="more">
          <summary>Say why not</summary>
          <TextField
            label="Your reason"
            hint="It goes to the assistant when you press Reject."
            value={reason}
            onChange={setReason}
          />
        </details>
      )}
    </>
  );
}
