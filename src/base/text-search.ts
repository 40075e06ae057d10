import { readDate } from './dates.js';
import { withoutSealed } from './masking.js';
import { readNumber } from './numbers.js';
import { squeeze } from './text.js';

/** Finding what a person typed among the values of stored data. Keys are not values, and a secret is only its mask. */

type Scalar = string | number;

/** Gives the first value in the data that holds the text. */
export type Finder = (data: unknown) => { name: string; value: Scalar } | undefined;

function withoutCaseOrAccents(text: string): string {
  const isPlain = !/[^ -~]| {2}/.test(text);
  return (isPlain ? text : squeeze(text.normalize('NFKD').replace(/[\u0300-\u036f]/g, ''))).toLowerCase();
}

/** Numbers and dates are stored in one spelling, and are also found by the one that their page had. */
function testFor(text: string): (value: Scalar) => boolean {
  const numbers = readNumber(text);
  const spellings = [withoutCaseOrAccents(text), ...readDate(text)];
  const holds = (value: Scalar): boolean => {
    const plain = withoutCaseOrAccents(String(value));
    return spellings.some((spelling) => plain.includes(spelling));
  };
  // Were a sealed text searched, it could be guessed letter by letter.
  return (value) => numbers.some((number) => number === value) || (holds(value) && holds(withoutSealed(value)));
}

/** Undefined where the text is empty. */
export function finderOf(typed: string | undefined): Finder | undefined {
  const text = squeeze(typed ?? '');
  if (text === '') return undefined;
  const isHit = testFor(text);
  function find(data: unknown, name: string): ReturnType<Finder> {
    if (typeof data === 'string' || typeof data === 'number') return isHit(data) ? { name, value: data } : undefined;
    if (typeof data !== 'object' || data === null) return undefined;
    for (const [key, value] of Object.entries(data)) {
      const hit = find(value, Array.isArray(data) ? name : key);
      if (hit) return hit;
    }
    return undefined;
  }
  return (data) => find(data, '');
}
