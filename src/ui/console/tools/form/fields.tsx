import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Button, IconButton } from '../../components/button.js';
import { type Entries, entryNamed, type FieldError, type Input, isEntries } from '../types.js';
import { counted, labelOf } from '../words.js';
import {
  BooleanControl,
  ChoiceControl,
  ChoicesControl,
  type ControlProps,
  LinesControl,
  MomentControl,
  NumberControl,
  SecretControl,
  TextControl,
} from './controls.js';
import { completed, hintFor, isOptional, labelFor } from './entries.js';
import { FileControl } from './file-control.js';

const ROWS_AT_FIRST = 25;

export interface FieldsProps {
  inputs: readonly Input[];
  values: Entries;
  errors: readonly FieldError[];
  onChange(name: string, value: unknown): void;
  /** Stands under a field. */
  remarkOn?(input: Input): ComponentChildren;
}

function controlFor({ type, options, secret }: Input): (props: ControlProps) => JSX.Element {
  if (secret) return SecretControl;
  if (type === 'choices') return options ? ChoicesControl : LinesControl;
  if (type === 'boolean') return BooleanControl;
  if (type === 'date' || type === 'time') return MomentControl;
  if (type === 'file') return FileControl;
  if (type === 'number') return NumberControl;
  return options ? ChoiceControl : TextControl;
}

/** The errors of one row, such as `lines[2].price`, by their names in that row. */
function errorsUnder(prefix: string, errors: readonly FieldError[]): FieldError[] {
  return errors.flatMap(({ field, message }) =>
    field?.startsWith(prefix) ? { field: field.slice(prefix.length), message } : [],
  );
}

function RowsControl({
  input,
  value,
  error,
  errors,
  onChange,
}: ControlProps & Pick<FieldsProps, 'errors'>): JSX.Element {
  const { name, inputs = [] } = input;
  const rows = Array.isArray(value) ? value.filter(isEntries) : [];
  const [room, setRoom] = useState(ROWS_AT_FIRST);
  const list = useRef<HTMLFieldSetElement>(null);
  const wantsFocus = useRef<string | undefined>(undefined);
  useLayoutEffect(() => {
    if (wantsFocus.current) list.current?.querySelector<HTMLElement>(wantsFocus.current)?.focus();
    wantsFocus.current = undefined;
  });
  const lastWrong = Math.max(0, ...errorsUnder(`${name}[`, errors).map(({ field = '' }) => Number.parseInt(field, 10)));
  if (lastWrong >= room) setRoom(lastWrong + 1);
  function add(): void {
    wantsFocus.current = ':scope > .form-row:last-of-type .input-fields :is(input, select, textarea)';
    setRoom(Math.max(room, rows.length + 1));
    onChange([...rows, completed(inputs, {})]);
  }
  function remove(index: number): void {
    wantsFocus.current = ':scope > .actions > button:last-child';
    onChange(rows.length === 1 && isOptional(input) ? null : rows.toSpliced(index, 1));
  }
  return (
    <fieldset ref={list} class="stack" data-wrong={error ? '' : undefined}>
      <legend>{labelFor(input)}</legend>
      {(error ?? hintFor(input)) && <span class={error ? 'hint wrong' : 'hint'}>{error ?? hintFor(input)}</span>}
      {rows.slice(0, room).map((row, index) => (
        <fieldset key={index} class="form-row" aria-label={`${labelOf(name)}, row ${index + 1}`}>
          <div class="spread">
            <span class="hint">Row {index + 1}</span>
            <IconButton
              icon="trash"
              label={`Remove row ${index + 1}`}
              onClick={({ detail: clicks }) => clicks < 2 && remove(index)}
            />
          </div>
          <Fields
            inputs={inputs}
            values={row}
            errors={errorsUnder(`${name}[${index}].`, errors)}
            onChange={(part, entry) => onChange(rows.with(index, { ...row, [part]: entry }))}
          />
        </fieldset>
      ))}
      <div class="actions">
        {rows.length > room && (
          <Button onClick={() => setRoom(room * 4)}>Show more ({counted(rows.length - room, 'further row')})</Button>
        )}
        <Button icon="plus" onClick={add}>
          Add a row
        </Button>
      </div>
    </fieldset>
  );
}

export function Fields({ inputs, values, errors, onChange, remarkOn }: FieldsProps): JSX.Element {
  return (
    <div class="input-fields">
      {inputs.map((input) => {
        const own = errors.filter(({ field }) => field === input.name);
        const Control = controlFor(input);
        const props = {
          input,
          value: entryNamed(values, input.name),
          error: own.map(({ message, missing }) => (missing ? 'This is required.' : message)).join(' ') || undefined,
          onChange: (value: unknown) => onChange(input.name, value),
        };
        return (
          <div key={input.name} data-type={input.type}>
            {input.type === 'rows' ? <RowsControl {...props} errors={errors} /> : <Control {...props} />}
            {remarkOn?.(input)}
          </div>
        );
      })}
    </div>
  );
}
