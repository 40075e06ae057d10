import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { Button, LinkButton } from '../components/button.js';
import { Page } from '../components/page.js';
import { Empty } from '../components/states.js';
import { LiveView } from '../live/live-view.js';
import { ChoicePanel } from './choice.js';
import { DemonstrationPanel } from './demonstration.js';
import { GuidancePanel } from './guidance.js';
import { AboutPanel, InputsPanel } from './inputs.js';
import { PendingRequest } from './pending-request.js';
import { ReadBackPanel, SubmissionsPanel } from './read-back.js';
import { SiteToolsPanel } from './site-tools.js';
import { StepsPanel } from './steps.js';
import type { Draft } from './types.js';
import { useChoosing } from './use-choosing.js';
import { type DraftEditor, useDraftEditor } from './use-draft-editor.js';

export const TEACH_HOME = { name: 'Teach', path: '/teach' };

function titleOf({ name, repair, is_edit }: Draft): string {
  if (repair) return `Repair ${name}`;
  return is_edit ? `Edit ${name}` : `Teach ${name}`;
}

function Published({ draft }: { draft: Draft }): JSX.Element {
  const actions = (
    <>
      <LinkButton tone="primary" icon="play" path={`/tools/${draft.name}`}>
        Go to the tool
      </LinkButton>
      {draft.repair && <LinkButton path={`/runs/${draft.repair.run_id}`}>See the run that broke</LinkButton>}
    </>
  );
  return (
    <Page title={titleOf(draft)} parent={TEACH_HOME}>
      <Empty icon="check" title={`${draft.name} is ${draft.repair ? 'repaired and ' : ''}published`} actions={actions}>
        You can run it from its page, and your assistant can call it by its name.
        {draft.repair && ' The run that broke has not been repeated.'}
        {draft.is_untested &&
          ' Not every step could be tried, so an assistant’s runs wait for your approval until one has succeeded.'}
      </Empty>
    </Page>
  );
}

function Finishing({ editor }: { editor: DraftEditor }): JSX.Element {
  const { draft, isBusy, apply } = editor;
  return (
    <>
      <Button icon="undo" disabled={isBusy || !draft.is_changed} onClick={() => apply('Undoing', { action: 'undo' })}>
        Undo
      </Button>
      <Button disabled={isBusy} onClick={() => apply('Testing every step, sending nothing', { action: 'test' })}>
        Test
      </Button>
      <Button
        tone="primary"
        disabled={isBusy || !draft.is_changed}
        onClick={() => apply('Publishing', { action: 'publish' })}
      >
        Publish
      </Button>
    </>
  );
}

export function DraftScreen({ first }: { first: Draft }): JSX.Element {
  const editor = useDraftEditor(first);
  const choosing = useChoosing(editor);
  const { draft, place, waiting, isBusy, arrival } = editor;
  const { choice, choose, clear, noteMove } = choosing;
  // What was offered fits one page and one place among the steps.
  useEffect(clear, [
    JSON.stringify([
      place,
      draft.pages.map(({ steps }) => steps.map(({ step }) => step)),
      draft.account,
      draft.origins,
    ]),
  ]);
  if (draft.is_published) return <Published draft={draft} />;
  const pointer = {
    isReady: !isBusy && arrival?.ok === true,
    chosen: choice?.hasMoved || isBusy ? undefined : choice?.found?.thing,
    onChoose: (at: { x: number; y: number }) => choose({ at }),
    onScroll: noteMove,
  };
  return (
    <Page title={titleOf(draft)} parent={TEACH_HOME} isWide actions={!waiting && <Finishing editor={editor} />}>
      {waiting && <PendingRequest key={waiting.requestId} {...waiting} />}
      <div class="teach" hidden={waiting !== undefined} data-busy={isBusy}>
        <div class="teach-page">
          {!draft.has_page && (
            <Empty icon="check" title="This tool has no page of its own">
              Its steps use other tools, which open theirs.
            </Empty>
          )}
          {!waiting && draft.has_page && (
            <LiveView id={draft.draft_id} pointer={pointer}>
              {!isBusy && <Button onClick={() => editor.moveTo(place)}>Open it again</Button>}
            </LiveView>
          )}
        </div>
        <div class="stack">
          {choice ? (
            <ChoicePanel key={choice.number} editor={editor} choice={choice} onClose={clear} />
          ) : (
            <GuidancePanel editor={editor} choose={choose} />
          )}
          {draft.has_page && <DemonstrationPanel editor={editor} />}
          <SiteToolsPanel editor={editor} />
          <ReadBackPanel editor={editor} />
          <StepsPanel editor={editor} />
          <InputsPanel editor={editor} />
          <SubmissionsPanel draft={draft} />
          <AboutPanel editor={editor} />
        </div>
      </div>
    </Page>
  );
}
