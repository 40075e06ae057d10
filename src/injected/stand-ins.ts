import { MASK } from '../base/secret.js';
import type { Reading } from '../decide/same-value.js';
import { chipsOf, learnChipsFrom } from './chips.js';
import { editorIn } from './controls.js';
import { wrappersOf } from './dropdown-box.js';
import { chipBoxes, readBox, readingOf, secretBoxes } from './field-state.js';
import { GONE } from './gone.js';
import { heldBy, hold, type Ref, stillHeldBy } from './references.js';
import { isTextEntry } from './roles.js';
import { shownChoices } from './shown-choices.js';
import { contains, focusedElement, isLaidOut, isVisible } from './tree.js';

/** A field can be swapped while it is filled: for a twin as it gets the focus, and for its text as it is left. Its place stays. */

interface Spot {
  place: Element;
  /** Where the field was drawn, from the page's corner. */
  area: DOMRect;
  names: string[];
  twin?: Element;
}

const spots = new Map<Ref, Spot>();

function areaOf(element: Element): DOMRect {
  const { x, y, width, height } = element.getBoundingClientRect();
  return new DOMRect(x + scrollX, y + scrollY, width, height);
}

function overlap(first: DOMRect, second: DOMRect): boolean {
  return (
    first.left < second.right && first.right > second.left && first.top < second.bottom && first.bottom > second.top
  );
}

/** Called before a field is first touched. */
export function notePlace(ref: Ref): void {
  if (spots.has(ref)) return;
  const { element, field } = heldBy(ref);
  const place = field?.isPlace ? element : (wrappersOf(element).at(-1) ?? element);
  spots.set(ref, { place, area: areaOf(element), names: field ? [...field.names.labels, ...field.names.nearby] : [] });
}

export function isWritable(element: Element | undefined): boolean {
  if (isTextEntry(element)) return !element.readOnly && !element.disabled;
  return element instanceof HTMLElement && (element.isContentEditable || editorIn(element) !== undefined);
}

/** Takes the box that has the focus for the field's own, if it lies where the field did, or `isNew` says that a click brought it. */
export function adoptFocused(ref: Ref, isNew: (box: Element) => boolean = () => false): boolean {
  const [spot, box] = [spots.get(ref), focusedElement()];
  if (!spot || !box || !isWritable(box)) return false;
  if (!contains(spot.place, box) && !overlap(spot.area, areaOf(box)) && !isNew(box)) return false;
  spot.twin = box;
  return true;
}

export function twinOf(ref: Ref): Element | undefined {
  const twin = spots.get(ref)?.twin;
  return twin?.isConnected && twin.checkVisibility() ? twin : undefined;
}

/** What a person now sees of the field. */
export function faceAt(ref: Ref): Element {
  const own = stillHeldBy(ref)?.element;
  const place = spots.get(ref)?.place;
  const face = [own, twinOf(ref), place].find((part) => part?.isConnected && isLaidOut(part)) ?? own;
  if (!face) throw new Error(GONE);
  return face;
}

export function holdFace(ref: Ref): Ref {
  const face = faceAt(ref);
  return face === stillHeldBy(ref)?.element ? ref : hold({ element: face });
}

/** What the field's place shows, whatever element shows it now. `typedText` may have become a chip. */
export function shownAt(ref: Ref, typedText?: string): Reading {
  const [field, spot, twin] = [stillHeldBy(ref)?.field, spots.get(ref), twinOf(ref)];
  // A code editor's own box is out of sight, and holds only the last keys.
  const typed = twin && isVisible(twin) ? readBox(twin) : '';
  if (typed) return twin && secretBoxes.has(twin) ? MASK : typed;
  const box = twin ?? field?.control;
  if (isTextEntry(box) && spot && !box.value) {
    if (typedText) learnChipsFrom(box, typedText);
    if (chipsOf(box).length > 0) chipBoxes.add(box);
  }
  if (field && (!spot || isLaidOut(field.face))) return readingOf(field);
  if (spot?.place.isConnected && spot.place !== field?.face) return shownChoices(spot.place, undefined, spot.names);
  if (field || twin) return field ? readingOf(field) : '';
  throw new Error(GONE);
}
