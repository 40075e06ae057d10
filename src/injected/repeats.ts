import { classesOf } from './looks.js';
import { HEADINGS } from './roles.js';
import { lineage } from './tree.js';

/** Elements that are built alike, as the items of a list are. */

export const ITEMS = 'li, article, [role=listitem], [role=article], [role=option]';
const STATE_CLASS = /^(odd|even|first|last|active|selected|current|is-|has-)|--|\d/;

/** The same for the items of one list, whatever state each is in. */
export function signatureOf(item: Element): string {
  const [name = ''] = [...item.classList].filter((token) => !STATE_CLASS.test(token));
  return `${item.localName} ${item.matches(ITEMS) ? '' : name}`.trim();
}

function hasContent(item: Element): boolean {
  return (
    item.checkVisibility() &&
    ((item.textContent ?? '').trim() !== '' || item.shadowRoot !== null || item.querySelector('img[alt]') !== null)
  );
}

/** The items like this one: its siblings, and their cousins where the list is broken into rows or groups. */
export function itemsLike(item: Element): Element[] {
  const signature = signatureOf(item);
  const isLike = (other: Element): boolean => signatureOf(other) === signature && hasContent(other);
  const childrenLike = (holders: readonly ParentNode[], model: Element): Element[] =>
    holders.flatMap((holder) => [...holder.children]).filter((other) => signatureOf(other) === signatureOf(model));
  const [parent, group] = lineage(item).slice(1, 3);
  const isBare = parent !== undefined && [...parent.children].every((child) => isLike(child) || !hasContent(child));
  const repeats = (box: Element | undefined): Element[] =>
    box?.parentNode && isBare && classesOf(box) !== '' && !box.matches('ul, ol, section')
      ? childrenLike([box.parentNode], box)
      : [];
  const isInList = parent?.matches('ul, ol') ?? false;
  const holders = isInList && parent ? childrenLike(repeats(group), parent) : repeats(parent);
  return childrenLike(holders.length > 1 ? holders : [item.parentNode ?? item], item).filter(isLike);
}

function shapeOf(item: Element): Set<string> {
  return new Set([...item.querySelectorAll('*')].slice(0, 30).map(signatureOf));
}

/** Siblings of one tag can still be the different parts of a card. */
function areAlike([first, second, third]: readonly Element[]): boolean {
  if (!first || !second) return false;
  if (first.matches(ITEMS)) return true;
  const shape = shapeOf(first);
  const isLike = (other: Element): boolean => {
    const own = shapeOf(other);
    return [...shape].filter((part) => own.has(part)).length * 2 >= Math.max(shape.size, own.size);
  };
  return isLike(second) || (third !== undefined && isLike(third));
}

export function weightOf(items: readonly Element[]): number {
  const [first] = items;
  if (
    !first ||
    first.matches(HEADINGS) ||
    (items.length > 1 && !areAlike(items)) ||
    (items.length === 1 && !first.matches(ITEMS))
  )
    return 0;
  const richness = Math.min(first.querySelectorAll('*').length, 6) + 1;
  return Math.min(items.length, 30) * richness * (first.matches(ITEMS) ? 2 : 1);
}

/** The list that an example stands in: the likeliest of the repetitions around it. */
export function itemsAround(example: Element): Element[] {
  const around = lineage(example)
    .filter((box) => !box.matches('body, html, main') && !box.querySelector('h1'))
    .slice(0, 8);
  const declared = around.find((box) => box.matches(ITEMS));
  const groups = (declared ? [declared] : around).map(itemsLike);
  return (
    groups.filter((items) => weightOf(items) > 0).sort((first, second) => weightOf(second) - weightOf(first))[0] ?? []
  );
}
