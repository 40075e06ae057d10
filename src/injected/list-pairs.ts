import { squeeze } from '../base/text.js';
import type { Field, Pair } from './field.js';
import { classesOf } from './looks.js';
import { bestName, namesOfPressable } from './names.js';
import { wordsBefore } from './nearby-labels.js';
import { PRESSABLE } from './roles.js';
import { hasWords, textOf } from './text.js';
import { commonAncestor, contains, innermost, isBefore, isDisabled, isVisible, parentOf, selectAll } from './tree.js';

/** Two lists with buttons between them, of what is on offer and of what is chosen. */

const ITEMS = 'li, [role=option], [role=listitem]';
const FORWARD = /[›>→»≫⇒]|right|\badd\b|choose|assign|include/i;
const BACKWARD = /[‹<←«≪⇐]|left|remove|unassign|exclude/i;
const ALL = /\ball\b|>>|<<|[»«≫≪]|double/i;

function nameOfMover(button: Element): string {
  const icons = [...button.querySelectorAll('[class]')].map(classesOf);
  return [bestName(namesOfPressable(button)), textOf(button), ...icons].join(' ');
}

function moversOf({ offer, chosen }: Pair): Element[] {
  const liesBetween = (element: Element): boolean =>
    isBefore(offer, element) && isBefore(element, chosen) && !contains(offer, element) && isVisible(element);
  return selectAll(`${PRESSABLE}, a`, commonAncestor([offer, chosen])).filter(liesBetween);
}

/** The button that moves what is selected, and no more. */
export function moverOf(pair: Pair, isChoosing: boolean): Element | undefined {
  const all = moversOf(pair).filter((button) => !isDisabled(button));
  const single = all.filter((button) => !ALL.test(nameOfMover(button)));
  const movers = single.length > 0 ? single : all;
  const [way, otherWay] = isChoosing ? [FORWARD, BACKWARD] : [BACKWARD, FORWARD];
  const possible = movers.filter((button) => way.test(nameOfMover(button)) || !otherWay.test(nameOfMover(button)));
  return possible.find((button) => way.test(nameOfMover(button))) ?? possible.at(isChoosing ? 0 : -1);
}

export function itemsOf(list: Element): { element: Element; label: string }[] {
  if (list instanceof HTMLSelectElement)
    return [...list.options].map((element) => ({ element, label: squeeze(element.label) }));
  const marked = innermost(selectAll(ITEMS, list));
  const items = marked.length > 0 ? marked : selectAll('[role=group] label', list);
  return items
    .filter(isVisible)
    .map((element) => ({ element, label: textOf(element) }))
    .filter(({ label }) => hasWords(label));
}

function nativePairs(fields: readonly Field[]): Pair[] {
  const lists = fields.filter(
    ({ control, face }) => control === face && control.matches('select[multiple], select[size]'),
  );
  return lists.slice(1).flatMap(({ control: chosen }, index) => {
    const offer = lists[index]?.control ?? chosen;
    const box = commonAncestor([offer, chosen]);
    const isCrowded = fields.filter(({ control }) => contains(box, control)).length > 4;
    return moversOf({ offer, chosen }).length < 2 || box.matches('form, body') || isCrowded ? [] : [{ offer, chosen }];
  });
}

/** Known by the strip of buttons, which stands between two panels side by side. */
function drawnPairs(pool: readonly Element[]): Pair[] {
  return pool.flatMap((strip) => {
    if (strip.childElementCount < 2 || strip.childElementCount > 4) return [];
    const { previousElementSibling: offer, nextElementSibling: chosen } = strip;
    if (!offer || !chosen || offer.localName !== chosen.localName) return [];
    if (![...strip.children].every((child) => child.matches('button, [role=button]')) || offer.querySelector('select'))
      return [];
    const isSideBySide = offer.getBoundingClientRect().right <= chosen.getBoundingClientRect().left;
    return isSideBySide && itemsOf(offer).length + itemsOf(chosen).length > 0 ? [{ offer, chosen }] : [];
  });
}

/** Makes one field of each pair, together with the boxes that filter and tick its lists. */
export function joinListPairs(all: Field[], pool: readonly Element[]): Field[] {
  let fields = all;
  for (const pair of [...nativePairs(all), ...drawnPairs(pool)]) {
    const face = commonAncestor([pair.offer, pair.chosen]);
    const inside = fields.filter(({ control }) => contains(face, control));
    if (inside.some((field) => field.pair)) continue;
    const parts = inside.map((field) => field.face);
    const before = parentOf(face)?.parentElement?.querySelector('label, legend');
    const isNamedBefore = before && !contains(face, before) && pair.chosen instanceof HTMLSelectElement;
    const nearby = isNamedBefore ? [textOf(before)] : wordsBefore(face, [face, ...parts]);
    const names = inside.find(({ control }) => control === pair.chosen)?.names ?? {
      labels: [],
      hints: [],
      codes: [],
      nearby: [],
    };
    const joined: Field = {
      type: 'multi_selection_checkboxes',
      control: pair.chosen,
      face,
      members: [],
      pair,
      names: { ...names, labels: [...nearby, ...names.labels] },
    };
    const place = inside[0] ? fields.indexOf(inside[0]) : fields.length;
    fields = [...fields.slice(0, place), joined, ...fields.slice(place).filter((field) => !inside.includes(field))];
  }
  return fields;
}
