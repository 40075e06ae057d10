import { digest, quote } from '../../base/text.js';
import { formOfLine, type NearLine } from '../../decide/list-counts.js';
import { MORE, NEXT } from '../../decide/list-words.js';
import { classesOf } from '../looks.js';
import { noticesOn } from '../notices.js';
import { heldBy, hold, type Ref } from '../references.js';
import { textOf } from '../text.js';
import { isBefore } from '../tree.js';
import { type Beside, besideOf, heldIn, linesBeside } from './beside.js';
import { controlsAround, isOff, namesOf, PAGERS_OR_MENUS, says } from './controls.js';
import type { Listing } from './listing.js';
import { pageNumbersAmong } from './page-numbers.js';
import { current } from './reading.js';
import { markupOf, type Unnamed, unnamedPager } from './unnamed-pager.js';

/** The control that shows more of the list that was read last, and what else stands by that list. */

export interface Pager {
  /** Absent when there is a pager, and it is at its end. */
  ref?: Ref;
  summary: string;
  /** Tells it from its neighbours on the next page. */
  sign: string;
  by: 'name' | Unnamed['by'];
  /** It adds rows below those that are there. */
  adds: boolean;
}

export interface Surroundings {
  pager?: Pager;
  lines: NearLine[];
  declared?: Listing['declared'];
}

const ARROW = /^[›>→▶❯⟩]$/;

function iconOf(element: Element | null): string {
  const parts = element && textOf(element) === '' ? [...element.querySelectorAll('*')] : [];
  return parts
    .map((part) => `${classesOf(part)} ${part.getAttribute('data-testid')} ${part.getAttribute('data-icon')}`)
    .join(' ');
}

/** One of a pair of buttons that have nothing but arrows on them. */
function isRightArrow(element: Element): boolean {
  const siblings = [...(element.parentElement?.children ?? [])];
  const points = (way: string) => (button: Element) =>
    new RegExp(`(chevron|arrow|angle|caret)[-_]?${way}`, 'i').test(iconOf(button));
  return points('right')(element) && !/double/i.test(iconOf(element)) && siblings.some(points('left'));
}

function signOf(control: Element): string {
  const [name] = namesOf(control);
  const place = [...(control.parentElement?.children ?? [])].toReversed().indexOf(control);
  return digest(name === undefined ? `${control.localName} ${iconOf(control)} ${place}` : formOfLine(name));
}

export function isNext(element: Element): boolean {
  const isMarked =
    element.closest(PAGERS_OR_MENUS) !== null &&
    textOf(element) === '' &&
    /(^|[^a-z])next/i.test(`${classesOf(element)} ${classesOf(element.parentElement ?? element)} ${element.id}`);
  // A page that reads from the right turns its arrows round, or does not.
  const points = getComputedStyle(element).direction === 'ltr' && (isRightArrow(element) || says(element, ARROW));
  const isRelated = element.matches('[rel~=next]') && textOf(element).split(' ').length <= 2;
  return isMarked || points || isRelated || says(element, NEXT);
}

export function asPager(element: Element, by: Pager['by'], adds = by === 'lone'): Pager {
  const summary = quote(textOf(element) || (namesOf(element)[0] ?? 'next'));
  return { ref: isOff(element) ? undefined : hold({ element }), summary, sign: signOf(element), by, adds };
}

function pagerOf(listing: Listing, beside: Beside, known: Pager | undefined): Pager | undefined {
  const controls = controlsAround(listing);
  const near = heldIn([...beside.below, ...beside.above], controls);
  const isMarked = (control: Element, pattern: RegExp): boolean =>
    near.includes(control) && pattern.test(markupOf(control));
  const next =
    controls.find(isNext) ?? near.find((control) => isMarked(control, /^(?!.*\b(prev|last|step)).*\bnext\b/));
  if (next) return asPager(next, 'name');
  // A double arrow more often leads to the last page, so the numbers come before it.
  const numbers = pageNumbersAmong(controls);
  if (numbers?.next) return asPager(numbers.next, 'name');
  const isMore = (control: Element): boolean => says(control, MORE) || isMarked(control, /\b(load|show) ?more\b/);
  const more = controls.find((control) => isMore(control) && !isBefore(control, listing.box));
  if (more) return asPager(more, 'name', true);
  if (numbers) return { summary: 'the last page', sign: '', by: 'name', adds: false };
  const same = known && near.find((control) => signOf(control) === known.sign);
  if (same) return asPager(same, 'build', known.adds);
  const arrow = controls.find((control) => textOf(control) === '»');
  if (arrow) return asPager(arrow, 'name');
  const unnamed = unnamedPager(listing, controls, beside);
  // Past the first page, what is left of a pager leads back.
  return unnamed && (!known || unnamed.by === 'build') ? asPager(unnamed.element, unnamed.by) : undefined;
}

/** `known` is the pager that has led here. */
export function surroundingsOfList(known?: Pager): Surroundings {
  if (!current) return { lines: [] };
  const beside = besideOf(current);
  return { pager: pagerOf(current, beside, known), lines: linesBeside(beside), declared: current.declared };
}

export function isPagerOff(ref: Ref): boolean {
  return isOff(heldBy(ref).element);
}

export function errorOnShow(): string | undefined {
  return noticesOn([]).find(({ tone }) => tone === 'error')?.text;
}
