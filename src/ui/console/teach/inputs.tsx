import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button, IconButton } from '../components/button.js';
import { Facts } from '../components/facts.js';
import { CheckField } from '../components/fields.js';
import { Panel } from '../components/panel.js';
import { goTo } from '../location.js';
import { valueInWords } from '../tools/words.js';
import { type About, ModeField, NameFields } from './about-fields.js';
import { Discard } from './discard.js';
import { ChangeDialog, type DialogProps } from './form.js';
import { asSent, InputDetails, InputExample, TYPE_WORDS, TypeField } from './input-fields.js';
import { NameField } from './name-input.js';
import { SignInDialog } from './sign-in.js';
import type { Input } from './types.js';
import type { DraftEditor } from './use-draft-editor.js';

/** An input, or one of those that each line of `rows` has. */
interface Entry {
  input: Input;
  rows?: Input;
}

export function exampleInWords({ example, default: fallback, inputs = [] }: Input): string {
  return valueInWords(example ?? fallback) || inputs.map(exampleInWords).filter(Boolean).join(', ');
}

function InputDialog({ entry: { input: first, rows }, ...dialog }: DialogProps & { entry: Entry }): JSX.Element {
  const [input, setInput] = useState(first);
  const [isConstant, setConstant] = useState(false);
  const inputs = rows?.inputs?.map((other) => (other.name === input.name ? input : other));
  const whole = rows ? { ...rows, inputs, example: undefined } : input;
  return (
    <ChangeDialog
      {...dialog}
      title={`The input “${first.name}”`}
      verb="Save"
      call={{
        action: 'set',
        inputs: [asSent(whole)],
        rename: input.name === first.name ? undefined : { [first.name]: input.name },
        constants: isConstant ? [input.name] : undefined,
      }}
    >
      {!rows && <NameField label="Name" value={input.name} onChange={(name) => setInput({ ...input, name })} />}
      <TypeField input={input} onChange={setInput} />
      <InputExample input={input} onChange={setInput} />
      {!rows && (
        <CheckField
          label="Always use the example"
          hint="It is then no input any more."
          checked={isConstant}
          onChange={setConstant}
        />
      )}
      {!isConstant && <InputDetails input={input} onChange={setInput} />}
    </ChangeDialog>
  );
}

export function InputsPanel({ editor }: { editor: DraftEditor }): JSX.Element | null {
  const [edited, edit] = useState<Entry>();
  const { inputs, unused } = editor.draft;
  const entries = inputs
    .filter(({ name }) => !unused.includes(name))
    .flatMap((input): Entry[] => input.inputs?.map((inner) => ({ input: inner, rows: input })) ?? [{ input }]);
  if (entries.length === 0) return null;
  return (
    <Panel title="Inputs" lead="What each run is given.">
      <ul class="teach-list">
        {entries.map((entry) => {
          const { input, rows } = entry;
          const name = rows ? `${input.name} in each of ${rows.name}` : input.name;
          const example = exampleInWords(input);
          const facts = [
            TYPE_WORDS[input.type],
            input.required === false && 'may be left out',
            example && `such as ${example}`,
          ];
          return (
            <li key={name}>
              <div>
                <strong>{name}</strong>
                <p class="hint">{facts.filter(Boolean).join(', ')}</p>
              </div>
              {input.type !== 'rows' && (
                <IconButton icon="edit" label={`Edit ${name}`} disabled={editor.isBusy} onClick={() => edit(entry)} />
              )}
            </li>
          );
        })}
      </ul>
      {edited && <InputDialog editor={editor} entry={edited} onClose={() => edit(undefined)} />}
    </Panel>
  );
}

function AboutDialog(dialog: DialogProps): JSX.Element {
  const { name, description, wbt_automation_mode } = dialog.editor.draft;
  const [about, setAbout] = useState<About>({ name, description, wbt_automation_mode });
  const onChange = (part: Partial<About>): void => setAbout({ ...about, ...part });
  return (
    <ChangeDialog {...dialog} title="About the tool" verb="Save" call={{ action: 'set', ...about }}>
      <NameFields about={about} onChange={onChange} />
      <ModeField about={about} onChange={onChange} />
    </ChangeDialog>
  );
}

export function AboutPanel({ editor }: { editor: DraftEditor }): JSX.Element {
  const [shown, show] = useState<'about' | 'sign_in'>();
  const { draft, isBusy } = editor;
  const close = (): void => show(undefined);
  const runs = draft.wbt_automation_mode === 'supervised' ? 'Wait for your approval' : 'Need no approval';
  return (
    <Panel title="About the tool" lead={draft.description}>
      <Facts
        facts={[
          ['Runs', runs],
          ['Account', draft.account ?? 'None'],
          ['Sites', draft.sites.join('\n')],
        ]}
      />
      <div class="actions">
        <Button icon="edit" disabled={isBusy} onClick={() => show('about')}>
          Change
        </Button>
        <Button disabled={isBusy} onClick={() => show('sign_in')}>
          {draft.account ? 'Use another account' : 'Use an account'}
        </Button>
        <Discard id={draft.draft_id} name={draft.name} onDone={() => goTo('/teach')} />
      </div>
      {shown === 'about' && <AboutDialog editor={editor} onClose={close} />}
      {shown === 'sign_in' && <SignInDialog editor={editor} onClose={close} />}
    </Panel>
  );
}
