import type { Reading } from '../decide/same-value.js';
import { editorIn } from './controls.js';
import { textBoxIn } from './dropdown-box.js';
import type { DatePart, Field } from './field.js';
import { isMasked, pickerBeside, secretBoxes } from './field-state.js';
import { GONE } from './gone.js';
import { isLayer } from './layers.js';
import { itemsOf, moverOf } from './list-pairs.js';
import { fieldAt, heldBy, hold, type Ref, stillHeldBy } from './references.js';
import { isTextEntry } from './roles.js';
import { adoptFocused, faceAt, isWritable, notePlace, shownAt, twinOf } from './stand-ins.js';
import { contains, focusedElement, isVisible, lineage } from './tree.js';
import { endTyping, guardKey, guardTyping } from './typing-guards.js';

let blurred: Element | undefined;

function editable(ref: Ref): Element {
  const twin = twinOf(ref);
  if (twin) return twin;
  if (!stillHeldBy(ref)) return faceAt(ref);
  const { element, field } = heldBy(ref);
  if (field?.type === 'dropdown') return textBoxIn(element) ?? element;
  return field?.members.length === 0 ? field.control : element;
}

export function focus(ref: Ref): boolean {
  const element = editable(ref);
  if (element instanceof HTMLElement) element.focus();
  editorIn(element)?.focus();
  const focused = focusedElement();
  return focused !== undefined && contains(element, focused) ? true : adoptFocused(ref);
}

/** Keeps the focus in a box until the next key has come. */
export function holdFocus(ref: Ref): boolean {
  if (!focus(ref)) return false;
  guardKey(editable(ref), () => focus(ref));
  return true;
}

export function holdsFocus(): boolean {
  return document.hasFocus() && !focusedElement()?.matches('iframe, frame');
}

/** Puts the focus in a box and selects what it holds, so that typing replaces it. */
function selectContent(ref: Ref): boolean {
  if (!focus(ref)) return false;
  const element = editable(ref);
  if (isTextEntry(element)) element.select();
  else {
    const content = editorIn(element) ?? element;
    content.ownerDocument.getSelection()?.selectAllChildren(content);
  }
  return true;
}

/** As `selectContent`, and until `endTyping`, no key can land anywhere else. */
export function beginTyping(ref: Ref): { isUnseen: boolean; isEmpty: boolean } | undefined {
  notePlace(ref);
  const { field } = stillHeldBy(ref) ?? { field: { isPlace: true } };
  // A place has no box until it is clicked.
  if (field?.isPlace && !isWritable(editable(ref))) return undefined;
  if (!selectContent(ref)) return undefined;
  const box = editable(ref);
  guardTyping(box);
  const isUnseen = box === twinOf(ref) && box.matches('textarea') && !isVisible(box);
  return { isUnseen, isEmpty: !isUnseen && isTextEntry(box) && box.value === '' };
}

/** Whether every key went to the box, and what that holds once the page has had its turn. */
export async function finishTyping(ref: Ref): Promise<{ isWhole: boolean; value?: Reading }> {
  const isWhole = endTyping();
  await new Promise<void>((resolve) => setTimeout(resolve, 0));
  return { isWhole, value: stillHeldBy(ref)?.field || twinOf(ref) ? shownAt(ref) : undefined };
}

/** Leaves a box as a click beside it would, and gives what its place then shows. A pop-up that loses the focus may close. */
export async function leaveBox(ref: Ref): Promise<Reading> {
  const box = focusedElement();
  const around = box ? lineage(box).slice(1) : [];
  const holder = around.find(
    (outer) => outer.hasAttribute('tabindex') && !contains(faceAt(ref), outer) && lineage(outer).some(isLayer),
  );
  if (isTextEntry(box) && holder instanceof HTMLElement) holder.focus({ preventScroll: true });
  else if (isTextEntry(box)) box.blur();
  await new Promise<void>((resolve) => setTimeout(resolve, 0));
  return shownAt(ref);
}

export function pickerOf(ref: Ref): Ref {
  const { control, names } = fieldAt(ref);
  const picker = pickerBeside(control) ?? control;
  return hold({ element: picker, field: { type: 'date', control: picker, face: picker, members: [], names } });
}

export function holdFileInput(input: Element): Ref {
  const names = { labels: [], hints: [], codes: [], nearby: [] };
  const field: Field = { type: 'file', control: input, face: input, members: [], names };
  return hold({ element: input, field, isLoose: true });
}

/** Takes the focus from whatever has it, which closes most lists and calendars. */
export function blur(): void {
  blurred = focusedElement();
  if (blurred instanceof HTMLElement) blurred.blur();
}

export function refocus(): void {
  if (blurred instanceof HTMLElement) blurred.focus();
}

/** Leaves the focused box, so that the page's own tidying runs before values are read back. */
export function leaveFocus(): Ref | undefined {
  const focused = focusedElement();
  if (!isTextEntry(focused)) return undefined;
  focused.blur();
  return hold({ element: focused });
}

/** Checks and types in one task of the page, so that no script can move the focus in between. Gives what the box then holds. */
function typeAtOnce(ref: Ref, origin: string, text: string, isPassword: boolean): string | undefined {
  const box = editable(ref);
  if (self.origin !== origin || !(box instanceof HTMLInputElement) || !isVisible(box)) return undefined;
  if (!selectContent(ref) || (isPassword && !isMasked(box))) return undefined;
  if (isPassword) secretBoxes.add(box);
  document.execCommand('insertText', false, text);
  return box.value;
}

export function typeSecret(ref: Ref, origin: string, secret: string, isPassword: boolean): boolean {
  return typeAtOnce(ref, origin, secret, isPassword) === secret;
}

/** A box may group the characters of a code, or put them in capitals. */
export function typeCode(ref: Ref, origin: string, code: string): boolean {
  const plain = (text: string | undefined): string | undefined => text?.replace(/[\s-]/g, '').toUpperCase();
  return plain(typeAtOnce(ref, origin, code, false)) === plain(code);
}

export function memberOf(ref: Ref, index: number): Ref {
  const group = fieldAt(ref);
  const field = group.members[index] ?? group;
  return hold({ element: field.face, field });
}

export function partOfDate(ref: Ref, part: DatePart): Ref {
  const date = fieldAt(ref);
  const control = date.parts?.[part] ?? date.control;
  const type = control instanceof HTMLSelectElement ? 'dropdown' : 'text_box';
  return hold({ element: control, field: { type, control, face: control, members: [], names: date.names } });
}

export function optionOfPair(ref: Ref, label: string, isChosen: boolean): Ref {
  const { pair } = fieldAt(ref);
  const item = pair && itemsOf(isChosen ? pair.chosen : pair.offer).find((other) => other.label === label);
  if (!item) throw new Error(GONE);
  return hold({ element: item.element });
}

export function moverOfPair(ref: Ref, isChoosing: boolean): Ref | undefined {
  const { pair } = fieldAt(ref);
  const element = pair && moverOf(pair, isChoosing);
  return element && hold({ element });
}
