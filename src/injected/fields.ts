import { datePatternIn } from '../base/dates.js';
import type { FieldType } from '../definition/field-types.js';
import { editorIn, faceOf, hiddenBehind, isControl, showsDate } from './controls.js';
import { datesInParts } from './date-parts.js';
import type { Field } from './field.js';
import { drawnGroups, groupsOf } from './groups.js';
import { joinListPairs } from './list-pairs.js';
import { classesOf } from './looks.js';
import { codesOf, declaredLabels, drawnHintsOf, hintsOf, withNearby } from './names.js';
import { questionOver, wordsAbove, wordsByBox, wordsByTickBox } from './nearby-labels.js';
import { BUTTONS, CONTROLS, DROPDOWNS, EDITORS, TICKABLE } from './roles.js';
import { linesOfFace, listUnderTitle } from './shown-choices.js';
import { headingOver } from './tables.js';
import { hasWords, linesOf, textOf } from './text.js';
import { contains, isBefore, isVisible, parentOf, referredTo, selectAll } from './tree.js';

/** A pool is made for one look at the page, and is asked for its fields many times in that. */
const fieldsOfPools = new WeakMap<readonly Element[], Field[]>();

const DATE_WORDS = /\b(date|datum|fecha|birthday|dob|datepicker)\b/i;

/** Whatever says how a date is to be written in this box. */
export function formatHints(control: Element): string {
  const attributes = ['placeholder', 'data-date-format', 'data-format', 'data-inputmask-inputformat', 'title'];
  const described = referredTo(control, 'aria-describedby').map(textOf);
  const parent = parentOf(control);
  const beside = parent && selectAll(CONTROLS, parent).length === 1 ? textOf(parent) : '';
  return [
    ...attributes.map((name) => control.getAttribute(name)),
    ...declaredLabels(control),
    ...described,
    beside,
  ].join(' ');
}

function looksLikeDate(control: Element): boolean {
  const classes = classesOf(control).replace(/([a-z])([A-Z])|[-_]/g, '$1 $2');
  return (
    DATE_WORDS.test(`${classes} ${declaredLabels(control)[0]}`) || datePatternIn(formatHints(control)) !== undefined
  );
}

function typeOf(control: Element): FieldType {
  if (control.matches('input[type=radio], [role=radio]')) return 'radio';
  if (control.matches(TICKABLE)) return 'checkbox';
  if (control.matches('input[type=file]')) return 'file';
  if (control.matches('select[multiple]')) return 'multi_selection_checkboxes';
  if (control.matches('input[type=date]')) return 'date';
  const listsOptions = control.matches('select, [aria-haspopup=listbox], [aria-autocomplete=list]');
  const mayBeDate = control.matches('button') || (control instanceof HTMLInputElement && control.type === 'text');
  if (mayBeDate && !listsOptions && (looksLikeDate(control) || showsDate(control))) return 'date';
  if (control.matches(EDITORS) || editorIn(control)) return 'rich_text';
  if (control.matches('textarea')) return 'text_box';
  return control.matches('input, [role=slider]') && !control.matches(DROPDOWNS) ? 'text_box' : 'dropdown';
}

/** A fieldset around one field names it. */
function soleLegendOf(parts: readonly Element[]): string[] {
  const fieldset = parts[0]?.closest('fieldset');
  const isOwn = (control: Element): boolean => parts.some((part) => contains(part, control)) || !isVisible(control);
  if (!fieldset || !selectAll(CONTROLS, fieldset).every(isOwn)) return [];
  return [...fieldset.querySelectorAll(':scope > legend')].map(textOf).filter(Boolean);
}

/** What the button or the drop zone in front of a hidden file input says. */
function invitationsOf(control: Element, face: Element): string[] {
  const buttons = [control.previousElementSibling, control.nextElementSibling].filter((other) =>
    other?.matches(BUTTONS),
  );
  const lines = face.querySelectorAll(CONTROLS).length > 1 ? [] : linesOf(face).slice(0, 3);
  return [...buttons.flatMap((button) => (button ? linesOf(button) : [])), ...lines].filter(hasWords);
}

function nearbyOf(parts: readonly Element[], isLabelled: boolean): string[] {
  const [control = document.body, face = control] = parts;
  const isRadio = control.matches('[type=radio], [role=radio]');
  const column = headingOver(face) ?? (isLabelled && !isRadio ? undefined : wordsAbove(face));
  const above = column === undefined ? [] : [column];
  if (isLabelled && !isRadio && column === undefined && control.matches(TICKABLE)) return questionOver(face, parts);
  // In a matrix of radio buttons, the words before the first are the question of the whole row.
  if (isLabelled || (column !== undefined && isRadio)) return above;
  return [...above, ...(control.matches(TICKABLE) ? wordsByTickBox : wordsByBox)(face, parts)];
}

