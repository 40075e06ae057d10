import type { JSX } from 'preact';
import { CheckField, TextField } from '../components/fields.js';
import { asName } from './name-input.js';
import type { Draft } from './types.js';

export type About = Pick<Draft, 'name' | 'description' | 'wbt_automation_mode'>;

interface Props {
  about: About;
  onChange(part: Partial<About>): void;
}

export function NameFields({ about, onChange }: Props): JSX.Element {
  return (
    <>
      <TextField
        label="Name"
        hint="What your assistant calls it, such as add_order."
        required
        value={about.name}
        onChange={(typed) => onChange({ name: asName(typed) })}
      />
      <TextField
        label="What it does"
        hint="Your assistant chooses the tool by this sentence."
        required
        value={about.description}
        onChange={(description) => onChange({ description })}
      />
    </>
  );
}

export function ModeField({ about, onChange }: Props): JSX.Element {
  return (
    <CheckField
      label="Ask me before each run"
      hint="An assistant's run then waits in the inbox until you approve it."
      checked={about.wbt_automation_mode === 'supervised'}
      onChange={(asks) => onChange({ wbt_automation_mode: asks ? 'supervised' : 'autonomous' })}
    />
  );
}
