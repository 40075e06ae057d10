import { caseless, clip } from '../base/text.js';
import type { Candidate } from './candidates.js';
import { editorIn } from './controls.js';
import type { Field } from './field.js';
import { fieldsAmong, withoutMembers } from './fields.js';
import { placeOf, summaryOf } from './find.js';
import { labelledAmong } from './labelled-values.js';
import { openDialog } from './layers.js';
import { bestName, labelElementsOf, namesOfPressable } from './names.js';
import { isRowSelector } from './overview.js';
import { isDrawnAsField, placesAmong } from './places.js';
import { elementAt, type Point } from './pointer.js';
import { documentId, type Held, heldBy, hold, type Ref } from './references.js';
import { BUTTONS, PRESSABLE } from './roles.js';
import { headingAbove } from './sections.js';
import { headingsOf, TABLES } from './tables.js';
import { hasWords, ownText, textOf } from './text.js';
import { closest, contains, descendants, drawnInside, isVisible, lineage } from './tree.js';

/** What a person means by a point of the page. Nothing here sends the page an event. */

export interface Box extends Point {
  width: number;
  height: number;
}

export interface Thing {
  kind: 'field' | 'button' | 'link' | 'table' | 'text';
  name: string;
  box: Box;
}

export interface ListedThing extends Omit<Thing, 'box'> {
  ref: Ref;
  /** As a failed step names it among the nearest things. */
  summary: string;
  detail?: string;
}

/** A frame that lies at a point: the corner of its content, and the site that it was to load. */
export interface FrameAt extends Point {
  url: string;
}

const FIELDS_FRESH_MS = 1000;
const MOST_OF_A_KIND = 60;

let lately: { fields: Field[]; at: number } | undefined;

/** A pointer that moves asks many times a second. */
export function fieldsNow(mayBeStale: boolean): Field[] {
  if (!lately || !mayBeStale || performance.now() - lately.at > FIELDS_FRESH_MS)
    lately = { fields: fieldsAmong(descendants(document.body ?? document)), at: performance.now() };
  return lately.fields;
}

function fieldUnder(hit: Element, fields: readonly Field[]): Field | undefined {
  const pressed = closest(hit, PRESSABLE);
  const isOnLabel = ({ control }: Field): boolean =>
    !pressed && labelElementsOf(control).some((label) => contains(label, hit));
  const singles = fields.filter(({ members }) => members.length === 0);
  const under = singles.filter(({ face }) => contains(face, hit));
  const legend = closest(hit, 'legend');
  return (
    under.find(({ parts }) => parts) ??
    under.at(-1) ??
    singles.find(isOnLabel) ??
    fields.flatMap(({ members }) => members).find(({ face }) => contains(face, hit)) ??
    fields.find(({ control }) => control === legend?.parentElement)
  );
}

/** The question that a tick box or a radio button answers, with its like. */
export function groupOf({ control }: Field): Field | undefined {
  return fieldsNow(true).find(
    (group) => group.members.some((member) => member.control === control) && !isRowSelector(group),
  );
}

function heldAt(point: Point, mayBeStale: boolean): Held | undefined {
  const hit = elementAt(point);
  return hit && heldOf(hit, mayBeStale);
}

/** The field or the control that an element is part of, or else itself. */
export function heldOf(hit: Element, mayBeStale = false): Held | undefined {
  if (hit.matches('html, body')) return undefined;
  const field = fieldUnder(hit, fieldsNow(mayBeStale));
  if (field) return { element: field.face, field };
  // Slotted text is hit as its host, which holds the button that draws it.
  const [drawn, other] = hit.shadowRoot ? drawnInside(hit).filter((part) => part.matches(PRESSABLE)) : [];
  const isWhole = drawn && !other && textOf(drawn) === textOf(hit);
  return { element: closest(hit, PRESSABLE) ?? (isWhole ? drawn : (hit.closest('svg') ?? hit)) };
}

function kindOf({ element, field }: Held): Thing['kind'] {
  if (field) return 'field';
  if (element.matches(PRESSABLE)) return element.matches(BUTTONS) ? 'button' : 'link';
  return element.matches(TABLES) ? 'table' : 'text';
}

function nameOf({ element, field }: Held): string {
  if (field) return bestName(field.names);
  if (element.matches(PRESSABLE)) return bestName(namesOfPressable(element));
  if (element.matches(TABLES)) return headingsOf(element).filter(Boolean).join(', ') || (headingAbove(element) ?? '');
  return textOf(element);
}

