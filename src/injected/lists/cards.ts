import { bare, digest } from '../../base/text.js';
import { labelledAmong } from '../labelled-values.js';
import { classesOf } from '../looks.js';
import { ITEMS, itemsLike, signatureOf, weightOf } from '../repeats.js';
import { HEADINGS, NAVIGATION } from '../roles.js';
import { TABLES } from '../tables.js';
import { hasWords, ownText, textOf } from '../text.js';
import { closest, contains, drawnInside, lineage } from '../tree.js';
import { type Cell, readCell } from './cell.js';
import type { Heading, Listing, Row } from './listing.js';

/** Lists of items and repeated cards. Their columns are their labels, or else what the markup calls their parts. */

const LOOKS_CLASS = /^(text|font|bg|m[trblxy]?|p[trblxy]?|w|h|d|col|flex|grid|gap|items|justify|tw|css|sc)(-|$)|\d/;
const SAMPLED_CARDS = 1000;

/** The weightiest repetition among some elements, such as those under a heading. */
export function mainItemsAmong(pool: readonly Element[]): Element[] {
  const isFirst = (element: Element): boolean => {
    const signature = signatureOf(element);
    for (let other = element.previousElementSibling; other; other = other.previousElementSibling)
      if (signatureOf(other) === signature) return false;
    return true;
  };
  const inPool = new Set(pool);
  const isCandidate = (element: Element): boolean =>
    isFirst(element) &&
    !element.matches(`option, script, br, ${HEADINGS}`) &&
    getComputedStyle(element).display !== 'inline' &&
    !closest(
      element,
      `${NAVIGATION}, ${TABLES}, body > footer, [role=contentinfo], [class*=pagin i], [class*=pager i]`,
    );
  const groups = pool.filter(isCandidate).map((first) => itemsLike(first).filter((item) => inPool.has(item)));
  const [best = []] = groups
    .filter((items) => weightOf(items) > 0)
    .sort((first, second) => weightOf(second) - weightOf(first));
  // With few cards, the parts of one can outweigh them.
  const outer = groups.find(
    (items) =>
      items !== best &&
      weightOf(items) > 0 &&
      items.some((item) => best.every((part) => part !== item && contains(item, part))) &&
      (items.length > 1 || items[0]?.matches(ITEMS)) &&
      items.every((item) => item.querySelector(best[0]?.localName ?? '*')),
  );
  const [title, otherTitle] = pool.filter((element) => element.matches('h2, h3, h4, h5') && element.checkVisibility());
  const card = title && !otherTitle ? lineage(title).find((box) => textOf(box) !== textOf(title)) : undefined;
  const areItsParts = best.length < 5 && best.every((part) => card && contains(card, part) && !part.matches(ITEMS));
  return outer ?? (card && inPool.has(card) && areItsParts ? [card] : best);
}

function keyOf(part: Element, card: Element): string {
  const line = lineage(part);
  const own = line.slice(0, Math.max(line.indexOf(card), 1));
  const said = ['itemprop', 'data-field', 'data-label'].map((name) => part.getAttribute(name)).find(Boolean);
  if (said) return said;
  if (own.some((box) => box.matches(HEADINGS))) return 'title';
  const wrappers = own.filter((box) => textOf(box) === textOf(part));
  const token = wrappers.flatMap((box) => [...box.classList]).find((name) => !LOOKS_CLASS.test(name));
  const fallback = wrappers.some((box) => box.matches('a')) ? 'link' : 'text';
  // Parts with no name of their own are still told apart by how they are styled.
  const styled = classesOf(part) ? `${fallback}_${digest(classesOf(part)).slice(0, 3)}` : fallback;
  return token?.split(/__|--/).at(-1) ?? (part.matches('time') ? 'date' : styled);
}

function partsOf(card: Element): Map<string, Cell[]> {
  const inside = [card, ...drawnInside(card)].filter((part) => part.checkVisibility());
  const labelled = labelledAmong(inside).filter(({ element }) => contains(card, element));
  const parts = new Map<string, Cell[]>();
  const put = (name: string, cell: Cell): unknown => parts.set(name, [...(parts.get(name) ?? []), cell]);
  const used: Element[] = [];
  for (const part of inside) {
    const pairs = labelled.filter(({ element }) => element === part);
    for (const { label, text } of pairs) put(label, { ...readCell(part), ...(text === undefined ? {} : { text }) });
    if (pairs.length > 0 && (part !== card || pairs.every(({ text }) => text === undefined))) used.push(part);
    const words = part instanceof HTMLImageElement ? part.alt : ownText(part);
    const isLabel = labelled.some(({ label }) => bare(words) === label);
    if (
      pairs.length > 0 ||
      isLabel ||
      !hasWords(words) ||
      used.some((other) => contains(other, part)) ||
      part.closest('button')
    )
      continue;
    // Words in bold inside a sentence are not a part of their own, but a link or a named span is.
    const hasParts = [...part.children].some(
      (child) =>
        (child.matches('a, [class], time') || getComputedStyle(child).display !== 'inline') && hasWords(textOf(child)),
    );
    if (!hasParts) used.push(part);
    const link = closest(part, 'a[href]');
    put(keyOf(part, card), {
      text: hasParts ? words : textOf(part),
      link: readCell(link && contains(card, link) ? link : part).link,
    });
  }
  return parts;
}

function joined(cells: readonly Cell[] | undefined): Cell | undefined {
  return cells && { text: cells.map(({ text }) => text).join(' · '), link: cells[0]?.link };
}

export function cardListing(
  items: readonly Element[],
  box: Element,
  selectors: readonly string[],
  isWhole: boolean,
): Listing {
  const whole: Heading = { key: 'text', names: ['text'], isAside: false };
  if (isWhole)
    return { box, headings: [whole], rows: items.map((element) => ({ element, read: () => [readCell(element)] })) };
  const sampled = items.slice(0, SAMPLED_CARDS).map(partsOf);
  // Like parts are numbered where every card has as many. Otherwise nothing says which is which, and they are joined.
  const places = [...new Set(sampled.flatMap((parts) => [...parts.keys()]))].flatMap((name) => {
    const [count = 1, other] = new Set(sampled.flatMap((parts) => parts.get(name)?.length ?? []));
    if (other !== undefined) return [{ name, key: name, index: -1 }];
    return Array.from({ length: count }, (_, index) => ({
      name,
      key: index > 0 ? `${name}_${index + 1}` : name,
      index,
    }));
  });
  const labels = new Set(
    items.slice(0, 5).flatMap((card) => labelledAmong(drawnInside(card)).map(({ label }) => label)),
  );
  const headings: Heading[] = [
    ...places.map(({ key, name }) => ({ key, names: [key], isAside: false, isOfMarkup: !labels.has(name) })),
    ...selectors.map((selector) => ({ key: `css=${selector}`, names: [`css=${selector}`], isAside: true })),
  ];
  const rowOf = (element: Element): Row => ({
    element,
    read: () => {
      const parts = partsOf(element);
      const link = readCell(element).link;
      const selected = selectors.map((selector) =>
        element.matches(selector) ? element : element.querySelector(selector),
      );
      // A card that is one link as a whole lends its address to each of its parts.
      const linked = (cell: Cell | undefined): Cell | undefined => cell && { ...cell, link: cell.link ?? link };
      return [
        ...places.map(({ name, index }) => linked(index < 0 ? joined(parts.get(name)) : parts.get(name)?.[index])),
        ...selected.map((part) => (part ? readCell(part) : undefined)),
      ];
    },
  });
  return { box, headings, rows: items.map(rowOf) };
}
