import { cutShallow } from '../base/nesting.js';
import { readNumber } from '../base/numbers.js';
import { lettersAndDigits } from './same-value.js';

/** Takes a request apart into named values, whatever its encoding, and finds a person's texts among them. */

export interface Outgoing {
  channel: 'document' | 'script' | 'beacon' | 'socket';
  /** `SEND` for a socket's frame. */
  method: string;
  url: string;
  /** Undefined when it cannot be read, as a file or a stream cannot. */
  body: string | undefined;
  /** The value of a header that names what the server is to do. */
  action?: string;
}

/** `place` is `/2` for a segment of the address, `?id` for its query, and `.order.title` for the body. */
export interface Part {
  place: string;
  value: string;
}

const MOST_PARTS = 20_000;
const DEEPEST = 12;
const partsByRequest = new WeakMap<Outgoing, Part[]>();

export function isReading(method: string): boolean {
  return ['GET', 'HEAD', 'OPTIONS'].includes(method);
}

/** Socket libraries put a number or a topic before their JSON, and some servers a guard. */
export function dataIn(text: string): object | undefined {
  const json = /^(?:\d*(?:\/[\w/-]*,)?\d*|\)\]\}',?|for ?\(;;\);|while ?\(1\);)\s*([[{].*)$/s.exec(text.trim())?.[1];
  try {
    return json === undefined ? undefined : cutShallow(JSON.parse(json));
  } catch {
    return undefined;
  }
}

function flatten(data: unknown, place: string, into: Part[], depth = 0): void {
  if (data === null || data === undefined || into.length >= MOST_PARTS || depth > DEEPEST) return;
  const inner = typeof data === 'string' ? dataIn(data) : data;
  if (typeof inner !== 'object') into.push({ place, value: String(data) });
  else for (const [key, value] of Object.entries(inner)) flatten(value, `${place}.${key}`, into, depth + 1);
}

function fieldsOf(body: string): [name: string, value: string][] | undefined {
  const boundary = /^(--\S+)\r\n/.exec(body)?.[1];
  if (boundary) {
    const fields = body.split(boundary).map((part) => /name="([^"]*)".*?\r\n\r\n(.*)\r\n$/s.exec(part));
    return fields.flatMap((field) => (field ? [[field[1] ?? '', field[2] ?? '']] : []));
  }
  return /^[^\s=&<{]+=\S*$/.test(body) ? [...new URLSearchParams(body)] : undefined;
}

export function decoded(segment: string): string {
  return new URLSearchParams(`part=${segment.replaceAll('&', '%26')}`).get('part') ?? segment;
}

export function partsOf(request: Outgoing): Part[] {
  const known = partsByRequest.get(request);
  if (known) return known;
  const { pathname, searchParams } = new URL(request.url);
  const { body = '' } = request;
  const parts = pathname.split('/').map((segment, index) => ({ place: `/${index}`, value: decoded(segment) }));
  for (const [name, value] of searchParams) flatten(value, `?${name}`, parts);
  const fields = dataIn(body) ? undefined : fieldsOf(body);
  if (fields) for (const [name, value] of fields) flatten(value, `.${name}`, parts);
  else if (body !== '') flatten(body, '.', parts);
  const named = parts.map(({ place, value }) => ({ place: place.replace(/^\.\./, '.'), value }));
  partsByRequest.set(request, named);
  return named;
}

/** The last name of a place: `title` of `.note[title]`. */
export function keyOf({ place }: Part): string {
  return /([a-z_][\w-]*)[\]\d.[]*$/i.exec(place)?.[1] ?? '';
}

export function isInBody({ place }: Part): boolean {
  return place.startsWith('.');
}

/** A short text or a number is in any request by chance, so it has to be the whole of a value. */
export function holdsText(value: string, text: string): boolean {
  const wanted = lettersAndDigits(text);
  if (wanted === '') return false;
  const numbers = readNumber(text);
  if (numbers.some((number) => [number, Math.round(number * 100)].includes(value ? Number(value) : Number.NaN)))
    return true;
  if (wanted.length <= 2 || (numbers.length > 0 && wanted.length < 6)) return lettersAndDigits(value) === wanted;
  return [value, value.replace(/<[^<>]*>|&#?\w+;/g, '')].some((plain) => lettersAndDigits(plain).includes(wanted));
}

/** Those of the texts that the request holds in its query or body. */
export function textsCarried(request: Outgoing, texts: readonly string[]): string[] {
  const parts = partsOf(request).filter(({ place }) => !place.startsWith('/'));
  return texts.filter((text) => parts.some(({ value }) => holdsText(value, text)));
}

/** Whether it could hold a text in an encoding that is not known here. */
export function isOpaque(request: Outgoing): boolean {
  const isPacked = (part: Part): boolean => isInBody(part) && /^\S{16,}$|[\0-\b\ufffd]/.test(part.value);
  return request.body === undefined || partsOf(request).some(isPacked);
}