function singleField(control: Element, face: Element): Field {
  const type = typeOf(control);
  const parts = control === face ? [control] : [control, face];
  const labels = parts.flatMap(declaredLabels);
  const isTickable = control.matches(TICKABLE);
  if (isTickable && textOf(control)) labels.push(textOf(control));
  if (labels.length === 0 && !isTickable) labels.push(...soleLegendOf(parts));
  const isTitled = type === 'dropdown' && control === face && labels.length === 0 && listUnderTitle(face) !== undefined;
  if (isTitled) labels.push(...linesOfFace(face).slice(0, 1));
  // A name that is only spoken can be another than the one on the screen.
  const isOnlySpoken = !isTickable && labels.every((label) => parts.some((part) => part.ariaLabel === label));
  const isLabelled = labels.length > 0 && !isOnlySpoken;
  const hints = parts.flatMap(hintsOf);
  if (type === 'file') hints.push(...invitationsOf(control, face));
  if (type === 'rich_text')
    hints.push(...drawnHintsOf(editorIn(control) ?? control), ...hiddenBehind(control, true).flatMap(hintsOf));
  const names = withNearby({ labels, hints, codes: codesOf(control) }, () => nearbyOf(parts, isLabelled));
  return { type, control, face, members: [], isTitled, names };
}

/** A label for a hidden input or for a plain box names the one field that stands in for it. */
function lendLabels(fields: readonly Field[], pool: readonly Element[]): void {
  for (const label of pool.filter((element) => element.matches('label[for]'))) {
    const [named] = referredTo(label, 'for');
    if (!named || fields.some(({ control }) => control === named) || !isVisible(label)) continue;
    const box = isVisible(named) && !named.matches('[aria-hidden=true]') ? named : parentOf(named);
    const isItsEditor = ({ type, face }: Field): boolean =>
      type === 'rich_text' &&
      named.matches('textarea, input') &&
      named.nextElementSibling !== null &&
      contains(named.nextElementSibling, face);
    const editor = fields.find(isItsEditor);
    const [only, other] = editor ? [editor] : withoutMembers(fields.filter(({ face }) => box && contains(box, face)));
    if (
      !only ||
      other ||
      (box?.matches('form') && !editor) ||
      (only.names.labels.length > 0 && box !== named && only.type !== 'rich_text')
    )
      continue;
    only.names.labels.unshift(...linesOf(label).slice(0, 1));
    only.names.codes.push(...codesOf(named));
    if (only.control.matches('input[type=text][readonly]') && DATE_WORDS.test(textOf(label))) only.type = 'date';
  }
}

/** A dropdown's own search box and hidden list are not further fields. Their names are its names. */
function withoutParts(singles: readonly Field[]): Field[] {
  const widgets = singles.filter((field) => field.type === 'dropdown' || field.type === 'multi_selection_checkboxes');
  const owns = (widget: Field, field: Field): boolean => {
    if (widget === field || !contains(widget.face, field.control)) return false;
    // A hidden `<select>` holds the true value, so it stands for the widget that it lies in or beside.
    return (
      !(field.control instanceof HTMLSelectElement) && (widget.face !== field.face || widget.control.matches('select'))
    );
  };
  return singles.filter((field) => {
    const widget = widgets.find((other) => owns(other, field));
    widget?.names.labels.push(...field.names.labels);
    widget?.names.hints.push(...field.names.hints);
    return !widget;
  });
}

/** The fields among some elements. A tick box is listed by itself and again in its group. */
export function fieldsAmong(pool: readonly Element[]): Field[] {
  const fields = fieldsOfPools.get(pool) ?? gatherFields(pool);
  fieldsOfPools.set(pool, fields);
  return fields;
}

function gatherFields(pool: readonly Element[]): Field[] {
  const singles = pool.filter(isControl).flatMap((control) => {
    const face = faceOf(control);
    return face ? [singleField(control, face)] : [];
  });
  const fields = joinListPairs([...withoutParts(singles), ...drawnGroups(pool)], pool);
  const ofType = (type: FieldType): Field[] =>
    fields.filter((field) => field.type === type && field.members.length === 0);
  const groups = [...groupsOf(ofType('radio'), 'radio'), ...groupsOf(ofType('checkbox'), 'multi_selection_checkboxes')];
  const all = fields.flatMap((field) => [...groups.filter((group) => group.members[0] === field), field]);
  for (const date of datesInParts(pool)) {
    // The words before the first part name the whole date.
    for (const part of all.filter(({ face }) => contains(date.face, face)))
      part.names.nearby = part.names.nearby.filter((name) => !date.names.nearby.includes(name));
    const place = all.findIndex(({ face }) => contains(date.face, face) || isBefore(date.face, face));
    all.splice(place < 0 ? all.length : place, 0, date);
  }
  lendLabels(all, pool);
  return all;
}

/** Each field once: a group stands for its members. */
export function withoutMembers(fields: readonly Field[]): Field[] {
  const members = new Set(fields.flatMap((field) => field.members));
  return fields.filter((field) => !members.has(field));
}
