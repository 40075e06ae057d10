import { memoised } from '../base/memo.js';
import { bare, fold, signsOf } from '../base/text.js';

/** Comparing labels by their words. Every list here errs towards "not the same". */

export function listed(words: string): Set<string> {
  return new Set(words.split(/\s+/).filter(Boolean));
}

const FILLERS = listed(`a an the your my our this these that of for to in on as is and please here now optional required
  enter type your field box value form page change selected detail info information item`);
/** As verbs in front of a field's name, they say nothing: "Choose a country". */
const PROMPTS = listed('choose provide give specify');

const SYNONYMS = [
  'save store apply update submit confirm ok okay done finish complete',
  'go run execute',
  'add create new insert',
  'delete remove erase',
  'edit modify',
  'search find lookup',
  'all every',
  'watch follow subscribe',
  'repeat again retype confirmation',
  'choose select pick',
  'next continue proceed forward',
  'back previous prev',
  'close dismiss',
  'view show see display',
  'upload attach',
  'setting preference option',
  'email mail',
  'phone telephone tel',
  'zip postcode zipcode',
  'quantity qty',
  'number no nr num',
  'reference ref',
  'comment remark note',
  'organisation organization',
  'colour color',
  'city town',
  'customer client',
  'supplier vendor',
];

const PHRASES: [RegExp, string][] = [
  [/\b(sign|log)[ -]?(in|on)\b/g, 'login'],
  [/\b(sign|log)[ -]?(out|off)\b/g, 'logout'],
  [/\b(clock|check|punch|opt)[ -]?(in|out)\b/g, '$1$2'],
  [/\be-?mail( address)?\b/g, 'email'],
  [/\b(tele)?phone (number|no)\b/g, 'phone'],
  [/\b(postal|post|zip) code\b/g, 'zip'],
  [/\buser[ -]name\b/g, 'username'],
  [/\b(surname|family name)\b/g, 'last name'],
  [/\b(forename|given name)\b/g, 'first name'],
  [/^confirm(?=( new| your)* (password|e-?mail))/g, 'repeat'],
  [/\blook up\b/g, 'lookup'],
  [/n't\b/g, ' not'],
];

/** Words that make it another action or another field when they come or go. */
const LOADED = listed(`delete destroy trash discard cancel reset clear archive reject decline deny revoke disable undo
  draft preview copy duplicate publish pay buy all not never without hide stop logout repeat
  löschen entfernen abbrechen supprimer annuler eliminar borrar cancelar elimina annulla verwijderen annuleren excluir`);

const OPPOSITES = [
  'start end',
  'from until',
  'first last middle',
  'billing shipping',
  'min minimum max maximum',
  'add current',
  'add old',
  'add edit view',
  'next back',
  'open close reopen',
  'import export',
  'upload download',
  'public private',
  'home work',
  'net gross',
  'debit credit',
  'sender recipient',
  'arrival departure',
  'clockin clockout',
  'checkin checkout',
  'mon tue wed thu fri sat sun',
].map(listed);

const WEEKDAY = /\b(mon|tue|wed|thu|fri|sat|sun)(?:day|s|sday|nesday|r|rs|rsday|urday)?\b/;
const MONTH = /\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b/g;

const CANONICAL = new Map(
  SYNONYMS.flatMap((line) => line.split(' ').map((word) => [word, line.split(' ')[0] ?? word])),
);

/** The words of a label, or of a name in the markup such as `firstName` or `user[first_name]`. */
export function plainWords(text: string): string[] {
  return fold(text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')).match(/\p{L}+|\p{N}+/gu) ?? [];
}

function singular(word: string): string {
  return word.length > 3 ? word.replace(/ies$/, 'y').replace(/(?<![sui])s$/, '') : word;
}

/** "Mon 12 Jan" is Monday in any week, and a count in brackets is no part of a name. */
export function timeless(label: string): string {
  const text = fold(label)
    .replace(/\(\d+( \p{L}{2,} \p{L}+| \p{L}{4,})?\)/gu, '')
    .trim();
  if (!WEEKDAY.test(text)) return text;
  return text
    .replace(WEEKDAY, '$1')
    .replace(MONTH, '')
    .replace(/\d+(st|nd|rd|th)?/g, '');
}

function withPhrasesJoined(label: string): string[] {
  const text = PHRASES.reduce((joined, [phrase, word]) => joined.replace(phrase, word), timeless(label));
  return plainWords(text).map(singular);
}

function withoutFillers(words: readonly string[]): string[] {
  const telling = words.filter((word) => !FILLERS.has(word));
  const named = telling.length > 1 && PROMPTS.has(CANONICAL.get(telling[0] ?? '') ?? telling[0] ?? '');
  if (named) return telling.slice(1);
  return telling.length > 0 ? telling : [...words];
}

/** A label without the words that say nothing: "Your e-mail address" is "email". */
export const gist = memoised((label): string => {
  const words = withPhrasesJoined(label);
  const first = words.findIndex((word) => !/^(please|enter|type|your|the)$/.test(word));
  return words
    .slice(Math.max(first, 0))
    .join(' ')
    .replace(/ (here|optional|required)$/, '');
});

export function meaningOf(label: string): string[] {
  const words = withPhrasesJoined(label).map((word) => CANONICAL.get(word) ?? word);
  return [...new Set(words.includes('choose') && words.length === 1 ? words : withoutFillers(words))];
}

export function difference(before: string, now: string): { lost: string[]; gained: string[]; kept: string[] } {
  const [first, second] = [meaningOf(before), meaningOf(now)];
  return {
    lost: first.filter((word) => !second.includes(word)),
    gained: second.filter((word) => !first.includes(word)),
    kept: first.filter((word) => second.includes(word)),
  };
}

function unitOf(label: string): string | undefined {
  const aside = /[([]([^()[\]]+)[)\]][\s:*]*$/.exec(timeless(label))?.[1];
  const isRemark = aside === 'optional' || aside === 'required' || (aside ?? '').split(' ').length > 4;
  return isRemark ? undefined : aside;
}

/**
 * Whether two labels cannot be of one thing: "Save" and "Save draft", "Line 1" and "Line 2", kg and lb.
 * Where the markup vouches for it, a box may gain or lose any word, since it does nothing by itself, and a click that
 * only moves about may lose one.
 */
export function contradicts(before: string, now: string, vouchedFor?: 'box' | 'click'): boolean {
  if (signsOf(bare(before)) !== signsOf(bare(now))) return true;
  const { lost, gained } = difference(before, now);
  const [wasIn, isIn] = [unitOf(before), unitOf(now)];
  if (wasIn && isIn && wasIn !== isIn) return true;
  const weighed = vouchedFor ? { box: [], click: gained }[vouchedFor] : [...lost, ...gained];
  if (weighed.some((word) => LOADED.has(word))) return true;
  const undoes = (first: string, second: string): boolean => /^(un|de|dis|re)$/.test(first.replace(second, ''));
  const areOpposed = (first: string, second: string): boolean =>
    undoes(first, second) ||
    undoes(second, first) ||
    (/\d/.test(first) && /\d/.test(second)) ||
    OPPOSITES.some((group) => group.has(first) && group.has(second));
  return lost.some((first) => gained.some((second) => areOpposed(first, second)));
}

/** Whether two labels say the same. `context` has words that go without saying there, such as the page's heading. */
export function meansTheSame(before: string, now: string, context = ''): boolean {
  const { lost, gained, kept } = difference(before, now);
  const understood = new Set(withPhrasesJoined(context).map((word) => CANONICAL.get(word) ?? word));
  const isOneSided = lost.length === 0 || gained.length === 0;
  return kept.length > 0 && isOneSided && [...lost, ...gained].every((word) => understood.has(word));
}

/** Whether one word has taken another's place, as in the names of two things of one kind: "Edit address" and "Edit card". */
export function isSibling(before: string, now: string): boolean {
  return Object.values(difference(before, now)).every((words) => words.length > 0);
}

/** Whether words were only dropped or cut: "Create repo" for "Create new repository". */
export function isShortFor(before: string, now: string): boolean {
  const { lost, gained, kept } = difference(before, now);
  const isCut = (word: string): boolean => word.length > 3 && lost.some((whole) => whole.startsWith(word));
  return kept.length > 0 && kept.length * 2 >= lost.length && gained.every(isCut);
}

/** Whether a label has other words than it had. A count, a date or one of the run's values is no rewording. */
export function isReworded(before: string, now: string, given = ''): boolean {
  const wordsOf = (label: string): string[] => plainWords(timeless(label)).filter((word) => !/\d/.test(word));
  const [first, second, values] = [wordsOf(before), wordsOf(now), plainWords(given)];
  const gained = second.filter((word) => !first.includes(word));
  if (gained.length > 0) return gained.some((word) => !values.includes(word));
  return first.some((word) => !second.includes(word));
}

/** From 0 to 1: the share of their words that two labels have in common. */
export function sharedMeaning(before: string, now: string): number {
  const { lost, gained, kept } = difference(before, now);
  return kept.length === 0 ? 0 : (2 * kept.length) / (2 * kept.length + lost.length + gained.length);
}
