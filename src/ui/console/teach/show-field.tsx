import type { JSX } from 'preact';
import { Button } from '../components/button.js';
import type { DraftEditor } from './use-draft-editor.js';

/** After a field that could not be filled. */
export function ShowFieldOffer({ editor }: { editor: DraftEditor }): JSX.Element | null {
  const { call, reply } = editor.outcome ?? {};
  if (call?.steps?.length !== 1 || !reply?.guidance?.moves.includes('show_field')) return null;
  return (
    <div class="actions">
      <Button
        tone="primary"
        disabled={editor.isBusy}
        onClick={() => editor.apply('Learning the field', { ...call, action: 'show_field' })}
      >
        Show me once
      </Button>
      <span class="hint">You fill in this one field by hand, and WBT learns how.</span>
    </div>
  );
}
