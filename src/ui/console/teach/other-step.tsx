import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { CheckField, SelectField, TextField } from '../components/fields.js';
import { ChangeDialog, type DialogProps } from './form.js';
import type { WrittenStep } from './types.js';
import { placing } from './use-draft-editor.js';

interface Kind {
  words: string;
  label: string;
  hint?: string;
  stepOf(text: string): WrittenStep;
}

const KINDS = {
  navigate: { words: 'Go to an address', label: 'Address', stepOf: (url) => ({ do: 'navigate', url }) },
  press: {
    words: 'Press a key',
    label: 'Key',
    hint: 'Such as Enter, Tab or Escape. It is pressed now, so it must not be one that saves.',
    stepOf: (key) => ({ do: 'press', key }),
  },
  wait: {
    words: 'Wait for some words',
    label: 'Words that the page will show',
    stepOf: (text) => ({ do: 'wait', text }),
  },
} satisfies Record<string, Kind>;

/** The steps that have nothing to point at. */
export function OtherStepDialog(dialog: DialogProps): JSX.Element {
  const [name, setName] = useState<keyof typeof KINDS>('navigate');
  const [text, setText] = useState('');
  const [searches, setSearches] = useState(false);
  const { label, hint, stepOf }: Kind = KINDS[name];
  const step = { ...stepOf(text), writes: name === 'press' && searches ? false : undefined };
  const options = Object.entries(KINDS).map(([key, { words }]) => [key as keyof typeof KINDS, words] as const);
  return (
    <ChangeDialog
      {...dialog}
      title="Add another kind of step"
      verb="Add and try"
      call={{ action: 'add_steps', steps: [step], ...placing(dialog.editor.place) }}
    >
      <SelectField label="Step" value={name} options={options} onChange={(chosen) => setName(chosen)} />
      <TextField label={label} hint={hint} required value={text} onChange={setText} />
      {name === 'press' && (
        <CheckField label="It sends a search, and saves nothing" checked={searches} onChange={setSearches} />
      )}
    </ChangeDialog>
  );
}

export function NewPageDialog(dialog: DialogProps): JSX.Element {
  const [name, setName] = useState('');
  const [description, setDescription] = useState('');
  return (
    <ChangeDialog
      {...dialog}
      title="New page"
      verb="Add the page"
      call={{ action: 'add_page', name, description: description || undefined }}
    >
      <p class="lead">
        Pages group the steps of a longer chore. Until the first page has sent or read something, this gives it its
        name.
      </p>
      <TextField label="Name of the page" required value={name} onChange={setName} />
      <TextField label="What happens on it" value={description} onChange={setDescription} />
    </ChangeDialog>
  );
}
