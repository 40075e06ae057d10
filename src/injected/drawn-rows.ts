import { classesOf } from './looks.js';
import { BUTTONS, CONTROLS, NAVIGATION } from './roles.js';
import { hasWords, textOf } from './text.js';
import { closest, contains, lineage } from './tree.js';

/** Tables that no markup tells of: boxes that stand side by side, in lines whose boxes stand under each other. */

export interface DrawnLine {
  element: Element;
  cells: Element[];
}

export interface DrawnGrid {
  box: Element;
  header?: DrawnLine;
  lines: DrawnLine[];
}

/** In pixels. */
const SLACK = 12;
const MOST_CELLS = 60;
const MOST_LEVELS = 6;
/** The headings of boxes can be a table that has nothing else. */
const LONE_HEADER = 'table:not(:has(tbody > tr)) > thead > tr:last-child';

function areSideBySide(cells: readonly Element[]): boolean {
  const boxes = cells.map((cell) => cell.getBoundingClientRect());
  return boxes.every((box, index) => {
    const before = boxes[index - 1];
    return (
      !before || (box.top <= before.bottom && box.bottom >= before.top && Math.abs(box.left - before.left) > SLACK)
    );
  });
}

/** A grid may have no element for a line, and only let its cells wrap. */
function linesIn(holder: Element): DrawnLine[] {
  if (holder.childElementCount < 2) return [];
  if (holder.matches('tr, [role=row], colgroup, svg, select, body') && !holder.matches(LONE_HEADER)) return [];
  const { display, gridTemplateColumns } = getComputedStyle(holder);
  const width = display === 'grid' ? gridTemplateColumns.split(' ').length : holder.childElementCount;
  if (width < 2 || width > MOST_CELLS) return [];
  const cells = [...holder.children].filter((cell) => cell.checkVisibility());
  if (cells.length < 2 || cells.some((cell) => getComputedStyle(cell).display === 'inline')) return [];
  if (cells.length <= width) return areSideBySide(cells) ? [{ element: holder, cells }] : [];
  if (cells.length % width !== 0 || !areSideBySide(cells.slice(0, width))) return [];
  return cells.flatMap((element, at) => (at % width === 0 ? [{ element, cells: cells.slice(at, at + width) }] : []));
}

function linesAround(part: Element): DrawnLine[] {
  return lineage(part)
    .slice(0, MOST_LEVELS)
    .flatMap(linesIn)
    .filter(({ element, cells }) => element === part || cells.some((cell) => contains(cell, part)));
}

function areAligned(model: DrawnLine, { cells }: DrawnLine): boolean {
  const isUnder = (cell: Element, index: number): boolean => {
    const [own, other] = [cell, model.cells[index] ?? cell].map((one) => one.getBoundingClientRect()) as [
      DOMRect,
      DOMRect,
    ];
    return Math.min(Math.abs(own.left - other.left), Math.abs(own.right - other.right)) <= SLACK;
  };
  return cells.length === model.cells.length && cells.every(isUnder);
}

function lookOf({ cells }: DrawnLine): string[] {
  const worded = cells.filter((cell) => hasWords(textOf(cell)));
  const isBold = (cell: Element): boolean =>
    [cell, ...cell.querySelectorAll('*')].some((part) => Number(getComputedStyle(part).fontWeight) >= 600);
  return [
    String(lineage(cells[0] ?? document.body).length),
    String(worded.every(isBold)),
    String(worded.every((cell) => cell.querySelector(BUTTONS))),
    String(
      /head/i.test(
        lineage(cells[0] ?? document.body)
          .slice(0, 3)
          .map(classesOf)
          .join(' '),
      ),
    ),
  ];
}

/** A line of short words that looks otherwise than the records under it, or that has no figure where they all have one. */
function isHeaderOf(first: DrawnLine, rest: readonly DrawnLine[]): boolean {
  const texts = first.cells.map(textOf);
  const isWords = texts.every((text) => text.length <= 60) && texts.filter(hasWords).length > 1;
  if (!isWords || first.cells.some((cell) => cell.querySelector(`:is(${CONTROLS}):not([type=checkbox])`))) return false;
  const sample = rest.slice(0, 5);
  const hasFigure = (cell: Element | undefined): boolean => cell !== undefined && /\d/.test(textOf(cell));
  const isOverFigures =
    !first.cells.some(hasFigure) && texts.some((_text, at) => sample.every(({ cells }) => hasFigure(cells[at])));
  return sample.length > 0 && (isOverFigures || sample.every((line) => String(lookOf(line)) !== String(lookOf(first))));
}

function gridOf(model: DrawnLine): DrawnGrid | undefined {
  let grid: DrawnGrid | undefined;
  for (const box of lineage(model.element).slice(1, MOST_LEVELS + 1)) {
    const fits = (holder: Element): boolean => holder.childElementCount >= model.cells.length;
    const all = [box, ...box.querySelectorAll('*')].filter(fits).flatMap(linesIn);
    const [first, ...rest] = all.filter((line) => areAligned(model, line));
    if (!first || rest.length === 0) continue;
    if (isHeaderOf(first, rest)) return { box, header: first, lines: rest };
    grid ??= { box, lines: [first, ...rest] };
  }
  return grid;
}

/** The grid that an element is drawn in, whether as a heading or in a record. */
export function drawnGridAround(part: Element): DrawnGrid | undefined {
  if (closest(part, NAVIGATION)) return undefined;
  const grids = linesAround(part).flatMap((line) => gridOf(line) ?? []);
  return grids.find(({ header }) => header) ?? grids[0];
}

export function drawnCellsOf(row: Element): Element[] {
  return linesAround(row).find(({ element }) => element === row)?.cells ?? [];
}
