import { clip, fold } from '../../base/text.js';
import { sampleOfList } from '../lists/naming.js';
import { heldBy } from '../references.js';
import { itemsAround } from '../repeats.js';
import { snapshot } from '../snapshot.js';
import type { Namings } from '../suggest-names.js';
import { linesOf, textOf } from '../text.js';
import type { Mark } from './reports.js';
import { aimAt, soughtBy } from './targets.js';

function listAround({ list, own }: Namings): Mark['list'] {
  if (!list) return undefined;
  const [item] = list.isTable ? [] : itemsAround(heldBy(own.ref).element);
  const hasParts = list.isTable || (item !== undefined && linesOf(item).length > 1);
  for (const target of list.finds) {
    const { count, own: sample } = sampleOfList({ ...soughtBy(target), columns: [], isWhole: !hasParts }, own.ref);
    if (count !== 1 || !sample) continue;
    const columns = sample.columns.map((column) => ({ ...column, sample: clip(column.sample, 60) }));
    return { target, columns: hasParts ? columns : [] };
  }
  return undefined;
}

/** The words before an item of a list are the item before it, and no label. */
function isNeighbour(words: string, element: Element): boolean {
  const items = itemsAround(element);
  return items.length > 2 && items.some((item) => fold(textOf(item)) === fold(words));
}

/** What was pointed at with "collect this" or "this proves it worked". */
export function markOf(purpose: Mark['purpose'], namings: Namings): Mark {
  const { value, own } = namings;
  const held = heldBy((value ?? own).ref);
  const whole = typeof value?.field?.value === 'string' ? value.field.value : textOf(held.element);
  const text = clip(
    value?.label && whole.startsWith(`${value.label}:`) ? whole.slice(value.label.length + 1).trim() : whole,
    300,
  );
  const message = snapshot().notices.find((notice) => notice.tone !== 'plain' && text && notice.text.includes(text));
  const aim = value && aimAt(value, namings, 'value');
  return {
    type: 'mark',
    purpose,
    text: clip(message?.text ?? text, 300),
    isMessage: message !== undefined,
    value: aim && {
      ...aim,
      isLabelled:
        aim.target !== undefined && value.spoken.includes(aim.target) && !isNeighbour(value.label, held.element),
    },
    list: purpose === 'collect' ? listAround(namings) : undefined,
  };
}
