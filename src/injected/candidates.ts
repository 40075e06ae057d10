import { bare, caseless, fold, holdsPhrase, signsOf, squeeze } from '../base/text.js';
import { gist } from '../decide/meaning.js';
import type { Field } from './field.js';
import { fieldsAmong, withoutMembers } from './fields.js';
import { valuesLabelled } from './labelled-values.js';
import { isOfKind, isVariationOf } from './name-variations.js';
import { bestName, codesOf, declaredLabels, hintsOf, type Names, namesOfPressable, nameWithoutBadge } from './names.js';
import { ownWordsOf, placesAmong } from './places.js';
import { BUTTONS, CONTROLS, LINKS, PRESSABLE } from './roles.js';
import { isFragment, TABLE_ROWS } from './tables.js';
import { elementsSaying, textOf } from './text.js';
import { closest, descendants, isLaidOut, isVisible } from './tree.js';

/** What an element is wanted for, which decides what kinds of element can be meant. */
export type Purpose = 'field' | 'click' | 'submit' | 'value' | 'presence';

export interface Wanted {
  find: string;
  purpose: Purpose;
  /** The words come from a parameter, so they name a record: only the very same visible text will do. */
  isRecord: boolean;
  /** For a one-off, which nobody has tried: the start of a label, or a type alone, will do. */
  isLoose?: boolean;
}

export interface Candidate {
  element: Element;
  field?: Field;
  text?: string;
  /** For a value, the label that it stands by. */
  label?: string;
  /** Lower is surer. Only the lowest rank is considered. */
  rank: number;
}

const RANK = {
  label: 0,
  hint: 10,
  code: 20,
  nearby: 30,
  plainText: 35,
  shortened: 40,
  variation: 45,
  loose: 50,
} as const;

/** "Quantity (kg)" answers to "Quantity". "Save and close" does not answer to "Save". */
export function withoutAside(name: string): string {
  return name.replace(/\s*[([][^()[\]]*[)\]][\s:*]*$/, '');
}

/** "Amount <" is not "Amount >", whatever else they have in common. */
function hasOtherSign({ labels, hints, nearby }: Names, find: string): boolean {
  return !['', signsOf(find)].includes(signsOf(labels[0] ?? nearby[0] ?? hints[0] ?? ''));
}

