import { bare, fold } from '../base/text.js';
import { CONTROLS, NAVIGATION, PRESSABLE } from './roles.js';
import { CELLS, cellsUnder, isHeaderRow, rowsOf, TABLE_ROWS, TABLES } from './tables.js';
import { elementsSaying, hasWords, linesOf, ownText, textOf } from './text.js';
import { childrenOf, closest, isVisible, lineage, parentOf } from './tree.js';

/** A value that a page shows by a label. `text` is set when it is only a part of the element. */
export interface Labelled {
  element: Element;
  text?: string;
  /** The label is marked as one (a term, a cell, a colon), and is not merely some text before some other text. */
  isMarked: boolean;
}

const LABEL_TAGS = 'dt, th, label, [role=term], [role=rowheader]';
const ORNAMENTS = 'br, hr, i, svg, img, a, button, [aria-hidden=true], [class*=icon i]';
const INLINE_PAIR = /^([^:：]{1,60})[:：]\s*(\S.*)$/;
const ENDS_AS_LABEL = /[:：]$/;

function pairIn(line: string): [label: string, value: string] | undefined {
  const [, label, value] = INLINE_PAIR.exec(line) ?? [];
  return label && value && !/\d$/.test(label) && !value.startsWith('//') ? [label, value] : undefined;
}

function isInline(node: Node): boolean {
  return !(node instanceof Element) || (getComputedStyle(node).display.startsWith('inline') && node.localName !== 'br');
}

function afterInline(
  label: Element,
  parent: Element,
  following: Node[],
): Pick<Labelled, 'element' | 'text'> | undefined {
  const isNextLabel = (node: Node): boolean =>
    node instanceof Element && node.localName === label.localName && textOf(node).endsWith(':');
  const end = following.findIndex((node) => !isInline(node) || isNextLabel(node));
  const run = end < 0 ? following : following.slice(0, end);
  const worded = run.filter((node) => hasWords(textOf(node)));
  if (worded.length === 0) return undefined;
  if (worded.length === 1 && worded[0] instanceof Element) return { element: worded[0] };
  const joined = run.map((node) => (node instanceof Text ? node.data : textOf(node))).join('');
  return { element: parent, text: joined.replace(/\s+/g, ' ').replace(/^[\s:：]+|\s+$/g, '') };
}

/** What follows a label in its box, without spacing and icons. */
function nodesAfter(label: Element): Node[] {
  const parent = parentOf(label);
  const siblings = parent ? childrenOf(parent) : [];
  const isOrnament = (node: Node): boolean =>
    !(node instanceof Element) || node.matches(ORNAMENTS) || !node.checkVisibility();
  return siblings.slice(siblings.indexOf(label) + 1).filter((node) => hasWords(textOf(node)) || !isOrnament(node));
}

function isAlike(element: Element | null, other: Node | null): other is Element {
  return other instanceof Element && other.localName === element?.localName && other.className === element.className;
}

/** Whether what follows a label is the next line of its kind, as "Owner: Ada" under "Notes:" is. "Re: Hello" is not. */
function isNextLine(label: Element, next: Node): boolean {
  if (!ENDS_AS_LABEL.test(textOf(label)) || !isAlike(label, next)) return false;
  if (ENDS_AS_LABEL.test(textOf(next))) return true;
  const lines = childrenOf(parentOf(label) ?? label).filter((node) => isAlike(label, node));
  const valued = lines.map(textOf).filter((line) => hasWords(line) && !ENDS_AS_LABEL.test(line));
  const arePairs = valued.filter(pairIn).length * 2 > valued.length;
  return pairIn(textOf(next)) !== undefined && (arePairs || isAlike(label.firstElementChild, next.firstElementChild));
}

/** The boxes that hold nothing but a label, from the inside out. */
function boxesOf(said: Element): Element[] {
  return lineage(said).filter((box, depth) => depth < 5 && textOf(box) === textOf(said));
}

function lastBoxOf(said: Element): Element {
  return boxesOf(said).find((box) => nodesAfter(box).length > 0) ?? said;
}

