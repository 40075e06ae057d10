import type { JSX } from 'preact';
import { TextField, type TextProps } from '../components/fields.js';

/** Turns typed text into a name: "Add order" becomes `add_order`. */
function asName(typed: string): string {
  const plain = typed.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return plain
    .replace(/[^a-z\d_]+/g, '_')
    .replace(/^[^a-z]+/, '')
    .slice(0, 40);
}

export function NameField({ onChange, ...field }: TextProps): JSX.Element {
  return <TextField {...field} required onChange={(typed) => onChange(asName(typed))} />;
}
