import { isTicked } from './field-state.js';
import { classesOf } from './looks.js';
import { declaredLabels } from './names.js';
import { asOptions, type ListedOption } from './options.js';
import { placesAlike } from './places.js';
import { fieldAt, hold, type Ref } from './references.js';
import { BUTTONS, TICKABLE } from './roles.js';
import { faceAt } from './stand-ins.js';
import { textOf } from './text.js';
import { drawnInside, isLaidOut } from './tree.js';

/** What a recipe needs of a place, besides the list or the box that it opens. */

const STATES = `${TICKABLE}, [aria-checked], [aria-pressed], [aria-selected]`;
const SLIDERS = '[role=slider], input[type=range]';
const MARKED = /(^|[^a-z])(selected|active|checked|chosen|current|on)([^a-z]|$)/i;

/** Undefined where nothing says whether it is on or off. */
export function isOn(face: Element): boolean | undefined {
  const labelled = face instanceof HTMLLabelElement && face.control ? [face.control] : [];
  const [beside, other] = face.parentElement?.querySelectorAll(STATES) ?? [];
  const parts = [...labelled, face, ...drawnInside(face), ...(beside && !other ? [beside] : [])].filter((part) =>
    part.matches(STATES),
  );
  const stated = parts.find((part) => part.matches('input')) ?? parts[0];
  if (stated) return isTicked(stated);
  return [face, ...face.children].some((part) => MARKED.test(classesOf(part))) || undefined;
}

export function isPlaceOn(ref: Ref): boolean | undefined {
  return isOn(faceAt(ref));
}

export function nameOfAnswer(face: Element): string {
  return textOf(face) || (declaredLabels(face)[0] ?? '');
}

/** The answers that stand open in the page, of which the place is the first. */
export function answersAt(ref: Ref): ListedOption[] {
  return placesAlike(faceAt(ref)).flatMap((face) =>
    asOptions([face]).map((option) => ({
      ...option,
      ref: hold({ element: face }),
      label: nameOfAnswer(face),
      chosen: isOn(face) ?? false,
    })),
  );
}

export function isButton(ref: Ref): boolean {
  return faceAt(ref).matches(BUTTONS);
}

export function partOfPlace(ref: Ref, css: string): Ref | undefined {
  const element = drawnInside(faceAt(ref)).find((part) => part.matches(css) && isLaidOut(part));
  return element && hold({ element });
}

export function sliderIn(face: Element): Element | undefined {
  return [face, ...drawnInside(face)].find((part) => part.matches(SLIDERS));
}

export function sliderOfPlace(ref: Ref): Ref | undefined {
  const control = sliderIn(faceAt(ref));
  const { names } = fieldAt(ref);
  return control && hold({ element: control, field: { type: 'text_box', control, face: control, members: [], names } });
}