function valueAfter(label: Element): Omit<Labelled, 'isMarked'> | undefined {
  const parent = parentOf(label);
  const siblings = parent ? childrenOf(parent) : [];
  const inline = parent && isInline(label) && afterInline(label, parent, siblings.slice(siblings.indexOf(label) + 1));
  if (inline) return inline;
  // An empty value must not come back as whatever follows it.
  const [next] = nodesAfter(label);
  if (!next || !parent || ENDS_AS_LABEL.test(textOf(next)) || isNextLine(label, next)) return undefined;
  if (next instanceof Element) return next.matches(CONTROLS) ? undefined : { element: next };
  return { element: parent, text: textOf(next) };
}

function valuesBeside(said: Element): Labelled[] {
  const isMarked = closest(said, LABEL_TAGS) !== undefined || ENDS_AS_LABEL.test(textOf(said));
  const cell = closest(said, CELLS);
  const row = cell && textOf(cell) === textOf(said) ? closest(cell, TABLE_ROWS) : undefined;
  const table = row && closest(row, TABLES);
  if (table && isHeaderRow(row)) {
    const records = rowsOf(table).filter((other) => !isHeaderRow(other));
    return records
      .flatMap((record) => cellsUnder(textOf(said), record))
      .map((element) => ({ element, isMarked: false }));
  }
  const partner = boxesOf(said).find((box) => box.matches(`dt, ${CELLS}`))?.nextElementSibling;
  if (partner !== undefined) return partner && !partner.matches('dt') ? [{ element: partner, isMarked: true }] : [];
  const value = valueAfter(lastBoxOf(said));
  return value ? [{ ...value, isMarked }] : [];
}

function inlinePairs(element: Element): [label: string, value: string][] {
  if (!/[:：]\s*\S/.test(ownText(element)) || !isVisible(element)) return [];
  return linesOf(element)
    .map(pairIn)
    .filter((pair) => pair !== undefined);
}

function labelsSaying(label: string, pool: readonly Element[]): Element[] {
  return elementsSaying(pool, label, (text) => fold(text) === fold(label)).filter(
    (element) => !closest(element, NAVIGATION) && (!closest(element, PRESSABLE) || closest(element, LABEL_TAGS)),
  );
}

/** The labels of that name that end in a colon, and have nothing beside them. */
export function blankLabels(label: string, pool: readonly Element[]): Element[] {
  return labelsSaying(label, pool).filter((said) => {
    const box = lastBoxOf(said);
    const [next] = nodesAfter(box);
    return ENDS_AS_LABEL.test(textOf(said)) && valuesBeside(said).length === 0 && (!next || isNextLine(box, next));
  });
}

export function valuesLabelled(label: string, pool: readonly Element[]): Labelled[] {
  const inText = pool.flatMap((element) =>
    inlinePairs(element)
      .filter(([name]) => fold(name) === fold(label))
      .map(([, text]) => ({ element, text, isMarked: true })),
  );
  return [...labelsSaying(label, pool).flatMap(valuesBeside), ...inText];
}

/** The labelled values that a page shows, as far as they are marked as such. */
export function labelledAmong(pool: readonly Element[]): { label: string; element: Element; text?: string }[] {
  return pool.flatMap((element) => {
    const own = ownText(element);
    if (!own || own.length > 200) return [];
    const row = closest(element, TABLE_ROWS);
    const isRowLabel = row?.children.length === 2 && row.children[0]?.contains(element) && !isHeaderRow(row);
    const isLabel = isRowLabel || own.endsWith(':') || (!row && element.matches(LABEL_TAGS));
    if (!isLabel || (element instanceof HTMLLabelElement && element.control))
      return inlinePairs(element).map(([label, text]) => ({ label, element, text }));
    const [value] = isVisible(element) ? valuesBeside(element) : [];
    const isMenuEntry = closest(element, PRESSABLE) !== undefined;
    if (!value || isMenuEntry || value.element.querySelector(CONTROLS)) return [];
    return [{ label: bare(own), element: value.element, text: value.text }];
  });
}

export function pairsAmong(pool: readonly Element[]): [label: string, value: string][] {
  return labelledAmong(pool).map(({ label, element, text }) => [label, text ?? textOf(element)]);
}
