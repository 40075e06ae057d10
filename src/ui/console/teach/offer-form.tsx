import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../components/button.js';
import { Confirmation } from '../components/dialog.js';
import { Facts } from '../components/facts.js';
import { SelectField } from '../components/fields.js';
import { Form } from '../components/form.js';
import { Notice } from '../components/states.js';
import { labelOf } from '../tools/words.js';
import { exampleInWords } from './inputs.js';
import { MoreOptions } from './more-options.js';
import { DataFields, FillFields, LocatorFields, takenName } from './offer-fields.js';
import { callFor, formFor, type StepForm } from './step-form.js';
import type { CreatorCall, Draft, Offer } from './types.js';
import type { DraftEditor } from './use-draft-editor.js';

const USES: Record<Offer['use'], string> = {
  fill: 'A field to fill in',
  tick: 'This one box alone',
  line: 'A field of every line',
  add_line: 'The button that adds a line',
  click: 'A click',
  hover: 'A place to rest the pointer',
  submit: 'The submit button',
  download: 'A download',
  value: 'A value to read',
  list: 'A list to read',
  table: 'A table to read',
};

function RealTest({ draft, onSend, onClose }: { draft: Draft; onSend(): void; onClose(): void }): JSX.Element {
  const used = draft.inputs.filter(({ name }) => !draft.unused.includes(name));
  return (
    <Confirmation
      label="Send it for real"
      tone="primary"
      question="Send this form for real?"
      onConfirm={async () => onSend()}
      onClose={onClose}
    >
      <div class="stack">
        <p>The site saves it as if you had sent it yourself, and WBT cannot take that back. It is sent once.</p>
        <Facts facts={used.map((input) => [labelOf(input.name), exampleInWords(input) || undefined])} />
      </div>
    </Confirmation>
  );
}

interface Props {
  editor: DraftEditor;
  offers: [Offer, ...Offer[]];
  send(doing: string, call: CreatorCall): void;
}

export function OfferForm({ editor, offers, send }: Props): JSX.Element {
  const [form, setForm] = useState(() => formFor(editor, offers[0]));
  const [isAsking, setAsking] = useState(false);
  const { use, input, name } = form.offer;
  const parts = { editor, form, change: (part: Partial<StepForm>) => setForm({ ...form, ...part }) };
  const call = callFor(editor, form);
  const hasNoColumn = use === 'table' && !form.columns.some(({ isWanted }) => isWanted);
  const isBarred = editor.isBusy || hasNoColumn || takenName(editor, form) !== undefined;
  return (
    <>
      <Form onSubmit={() => (use === 'submit' ? setAsking(true) : send('Trying the step', call))}>
        <SelectField
          label="Add it as"
          value={use}
          options={offers.map((offer) => [offer.use, USES[offer.use]])}
          onChange={(chosen) => setForm(formFor(editor, offers.find((offer) => offer.use === chosen) ?? offers[0]))}
        />
        <LocatorFields {...parts} />
        {input && <FillFields key={use} {...parts} />}
        {name !== undefined && !input && <DataFields {...parts} />}
        {use === 'click' && (
          <p class="hint">
            WBT clicks it now, and in every run. Whatever saves something must be the submit button of a form tool
            instead.
          </p>
        )}
        {use === 'submit' && (
          <Notice tone="warning" title="Testing this really saves on the site">
            Use examples that you need entered anyway. Or add it without sending: runs then need your approval until one
            succeeds.
          </Notice>
        )}
        {use !== 'add_line' && <MoreOptions key={`more ${use}`} {...parts} />}
        <div class="actions">
          <Button type="submit" tone="primary" disabled={isBarred}>
            {use === 'submit' ? 'Send a real test' : 'Add and try'}
          </Button>
          {use === 'submit' && (
            <Button disabled={isBarred} onClick={() => send('Checking the form', { ...call, skip_submit: true })}>
              Add without sending
            </Button>
          )}
        </div>
      </Form>
      {isAsking && (
        <RealTest draft={editor.draft} onSend={() => send('Sending the form', call)} onClose={() => setAsking(false)} />
      )}
    </>
  );
}
