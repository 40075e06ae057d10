import { clip } from '../base/text.js';
import type { ShownLink } from '../decide/record-link.js';
import { NAVIGATION } from './roles.js';
import { textOf } from './text.js';
import { closest, isVisible, lineage, selectAll } from './tree.js';

/** A page's links before a write, and those that it has gained after. */

const MOST_READ = 1000;
const LONGEST_TEXT = 500;
/** Frameworks send these by POST. */
const COMMANDS = '[data-method], [data-turbo-method], [data-confirm], [download]';

function anchors(): HTMLAnchorElement[] {
  return selectAll('a[href]').filter((anchor) => anchor instanceof HTMLAnchorElement);
}

export function linkAddresses(): string[] {
  return anchors().map(({ href }) => href);
}

/** Undefined if there are too many to tell which is the only one of its kind. */
export function linksBesides(known: string[]): ShownLink[] | undefined {
  const old = new Set(known);
  const fresh = anchors().filter(
    (anchor) =>
      !old.has(anchor.href) &&
      anchor.origin === location.origin &&
      !/^#?$/.test(anchor.getAttribute('href') ?? '') &&
      !anchor.matches(COMMANDS),
  );
  if (fresh.length > MOST_READ) return undefined;
  return fresh
    .filter((anchor) => !closest(anchor, NAVIGATION) && isVisible(anchor))
    .map((anchor) => {
      const block = lineage(anchor).find((box) => !getComputedStyle(box).display.startsWith('inline')) ?? anchor;
      const isShort = (block.textContent?.length ?? 0) < 4 * LONGEST_TEXT;
      return { url: anchor.href, text: clip(textOf(anchor), LONGEST_TEXT), around: isShort ? textOf(block) : '' };
    });
}
