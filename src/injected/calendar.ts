import { monthOf } from '../base/dates.js';
import { wrappersOf } from './dropdown-box.js';
import { classesOf } from './looks.js';
import { newlyShown } from './popups.js';
import { hold, type Ref } from './references.js';
import { faceAt } from './stand-ins.js';
import { linesOf, ownText } from './text.js';
import { closest, commonAncestor, contains, drawnInside, isDisabled, isVisible, lineage } from './tree.js';

/** Any calendar is a run of days from 1 to the month's end, under the name of a month and a year. */

export interface Calendar {
  year: number;
  month: number;
  /** The wanted day, if this is its month. */
  day?: { ref: Ref; isDisabled: boolean };
  /** Lists or boxes in which the year and the month can be set. */
  yearField?: Ref;
  monthField?: Ref;
  turners: Partial<Record<'previous month' | 'next month' | 'previous year' | 'next year', Ref>>;
}

const SHORTEST_MONTH = 28;
const BACK = /prev|last|back|left|zurück|vorher|précédent|anterior|[‹<«←◀]/i;
const ON = /next|forward|right|weiter|nächst|suivant|siguiente|[›>»→▶]/i;
const YEARLY = /year|jahr|année|año|super|double|[«»]|<<|>>/i;

export function daysAmong(elements: readonly Element[]): Element[] {
  const cells = elements.filter(
    (element) => /^\d{1,2}$/.test(ownText(element)) && !element.matches('option, [class*=week-n i]'),
  );
  let run: Element[] = [];
  for (const cell of cells) {
    const number = Number(ownText(cell));
    if (number === run.length + 1) run.push(cell);
    else if (number === 1 && run.length >= SHORTEST_MONTH) break;
    else if (number === 1) run = [cell];
  }
  return run.length >= SHORTEST_MONTH ? run : [];
}

function wordsOfHead(head: readonly Element[]): string[] {
  const texts = head.flatMap((element) => {
    if (element instanceof HTMLSelectElement) return element.selectedOptions[0]?.label ?? [];
    return element instanceof HTMLInputElement ? element.value : ownText(element);
  });
  return texts.flatMap((text) => text.match(/\d+月|\p{L}{3,}|\d{4}/gu) ?? []);
}

function monthShown(head: readonly Element[]): { year: number; month: number } | undefined {
  // A weekday can look like a month, as Spanish "mar" does, so the words nearest to the year count.
  const words = wordsOfHead(head);
  const at = words.findIndex((word) => /^\d{4}$/.test(word));
  const near = [words[at - 1], words[at + 1], ...words.slice(0, at)];
  const month = near
    .map((word = '') =>
      word.endsWith('月') ? Number.parseInt(word, 10) : monthOf(word, document.documentElement.lang),
    )
    .find(Boolean);
  return at >= 0 && month ? { year: Number(words[at]), month } : undefined;
}

function turnersIn(parts: readonly Element[]): Calendar['turners'] {
  const turners: Calendar['turners'] = {};
  const isPressable = (element: Element): boolean =>
    element.matches('button, a, [role=button]') || getComputedStyle(element).cursor === 'pointer';
  const pressables = parts.filter(
    (element) => isPressable(element) && !isDisabled(element) && !element.matches('select, input'),
  );
  for (const element of pressables.filter(
    (part) => !pressables.some((outer) => outer !== part && contains(outer, part)),
  )) {
    const said = [element.getAttribute('aria-label'), element.getAttribute('title'), ...linesOf(element, true)].join(
      ' ',
    );
    const name = [said, classesOf(element)].find((text) => BACK.test(text) !== ON.test(text));
    if (name)
      turners[`${BACK.test(name) ? 'previous' : 'next'} ${YEARLY.test(name) ? 'year' : 'month'}`] ??= hold({ element });
  }
  return turners;
}

function fieldShowing(head: readonly Element[], shows: (text: string) => boolean): Ref | undefined {
  const element = head.find((part) => {
    if (part instanceof HTMLSelectElement) return shows(part.selectedOptions[0]?.label ?? '');
    return part instanceof HTMLInputElement && !part.readOnly && shows(part.value);
  });
  const names = { labels: [], hints: [], codes: [], nearby: [] };
  const type = element instanceof HTMLSelectElement ? 'dropdown' : 'text_box';
  return element && hold({ element, field: { type, control: element, face: element, members: [], names } });
}

/** The calendar that a field has opened, or that stands beside it. */
export function calendarOf(ref: Ref, wanted: string): Calendar | undefined {
  const beside = (): Element[] => drawnInside(wrappersOf(faceAt(ref)).at(-1) ?? document.body).filter(isVisible);
  const opened = daysAmong(newlyShown());
  const days = opened.length > 0 ? opened : daysAmong(beside());
  if (days.length === 0) return undefined;
  const grid = commonAncestor(days);
  const aroundGrid = (box: Element): Element[] =>
    drawnInside(box).filter((part) => isVisible(part) && !days.some((day) => contains(part, day)));
  const boxes = lineage(grid)
    .slice(0, 7)
    .filter((box) => box !== document.body);
  const head = boxes.map(aroundGrid).find((parts) => monthShown(parts));
  const shown = head && monthShown(head);
  if (!head || !shown) return undefined;
  const [year, month, dayOfMonth = 0] = wanted.split('-').map(Number);
  const cell = year === shown.year && month === shown.month ? days[dayOfMonth - 1] : undefined;
  const isOff = (element: Element): boolean =>
    isDisabled(element) ||
    lineage(element)
      .slice(0, 3)
      .some((part) => /disabled|unselectable/i.test(classesOf(part)));
  const turners = boxes.map((box) =>
    turnersIn(aroundGrid(box).filter((part) => !/^\d+$/.test(part.textContent?.trim() ?? ''))),
  );
  return {
    ...shown,
    day: cell && { ref: hold({ element: closest(cell, 'button') ?? cell }), isDisabled: isOff(cell) },
    yearField: fieldShowing(head, (text) => text.trim() === String(shown.year)),
    monthField: fieldShowing(head, (text) => monthOf(text, document.documentElement.lang) === shown.month),
    turners: turners.find((found) => found['next month']) ?? turners.at(-1) ?? {},
  };
}

/** The button beside a date box that opens its calendar. */
export function calendarButtonOf(ref: Ref): Ref | undefined {
  const face = faceAt(ref);
  const opensCalendar = (part: Element): boolean =>
    part !== face &&
    /calendar|date|kalender/i.test(
      `${part.getAttribute('aria-label')} ${part.getAttribute('title')} ${classesOf(part)} ${ownText(part)}${/📅|🗓/u.test(ownText(part)) ? ' date' : ''}`,
    ) &&
    (part.matches('button:not([type=submit]), [role=button]') || getComputedStyle(part).cursor === 'pointer') &&
    !part.matches('label') &&
    isVisible(part);
  const element = drawnInside(face.parentElement ?? face).find(opensCalendar);
  return element && hold({ element });
}
