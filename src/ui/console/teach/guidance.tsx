import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Button } from '../components/button.js';
import { Panel } from '../components/panel.js';
import { Notice } from '../components/states.js';
import { Sentence } from '../tools/sentence.js';
import { OtherStepDialog } from './other-step.js';
import { OutcomeNotice, Refusal } from './outcome.js';
import { ShowFieldOffer } from './show-field.js';
import { SignInDialog } from './sign-in.js';
import { Nearest, Things } from './things.js';
import type { Choosing } from './use-choosing.js';
import { type DraftEditor, failedCheckOf, recordsOf } from './use-draft-editor.js';
import { headingOf } from './wording.js';

export function Progress({ doing }: DraftEditor): JSX.Element | null {
  if (!doing) return null;
  return (
    <p class="teach-progress" role="status">
      {doing}…
    </p>
  );
}

/** Why the page could not be brought to where the next step goes. */
function Stuck({ editor }: { editor: DraftEditor }): JSX.Element | null {
  const { arrival, place, moveTo } = editor;
  if (!arrival || arrival.ok) return null;
  const { moves = [], step_id } = arrival.guidance ?? {};
  return (
    <>
      <Refusal reply={arrival}>
        {moves.includes('change_example') && <p>If the value is at fault, change its example under Inputs.</p>}
      </Refusal>
      <div class="actions">
        {moves.includes('replace_step') && step_id && (
          <Button tone="primary" onClick={() => moveTo({ how: 'replace', id: step_id })}>
            Replace that step
          </Button>
        )}
        <Button onClick={() => moveTo(place)}>Try again</Button>
      </div>
    </>
  );
}

export function GuidancePanel({ editor, choose }: { editor: DraftEditor; choose: Choosing['choose'] }): JSX.Element {
  const { draft, place, arrival, outcome, isBusy } = editor;
  const [shown, show] = useState<'things' | 'sign_in' | 'other'>();
  const top = useRef<HTMLDivElement>(null);
  // The control that had the focus has gone with the form that it was in.
  useEffect(() => {
    if (document.activeElement === document.body) top.current?.focus({ preventScroll: true });
  }, []);
  useEffect(() => {
    if (outcome || place) top.current?.scrollIntoView({ block: 'nearest' });
  }, [outcome, place]);
  const close = (): void => show(undefined);
  const isReady = !isBusy && arrival?.ok === true;
  const placed = recordsOf(draft).find(({ step }) => step.id === place?.id);
  const repair =
    place?.how === 'replace' && draft.repair?.step_id === place.id && !draft.is_changed ? draft.repair : undefined;
  const [title, advice] = headingOf(draft, place, arrival?.guidance);
  const isSaidTwice = failedCheckOf(arrival) && failedCheckOf(arrival)?.seen === failedCheckOf(outcome?.reply)?.seen;
  return (
    <div ref={top} class="teach-now" tabIndex={-1}>
      <Panel title={repair ? 'This step broke' : title} lead={advice}>
        {placed && (
          <p class="teach-quoted">
            <Sentence words={placed.words} />
          </p>
        )}
        {repair && <Notice tone="warning" title={repair.message} />}
        {outcome && !isSaidTwice && <OutcomeNotice {...outcome} draft={draft} />}
        <ShowFieldOffer editor={editor} />
        <Progress {...editor} />
        {!isBusy && <Stuck editor={editor} />}
        {isReady && place && arrival.after_unsent_submit && (
          <Notice tone="warning" title="This step needs the page after a submit">
            WBT does not send the form again to get there, so the page shown is the one before.
          </Notice>
        )}
        {isReady && repair && <Nearest draftId={draft.draft_id} summaries={repair.candidates} choose={choose} />}
        <div class="actions">
          {arrival?.guidance?.moves.includes('sign_in') && (
            <Button
              tone={arrival.guidance.code === 'sign_in_needed' ? 'primary' : 'plain'}
              icon="lock"
              disabled={isBusy}
              onClick={() => show('sign_in')}
            >
              Sign in
            </Button>
          )}
          <Button
            disabled={!isReady}
            aria-expanded={shown === 'things'}
            onClick={() => show(shown === 'things' ? undefined : 'things')}
          >
            Choose from a list
          </Button>
          <Button disabled={isBusy} onClick={() => show('other')}>
            Other step
          </Button>
          {place && (
            <Button tone="quiet" disabled={isBusy} onClick={() => editor.moveTo(undefined)}>
              Go to the end
            </Button>
          )}
        </div>
        {isReady && shown === 'things' && <Things draftId={draft.draft_id} choose={choose} />}
      </Panel>
      {shown === 'sign_in' && <SignInDialog editor={editor} onClose={close} />}
      {shown === 'other' && <OtherStepDialog editor={editor} onClose={close} />}
    </div>
  );
}
