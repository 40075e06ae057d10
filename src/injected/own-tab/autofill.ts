import { around, page } from './page.js';

/**
 * A box may hold what was typed, what the site's HTML gave it, and what the site's scripts have set. Chrome's autofill
 * and extensions work outside the page's world, so their values are none of these.
 */

type Box = HTMLInputElement | HTMLTextAreaElement;

const FILLABLE = ['text', 'email', 'password', 'tel', 'url', 'search', 'textarea'];

/** By value and not by box, since a copy of a box takes its value along. */
const vouched = new Set(['']);
const lastVouched = new WeakMap<Box, string>();
/** Kept from before the page, or this script, can replace them. */
const [readInput, readArea] = [HTMLInputElement, HTMLTextAreaElement].map(
  ({ prototype }) => Object.getOwnPropertyDescriptor(prototype, 'value')?.get,
);

function isBox(node: unknown): node is Box {
  return (node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) && FILLABLE.includes(node.type);
}

function valueIn(box: Box): string {
  return (box.localName === 'input' ? readInput : readArea)?.call(box);
}

function vouchFor(box: Box): void {
  vouched.add(valueIn(box));
  lastVouched.set(box, valueIn(box));
}

/** Whether the box held something else, which is now gone. */
function undoAutofill(box: Box): boolean {
  const value = valueIn(box);
  if (page.handling !== 'run') vouchFor(box);
  if (vouched.has(value) || value === box.defaultValue) return false;
  // A framework that watches the box's own "value" must not take this for a change.
  Reflect.set(Object.getPrototypeOf(box), 'value', lastVouched.get(box) ?? box.defaultValue, box);
  return true;
}

function allBoxes(): Box[] {
  return [...document.querySelectorAll('input, textarea')].filter(isBox);
}

export function refuseAutofill(): void {
  function vouching(proceed: () => unknown, box: Box): void {
    proceed();
    vouchFor(box);
  }
  function hearChange(event: Event): void {
    const [box] = event.composedPath();
    if (!isBox(box)) return;
    if (event instanceof InputEvent && event.isTrusted && event.inputType) vouchFor(box);
    else if (undoAutofill(box)) event.stopImmediatePropagation();
  }
  for (const prototype of [HTMLInputElement.prototype, HTMLTextAreaElement.prototype]) {
    around(prototype, 'value', 'set', vouching);
    around(prototype, 'setRangeText', 'value', vouching);
    around(prototype, 'value', 'get', (proceed, box) => {
      if (isBox(box)) undoAutofill(box);
      return proceed();
    });
  }
  for (const type of ['input', 'change']) addEventListener(type, hearChange, true);
  for (const type of ['keydown', 'click', 'focusout', 'submit'])
    addEventListener(type, () => allBoxes().forEach(undoAutofill), true);
  // Going back, the browser gives the boxes what they held.
  addEventListener('pageshow', () => {
    const [arrival] = performance.getEntriesByType('navigation');
    if (arrival instanceof PerformanceNavigationTiming && arrival.type === 'back_forward') allBoxes().forEach(vouchFor);
  });
}
