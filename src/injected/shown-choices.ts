import { chipsIn, chipsOf } from './chips.js';
import { isInHangingList, linesIn, textBoxIn } from './dropdown-box.js';
import { isFaint, isFloating, isOutlined } from './looks.js';
import { CONTROLS } from './roles.js';
import { hasWords, textOf } from './text.js';
import { isVisible } from './tree.js';

/** What a scripted dropdown shows as chosen. */

const UNCHOSEN = '[class*=placeholder i], [id*=placeholder i], .default, [data-placeholder]:not(input)';
const ASIDES = '[aria-hidden=true], [aria-live], [role=menu], label[for], legend';
const CARET = /\s*[▾▼▿▽⌄˅⏷▴▲⌃]$/;

export function linesOfFace(face: Element): string[] {
  const isLeftOut = (element: Element): boolean =>
    element.matches(ASIDES) ||
    isInHangingList(element, face) ||
    // Some kits keep the choice in the element of the placeholder, and only darken it.
    (element.matches(UNCHOSEN) && isFaint(element)) ||
    (element.matches('[role=listbox]') && element.querySelectorAll('[role=option]').length > 1);
  const lines = linesIn(face, (element) => isLeftOut(element) || element.matches('button'));
  // The choice may be written on a button inside the box.
  return (lines.length > 0 || textBoxIn(face) ? lines : linesIn(face, isLeftOut)).map((line) =>
    line.replace(CARET, ''),
  );
}

/** A menu that is a plain heading, as in a sidebar, keeps its name on its face and lists the choices below it. */
export function listUnderTitle(face: Element): Element | undefined {
  const list = face.nextElementSibling;
  if (!list || !isVisible(list) || isFloating(list) || list.matches(`${CONTROLS}, [role=listbox], [role=menu], label`))
    return undefined;
  const siblings = [...(face.parentNode?.childNodes ?? [])];
  const isNamedBefore = siblings.slice(0, siblings.indexOf(face)).some((node) => hasWords(textOf(node)));
  const isBoxed = [face, ...face.children].some((part) => !isFloating(part) && isOutlined(part));
  return isNamedBefore || isBoxed || face.matches('input, [aria-label], [aria-labelledby]') ? undefined : list;
}

/** Some dropdowns empty their search box, and write the choice next to it. */
export function shownChoices(face: Element, list: Element | undefined, names: readonly string[]): string | string[] {
  const chips = list ? chipsIn(list) : chipsOf(face);
  if (chips.length > 0) return chips.map(({ label }) => label);
  const typed = list ? '' : textBoxIn(face)?.value;
  if (typed) return typed;
  const lines = linesOfFace(list ?? face).filter((line) => !names.includes(line));
  return lines.length > 1 ? lines : (lines[0] ?? '');
}
