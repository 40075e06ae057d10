import { readNumber } from '../base/numbers.js';
import { meansTheSame } from '../decide/meaning.js';
import type { Description } from '../definition/learnt.js';
import { candidatesNamed } from './candidates.js';
import type { Field } from './field.js';
import { publicReading } from './field-state.js';
import { fieldsAmong } from './fields.js';
import { openDialog } from './layers.js';
import { sectionNamed } from './sections.js';
import { RECORDS } from './tables.js';
import { closest, commonAncestor, contains, descendants, lineage } from './tree.js';

/** The repeated lines of a form, found by the fields that each of them has. */

export interface LineField {
  find?: string;
  css?: string;
  within?: string;
  /** A field that only some lines have, or that appears once another is filled. */
  isOptional?: boolean;
  learnt?: Pick<Description, 'label' | 'marks'>;
}

export interface Line {
  fields: LineField[];
  index: number;
  /** The line that these lines are in. */
  outer?: Line;
}

export interface LineState {
  isBlank: boolean;
  /** It was not there when the lines were last asked for. */
  isNew: boolean;
}

interface Found {
  anchor: Field;
  elements: Element[];
  fields: Field[];
}

const seen = new WeakSet<Element>();
const fewestSeen = new Map<string, number>();

/** `lines-0-item` and `lines-1-item` are one field of two lines. */
function isLikeLearnt({ names }: Field, { label, marks }: NonNullable<LineField['learnt']>): boolean {
  const uncounted = (code: string): string => code.replace(/\d+/, '#');
  const name = marks.find((mark) => mark.startsWith('name='))?.slice('name='.length);
  const isNamedSo = name !== undefined && names.codes.some((code) => uncounted(code) === uncounted(name));
  return isNamedSo || [...names.labels, ...names.nearby].some((other) => meansTheSame(label, other));
}

/** Fields that are named by their place alone stand in the rows of a table or a list. */
function firstOfEachRow(fields: readonly Field[]): Field[] {
  const rows = fields.map(({ face }) => closest(face, RECORDS));
  return fields.filter((_field, index) => rows[index] !== undefined && rows.indexOf(rows[index]) === index);
}

function fieldsCalled({ find, css, within, learnt }: LineField, all: readonly Element[]): Field[] {
  const pool = within === undefined ? all : sectionNamed(within, all);
  if (css !== undefined) return fieldsAmong(pool).filter(({ control }) => control.matches(css));
  if (find === undefined) return firstOfEachRow(fieldsAmong(pool));
  const named = candidatesNamed({ find, purpose: 'field', isRecord: false }, pool);
  if (named.length > 0 || !learnt) return named.flatMap(({ field }) => field ?? []);
  return fieldsAmong(pool).filter((field) => isLikeLearnt(field, learnt));
}

/** Lines with no box of their own run from one anchor to the next. */
function runFrom(anchor: Field, anchors: readonly Field[]): Element[] {
  const box = commonAncestor(anchors.map(({ face }) => face));
  const children = [...box.children];
  const placeOf = ({ face }: Field): number => children.findIndex((child) => contains(child, face));
  const next = anchors[anchors.indexOf(anchor) + 1];
  const run = children.slice(placeOf(anchor), next && placeOf(next));
  return run.flatMap((child) => [child, ...descendants(child)]);
}

function boxAround(anchor: Field, anchors: readonly Field[], columns: readonly Field[][]): Element | undefined {
  const isAlone = (box: Element): boolean => !anchors.some((other) => other !== anchor && contains(box, other.face));
  const boxes = lineage(anchor.face).slice(1).filter(isAlone);
  const whole = boxes.find((box) => columns.every((column) => column.some(({ face }) => contains(box, face))));
  const row = whole && closest(whole, RECORDS);
  if (row && boxes.includes(row)) return row;
  // A line reaches as far as it can without taking in another.
  const widest = boxes.at(-1);
  const hasLike = (box: Element): boolean =>
    [box.previousElementSibling, box.nextElementSibling].some(
      (other) => other?.className === box.className && !isAlone(other),
    );
  return whole && widest && anchors.length > 1 && hasLike(widest) ? widest : whole;
}

function linesWith(wanted: readonly LineField[], outer?: Line): Found[] {
  const pool = outer ? elementsOfLine(outer) : descendants(openDialog() ?? document.body ?? document);
  const called = wanted.map((field) => ({ field, found: fieldsCalled(field, pool) }));
  const columns = called.map(({ found }) => found).filter((found) => found.length > 0);
  const [anchors = []] = columns;
  // One field of the right name, without the rest of a line, is more likely a field of the form around the lines.
  const lacksSome = called.some(({ field, found }) => found.length === 0 && !field.isOptional);
  const isRepeated = ({ face }: Field): boolean => anchors.length > 1 || closest(face, RECORDS) !== undefined;
  const needed = called.filter(({ field, found }) => found.length > 0 && !field.isOptional).map(({ found }) => found);
  const asLine = (anchor: Field, elements: Element[]): Found[] => {
    const own = (column: readonly Field[]): Field[] => column.filter(({ face }) => elements.includes(face));
    const isWhole = needed.every((column) => own(column).length > 0) && (!lacksSome || isRepeated(anchor));
    const isByPlace = wanted.some(({ find, css }) => find === undefined && css === undefined);
    return isWhole ? [{ anchor, elements, fields: isByPlace ? fieldsAmong(elements) : columns.flatMap(own) }] : [];
  };
  const boxed = anchors.flatMap((anchor) => {
    const box = boxAround(anchor, anchors, needed);
    return box ? asLine(anchor, descendants(box)) : [];
  });
  if (boxed.length > 0 || anchors.length < 2) return boxed;
  return anchors.flatMap((anchor) => asLine(anchor, runFrom(anchor, anchors)));
}

/** How many of its fields are at what a fresh line may start with: 1, ticked, or a list's first option. Infinite if it is in use. */
function presetsOf({ fields }: Found): number {
  const states = fields.map((field) => {
    const reading = publicReading(field);
    const [number] = typeof reading === 'string' ? readNumber(reading) : [];
    if (reading === false || String(reading) === '' || number === 0 || /^0+:00$/.test(String(reading))) return 'empty';
    const isAtFirst = field.control instanceof HTMLSelectElement && field.control.selectedIndex === 0;
    return number === 1 || isAtFirst || reading === true ? 'preset' : 'filled';
  });
  const isInUse = states.includes('filled') || !states.includes('empty');
  return isInUse ? Number.POSITIVE_INFINITY : states.filter((state) => state === 'preset').length;
}

/** Where lines differ, only the emptiest are blank: the others hold what somebody entered. */
export function linesOfForm(fields: LineField[], outer?: Line): LineState[] {
  const lines = linesWith(fields, outer);
  const presets = lines.map(presetsOf);
  // The emptiest line may have been filled since, which makes no other one blank.
  const key = JSON.stringify(fields.map(({ find, css }) => find ?? css));
  const fewest = Math.min(...presets, fewestSeen.get(key) ?? Number.POSITIVE_INFINITY);
  fewestSeen.set(key, fewest);
  return lines.map(({ anchor }, index) => {
    const isNew = !seen.has(anchor.control);
    seen.add(anchor.control);
    return { isBlank: Number.isFinite(fewest) && presets[index] === fewest, isNew };
  });
}

export function elementsOfLine({ fields, index, outer }: Line): Element[] {
  return linesWith(fields, outer)[index]?.elements ?? [];
}
