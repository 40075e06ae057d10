import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../components/button.js';
import { Dialog } from '../components/dialog.js';
import { Refusal } from './outcome.js';
import type { CreatorCall } from './types.js';
import type { DraftEditor } from './use-draft-editor.js';

export function Form({ onSubmit, children }: { onSubmit(): void; children: ComponentChildren }): JSX.Element {
  function submit(event: Event): void {
    event.preventDefault();
    onSubmit();
  }
  return (
    <form class="stack" onSubmit={submit}>
      {children}
    </form>
  );
}

export interface DialogProps {
  editor: DraftEditor;
  onClose(): void;
}

interface Props extends DialogProps {
  title: string;
  verb: string;
  call: CreatorCall;
  children: ComponentChildren;
}

/** A dialog that makes one change to the draft, and stays open with the reason if that fails. */
export function ChangeDialog({ editor, onClose, title, verb, call, children }: Props): JSX.Element | null {
  const [hasTried, setHasTried] = useState(false);
  const { outcome, isBusy, waiting } = editor;
  async function save(): Promise<void> {
    setHasTried(true);
    if (await editor.apply('Trying it', call)) onClose();
  }
  // A dialog would lie over the request.
  if (waiting) return null;
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={save}>
        {children}
        {hasTried && outcome?.reply.ok === false && <Refusal reply={outcome.reply} />}
        <div class="actions end">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" tone="primary" disabled={isBusy}>
            {isBusy ? 'Working…' : verb}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
