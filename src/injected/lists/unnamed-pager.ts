import { plainDigits } from '../../decide/list-counts.js';
import { COMMAND } from '../../decide/list-words.js';
import { plainWords } from '../../decide/meaning.js';
import { wayOf } from '../../decide/page-address.js';
import { classesOf } from '../looks.js';
import { CONTROLS, formOf } from '../roles.js';
import { hasWords, textOf } from '../text.js';
import { contains, isBefore, lineage, parentOf } from '../tree.js';
import { type Beside, heldIn } from './beside.js';
import { isOff, namesOf, PAGERS } from './controls.js';
import type { Listing } from './listing.js';

/** A pager whose words are not known, by its address, its build or its place. */

export interface Unnamed {
  element: Element;
  /** `build` is sure. A `pair` or a `lone` control has to be tried, and an `unclear` one must not be. */
  by: 'build' | 'pair' | 'lone' | 'unclear';
}

export function markupOf(element: Element): string {
  const names = ['id', 'name', 'onclick', 'data-action', 'data-testid', 'formaction'].map((name) =>
    element.getAttribute(name),
  );
  const classes = [element, ...element.querySelectorAll('*')]
    .map(classesOf)
    .join(' ')
    .replace(/\S*(select-none|[:[])\S*/g, '');
  return plainWords([...names, classes].join(' ')).join(' ');
}

export function isCommand(element: Element): boolean {
  const opens = element.matches(
    '[aria-haspopup]:not([aria-haspopup=false]), [aria-expanded], [download], [target=_blank], summary',
  );
  // Markup is full of words such as "clearfix" and "selectable", which name no command.
  const isMarked = markupOf(element)
    .split(' ')
    .some((word) => COMMAND.exec(word)?.[0] === word);
  return opens || isMarked || namesOf(element).some((name) => COMMAND.test(name));
}

/** Undefined for a control that only a script answers. */
export function addressOf(element: Element): string | undefined {
  const isLink =
    element instanceof HTMLAnchorElement && /^(?!#?$|javascript:)/i.test(element.getAttribute('href') ?? '');
  return isLink ? element.href : undefined;
}

function wayOfLink(element: Element, shown: number): ReturnType<typeof wayOf> | 'away' {
  const address = addressOf(element);
  return address === undefined ? undefined : (wayOf(location.href, address, shown) ?? 'away');
}

export function stripOf(control: Element, controls: readonly Element[]): Element[] {
  const holder = lineage(control)
    .slice(1, 4)
    .find((box) => controls.some((other) => other !== control && contains(box, other)));
  const strip = controls.filter((other) => other === control || (holder && contains(holder, other)));
  return strip.sort((first, second) => (isBefore(first, second) ? -1 : 1));
}

/** On a first page, as many ways back are off as ways on are offered. The one way back may be plain words. */
function isSecondHalf(control: Element, controls: readonly Element[]): boolean {
  const strip = stripOf(control, controls);
  const at = strip.indexOf(control);
  const before = lineage(control)
    .slice(0, 2)
    .map((box) => box.previousElementSibling)
    .find(Boolean);
  const followsWords = before instanceof Element && before.matches('span, li, a') && textOf(before).length < 30;
  if (strip.length === 1) return followsWords && hasWords(textOf(before)) && !/\d.*\D.*\d/.test(textOf(before));
  return at * 2 === strip.length && at <= 2 && strip.slice(0, at).every(isOff);
}

function pageListBeside(nodes: readonly Node[]): Element | undefined {
  const lists = nodes.flatMap((node) => (node instanceof Element ? [node, ...node.querySelectorAll('select')] : []));
  return lists.find(
    (list) =>
      list instanceof HTMLSelectElement &&
      list.selectedIndex < list.length - 1 &&
      [...list.options].every(({ label }, index) => Number(/\d+/.exec(plainDigits(label))?.[0]) === index + 1),
  );
}

function isSubmitOfPost(element: Element): boolean {
  return (
    'type' in element && element.type === 'submit' && formOf(element)?.getAttribute('method')?.toLowerCase() === 'post'
  );
}

function loneAmong(below: readonly Element[], { rows, box }: Listing, beside: Beside): Unnamed | undefined {
  const nearest = beside.below.find((node) => node instanceof Element && below.some((one) => contains(node, one)));
  const [element, other] = below.filter((one) => nearest instanceof Element && contains(nearest, one) && !isOff(one));
  const hasFields = (node: Node): boolean =>
    node instanceof Element && (node.matches(CONTROLS) || node.querySelector(CONTROLS) !== null);
  if (!element || !nearest || beside.below.slice(0, beside.below.indexOf(nearest) + 1).some(hasFields))
    return undefined;
  // Under the lines of a form stands what adds one.
  if (rows[0]?.element.querySelector('input:not([type=checkbox], [type=hidden]), select, textarea')) return undefined;
  if (isSubmitOfPost(element)) return hasFields(rows[0]?.element ?? box) ? undefined : { element, by: 'unclear' };
  if (other) return element.closest(PAGERS) ? { element, by: 'unclear' } : undefined;
  return { element, by: 'lone' };
}

export function unnamedPager(listing: Listing, all: readonly Element[], beside: Beside): Unnamed | undefined {
  const isNumber = (control: Element): boolean => /^\P{L}*\p{Nd}\P{L}*$/u.test(textOf(control));
  const wayOn = (control: Element): ReturnType<typeof wayOfLink> => wayOfLink(control, listing.rows.length);
  const isPossible = (control: Element): boolean =>
    !isNumber(control) && !isCommand(control) && wayOn(control) !== 'away';
  const below = heldIn(beside.below, all).filter(isPossible);
  const controls = [...below, ...heldIn(beside.above, all).filter(isPossible)];
  const counting = controls.find((control) => wayOn(control) === 'next');
  if (counting) return { element: counting, by: 'build' };
  const second = controls.find(
    (control) =>
      isSecondHalf(control, controls) &&
      (below.includes(control) || !hasWords(textOf(control)) || control.closest(PAGERS)),
  );
  if (second && !isOff(second))
    return { element: second, by: (parentOf(second) ?? second).closest(PAGERS) ? 'build' : 'pair' };
  const list = pageListBeside([...beside.below, ...beside.above]);
  return list ? { element: list, by: 'unclear' } : loneAmong(below, listing, beside);
}
