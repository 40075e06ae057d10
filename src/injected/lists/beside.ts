import type { NearLine } from '../../decide/list-counts.js';
import { HEADINGS } from '../roles.js';
import { TABLES } from '../tables.js';
import { hasWords, linesOf, textOf } from '../text.js';
import { childrenOf, contains, isVisible, lineage, parentOf } from '../tree.js';
import { recordsOf } from './controls.js';
import type { Listing } from './listing.js';

/** What stands right over and under a list, where its pager and its count are. */

export interface Beside {
  above: Node[];
  below: Node[];
}

/** In characters, and in pixels. */
const MOST_TEXT = 400;
const FURTHEST = 160;
const MOST_LEVELS = 9;

function outwardsFrom(start: Element, way: 'above' | 'below'): Node[] {
  const line = lineage(start).slice(0, MOST_LEVELS + 3);
  const end = line.findIndex((box) => box.matches('main, [role=main], dialog, [role=dialog], body'));
  return line.slice(0, end < 0 ? undefined : end).flatMap((box) => {
    const siblings = childrenOf(parentOf(box) ?? box);
    const at = siblings.indexOf(box);
    return way === 'below' ? siblings.slice(at + 1, at + 40) : siblings.slice(Math.max(at - 40, 0), at).toReversed();
  });
}

function nodesBeside(listing: Listing, way: 'above' | 'below'): Node[] {
  const { box, rows, table } = listing;
  const start = rows.at(way === 'below' ? -1 : 0)?.element ?? box;
  const records = recordsOf(way === 'below' ? rows.slice(-40) : rows.slice(0, 40));
  const area = box.getBoundingClientRect();
  const isOwn = (node: Element): boolean =>
    [...records, ...(table?.header ?? [])].some((part) => part && contains(node, part));
  const nodes: Node[] = [];
  let length = 0;
  for (const node of outwardsFrom(start, way)) {
    if (!(node instanceof Element)) {
      if (node instanceof Text && hasWords(node.data)) nodes.push(node);
      continue;
    }
    if (!isVisible(node) || isOwn(node)) continue;
    const { left, right, top, bottom } = node.getBoundingClientRect();
    if (
      left > area.right + FURTHEST ||
      right < area.left ||
      (!contains(box, node) && top < area.top && bottom > area.bottom)
    )
      continue;
    length += textOf(node).length;
    const isTitled = node.matches(HEADINGS) || node.querySelector(HEADINGS) !== null;
    const isOtherList = [node, ...node.querySelectorAll(TABLES)].some(
      (other) => other.matches(TABLES) && other.querySelectorAll('tr, [role=row]').length > 2,
    );
    if (length > MOST_TEXT || isOtherList || (isTitled && way === 'below')) break;
    nodes.push(node);
    if (node.matches('h1, h2')) break;
  }
  return nodes;
}

export function besideOf(listing: Listing): Beside {
  return { above: nodesBeside(listing, 'above'), below: nodesBeside(listing, 'below') };
}

export function heldIn(nodes: readonly Node[], controls: readonly Element[]): Element[] {
  return controls.filter((control) => nodes.some((node) => node instanceof Element && contains(node, control)));
}

/** Without what controls say: the sizes that a page can have, and the counts of other tabs. */
export function linesBeside({ above, below }: Beside): NearLine[] {
  const isLeftOut = (part: Element): boolean =>
    part.matches('a[href], button, [role=button], [role=tab], [role=combobox], option');
  const own = (node: Node): string[] => {
    const parts = node instanceof Element ? [...node.querySelectorAll('span, b, label')] : [];
    const isApart = (part: Element): boolean =>
      isLeftOut(part) || (parts.includes(part) && /\d.*\D.*\d/.test(textOf(part)));
    return [
      ...linesOf(node, false, isApart),
      ...parts
        .filter((part) => isApart(part) && !part.closest('a, button'))
        .flatMap((part) => linesOf(part, false, isLeftOut)),
    ];
  };
  const lines = (nodes: readonly Node[], isBelow: boolean): NearLine[] =>
    nodes
      .flatMap(own)
      .filter((text) => /\p{Nd}/u.test(text) && text.length < 200)
      .map((text) => ({ text, isBelow }));
  return [...lines(below, true), ...lines(above, false)];
}
