import { monthOf } from '../base/dates.js';
import type { DatePart, DateParts, Field } from './field.js';
import { codesOf, declaredLabels, hintsOf } from './names.js';
import { wordsBefore } from './nearby-labels.js';
import { CONTROLS } from './roles.js';
import { textOf } from './text.js';
import { commonAncestor, contains, isVisible, lineage, selectAll } from './tree.js';

/** A date that is entered in three parts: segments of one box, three boxes, or three lists. */

const NAMES: [DatePart, RegExp][] = [
  ['year', /(^|[^a-z])(year|yyyy|jahr|année|año|anno|jaar)([^a-z]|$)/i],
  ['month', /(^|[^a-z])(month|mm|monat|mois|mes|mese|maand)([^a-z]|$)/i],
  ['day', /(^|[^a-z])(day|dd|tag|jour|día|giorno|dag)([^a-z]|$)/i],
];

function partOf(element: Element): DatePart | undefined {
  const names = [...declaredLabels(element), ...hintsOf(element), ...codesOf(element)];
  return names.map((name) => NAMES.find(([, pattern]) => pattern.test(name))?.[0]).find(Boolean);
}

function partsIn(box: Element): DateParts | undefined {
  const controls = selectAll(`${CONTROLS}, [role=spinbutton]`, box).filter(
    (control) => control.matches('[role=spinbutton]') || (isVisible(control) && !control.matches('[aria-hidden=true]')),
  );
  const [year, month, day] = NAMES.map(([part]) => controls.find((control) => partOf(control) === part));
  return controls.length === 3 && year && month && day ? { year, month, day } : undefined;
}

function numberIn(part: Element): number | undefined {
  if (part instanceof HTMLSelectElement) {
    const label = part.selectedOptions[0]?.label ?? '';
    return Number.parseInt(label, 10) || monthOf(label, document.documentElement.lang);
  }
  const text = part instanceof HTMLInputElement ? part.value : (part.getAttribute('aria-valuenow') ?? '');
  return Number(text) || undefined;
}

/** ISO, or empty while a part is missing. */
export function readParts(parts: DateParts): string {
  const numbers = [parts.year, parts.month, parts.day].map(numberIn);
  return numbers.includes(undefined) ? '' : numbers.map((number) => String(number).padStart(2, '0')).join('-');
}

export function datesInParts(pool: readonly Element[]): Field[] {
  const years = pool.filter(
    (element) => element.matches('input, select, [role=spinbutton]') && partOf(element) === 'year',
  );
  return years.flatMap((year): Field[] => {
    const parts = lineage(year).slice(1, 5).map(partsIn).find(Boolean);
    if (!parts) return [];
    const all = Object.values(parts);
    const around = commonAncestor(all);
    const boxes = lineage(around).filter((box, depth) => depth < 3 && !box.matches('body') && partsIn(box));
    const declared = boxes.find((box) => box.matches('fieldset, [role=group]'));
    const control = declared ?? around;
    if (!isVisible(control)) return [];
    const legends = [...control.querySelectorAll(':scope > legend')].map(textOf);
    const first = [...around.children].find((child) => all.some((part) => contains(child, part))) ?? around;
    const labels = [...declaredLabels(control), ...legends].filter(Boolean);
    const names = {
      labels,
      hints: [],
      codes: codesOf(control),
      nearby: labels.length > 0 ? [] : wordsBefore(first, all),
    };
    return [{ type: 'date', control, face: control, members: [], parts, names }];
  });
}
