import type { ComponentChildren, JSX } from 'preact';
import { useId } from 'preact/hooks';

interface Labelled {
  label: string;
  hint?: ComponentChildren;
  error?: string;
  disabled?: boolean;
}

/** What ties a control to its label, hint and error. */
export interface ControlTies {
  id: string;
  'aria-describedby'?: string;
  'aria-invalid'?: true;
}

export function Field(props: Labelled & { children(ties: ControlTies): JSX.Element }): JSX.Element {
  const { label, hint, error, children } = props;
  const id = useId();
  const note = error ?? hint;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, 'aria-describedby': note ? `${id}-note` : undefined, 'aria-invalid': error ? true : undefined })}
      {note && (
        <span id={`${id}-note`} class={error ? 'hint wrong' : 'hint'}>
          {note}
        </span>
      )}
    </div>
  );
}

export interface TextProps extends Labelled {
  value: string;
  onChange(value: string): void;
  type?: 'text' | 'password' | 'url' | 'number' | 'search' | 'date' | 'time';
  placeholder?: string;
  required?: boolean;
  min?: number;
  inputMode?: 'numeric';
  autocomplete?: string;
}

export function TextField({ label, hint, error, onChange, type = 'text', ...rest }: TextProps): JSX.Element {
  const plain = { type, autocomplete: 'off', autocapitalize: 'none', spellcheck: false, ...rest } as object;
  return (
    <Field label={label} hint={hint} error={error}>
      {(ties) => <input {...ties} {...plain} onInput={(event) => onChange(event.currentTarget.value)} />}
    </Field>
  );
}

interface SelectProps<Value extends string> extends Labelled {
  value: Value;
  options: readonly (readonly [value: Value, words: string])[];
  onChange(value: Value): void;
}

export function SelectField<Value extends string>(props: SelectProps<Value>): JSX.Element {
  const { label, hint, error, disabled, value, options, onChange } = props;
  return (
    <Field label={label} hint={hint} error={error}>
      {(ties) => (
        <select
          {...ties}
          value={value}
          disabled={disabled}
          onChange={(event) => onChange(event.currentTarget.value as Value)}
        >
          {options.map(([option, words]) => (
            <option key={option} value={option}>
              {words}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

interface CheckProps extends Omit<Labelled, 'error'> {
  checked: boolean;
  onChange(checked: boolean): void;
  /** Makes it a radio button of this group. */
  group?: string;
}

export function CheckField({ label, hint, disabled, checked, onChange, group }: CheckProps): JSX.Element {
  const id = useId();
  const kind: object = group ? { type: 'radio', name: group } : { type: 'checkbox' };
  return (
    <div class="check">
      <input
        {...kind}
        id={id}
        checked={checked}
        disabled={disabled}
        aria-describedby={hint ? `${id}-note` : undefined}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <label for={id}>{label}</label>
      {hint && (
        <span id={`${id}-note`} class="hint">
          {hint}
        </span>
      )}
    </div>
  );
}

interface CheckListProps<Value extends string> {
  options: readonly (readonly [value: Value, label?: string, hint?: string])[];
  chosen: readonly Value[];
  /** Gives the ticked ones in the order of `options`. */
  onChange(chosen: Value[]): void;
}

export function CheckList<Value extends string>({ options, chosen, onChange }: CheckListProps<Value>): JSX.Element[] {
  const values = options.map(([value]) => value);
  return options.map(([option, label = option, hint]) => (
    <CheckField
      key={option}
      label={label}
      hint={hint}
      checked={chosen.includes(option)}
      onChange={(isOn) => onChange(values.filter((other) => (other === option ? isOn : chosen.includes(other))))}
    />
  ));
}

interface RadioProps<Value extends string> {
  legend: string;
  value: Value;
  options: readonly (readonly [value: Value, label: string, hint: string])[];
  onChange(value: NoInfer<Value>): void;
}

export function RadioGroup<Value extends string>({ legend, value, options, onChange }: RadioProps<Value>): JSX.Element {
  const group = useId();
  return (
    <fieldset class="stack">
      <legend>{legend}</legend>
      {options.map(([option, label, hint]) => (
        <CheckField
          key={option}
          group={group}
          label={label}
          hint={hint}
          checked={option === value}
          onChange={() => onChange(option)}
        />
      ))}
    </fieldset>
  );
}
