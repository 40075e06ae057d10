import type { JSX } from 'preact';
import { Button } from '../components/button.js';
import { Panel } from '../components/panel.js';
import { Notice } from '../components/states.js';
import type { DraftEditor } from './use-draft-editor.js';

export function DemonstrationPanel({ editor }: { editor: DraftEditor }): JSX.Element | null {
  const { draft, isBusy, apply } = editor;
  const { demonstration } = draft;
  if (!demonstration && draft.pages.flatMap(({ steps }) => steps).length > 1) return null;
  const lead = demonstration
    ? 'Doing it again with other values shows which of them vary.'
    : 'Do the chore in the page, and WBT works out the steps.';
  return (
    <Panel title={demonstration ? 'Your demonstration' : 'Or just do it once'} lead={lead}>
      {demonstration?.notes.map((note) => (
        <Notice key={note} tone="warning" title={note} />
      ))}
      {demonstration && (
        <details class="more">
          <summary>What WBT saw</summary>
          <ol class="teach-proposal">
            {demonstration.evidence.map((line) => (
              <li key={line}>{line}</li>
            ))}
          </ol>
        </details>
      )}
      <div class="actions">
        <Button disabled={isBusy} onClick={() => apply('Working out the steps', { action: 'demonstrate' })}>
          {demonstration ? 'Do it again' : 'Do it once'}
        </Button>
      </div>
    </Panel>
  );
}
