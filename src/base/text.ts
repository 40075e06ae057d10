import { distance } from 'fastest-levenshtein';

const UNSEEN = /[\u200b\u200e\u200f\u00ad\ufeff\ue000-\uf8ff]/g;
const ORNAMENT = /(?!°)[\s:*«»‹›<>…·•|\p{So}←→▾▼]/u.source;
/** Before a figure, a sign is part of what is said: "< 30 days", "+1". */
const SIGNED_FIGURE = /[<>]=?\s*\p{Sc}?\s*-?\d|\+\d/u.source;
const ORNAMENTS = new RegExp(`^(?:(?!${SIGNED_FIGURE})(?:${ORNAMENT}|\\+))+|(?:${ORNAMENT}|\\.)+$`, 'gu');

/** Text with its spacing evened out, and without invisible characters and icon-font glyphs. */
export function squeeze(text: string): string {
  return text.replace(UNSEEN, '').replace(/\s+/g, ' ').trim();
}

/** The form in which values are compared when case does not matter. */
export function caseless(text: string): string {
  return squeeze(text.normalize('NFKC')).toLowerCase();
}

/** A label without the colon, asterisk or arrow around it. */
export function bare(text: string): string {
  const squeezed = squeeze(text);
  return squeezed.replace(ORNAMENTS, '') || squeezed;
}

/** The signs of comparison in a text, wherever they stand. */
export function signsOf(text: string): string {
  return caseless(text)
    .replace(/<=/g, '≤')
    .replace(/>=/g, '≥')
    .replace(/[^<>≤≥≠]/g, '');
}

/** The form in which labels are compared. */
export function fold(text: string): string {
  return bare(caseless(text)).replace(/[’‘]/g, "'");
}

/** The characters that steer a terminal, or turn a line around. */
export const STEERING = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Pages and agents write much of what the owner is shown. */
export function harmless(text: string): string {
  return text.replace(STEERING, '\ufffd');
}

export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  // Cutting at a space keeps half a secret from slipping past the redactor.
  const kept = text.slice(0, length - 1);
  const lastSpace = kept.lastIndexOf(' ');
  return `${lastSpace > 0 ? kept.slice(0, lastSpace) : kept}…`;
}

export function quote(text: string): string {
  return `"${clip(squeeze(text), 200)}"`;
}

export function quoteAll(texts: readonly string[]): string {
  return texts.map(quote).join(', ');
}

/** From 0 (nothing in common) to 1 (the same label). */
export function likeness(wanted: string, other: string): number {
  const first = fold(wanted).slice(0, 100);
  const second = fold(other).slice(0, 100);
  if (!first || !second) return 0;
  const byEdits = 1 - distance(first, second) / Math.max(first.length, second.length);
  const holdsOther = Math.min(first.length, second.length) > 2 && (first.includes(second) || second.includes(first));
  return holdsOther ? 0.6 + byEdits * 0.4 : byEdits;
}

export function closestFirst<T>(wanted: string, items: readonly T[], nameOf: (item: T) => string): T[] {
  return items
    .map((item) => ({ item, score: likeness(wanted, nameOf(item)) }))
    .sort((first, second) => second.score - first.score)
    .map(({ item }) => item);
}

/** ` Did you mean "x"?`, or nothing when no known word is close. */
export function suggestion(wanted: string, known: readonly string[]): string {
  const [closest] = closestFirst(wanted, known, String);
  return closest !== undefined && likeness(wanted, closest) >= 0.5 ? ` Did you mean ${quote(closest)}?` : '';
}

/** Whether `text` holds `phrase` with no letter or digit glued to it: ORD-10 does not hold ORD-1. */
export function holdsPhrase(text: string, phrase: string): boolean {
  if (!phrase) return false;
  const isGlued = (inside: string, outside: string): boolean =>
    [inside, outside].every((character) => /[\p{Lu}\p{Ll}\p{N}]/u.test(character));
  for (let at = text.indexOf(phrase); at >= 0; at = text.indexOf(phrase, at + 1)) {
    const end = at + phrase.length;
    if (!isGlued(text.charAt(at), text.charAt(at - 1)) && !isGlued(text.charAt(end - 1), text.charAt(end))) return true;
  }
  return false;
}

/** A regular expression's source that matches just this text. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

/** Short, and not to be reversed: what is learnt is exported, and an address can hold a token. */
export function digest(text: string): string {
  let hash = 0x811c9dc5;
  for (const character of text) hash = Math.imul(hash ^ (character.codePointAt(0) ?? 0), 0x01000193);
  return ((hash >>> 0) % 36 ** 5).toString(36).padStart(5, '0');
}
