import { chipsOf, isRemover } from './chips.js';
import { wrappersOf } from './dropdown-box.js';
import { hold, type Ref, stillHeldBy } from './references.js';
import { faceAt } from './stand-ins.js';
import { contains, drawnInside, isLaidOut } from './tree.js';

/** Where a field is clicked to open it, or to take a value out. */

/** Where to click to open it: never on a chosen value, which a click can take away. */
export function openerOf(ref: Ref): Ref {
  const face = faceAt(ref);
  // A box that only shows the choice can let the pointer through to its frame.
  const element = wrappersOf(face).find((box) => getComputedStyle(box).pointerEvents !== 'none') ?? face;
  // One value with a button that clears it can fill the whole box, and leave no other spot.
  const fillsBox = (part: Element): boolean => part.clientWidth > element.clientWidth * 0.8;
  const avoided = chipsOf(face).map((chip) => (fillsBox(chip.element) && chip.remover) || chip.element);
  return hold({ element, field: stillHeldBy(ref)?.field, avoided });
}

/** The button that takes a chip away, or else the chip itself. */
export function chipRemover(ref: Ref, label: string): { ref: Ref; isButton: boolean } | undefined {
  const chip = chipsOf(faceAt(ref)).find((other) => other.label === label);
  return chip && { ref: hold({ element: chip.remover ?? chip.element }), isButton: chip.remover !== undefined };
}

/** The button beside a box that empties it. */
export function clearerOf(ref: Ref): Ref | undefined {
  const face = faceAt(ref);
  const element = drawnInside(wrappersOf(face).at(-1) ?? face).find(
    (part) => isRemover(part) && isLaidOut(part) && !contains(part, face),
  );
  return element && hold({ element });
}
