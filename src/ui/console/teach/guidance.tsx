import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Button } from '../components/button.js';
import { Panel } from '../components/panel.js';
import { Notice } from '../components/states.js';
import { Sentence } from '../tools/sentence.js';
import { OtherStepDialog } from './other-step.js';
import { OutcomeNotice, Refusal } from './outcome.js';
import { SignInDialog } from './sign-in.js';
import { Nearest, Things } from './things.js';
import type { Indication } from './types.js';
import { type DraftEditor, failedCheckOf, recordsOf } from './use-draft-editor.js';
import { plainly } from './wording.js';

function adviceOf({ draft, place, arrival }: DraftEditor): [title: string, advice: string] {
  const records = recordsOf(draft);
  const last = records.at(-1);
  if (place?.how === 'replace')
    return ['Replace a step', 'The page is as it is just before that step. Click the right element in it.'];
  if (place)
    return [
      'Add steps before this one',
      'The page is as it is just before that step. Click in it what is to be added.',
    ];
  if (arrival?.sign_in === 'form')
    return ['The site asks for a sign-in', 'WBT keeps the password encrypted, and signs in by itself for every run.'];
  if (draft.is_edit)
    return ['Change what you need', 'Replace or remove a step below, or click in the page to add one. Then publish.'];
  if (last?.is_write || last?.step.do === 'collect' || last?.step.do === 'download')
    return ['Is that the whole chore?', 'If it is, publish it. If not, click in the page what comes next.'];
  if (draft.wbt_type === 'getting_data')
    return [
      'Point at the page',
      'Click the links that lead to the data, then the value, list, table or file that you want.',
    ];
  return [
    'Point at the page',
    'Click the links that lead to the form, then each field that you fill in, and last the button that sends it.',
  ];
}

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
  const { arrival, draft, place, moveTo } = editor;
  if (!arrival || arrival.ok) return null;
  const failed = recordsOf(draft).find(({ step }) => step.id === failedCheckOf(arrival)?.step_id);
  return (
    <>
      <Refusal reply={arrival}>{failed && <p>If the value is at fault, change its example under Inputs.</p>}</Refusal>
      <div class="actions">
        {failed && (
          <Button tone="primary" onClick={() => moveTo({ how: 'replace', id: failed.step.id })}>
            Replace that step
          </Button>
        )}
        <Button onClick={() => moveTo(place)}>Try again</Button>
      </div>
    </>
  );
}

export function Guidance({
  editor,
  choose,
}: {
  editor: DraftEditor;
  choose(indication: Indication): void;
}): JSX.Element {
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
  const [title, advice] = adviceOf(editor);
  const isSaidTwice = failedCheckOf(arrival) && failedCheckOf(arrival)?.seen === failedCheckOf(outcome?.reply)?.seen;
  return (
    <div ref={top} class="teach-now" tabIndex={-1}>
      <Panel title={repair ? 'This step broke' : title} lead={advice}>
        {placed && (
          <p class="teach-quoted">
            <Sentence words={placed.words} />
          </p>
        )}
        {repair && <Notice tone="warning" title={plainly(repair.message)} />}
        {outcome && !isSaidTwice && <OutcomeNotice {...outcome} />}
        <Progress {...editor} />
        {!isBusy && <Stuck editor={editor} />}
        {isReady && place && arrival.after_unsent_submit && (
          <Notice tone="warning" title="This step needs the page after a submit">
            WBT does not send the form again to get there, so the page shown is the one before.
          </Notice>
        )}
        {isReady && repair && <Nearest draftId={draft.draft_id} summaries={repair.candidates} choose={choose} />}
        <div class="actions">
          {arrival?.sign_in && (
            <Button
              tone={arrival.sign_in === 'form' ? 'primary' : 'plain'}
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
