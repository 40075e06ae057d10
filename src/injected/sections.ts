import { fold } from '../base/text.js';
import { declaredLabels } from './names.js';
import { HEADINGS } from './roles.js';
import { elementsSaying, textOf } from './text.js';
import { closest, contains, descendants, isBefore, isVisible, lineage, selectAll } from './tree.js';

const REGIONS = 'section, form, fieldset, dialog, nav, aside, table, [role]';

function levelOf(heading: Element): number {
  return Number(/^h(\d)$/.exec(heading.localName)?.[1] ?? heading.getAttribute('aria-level') ?? 7);
}

/** What follows a heading inside its box, up to the next heading of its rank. */
function elementsUnder(heading: Element): Element[] {
  const holdsMore = (box: Element): boolean =>
    textOf(box) !== textOf(heading) || box.querySelector('input, select, textarea') !== null;
  const box = lineage(heading).slice(1).find(holdsMore) ?? document.body;
  const inBox = descendants(box);
  const after = inBox.slice(inBox.indexOf(heading) + 1);
  const end = after.findIndex(
    (element) =>
      element.matches(HEADINGS) &&
      !contains(heading, element) &&
      levelOf(heading) < 7 &&
      levelOf(element) <= levelOf(heading),
  );
  return end < 0 ? after : after.slice(0, end);
}

/** The elements of every section with this name. */
export function sectionNamed(name: string, pool: readonly Element[]): Element[] {
  const isName = (text: string): boolean => fold(text) === fold(name);
  const regions = pool.filter((element) => element.matches(REGIONS) && declaredLabels(element).some(isName));
  const titles = elementsSaying(pool, name, isName);
  const headings = titles.flatMap((title) => closest(title, HEADINGS) ?? []);
  const starts = headings.length > 0 || regions.length > 0 ? headings : titles;
  return [...new Set([...regions.flatMap((region) => descendants(region)), ...starts.flatMap(elementsUnder)])];
}

/** The heading that an element stands under, to tell it from its twins. */
export function headingAbove(element: Element): string | undefined {
  for (const box of lineage(element).slice(1)) {
    const above = selectAll(HEADINGS, box).findLast((heading) => isVisible(heading) && isBefore(heading, element));
    if (above) return textOf(above);
  }
  return undefined;
}
