import type { JSX } from 'preact';
import { CheckField, SelectField, TextField } from '../components/fields.js';
import { type Example, ExampleField, LinesField } from './example-field.js';
import type { Input } from './types.js';

export const TYPE_WORDS: Record<Input['type'], string> = {
  text: 'Text',
  number: 'Number',
  date: 'Date',
  time: 'Time',
  boolean: 'Yes or no',
  choice: 'One choice',
  choices: 'Several choices',
  file: 'File',
  rows: 'Lines',
};

const TYPES = Object.entries(TYPE_WORDS).filter(([type]) => type !== 'rows') as [Input['type'], string][];

interface Props {
  input: Input;
  onChange(input: Input): void;
}

function hasOptions(type: Input['type']): boolean {
  return type === 'choice' || type === 'choices';
}

/** A number is typed as text, and becomes one when the form is sent. */
export function asSent(input: Input): Input {
  const typed = (value: Example): Example =>
    input.type === 'number' && typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : value;
  return { ...input, example: typed(input.example), default: typed(input.default), inputs: input.inputs?.map(asSent) };
}

export function TypeField({ input, onChange }: Props): JSX.Element {
  function change(type: Input['type']): void {
    const staysText = typeof input.example === 'string' && ['text', 'number', 'choice'].includes(type);
    const options = hasOptions(type) ? input.options : undefined;
    onChange({ ...input, type, options, example: staysText ? input.example : undefined, default: undefined });
  }
  return <SelectField label="Type" value={input.type} options={TYPES} onChange={change} />;
}

export function InputExample({ input, onChange, offered }: Props & { offered?: string[] }): JSX.Element {
  return (
    <ExampleField
      key={input.type}
      label="Example"
      hint="What the test uses."
      type={input.type}
      options={input.options ?? offered}
      required={input.required !== false && input.default === undefined}
      value={input.example}
      onChange={(example) => onChange({ ...input, example })}
    />
  );
}

export function InputDetails({ input, onChange }: Props): JSX.Element {
  const { type, options } = input;
  const change = (part: Partial<Input>): void => onChange({ ...input, ...part });
  return (
    <>
      <TextField
        label="Description"
        value={input.description ?? ''}
        onChange={(text) => change({ description: text || undefined })}
      />
      {hasOptions(type) && (
        <LinesField
          label="Allowed choices"
          hint="One on each line. With none, whatever the site offers is allowed."
          lines={options ?? []}
          onChange={(lines) => change({ options: lines.length > 0 ? lines : undefined, only_hints: undefined })}
        />
      )}
      {hasOptions(type) && options && (
        <CheckField
          label="Also allow whatever else the site offers"
          checked={input.only_hints === true}
          onChange={(isOpen) => change({ only_hints: isOpen || undefined })}
        />
      )}
      <CheckField
        label="A run may leave it out"
        checked={input.required === false}
        onChange={(mayBeLeft) => change({ required: mayBeLeft ? false : undefined })}
      />
      <ExampleField
        key={type}
        label="Value when it is left out"
        type={type}
        options={options}
        value={input.default}
        onChange={(value) => change({ default: Array.isArray(value) && value.length === 0 ? undefined : value })}
      />
    </>
  );
}
