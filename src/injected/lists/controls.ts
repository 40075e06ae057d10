import { caseless } from '../../base/text.js';
import { classesOf } from '../looks.js';
import { declaredLabels } from '../names.js';
import { PRESSABLE } from '../roles.js';
import { TABLES } from '../tables.js';
import { ownText, textOf } from '../text.js';
import { commonAncestor, contains, isBefore, isDisabled, isVisible, lineage } from '../tree.js';
import type { Listing } from './listing.js';

/** The controls that could belong to a list, and to none of its rows. */

export const PAGERS =
  '[class*=pagin i], [class*=pager i], [class*=paging i], [class*=pagenav i], [aria-label*=pagin i]';
export const PAGERS_OR_MENUS = `nav, [role=navigation], ${PAGERS}`;
const FOREIGN = '[class*=carousel i], [class*=calendar i], [class*=datepicker i], [role=tablist]';

export function namesOf(element: Element): string[] {
  const text = element instanceof HTMLInputElement ? element.value : textOf(element);
  const titles = [element, element.parentElement].map((part) => part?.getAttribute('title') ?? '');
  return [text, ...declaredLabels(element), ...titles].map((name) => caseless(name)).filter(Boolean);
}

export function says(element: Element, pattern: RegExp): boolean {
  return namesOf(element).some(
    (name) => pattern.test(name.replace(/^[\s(]+|[\s›>»→….)]+$/g, '')) || pattern.test(name),
  );
}

export function isOff(element: Element): boolean {
  const isClassed = [element, element.parentElement].some(
    (part) => part && /(^|[\s_-])disabled/i.test(classesOf(part).replace(/\S*disabled:\S*/g, '')),
  );
  return isDisabled(element) || isClassed || getComputedStyle(element).pointerEvents === 'none';
}

/** A row that is made of loose cells has no one element. */
export function recordsOf(rows: Listing['rows']): Set<Element> {
  const isLoose = ({ element, cells }: Listing['rows'][number]): boolean =>
    cells !== undefined && !element.contains(cells.at(-1) ?? element);
  return new Set(
    rows.flatMap((row) =>
      isLoose(row) ? [row.element, ...(row.cells ?? []).flatMap((cell) => cell ?? [])] : row.element,
    ),
  );
}

/** Nearest first, and none that is nearer to another table. */
export function controlsAround({ box, rows }: Listing): Element[] {
  const records = recordsOf(rows);
  const line = lineage(box);
  const distanceTo = (element: Element): number => line.findIndex((outer) => contains(outer, element));
  const others = [...document.querySelectorAll(TABLES)].filter(
    (table) =>
      !contains(table, box) &&
      !contains(box, table) &&
      table.querySelectorAll('tr, [role=row]').length > 2 &&
      isVisible(table),
  );
  const isAnothers = (control: Element): boolean =>
    others.some((table) => {
      const theirs = commonAncestor([table, control]);
      const isBetween = isBefore(box, table) && isBefore(table, control);
      return !contains(theirs, box)
        ? !table.closest('nav, aside') && lineage(control).indexOf(theirs) < 4
        : isBetween || (isBefore(control, box) && isBefore(table, control));
    });
  const isInRecord = (element: Element): boolean =>
    lineage(element).some(
      (outer) => records.has(outer) && (outer !== rows.at(-1)?.element || textOf(outer) !== textOf(element)),
    );
  const isControl = (element: Element): boolean =>
    element.matches(`${PRESSABLE}, a`) ||
    (element.matches('li, span, div') &&
      ownText(element).length < 30 &&
      ownText(element) !== '' &&
      element.closest(PAGERS_OR_MENUS) !== null &&
      getComputedStyle(element).cursor === 'pointer');
  const outside: Element[] = [];
  const gather = (element: Element): void => {
    if (records.has(element) && element !== rows.at(-1)?.element) return;
    if (isControl(element)) outside.push(element);
    else for (const child of [...(element.shadowRoot?.children ?? []), ...element.children]) gather(child);
  };
  gather(document.body);
  return outside
    .filter(
      (element) => isVisible(element) && !isInRecord(element) && !element.closest(FOREIGN) && !isAnothers(element),
    )
    .sort((first, second) => distanceTo(first) - distanceTo(second));
}
