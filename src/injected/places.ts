import { chipsOf } from './chips.js';
import { editorIn, hasUnseenBox, hiddenBehind } from './controls.js';
import { shellOf } from './dropdown-box.js';
import type { Field } from './field.js';
import { classesOf, isOutlined } from './looks.js';
import { codesOf, declaredLabels, drawnHintsOf, hintsOf, withNearby } from './names.js';
import { namesIn } from './nearby-labels.js';
import { CONTROLS, EDITORS, isTextEntry, NAVIGATION, PRESSABLE, TICKABLE } from './roles.js';
import { linesOfFace } from './shown-choices.js';
import { nameInSight } from './sight.js';
import { hasWords } from './text.js';
import { closest, contains, drawnInside, isVisible, lineage, parentOf } from './tree.js';

/** Whatever a person would click on to fill it in. Nothing here knows what kind of field that is, or whether it is one. */

const FOCUSABLE = `[tabindex]:not([tabindex^="-"]), button, [role=button], [role=gridcell], ${TICKABLE}, ${EDITORS}`;
const LEADS_AWAY = 'a[href]:not([href="#"], [href^=javascript]), input[type=submit], form button:not([type=button])';
/** In pixels. What is taller, and is not written in, is a part of the page. */
const TALLEST = 200;

function cursorOf(element: Element | undefined): string {
  return element ? getComputedStyle(element).cursor : 'auto';
}

function isWrittenIn(element: Element): boolean {
  return element.matches(`textarea, ${EDITORS}`) || cursorOf(element) === 'text' || editorIn(element) !== undefined;
}

function invitesClicks(element: Element): boolean {
  if (element instanceof HTMLLabelElement && !element.control?.matches(`${TICKABLE}, [type=file]`)) {
    if (!element.querySelector(TICKABLE)) return false;
  }
  const cursor = cursorOf(element);
  const showsSo = /pointer|text|cell/.test(cursor) && cursor !== cursorOf(parentOf(element));
  const isNative = element.matches('input, textarea, select') || editorIn(element) !== undefined;
  return (showsSo || isNative || element.matches(FOCUSABLE)) && !element.matches(LEADS_AWAY) && isVisible(element);
}

/** The frame that is drawn around a box, its chips and its buttons. */
function outlineOf(element: Element): Element {
  if (element.matches(EDITORS) || editorIn(element)) return element;
  const editor = cursorOf(element) === 'text' ? lineage(element).slice(0, 6).find(hasUnseenBox) : undefined;
  if (editor && !editor.querySelector('label')) return editor;
  if (isTextEntry(element) || isOutlined(element)) return shellOf(element);
  const { height } = element.getBoundingClientRect();
  const isSnug = (box: Element): boolean => box.getBoundingClientRect().height <= Math.max(height * 2, 64);
  const isFramed = (box: Element): boolean => isOutlined(box) && getComputedStyle(box).borderLeftWidth !== '0px';
  return lineage(element).slice(1, 4).filter(isSnug).find(isFramed) ?? element;
}

function holdsOneField(box: Element): boolean {
  const isSmall = box.getBoundingClientRect().height <= TALLEST || isWrittenIn(box) || hasUnseenBox(box);
  const isBox = (part: Element): boolean =>
    part.matches('input:not([type=range]), textarea, select') && isVisible(part);
  return isSmall && !box.matches('body, form, dialog, [role=dialog]') && drawnInside(box).filter(isBox).length < 2;
}

export function asPlace(face: Element, rivals: readonly Element[]): Field {
  const inner = drawnInside(face).filter((part) => part.matches(`${CONTROLS}, [aria-labelledby]`));
  const parts = [face, ...inner.slice(0, 3), ...hiddenBehind(face, isWrittenIn(face))];
  const spoken = inner.flatMap((part) => part.ariaLabel ?? []);
  const labels = parts.flatMap(declaredLabels).filter((label) => !spoken.includes(label));
  const drawn = isWrittenIn(face) ? drawnHintsOf(editorIn(face) ?? face) : [];
  const names = { labels, hints: [...parts.flatMap(hintsOf), ...drawn, ...spoken], codes: parts.flatMap(codesOf) };
  const findNearby = (): string[] => namesIn(nameInSight(face, [face], rivals));
  return { type: 'dropdown', control: face, face, members: [], isPlace: true, names: withNearby(names, findNearby) };
}

const placesOfPools = new WeakMap<readonly Element[], Field[]>();

export function placesAmong(pool: readonly Element[]): Field[] {
  const places = placesOfPools.get(pool) ?? gatherPlaces(pool);
  placesOfPools.set(pool, places);
  return places;
}

function gatherPlaces(pool: readonly Element[]): Field[] {
  const inviting = pool.filter(
    (element) =>
      invitesClicks(element) && !closest(element, `${NAVIGATION}, [role=toolbar], thead, [role=columnheader]`),
  );
  const boxes = new Set(inviting.map(outlineOf).filter(holdsOneField));
  const faces = [...boxes].filter((box) => lineage(box).every((outer) => outer === box || !boxes.has(outer)));
  return faces.map((face) => asPlace(face, faces));
}

/** Framed, named by the words outside it, and no button: a person takes it for a field at a glance. */
export function isDrawnAsField({ face, names }: Field): boolean {
  return isOutlined(face) && !closest(face, PRESSABLE) && !face.querySelector(CONTROLS) && names.nearby.length > 0;
}

/** A prompt, or a button that asks for a file, has no name but what it says. */
export function ownWordsOf({ face }: Field): string[] {
  return chipsOf(face).length > 0 ? [] : linesOfFace(face).filter(hasWords).slice(0, 2);
}

/** The place and those beside it that are built as it is, such as the answers to one question. */
export function placesAlike(face: Element): Element[] {
  const kindOf = (element: Element): string => `${element.localName} ${classesOf(element).split(' ')[0]}`;
  for (const box of lineage(face).slice(1, 5)) {
    if (box.matches('form, body')) break;
    const alike = placesAmong(drawnInside(box)).filter((other) => kindOf(other.face) === kindOf(face));
    if (alike.length > 1) return alike.map((other) => other.face).filter((other) => contains(box, other));
  }
  return [face];
}
