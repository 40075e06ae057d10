import type { JSX } from 'preact';
import { labelOf } from './words.js';

const PLACEHOLDER = /("\{\{[^{}]+\}\}"|(?<!\\)\{\{[^{}]+\}\})/;

function nameIn(placeholder: string): string {
  const parts = placeholder
    .replace(/^"?\{\{|\}\}"?$/g, '')
    .trim()
    .split('.');
  return parts.map((part) => (part === 'item' ? 'This row' : labelOf(part))).join(': ');
}

/** A step's sentence, with each `{{input}}` shown by its name. */
export function Sentence({ words }: { words: string }): JSX.Element {
  return (
    <span>
      {words.split(PLACEHOLDER).map((part, index) => (index % 2 ? <var key={index}>{nameIn(part)}</var> : part))}
    </span>
  );
}
