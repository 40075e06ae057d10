import type { JSX } from 'preact';
import { CheckField, TextField } from '../components/fields.js';
import { NameField } from './name-input.js';
import type { Draft } from './types.js';

export type About = Pick<Draft, 'name' | 'description' | 'wbt_automation_mode'>;

interface Props {
  about: About;
  onChange(part: Partial<About>): void;
}

export function NameFields({ about, onChange }: Props): JSX.Element {
  return (
    <>
      <NameField
        label="Name"
        hint="What your assistant calls it, such as add_order."
        value={about.name}
        onChange={(name) => onChange({ name })}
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
