import { readDate, writeDate } from '../../base/dates.js';
import { caseless, holdsPhrase } from '../../base/text.js';
import { type Input, valueAsText } from '../../definition/inputs.js';
import { shortForm, type Target } from '../../definition/target.js';
import { asLiteral } from '../../definition/template.js';
import type { FieldState } from '../../injected/field-state.js';
import type { Aim } from '../../injected/recorder/reports.js';
import { inputFor, namer } from '../guided/proposal.js';

const RECORD_ID = /^(\d+|[A-Z]{1,10}[-_]\d[\w-]*|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})$/;
const OF_PAGING = /^(p|page|limit|offset|size|per_?page|v|o|sort|tab)$/i;
const SHORTEST_ECHO = 3;

function dateIn({ value, language, datePattern }: FieldState): string | undefined {
  // A date alone would lose the time that stands with it.
  if (/[1-9]\d?:\d|:0?[1-9]/.test(valueAsText(value))) return undefined;
  const [first, other] = readDate(valueAsText(value), language);
  if (!other) return first;
  return [first ?? '', other].find((iso) => datePattern && writeDate(iso, datePattern, language) === value);
}

function exampleFor({ type }: Input, field: FieldState): Input['example'] {
  const { value } = field;
  if (type === 'file' || valueAsText(value) === '') return undefined;
  if (type === 'date') return dateIn(field);
  if (type === 'choices') return Array.isArray(value) ? value : [String(value)];
  return type === 'number' && Number.isFinite(Number(value)) ? Number(value) : value;
}

/** Typed by what the field was and became. It is required if the site says so and the field began empty. */
export function inputOf(name: string, label: string, before: FieldState, after: FieldState): Input {
  const input = { ...inputFor(after, name, label), required: inputFor(before, name, label).required };
  const example = exampleFor(input, after);
  return input.type === 'date' && !example ? { ...input, type: 'text', example: after.value } : { ...input, example };
}

function decoded(part: string): string {
  return new URLSearchParams(`v=${part}`).get('v') ?? '';
}

/** The inputs of a demonstration, as they are found, and the texts in which they stand. */
export class Contract {
  readonly inputs: Input[] = [];
  readonly freeName = namer();

  add(input: Input): string {
    this.inputs.push(input);
    return `{{${input.name}}}`;
  }

  /** The reference to the text input that had this very value. */
  referenceTo(text: string): string | undefined {
    const input = this.inputs.findLast(
      ({ type, example }) => type === 'text' && caseless(String(example)) === caseless(text),
    );
    return input && `{{${input.name}}}`;
  }

  /** As `referenceTo`, for a value of any type. */
  valueShownAs(text: string): string | undefined {
    const shows = ({ example }: Input): boolean =>
      example !== undefined && [caseless(text), ...readDate(text)].includes(caseless(valueAsText(example as string)));
    const [only, other] = this.inputs.filter(shows);
    return only && !other ? `{{${only.name}}}` : undefined;
  }

  identity(label: string, example: string): string {
    const known = this.referenceTo(example);
    for (const input of this.inputs)
      if (known === `{{${input.name}}}`) Object.assign(input, { identity: true, required: undefined });
    return known ?? this.add({ name: this.freeName(label), type: 'text', description: label, identity: true, example });
  }

  /** A row goes by the input that names it; so does one that is named by a number, as records are. */
  targetOf({ target, rows }: Aim): Target {
    const byInput = rows.find(({ text }) => this.referenceTo(text));
    const record = byInput ?? rows.find(({ text, column }) => column !== undefined && /\d/.test(text));
    const row = record ?? (target ? undefined : rows[0]);
    if (row) {
      const key = row === record ? this.identity(row.column ?? 'Record', row.text) : asLiteral(row.text);
      return shortForm({ ...asLiteral({ ...row.target, column: row.column }), row: key });
    }
    const written = asLiteral(target ?? {});
    const isSought = this.inputs.some(({ identity, example }) => identity && example === target?.find);
    return shortForm(isSought ? { find: this.referenceTo(target?.find ?? '') } : written);
  }

  /** With a reference for each part that is an input's value. With `mayAdd`, a record's id in it becomes an input. */
  addressOf(url: string, mayAdd: boolean, keys: Aim['rows'] = []): string {
    const parts = asLiteral(url).split(/([/=&?#])/);
    const templated = parts.map((part, index) => {
      const [name = '', separator] = parts.slice(index - 2, index);
      if (index < 6 || part.length === 0 || (separator !== '/' && separator !== '=')) return part;
      const text = decoded(part);
      const known = this.referenceTo(text);
      if (known || !mayAdd || OF_PAGING.test(name)) return known ?? part;
      const key = separator === '=' ? keys.find((row) => caseless(row.text) === caseless(text)) : undefined;
      if (key) return this.identity(key.column ?? name, key.text);
      const noun = name.replace(/s$/, '');
      return index > 6 && RECORD_ID.test(text) ? this.identity(/id$/i.test(noun) ? noun : `${noun} id`, text) : part;
    });
    return templated.join('');
  }

  /** The longest stretch of a message that the next record's will have too. */
  lastingPartOf(message: string): string {
    const echoed = this.inputs.filter(
      ({ type, example, required }) =>
        type === 'text' &&
        required !== false &&
        String(example).length >= SHORTEST_ECHO &&
        holdsPhrase(message, String(example)),
    );
    const others = this.inputs.flatMap((input) =>
      echoed.includes(input) || typeof input.example !== 'string' ? [] : input.example,
    );
    const marked = echoed.reduce(
      (text, { name, example }) => text.replaceAll(String(example), `{{${name}}}`),
      asLiteral(message),
    );
    const cut = others.reduce(
      (text, example) => (holdsPhrase(text, example) ? text.replaceAll(example, '0') : text),
      marked,
    );
    const stretches = cut.split(/(?<!\{\{\w*)\d+|…$/).map((part) => part.replace(/^[^\p{L}{]+|\s+$/gu, ''));
    return stretches.reduce((longest, part) => (part.length > longest.length ? part : longest), '');
  }
}
