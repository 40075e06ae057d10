import { isPastStart } from '../../decide/list-counts.js';
import { PREVIOUS } from '../../decide/list-words.js';
import { isOtherViewOf } from '../../decide/page-address.js';
import { textOf } from '../text.js';
import { besideOf, heldIn, linesBeside } from './beside.js';
import { controlsAround, isOff, PAGERS, says } from './controls.js';
import { pageNumbersAmong } from './page-numbers.js';
import { asPager, isNext, type Pager } from './pager.js';
import { current } from './reading.js';
import { addressOf, isCommand, markupOf, stripOf } from './unnamed-pager.js';

/** A site can remember the page at which a list was left. */

export interface WayBack {
  /** The page says that rows come before these. */
  isLate: boolean;
  back?: Pager;
}

function staysOnList(control: Element): boolean {
  const address = addressOf(control);
  return address === undefined || isOtherViewOf(location.href, address);
}

function isCalledBack(control: Element): boolean {
  return (
    control.matches('[rel~=prev]') ||
    says(control, PREVIOUS) ||
    /\b(prev|previous|first ?page|(chevron|arrow|angle|caret) ?left)\b/.test(markupOf(control))
  );
}

export function wayBackInList(shown: number): WayBack {
  const beside = current && besideOf(current);
  const nodes = [...(beside?.below ?? []), ...(beside?.above ?? [])];
  if (!current || !beside || nodes.length === 0) return { isLate: false };
  const isLate = isPastStart(linesBeside(beside), shown);
  if (isLate === false) return { isLate };
  const near = heldIn(nodes, controlsAround(current));
  const numbers = pageNumbersAmong(near);
  if (numbers)
    return { isLate: numbers.earlier !== undefined, back: numbers.earlier && asPager(numbers.earlier, 'name') };
  const offered = near.filter((control) => !isOff(control) && staysOnList(control));
  // A wizard has a "Previous" too.
  const isOfPager = (control: Element): boolean =>
    isLate ||
    control.closest(PAGERS) !== null ||
    stripOf(control, near).some((other) => isNext(other) && staysOnList(other));
  const named = offered.find((control) => isCalledBack(control) && isOfPager(control));
  if (named) return { isLate: isLate ?? false, back: asPager(named, 'name') };
  const first = isLate && offered.find((control) => !isCommand(control) && !/\d/.test(textOf(control)));
  return { isLate: isLate ?? false, back: first ? asPager(first, 'pair') : undefined };
}
