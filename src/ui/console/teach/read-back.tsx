import type { JSX } from 'preact';
import { Button } from '../components/button.js';
import { ConfirmButton } from '../components/dialog.js';
import { Panel } from '../components/panel.js';
import { Sentence } from '../tools/sentence.js';
import { StepList } from './steps.js';
import type { Draft } from './types.js';
import type { DraftEditor } from './use-draft-editor.js';

export function ReadBackPanel({ editor }: { editor: DraftEditor }): JSX.Element | null {
  const { draft, isBusy, apply } = editor;
  const { verify, proposed_verify: proposed } = draft;
  if (verify.length > 0) {
    return (
      <Panel title="Read-back" lead="After saving, every run looks for the record in this way.">
        <StepList editor={editor} records={verify} isFixed />
        <div class="actions">
          <ConfirmButton
            label="Remove the read-back"
            question="Do without the read-back?"
            disabled={isBusy}
            onConfirm={async () => void apply('Removing the read-back', { action: 'set', verify: [] })}
          >
            A run then has only the site's own word that it saved.
          </ConfirmButton>
        </div>
      </Panel>
    );
  }
  if (!proposed) return null;
  return (
    <Panel
      title="Prove every save?"
      lead="WBT found the test's record in this way. Every run can do the same, to be sure that it saved."
    >
      <ol class="teach-proposal">
        {proposed.map(({ words }) => (
          <li key={words}>
            <Sentence words={words} />
          </li>
        ))}
      </ol>
      <div class="actions">
        <Button
          tone="primary"
          disabled={isBusy}
          onClick={() => apply('Trying the read-back', { action: 'set', verify: proposed.map(({ step }) => step) })}
        >
          Use this read-back
        </Button>
      </div>
    </Panel>
  );
}

const FATES = { yes: 'Saved on the site', no: 'Nothing was saved', maybe: 'May have been saved' };

export function SubmissionsPanel({ draft }: { draft: Draft }): JSX.Element | null {
  if (draft.submissions.length === 0) return null;
  return (
    <Panel title="Test submissions">
      <ul class="teach-list">
        {draft.submissions.map(({ run_id, written, message }) => (
          <li key={run_id}>
            <div>
              <a href={`#/runs/${run_id}`}>{FATES[written]}</a>
              <p class="hint">
                {message}
                {written === 'maybe' &&
                  ' These values are not sent again. Look at the site, then open this run and say what you found.'}
              </p>
            </div>
          </li>
        ))}
      </ul>
      {draft.success && <p>{draft.success} Publishing accepts that.</p>}
    </Panel>
  );
}
