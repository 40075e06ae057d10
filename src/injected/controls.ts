import { readDate } from '../base/dates.js';
import { shellOf } from './dropdown-box.js';
import { classesOf, isFloating } from './looks.js';
import { labelElementsOf } from './names.js';
import { CONTROLS, DROPDOWNS, EDITORS, isTextEntry, TICKABLE } from './roles.js';
import { textOf } from './text.js';
import { closest, contains, descendants, isLaidOut, isVisible, lineage, parentOf, selectAll } from './tree.js';

/** Which elements hold a value, and what a person sees in their place. */

const DROPDOWN_CLASS = /dropdown|select(?!ed|ion|or)|combo|chosen/i;
const DROP_ZONE = '[class*=dropzone i], [class*=drop-zone i], [class*=drop-area i], [class*=file-drop i]';

/** The body of a frame that is a rich-text editor's writing area. */
export function editorIn(element: Element): HTMLElement | undefined {
  const body = element instanceof HTMLIFrameElement ? element.contentDocument?.body : undefined;
  return body?.isContentEditable ? body : undefined;
}

function invitesClicks(element: Element): boolean {
  const isTaken = (part: Element): boolean =>
    part.matches('[tabindex], button, input') || getComputedStyle(part).cursor === 'pointer';
  return (
    isVisible(element) && [element, ...element.querySelectorAll('*')].some((part) => isTaken(part) && isVisible(part))
  );
}

function hasHangingList(box: Element): boolean {
  const isList = (part: Element): boolean =>
    part.childElementCount > 1 && part.textContent?.trim() !== '' && (!part.checkVisibility() || isFloating(part));
  return [...box.querySelectorAll('div, ul')].some(
    (part) => isList(part) && !part.querySelector('a[href^="/"], a[href^=http], form'),
  );
}

/** A dropdown with no ARIA role: a box to click on, which keeps its value in a hidden input or follows a label. */
function isBareDropdown(box: Element): boolean {
  const keepsValue = box.querySelector(':scope > input[type=hidden]') !== null;
  const isClassed = DROPDOWN_CLASS.test(classesOf(box));
  const besideValue = [box.previousElementSibling, box.nextElementSibling].some((other) =>
    other?.matches('input[type=hidden]'),
  );
  const followsLabel = [box, box.previousElementSibling].some((part) => part?.previousElementSibling?.matches('label'));
  if (!(keepsValue || (besideValue && (isClassed || followsLabel)) || (isClassed && followsLabel))) return false;
  if (box.querySelector(`label, select, textarea, ${TICKABLE}, ${DROPDOWNS}`) || closest(box, CONTROLS)) return false;
  const boxes = [...box.querySelectorAll('input')].filter((input) => input.type !== 'hidden');
  if (boxes.length > 1 || !boxes.every(isTextEntry) || box.previousElementSibling?.matches('select')) return false;
  // The box that holds a hidden input may be only the frame around the dropdown and its list of choices.
  if ([...box.children].some((child) => child.matches('[tabindex]:not([tabindex="-1"], input)'))) return false;
  const next = box.nextElementSibling;
  const isListNext = next !== null && next.childElementCount > 1 && !next.checkVisibility();
  return invitesClicks(box) && (hasHangingList(box) || isListNext || (isClassed && boxes.length === 0));
}

/** A button that a label names shows a value, and opens a list or a calendar to change it. */
function isValueButton(element: Element): boolean {
  if (!(element instanceof HTMLButtonElement) || element.type === 'submit') return false;
  return labelElementsOf(element).some((label) => !contains(label, element));
}

export function isControl(element: Element): boolean {
  // A wrapper that says "checkbox" around the real input is not a second field.
  if (element.matches(CONTROLS))
    return element instanceof HTMLInputElement || !element.matches(TICKABLE) || !element.querySelector('input');
  return (
    isValueButton(element) ||
    editorIn(element) !== undefined ||
    (element.matches('div, span') && isBareDropdown(element))
  );
}

export function showsDate(element: Element): boolean {
  return readDate(textOf(element), document.documentElement.lang).length > 0;
}

