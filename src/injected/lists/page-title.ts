import { fold } from '../../base/text.js';
import { PRESSABLE } from '../roles.js';
import { TABLES } from '../tables.js';
import { hasWords, ownText } from '../text.js';
import { closest, isVisible } from '../tree.js';

/** A page's title need not be marked as a heading, nor stand near its list. It is known by its size. */

const LARGER = 1.15;

function sizeOf(element: Element): number {
  return Number.parseFloat(getComputedStyle(element).fontSize);
}

/** All that follows the title with this name, up to the next words that are as large. */
export function underPageTitle(name: string, pool: readonly Element[]): Element[] {
  // The main heading may be for screen readers alone, with the same words drawn in a trail of links.
  const isTitle = (element: Element): boolean =>
    closest(element, 'h1')
      ? element.checkVisibility()
      : isVisible(element) && !closest(element, PRESSABLE) && sizeOf(element) >= sizeOf(document.body) * LARGER;
  const at = pool.findIndex((element) => fold(ownText(element)) === fold(name) && isTitle(element));
  const title = pool[at];
  if (!title) return [];
  const after = pool.slice(at + 1);
  const isNextTitle = (element: Element): boolean => {
    const words = ownText(element);
    const isOther = hasWords(words) && fold(words) !== fold(name) && !closest(element, `${TABLES}, ${PRESSABLE}`);
    return isOther && isVisible(element) && sizeOf(element) >= Math.max(sizeOf(title), sizeOf(document.body) * LARGER);
  };
  const end = after.findIndex(isNextTitle);
  return end < 0 ? after : after.slice(0, end);
}
