import { bestName, namesOfPressable } from './names.js';
import type { Ref } from './references.js';
import { controlAt } from './references.js';
import { BUTTONS, formOf, isTextEntry, PRESSABLE } from './roles.js';
import { type Selector, selectorFor } from './selector.js';
import { closest, focusedElement, isVisible, selectAll } from './tree.js';

/**
 * What a click or a key would do, as far as the markup tells. `get` sends a GET form that is not marked as a search,
 * which a script may yet turn into a write.
 */
export type Effect = 'harmless' | 'search' | 'get' | 'unclear' | 'post';

/** What a person would use to send a form: its button, or else Enter in one of its boxes. */
export interface Sender extends Selector {
  key?: 'Enter';
  effect: Effect;
}

const SEARCH_BOXES =
  'input:is([type=search], [name=q], [name=query], [name=search]), textarea[name=q], [role=searchbox]';
const SCRIPTED = '[onclick], [role=button], [data-method], [data-turbo-method], [hx-post], [hx-put], [hx-delete]';
const MOVING_KEYS = /^(shift\+)?(tab|esc(ape)?|(arrow)?(up|down|left|right)|home|end|page(up|down))$/i;
const SAYS_SEND = /^(save|submit|send)$/i;
const SAYS_GO_ON = /^(save|submit|send|create|add|ok|search|continue)\b/i;
const SAYS_OTHERWISE = /\b(cancel|delete|remove|discard|reset|clear|back|previous|preview)\b/i;

export function searches(box: Element): boolean {
  return box.matches(SEARCH_BOXES) || closest(box, '[role=search], search') !== undefined;
}

function submits(element: Element): boolean {
  return 'type' in element && (element.type === 'submit' || element.type === 'image') && formOf(element) !== undefined;
}

/** A form's own properties are hidden by fields named "elements" or "method", so it is read from outside. */
function partsOf(form: HTMLFormElement, selector: string): Element[] {
  return selectAll(selector).filter((element) => formOf(element) === form);
}

function effectOfSending(form: HTMLFormElement, button?: Element): Effect {
  const method = (button?.getAttribute('formmethod') ?? form.getAttribute('method'))?.toLowerCase();
  if (method === 'post') return 'post';
  if (method && method !== 'get') return 'unclear';
  const boxes = partsOf(form, 'input, textarea').filter((box) => isTextEntry(box) && isVisible(box));
  if (boxes.length > 0 && boxes.every(searches)) return 'search';
  // With no names, the browser would have nothing to send: the form is a script's.
  return partsOf(form, ':is(input, textarea, select)[name]').length > 0 ? 'get' : 'unclear';
}

function effectOfPressing(element: Element): Effect {
  const pressed = closest(element, PRESSABLE) ?? element;
  const form = formOf(pressed);
  if (form && submits(pressed)) return effectOfSending(form, pressed);
  if (pressed.matches(SCRIPTED)) return 'unclear';
  const isLink = pressed.matches('a[href]') && /^(?!#?$|javascript:)/i.test(pressed.getAttribute('href') ?? '');
  return isLink || isTextEntry(pressed) || pressed.matches('summary, [role=tab]') ? 'harmless' : 'unclear';
}

export function effectOfEnter(focused: Element): Effect {
  if (focused.matches(PRESSABLE)) return effectOfPressing(focused);
  const form = formOf(focused);
  if (!form) return searches(focused) ? 'search' : 'unclear';
  const effect = effectOfSending(form, partsOf(form, BUTTONS).find(submits));
  // In a text area, or over an open list, Enter is seldom the form's.
  const isOwnKey = !(focused instanceof HTMLInputElement) || focused.matches('[aria-expanded=true]');
  return isOwnKey && effect !== 'search' ? 'unclear' : effect;
}

export function effectOfClick(ref: Ref): Effect {
  return effectOfPressing(controlAt(ref));
}

/** Undefined when the focus is not in this frame. */
export function effectOfKey(key: string): Effect | undefined {
  const focused = focusedElement();
  if (!focused || !document.hasFocus() || focused.matches('iframe, frame')) return undefined;
  if (MOVING_KEYS.test(key)) return 'harmless';
  if (/^(enter|return|numpadenter)$/i.test(key)) return effectOfEnter(focused);
  if (isTextEntry(focused)) return /^(.|space|backspace|delete)$/i.test(key) ? 'harmless' : 'unclear';
  return /^space$/i.test(key) ? effectOfPressing(focused) : 'unclear';
}

export function isForm(ref: Ref): boolean {
  return controlAt(ref) instanceof HTMLFormElement;
}

export function isSearchBox(ref: Ref): boolean {
  return searches(controlAt(ref));
}

function buttonOf(form: HTMLFormElement): Element | undefined {
  const says = (pattern: RegExp) => (button: Element) => pattern.test(bestName(namesOfPressable(button)));
  const only = (buttons: Element[]): Element | undefined => (buttons.length === 1 ? buttons[0] : undefined);
  const buttons = partsOf(form, BUTTONS).filter(isVisible);
  const forward = buttons.filter((button) => !says(SAYS_OTHERWISE)(button));
  const declared = forward.filter(submits);
  return (
    declared.find(says(SAYS_SEND)) ??
    declared[0] ??
    only(forward.filter(says(SAYS_GO_ON))) ??
    only(buttons.filter(submits))
  );
}

/** For a form, or for the form of a field. Undefined when there is no plain way to send it. */
export function senderOf(ref: Ref): Sender | undefined {
  const element = controlAt(ref);
  const form = element instanceof HTMLFormElement ? element : formOf(element);
  const button = form && buttonOf(form);
  if (button) return { ...selectorFor(button), effect: effectOfPressing(button) };
  // Enter would press the first of the buttons that were just passed over.
  if (form && partsOf(form, BUTTONS).filter(submits).some(isVisible)) return undefined;
  const boxes = [element, ...(form ? partsOf(form, 'input') : [])].filter(isTextEntry).filter(isVisible);
  const box = boxes.find((candidate) => candidate instanceof HTMLInputElement || searches(candidate));
  return box && { ...selectorFor(box), key: 'Enter', effect: effectOfEnter(box) };
}

/** A toolbar and a form can each have a button for one command. The buttons of rows are built alike, and are not these. */
export function isSameCommand(first: Element, second: Element): boolean {
  const [one, other] = [first, second].map((button) => button.getAttribute('onclick'));
  if (!one || one !== other || first.localName === second.localName) return false;
  return bestName(namesOfPressable(first)) === bestName(namesOfPressable(second));
}
