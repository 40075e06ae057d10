import { squeeze, unique } from '../base/text.js';
import { nextFrame } from './changes.js';
import { chipsOf } from './chips.js';
import { isInHangingList } from './dropdown-box.js';
import type { Option } from './field-state.js';
import { classesOf, isFloating } from './looks.js';
import { newlyShown, wasShownBefore } from './popups.js';
import { hold, type Ref } from './references.js';
import { TICKABLE } from './roles.js';
import { faceAt } from './stand-ins.js';
import { hasWords, linesOf, ownText, textOf } from './text.js';
import {
  closest,
  contains,
  drawnInside,
  isDisabled,
  isLaidOut,
  isVisible,
  lineage,
  parentOf,
  referredTo,
} from './tree.js';

/** The options of an opened list: by their roles or, where they have none, by having just appeared. */

export interface ListedOption extends Option {
  ref: Ref;
  title: string;
}

const OPTIONS = '[role=option], [role^=menuitem], [role=treeitem]';
const LOOKS_LIKE_OPTION =
  'li, a, label:has(input), [class*=item i], [class*=option i], [class*=result i], [class*=suggestion i], [data-value]';
const NOT_AN_OPTION = /no-?(result|option|data|match|choice)|empty|message|loading|header|divider/i;
const LINKS_AWAY = 'a[href]:not([href=""], [href="#"], [href^=javascript])';
const CHOSEN = '[aria-selected=true], [aria-checked=true], [class*=-selected], .checked';

function popupsOf(face: Element): Element[] {
  const owners = [face, ...drawnInside(face).filter((part) => part.matches('[aria-controls], [aria-owns]'))];
  const named = owners.flatMap((owner) => [...referredTo(owner, 'aria-controls'), ...referredTo(owner, 'aria-owns')]);
  return face.matches('[role=listbox][aria-expanded=true]') ? [face] : named;
}

function isListOfOptions(element: Element, alike: readonly Element[]): boolean {
  const kinds = alike
    .filter((other) => other !== element && contains(element, other))
    .map((other) => `${other.localName} ${classesOf(other).split(' ')[0]} ${lineage(other).length}`);
  return new Set(kinds).size < kinds.length;
}

function optionsWithoutRoles(fresh: readonly Element[]): Element[] {
  const worded = fresh.filter((element) => hasWords(textOf(element)));
  const alike = worded.filter((element) => element.matches(LOOKS_LIKE_OPTION));
  const isBlock = (element: Element): boolean => getComputedStyle(element).display !== 'inline';
  const blocks = new Set(
    fresh.filter((element) => ownText(element)).flatMap((text) => lineage(text).find(isBlock) ?? []),
  );
  const single =
    alike.length > 0
      ? alike.filter((element) => element.childElementCount < 30 && !isListOfOptions(element, alike))
      : worded.filter((element) => blocks.has(element));
  const isInner = new Set(single);
  return single.filter(
    (element) =>
      !lineage(element)
        .slice(1)
        .some((outer) => isInner.has(outer)),
  );
}

function optionElements(face: Element): Element[] {
  const chips = chipsOf(face).map(({ element }) => element);
  const isOutsideFace = (element: Element): boolean =>
    (!contains(face, element) || isInHangingList(element, face)) &&
    !contains(element, face) &&
    !chips.some((chip) => contains(chip, element) || contains(element, chip));
  const own = popupsOf(face)
    .flatMap(drawnInside)
    .filter((element) => element.matches(OPTIONS) && isVisible(element));
  if (own.length > 0) return unique(own);
  const fresh = newlyShown().filter(isOutsideFace);
  const declared = fresh.filter((element) => element.matches(OPTIONS));
  return declared.length > 0
    ? declared
    : optionsWithoutRoles(fresh.filter((element) => !closest(element, '[aria-live], [role=alert], [role=tooltip]')));
}

/** The innermost part that still says it all, since a lone option can be mistaken for its list. */
function coreOf(option: Element): Element {
  const inner = [...option.children].filter((child) => hasWords(textOf(child)));
  return !option.matches(OPTIONS) && inner.length === 1 && inner[0] && textOf(inner[0]) === textOf(option)
    ? coreOf(inner[0])
    : option;
}

