import type { JSX } from 'preact';
import { useId, useState } from 'preact/hooks';
import { CheckField, CheckList, Field, SelectField, TextField } from '../../components/fields.js';
import type { Input } from '../types.js';
import { valueInWords } from '../words.js';
import { hintFor, isOptional, labelFor } from './entries.js';

export interface ControlProps {
  input: Input;
  value: unknown;
  error?: string;
  onChange(value: unknown): void;
}

/** What the control itself cannot show: which day a date is, and that an empty value is sent and not left out. */
function readingOf({ input, value }: ControlProps): string {
  if (value === '' || (Array.isArray(value) && value.length === 0)) return 'The site’s field is emptied.';
  const day = input.type === 'date' && typeof value === 'string' ? new Date(`${value}T12:00`) : undefined;
  return day?.getTime() ? `${day.toLocaleDateString('en-GB', { dateStyle: 'full' })}.` : '';
}

function labelled(props: ControlProps): { label: string; hint?: string; error?: string } {
  const { input, error } = props;
  return { label: labelFor(input), hint: `${readingOf(props)} ${hintFor(input)}`.trim() || undefined, error };
}

/** A one-line box would drop the line breaks of a value, and hide the end of a long one from whoever approves it. */
export function TextControl(props: ControlProps): JSX.Element {
  const text = valueInWords(props.value);
  const lines = text.split('\n').reduce((sum, line) => sum + Math.max(1, Math.ceil(line.length / 60)), 0);
  return (
    <Field {...labelled(props)}>
      {(ties) => (
        <textarea
          {...ties}
          class="growing"
          rows={lines}
          value={text}
          onInput={(event) => props.onChange(event.currentTarget.value || null)}
        />
      )}
    </Field>
  );
}

export function SecretControl(props: ControlProps): JSX.Element {
  return (
    <TextField
      {...labelled(props)}
      type="password"
      autocomplete="new-password"
      value={valueInWords(props.value)}
      onChange={(text) => props.onChange(text || null)}
    />
  );
}

export function NumberControl(props: ControlProps): JSX.Element {
  return (
    <TextField
      {...labelled(props)}
      value={valueInWords(props.value)}
      onChange={(text) => props.onChange(text || null)}
    />
  );
}

export function MomentControl(props: ControlProps): JSX.Element {
  const kind: object =
    props.input.type === 'date' ? { type: 'date', max: '9999-12-31' } : { type: 'time', step: 'any' };
  return (
    <Field {...labelled(props)}>
      {(ties) => (
        <input
          {...ties}
          {...kind}
          value={valueInWords(props.value)}
          onInput={(event) => props.onChange(event.currentTarget.value || null)}
        />
      )}
    </Field>
  );
}

export function BooleanControl(props: ControlProps): JSX.Element {
  const { input, value, error, onChange } = props;
  if (!isOptional(input)) {
    const hint = error ? <span class="hint wrong">{error}</span> : labelled(props).hint;
    return <CheckField label={labelFor(input)} hint={hint} checked={value === true} onChange={onChange} />;
  }
  const options = [
    ['', 'Leave it as it is'],
    ['true', 'Yes'],
    ['false', 'No'],
  ] as const;
  const choose = (chosen: string): void => onChange(chosen ? chosen === 'true' : null);
  return <SelectField {...labelled(props)} value={String(value ?? '')} options={options} onChange={choose} />;
}

export function ChoiceControl(props: ControlProps): JSX.Element {
  const { input, value, onChange } = props;
  const chosen = valueInWords(value);
  const known = [...new Set([...(input.options ?? []), chosen])].filter(Boolean);
  const blank = input.default === undefined ? [['', isOptional(input) ? 'Leave it as it is' : 'Choose…'] as const] : [];
  const options = [...blank, ...known.map((option) => [option, option] as const)];
  return (
    <>
      <SelectField {...labelled(props)} value={chosen} options={options} onChange={(next) => onChange(next || null)} />
      <OtherChoice input={input} onChoose={onChange} />
    </>
  );
}

/** The site may offer more by now than it did when the tool was taught. */
function OtherChoice({ input, onChoose }: { input: Input; onChoose(text: string): void }): JSX.Element | null {
  if (!input.only_hints) return null;
  function add(box: HTMLInputElement): void {
    if (box.value.trim()) onChoose(box.value.trim());
    box.value = '';
  }
  return (
    <details>
      <summary>Not in the list?</summary>
      <Field label="Another that the site offers">
        {(ties) => <input {...ties} onChange={(event) => add(event.currentTarget)} />}
      </Field>
    </details>
  );
}

function listOf(value: unknown): string[] {
  return [value ?? []].flat().map(String);
}

export function ChoicesControl(props: ControlProps): JSX.Element {
  const { input, value, error, onChange } = props;
  const id = useId();
  const chosen = listOf(value);
  const options = [...new Set([...(input.options ?? []), ...chosen])];
  const note = error ?? labelled(props).hint;
  const choose = (next: string[]): void => onChange(next.length === 0 && isOptional(input) ? null : next);
  return (
    <fieldset class="stack" aria-describedby={note ? id : undefined} data-wrong={error ? '' : undefined}>
      <legend>{labelFor(input)}</legend>
      <div class="option-boxes">
        <CheckList options={options.map((option) => [option])} chosen={chosen} onChange={choose} />
      </div>
      <OtherChoice input={input} onChoose={(other) => choose([...new Set([...chosen, other])])} />
      {note && (
        <span id={id} class={error ? 'hint wrong' : 'hint'}>
          {note}
        </span>
      )}
    </fieldset>
  );
}

/** Several values, where the site's options are not known. */
export function LinesControl(props: ControlProps): JSX.Element {
  const linesOf = (text: string): string[] => text.split('\n').filter((line) => line.trim());
  const [typed, setTyped] = useState('');
  const held = listOf(props.value).join('\n');
  function change(text: unknown): void {
    setTyped(valueInWords(text));
    props.onChange(text === null && isOptional(props.input) ? null : linesOf(valueInWords(text)));
  }
  return <TextControl {...props} value={linesOf(typed).join('\n') === held ? typed : held} onChange={change} />;
}
