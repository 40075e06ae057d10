import { caseless, holdsPhrase, unique } from '../base/text.js';
import { plainWords } from './meaning.js';
import { decoded, isInBody, keyOf, type Outgoing, type Part, partsOf } from './request-parts.js';
import { lettersAndDigits } from './same-value.js';

/** Names what a request asks of the server. Many apps send everything by POST to one address. */

export interface Operation {
  /** Such as `POST /orders/*` or `POST /rpc party.write`. It holds no id and no value of the run. */
  name: string;
  /** The words of its RPC method or else of the end of its address, among which its verb is. */
  words: string[];
  graph?: 'query' | 'mutation';
}

const NAMING_KEY = /^_*(action|method|op|operation_?(name)?|cmd|command|task|do|fn|func|procedure|eventtarget)$/i;
const EVENT_KEY = /^(type|event|msg|target|kind)$/i;
const IDENTIFIER = /^[a-z_$][\w.:$/#-]{0,100}$/i;
const TOKEN_KEY = /nonce|csrf|xsrf|sesskey|token$/i;
const PAGE_TOKEN_KEY = /page|next|continu|cursor/i;

function isOfRun(text: string, values: readonly string[]): boolean {
  const spaced = (any: string): string =>
    caseless(any)
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim();
  const isPart = (value: string): boolean => value.length > 3 && holdsPhrase(spaced(text), spaced(value));
  return values.some((value) => isPart(value) || (value !== '' && lettersAndDigits(value) === lettersAndDigits(text)));
}

/** A path with `*` for each segment that names a record. */
export function shapeOfPath(path: string, values: readonly string[]): string {
  const namesRecord = (segment: string): boolean => /\d/.test(segment) || isOfRun(decoded(segment), values);
  return path.replace(/[^/]+/g, (segment) => (namesRecord(segment) ? '*' : segment));
}

/** A link that holds a guard against forgery is one that changes something. */
export function carriesToken(url: string): boolean {
  const isToken = ([key, value]: [string, string]): boolean =>
    TOKEN_KEY.test(key) && !PAGE_TOKEN_KEY.test(key) && value.length >= 8;
  return [...new URL(url).searchParams].some(isToken);
}

/** Whether a link's address is that of a part of the site: it names no record, and says what its label says. */
export function isPartOfSite(url: string, label: string, values: readonly string[]): boolean {
  const address = decoded(url.slice(new URL(url).origin.length));
  if (address.length > 200 || /\d/.test(address) || carriesToken(url) || isOfRun(address, values)) return false;
  const stems = plainWords(label).flatMap((word) => (word.length > 2 ? word.slice(0, 5) : []));
  return plainWords(address).some((word) => stems.some((stem) => word.startsWith(stem)));
}

function graphOperations(parts: readonly Part[]): { kind: Operation['graph']; name: string }[] {
  return parts.flatMap((part) => {
    const source = keyOf(part) === 'query' ? part.value.replace(/#.*/g, '') : '';
    if (!/^\s*(\{|(query|mutation|subscription|fragment)\b[^{]*\{)/.test(source)) return [];
    const mutation = /(?:^|\})\s*mutation\b[^{]*\{\s*(\w*)/.exec(source);
    return [mutation ? { kind: 'mutation', name: mutation[1] ?? '' } : { kind: 'query', name: '' }];
  });
}

function namesIn(request: Outgoing, values: readonly string[]): string[] {
  const isFrame = request.channel === 'socket';
  const isName = (part: Part): boolean => {
    const depth = part.place.replace(/\.\d+/g, '').split('.').length - 1;
    if (part.place.startsWith('/') || depth > 1 || !IDENTIFIER.test(part.value)) return false;
    // A frame that is a list has its event among the first few items.
    const isEvent = isInBody(part) && (EVENT_KEY.test(keyOf(part)) || /^\.[0-3]?$/.test(part.place));
    return (NAMING_KEY.test(keyOf(part)) || (isFrame && isEvent)) && !isOfRun(part.value, values);
  };
  const names = [request.action ?? '', ...partsOf(request).flatMap((part) => (isName(part) ? part.value : []))];
  return unique(names.filter(Boolean).map((name) => name.replace(/[\w-]*\d{2}[\w-]*/g, '*'))).slice(0, 4);
}

function wordsOf(text: string): string[] {
  return (text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
}

/** `values` are the run's own, which must not become part of the name. */
export function operationOf(request: Outgoing, values: readonly string[] = []): Operation {
  const path = shapeOfPath(new URL(request.url).pathname, values);
  const graphs = graphOperations(partsOf(request));
  const names = [...namesIn(request, values), ...graphs.map(({ name }) => name).filter(Boolean)];
  // In `model.sale.create` the verb is the last part, and the rest names the kind of record.
  const verbs = names.map((name) => name.split(/[./:#]/).at(-1) ?? '').filter((verb) => /[a-z]/i.test(verb));
  const ends = request.channel === 'socket' ? [] : path.split('/').filter((segment) => /[a-z]/i.test(segment));
  return {
    name: [request.method, path, ...names].join(' '),
    words: (verbs.length > 0 ? verbs : ends.slice(-2)).flatMap(wordsOf),
    graph: (graphs.find(({ kind }) => kind === 'mutation') ?? graphs[0])?.kind,
  };
}

/** Equal for requests of one operation whose bodies have the same keys. */
export function buildOf(request: Outgoing, { name }: Operation): string {
  const keys = partsOf(request).flatMap((part) => (isInBody(part) ? (part.place.split(/[.[]/)[1] ?? '') : []));
  return `${name} ${unique(keys).sort()}`;
}