/** Without the detail that follows on a second line, or in smaller letters. */
function titleOf(option: Element): string {
  const [line = ''] = linesOf(option);
  const sizeOf = (element: Element): number => Number.parseFloat(getComputedStyle(element).fontSize);
  const detail = [...option.querySelectorAll('*')].find(
    (part) => sizeOf(part) < sizeOf(option) && hasWords(textOf(part)) && line.endsWith(textOf(part)),
  );
  return (detail && line.slice(0, -textOf(detail).length).trim()) || line;
}

/** The options that an opened scripted dropdown shows. */
export function listedOptions(ref: Ref): ListedOption[] {
  const face = faceAt(ref);
  isExpanded(face);
  return asOptions(optionElements(face));
}

/** Typing also redraws previews and the rows of a table. A suggestion is in a list that says so, or that hangs over the page. */
export function suggestions(ref: Ref): ListedOption[] {
  const face = faceAt(ref);
  const hangsOver = (box: Element): boolean => {
    const holder = parentOf(box);
    if (!holder || !isFloating(box) || wasShownBefore(box)) return false;
    return contains(holder, face) || !wasShownBefore(holder) || getComputedStyle(holder).pointerEvents === 'none';
  };
  const isSuggestion = (option: Element): boolean =>
    !closest(option, LINKS_AWAY) &&
    !option.querySelector(LINKS_AWAY) &&
    lineage(option).some((box) => box.matches('[role=listbox], [role=option]') || hangsOver(box));
  return asOptions(optionElements(face).filter(isSuggestion));
}

export function asOptions(elements: readonly Element[]): ListedOption[] {
  return elements
    .filter((element) => ![element, coreOf(element)].some((part) => NOT_AN_OPTION.test(classesOf(part))))
    .map((element) => ({
      ref: hold({ element: coreOf(element) }),
      label: textOf(element) || squeeze(element.getAttribute('aria-label') ?? ''),
      title: titleOf(element),
      chosen: element.matches(CHOSEN) || element.querySelector(`:is(${TICKABLE}):checked`) !== null,
      disabled: isDisabled(element) || /(^|[\s-])disabled(\s|$)/.test(classesOf(element)),
    }));
}

function scrollerOf([first]: readonly Element[]): Element | undefined {
  const scrolls = (box: Element): boolean =>
    !wasShownBefore(box) && box.scrollHeight > box.clientHeight + 4 && getComputedStyle(box).overflowY !== 'visible';
  return first && lineage(first).slice(1).findLast(scrolls);
}

export function canScrollOptions(ref: Ref): boolean {
  return scrollerOf(optionElements(faceAt(ref))) !== undefined;
}

/** A long list draws only the options in view. False when it can go no further. */
export async function scrollOptions(ref: Ref, to: 'top' | 'next'): Promise<boolean> {
  const scroller = scrollerOf(optionElements(faceAt(ref)));
  if (!scroller) return false;
  const before = scroller.scrollTop;
  scroller.scrollTo({ top: to === 'top' ? 0 : before + scroller.clientHeight * 0.9, behavior: 'instant' });
  if (Math.abs(scroller.scrollTop - before) < 1) return false;
  await nextFrame();
  return true;
}

/** Whether options reach from the top of a scrolled list's view to its bottom, with no room left for another. */
export function doOptionsFillView(ref: Ref): boolean {
  const options = optionElements(faceAt(ref)).filter((option) => hasWords(textOf(option)));
  const view = scrollerOf(options)?.getBoundingClientRect();
  if (!view) return false;
  const boxes = options.map((option) => option.getBoundingClientRect());
  return (
    boxes.some(({ top, height }) => top - height < view.top) &&
    boxes.some(({ bottom, height }) => bottom + height > view.bottom)
  );
}

/** Those that have said that their list is open. They are then believed when they say that it is closed. */
const saidExpanded = new WeakSet<Element>();

function isExpanded(face: Element): boolean {
  const says = [face, ...drawnInside(face)].some(
    (part) =>
      part.matches('[aria-expanded=true]') && part.checkVisibility({ visibilityProperty: true }) && isLaidOut(part),
  );
  if (says) saidExpanded.add(face);
  return says;
}

export function isListOpen(ref: Ref): boolean {
  const face = faceAt(ref);
  return isExpanded(face) || (!saidExpanded.has(face) && listedOptions(ref).length > 0);
}