function widgetFor(select: Element): Element | undefined {
  const around = closest(select, DROPDOWNS);
  if (around && isVisible(around)) return around;
  const neighbours = [select.nextElementSibling, select.previousElementSibling].filter((element) => element !== null);
  for (const neighbour of neighbours) {
    const widget = [neighbour, ...descendants(neighbour)].find(
      (part) => part.matches(DROPDOWNS) && part.checkVisibility(),
    );
    if (widget && isVisible(shellOf(widget))) return shellOf(widget);
  }
  const isStandIn = (box: Element | undefined): boolean =>
    box !== undefined && !box.matches('select, label') && DROPDOWN_CLASS.test(classesOf(box)) && invitesClicks(box);
  return [...neighbours, parentOf(select)].find((box) => isStandIn(box) && !closest(select, '[role=toolbar]'));
}

/** Some drop zones keep their input at the end of the page. */
function dropZoneFor(input: Element): Element | undefined {
  const loose = [...document.querySelectorAll('body > input[type=file]')];
  const zones = selectAll(DROP_ZONE).filter((zone) => isVisible(zone) && !parentOf(zone)?.closest(DROP_ZONE));
  return zones.length === loose.length ? zones[loose.indexOf(input)] : undefined;
}

/** The one button of a box that holds a button, its menu and a hidden input. */
function toggleOf(box: Element): Element | undefined {
  const [toggle, other] = [...box.querySelectorAll(':scope > :is(button, [role=button])')].filter(
    (button) => isVisible(button) && textOf(button),
  );
  return other ? undefined : toggle;
}

/** Undefined for a control that nobody can use, such as a hidden copy or a trap for robots. */
export function faceOf(control: Element): Element | undefined {
  const isMuted = control.matches('[aria-hidden=true]');
  if (control.matches(DROPDOWNS) && isTextEntry(control) && !isMuted) {
    const shell = control.checkVisibility({ visibilityProperty: true }) ? shellOf(control) : undefined;
    return shell && isVisible(shell) ? shell : undefined;
  }
  if (isVisible(control) && !isMuted) return control.matches(CONTROLS) ? control : (toggleOf(control) ?? control);
  if (control instanceof HTMLSelectElement) return widgetFor(control);
  if (control.matches(EDITORS) || !control.matches(`${TICKABLE}, input[type=file], input[type=range]`))
    return undefined;
  if (isMuted && !control.matches('input[type=file]')) return undefined;
  const label = labelElementsOf(control).find(isVisible);
  const parent = parentOf(control);
  if (!parent || !isVisible(parent)) return label;
  // A switch that is drawn around its input takes the click itself, and would take its label's click twice.
  const isDrawnAround =
    control.matches(TICKABLE) &&
    getComputedStyle(parent.lastElementChild ?? parent).cursor === 'pointer' &&
    !textOf(parent) &&
    !closest(parent, 'label') &&
    !parent.querySelector('label');
  if (label) return isDrawnAround && parent.querySelectorAll(CONTROLS).length === 1 ? parent : label;
  // A styled box or drop zone keeps the real input transparent or undrawn.
  if (isLaidOut(control)) return control;
  if (control.matches('input[type=file]')) return parent === document.body ? dropZoneFor(control) : parent;
  return control.checkVisibility() && parent.querySelectorAll(CONTROLS).length === 1 ? parent : undefined;
}

/** A script hides the field that it stands in for, just before itself. An editor's toolbar comes between the two. */
export function hiddenBehind(face: Element, isEditor: boolean): Element[] {
  const before = lineage(face)
    .slice(0, isEditor ? 7 : 1)
    .map((box) => box.previousElementSibling);
  return before.flatMap((field) => (field?.matches('input, select, textarea') && !isVisible(field) ? [field] : []));
}

/** A code editor draws its text itself, and takes the keys in a box that is out of sight. */
export function hasUnseenBox(element: Element): boolean {
  return [...element.querySelectorAll('textarea')].some((box) => box.checkVisibility() && !isVisible(box));
}
