import { readNumber } from '../base/numbers.js';
import { digest, likeness, quote, squeeze, unique } from '../base/text.js';
import type { Encoding } from '../definition/patterns.js';
import { holdsText, keyOf, type Outgoing, type Part, partsOf } from './request-parts.js';
import { isSubsequence, lettersAndDigits } from './same-value.js';

/** Compares a request that is still held with the values that the run means to send. */

export interface MeantValue {
  /** Tells it from the others in every run: its step, or its parameter. */
  key: string;
  label: string;
  text: string;
  /** What its box held before, and its name in the markup. */
  box?: { original: string; identity: string };
}

/** A plain figure is read as programs write it; any other as people do. */
function numbersIn(text: string): number[] {
  return /^-?\d+(\.\d+)?$/.test(text) ? [Number(text)] : readNumber(text);
}

function isEncoded(value: string, text: string, as: Encoding['as']): boolean {
  // An editor may rework a long text, so only its start is looked for.
  if (as === 'text') return isSubsequence(lettersAndDigits(text).slice(0, 30), lettersAndDigits(value));
  const scale = as === 'cents' ? 100 : 1;
  const isClose = (sent: number): boolean => numbersIn(text).some((meant) => Math.abs(meant * scale - sent) < 1e-6);
  return (as === 'number' && squeeze(value) === squeeze(text)) || numbersIn(value).some(isClose);
}

function placeOf({ place }: Part): string {
  return digest(place.startsWith('/') ? place : place.replace(/\d+/g, ''));
}

function isNamedAfter(part: Part, { label, box }: MeantValue): boolean {
  const identity = keyOf({ place: box?.identity ?? '', value: '' });
  return [label, identity].some((name) => likeness(name, keyOf(part)) >= 0.75);
}

/** A short value stands in many places by chance. */
function isTelling(text: string): boolean {
  return lettersAndDigits(text).length >= 3;
}

function encodingOf(parts: readonly Part[], meant: MeantValue): Pick<Encoding, 'as' | 'places'> | undefined {
  const { text } = meant;
  const isNumber = numbersIn(text).length > 0 && !/^0\d/.test(text);
  const isIt = (value: string, as: Encoding['as']): boolean =>
    as === 'text' ? squeeze(value) === squeeze(text) : numbersIn(value).length > 0 && isEncoded(value, text, as);
  const candidates = parts.filter((part) => isTelling(text) || isNamedAfter(part, meant) || part.place.startsWith('/'));
  // A date that was sent as typed may be sent as the day before at another time of year.
  if (text === '' || /^\d{4}-\d\d-\d\d/.test(text) || Number(text) === 0) return undefined;
  for (const as of isNumber ? (['number', 'cents'] as const) : (['text'] as const)) {
    const places = unique(candidates.filter(({ value }) => isIt(value, as)).map(placeOf)).slice(0, 10);
    if (places.length > 0) return { as, places };
  }
  return undefined;
}

/** Where an accepted request had each value, and how it was written there. */
export function encodingsIn(request: Outgoing, operation: string, values: readonly MeantValue[]): Encoding[] {
  return values.flatMap((meant) => {
    const found = encodingOf(partsOf(request), meant);
    return found ? [{ value: digest(meant.key), operation: digest(operation), ...found }] : [];
  });
}

function oldValueIn(parts: readonly Part[], meant: MeantValue, values: readonly MeantValue[]): Part | undefined {
  const original = squeeze(meant.box?.original ?? '');
  const isMeant = ({ text }: MeantValue): boolean => holdsText(original, text) && holdsText(text, original);
  if (original === '' || meant.text === '' || values.some(isMeant)) return undefined;
  if (parts.some(({ value }) => holdsText(value, meant.text))) return undefined;
  const isByChance = !isTelling(original) || numbersIn(original).length > 0;
  return parts.find(
    (part) =>
      !part.place.startsWith('/') && squeeze(part.value) === original && (!isByChance || isNamedAfter(part, meant)),
  );
}

function otherValueIn(parts: readonly Part[], { text }: MeantValue, { places, as }: Encoding): Part | undefined {
  const there = parts.filter((part) => places.includes(placeOf(part)));
  if (text === '' || (as !== 'text' && numbersIn(text).length === 0)) return undefined;
  const isElsewhere = as === 'text' && parts.some(({ value }) => holdsText(value, text));
  return isElsewhere || there.some(({ value }) => isEncoded(value, text, as)) ? undefined : there[0];
}

/** Why a request must not go, if it holds a field's old value, or something else where a value is known to stand. */
export function objectionTo(
  request: Outgoing,
  operation: string,
  values: readonly MeantValue[],
  encodings: readonly Encoding[],
): string | undefined {
  const parts = request.body === undefined ? [] : partsOf(request);
  for (const meant of values) {
    const known = encodings.find((one) => one.value === digest(meant.key) && one.operation === digest(operation));
    const wrong = (known && otherValueIn(parts, meant, known)) ?? oldValueIn(parts, meant, values);
    if (!wrong) continue;
    const mistake = `${quote(wrong.value)} for ${quote(meant.label)} in place of ${quote(meant.text)}`;
    return request.channel === 'socket'
      ? `The page sent ${mistake} over a socket, which cannot be held back.`
      : `The page was about to send ${mistake}, and was stopped.`;
  }
  return undefined;
}
