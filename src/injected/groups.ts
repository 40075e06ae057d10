import type { FieldType } from '../definition/field-types.js';
import type { Field } from './field.js';
import { isFloating } from './looks.js';
import { codesOf, declaredLabels, labelElementsOf, withNearby } from './names.js';
import { wordsBefore } from './nearby-labels.js';
import { CONTROLS, DROPDOWNS, formOf, TICKABLE } from './roles.js';
import { textOf } from './text.js';
import { closest, commonAncestor, contains, drawnInside, isVisible, lineage, selectAll } from './tree.js';

/** Radio buttons and checkboxes that answer one question. */

function groupField(members: Field[], type: FieldType): Field {
  const controls = members.map((member) => member.control);
  const parts = members.flatMap((member) => [member.control, member.face, ...labelElementsOf(member.control)]);
  const around = commonAncestor(parts);
  const declared = closest(around, 'fieldset, [role=radiogroup], [role=group]');
  const isOwn = declared && selectAll(TICKABLE, declared).every((box) => controls.includes(box) || !isVisible(box));
  const control = isOwn ? declared : around;
  const legends = isOwn ? [...control.querySelectorAll(':scope > legend')].map(textOf) : [];
  const findNearby = (): string[] => {
    // Where the members stand loose among other things, the name is before the first of them.
    const first =
      [...control.children].find((child) => parts.slice(0, 3).some((part) => contains(child, part))) ?? control;
    const inside = wordsBefore(first, parts);
    return inside.length > 0 ? inside : wordsBefore(around, parts);
  };
  const labels = [...declaredLabels(control), ...legends].filter(Boolean);
  const codes = [controls[0]?.getAttribute('name')?.replace(/\[\]$/, '') ?? '', control.id].filter(Boolean);
  const names = withNearby({ labels, hints: [], codes }, findNearby);
  return { type, control, face: control, members, names };
}

export function groupsOf(boxes: readonly Field[], type: FieldType): Field[] {
  const groups: Field[][] = [];
  const nameOf = (box: Field): string | null => box.control.getAttribute('name');
  const holderOf = (box: Field): Element | undefined =>
    closest(box.control, 'fieldset, [role=radiogroup], [role=group]');
  const belongTogether = (first: Field, second: Field): boolean => {
    if (nameOf(first) && nameOf(first) === nameOf(second)) return formOf(first.control) === formOf(second.control);
    const holder = holderOf(first);
    if (!holder || holder !== holderOf(second) || (type === 'radio' && nameOf(first))) return false;
    return (
      type === 'radio' ||
      drawnInside(holder).every((part) => !part.matches(CONTROLS) || part.matches(TICKABLE) || !isVisible(part))
    );
  };
  for (const box of boxes) {
    const group = groups.find(([first]) => first && belongTogether(first, box));
    if (group) group.push(box);
    else groups.push([box]);
  }
  return groups.filter((group) => type === 'radio' || group.length > 1).map((group) => groupField(group, type));
}

/** A list box that a dropdown opens is a part of that dropdown. */
function standsOpen(list: Element): boolean {
  const line = lineage(list);
  const end = line.findIndex((box) => box.matches('form, dialog, [role=dialog], body'));
  const root = list.getRootNode() as ParentNode;
  const isOwned =
    list.id !== '' &&
    root.querySelector(`[aria-controls~="${CSS.escape(list.id)}"], [aria-owns~="${CSS.escape(list.id)}"]`) !== null;
  return !isOwned && !closest(list, DROPDOWNS) && !line.slice(0, end).some(isFloating);
}

/** List boxes that always stand open, and rows of buttons of which one stays pressed. */
export function drawnGroups(pool: readonly Element[]): Field[] {
  return pool.flatMap((box): Field[] => {
    if (
      !box.matches('[role=listbox], [role=group], [role=radiogroup]') ||
      !isVisible(box) ||
      box.closest('[role=toolbar]')
    )
      return [];
    const isList = box.matches('[role=listbox]');
    const options = selectAll(isList ? '[role=option]' : '[aria-pressed]', box).filter(
      (option) => isVisible(option) && textOf(option) && !option.closest('[role=toolbar]'),
    );
    if (options.length < 2 || (isList && !standsOpen(box))) return [];
    const members = options.map((control): Field => {
      const names = { labels: [textOf(control)], hints: [], codes: [], nearby: [] };
      return { type: 'radio', control, face: control, members: [], names };
    });
    const labels = declaredLabels(box);
    const names = { labels, hints: [], codes: codesOf(box), nearby: labels.length > 0 ? [] : wordsBefore(box, [box]) };
    const type = box.matches('[aria-multiselectable=true]') ? 'multi_selection_checkboxes' : 'radio';
    return [{ type, control: box, face: box, members, names }];
  });
}
