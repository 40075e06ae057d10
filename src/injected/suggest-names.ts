import { bare, fold, unique } from '../base/text.js';
import type { LongTarget } from '../definition/target.js';
import { namesOf } from './candidates.js';
import type { Field } from './field.js';
import { type FieldState, isSecretBox, stateOf } from './field-state.js';
import { fieldsAmong } from './fields.js';
import { isSameAction } from './find.js';
import { labelledAmong, valuesLabelled } from './labelled-values.js';
import { type ListNaming, listNamingOf } from './lists/naming.js';
import { codesOf, declaredLabels, type Names, nameWithoutBadge } from './names.js';
import { lastingNameOf } from './overview.js';
import { isDrawnAsField, placesAmong } from './places.js';
import { groupOf, type Thing, thingOf } from './pointed-element.js';
import { type Held, heldBy, hold, type Ref } from './references.js';
import { BUTTONS, LINKS, NAVIGATION, PRESSABLE, roleOf, TICKABLE } from './roles.js';
import { headingAbove } from './sections.js';
import { selectorFor } from './selector.js';
import { CELLS, headingOver, isHeaderRow, RECORDS, rowsWith, TABLE_ROWS } from './tables.js';
import { hasWords, ownText, textOf } from './text.js';
import { closest, contains, descendants, isVisible, lineage, parentOf } from './tree.js';

/** The words by which a person might name an element. None is known to find it: the finder has the last word. */

export interface Naming {
  ref: Ref;
  label: string;
  /** By what a person sees, the best first. */
  spoken: LongTarget[];
  /** By the markup, for when nothing else will do. */
  technical: LongTarget[];
  /** What to say besides `row`. */
  inRow: LongTarget[];
  field?: FieldState;
}

export interface RowKey {
  text: string;
  column?: string;
}

export interface Namings extends Thing {
  isSecret: boolean;
  leadsToFile: boolean;
  own: Naming;
  /** Of a tick box or radio button: its whole question. */
  group?: Naming;
  /** Of what is no field by its markup, and may be one all the same. */
  place?: Naming;
  /** Of a field in a row of several: its name in every row. */
  inLines?: string;
  value?: Naming;
  list?: ListNaming;
  /** The texts that its row alone has. */
  rowKeys: RowKey[];
}

const LONGEST_NAME = 120;
const MOST_ROW_KEYS = 10;
const COMMANDS = `${BUTTONS}, label, a:is([href='#'], [href^=javascript], :not([href]))`;

function usable(texts: readonly (string | undefined)[]): string[] {
  return unique(texts.flatMap((text) => (text?.trim() && text.length <= LONGEST_NAME ? [bare(text)] : [])));
}

function sectionsAround(element: Element): string[] {
  const regions = lineage(element).slice(1).flatMap(declaredLabels);
  return usable([headingAbove(element), ...regions]).slice(0, 3);
}

/** Whether the neighbouring row says the same, so that the words are not this one record's. */
function isInEveryRow(name: string, element: Element): boolean {
  const row = closest(element, RECORDS);
  return [row?.previousElementSibling, row?.nextElementSibling].some(
    (other) => other && descendants(other).some((part) => namesOf({ element: part, rank: 0 }).labels[0] === name),
  );
}

function namingOf(held: Held, { labels, nearby, hints, codes }: Names): Naming {
  const { element, field } = held;
  const names = usable([...labels, ...nearby, ...hints]).slice(0, 4);
  const [label = ''] = names;
  const role = roleOf(field?.control ?? element);
  const column = headingOver(element);
  const { css, nth } = selectorFor(field?.control ?? element);
  const each = (finds: readonly (string | undefined)[]): LongTarget[] => usable(finds).map((find) => ({ find }));
  const placed = [...sectionsAround(element).map((within) => ({ find: label, within })), { find: label, role }];
  const byRole = role === 'text' ? [] : [{ role }];
  return {
    ref: hold(held),
    label: label || (column ?? ''),
    spoken: label ? [{ find: label }, ...placed, ...each(names.slice(1))] : [],
    // A number in a name is a count or a record's, and will be another tomorrow.
    technical: [...each(codes.filter((code) => !/\d/.test(code))), { find: `css=${css}`, nth }],
    inRow: [...each([isInEveryRow(label, element) ? label : undefined, column]), {}, ...byRole, ...each([label])],
    field: field && stateOf(field),
  };
}

function ownNaming(held: Held): Naming {
  const names = namesOf({ ...held, rank: 0 });
  const lasting = held.field ? undefined : nameWithoutBadge(held.element);
  return namingOf(held, { ...names, labels: [lasting ?? '', ...names.labels] });
}

function wordsBeforeValue(element: Element): string[] {
  const boxes = lineage(element).filter((box) => textOf(box) === textOf(element));
  const before = boxes.flatMap((box) => [box.previousElementSibling, box.previousSibling]);
  return before.flatMap((node) => (node && hasWords(textOf(node)) ? [textOf(node)] : []));
}