export function thingOf(held: Held): Thing {
  const { x, y, width, height } = held.element.getBoundingClientRect();
  return { kind: kindOf(held), name: clip(nameOf(held), 80), box: { x, y, width, height } };
}

export function frameAt(point: Point): FrameAt | undefined {
  const hit = elementAt(point);
  if (!hit?.matches('iframe, frame') || editorIn(hit)) return undefined;
  const { x, y } = hit.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(hit);
  return {
    x: x + hit.clientLeft + Number.parseFloat(paddingLeft),
    y: y + hit.clientTop + Number.parseFloat(paddingTop),
    url: 'src' in hit ? String(hit.src) : '',
  };
}

export function thingAt(point: Point): Thing | undefined {
  const held = heldAt(point, true);
  return held && thingOf(held);
}

export function holdThingAt(point: Point): Ref | undefined {
  const held = heldAt(point, false);
  return held && hold(held);
}

/** False if the thing is of another document. */
export function revealThing(ref: Ref): boolean {
  if (!ref.startsWith(`${documentId}:`)) return false;
  heldBy(ref).element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  return true;
}

/** By script, since a wheel would turn a number box or zoom a map. False if nothing there can move that way. */
export function scrollAt(point: Point, by: Point): boolean {
  const hit = elementAt(point);
  const scrolls = (box: Element): boolean => /auto|scroll/.test(getComputedStyle(box).overflow);
  const boxes = [...(hit ? lineage(hit).filter(scrolls) : []), document.scrollingElement ?? document.documentElement];
  return boxes.some((box) => {
    const { scrollLeft, scrollTop } = box;
    box.scrollBy({ left: by.x, top: by.y, behavior: 'instant' });
    return box.scrollLeft !== scrollLeft || box.scrollTop !== scrollTop;
  });
}

/** What the page has, for choosing without a pointer. Plain texts are listed only where they hold the sought words. */
export function things(sought: string): ListedThing[] {
  const pool = descendants(openDialog() ?? document.body ?? document);
  const says = (text: string): boolean => caseless(text).includes(caseless(sought));
  const listed = (held: Held, name = nameOf(held), detail?: string): (Held & { name: string; detail?: string })[] =>
    says(`${name} ${detail ?? ''}`) && hasWords(name) ? [{ ...held, name, detail }] : [];
  const fields = withoutMembers(fieldsAmong(pool)).flatMap((field) =>
    isRowSelector(field) && field.members.length > 0 ? field.members : [field],
  );
  const isApart = (place: Field): boolean =>
    !fields.some(({ face }) => contains(face, place.face) || contains(place.face, face));
  fields.push(...placesAmong(pool).filter(isApart).filter(isDrawnAsField));
  const shown = (selector: string): Element[] =>
    pool.filter((element) => element.matches(selector) && isVisible(element));
  const values = labelledAmong(pool);
  const isLoose = (element: Element): boolean =>
    says(ownText(element)) &&
    !closest(element, `${PRESSABLE}, label`) &&
    !values.some((value) => value.element === element) &&
    isVisible(element);
  const kinds = [
    fields.flatMap((field) => listed({ element: field.face, field }, bestName(field.names) || 'Unnamed field')),
    shown(BUTTONS).flatMap((element) => listed({ element })),
    shown(TABLES).flatMap((element) => listed({ element })),
    values.flatMap(({ label, element, text }) => listed({ element }, label, text ?? textOf(element))),
    shown(`:is(${PRESSABLE}):not(${BUTTONS})`).flatMap((element) => listed({ element })),
    sought ? pool.filter(isLoose).flatMap((element) => listed({ element })) : [],
  ];
  const all = kinds.flatMap((kind) => kind.slice(0, MOST_OF_A_KIND));
  return all.map(({ element, field, name, detail }) => {
    const candidate: Candidate = { element, field, rank: 0 };
    const hasTwins = all.filter((other) => other.name === name).length > 1;
    return {
      ref: hold({ element, field }),
      kind: kindOf(candidate),
      name: clip(name, 80),
      summary: detail === undefined ? summaryOf(candidate) : `value "${clip(name, 80)}"`,
      detail: clip(detail ?? (hasTwins ? (placeOf(element) ?? '') : ''), 100) || undefined,
    };
  });
}
