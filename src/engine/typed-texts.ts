import { basename } from 'node:path';
import { unique } from '../base/text.js';
import type { MeantValue } from '../decide/meant-values.js';
import { type Value, valueAsText } from '../definition/inputs.js';
import type { FieldState } from '../injected/field-state.js';

interface Typed extends MeantValue {
  line?: string;
  /** How the box has come to write it. */
  held?: string;
  isSearch: boolean;
  /** It is sent as it was typed, and may be named in a message: it is no choice, date or password. */
  isPlain: boolean;
}

/** The texts that steps have put into the page since its last write, by which its requests are told apart. */
export class TypedTexts {
  hasFile = false;
  private all: Typed[] = [];
  /** Typed to look something up: into a search box, or into a box that offers suggestions. */
  private lookups: string[] = [];

  get values(): string[] {
    const texts = this.all.flatMap(({ text, held = text, isSearch }) => (isSearch ? [] : [text, held]));
    return unique(texts).filter((text) => text !== '' && !this.lookups.includes(text));
  }

  get searches(): string[] {
    return this.lookups;
  }

  /** Call it before the value goes in, since the page may send it at once. `key` is its step, and `line` its place in a loop. */
  add({ key, line }: Pick<Typed, 'key' | 'line'>, state: FieldState, value: Value): (held: Value) => void {
    const { label, identity, mechanism, kind, isSearch, suggests, makesChips } = state;
    this.hasFile ||= mechanism === 'file';
    if (typeof value === 'boolean') return () => undefined;
    const text = mechanism === 'file' ? basename(valueAsText(value)) : valueAsText(value);
    const isPlain = mechanism === 'text' && kind !== 'password' && !suggests && !makesChips && !isSearch;
    const box = { original: valueAsText(state.value), identity };
    const typed: Typed = { key, line, label, text, box, isSearch, isPlain };
    const offers = isSearch || suggests || mechanism === 'listbox' || mechanism === 'place';
    const isReplaced = (other: Typed): boolean =>
      other.box?.identity === identity && other.label === label && other.line === line;
    this.all = [...this.all.filter((other) => !isReplaced(other)), typed];
    const searches = this.all.flatMap((other) => (other.isSearch ? other.text : []));
    this.lookups = [...searches, ...(offers ? [value].flat().map((item) => valueAsText(item as Value)) : [])];
    return (held) => {
      if (typeof held === 'string') typed.held = held;
      this.lookups = searches;
    };
  }

  /** The input of a call of the page's own tool. */
  addInput(texts: readonly string[]): void {
    this.all.push(...texts.map((text) => ({ key: '', label: '', text, isSearch: false, isPlain: false })));
  }

  /** A search has done its work. What names its text from now on may be about the record that it found. */
  endSearch(): void {
    this.all = this.all.filter(({ isSearch }) => !isSearch);
    this.lookups = [];
  }

  meant(parameters: readonly [name: string, text: string][]): MeantValue[] {
    const isTyped = (text: string): boolean => this.all.some((typed) => !typed.isSearch && typed.text.includes(text));
    const ids = parameters.filter(([, text]) => /^\S*\d\S*$/.test(text) && !isTyped(text));
    const named = ids.map(([name, text]) => ({ key: `{{${name}}}`, label: name, text }));
    return [...this.all.filter(({ isPlain }) => isPlain), ...named];
  }

  clear(): void {
    this.all = [];
    this.lookups = [];
    this.hasFile = false;
  }
}
