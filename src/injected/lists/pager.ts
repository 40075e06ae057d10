import { caseless, quote } from '../../base/text.js';
import { classesOf } from '../looks.js';
import { declaredLabels } from '../names.js';
import { heldBy, hold, type Ref } from '../references.js';
import { PRESSABLE } from '../roles.js';
import { TABLES } from '../tables.js';
import { linesOf, ownText, textOf } from '../text.js';
import { commonAncestor, contains, isBefore, isDisabled, isVisible, lineage } from '../tree.js';
import type { Listing } from './listing.js';
import { current } from './reading.js';

/** The control that shows more of the list that was read last. */

export interface Pager {
  /** Absent when there is a pager, and it is at its end. */
  ref?: Ref;
  summary: string;
  /** It adds rows below those that are there. */
  adds: boolean;
  /** The page says that there is more, and no control for that was found. */
  isUnseen?: boolean;
}

const NEXT =
  /^(go to )?(the )?(next|older|weiter|nächste|suivante?|siguiente|próxim[ao]|successiv[ao]|volgende|далее|下一页|次へ)( (page|seite|\d+|results|entries|posts))*$|^(page|página) (suivante|siguiente)$/;
const MORE =
  /^(load|show|view|see) (\d+ )?(more|older|next)\b|^more( results)?$|^(mehr|weitere) (\S+ )?(laden|anzeigen)|^(voir|charger|afficher) plus|^(cargar|ver|mostrar) más/;
const ARROW = /^[›>→▶❯⟩]$/;
const CURRENT =
  '[aria-current]:not([aria-current=false]), [class*=active i], [class*=current i], [class*=selected i], [class*=this-page i]';
const PAGERS = 'nav, [role=navigation], [class*=pagin i], [class*=pager i], [class*=paging i], [aria-label*=pagin i]';
const FOREIGN = '[class*=carousel i], [class*=calendar i], [class*=datepicker i], [role=tablist]';

function namesOf(element: Element): string[] {
  const text = element instanceof HTMLInputElement ? element.value : textOf(element);
  const titles = [element, element.parentElement].map((part) => part?.getAttribute('title') ?? '');
  return [text, ...declaredLabels(element), ...titles].map((name) => caseless(name)).filter(Boolean);
}

function says(element: Element, pattern: RegExp): boolean {
  return namesOf(element).some(
    (name) => pattern.test(name.replace(/^[\s(]+|[\s›>»→….)]+$/g, '')) || pattern.test(name),
  );
}

function isOff(element: Element): boolean {
  const isClassed = [element, element.parentElement].some(
    (part) => part && /(^|[\s_-])disabled/i.test(classesOf(part).replace(/\S*disabled:\S*/g, '')),
  );
  return isDisabled(element) || isClassed || getComputedStyle(element).pointerEvents === 'none';
}

/** Nearest first, and none that is nearer to another table. */
function controlsAround({ box, rows }: Listing): Element[] {
  const records = new Set(rows.map(({ element }) => element));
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
      element.closest(PAGERS) !== null &&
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

/** The link to the page after the marked one, in a row of page numbers. `null` when the marked one is the last. */
function nextNumber(controls: readonly Element[]): Element | null | undefined {
  const numberOf = (element: Element): number =>
    Number(/^(?:page )?(\d{1,6})$/i.exec(textOf(element))?.[1] ?? Number.NaN);
  for (const control of controls.filter((element) => numberOf(element) > 0)) {
    for (const strip of lineage(control)
      .slice(1, 4)
      .filter((box) => (box.textContent?.length ?? 0) < 1500)) {
      const numbers = [...strip.querySelectorAll('*')].filter((part) => /^\d+$/.test(ownText(part)) && isVisible(part));
      const isMarked = (part: Element): boolean =>
        lineage(part)
          .slice(0, lineage(part).indexOf(strip))
          .some((box) => box.matches(CURRENT) && textOf(box) === textOf(part));
      const isPlain = (part: Element): boolean => !controls.some((other) => contains(other, part) && !isOff(other));
      const loose = [...strip.childNodes].flatMap((node) =>
        node instanceof Text ? (/^[\s|[(]*(\d+)[\s|\])]*$/.exec(node.data)?.[1] ?? []) : [],
      );
      const marked = numbers.find(isMarked) ?? numbers.find(isPlain);
      const at = marked ? Number(ownText(marked)) : Number(loose[0]);
      const own = controls.filter((other) => contains(strip, other));
      if (!own.some((other) => Math.abs(numberOf(other) - at) === 1)) continue;
      const dots = own.findLast(
        (other) => /^(\.\.\.|…)$/.test(textOf(other)) && marked !== undefined && isBefore(marked, other),
      );
      return own.find((other) => numberOf(other) === at + 1) ?? dots ?? null;
    }
  }
  return undefined;
}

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

/** "1–25 of 60" or "Page 1 of 3", beside the list. */
function claimOfMore({ box, rows }: Listing): string | undefined {
  for (const outer of lineage(box).slice(0, 3)) {
    for (const line of [outer.previousElementSibling, outer.nextElementSibling].flatMap((other) =>
      other ? linesOf(other).slice(0, 10) : [],
    )) {
      const [range, from = 0, to = 0, total = 0] =
        /(\d+) ?(?:[-–]|to) ?(\d+) of (\d+)/.exec(line.replaceAll(',', '')) ?? [];
      const [page, at = 0, pages = 0] = /\bpage (\d+) of (\d+)/i.exec(line) ?? [];
      if (range && Number(to) - Number(from) + 1 === rows.length && Number(to) < Number(total)) return range;
      if (page && Number(at) < Number(pages)) return page;
    }
  }
  return undefined;
}

export function isPagerOff(ref: Ref): boolean {
  return isOff(heldBy(ref).element);
}

export function pagerOfList(): Pager | undefined {
  if (!current) return undefined;
  const { box } = current;
  const controls = controlsAround(current);
  const isIconOfNext = (element: Element): boolean =>
    element.closest(PAGERS) !== null &&
    textOf(element) === '' &&
    /(^|[^a-z])next/i.test(`${classesOf(element)} ${classesOf(element.parentElement ?? element)} ${element.id}`);
  const next = controls.find(
    (element) =>
      (element.matches('[rel~=next]') && textOf(element).split(' ').length <= 2) ||
      isRightArrow(element) ||
      says(element, NEXT) ||
      says(element, ARROW) ||
      isIconOfNext(element),
  );
  // A double arrow more often leads to the last page, so the numbers come before it.
  const number = next ? undefined : nextNumber(controls);
  const more = controls.find((element) => says(element, MORE) && !isBefore(element, box));
  const found =
    next ?? number ?? more ?? (number === undefined ? controls.find((element) => textOf(element) === '»') : undefined);
  const claim = found ? undefined : claimOfMore(current);
  if (claim) return { summary: quote(claim), adds: false, isUnseen: true };
  if (!found) return number === null ? { summary: 'the last page', adds: false } : undefined;
  const summary = quote(textOf(found) || (namesOf(found)[0] ?? 'next'));
  return { ref: isOff(found) ? undefined : hold({ element: found }), summary, adds: found === more };
}
