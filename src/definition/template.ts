import { mapStrings } from '../base/json.js';
import { isPlain, type Parameter, type Value, type Values, valueAsText, valueNamed } from './inputs.js';

const PLACEHOLDER = /\\\{\{|\{\{([^{}]*)\}\}/g;
const WHOLE_PLACEHOLDER = /^\{\{([^{}]*)\}\}$/;

export const DATE_PARTS = ['year', 'month', 'day'];

export interface Reference {
  name: string;
  part?: string;
}

function referenceOf(inside: string): Reference {
  const [first = '', ...parts] = inside
    .trim()
    .replace(/\[(\d+)\]/g, (index, digits) => (inside.trim().startsWith('item.') ? index : `.${digits}`))
    .split('.');
  // The parts of a row are values in their own right. A heading can hold a dot, and a date among them has parts again.
  const own = parts.length > 1 && DATE_PARTS.includes(parts.at(-1) ?? '') ? parts.length - 1 : parts.length;
  const name = first === 'item' ? [first, ...parts.splice(0, own)].join('.') : first;
  return parts.length > 0 ? { name, part: parts.join('.') } : { name };
}

/** Every `{{…}}` in a text, or in all the texts of a piece of data. */
export function referencesIn(data: unknown): Reference[] {
  const references: Reference[] = [];
  mapStrings(data, (text) => {
    for (const [, inside] of text.matchAll(PLACEHOLDER)) if (inside !== undefined) references.push(referenceOf(inside));
    return text;
  });
  return references;
}

/** The reference, when the text is one `{{…}}` and nothing else. */
export function wholeReference(text: Value): Reference | undefined {
  const inside = typeof text === 'string' ? WHOLE_PLACEHOLDER.exec(text)?.[1] : undefined;
  return inside === undefined ? undefined : referenceOf(inside);
}

function partOf(data: unknown, key: string): unknown {
  return typeof data === 'object' && data !== null && Object.hasOwn(data, key) ? Reflect.get(data, key) : undefined;
}

/** The value or the part of one, of whatever type. */
export function dataAt({ name, part }: Reference, values: Values): unknown {
  const value = valueNamed(values, name);
  if (part === undefined) return value;
  if (typeof value === 'string') return value.split('-')[DATE_PARTS.indexOf(part)];
  return partOf(value, part) ?? part.split('.').reduce(partOf, value);
}

function lookUp(reference: Reference, values: Values): Value | undefined {
  const value = dataAt(reference, values) as Parameter | undefined;
  return value !== undefined && isPlain(value) ? value : undefined;
}

/** Replaces each `{{…}}` once. What comes in is never searched for further placeholders. */
export function render(template: string, values: Values, escaped: (text: string) => string = String): string {
  return template.replace(PLACEHOLDER, (_match, inside: string | undefined) => {
    if (inside === undefined) return '{{';
    return escaped(valueAsText(lookUp(referenceOf(inside), values) ?? ''));
  });
}

/** As `render`, but a lone `{{…}}` keeps its type, and a list in a list is spread. */
export function renderValue(template: Value, values: Values): Value {
  if (Array.isArray(template)) {
    const items = template.flatMap((item) => renderValue(item, values));
    return items.map(valueAsText).filter(Boolean);
  }
  if (typeof template !== 'string') return template;
  const whole = wholeReference(template);
  return whole ? (lookUp(whole, values) ?? '') : render(template, values);
}

/** As `render`, for all the texts of a piece of data. A lone `{{…}}` keeps its type, and is left out if it has no value. */
export function renderData<Data>(template: Data, values: Values): Data {
  const replaced = mapStrings(template, (text) => {
    const whole = wholeReference(text);
    return (whole ? dataAt(whole, values) : render(text, values)) as string;
  });
  return JSON.parse(JSON.stringify(replaced));
}

/** Data in which nothing is taken for a `{{…}}`. */
export function asLiteral<Data>(data: Data): Data {
  return mapStrings(data, (text) => text.replaceAll('{{', '\\{{'));
}

/** Hex escapes mean the same inside and outside a selector's quotes. */
export function renderSelector(template: string, values: Values): string {
  return render(template, values, (text) =>
    text.replace(/[^a-zA-Z_]/gu, (character) => `\\${character.codePointAt(0)?.toString(16)} `),
  );
}

/** Undefined when a value would climb the path: browsers resolve `..` however it is encoded. */
export function renderUrl(template: string, values: Values): string | undefined {
  if (wholeReference(template)) return render(template, values);
  const url = render(template, values, (text) => encodeURIComponent(Buffer.from(text).toString()));
  const dotSegments = (text: string): number => text.split('?')[0]?.match(/\/\.\.?(?=[/#]|$)/g)?.length ?? 0;
  return dotSegments(url) > dotSegments(template) ? undefined : url;
}
