import { isInHangingList, textBoxIn } from './dropdown-box.js';
import { hold, type Ref } from './references.js';
import { isTextEntry } from './roles.js';
import { adoptFocused, faceAt, notePlace, twinOf } from './stand-ins.js';
import { textOf } from './text.js';
import { contains, descendants, focusedElement, isDisabled, isVisible } from './tree.js';

/** What a widget opens is known by not having been there before. */

let shownBefore = new WeakSet<Element>();
let wasDrawn = new WeakSet<Element>();

export function wasShownBefore(element: Element): boolean {
  return shownBefore.has(element);
}

/** Called just before a widget is opened. */
export function noteWhatIsShown(ref: Ref): void {
  notePlace(ref);
  const drawn = descendants().filter((element) => element.checkVisibility({ visibilityProperty: true }));
  wasDrawn = new WeakSet(drawn);
  shownBefore = new WeakSet(drawn.filter(isVisible));
}

export function newlyShown(): Element[] {
  return descendants().filter(
    (element) => !shownBefore.has(element) && element.checkVisibility() && isVisible(element),
  );
}

/** Whether much has been drawn since, though it may still be fading in. */
export function isOpening(): boolean {
  return (
    descendants().filter((element) => !wasDrawn.has(element) && element.checkVisibility({ visibilityProperty: true }))
      .length > 20
  );
}

/** Whether a click on a place has put the focus in a box to type in. */
export function hasOpenedBox(ref: Ref): boolean {
  return adoptFocused(ref, (box) => !shownBefore.has(box));
}

/** Whether that box only searches a list, as opposed to standing where the value does. */
export function isBoxInPopUp(ref: Ref): boolean {
  const [face, box] = [faceAt(ref), twinOf(ref)];
  return box !== undefined && box !== face && (!contains(face, box) || isInHangingList(box, face));
}

/** The box in which an opened dropdown can be searched. */
export function searchBoxOf(ref: Ref): Ref | undefined {
  const face = faceAt(ref);
  const takesText = (box: Element | undefined): boolean => isTextEntry(box) && !box.readOnly && !box.disabled;
  const fresh = newlyShown().filter(takesText);
  const box = [
    fresh.find((other) => other === focusedElement()),
    textBoxIn(face),
    fresh.length === 1 ? fresh[0] : undefined,
  ].find(takesText);
  return box && hold({ element: box });
}

function isConfirmer(element: Element): boolean {
  return element.matches('button, [role=button]') && /^(ok|done|apply)$/i.test(textOf(element));
}

/** The "OK" of a picker that has opened, and keeps nothing until it is pressed. */
export function confirmerOfPopup(): Ref | undefined {
  const [element, other] = newlyShown().filter((button) => isConfirmer(button) && !isDisabled(button));
  return element && !other ? hold({ element }) : undefined;
}

/** Whether such a button has been drawn, but cannot be pressed yet: its picker is fading in, or still reading the box. */
export function isConfirmerComing(): boolean {
  return descendants().some(
    (element) =>
      !wasDrawn.has(element) &&
      isConfirmer(element) &&
      element.checkVisibility({ visibilityProperty: true }) &&
      (!isVisible(element) || isDisabled(element)),
  );
}
