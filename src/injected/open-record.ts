import { holdsPhrase, squeeze } from '../base/text.js';
import { heldBy, type Ref } from './references.js';
import { HEADINGS, isTextEntry, NAVIGATION, PRESSABLE } from './roles.js';
import { RECORDS } from './tables.js';
import { elementsSaying, ownText, textOf } from './text.js';
import { closest, contains, descendants, isVisible, lineage, parentOf } from './tree.js';

/** After a click on one record of a list, a panel beside it may still show the record that was open before. */

interface Panel {
  box: Element;
  /** The part of it that names the other record, and what that part said. */
  part: Element;
  said: string;
  name: string;
}

const MOST_RECORDS = 300;
const DEEPEST = 8;
const FURNITURE = `${NAVIGATION}, ${PRESSABLE}, body > header, [role=banner], [role=tablist], [role=search], [type=search]`;

let opening: { name: string; panels: Panel[] } | undefined;

function saidBy(element: Element): string {
  return isTextEntry(element) ? squeeze(element.value) : ownText(element);
}

/** The elements that stand in the siblings of `row` where `part` stands in it. */
function counterparts(part: Element, row: Element): Element[] {
  const way = lineage(part).slice(0, lineage(part).indexOf(row)).reverse();
  const places = way.map((element) => [...(element.parentElement?.children ?? [])].indexOf(element));
  const siblings = [...(row.parentElement?.children ?? [])].filter((one) => one !== row && one.tagName === row.tagName);
  return siblings.slice(0, MOST_RECORDS).flatMap((sibling) => {
    const found = places.reduce<Element | undefined>((at, place) => at?.children[place], sibling);
    return found?.tagName === part.tagName ? found : [];
  });
}

/** Siblings on one line are more likely the cells of a record than the records of a list. */
function rowAround(part: Element): Element | undefined {
  const repeated = lineage(part)
    .slice(0, DEEPEST)
    .filter((box) => counterparts(part, box).length > 0);
  const { top } = part.getBoundingClientRect();
  const isStacked = (box: Element): boolean =>
    counterparts(part, box).some((other) => other.getBoundingClientRect().top !== top);
  return closest(part, RECORDS) ?? repeated.find(isStacked) ?? repeated[0];
}

function panelsBeside(list: Element, names: readonly string[]): Panel[] {
  const known = new Set(names);
  const panels = descendants(document.body).flatMap((part): Panel[] => {
    const said = contains(list, part) ? '' : saidBy(part);
    const inTitle = said && closest(part, HEADINGS) ? names.find((name) => holdsPhrase(said, name)) : undefined;
    const name = known.has(said) ? said : inTitle;
    if (!name || closest(part, FURNITURE) || !isVisible(part)) return [];
    const box = lineage(part).findLast((outer) => !contains(outer, list));
    return box ? [{ box, part, said, name }] : [];
  });
  // A box that names several records is another list.
  return panels.filter(({ box, name }) => panels.every((other) => other.box !== box || other.name === name));
}

/** Call it before the click on the record `name`. */
export function noteOpening(ref: Ref, name: string): void {
  const { element } = heldBy(ref);
  const wanted = squeeze(name);
  const around = closest(element, RECORDS) ?? element;
  const [part = element] = elementsSaying([around, ...descendants(around)], wanted, (text) => text === wanted);
  const row = rowAround(part);
  const list = row && parentOf(row);
  const names = row ? counterparts(part, row).map(textOf) : [];
  // A search for "Miller" that found "Miller & Sons" still stands in its box.
  const others = names.filter((other) => other !== '' && !wanted.includes(other));
  opening = { name: wanted, panels: list && others.length > 0 ? panelsBeside(list, others) : [] };
}

/** The record that the element's panel still shows, in place of the one that was clicked. */
export function staleRecordAt(element: Element): { shown: string; wanted: string } | undefined {
  if (!opening) return undefined;
  const { name: wanted, panels } = opening;
  const showsWanted = (box: Element): boolean =>
    holdsPhrase(textOf(box), wanted) || descendants(box).some((part) => saidBy(part) === wanted);
  const stale = panels.find(
    ({ box, part, said }) => contains(box, element) && isVisible(part) && saidBy(part) === said && !showsWanted(box),
  );
  return stale && { shown: stale.name, wanted };
}
