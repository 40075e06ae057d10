import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { FormDialog } from '../components/dialog.js';
import { Refusal } from './outcome.js';
import type { CreatorCall } from './types.js';
import type { DraftEditor } from './use-draft-editor.js';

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
    <FormDialog title={title} verb={isBusy ? 'Working…' : verb} disabled={isBusy} onSubmit={save} onClose={onClose}>
      {children}
      {hasTried && outcome?.reply.ok === false && <Refusal reply={outcome.reply} />}
    </FormDialog>
  );
}
