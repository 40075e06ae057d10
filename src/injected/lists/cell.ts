import { squeeze } from '../../base/text.js';
import { LINKS, PRESSABLE, TICKABLE } from '../roles.js';
import { hasWords, linesOf, seenTextOf } from '../text.js';

export interface Cell {
  text: string;
  link?: string;
  /** It says nothing but what a control in it does. */
  isControl?: boolean;
}

function valueOfControl(cell: Element): string | undefined {
  const control = cell.querySelector(
    `input:not([type=hidden], [type=password], [type=submit], [type=button]), select, textarea, ${TICKABLE}`,
  );
  if (control instanceof HTMLSelectElement)
    return [...control.selectedOptions].map(({ label }) => squeeze(label)).join(', ');
  if (control?.matches(TICKABLE)) return String(control.matches(':checked, [aria-checked=true]'));
  return control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement ? control.value : undefined;
}

function nameOfIcon(cell: Element): string {
  const icon = cell.querySelector('[aria-label], [title], svg > title');
  return squeeze(icon?.getAttribute('aria-label') ?? icon?.getAttribute('title') ?? icon?.textContent ?? '');
}

/** What a cell or a part of a card says: its text, or else the value of its field or the name of its icon. */
export function readCell(cell: Element): Cell {
  const link = cell.matches(LINKS) ? cell : cell.querySelector('a[href]');
  const address = link instanceof HTMLAnchorElement && /^https?:/.test(link.href) ? link.href : undefined;
  if (cell.childElementCount === 0 && !cell.shadowRoot && !cell.matches('img'))
    return { text: squeeze(cell.textContent ?? ''), link: address };
  const text = seenTextOf(cell);
  if (!text) return { text: valueOfControl(cell) ?? nameOfIcon(cell), link: address, isControl: true };
  return { text, link: address };
}

/** For a column with no heading, which may hold commands. */
export function readUnheadedCell(cell: Element): Cell {
  const rest = linesOf(cell, false, (part) => part.matches(`${PRESSABLE}, label`)).join('');
  return { isControl: !hasWords(rest) || undefined, ...readCell(cell) };
}
