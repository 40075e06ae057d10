import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Button, IconButton } from '../components/button.js';
import { Panel } from '../components/panel.js';
import { ErrorNotice, Loading, Notice } from '../components/states.js';
import { Sentence } from '../tools/sentence.js';
import type { DialogProps } from './form.js';
import { Progress } from './guidance.js';
import { OfferForm } from './offer-form.js';
import { Refusal } from './outcome.js';
import { ShowFieldOffer } from './show-field.js';
import { usableOffers } from './step-form.js';
import { KIND_WORDS } from './things.js';
import type { CreatorCall, Found } from './types.js';
import type { Choice } from './use-choosing.js';
import type { DraftEditor } from './use-draft-editor.js';

interface Props {
  editor: DraftEditor;
  found: Found;
  /** Makes the calls, and shows here why they failed. */
  send(doing: string, ...calls: CreatorCall[]): void;
}

function Replacing(props: Props & { replacement: NonNullable<Found['replacement']> }): JSX.Element {
  const { editor, replacement, send } = props;
  const [isWhole, setWhole] = useState(false);
  if (isWhole) return <Offers {...props} />;
  const whole = (
    <Button tone="quiet" disabled={editor.isBusy} onClick={() => setWhole(true)}>
      Make a different step
    </Button>
  );
  if ('problem' in replacement) {
    return (
      <>
        <Notice tone="warning" title={replacement.problem} />
        <div class="actions">{whole}</div>
      </>
    );
  }
  const { step, words } = replacement;
  const call: CreatorCall = { action: 'add_steps', step_id: step.id, steps: [step], skip_submit: true };
  const isRepair = editor.draft.repair !== undefined;
  const isWrite = step.do === 'submit' || step.writes === true;
  return (
    <>
      <p class="teach-quoted">
        <Sentence words={words} />
      </p>
      <p class="hint">
        {isWrite ? 'WBT checks that it is there, and sends nothing.' : 'WBT tries this step on the site now.'}
      </p>
      <div class="actions">
        <Button
          tone="primary"
          disabled={editor.isBusy}
          onClick={() =>
            isRepair
              ? send('Testing the repair', call, { action: 'test' }, { action: 'publish' })
              : send('Trying the step', call)
          }
        >
          {isRepair ? 'Repair and publish' : 'Use it for this step'}
        </Button>
        {whole}
      </div>
    </>
  );
}

function Offers({ editor, found, send }: Props): JSX.Element {
  const { other_site, is_secret, thing } = found;
  const [first, ...others] = usableOffers(editor, found.offers);
  if (first) return <OfferForm editor={editor} offers={[first, ...others]} send={send} />;
  if (other_site) {
    const allow = (): void =>
      send('Opening the page again', { action: 'set', origins: [...editor.draft.origins, other_site] });
    return (
      <>
        <p>This part of the page comes from {other_site}. The tool can use it only if you allow that site too.</p>
        <div class="actions">
          <Button tone="primary" disabled={editor.isBusy} onClick={allow}>
            Allow this site
          </Button>
        </div>
      </>
    );
  }
  if (is_secret)
    return <p>A password is never part of a step. Close this and choose to sign in, so that WBT keeps it encrypted.</p>;
  return (
    <p>
      {thing ? 'WBT found no sure way to find this again.' : 'There is nothing at that spot.'} Try a field, a button, a
      link or some text.
    </p>
  );
}

/** What was pointed at, and what can be made of it. */
export function ChoicePanel({ editor, choice, onClose }: DialogProps & { choice: Choice }): JSX.Element {
  const { found, error } = choice;
  const [hasTried, setHasTried] = useState(false);
  const top = useRef<HTMLDivElement>(null);
  const refusal = hasTried && editor.outcome?.reply.ok === false ? editor.outcome.reply : undefined;
  useEffect(() => {
    top.current?.focus({ preventScroll: true });
    top.current?.scrollIntoView({ block: 'nearest' });
  }, [found, refusal]);
  async function send(doing: string, ...calls: CreatorCall[]): Promise<void> {
    setHasTried(true);
    await editor.apply(doing, ...calls);
  }
  const { thing, replacement } = found ?? {};
  const title = thing ? `${KIND_WORDS[thing.kind]}${thing.name && ` “${thing.name}”`}` : 'What you pointed at';
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: Escape does what the button inside does
    <div
      ref={top}
      class="teach-now"
      tabIndex={-1}
      onKeyDown={({ key, target }) => key === 'Escape' && !(target as Element).closest('dialog') && onClose()}
    >
      <Panel title={title} aside={<IconButton icon="close" label="Choose something else" onClick={onClose} />}>
        {!found && !error && <Loading label="Looking at it" />}
        <ErrorNotice error={error} />
        {refusal && <Refusal reply={refusal} />}
        {refusal && <ShowFieldOffer editor={editor} />}
        {found && replacement && <Replacing editor={editor} found={found} replacement={replacement} send={send} />}
        {found && !replacement && <Offers editor={editor} found={found} send={send} />}
        <Progress {...editor} />
      </Panel>
    </div>
  );
}
