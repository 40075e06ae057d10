import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import { Notice } from '../../components/states.js';
import type { FieldError } from '../types.js';
import { labelOf } from '../words.js';
import { Fields, type FieldsProps } from './fields.js';

export const NO_ERRORS: FieldError[] = [];

const FIRST_WRONG = '[aria-invalid], [data-wrong] :is(input, select, textarea, button)';

interface Props extends FieldsProps {
  disabled?: boolean;
  /** The buttons. */
  children?: ComponentChildren;
}

function inputOf({ field }: FieldError): string | undefined {
  return field?.split('[')[0];
}

/** For a button of the form. A half-typed date reads as empty, and would be left out without a word. */
export function ifWhole(act: () => unknown): (event: { currentTarget: HTMLButtonElement }) => void {
  return ({ currentTarget }) => {
    if (currentTarget.form?.reportValidity() ?? true) act();
  };
}

/** A WBT's inputs as a form. Enter sends nothing. New `errors` take the focus, and each stays until its field changes. */
export function InputsForm({ disabled, errors, onChange, children, ...fields }: Props): JSX.Element {
  const form = useRef<HTMLFormElement>(null);
  const changed = useMemo(() => new Set<string | undefined>(), [errors]);
  useEffect(() => {
    if (errors.length > 0) form.current?.querySelector<HTMLElement>(FIRST_WRONG)?.focus();
  }, [errors]);
  const standing = errors.filter((error) => !changed.has(inputOf(error)));
  const marked = fields.inputs.filter(({ name }) => standing.some((error) => inputOf(error) === name));
  function change(name: string, value: unknown): void {
    changed.add(name);
    onChange(name, value);
  }
  return (
    <form ref={form} class="stack" onSubmit={(event) => event.preventDefault()}>
      {fields.inputs.length > 0 && (
        <fieldset class="stack" disabled={disabled}>
          <Fields {...fields} errors={standing} onChange={change} />
        </fieldset>
      )}
      {marked.length > 0 && (
        <Notice tone="bad" title={`Please correct: ${marked.map(({ name }) => labelOf(name)).join(', ')}`} />
      )}
      {children}
    </form>
  );
}
