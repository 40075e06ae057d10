import { digest, unique } from '../base/text.js';
import { difference, listed, meaningOf, plainWords } from './meaning.js';

/** Whether a button that writes still does what it did, as far as its name tells. */

const COMMITS = listed('save go add send place post next');

const KEEPS = listed('save store update');
const SENDS = listed('send place post');
const DETERMINERS = listed('the this your my');
const MOST_WORDS = 400;

/** Whether a button still names the same action. "Watch" and "Unwatch" take turns in one element. */
export function namesSameAction(before: string, now: string): boolean {
  const [first, second] = [meaningOf(before), meaningOf(now)];
  const verb = first[0] ?? '';
  return second.includes(verb) || (COMMITS.has(verb) && second.some((word) => COMMITS.has(word)));
}

export function commits(label: string): boolean {
  return meaningOf(label).some((word) => COMMITS.has(word));
}

/** The words of a page, as digests. */
export function wordSigns(text: string): string {
  return unique(meaningOf(text)).slice(0, MOST_WORDS).map(digest).join(' ');
}

/**
 * Whether it now names more than it did, in any language. It may gain figures, short words that lead to another, and the
 * words of the page's `topic`. Of the rest of the `page` it may gain one, as its object: "Save account", but not "Save and charge".
 */
export function addsToDeed(before: string, now: string, topic = '', page = ''): boolean {
  const { lost, gained } = difference(before, now);
  const said = plainWords(before);
  const added = plainWords(now).filter((word) => !said.includes(word) && !DETERMINERS.has(word));
  const isObject = (word: string): boolean => added.length === 1 && lost.length === 0 && page.includes(digest(word));
  const isSmall = (word: string): boolean => /^\p{Ll}{1,3}$/u.test(word) && word !== meaningOf(now).at(-1);
  const sendsWhatWasKept = (word: string): boolean => SENDS.has(word) && said.some((other) => KEEPS.has(other));
  const isSameVerb = (word: string): boolean =>
    COMMITS.has(word) && lost.some((other) => COMMITS.has(other)) && !sendsWhatWasKept(word);
  const isCut = (word: string): boolean => word.length > 3 && lost.some((whole) => whole.startsWith(word));
  const isOfTopic = (word: string): boolean => /^\d+$/.test(word) || topic.includes(digest(word));
  return !gained.every((word) => [isSmall, isSameVerb, isCut, isOfTopic, isObject].some((allows) => allows(word)));
}
