import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../components/button.js';
import { ConfirmButton } from '../components/dialog.js';
import { Icon, type IconName } from '../components/icon.js';
import { Panel } from '../components/panel.js';
import type { Tone } from '../components/states.js';
import { Sentence } from '../tools/sentence.js';
import { NewPageDialog } from './other-step.js';
import type { StepRecord } from './types.js';
import { type DraftEditor, failedCheckOf } from './use-draft-editor.js';

type StepState = StepRecord['test'] | 'failed';

const STEP_STATES: Record<StepState, [Tone, IconName, words: string]> = {
  passed: ['good', 'check', 'Passed'],
  skipped: ['warning', 'minus', 'Not tried for real'],
  untested: ['neutral', 'history', 'To be tested again'],
  failed: ['bad', 'alert', 'Failed'],
};

function failureOf({ draft, arrival, outcome }: DraftEditor, id: string): string | undefined {
  // A step that could not be added has the id of the one that it was to replace.
  const tests = outcome?.action === 'add_steps' ? [arrival] : [arrival, outcome?.reply];
  const failed = tests.map(failedCheckOf).find((check) => check?.step_id === id);
  return failed?.seen ?? (draft.repair?.step_id === id && !draft.is_changed ? draft.repair.message : undefined);
}

interface Props {
  editor: DraftEditor;
  record: StepRecord;
}

function StepActions({ editor, record: { step, words } }: Props): JSX.Element {
  const { isBusy, moveTo, apply, draft } = editor;
  const isFirst = draft.pages[0]?.steps[0]?.step.id === step.id;
  return (
    <div class="actions">
      <Button disabled={isBusy} onClick={() => moveTo({ how: 'replace', id: step.id })}>
        Replace
      </Button>
      {!isFirst && (
        <>
          <Button disabled={isBusy} onClick={() => moveTo({ how: 'before', id: step.id })}>
            Add before
          </Button>
          <ConfirmButton
            label="Remove"
            question="Remove this step?"
            disabled={isBusy}
            onConfirm={async () =>
              void apply('Removing the step', { action: 'add_steps', step_id: step.id, steps: [] })
            }
          >
            <Sentence words={words} />
          </ConfirmButton>
        </>
      )}
    </div>
  );
}

export function StepList({
  editor,
  records,
  isFixed,
}: {
  editor: DraftEditor;
  records: StepRecord[];
  isFixed?: boolean;
}): JSX.Element {
  return (
    <ol class="teach-steps">
      {records.map((record) => {
        const { step, words, test, inner, otherwise } = record;
        const failure = failureOf(editor, step.id);
        const stepState = failure ? 'failed' : test;
        const [tone, icon, said] = STEP_STATES[stepState];
        const seen = test === 'untested' ? undefined : editor.seen[step.id];
        return (
          <li key={step.id} data-test={stepState} aria-current={editor.place?.id === step.id ? 'step' : undefined}>
            <details name="step">
              <summary>
                <span class={`teach-mark ${tone}`} role="img" aria-label={said}>
                  <Icon name={icon} />
                </span>
                <span>
                  <Sentence words={words} />
                  {stepState !== 'passed' && <span class="hint">{failure ?? said}</span>}
                </span>
                <Icon name="forward" />
              </summary>
              <div class="stack">
                {!failure && <p class="hint">{seen || `${said}.`}</p>}
                {!isFixed && <StepActions editor={editor} record={record} />}
              </div>
            </details>
            {inner.length > 0 && <StepList editor={editor} records={inner} isFixed={isFixed} />}
            {otherwise.length > 0 && (
              <>
                <p class="hint">Otherwise:</p>
                <StepList editor={editor} records={otherwise} isFixed={isFixed} />
              </>
            )}
          </li>
        );
      })}
    </ol>
  );
}

export function StepsPanel({ editor }: { editor: DraftEditor }): JSX.Element {
  const [isNaming, setNaming] = useState(false);
  const { draft, isBusy, place } = editor;
  const aside = (
    <Button tone="quiet" icon="plus" disabled={isBusy || place !== undefined} onClick={() => setNaming(true)}>
      New page
    </Button>
  );
  return (
    <Panel title="Steps" aside={aside}>
      {draft.pages.map(({ name, steps }, index) => (
        <div key={index}>
          <h3 class="teach-page-name">{name}</h3>
          {steps.length > 0 ? (
            <StepList editor={editor} records={steps} />
          ) : (
            <p class="hint">The next steps go here.</p>
          )}
        </div>
      ))}
      {isNaming && <NewPageDialog editor={editor} onClose={() => setNaming(false)} />}
    </Panel>
  );
}