/** A value is named by what stands beside it, and never by what it says today. */
function valueNaming(hit: Element, pool: readonly Element[]): Naming | undefined {
  const row = closest(hit, TABLE_ROWS);
  if (row && isHeaderRow(row)) return undefined;
  const cell = headingOver(hit) === undefined ? undefined : closest(hit, CELLS);
  const all = cell ? [] : labelledAmong(pool);
  const around = all.filter(({ element, text }) => (text === undefined ? contains(element, hit) : element === hit));
  const isLabel = around.length === 0 && all.some(({ label }) => fold(label) === fold(textOf(hit)));
  const beside = isLabel ? valuesLabelled(textOf(hit), pool).map(({ element }) => element) : [];
  const [nearest] = lineage(hit).flatMap((box) => beside.filter((value) => contains(box, value)));
  const element = cell ?? around.at(-1)?.element ?? nearest ?? hit;
  if (!nearest && !cell && around.length === 0 && !hasWords(textOf(hit))) return undefined;
  const marked = nearest ? [textOf(hit)] : around.filter((one) => one.element === element).map(({ label }) => label);
  const labels = cell ? [] : [...marked, ...declaredLabels(element), ...wordsBeforeValue(element)];
  const naming = namingOf({ element }, { labels, nearby: [], hints: [], codes: codesOf(element) });
  const inCard = [...element.classList].slice(0, 2).map((name) => ({ find: `css=.${CSS.escape(name)}` }));
  return { ...naming, inRow: [...naming.inRow.filter(({ find }) => find), ...inCard] };
}

function rowKeysOf({ element, field }: Held, pool: readonly Element[]): RowKey[] {
  const row = closest(element, TABLE_ROWS) ?? closest(element, RECORDS);
  if (!row || closest(row, NAVIGATION) || isHeaderRow(row)) return [];
  // The "Remove" of a form's only line is in no other row, and names no record for all that.
  const isCommand = (part: Element): boolean =>
    field !== undefined && !field.control.matches(TICKABLE) && closest(part, COMMANDS) !== undefined;
  const parts = descendants(row).filter(
    (part) => hasWords(ownText(part)) && !isCommand(part) && textOf(part).length <= LONGEST_NAME && isVisible(part),
  );
  const keys = parts.slice(0, MOST_ROW_KEYS).map((part) => ({ text: textOf(part), column: headingOver(part) }));
  return keys.filter(({ text, column }, index) => {
    const rows = keys.findIndex((key) => key.text === text) === index ? rowsWith(text, pool, column) : [];
    return rows.length === 1 && rows[0]?.row === row;
  });
}

/** A list's rows have a tick box each, and a form's lines have fields under headings. */
function isInLine({ face }: Field): boolean {
  const row = closest(face, RECORDS);
  if (!row) return false;
  return fieldsAmong(descendants(row)).length > 1 || (headingOver(face) !== undefined && !face.matches(TICKABLE));
}

export function namingsOf(ref: Ref): Namings {
  const held = heldBy(ref);
  const { element, field } = held;
  const pool = descendants(document.body ?? document);
  const group = field && groupOf(field);
  const own = ownNaming(held);
  const whole = group && ownNaming({ element: group.face, field: group });
  const place = field ? undefined : placesAmong(pool).find(({ face }) => contains(face, element));
  const link = closest(element, LINKS);
  const isTick = field?.control.matches(TICKABLE) ?? false;
  return {
    ...thingOf(place && isDrawnAsField(place) ? { element: place.face, field: place } : held),
    isSecret: field !== undefined && isSecretBox(field.control),
    leadsToFile:
      link instanceof HTMLAnchorElement &&
      (link.hasAttribute('download') || /\.(pdf|csv|xlsx?|docx?|zip)$/i.test(link.pathname)),
    // The label of a row's tick box, where it has one, names the record.
    own: isTick ? { ...own, inRow: [{ role: roleOf(field?.control ?? element) }, ...own.inRow] } : own,
    group: whole,
    place: place && ownNaming({ element: place.face, field: place }),
    inLines: field && isInLine(field) ? lastingNameOf(field) : undefined,
    value: field ? (whole ?? own) : valueNaming(element, pool),
    list: field || closest(element, NAVIGATION) ? undefined : listNamingOf(element),
    rowKeys: rowKeysOf(held, pool),
  };
}

/** Whether what the finder found is the thing that was pointed at. */
export function isSameThing(pointed: Ref, found: Ref, isForPressing: boolean): boolean {
  const [one, other] = [heldBy(pointed), heldBy(found)];
  if (one.field?.isPlace) return contains(other.element, one.element);
  if (one.field || other.field) return one.field?.control === other.field?.control;
  if (one.element === other.element) return true;
  // The finder takes two links to one address, or a form's repeated button, as one.
  if (isForPressing && one.element.matches(PRESSABLE)) return isSameAction(one.element, other.element);
  const isNested = contains(one.element, other.element) || contains(other.element, one.element);
  const isItsHolder = !isForPressing && parentOf(one.element) === other.element && hasWords(ownText(other.element));
  return isItsHolder || (isNested && textOf(one.element) === textOf(other.element));
}
