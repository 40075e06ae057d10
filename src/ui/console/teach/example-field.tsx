import type { JSX } from 'preact';
import { CheckList, Field, SelectField, TextField } from '../components/fields.js';
import type { Input } from './types.js';

export type Example = Input['example'];

interface Props {
  label: string;
  hint?: string;
  type: Input['type'];
  options?: string[];
  required?: boolean;
  value: Example;
  onChange(value: Example): void;
}

const MOST_BOXES = 25;

interface LinesProps extends Pick<Props, 'label' | 'hint'> {
  lines: string[];
  onChange(lines: string[]): void;
}

export function LinesField({ label, hint, lines, onChange }: LinesProps): JSX.Element {
  return (
    <Field label={label} hint={hint}>
      {(ties) => (
        <textarea
          {...ties}
          rows={3}
          defaultValue={lines.join('\n')}
          onInput={(event) => onChange(event.currentTarget.value.split('\n').flatMap((line) => line.trim() || []))}
        />
      )}
    </Field>
  );
}

function ChoicesField({ label, options = [], value, onChange }: Props): JSX.Element {
  const chosen = Array.isArray(value) ? value.map(String) : [];
  if (options.length === 0 || options.length > MOST_BOXES)
    return <LinesField label={label} hint="One choice on each line." lines={chosen} onChange={onChange} />;
  return (
    <fieldset class="stack">
      <legend>{label}</legend>
      <CheckList options={options.map((option) => [option])} chosen={chosen} onChange={onChange} />
    </fieldset>
  );
}

/** One value of an input's type. */
export function ExampleField(props: Props): JSX.Element {
  const { label, hint, type, options = [], required, value, onChange } = props;
  if (type === 'choices') return <ChoicesField {...props} />;
  const field = { label, hint, value: value === undefined ? '' : String(value) };
  if (type === 'boolean') {
    const answers = [
      ['', 'None'],
      ['true', 'Yes'],
      ['false', 'No'],
    ] as const;
    return (
      <SelectField {...field} options={answers} onChange={(said) => onChange(said ? said === 'true' : undefined)} />
    );
  }
  if (type === 'choice' && options.length > 0) {
    const answers = [['', 'None'] as const, ...options.map((option) => [option, option] as const)];
    return <SelectField {...field} options={answers} onChange={(said) => onChange(said || undefined)} />;
  }
  return (
    <TextField
      {...field}
      hint={type === 'file' ? 'The full path of a file on the computer that WBT runs on.' : hint}
      type={type === 'date' || type === 'time' ? type : 'text'}
      required={required}
      onChange={(typed) => onChange(typed || undefined)}
    />
  );
}