function rankOf(names: Names, { find, isRecord }: Wanted): number | undefined {
  if (signsOf(find) !== '' && hasOtherSign(names, find)) return undefined;
  if (isRecord) {
    const visible = [...names.labels, ...names.nearby];
    if (visible.some((name) => bare(name) === squeeze(find) || name === squeeze(find))) return RANK.label;
    return visible.some((name) => caseless(name) === caseless(find)) ? RANK.hint : undefined;
  }
  const wanted = fold(find);
  const isWanted = (name: string): boolean => fold(name) === wanted;
  if (names.labels.some(isWanted)) return RANK.label;
  if (names.hints.some(isWanted)) return RANK.hint;
  // What a person sees beside a field counts for more than another field's name in the markup.
  if (names.nearby.some(isWanted)) return RANK.hint + 1;
  if (names.codes.some((code) => fold(code) === wanted.replace(/^#/, ''))) return RANK.code;
  const shortened = [...names.labels, ...names.nearby].flatMap((name) => [
    withoutAside(name),
    name.replace(/^[<>]/, ''),
  ]);
  return shortened.some(isWanted) ? RANK.shortened : undefined;
}

/** "Your e-mail address" answers to "Email", and "Mon 12 Jan" to "Mon" but not to "Mon 5 Jan". */
function saysInShort(name: string, find: string): boolean {
  return !/\d/.test(find) && gist(find) !== '' && gist(withoutAside(name)) === gist(find);
}

function rankOfField(field: Field, wanted: Wanted): number | undefined {
  const { names } = field;
  const { find, isRecord, isLoose } = wanted;
  const exact = rankOf(names, wanted);
  if (exact !== undefined || isRecord || signsOf(find) !== '') return exact;
  const shown = [...names.labels, ...names.nearby, ...names.hints];
  if (shown.some((name) => saysInShort(name, find))) return RANK.shortened + 1;
  if (names.codes.some((code) => isVariationOf(find, code))) return RANK.variation;
  // A box of type email that is labelled "Manager's email" is not "Email".
  if (isOfKind(find, field) && (isLoose || names.labels.length + names.nearby.length === 0)) return RANK.variation + 1;
  const startsSo = (name: string): boolean => fold(name).startsWith(fold(find)) && holdsPhrase(fold(name), fold(find));
  return isLoose && shown.some(startsSo) ? RANK.loose : undefined;
}

export function namesOf({ element, field, label }: Candidate): Names {
  if (field?.isPlace && bestName({ ...field.names, codes: [] }) === '')
    return { ...field.names, hints: ownWordsOf(field) };
  if (field) return field.names;
  if (label !== undefined) return { labels: [label], hints: [], codes: [], nearby: [] };
  if (element.matches(PRESSABLE)) return namesOfPressable(element);
  const labels = [textOf(element), ...declaredLabels(element)].filter(Boolean);
  return { labels, hints: hintsOf(element), codes: codesOf(element), nearby: [] };
}

/** Which of a candidate's names answer to the words. */
export function waysOf(candidate: Candidate, { find }: Wanted): { byMarkup: boolean; byLabel: boolean } {
  const { labels, hints, codes, nearby } = namesOf(candidate);
  const says = (name: string): boolean => saysInShort(name, find) || holdsPhrase(fold(name), fold(find));
  const isCoded = codes.some((code) => isVariationOf(find, code));
  const byMarkup = isCoded || hints.some(says) || (candidate.field !== undefined && isOfKind(find, candidate.field));
  return { byMarkup, byLabel: labels.some(says) || !nearby.some(says) };
}

/** Whether the words are what a person reads on it or beside it, and not some looser name. */
export function isByLabel({ rank }: Candidate): boolean {
  return rank < RANK.hint || rank === RANK.hint + 1 || (rank >= RANK.nearby && rank <= RANK.plainText + 1);
}

export function asCandidate(field: Field, rank = 0): Candidate {
  return { element: field.face, field, rank };
}

function namedFields(wanted: Wanted, pool: readonly Element[]): Candidate[] {
  return fieldsAmong(pool).flatMap((field) => {
    const rank = rankOfField(field, wanted);
    return rank === undefined ? [] : [asCandidate(field, rank)];
  });
}

export function namedPlaces(wanted: Wanted, pool: readonly Element[]): Candidate[] {
  return placesAmong(pool).flatMap((field) => {
    const saysSo = (): boolean => ownWordsOf(field).some((words) => fold(words) === fold(wanted.find));
    const rank = rankOf(field.names, wanted) ?? (saysSo() ? RANK.plainText : undefined);
    return rank === undefined ? [] : [asCandidate(field, rank)];
  });
}

function namedPressables(wanted: Wanted, pool: readonly Element[]): Candidate[] {
  return pool.flatMap((element) => {
    if (!element.matches(PRESSABLE) || !isLaidOut(element)) return [];
    const names = namesOfPressable(element);
    const mayHaveBadge = !wanted.isRecord && /\d$/.test(names.labels[0] ?? '');
    if (mayHaveBadge) names.labels.push(nameWithoutBadge(element) ?? '');
    const rank = rankOf(names, wanted);
    if (rank === undefined) return [];
    const isSecondBest = !isVisible(element) || (wanted.purpose === 'submit' && !element.matches(BUTTONS));
    return [{ element, rank: rank + Number(isSecondBest) }];
  });
}

function plainTexts({ find, isRecord }: Wanted, pool: readonly Element[]): Candidate[] {
  const same = isRecord ? squeeze : fold;
  return elementsSaying(pool, find, (text) => same(text) === same(find))
    .filter((element) => !isRecord || !isFragment(element))
    .map((element) => ({ element, rank: RANK.plainText + Number(getComputedStyle(element).cursor !== 'pointer') }));
}

/** Any element by its `aria-label`, `title`, `id` or `name`. */
function markedElements(wanted: Wanted, pool: readonly Element[]): Candidate[] {
  return pool.flatMap((element) => {
    if (!element.matches('[id], [name], [data-testid], [title], [aria-label], [aria-labelledby], output')) return [];
    const hints = [element.getAttribute('title') ?? ''];
    const rank = rankOf({ labels: declaredLabels(element), hints, codes: codesOf(element), nearby: [] }, wanted);
    const isUsable = rank !== undefined && rank <= RANK.code && !element.matches(CONTROLS) && isVisible(element);
    return isUsable ? [{ element, rank: RANK.plainText + 3 }] : [];
  });
}

/** Text that merely says "Save" is not a button, and a word inside a longer button is not that button. */
function isPressableText({ element }: Candidate, purpose: Purpose): boolean {
  if (purpose === 'click') return true;
  return getComputedStyle(element).cursor === 'pointer' && !closest(element, `${BUTTONS}, ${LINKS}`);
}

/** The element as a field, or as the one field in it, if it is that. */
export function asFieldIfOne(candidate: Candidate, pool: readonly Element[] = descendants()): Candidate {
  const { element } = candidate;
  if (candidate.text !== undefined || !(element.matches(CONTROLS) || element.querySelector(CONTROLS))) return candidate;
  const itself = fieldsAmong(pool).find((field) => field.control === element || field.face === element);
  const inside = itself ? [itself] : withoutMembers(fieldsAmong(descendants(element)));
  return inside[0] && inside.length === 1 ? asCandidate(inside[0], candidate.rank) : candidate;
}

function labelledValues(wanted: Wanted, pool: readonly Element[]): Candidate[] {
  return valuesLabelled(wanted.find, pool).map(({ element, text, isMarked }) =>
    asFieldIfOne({ element, text, label: wanted.find, rank: isMarked ? RANK.label + 1 : RANK.nearby }, pool),
  );
}

export function candidatesNamed(wanted: Wanted, pool: readonly Element[]): Candidate[] {
  const fields = namedFields(wanted, pool);
  // A click on a record's name is not meant for the tick box that stands beside it.
  const behindButtons = (candidate: Candidate): Candidate => {
    const { element, field, rank } = candidate;
    const isOfRow = field?.type === 'checkbox' && rank === RANK.hint + 1 && closest(element, TABLE_ROWS) !== undefined;
    return { ...candidate, rank: isOfRow ? RANK.plainText + 2 : rank + 2 };
  };
  switch (wanted.purpose) {
    case 'field':
      return fields;
    case 'value':
      return [...fields, ...labelledValues(wanted, pool), ...markedElements(wanted, pool)];
    case 'presence':
      return [
        ...fields,
        ...namedPressables(wanted, pool),
        ...plainTexts(wanted, pool),
        ...markedElements(wanted, pool),
      ];
    default:
      return [
        ...namedPressables(wanted, pool),
        ...(wanted.purpose === 'click' ? fields.map(behindButtons) : []),
        ...[...plainTexts(wanted, pool), ...markedElements(wanted, pool)].filter((candidate) =>
          isPressableText(candidate, wanted.purpose),
        ),
      ];
  }
}
